//! Compiles the hazard schemas, and seeded random ones for the property tests.

#[path = "src/random_schema.rs"]
pub mod random_schema;

use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

const RANDOM_SCHEMAS: u64 = 80;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    avro_build::compile(["schemas", "../schemas"])?;

    let folder = out.join("random");
    fs::create_dir_all(&folder)?;
    let mut files = Vec::new();
    let mut calls = String::new();
    for seed in 0..RANDOM_SCHEMAS {
        files.push(folder.join(format!("{seed}.avsc")));
        fs::write(&files[seed as usize], random_schema::record(seed).to_string())?;
        write!(calls, "$check::<s{seed}::Root>({seed});")?;
    }
    let code = avro_build::Config::new().generate(files)?.code;
    let each = format!("macro_rules! for_each_random_type {{ ($check:ident) => {{ {calls} }} }}");
    Ok(fs::write(out.join("random.rs"), code + &each)?)
}
