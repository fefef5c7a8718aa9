//! Container files, in memory so that the disk plays no part.

mod fastest;
mod floor;
mod java;
mod serde;
mod threads;

use std::hint::black_box;
use std::io::Read;
use std::process::ExitCode;

use avro_benchmarks::{Record, Shape, Table, data, extremes, with_other_shapes};
use avro_runtime::container::{Codec, Reader, WriteOptions};
use avro_runtime::{Encode, Viewable};

fn main() -> ExitCode {
    let table = &mut Table::from_arguments();
    let (tweets, numbers, orders, rows) = data::usual_shapes();

    table.heading(&["arrow-avro", "Java"]);
    fastest::uncompressed(table, &tweets);
    fastest::uncompressed(table, &numbers);
    fastest::uncompressed(table, &orders);
    fastest::uncompressed(table, &rows);
    with_other_shapes!(fastest::uncompressed, table);

    table.heading(&["arrow-avro", "Java", "the codec alone"]);
    for codec in [Codec::Snappy, Codec::Deflate, Codec::Zstandard, Codec::Bzip2, Codec::Xz] {
        fastest::compressed(table, codec, &tweets);
    }
    let series = Shape::new("numeric arrays", data::records(300, extremes::series));
    for codec in [Codec::Snappy, Codec::Deflate, Codec::Zstandard] {
        fastest::compressed(table, codec, &orders);
        fastest::compressed(table, codec, &series);
    }

    table.heading(&["serde_avro_fast", "apache-avro"]);
    for codec in [Codec::Null, Codec::Snappy, Codec::Deflate] {
        serde::write_and_read(table, &tweets, usize::MAX, codec);
    }
    serde::write_and_read(table, &tweets, 10, Codec::Null);

    table.heading(&["on one thread"]);
    for codec in [Codec::Null, Codec::Snappy, Codec::Deflate] {
        threads::two(table, codec, &tweets);
    }
    threads::two(table, Codec::Null, &orders);
    threads::two(table, Codec::Null, &numbers);
    threads::two(table, Codec::Zstandard, &rows);
    threads::two(table, Codec::Null, &series);
    threads::tokio(table, &tweets);
    table.finish()
}

fn written<T: Encode + Sync>(records: &[T], options: &WriteOptions, out: &mut Vec<u8>) {
    out.clear();
    let mut writer = options.writer(out).unwrap();
    writer.write_all(records).unwrap();
    writer.finish().unwrap();
}

fn file_of<T: Record>(records: &[T], codec: Codec) -> Vec<u8> {
    let mut file = Vec::new();
    written(records, &WriteOptions::new().codec(codec), &mut file);
    file
}

fn drain<T, E>(records: impl Iterator<Item = Result<T, E>>) -> usize {
    records.filter(|record| black_box(record).is_ok()).count()
}

fn scan_views<T: Viewable>(reader: &mut Reader<T, impl Read>) -> avro_runtime::Result<usize> {
    let mut count = 0;
    reader.for_each_view(|view| {
        black_box(view);
        count += 1;
        Ok(())
    })?;
    Ok(count)
}
