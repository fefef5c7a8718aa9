//! How a dataset's records become bytes.

use std::fs::File;
use std::io::Seek;
use std::marker::PhantomData;

use avro_runtime::__private::data::{check_every_value, encode};
use avro_runtime::container::{Header, ReadOptions, Reader};
use avro_runtime::{Datum, Readable, Resolver, Result, Schema, Writable, encode_into};

use super::widen::with_null_defaults;

type Records<'a, R> = Box<dyn Iterator<Item = Result<R>> + 'a>;

/// How records become bytes and back, which is where Thrift or another format plugs in. Each record's
/// bytes are one item of an Avro file of `"bytes"`.
///
/// ```
/// use avro_runtime::{Error, Result};
///
/// struct Text;
///
/// impl avro_data::dataset::Serializer for Text {
///     type Record = String;
///
///     fn name(&self) -> &str {
///         "text"
///     }
///
///     fn serialize(&self, record: &String, out: &mut Vec<u8>) -> Result<()> {
///         Ok(out.extend(record.bytes()))
///     }
///
///     fn deserialize(&self, bytes: &[u8]) -> Result<String> {
///         String::from_utf8(bytes.into()).map_err(Error::invalid)
///     }
/// }
/// ```
pub trait Serializer: Send + Sync + 'static {
    /// What the dataset holds.
    type Record: 'static;

    /// What the dataset stores, to check that later programs use the same format.
    fn name(&self) -> &str;

    /// Adds a record's bytes to `out`, which is empty.
    fn serialize(&self, record: &Self::Record, out: &mut Vec<u8>) -> Result<()>;

    /// Reads what [`serialize`](Self::serialize) wrote.
    fn deserialize(&self, bytes: &[u8]) -> Result<Self::Record>;

    /// The schema of the files.
    #[doc(hidden)]
    fn schema(&self) -> &Schema {
        <Vec<u8> as avro_runtime::AvroSchema>::schema()
    }

    /// Adds a record under that schema to `out`.
    #[doc(hidden)]
    fn encode(&self, record: &Self::Record, out: &mut Vec<u8>) -> Result<()> {
        let mut bytes = Vec::with_capacity(256);
        self.serialize(record, &mut bytes).and_then(|()| encode_into(&bytes, out))
    }

    #[doc(hidden)]
    fn read(&self, file: File) -> Result<Records<'_, Self::Record>> {
        let (mut reader, mut bytes) = (Reader::<Vec<u8>>::new(file)?, Vec::new());
        Ok(Box::new(std::iter::from_fn(move || {
            let has_more = reader.read_into(&mut bytes);
            has_more
                .and_then(|has_more| has_more.then(|| self.deserialize(&bytes)).transpose())
                .transpose()
        })))
    }
}

/// Records of a generated or derived type, or `Value`s, in ordinary Avro files.
#[derive(Debug)]
pub struct Avro<T> {
    pub(super) schema: Schema,
    /// The same, with null for each nullable field that a file lacks.
    for_reading: Schema,
    /// That of another serializer, whose bytes are being read as values.
    pub(super) name: String,
    /// Whether nobody chose the schema, so that it must not hide what a file holds.
    pub(super) is_stored: bool,
    records: PhantomData<fn() -> T>,
}

impl<T> Avro<T> {
    pub(super) fn new(schema: &Schema) -> Self {
        Self {
            schema: schema.clone(),
            for_reading: with_null_defaults(schema),
            name: "avro".into(),
            is_stored: false,
            records: PhantomData,
        }
    }
}

impl<T: Writable + for<'de> Readable<'de> + 'static> Serializer for Avro<T> {
    type Record = T;

    fn name(&self) -> &str {
        &self.name
    }

    fn serialize(&self, record: &T, out: &mut Vec<u8>) -> Result<()> {
        self.encode(record, out)
    }

    fn deserialize(&self, bytes: &[u8]) -> Result<T> {
        Resolver::new(&self.schema)?.decode(bytes)
    }

    fn schema(&self) -> &Schema {
        &self.schema
    }

    #[inline]
    fn encode(&self, record: &T, out: &mut Vec<u8>) -> Result<()> {
        encode(record, &self.schema, out)
    }

    fn read(&self, file: File) -> Result<Records<'_, T>> {
        Ok(Box::new(match self.is_stored {
            true => read_whole(file, &self.schema)?,
            false => ReadOptions::new().schema(&self.for_reading).reader(file)?,
        }))
    }
}

/// Reads a file as `newest`, or as it was written if that would lose anything.
pub(super) fn read_whole<T: Datum>(mut file: File, newest: &Schema) -> Result<Reader<T>> {
    let header = Header::read(&mut file)?;
    let loses = !check_every_value(header.schema(), newest).is_ok_and(|losses| losses.is_empty());
    file.rewind()?;
    ReadOptions::new().schema(if loses { header.schema() } else { newest }).reader(file)
}

/// Records that are bytes.
#[derive(Clone, Copy, Debug)]
pub struct RawBytes;

impl Serializer for RawBytes {
    type Record = Vec<u8>;

    fn name(&self) -> &str {
        "bytes"
    }

    fn serialize(&self, record: &Vec<u8>, out: &mut Vec<u8>) -> Result<()> {
        out.extend_from_slice(record);
        Ok(())
    }

    fn deserialize(&self, bytes: &[u8]) -> Result<Vec<u8>> {
        Ok(bytes.into())
    }
}
