//! Writes and reads tweets with no generated code: the schema is parsed at run time.

use std::error::Error;

use avro_runtime::container::{Reader, WriteOptions};
use avro_runtime::value::Record;
use avro_runtime::{Schema, Value};

fn main() -> Result<(), Box<dyn Error>> {
    let schema = Schema::parse(include_str!("../../../schemas/tweet.avsc"))?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("tweets.avro");

    let mut writer = WriteOptions::new().schema(&schema).create::<Value>(&path)?;
    let first = Record::new().with("tweetId", 1).with("user", "owl").with("text", "Hello, Avro");
    let second = first.clone().with("tweetId", 2).with("hashtags", vec!["rust", "avro"]);
    writer.write(&first.into())?;
    writer.write(&second.into())?;
    writer.finish()?;

    for tweet in Reader::<Value>::open(&path)? {
        let tweet = tweet?;
        let text = |field| tweet.get(field).and_then(Value::as_str).unwrap_or_default();
        let hashtags = tweet.get("hashtags").and_then(Value::as_array).unwrap_or_default();
        println!("@{}: {} ({} hashtags)", text("user"), text("text"), hashtags.len());
    }
    Ok(())
}
