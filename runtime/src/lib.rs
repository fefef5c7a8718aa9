//! Apache Avro for Rust: what generated and derived types run on.
//!
//! ```
//! use avro_runtime::AvroSchema;
//!
//! #[derive(AvroSchema, Debug, PartialEq)]
//! #[avro(namespace = "com.example")]
//! struct Click {
//!     id: i64,
//!     page: String,
//!     referrer: Option<String>,
//! }
//!
//! let click = Click { id: 7, page: "/".into(), referrer: None };
//! let bytes = avro_runtime::to_vec(&click)?;
//! assert_eq!(bytes, [14, 2, b'/', 0]);
//! assert_eq!(avro_runtime::from_slice::<Click>(&bytes)?, click);
//! assert_eq!(Click::schema().name(), Some("com.example.Click"));
//! # Ok::<(), avro_runtime::Error>(())
//! ```
//!
//! The `avro-build` crate generates such types from `.avsc`, `.avpr` and `.avdl` files. Files are
//! in [`container`], and calls to generated services in [`rpc`].
//!
//! # Features
//!
//! None is on by default. The crate is then pure Rust, with no async runtime.
//!
//! | feature | gives |
//! | --- | --- |
//! | `bzip2`, `xz`, `zstandard` | That codec. The last two need a C compiler. |
//! | `tokio` | `container::AsyncReader` and `container::AsyncWriter`. |
//! | `http`, `https`, `netty` | RPC over that transport. `https` needs a C compiler. |
//! | `macros` | [`compile!`], and binding a derived type to IDL, a protocol or a folder. |
//! | `registry` | `message::Registry`, a schema registry's client. It needs a C compiler. |
//! | `serde` | What `avro_build::Config::serde` needs. |
//! | `apache-avro` | The module `apache`, a bridge to that crate. |
//! | `bigdecimal`, `bytes`, `chrono`, `compact_str`, `jiff`, `rust_decimal`, `uuid` | That crate's types as fields. |
//! | `full` | All of the above. |

pub mod adapter;
#[cfg(feature = "apache-avro")]
pub mod apache;
mod binary;
pub mod container;
mod datum;
mod entries;
mod error;
mod foreign;
mod impls;
mod inbox;
pub mod json;
mod limits;
pub mod logical;
pub mod message;
mod pipeline;
mod random;
mod resolve;
pub mod rpc;
mod schema;
pub mod text;
mod traits;
pub mod value;

#[doc(hidden)]
pub mod __private;

pub use avro_derive::{AvroSchema, compile};
/// The schema model behind [`Schema::model`].
pub use avro_idl as idl;
pub use binary::{Encoder, Source, decode_into, encode_into, from_slice, to_vec};
pub use datum::{Datum, Readable, Viewable, Writable};
pub use entries::Entries;
pub use error::{Error, Result};
pub use limits::Limits;
pub use random::Random;
pub use resolve::Resolver;
pub use schema::Schema;
pub use traits::{AvroSchema, Decode, DecodeOwned, Encode};
pub use value::Value;
