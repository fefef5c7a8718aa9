//! Typed files.

use std::io::{self, Read};

use avro_runtime::container::{Codec, Reader, WriteOptions, Writer};
use avro_runtime::logical::Decimal;
use avro_runtime::{Error, to_vec};
use avro_tests::assert_mentions;
use avro_tests::edu::harvard::twitter::schema::Tweet;

fn tweets(count: i32) -> Vec<Tweet> {
    (0..count)
        .map(|id| Tweet::new(id, format!("user{id}"), "word ".repeat(id as usize % 30)))
        .collect()
}

fn file_of(records: &[Tweet], codec: Codec) -> Vec<u8> {
    let mut writer = WriteOptions::new().codec(codec).writer(Vec::new()).unwrap();
    records.iter().for_each(|record| writer.write(record).unwrap());
    writer.finish().unwrap()
}

fn read_all(source: impl Read) -> Result<Vec<Tweet>, Error> {
    Reader::new(source)?.collect()
}

/// Gives a few bytes at a time, with interruptions, as a pipe may.
struct Trickle<'a>(&'a [u8], fastrand::Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.1.u64(..40) {
            0 => Err(io::ErrorKind::Interrupted.into()),
            most => (&mut self.0).take(most).read(buffer),
        }
    }
}

#[test]
fn many_blocks_stream_in_every_codec() {
    let records = tweets(3000);
    for codec in [Codec::Null, Codec::Deflate, Codec::Snappy] {
        let file = file_of(&records, codec);
        assert_eq!(read_all(Trickle(&file, fastrand::Rng::with_seed(1))).unwrap(), records);
        assert_eq!(Reader::<Tweet>::new(&file[..]).unwrap().header().codec().unwrap(), codec);
        assert_eq!(
            apache_avro::Reader::new(&file[..]).unwrap().filter(Result::is_ok).count(),
            3000
        );
        assert_eq!(read_all(&file_of(&[], codec)[..]).unwrap(), []);
    }
}

#[test]
fn a_file_cut_anywhere_is_an_error() {
    let (file, header) = (file_of(&tweets(3), Codec::Null), file_of(&[], Codec::Null).len());
    for length in (4..file.len()).filter(|&length| length != header) {
        assert!(read_all(&file[..length]).unwrap_err().is_truncated(), "{length}");
    }
    assert_mentions(read_all(&b"id,name\n"[..]).unwrap_err(), &["not an Avro file"]);
}

#[test]
fn an_error_names_the_file_the_record_and_the_field() {
    let mut file = file_of(&tweets(3), Codec::Null);
    let at = file.windows(5).position(|window| window == b"user1").unwrap();
    file[at] = 0xff;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.avro");
    std::fs::write(&path, file).unwrap();
    let results: Vec<_> = Reader::<Tweet>::open(&path).unwrap().collect();
    assert_eq!(results.len(), 2);
    assert_mentions(
        results[1].as_ref().unwrap_err(),
        &["bad.avro: record 2: field user: a string is not UTF-8"],
    );
    assert_mentions(
        Reader::<Tweet>::open(folder.path().join("none.avro")).err().unwrap(),
        &["none.avro"],
    );
}

#[test]
fn an_equal_fingerprint_does_not_excuse_another_scale() {
    let mut writer = Writer::<Decimal<9, 2>>::new(Vec::new()).unwrap();
    writer.write(&"12.34".parse().unwrap()).unwrap();
    let file = writer.finish().unwrap();
    assert!(Reader::<Decimal<9, 4>>::new(&file[..]).err().unwrap().is_mismatch());
    assert_eq!(
        to_vec(&Reader::<Decimal<9, 2>>::new(&file[..]).unwrap().next().unwrap().unwrap()).unwrap(),
        [4, 4, 0xd2]
    );
}

#[test]
fn an_existing_file_is_replaced_only_by_finish() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tweets.avro");
    let start = |count| {
        let mut writer = Writer::create(&path).unwrap();
        tweets(count).iter().for_each(|tweet| writer.write(tweet).unwrap());
        writer
    };
    let stored = || read_all(std::fs::File::open(&path).unwrap()).unwrap().len();
    drop(start(2));
    assert_eq!(stored(), 2);
    drop(start(3000));
    assert_eq!(stored(), 2);
    start(5).finish().unwrap();
    assert_eq!((stored(), std::fs::read_dir(folder.path()).unwrap().count()), (5, 1));
}
