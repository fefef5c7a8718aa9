//! A writer for tests to starve of disk space or to kill: `write-tweets create|append PATH`.
//!
//! After each flush it prints how many tweets it has written. It stops at the first error.

use avro_runtime::container::Writer;

fn main() -> avro_runtime::Result<()> {
    let arguments: Vec<_> = std::env::args().collect();
    let mut writer = if arguments[1] == "append" {
        Writer::append(&arguments[2])
    } else {
        Writer::create(&arguments[2])
    }?;
    let tweets = avro_tests::tweets(2000);
    for round in 1..=1000 {
        tweets.iter().try_for_each(|tweet| writer.write(tweet))?;
        writer.flush()?;
        println!("{}", round * tweets.len());
    }
    writer.finish().map(drop)
}
