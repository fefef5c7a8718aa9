//! The types and services of the `schemas` folder, for the programs in `src/bin`.

include!(concat!(env!("OUT_DIR"), "/avro.rs"));
