use avro_runtime::AvroSchema;

#[derive(AvroSchema)]
struct Pair(i32, i32);

#[derive(AvroSchema)]
struct Generic<T> {
    value: T,
}

#[derive(AvroSchema)]
enum Twins {
    First(i32),
    Second(i32),
}

#[derive(AvroSchema)]
enum Mixed {
    Number(i32),
    Nothing,
}

fn main() {}
