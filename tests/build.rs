//! Compiles the hazard schemas, and seeded random ones for the property tests.

#[path = "src/random_evolution.rs"]
pub mod random_evolution;
#[path = "src/random_schema.rs"]
pub mod random_schema;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

const RANDOM_SCHEMAS: u64 = 60;

fn main() -> Result<(), Box<dyn Error>> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    avro_build::Config::new().views(true).compile(["schemas", "../schemas"])?;

    random_types(&out, "random", random_schema::record)?;
    random_types(&out, "evolved", |seed| {
        random_evolution::evolve(&random_schema::record(seed), seed)
    })
}

/// Writes `name.rs`: the types, and a macro that calls a function with each root type and its seed.
fn random_types(
    out: &Path,
    name: &str,
    schema: fn(u64) -> serde_json::Value,
) -> Result<(), Box<dyn Error>> {
    let folder = out.join(name);
    fs::create_dir_all(&folder)?;
    let (mut files, mut calls) = (Vec::new(), String::new());
    for seed in 0..RANDOM_SCHEMAS {
        files.push(folder.join(format!("{seed}.avsc")));
        fs::write(&files[seed as usize], schema(seed).to_string())?;
        write!(calls, "$check::<s{seed}::Root>({seed});")?;
    }
    let code = avro_build::Config::new().views(true).generate(files)?.code;
    let each = format!("macro_rules! for_each_random_type {{ ($check:ident) => {{ {calls} }} }}");
    Ok(fs::write(out.join(format!("{name}.rs")), code + &each)?)
}
