//! `Value`, against apache-avro's.

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::writer::datum::GenericDatumWriter;
use avro_runtime::Value;

use avro_benchmarks::Table;
use avro_benchmarks::{Record, Shape};
use avro_benchmarks::{each, each_datum};

pub fn both_ways<T: Record>(table: &mut Table, target: Option<f64>, shape: &Shape<T>) {
    let (schema, count) = (T::schema(), shape.records.len());
    let reader = GenericDatumReader::builder(&shape.apache_schema).build().unwrap();
    let writer = GenericDatumWriter::builder(&shape.apache_schema).validate(false).build().unwrap();
    let (ours, theirs) = (
        |bytes: &[u8]| Value::decode(bytes, schema),
        |mut bytes: &[u8]| reader.read_value(&mut bytes),
    );
    table.row(
        &format!("{}: decode a `Value`", shape.name),
        count,
        target,
        &mut [&mut || each_datum(shape, ours), &mut || each_datum(shape, theirs)],
    );

    let ours: Vec<_> = shape.datums().map(|bytes| ours(bytes).unwrap()).collect();
    let theirs: Vec<_> = shape.datums().map(|bytes| theirs(bytes).unwrap()).collect();
    table.row(
        &format!("{}: encode a `Value`", shape.name),
        count,
        target,
        &mut [
            &mut || each(&ours, |value, out| value.encode_into(schema, out).unwrap()),
            &mut || each(&theirs, |value, out| _ = writer.write_value_ref(out, value).unwrap()),
        ],
    );
}
