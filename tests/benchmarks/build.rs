//! Generates the types that every library is timed on.

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    avro_build::Config::new().views(true).compile(["schemas", "../../schemas"])?;
    // The peers need serde on the very same types, with the Avro names.
    let folder = env::var("OUT_DIR")?;
    let mut code = String::new();
    for line in fs::read_to_string(Path::new(&folder).join("avro.rs"))?.lines() {
        let line = line.trim_start();
        code.extend([line, "\n"]);
        if line.starts_with("#[avro(view_of") {
            code.push_str("#[serde(bound(deserialize = \"'de: 'a\"))]\n");
        }
        if line.starts_with("#[avro(rename") && line.ends_with("\")]") {
            code.extend([&line.replace("avro(", "serde("), "\n"]);
        }
    }
    let derive = "#[derive(::serde::Serialize, ::serde::Deserialize)]";
    let code = code
        .replace("::avro_runtime::AvroSchema)]", &format!("::avro_runtime::AvroSchema)] {derive}"))
        .replace("AvroSchema\n)]", &format!("AvroSchema)] {derive}"));
    Ok(fs::write(Path::new(&folder).join("with_serde.rs"), code)?)
}
