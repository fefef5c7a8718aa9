use avro_runtime::AvroSchema;

#[derive(AvroSchema)]
enum Mood {
    Glad,
}

#[derive(AvroSchema)]
struct Entry {
    #[avro(default = "1")]
    text: String,
    #[avro(default = 256)]
    small: u8,
    #[avro(default = r#"["Sad"]"#)]
    moods: Vec<Mood>,
}

fn main() {}
