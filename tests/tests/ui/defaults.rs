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
    #[avro(logical_type = "timestamp-millis", default = 253402300799000)]
    until: jiff::Timestamp,
    #[avro(default = "[2932897]")]
    days: Vec<jiff::civil::Date>,
}

fn main() {}
