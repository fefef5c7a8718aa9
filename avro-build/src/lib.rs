//! Compiles Apache Avro schemas and protocols into Rust types and service traits.
//!
//! In `build.rs`, name files and folders of `.avsc`, `.avpr` and `.avdl` files, in any order:
//!
//! ```no_run
//! fn main() -> Result<(), avro_build::Error> {
//!     avro_build::compile(["schemas"])
//! }
//! ```
//!
//! In the crate, which depends on `avro-runtime`, include the result. It has one module for each
//! segment of a namespace, and a function `all_schemas()`.
//!
//! ```text
//! include!(concat!(env!("OUT_DIR"), "/avro.rs"));
//! ```
#![forbid(unsafe_code)]

mod cargo;
mod check;
mod config;
mod emit;
mod error;
mod graph;
mod options;
mod plan;

use std::path::Path;

pub use check::{Level, Lint};
pub use config::{Config, Generated, Verdict};
pub use error::Error;

/// Compiles these files and folders into `avro.rs` in `OUT_DIR`. [`Config`] has the options.
pub fn compile(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
    Config::new().compile(inputs)
}
