//! One kind of record, with its schema as each library holds it.

use std::fmt::Debug;
use std::hint::black_box;

use avro_runtime::{DecodeOwned, Encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub trait Record:
    Encode + DecodeOwned + Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send + Sync
{
}

impl<
    T: Encode + DecodeOwned + Serialize + DeserializeOwned + Clone + PartialEq + Debug + Send + Sync,
> Record for T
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

    /// Three megabytes of records, as Java's `RandomData` makes them.
    pub fn random(name: &'static str) -> Self {
        let (mut random, mut size) = (avro_runtime::Random::new(T::schema(), 1).unwrap(), 0);
        let record = || {
            let bytes = random.next_encoded().unwrap();
            size += bytes.len();
            (size < 3 << 20).then(|| avro_runtime::from_slice(bytes).unwrap())
        };
        Self::new(name, std::iter::from_fn(record).collect())
    }

    /// Each record's encoding, as a slice of just that length.
    pub fn datums(&self) -> impl Iterator<Item = &[u8]> {
        self.ends.array_windows().map(|&[start, end]| &self.bytes[start..end])
    }

    pub fn mean_size(&self) -> usize {
        self.bytes.len() / self.records.len()
    }
}

/// Hands each decoded record to the optimiser's blind spot, and drops it.
pub fn each_datum<'a, T: Record, U>(shape: &'a Shape<T>, mut read: impl FnMut(&'a [u8]) -> U) {
    for datum in shape.datums() {
        black_box(&read(black_box(datum)));
    }
}

/// Writes each record into a buffer that is used again.
pub fn each<T>(records: &[T], mut write: impl FnMut(&T, &mut Vec<u8>)) {
    let mut buffer = Vec::with_capacity(4096);
    for record in records {
        buffer.clear();
        write(black_box(record), &mut buffer);
        black_box(&buffer);
    }
}
