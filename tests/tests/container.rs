//! Typed files.

use std::io::{Cursor, Read};

use avro_runtime::container::{Codec, Header, ReadOptions, Reader, WriteOptions, Writer};
use avro_runtime::logical::Decimal;
use avro_runtime::{AvroSchema, Error, Limits, Value, to_vec};
use avro_tests::{Trickle, Tweet, assert_mentions, tweets};

fn file_of(records: &[Tweet], codec: Codec) -> Vec<u8> {
    avro_tests::file_of(records, &WriteOptions::new().codec(codec))
}

fn read_all(source: impl Read) -> Result<Vec<Tweet>, Error> {
    Reader::new(source)?.collect()
}

#[test]
fn many_blocks_stream_in_every_codec() {
    let records = tweets(3000);
    for codec in Codec::ALL {
        let file = file_of(&records, codec);
        assert_eq!(read_all(Trickle(&file, fastrand::Rng::with_seed(1))).unwrap(), records);
        assert_eq!(Reader::<Tweet>::new(&file[..]).unwrap().header().codec().unwrap(), codec);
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
fn levels_apply_and_are_checked() {
    let records = tweets(2000);
    let size = |codec, level| {
        avro_tests::file_of(&records, &WriteOptions::new().codec(codec).level(level)).len()
    };
    assert!(
        size(Codec::Deflate, 9) < size(Codec::Deflate, 0)
            && size(Codec::Zstandard, 9) < size(Codec::Zstandard, -7)
    );
    let refusal = |codec, level| {
        WriteOptions::new().codec(codec).level(level).writer::<Tweet, _>(Vec::new()).unwrap_err()
    };
    assert_mentions(refusal(Codec::Xz, 10), &["levels 0 to 9"]);
    assert_mentions(refusal(Codec::Snappy, 1), &["no levels"]);
}

#[test]
fn the_header_alone_comes_from_a_truncated_file() {
    let file =
        avro_tests::file_of(&tweets(3000), &WriteOptions::new().metadata("origin", [0xff, 0]));
    let header = Header::read(&file[..1000]).unwrap();
    assert_eq!(
        (header.schema(), &header.metadata()["origin"][..]),
        (Tweet::schema(), &[0xff, 0][..])
    );
    assert_eq!(apache_avro::Reader::new(&file[..]).unwrap().user_metadata()["origin"], [0xff, 0]);
    assert!(
        WriteOptions::new().metadata("avro.codec", "x").writer::<Tweet, _>(Vec::new()).is_err()
    );
}

#[test]
fn a_block_belongs_to_the_split_that_holds_the_start_of_its_marker() {
    let records = tweets(60);
    let file = avro_tests::file_of(&records, &WriteOptions::new().block_size(300));
    let sync = &file[file.len() - 16..];
    let markers: Vec<_> =
        (0..file.len()).filter(|&at| file[at..].starts_with(sync)).map(|at| at as u64).collect();
    let split = |range| {
        ReadOptions::new()
            .range_reader::<Tweet, _>(Cursor::new(&file), range)
            .unwrap()
            .map(Result::unwrap)
            .collect::<Vec<_>>()
    };
    let (first, second) = (markers[0], markers[1]);
    assert!(
        split(0..first).is_empty()
            && split(first + 1..second).is_empty()
            && split(u64::MAX - 1..u64::MAX).is_empty()
    );
    assert_eq!((split(0..first + 1)[0].tweet_id, split(0..first + 1)), (0, split(first..second)));
    assert_eq!(split(second..second + 1), split(first + 1..second + 1));
    for size in [1, 15, 16, 17, 333, 5000] {
        let starts = (0..file.len() as u64).step_by(size);
        assert_eq!(
            starts.flat_map(|start| split(start..start + size as u64)).collect::<Vec<_>>(),
            records,
            "{size}"
        );
    }
}

#[test]
fn threads_keep_the_order() {
    let records = tweets(5000);
    let file = avro_tests::file_of(
        &records,
        &WriteOptions::new().codec(Codec::Deflate).threads(3).block_size(2000),
    );
    assert_eq!(read_all(&file[..]).unwrap(), records);
    let mut reader = Reader::<Tweet>::new(&file[..]).unwrap();
    let first_three: Vec<_> = reader.by_ref().take(3).collect();
    assert_eq!(
        first_three
            .into_iter()
            .chain(reader.parallel(3).unwrap())
            .collect::<Result<Vec<_>, _>>()
            .unwrap(),
        records
    );

    let numbers = avro_tests::file_of(
        &Vec::from_iter(0..5000),
        &WriteOptions::new().codec(Codec::Snappy).block_size(99),
    );
    assert!(
        Reader::<i64>::new(&numbers[..])
            .unwrap()
            .parallel(2)
            .unwrap()
            .map(Result::unwrap)
            .eq(0..5000)
    );

    let last_ids = Reader::<Tweet>::new(&file[..]).unwrap().map_blocks(0, |block| {
        let mut last = 0;
        while let Some(view) = block.next_view()? {
            last = view.tweet_id;
        }
        Ok(last)
    });
    let last_ids: Vec<_> = last_ids.unwrap().map(Result::unwrap).collect();
    assert!(last_ids.len() > 100 && last_ids.is_sorted() && last_ids.ends_with(&[4999]));
}

#[test]
fn threads_meet_a_fault_where_one_reader_does() {
    let whole = avro_tests::file_of(&tweets(500), &WriteOptions::new().block_size(500));
    let mut bad_text = whole.clone();
    bad_text[whole.windows(7).position(|window| window == b"user300").unwrap()] = 0xff;
    let mut bad_checksum = avro_tests::file_of(
        &tweets(500),
        &WriteOptions::new().codec(Codec::Snappy).block_size(500),
    );
    *bad_checksum.iter_mut().nth_back(16).unwrap() ^= 1;
    for file in [&bad_text[..], &bad_checksum[..], &whole[..whole.len() / 2]] {
        let shown = |result: Result<Tweet, Error>| result.map_err(|error| error.to_string());
        let alone: Vec<_> = Reader::new(file).unwrap().map(shown).collect();
        assert!(alone.last().unwrap().is_err());
        assert_eq!(
            Reader::new(file).unwrap().parallel(2).unwrap().map(shown).collect::<Vec<_>>(),
            alone
        );
    }
}

#[test]
#[should_panic(expected = "in the worker")]
fn a_panic_on_a_thread_reaches_the_caller() {
    let file = file_of(&tweets(1), Codec::Null);
    Reader::<Tweet>::new(&file[..])
        .unwrap()
        .map_blocks::<(), _>(2, |_| panic!("in the worker"))
        .unwrap()
        .next();
}

#[test]
fn a_reader_lends_reuses_and_prints() {
    let records = tweets(5);
    let file = file_of(&records, Codec::Snappy);
    let mut reader = Reader::<Tweet>::new(&file[..]).unwrap();
    assert_eq!(reader.next_view().unwrap().unwrap().into_owned(), records[0]);
    let mut place = Tweet {
        hashtags: vec!["old".into()],
        ..Tweet::new(9, String::with_capacity(99), "old".into())
    };
    assert!(reader.read_into(&mut place).unwrap());
    assert_eq!((&place, place.user.capacity()), (&records[1], 99));
    assert_eq!(reader.next_encoded().unwrap().unwrap(), to_vec(&records[2]).unwrap());
    let mut json = Vec::new();
    assert!(reader.read_json(Default::default(), &mut json).unwrap());
    assert!(json.starts_with(br#"{"tweetId":3,"user":"user3""#));
    assert_eq!(reader.by_ref().count(), 1);
    assert!(reader.next_view().unwrap().is_none() && !reader.read_into(&mut place).unwrap());
}

#[test]
fn every_view_is_lent_until_the_visitor_stops() {
    let mut records = tweets(3000);
    records
        .iter_mut()
        .for_each(|tweet| tweet.hashtags = vec![tweet.user.clone(); tweet.tweet_id as usize % 4]);
    let (file, mut seen) = (file_of(&records, Codec::Deflate), Vec::new());
    let mut reader = Reader::<Tweet>::new(&file[..]).unwrap();
    let stopped = reader.for_each_view(|view| {
        seen.push(view.clone().into_owned());
        if view.tweet_id == 2500 { Err(Error::invalid("enough")) } else { Ok(()) }
    });
    assert_eq!(stopped.unwrap_err().to_string(), "enough");
    seen.extend(reader.map(Result::unwrap));
    assert_eq!(seen, records);
}

#[test]
fn what_is_written_within_limits_is_read_within_them() {
    let limits = Limits::new().block_bytes(1200).empty_items(100);
    let (writing, reading) =
        (WriteOptions::new().limits(limits), ReadOptions::new().limits(limits));
    let file = avro_tests::file_of(&tweets(200), &writing);
    assert_eq!(reading.reader::<Tweet, _>(&file[..]).unwrap().map(Result::unwrap).count(), 200);
    let file = avro_tests::file_of(&vec![vec![(); 60]; 9], &writing);
    assert_eq!(reading.reader::<Value, _>(&file[..]).unwrap().map(Result::unwrap).count(), 9);
    let file = avro_tests::file_of(&[(); 1000], &writing);
    assert_eq!(reading.reader::<(), _>(&file[..]).unwrap().map(Result::unwrap).count(), 1000);
    assert!(
        writing.writer(Vec::new()).unwrap().write(&"x".repeat(1300)).unwrap_err().is_over_limit()
    );
}

#[test]
fn memory_does_not_grow_with_the_file() {
    /// Repeats one block, and notes the most room that it is offered.
    struct Endless<'a>(&'a [u8], &'a [u8], &'a mut usize);
    impl Read for Endless<'_> {
        fn read(&mut self, room: &mut [u8]) -> std::io::Result<usize> {
            *self.2 = room.len().max(*self.2);
            if self.0.is_empty() {
                self.0 = self.1;
            }
            self.0.read(room)
        }
    }
    let big = Tweet::new(1, String::new(), "x".repeat(60_000));
    let (file, mut most) = (file_of(&[big], Codec::Null), 0);
    let block = &file[file_of(&[], Codec::Null).len()..];
    assert_eq!(
        Reader::<Tweet>::new(Endless(&file, block, &mut most))
            .unwrap()
            .take(2000)
            .filter(Result::is_ok)
            .count(),
        2000
    );
    assert!(most <= 256 << 10, "{most}");
}

#[test]
fn many_records_at_once_are_the_same_on_any_number_of_threads() {
    let records = tweets(3000);
    for (codec, threads) in
        [(Codec::Null, 1), (Codec::Null, 3), (Codec::Deflate, 2), (Codec::Snappy, 4)]
    {
        let options = WriteOptions::new().codec(codec).threads(threads).block_size(900);
        let mut writer = options.writer(Vec::new()).unwrap();
        writer.write(&records[0]).unwrap();
        for part in [&records[1..2000], &[], &records[2000..2005], &records[2005..2999]] {
            writer.write_all(part).unwrap();
        }
        writer.write(&records[2999]).unwrap();
        let file = writer.finish().unwrap();
        let theirs = apache_avro::Reader::new(&file[..]).unwrap().map(Result::unwrap);
        assert_eq!(theirs.count(), records.len());
        assert!(Reader::<Tweet>::new(&file[..]).unwrap().map(Result::unwrap).eq(records.clone()));
    }
}

#[test]
fn many_records_at_once_stop_at_the_first_bad_one() {
    for (threads, bad) in [(1, 700), (3, 2), (3, 700), (3, 999)] {
        let mut numbers: Vec<u64> = (0..1000).collect();
        (numbers[bad], numbers[999]) = (u64::MAX, u64::MAX);
        let mut writer =
            WriteOptions::new().threads(threads).block_size(50).writer(Vec::new()).unwrap();
        assert_eq!(writer.write_all(&numbers).unwrap_err().record_number(), Some(bad as u64 + 1));
        writer.write(&(bad as u64)).unwrap();
        let file = writer.finish().unwrap();
        assert!(Reader::<u64>::new(&file[..]).unwrap().map(Result::unwrap).eq(0..=bad as u64));
    }
}

#[test]
fn a_block_of_empty_records_stays_within_what_a_reader_counts() {
    #[derive(avro_runtime::AvroSchema)]
    struct Blank((), (), (), ());
    let limits = avro_runtime::Limits::new().empty_items(100);
    let records: Vec<_> = (0..500).map(|_| Some(Blank((), (), (), ()))).collect();
    let file = avro_tests::file_of(&records, &WriteOptions::new().limits(limits));
    let reader = ReadOptions::new().limits(limits).reader::<Value, _>(&file[..]).unwrap();
    assert_eq!(reader.map(Result::unwrap).count(), 500);
}

#[test]
fn a_large_record_does_not_shrink_the_blocks_after_it() {
    let mut texts = vec!["hello world".to_owned(); 20_000];
    texts[..2].fill("x".repeat(70_000));
    let mut writer = WriteOptions::new().threads(2).writer(Vec::new()).unwrap();
    writer.write_all(&texts).unwrap();
    let file = writer.finish().unwrap();
    let mut blocks = ReadOptions::new().blocks(&file[..]).unwrap();
    let counts: Vec<_> =
        std::iter::from_fn(|| Some(blocks.next_block().unwrap()?.records())).collect();
    assert!(counts.len() < 150 && counts.iter().sum::<u64>() == 20_000, "{counts:?}");
}

#[test]
fn a_deflate_block_need_not_be_finished() {
    let header = avro_tests::file_of::<i32>(&[], &WriteOptions::new().codec(Codec::Deflate));
    let sync = &header[header.len() - 16..];
    let read = |blocks: &[(u8, &[u8])]| {
        let block = |&(records, stored): &(u8, &[u8])| {
            [&[2 * records, 2 * stored.len() as u8], stored, sync].concat()
        };
        let file = [header.clone(), blocks.iter().flat_map(block).collect()].concat();
        Reader::<i32>::new(&file[..]).unwrap().collect::<Result<Vec<_>, _>>()
    };
    // Two stored bytes, and then the empty stored block with which zlib flushes.
    let flushed = b"\0\x02\0\xfd\xff\x02\x04\0\0\0\xff\xff";
    assert_eq!(read(&[(0, b""), (2, flushed)]).unwrap(), [1, 2]);
    assert!(read(&[(1, b"")]).is_err() && read(&[(2, &flushed[..6])]).is_err());
}
