//! JSON and single-object messages, against serde_avro_fast.

use std::hint::black_box;

use avro_benchmarks::{Record, Shape, Table, each};
use avro_runtime::json::{Converter, Form};
use avro_runtime::message::{Decoder, Encoder, MemoryStore};
use serde_avro_fast::ser::SerializerConfig;

/// The peer goes through serde_json and a Rust type, which ours does without. Each reads the JSON
/// that it writes.
pub fn json<T: Record>(table: &mut Table, shape: &Shape<T>) {
    let (datums, schema): (Vec<_>, _) = (shape.datums().collect(), &shape.fast_schema);
    let with_texts = |form: Form| {
        let converter = Converter::new(T::schema(), form);
        let texts: Vec<_> = shape.records.iter().map(|it| form.to_string(it).unwrap()).collect();
        let is_clear = texts.iter().all(|text| converter.to_binary(text, &mut Vec::new()).is_ok());
        is_clear.then_some((converter, texts))
    };
    // Plain JSON cannot tell some unions' branches apart.
    let (converter, texts) = with_texts(Form::Plain).or_else(|| with_texts(Form::Avro)).unwrap();
    let decode = |bytes| serde_avro_fast::from_datum_slice::<T>(bytes, schema).unwrap();
    table.row(
        &format!("{}: binary to JSON", shape.name),
        datums.len(),
        None,
        &mut [
            &mut || each(&datums, |bytes, out| converter.to_json(bytes, out).unwrap()),
            &mut || each(&datums, |bytes, out| serde_json::to_writer(out, &decode(bytes)).unwrap()),
        ],
    );
    let theirs: Vec<_> =
        shape.records.iter().map(|it| serde_json::to_string(it).unwrap()).collect();
    let mut config = SerializerConfig::new(schema);
    table.row(
        &format!("{}: JSON to binary", shape.name),
        texts.len(),
        None,
        &mut [
            &mut || each(&texts, |text, out| converter.to_binary(text, out).unwrap()),
            &mut || {
                each(&theirs, |text, out| {
                    let record: T = serde_json::from_str(text).unwrap();
                    serde_avro_fast::to_datum(&record, out, &mut config).unwrap();
                })
            },
        ],
    );
}

pub fn messages<T: Record>(table: &mut Table, shape: &Shape<T>) {
    let (records, schema, encoder) = (&shape.records, &shape.fast_schema, Encoder::single_object());
    let mut config = SerializerConfig::new(schema);
    table.row(
        &format!("{}: encode a message", shape.name),
        records.len(),
        None,
        &mut [
            &mut || each(records, |record, out| encoder.encode_into(record, out).unwrap()),
            &mut || {
                each(records, |record, out| {
                    _ = serde_avro_fast::to_single_object(record, out, &mut config).unwrap()
                })
            },
        ],
    );
    let messages: Vec<_> = records.iter().map(|record| encoder.encode(record).unwrap()).collect();
    let mut ours = Decoder::<T>::new(MemoryStore::new());
    let theirs = |message| serde_avro_fast::from_single_object_slice::<T>(message, schema);
    table.row(
        &format!("{}: decode a message", shape.name),
        messages.len(),
        None,
        &mut [
            &mut || messages.iter().for_each(|it| _ = black_box(&ours.decode(it).unwrap())),
            &mut || messages.iter().for_each(|it| _ = black_box(&theirs(it).unwrap())),
        ],
    );
}
