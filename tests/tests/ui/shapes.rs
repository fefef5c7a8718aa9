use avro_runtime::AvroSchema;

#[derive(AvroSchema)]
enum Twins {
    First(i32),
    Second(i32),
}

// A faulty type gives its users no errors of their own.
#[derive(AvroSchema)]
struct User {
    twins: Twins,
}

#[derive(AvroSchema)]
#[avro(transparent)]
struct Two {
    a: i32,
    b: i32,
}

#[derive(AvroSchema)]
union Bits {
    a: i32,
}

#[derive(AvroSchema)]
#[avro(name = "Choice")]
enum Named {
    Number(i32),
    Nothing,
}

#[derive(AvroSchema)]
#[avro(namespace = "a")]
struct Newtype(i64);

#[derive(AvroSchema)]
struct Doubly(Option<Option<i32>>, i32);

#[derive(AvroSchema)]
#[avro(logical_type = "uuid")]
struct Short([u8; 4]);

#[derive(AvroSchema, serde::Serialize)]
struct Secret {
    #[serde(skip_serializing)]
    password: String,
}

fn main() {}
