//! One record at a time, to and from bytes.

use std::hint::black_box;

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::writer::datum::GenericDatumWriter;
use avro_runtime::{Resolver, Viewable};
use serde::Deserialize;
use serde_avro_fast::ser::SerializerConfig;

use crate::shape::{Record, Shape};
use crate::table::Table;

/// Each library writes into a buffer that is used again.
pub fn encode<T: Record>(table: &mut Table, shape: &Shape<T>, target: Option<f64>) {
    let mut config = SerializerConfig::new(&shape.fast_schema);
    let apache = GenericDatumWriter::builder(&shape.apache_schema).build().unwrap();
    for (record, ours) in shape.records.iter().zip(shape.datums()) {
        assert_eq!(serde_avro_fast::to_datum_vec(record, &mut config).unwrap(), ours);
        assert_eq!(apache.write_ser_to_vec(record).unwrap(), ours);
    }
    let records = &shape.records;
    table.row(
        &format!("{} ({} bytes): encode", shape.name, shape.mean_size()),
        records.len(),
        target,
        &mut [
            &mut || each(records, |record, out| avro_runtime::encode_into(record, out).unwrap()),
            &mut || {
                each(records, |record, out| {
                    _ = serde_avro_fast::to_datum(record, out, &mut config).unwrap()
                })
            },
            &mut || each(records, |record, out| _ = apache.write_ser(out, record).unwrap()),
        ],
    );
}

/// Hands each decoded record to the optimiser's blind spot, and drops it.
pub fn each_datum<'a, T: Record, U>(shape: &'a Shape<T>, mut read: impl FnMut(&'a [u8]) -> U) {
    for datum in shape.datums() {
        black_box(&read(black_box(datum)));
    }
}

pub fn decode<T: Record>(table: &mut Table, shape: &Shape<T>, target: Option<f64>) {
    let apache = GenericDatumReader::builder(&shape.apache_schema).build().unwrap();
    let ours = |bytes: &[u8]| avro_runtime::from_slice::<T>(bytes);
    let fast = |bytes: &[u8]| serde_avro_fast::from_datum_slice::<T>(bytes, &shape.fast_schema);
    let apache = |mut bytes: &[u8]| apache.read_deser::<T>(&mut bytes);
    for (record, datum) in shape.records.iter().zip(shape.datums()) {
        assert_eq!(
            [&ours(datum).unwrap(), &fast(datum).unwrap(), &apache(datum).unwrap()],
            [record; 3]
        );
    }
    table.row(
        &format!("{}: decode, owned", shape.name),
        shape.records.len(),
        target,
        &mut [&mut || each_datum(shape, ours), &mut || each_datum(shape, fast), &mut || {
            each_datum(shape, apache)
        }],
    );
}

/// The peer skips and defaults fields through serde, which is its only way.
pub fn evolved<T: Record, New: Record>(
    table: &mut Table,
    shape: &Shape<T>,
    change: &str,
    target: Option<f64>,
) {
    let resolver = Resolver::<New>::new(T::schema()).unwrap();
    let fast = |bytes: &[u8]| serde_avro_fast::from_datum_slice::<New>(bytes, &shape.fast_schema);
    assert!(shape.datums().all(|datum| resolver.decode(datum).unwrap() == fast(datum).unwrap()));
    table.row(
        &format!("{}: decode, {change}", shape.name),
        shape.records.len(),
        target,
        &mut [&mut || each_datum(shape, |bytes| resolver.decode(bytes)), &mut || {
            each_datum(shape, fast)
        }],
    );
}

/// The ratio is of the direct read's time to the resolving one's, so it is less than 1.
pub fn evolved_against_direct<T: Record, New: Record>(
    table: &mut Table,
    shape: &Shape<T>,
    target: f64,
) {
    let resolver = Resolver::<New>::new(T::schema()).unwrap();
    table.row(
        &format!("{}: decode, three fields changed", shape.name),
        shape.records.len(),
        Some(target),
        &mut [&mut || each_datum(shape, |bytes| resolver.decode(bytes)), &mut || {
            each_datum(shape, avro_runtime::from_slice::<T>)
        }],
    );
}

pub fn views<T: Record + Viewable>(table: &mut Table, shape: &Shape<T>, target: Option<f64>)
where
    for<'a> T::View<'a>: Deserialize<'a>,
{
    table.row(
        &format!("{}: decode, borrowed", shape.name),
        shape.records.len(),
        target,
        &mut [&mut || each_datum(shape, avro_runtime::from_slice::<T::View<'_>>), &mut || {
            each_datum(shape, |bytes| {
                serde_avro_fast::from_datum_slice::<T::View<'_>>(bytes, &shape.fast_schema)
            })
        }],
    );
}

/// The peer has no way to reuse a value, so it decodes a new one.
pub fn reuse<T: Record>(table: &mut Table, shape: &Shape<T>) {
    let mut place = shape.records[0].clone();
    table.row(
        &format!("{}: decode into an existing value", shape.name),
        shape.records.len(),
        None,
        &mut [
            &mut || {
                each_datum(shape, |bytes| avro_runtime::decode_into(bytes, black_box(&mut place)))
            },
            &mut || {
                each_datum(shape, |bytes| {
                    serde_avro_fast::from_datum_slice::<T>(bytes, &shape.fast_schema)
                })
            },
        ],
    );
}

/// Writes each record into a buffer that is used again.
pub fn each<T>(records: &[T], mut write: impl FnMut(&T, &mut Vec<u8>)) {
    let mut buffer = Vec::with_capacity(4096);
    for record in records {
        buffer.clear();
        write(black_box(record), &mut buffer);
        black_box(&buffer);
    }
}
