use avro_runtime::AvroSchema;
use serde::{Deserialize, Serialize};

fn mask<T, S: serde::Serializer>(_: &T, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str("*")
}

fn five() -> Option<i32> {
    Some(5)
}

#[derive(AvroSchema, Serialize)]
struct Masked {
    #[serde(serialize_with = "mask")]
    password: String,
}

#[derive(AvroSchema, Serialize)]
struct Key(#[serde(serialize_with = "mask")] [u8; 16]);

#[derive(AvroSchema, Serialize)]
enum Secret {
    #[serde(serialize_with = "mask")]
    Pin(i32),
}

#[derive(AvroSchema, Serialize)]
struct Hidden {
    #[serde(skip_serializing_if = "str::is_ascii")]
    password: String,
}

#[derive(AvroSchema, Deserialize)]
struct Account {
    #[serde(skip_deserializing)]
    is_admin: bool,
}

#[derive(AvroSchema, Deserialize)]
struct Limited {
    #[serde(default = "five")]
    limit: Option<i32>,
}

#[derive(AvroSchema, Deserialize)]
#[serde(try_from = "String")]
struct Email(String);

impl From<String> for Email {
    fn from(text: String) -> Self {
        Self(text.to_lowercase())
    }
}

#[derive(AvroSchema, Deserialize)]
enum State {
    #[serde(alias = "Settled")]
    Paid,
}

#[derive(AvroSchema, Deserialize)]
#[serde(tag = "type")]
enum Event {
    Paid { cents: i64 },
    #[serde(other)]
    Unknown,
}

mod serde_bytes_masked {
    pub(crate) use super::mask as serialize;
}

#[derive(AvroSchema, Serialize)]
struct Lookalike(#[serde(serialize_with = "serde_bytes_masked::serialize")] String);

fn main() {}
