//! Single values that say which schema they have, for queues and key-value stores.
//!
//! ```
//! use avro_runtime::message::{Decoder, Encoder, MemoryStore};
//! use avro_runtime::AvroSchema;
//!
//! // A producer that still writes ints, under the registry's id 7.
//! let message = Encoder::<i32>::confluent(7).encode(&21)?;
//!
//! let mut store = MemoryStore::new();
//! store.insert(7, i32::schema())?;
//! assert_eq!(Decoder::<i64>::new(store).decode(&message)?, 21);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod decoder;
mod encoder;
#[cfg(feature = "registry")]
mod registry;
mod store;

use std::fmt;

pub use decoder::Decoder;
pub use encoder::Encoder;
#[cfg(feature = "registry")]
pub use registry::{Reference, Registered, Registry};
pub use store::{MemoryStore, SchemaStore};

use crate::schema::Node;
use crate::{Error, Result, Schema};

/// How a message names its schema.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum SchemaId {
    /// The specification's single-object encoding: `C3 01` and the CRC-64-AVRO fingerprint.
    Fingerprint(u64),
    /// Confluent's wire format: a zero byte and the id that a schema registry gave.
    Registry(u32),
}

impl SchemaId {
    /// Splits a message of either format into its schema's id and its value.
    #[inline]
    pub fn of_message(message: &[u8]) -> Result<(Self, &[u8])> {
        let split = match message {
            [0xc3, 0x01, rest @ ..] => rest
                .split_first_chunk()
                .map(|(id, value)| (Self::Fingerprint(u64::from_le_bytes(*id)), value)),
            [0, rest @ ..] => rest
                .split_first_chunk()
                .map(|(id, value)| (Self::Registry(u32::from_be_bytes(*id)), value)),
            [] | [0xc3] => None,
            _ => {
                return Err(Error::invalid(
                    "this is not an Avro message: it starts with neither C3 01 nor 00",
                ));
            }
        };
        split.ok_or_else(|| Error::truncated("the message ends inside its header"))
    }

    fn header(self) -> Vec<u8> {
        match self {
            Self::Fingerprint(fingerprint) => {
                [&[0xc3, 0x01][..], &fingerprint.to_le_bytes()].concat()
            }
            Self::Registry(id) => [&[0][..], &id.to_be_bytes()].concat(),
        }
    }

    /// Confluent's serializer writes a value of the schema `"bytes"` without its length.
    fn omits_length(self, schema: &Schema) -> bool {
        let layout = schema.layout();
        matches!((self, &layout[layout.root]), (Self::Registry(_), Node::Bytes))
    }
}

impl fmt::Display for SchemaId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fingerprint(fingerprint) => write!(f, "fingerprint {fingerprint:#018x}"),
            Self::Registry(id) => write!(f, "id {id}"),
        }
    }
}
