use avro_runtime::AvroSchema;

struct Unknown;

#[derive(AvroSchema)]
struct Holder {
    unknown: Vec<Unknown>,
}

#[derive(AvroSchema)]
struct Dated(#[avro(logical_type = "date")] String);

fn main() {}
