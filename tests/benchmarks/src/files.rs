//! Container files, in memory so that the disk plays no part.

use std::hint::black_box;

use avro_runtime::Viewable;
use avro_runtime::container::{AsyncReader, Codec, Reader, WriteOptions};
use serde_avro_fast::object_container_file_encoding as fast;

use crate::shape::{Record, Shape};
use crate::table::Table;

pub fn written<T: Record>(records: &[T], options: &WriteOptions, out: &mut Vec<u8>) {
    out.clear();
    let mut writer = options.writer(out).unwrap();
    records.iter().for_each(|record| writer.write(record).unwrap());
    writer.finish().unwrap();
}

fn peer_codecs(codec: Codec) -> (fast::Compression, apache_avro::Codec) {
    match codec {
        Codec::Null => (fast::Compression::Null, apache_avro::Codec::Null),
        Codec::Snappy => (fast::Compression::Snappy, apache_avro::Codec::Snappy),
        _ => (
            fast::Compression::Deflate { level: Default::default() },
            apache_avro::Codec::Deflate(Default::default()),
        ),
    }
}

pub fn write_and_read<T: Record>(table: &mut Table, shape: &Shape<T>, count: usize, codec: Codec) {
    let records = &shape.records[..count.min(shape.records.len())];
    let name = format!("{} x {}, {codec} file", shape.name, records.len());
    // Small files are written many times over, to be long enough to time.
    let repeats = 0..(2000 / records.len()).max(1);
    let options = WriteOptions::new().codec(codec);
    let (fast_codec, apache_codec) = peer_codecs(codec);
    let [mut file, mut fast_file, mut apache_file] = [const { Vec::new() }; 3];
    table.row(
        &format!("{name}: write"),
        records.len() * repeats.len(),
        None,
        &mut [
            &mut || repeats.clone().for_each(|_| written(records, &options, &mut file)),
            &mut || {
                for _ in repeats.clone() {
                    fast_file.clear();
                    fast::write_all(&shape.fast_schema, fast_codec, &mut fast_file, records)
                        .unwrap();
                }
            },
            &mut || {
                for _ in repeats.clone() {
                    apache_file.clear();
                    let writer = apache_avro::Writer::with_codec(
                        &shape.apache_schema,
                        &mut apache_file,
                        apache_codec,
                    );
                    writer.unwrap().extend_ser(records).unwrap();
                }
            },
        ],
    );
    written(records, &options, &mut file);
    let file = &file[..];
    let repeated =
        |read: &dyn Fn() -> usize| repeats.clone().for_each(|_| assert_eq!(read(), records.len()));
    table.row(
        &format!("{name}: read"),
        records.len() * repeats.len(),
        None,
        &mut [
            &mut || repeated(&|| drain(Reader::<T>::new(file).unwrap())),
            &mut || repeated(&|| drain(fast::Reader::from_slice(file).unwrap().deserialize::<T>())),
            &mut || {
                repeated(&|| drain(apache_avro::Reader::new(file).unwrap().into_deser_iter::<T>()))
            },
        ],
    );
}

fn drain<T, E>(records: impl Iterator<Item = Result<T, E>>) -> usize {
    records.filter(|record| black_box(record).is_ok()).count()
}

fn file_of<T: Record>(records: &[T], codec: Codec) -> Vec<u8> {
    let mut file = Vec::new();
    written(records, &WriteOptions::new().codec(codec), &mut file);
    file
}

/// serde_avro_fast links other builds of these codecs' libraries, so only apache-avro is timed.
pub fn other_codec<T: Record>(
    table: &mut Table,
    shape: &Shape<T>,
    codec: Codec,
    theirs: apache_avro::Codec,
) {
    let (records, options) = (&shape.records[..5000], WriteOptions::new().codec(codec));
    let (name, file) =
        (format!("{} x {}, {codec} file", shape.name, records.len()), file_of(records, codec));
    let apache =
        || apache_avro::Writer::with_codec(&shape.apache_schema, Vec::new(), theirs).unwrap();
    table.row(
        &format!("{name}: write"),
        records.len(),
        None,
        &mut [&mut || written(records, &options, &mut Vec::new()), &mut || {
            _ = apache().extend_ser(records).unwrap()
        }],
    );
    table.row(
        &format!("{name}: read"),
        records.len(),
        None,
        &mut [
            &mut || assert_eq!(drain(Reader::<T>::new(&file[..]).unwrap()), records.len()),
            &mut || _ = drain(apache_avro::Reader::new(&file[..]).unwrap().into_deser_iter::<T>()),
        ],
    );
}

