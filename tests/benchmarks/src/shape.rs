//! One kind of record, with its schema as each library holds it.

use std::fmt::Debug;

use avro_runtime::{DecodeOwned, Encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub trait Record:
    Encode + DecodeOwned + Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send
{
}

impl<T: Encode + DecodeOwned + Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send>
    Record for T
{
}

pub struct Shape<T> {
    pub name: &'static str,
    pub records: Vec<T>,
    /// Every record's encoding, one after another.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    pub fast_schema: serde_avro_fast::Schema,
    pub apache_schema: apache_avro::Schema,
}

impl<T: Record> Shape<T> {
    pub fn new(name: &'static str, records: Vec<T>) -> Self {
        let json = T::schema().to_string();
        let (mut bytes, mut ends) = (Vec::new(), vec![0]);
        for record in &records {
            avro_runtime::encode_into(record, &mut bytes).unwrap();
            ends.push(bytes.len());
        }
        let apache_schema = apache_avro::Schema::parse_str(&json).unwrap();
        Self { name, records, bytes, ends, fast_schema: json.parse().unwrap(), apache_schema }
    }

    /// Each record's encoding, as a slice of just that length.
    pub fn datums(&self) -> impl Iterator<Item = &[u8]> {
        self.ends.windows(2).map(|ends| &self.bytes[ends[0]..ends[1]])
    }

    pub fn mean_size(&self) -> usize {
        self.bytes.len() / self.records.len()
    }
}
