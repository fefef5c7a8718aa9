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

fn main() {}
