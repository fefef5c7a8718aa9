use avro_runtime::AvroSchema;

#[derive(AvroSchema)]
#[avro(namspace = "a")]
struct Misspelled;

#[derive(AvroSchema)]
#[avro(namespace = "my-team")]
struct Hyphenated;

#[derive(AvroSchema)]
struct Repeated {
    id: i32,
    #[avro(rename = "id")]
    other: i32,
}

fn main() {}
