use avro_runtime::AvroSchema;

struct Unknown;

#[derive(AvroSchema)]
struct Holder {
    unknown: Vec<Unknown>,
}

fn main() {}
