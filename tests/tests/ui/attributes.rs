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

#[derive(AvroSchema)]
#[avro(rename_all = "kebab-case")]
struct Kebab;

#[derive(AvroSchema)]
#[avro(doc = "a", doc = "b")]
struct Twice;

#[derive(AvroSchema)]
#[avro(property("name" = "1"))]
struct Reserved;

#[derive(AvroSchema)]
struct Unquoted(#[avro(default = "text")] String, i32);

#[derive(AvroSchema)]
struct Bare(#[avro(default)] i32, i32);

#[derive(AvroSchema)]
struct Unknown(#[avro(logical_type = "timestamp")] i64);

#[derive(AvroSchema)]
struct Imprecise(#[avro(logical_type = "decimal", scale = 2)] Vec<u8>);

#[derive(AvroSchema)]
struct Scaled(#[avro(scale = 2)] i64);

#[derive(AvroSchema)]
struct Both(#[avro(logical_type = "date", with = Plain)] i32);

#[derive(AvroSchema)]
enum TwoDefaults {
    #[avro(default)]
    A,
    #[avro(default)]
    B,
}

fn main() {}