fn scan_views<T: Viewable>(
    reader: &mut Reader<T, impl std::io::Read>,
) -> avro_runtime::Result<usize> {
    let mut count = 0;
    reader.for_each_view(|view| {
        black_box(view);
        count += 1;
        Ok(())
    })?;
    Ok(count)
}

/// arrow-avro reads into columns, in batches of the size that suits it best here.
pub fn scan<T: Record + Viewable>(table: &mut Table, shape: &Shape<T>, target: Option<f64>) {
    let (file, count) = (file_of(&shape.records, Codec::Null), shape.records.len());
    let arrow = |batch_size| {
        let reader = arrow_avro::reader::ReaderBuilder::new()
            .with_batch_size(batch_size)
            .build(&file[..])
            .unwrap();
        assert_eq!(reader.map(|batch| batch.unwrap().num_rows()).sum::<usize>(), count);
    };
    let time = |batch_size: &usize| {
        let start = std::time::Instant::now();
        (0..5).for_each(|_| arrow(*batch_size));
        start.elapsed()
    };
    let batch_size = [256, 1024, 4096, 16_384].into_iter().min_by_key(time).unwrap();
    let reader = || Reader::<T>::new(&file[..]).unwrap();
    let one_by_one =
        |mut reader: Reader<T, _>| while let Ok(Some(_)) = black_box(&reader.next_view()) {};
    table.row(
        &format!("{}: scan a file, `for_each_view`", shape.name),
        count,
        target,
        &mut [&mut || assert_eq!(scan_views(&mut reader()).unwrap(), count), &mut || {
            arrow(batch_size)
        }],
    );
    table.row(
        &format!("{}: scan a file, `next_view`", shape.name),
        count,
        None,
        &mut [&mut || one_by_one(reader()), &mut || arrow(batch_size)],
    );
}

/// Times two threads, and tokio, against our own plain reader and writer.
pub fn concurrent<T: Record + Viewable + 'static>(table: &mut Table, shape: &Shape<T>) {
    let (name, records, count) = (shape.name, &shape.records, shape.records.len());
    let deflate = WriteOptions::new().codec(Codec::Deflate);
    let write = |threads| written(records, &deflate.clone().threads(threads), &mut Vec::new());
    table.row(
        &format!("{name}, deflate file: write on two threads"),
        count,
        None,
        &mut [&mut || write(2), &mut || write(1)],
    );
    for codec in [Codec::Null, Codec::Deflate] {
        let file = file_of(records, codec);
        let reader = || Reader::<T>::new(&file[..]).unwrap();
        table.row(
            &format!("{name}, {codec} file: read on two threads"),
            count,
            None,
            &mut [&mut || assert_eq!(drain(reader().parallel(2).unwrap()), count), &mut || {
                _ = drain(reader())
            }],
        );
        table.row(
            &format!("{name}, {codec} file: scan with views on two threads"),
            count,
            None,
            &mut [&mut || _ = drain(reader().map_blocks(2, scan_views).unwrap()), &mut || {
                _ = scan_views(&mut reader())
            }],
        );
    }
    let (file, runtime) = (
        file_of(records, Codec::Null),
        tokio::runtime::Builder::new_current_thread().build().unwrap(),
    );
    let read_async = async || {
        let mut reader = AsyncReader::<T>::new(&file[..]).await.unwrap();
        while black_box(&reader.next().await).is_some() {}
    };
    table.row(
        &format!("{name}, null file: read with tokio"),
        count,
        None,
        &mut [&mut || runtime.block_on(read_async()), &mut || {
            _ = drain(Reader::<T>::new(&file[..]).unwrap())
        }],
    );
}
