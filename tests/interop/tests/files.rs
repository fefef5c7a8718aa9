//! Files pass to the peers and back.

use std::fmt::Debug;
use std::fs;
use std::path::Path;

use avro_interop::{Peer, random_data};
use avro_runtime::container::{Codec, Header, ReadOptions, Reader, WriteOptions, Writer};
use avro_runtime::{Readable, Value, Writable};
use avro_tests::{Tweet, file_of, tweets};

/// The peer reads each of our files and writes it in the next codec, which we read.
fn exchange<T>(peer: Peer, files: &[(WriteOptions, Vec<T>)], codecs: &[Codec])
where
    T: Writable + for<'de> Readable<'de> + PartialEq + Debug,
{
    let folder = tempfile::tempdir().unwrap();
    let path = |index: usize, writer: &str| folder.path().join(format!("{index}-{writer}.avro"));
    let codec = |index: usize| codecs[index % codecs.len()];
    let jobs = files.iter().enumerate().map(|(index, (options, records))| {
        fs::write(path(index, "ours"), file_of(records, &options.clone().codec(codec(index))))
            .unwrap();
        format!(
            "recode\t{}\t{}\t{}",
            path(index, "ours").display(),
            path(index, "theirs").display(),
            codec(index + 1)
        )
    });
    for (index, seen) in peer.run(jobs).into_iter().enumerate() {
        let reader = Reader::<T>::open(path(index, "theirs")).unwrap();
        assert_eq!(
            (&seen[..], reader.header().codec().unwrap()),
            (codec(index).name(), codec(index + 1))
        );
        assert_eq!(
            reader.collect::<Result<Vec<_>, _>>().unwrap(),
            files[index].1,
            "{peer:?}, file {index}"
        );
    }
}

#[test]
fn tweets_pass_in_every_codec() {
    for peer in [Peer::Java, Peer::Fastavro] {
        exchange(peer, &Codec::ALL.map(|_| (WriteOptions::new(), tweets(5000))), &Codec::ALL);
    }
}

#[test]
fn values_of_random_schemas_pass_through_java() {
    let file = |seed| {
        let (schema, datums) = random_data(seed, 20);
        (
            WriteOptions::new().schema(&schema),
            datums.iter().map(|bytes| Value::decode(bytes, &schema).unwrap()).collect(),
        )
    };
    exchange(Peer::Java, &(0..200).map(file).collect::<Vec<_>>(), &Codec::ALL);
}

#[test]
fn a_peers_file_takes_our_appends() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second, third] = ["1", "2", "3"].map(|name| folder.path().join(name));
    let recode = |peer: Peer, from: &Path, to: &Path| {
        peer.run([format!("recode\t{}\t{}\tzstandard", from.display(), to.display())])
    };
    fs::write(&first, file_of(&tweets(10), &WriteOptions::new())).unwrap();
    for peer in [Peer::Java, Peer::Fastavro] {
        recode(peer, &first, &second);
        let mut writer = Writer::append(&second).unwrap();
        writer.write(&tweets(1)[0]).and_then(|()| writer.finish()).unwrap();
        assert_eq!(Header::open(&second).unwrap().codec().unwrap(), Codec::Zstandard);
        recode(peer, &second, &third);
        assert_eq!(
            Reader::<Tweet>::open(&third).unwrap().map(Result::unwrap).collect::<Vec<_>>(),
            [tweets(10), tweets(1)].concat()
        );
    }
}

#[test]
fn splits_are_javas() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tweets.avro");
    let file = file_of(&tweets(40), &WriteOptions::new().block_size(400));
    fs::write(&path, &file).unwrap();
    let ranges: Vec<_> =
        (0..file.len() as u64).flat_map(|start| [start..start + 1, start..start + 500]).collect();
    let counts = Peer::Java.run(
        ranges
            .iter()
            .map(|range| format!("split\t{}\t{}\t{}", path.display(), range.start, range.end)),
    );
    for (range, theirs) in ranges.into_iter().zip(counts) {
        assert_eq!(
            ReadOptions::new()
                .open_range::<Tweet>(&path, range.clone())
                .unwrap()
                .count()
                .to_string(),
            theirs,
            "{range:?}"
        );
    }
}
