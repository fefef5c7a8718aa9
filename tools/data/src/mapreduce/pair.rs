//! The record of a job's output.

use avro_runtime::__private::{Part, SchemaBuilder, Shape, Type};
use avro_runtime::{AvroSchema, Decode, Encode, Encoder, Result, Source};

/// Hadoop's `org.apache.avro.mapred.Pair`, which a `container::Reader` can read a job's output as.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair<K, V> {
    /// The key.
    pub key: K,
    /// One output for it.
    pub value: V,
}

/// The derive would add the names of `K` and `V` to the record's.
impl<K: AvroSchema, V: AvroSchema> AvroSchema for Pair<K, V> {
    const SHAPE: Shape = Shape::record(u64::from_be_bytes(*b"mr.Pair."));

    fn describe(builder: &mut SchemaBuilder) -> Type {
        const JSON: &str = r#"{"type": "record", "name": "org.apache.avro.mapred.Pair", "fields": [
            {"name": "key", "type": "null", "doc": ""},
            {"name": "value", "type": "null", "doc": "", "order": "ignore"}]}"#;
        let part =
            &const { Part::Written(JSON, &[(K::describe, || false), (V::describe, || false)]) };
        builder.named("org.apache.avro.mapred.Pair", part)
    }
}

impl<K: Encode, V: Encode> Encode for Pair<K, V> {
    fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
        self.key.encode(out).and_then(|()| self.value.encode(out))
    }
}

impl<'de, K: Decode<'de>, V: Decode<'de>> Decode<'de> for Pair<K, V> {
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        #[derive(AvroSchema)]
        struct Fields<K, V> {
            key: K,
            value: V,
        }
        Fields::decode(source).map(|Fields { key, value }| Self { key, value })
    }
}
