//! Object container files: the `.avro` files that Java, Python and Spark read and write.
//!
//! ```
//! use avro_runtime::container::{Codec, Reader, WriteOptions};
//!
//! #[derive(avro_runtime::AvroSchema, Debug, PartialEq)]
//! struct Reading {
//!     celsius: f32,
//! }
//!
//! let mut writer = WriteOptions::new().codec(Codec::Snappy).writer(Vec::new())?;
//! writer.write(&Reading { celsius: 21.5 })?;
//! let file = writer.finish()?;
//!
//! let readings: Vec<Reading> = Reader::new(&file[..])?.collect::<Result<_, _>>()?;
//! assert_eq!(readings, [Reading { celsius: 21.5 }]);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod codec;
mod destination;
mod frame;
mod header;
mod inbox;
mod packer;
mod reader;
mod unpacker;
mod writer;

pub use codec::Codec;
pub use header::Header;
pub use reader::{ReadOptions, Reader};
pub use writer::{WriteOptions, Writer};
