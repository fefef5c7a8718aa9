//! Avro data with no generated code.
//!
//! ```
//! use avro_runtime::value::Record;
//! use avro_runtime::{Schema, Value};
//!
//! let schema = Schema::parse(r#"{"type": "record", "name": "User", "fields": [
//!     {"name": "name", "type": "string"},
//!     {"name": "age", "type": ["null", "int"], "default": null}]}"#)?;
//!
//! let bytes = Value::from(Record::new().with("name", "Ada")).encode(&schema)?;
//! let user = Value::decode(&bytes, &schema)?;
//! assert_eq!(user.get("name").and_then(Value::as_str), Some("Ada"));
//! assert_eq!(user.get("age"), Some(&Value::Null));
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod convert;
mod decode;
mod encode;
mod named;

use std::collections::BTreeMap;

pub use named::{Fixed, Record, Symbol};

use crate::binary::Decoder;
use crate::{DecodeOwned, Encode, Encoder, Limits, Readable, Result, Schema, Writable};

/// Any Avro value.
///
/// A union's value is that of its branch, and a logical type's that of its base type.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// A null.
    #[default]
    Null,
    /// A boolean.
    Boolean(bool),
    /// An int.
    Int(i32),
    /// A long.
    Long(i64),
    /// A float.
    Float(f32),
    /// A double.
    Double(f64),
    /// Bytes.
    Bytes(Vec<u8>),
    /// A string.
    String(String),
    /// A fixed.
    Fixed(Box<Fixed>),
    /// A symbol of an enum.
    Enum(Symbol),
    /// An array.
    Array(Vec<Value>),
    /// A map.
    Map(BTreeMap<String, Value>),
    /// A record.
    Record(Record),
}

impl Value {
    /// Decodes one value of `schema` that takes up all of `bytes`.
    pub fn decode(bytes: &[u8], schema: &Schema) -> Result<Self> {
        Decoder::whole(bytes, &Limits::new(), |decoder| Self::read(decoder, schema))
    }

    /// Encodes this value under `schema`.
    ///
    /// A field that a record lacks takes its default. A number of another type is taken if it is in
    /// range, a string for an enum, and bytes for a fixed. In a union, a branch of the value's own
    /// type comes first; failing that, one that takes it.
    pub fn encode(&self, schema: &Schema) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(256);
        self.encode_into(schema, &mut bytes).map(|()| bytes)
    }

    /// Encodes this value at the end of `buffer`. An error leaves the buffer as it was.
    pub fn encode_into(&self, schema: &Schema, buffer: &mut Vec<u8>) -> Result<()> {
        Encoder::append(buffer, &Limits::new(), |out| self.write(out, schema))
    }

    /// The same data as a typed value has.
    pub fn from_typed<T: Encode + ?Sized>(typed: &T) -> Result<Self> {
        Self::decode(&crate::to_vec(typed)?, T::schema())
    }

    /// This data as a `T`, if it fits the schema of `T`.
    pub fn to_typed<T: DecodeOwned>(&self) -> Result<T> {
        crate::from_slice(&self.encode(T::schema())?)
    }

    /// A record's field or a map's entry.
    pub fn get(&self, name: &str) -> Option<&Value> {
        match self {
            Self::Record(record) => record.get(name),
            Self::Map(entries) => entries.get(name),
            _ => None,
        }
    }

    /// A record's field or a map's entry, to change.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut Value> {
        match self {
            Self::Record(record) => record.get_mut(name),
            Self::Map(entries) => entries.get_mut(name),
            _ => None,
        }
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// A boolean.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(value) = self { Some(*value) } else { None }
    }

    /// An int or a long.
    pub fn as_i64(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number.into()),
            Self::Long(number) => Some(number),
            _ => None,
        }
    }

    /// A float or a double.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Float(number) => Some(number.into()),
            Self::Double(number) => Some(number),
            _ => None,
        }
    }

    /// A string, or an enum's symbol.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            Self::Enum(symbol) => Some(symbol.as_str()),
            _ => None,
        }
    }

    /// Bytes, or those of a fixed.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Fixed(fixed) => Some(fixed.bytes()),
            _ => None,
        }
    }

    /// An array's items.
    pub fn as_array(&self) -> Option<&[Value]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    /// A map's entries.
    pub fn as_map(&self) -> Option<&BTreeMap<String, Value>> {
        if let Self::Map(entries) = self { Some(entries) } else { None }
    }

    /// A record.
    pub fn as_record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }
}
