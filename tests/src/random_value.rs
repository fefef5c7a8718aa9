//! Seeded random values, as apache-avro holds them.

use apache_avro::schema::{Name, ResolvedSchema};
use apache_avro::types::Value;
use apache_avro::{Decimal, Schema, Uuid};
use fastrand::Rng;
use serde_json::{Value as Json, json};

/// Makes values of one schema, each with its form in Avro's JSON encoding.
pub struct Values<'a> {
    root: &'a Schema,
    names: ResolvedSchema<'a>,
    rng: Rng,
}

impl<'a> Values<'a> {
    /// The same seed gives the same values.
    pub fn new(root: &'a Schema, seed: u64) -> Self {
        Self { root, names: root.try_into().unwrap(), rng: Rng::with_seed(seed) }
    }

    fn long(&mut self) -> i64 {
        self.rng.i64(..) >> self.rng.u32(..64)
    }

    fn int(&mut self) -> i32 {
        self.rng.i32(..) >> self.rng.u32(..32)
    }

    fn length(&mut self) -> usize {
        let most = [4, 20, 20, 200][self.rng.usize(..4)];
        self.rng.usize(..most)
    }

    fn text(&mut self) -> String {
        let last = if self.rng.bool() { '\x7f' } else { char::MAX };
        (0..self.length()).map(|_| self.rng.char(..=last)).collect()
    }

    fn bytes(&mut self, length: usize) -> (Vec<u8>, Json) {
        let bytes: Vec<_> = (0..length).map(|_| self.rng.u8(..)).collect();
        let text: String = bytes.iter().copied().map(char::from).collect();
        (bytes, json!(text))
    }

    fn named(&self, name: &Name) -> &'a Schema {
        self.names.get_names()[name]
    }

    fn value(&mut self, schema: &Schema, depth: usize) -> (Value, Json) {
        fn both<T: Clone + Into<Json>>(wrap: fn(T) -> Value, value: T) -> (Value, Json) {
            (wrap(value.clone()), value.into())
        }
        let count = if depth > 5 { 0 } else { self.rng.usize(..4) };
        match schema {
            Schema::Null => (Value::Null, Json::Null),
            Schema::Boolean => both(Value::Boolean, self.rng.bool()),
            Schema::Int => both(Value::Int, self.int()),
            Schema::Date => both(Value::Date, self.int()),
            Schema::TimeMillis => both(Value::TimeMillis, self.int()),
            Schema::Long => both(Value::Long, self.long()),
            Schema::TimeMicros => both(Value::TimeMicros, self.long()),
            Schema::TimestampMillis => both(Value::TimestampMillis, self.long()),
            Schema::TimestampNanos => both(Value::TimestampNanos, self.long()),
            Schema::LocalTimestampMicros => both(Value::LocalTimestampMicros, self.long()),
            Schema::Float => {
                let number = self.int() as f32 / 1000.0;
                // Through text, since `json!` would widen it.
                (Value::Float(number), serde_json::to_string(&number).unwrap().parse().unwrap())
            }
            Schema::Double => both(Value::Double, self.long() as f64 / 1e9),
            Schema::String => both(Value::String, self.text()),
            Schema::Uuid(_) => {
                let uuid = Uuid::from_u128(self.rng.u128(..));
                (Value::Uuid(uuid), json!(uuid.to_string()))
            }
            Schema::Bytes => {
                let length = self.length();
                let (bytes, json) = self.bytes(length);
                (Value::Bytes(bytes), json)
            }
            Schema::Decimal(_) => {
                let (bytes, json) = self.bytes(1 + count * 9);
                (Value::Decimal(Decimal::new(bytes).unwrap()), json)
            }
            Schema::Fixed(fixed) => {
                let (bytes, json) = self.bytes(fixed.size);
                (Value::Fixed(fixed.size, bytes), json)
            }
            Schema::Enum(schema) => {
                let index = self.rng.usize(..schema.symbols.len());
                (
                    Value::Enum(index as u32, schema.symbols[index].clone()),
                    json!(schema.symbols[index]),
                )
            }
            Schema::Array(array) => {
                let (items, json) = (0..count).map(|_| self.value(&array.items, depth + 1)).unzip();
                (Value::Array(items), Json::Array(json))
            }
            Schema::Map(map) => {
                let keys: Vec<_> = (0..count).map(|_| self.text()).collect();
                let (entries, json) =
                    keys.into_iter().map(|key| self.member(key, &map.types, depth)).unzip();
                (Value::Map(entries), Json::Object(json))
            }
            Schema::Record(record) => {
                let fields = record
                    .fields
                    .iter()
                    .map(|field| self.member(field.name.clone(), &field.schema, depth));
                let (fields, json) = fields.unzip();
                (Value::Record(fields), Json::Object(json))
            }
            Schema::Union(union) => self.union(union.variants(), depth),
            Schema::Ref { name } => self.value(self.named(name), depth),
            other => panic!("random schemas have no {other:?}"),
        }
    }

    fn member(
        &mut self,
        key: String,
        schema: &Schema,
        depth: usize,
    ) -> ((String, Value), (String, Json)) {
        let (value, json) = self.value(schema, depth + 1);
        ((key.clone(), value), (key, json))
    }

    fn union(&mut self, branches: &[Schema], depth: usize) -> (Value, Json) {
        let null = branches.iter().position(|branch| *branch == Schema::Null);
        let index = null.filter(|_| depth > 5).unwrap_or_else(|| self.rng.usize(..branches.len()));
        let (value, json) = self.value(&branches[index], depth);
        let label = match (branches[index].name(), serde_json::to_value(&branches[index]).unwrap())
        {
            (Some(name), _) => name.to_string(),
            (None, Json::String(primitive)) => primitive,
            (None, object) => object["type"].as_str().unwrap().to_owned(),
        };
        (
            Value::Union(index as u32, Box::new(value)),
            if Some(index) == null { json } else { json!({label: json}) },
        )
    }
}

impl Iterator for Values<'_> {
    type Item = (Value, Json);

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.value(self.root, 0))
    }
}
