//! The async reader and writer.

use avro_runtime::container::{AsyncReader, AsyncWriter, Codec, Reader, WriteOptions};
use avro_tests::{Tweet, file_of, tweets};
use tokio::io::AsyncWriteExt;

#[tokio::test]
async fn records_pass_through_a_narrow_pipe() {
    let (near, far) = tokio::io::duplex(50);
    let writing = tokio::spawn(async move {
        let mut writer =
            WriteOptions::new().codec(Codec::Deflate).block_size(3000).async_writer(near).unwrap();
        for tweet in tweets(500) {
            writer.write(&tweet).await.unwrap();
        }
        writer.finish().await.unwrap().shutdown().await.unwrap();
    });
    let reading = tokio::spawn(async move {
        let mut reader = AsyncReader::<Tweet>::new(far).await.unwrap();
        let mut read = vec![reader.next_view().await.unwrap().unwrap().into_owned()];
        while let Some(tweet) = reader.next().await {
            read.push(tweet.unwrap());
        }
        read
    });
    writing.await.unwrap();
    assert_eq!(reading.await.unwrap(), tweets(500));
}

#[tokio::test]
async fn a_torn_stream_is_an_error_and_then_the_end() {
    let file = file_of(&tweets(3), &WriteOptions::new().block_size(1));
    let mut reader = AsyncReader::<Tweet>::new(&file[..file.len() - 1]).await.unwrap();
    assert!(reader.next().await.unwrap().is_ok() && reader.next().await.unwrap().is_ok());
    assert!(reader.next().await.unwrap().unwrap_err().is_truncated());
    assert!(reader.next().await.is_none());
}

#[tokio::test]
async fn files_keep_the_blocking_writers_promises() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tweets.avro");
    let stored = || Reader::<Tweet>::open(&path).unwrap().map(Result::unwrap).count();
    let filled = async |mut writer: AsyncWriter<Tweet>, count| {
        for tweet in tweets(count) {
            writer.write(&tweet).await.unwrap();
        }
        writer
    };
    drop(filled(AsyncWriter::create(&path).await.unwrap(), 2000).await);
    assert_eq!(stored(), 2000);
    drop(filled(AsyncWriter::create(&path).await.unwrap(), 1).await);
    assert_eq!(stored(), 2000);
    filled(AsyncWriter::create(&path).await.unwrap(), 2).await.finish().await.unwrap();
    let appender = filled(AsyncWriter::append(&path).await.unwrap(), 3).await;
    assert!(AsyncWriter::<Tweet>::append(&path).await.is_err());
    appender.finish().await.unwrap();
    assert_eq!(stored(), 5);
    assert_eq!(
        AsyncReader::<Tweet>::open(&path).await.unwrap().next().await.unwrap().unwrap(),
        tweets(1)[0]
    );
}

#[cfg(unix)]
#[tokio::test]
async fn a_writer_that_cannot_send_takes_no_more() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pipe");
    assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
    let far_end = std::fs::File::options().read(true).write(true).open(&path).unwrap();
    let mut writer = WriteOptions::new().block_size(100).create_async(&path).await.unwrap();
    drop(far_end);
    let mut taken = 0;
    for number in 0..1000 {
        taken += usize::from(writer.write(&(number % 60)).await.is_ok());
    }
    assert_eq!(taken, 100);
}

#[tokio::test]
async fn a_dropped_writer_lets_go_of_its_file_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("numbers.avro");
    for number in 0..20 {
        let mut writer = AsyncWriter::<i32>::append(&path).await.unwrap();
        writer.write(&number).await.unwrap();
        let mut context = std::task::Context::from_waker(std::task::Waker::noop());
        _ = std::pin::pin!(writer.flush()).poll(&mut context);
        drop(writer);
        avro_runtime::container::Writer::<i32>::append(&path).unwrap().finish().unwrap();
    }
    assert!(Reader::<i32>::open(&path).unwrap().map(Result::unwrap).eq(0..20));
}
