// The paths start where trybuild builds these cases.
use avro_runtime::AvroSchema;

#[derive(AvroSchema)]
#[avro(schema = "../../../../schemas/tweet.avsc")]
struct Missing {
    tweet_id: i32,
    user: String,
    text: String,
}

#[derive(AvroSchema)]
#[avro(schema = "../../../../schemas/tweet.avsc")]
struct Extra {
    tweet_id: i32,
    likes: i32,
    user: String,
    text: String,
    hashtags: Vec<String>,
}

#[derive(AvroSchema)]
#[avro(schema = "../../../../schemas/tweet.avsc")]
struct Mistyped {
    tweet_id: i64,
    user: String,
    text: String,
    hashtags: Vec<Option<String>>,
}

#[derive(AvroSchema)]
#[avro(schema = "../../../../schemas/tweet.avsc")]
enum NotARecord {}

#[derive(AvroSchema)]
#[avro(schema = "../../../../schemas/tweet.avsc", name = "Toot")]
struct Absent;

#[derive(AvroSchema)]
#[avro(schema = "../../../../schemas/tweet.avsc", namespace = "a")]
struct Overruled;

fn main() {}
