//! Each limit can be moved, and holds for every way of reading.

use avro_runtime::container::{ReadOptions, WriteOptions};
use avro_runtime::json::{Converter, Form};
use avro_runtime::{AvroSchema, DecodeOwned, Limits, Resolver, Result, Schema, Value, to_vec};
use avro_tests::unions::List;
use avro_tests::{on_small_stack, schema};

/// Reads `bytes` typed, as a `Value`, and as both forms of JSON.
fn every_way<T: DecodeOwned>(bytes: &[u8], limits: Limits) -> Vec<Result<()>> {
    let mut outcomes = generic_ways(T::schema(), bytes, limits);
    outcomes.push(limits.decode::<T>(bytes).map(drop));
    outcomes
}

fn generic_ways(schema: &Schema, bytes: &[u8], limits: Limits) -> Vec<Result<()>> {
    let json = |form| Converter::new(schema, form).limits(limits).to_json(bytes, &mut Vec::new());
    vec![
        Resolver::<Value>::new(schema).unwrap().limits(limits).decode(bytes).map(drop),
        json(Form::Avro),
        json(Form::Plain),
    ]
}

#[track_caller]
fn assert_decides<T: DecodeOwned>(bytes: &[u8], enough: Limits, too_little: Limits) {
    every_way::<T>(bytes, enough).into_iter().for_each(Result::unwrap);
    assert!(
        every_way::<T>(bytes, too_little)
            .into_iter()
            .all(|outcome| outcome.unwrap_err().is_over_limit())
    );
}

#[test]
fn depth_is_adjustable() {
    let list = |length: usize| [[0, 2].repeat(length - 1), vec![0, 0]].concat();
    on_small_stack(|| assert_decides::<List>(&list(256), Limits::new(), Limits::new().depth(255)));
    on_small_stack(|| {
        assert_decides::<List>(&list(2), Limits::new().depth(2), Limits::new().depth(1))
    });
    let roomy = std::thread::Builder::new().stack_size(32 << 20);
    roomy
        .spawn(move || {
            assert_decides::<List>(&list(3000), Limits::new().depth(3000), Limits::new())
        })
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn the_default_depth_fits_a_small_stack_while_resolving_and_parsing() {
    let writer = schema("record R { union { R, null } tail; boolean old; int head; }");
    let bytes = [vec![0; 255], vec![2], vec![0; 512]].concat();
    on_small_stack(|| {
        let list = Resolver::<List>::with_any_root_name(&writer, List::schema())
            .unwrap()
            .decode(&bytes)
            .unwrap();
        let value = Resolver::<Value>::with_any_root_name(&writer, List::schema())
            .unwrap()
            .decode(&bytes)
            .unwrap();
        assert_eq!(value.to_typed::<List>().unwrap(), list);
        assert!(
            List::schema()
                .compare(&to_vec(&list).unwrap(), &to_vec(&list).unwrap())
                .unwrap()
                .is_eq()
        );
        for form in [Form::Avro, Form::Plain] {
            assert_eq!(form.parse::<List>(&form.to_string(&list).unwrap()).unwrap(), list);
        }
        assert!(
            Form::Plain.parse::<List>(&r#"{"tail":"#.repeat(100_000)).unwrap_err().is_over_limit()
        );
    });
}

#[test]
fn empty_items_are_counted_across_a_record() {
    let bytes = to_vec(&vec![vec![(); 40]; 3]).unwrap();
    assert_decides::<Vec<Vec<()>>>(
        &bytes,
        Limits::new().empty_items(120),
        Limits::new().empty_items(119),
    );
}

#[test]
fn memory_is_counted_across_a_record() {
    let (enough, too_little) =
        (Limits::new().record_memory(100_000), Limits::new().record_memory(4000));
    assert_decides::<Vec<String>>(&to_vec(&vec!["x".repeat(1000); 5]).unwrap(), enough, too_little);
    assert_decides::<Vec<Option<i64>>>(
        &to_vec(&vec![None::<i64>; 1000]).unwrap(),
        enough,
        too_little,
    );
}

#[test]
fn a_schema_that_doubles_empty_records_is_stopped() {
    let levels: String =
        (1..60).map(|n| format!("record E{n} {{ E{0} a; E{0} b; }}", n - 1)).collect();
    let bomb = schema(&format!("record E0 {{}} {levels} record R {{ E59 all; }}"));
    let limits = Limits::new().empty_items(10_000);
    assert!(
        generic_ways(&bomb, &[], limits)
            .into_iter()
            .all(|outcome| outcome.unwrap_err().is_over_limit())
    );
    let skipping =
        Resolver::<Value>::between(&bomb, &schema("record R {}")).unwrap().limits(limits);
    assert!(skipping.decode(&[]).unwrap_err().is_over_limit());
}

#[test]
fn a_writer_takes_what_its_type_reads_within_the_same_memory() {
    #[derive(AvroSchema, Clone, Debug, PartialEq)]
    struct Flags {
        marks: Vec<()>,
        pairs: Vec<Two>,
    }
    #[derive(AvroSchema, Clone, Debug, PartialEq)]
    struct Two {
        a: bool,
        b: bool,
    }
    let record = Flags { marks: vec![()], pairs: vec![Two { a: true, b: false }; 1000] };
    let limits = Limits::new().record_memory(10_000);
    let file =
        avro_tests::file_of(std::slice::from_ref(&record), &WriteOptions::new().limits(limits));
    let mut reader = ReadOptions::new().limits(limits).reader::<Flags, _>(&file[..]).unwrap();
    assert_eq!(reader.next().unwrap().unwrap(), record);
}
