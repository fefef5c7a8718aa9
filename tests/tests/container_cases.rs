//! The damaged and unusual files in `containers/`, read in every way.

use std::collections::HashMap;
use std::path::Path;

use avro_runtime::container::Reader;
use avro_runtime::json::Form;
use avro_runtime::{AvroSchema, Readable, Result, Value};
use avro_tests::{assert_mentions, on_small_stack};

/// Declares records that are all called `Row` in Avro.
macro_rules! rows {
    ($($rust:ident { $($(#[$attribute:meta])* $field:ident: $ty:ty),* })*) => {$(
        #[derive(AvroSchema)]
        #[avro(name = "Row")]
        struct $rust { $($(#[$attribute])* $field: $ty),* }
    )*};
}

rows! {
    Named { id: i64, name: String }
    Unrelated { missing: Option<i64> }
    Flag { value: bool }
    Int { value: i32 }
    Long { value: i64 }
    Text { value: String }
    Optional { value: Option<i64> }
    Card { value: Suit }
    Longs { value: Vec<i64> }
    Nulls { value: Vec<()> }
    Collections { array: Vec<i64>, map: HashMap<String, i64> }
}

#[derive(AvroSchema)]
enum Suit {
    #[avro(rename = "HEARTS")]
    Hearts,
    #[avro(rename = "SPADES")]
    Spades,
}

#[derive(AvroSchema)]
struct Empty;

#[derive(AvroSchema)]
struct Node {
    value: i32,
    next: Option<Box<Node>>,
}

#[derive(AvroSchema)]
#[avro(name = "Node")]
struct NodeSkipped;

fn count<T: for<'de> Readable<'de>>(path: &Path) -> Result<usize> {
    Reader::<T>::open(path)?.try_fold(0, |count, record| record.map(|_| count + 1))
}

fn count_with(
    path: &Path,
    mut next: impl FnMut(&mut Reader<Value>) -> Result<bool>,
) -> Result<usize> {
    let (mut reader, mut count) = (Reader::open(path)?, 0);
    while next(&mut reader)? {
        count += 1;
    }
    Ok(count)
}

type Count = fn(&Path) -> Result<usize>;

/// The file's own type, and for a damaged file what the error says.
fn typed(name: &str) -> (Count, &'static str) {
    match name {
        "truncated_header" => (count::<Named>, "ends inside its header"),
        "truncated_block" | "truncated_sync" => (count::<Named>, "ends inside the block at byte"),
        "wrong_sync" => (count::<Named>, "sync marker"),
        "negative_block_count" => (count::<Named>, "states -3 records"),
        "negative_block_size" => (count::<Named>, "in -21 bytes"),
        "huge_block_size" => (count::<Named>, "past the limit"),
        "block_leftover_bytes" => (count::<Named>, "left over"),
        "unknown_codec" => (count::<Named>, "unknown codec"),
        "missing_schema" => (count::<Named>, "no avro.schema"),
        "snappy_bad_crc" => (count::<Named>, "checksum"),
        "huge_block_count" | "empty_record" => (count::<Empty>, "past the limit"),
        "deflate_inflates_to_2gib" | "zstd_inflates_to_4gib" | "string_20mb" => {
            (count::<Text>, "inflates past the limit")
        }
        "string_beyond_data" => (count::<Text>, "record 1: field value: a length of"),
        "invalid_utf8" => (count::<Text>, "not UTF-8"),
        "huge_array_count" => (count::<Longs>, "more than the"),
        "huge_array_of_nulls" => (count::<Nulls>, "past the limit"),
        "overlong_varint" => (count::<Long>, "does not fit in a long"),
        "int_out_of_range" => (count::<Int>, "does not fit in an int"),
        "boolean_two" => (count::<Flag>, "boolean is 2"),
        "union_index_out_of_range" => (count::<Optional>, "union index 2"),
        "enum_index_out_of_range" => (count::<Card>, "enum index 2"),
        "linked_list_1000000_deep" | "linked_list_200_deep" => {
            (count::<Node>, "limit of 256 levels")
        }
        "negative_collection_counts" | "multi_block_collections" => (count::<Collections>, ""),
        "top_level_union" => (count::<Option<String>>, ""),
        "schema_names_with_dashes" => (count::<avro_tests::repaired::Row>, ""),
        _ => (count::<Named>, ""),
    }
}

#[test]
fn every_case_is_read_or_refused_in_every_way() {
    let manifest = include_str!("../containers/manifest.tsv").lines().skip(1);
    for row in manifest.map(|line| line.split('\t').collect::<Vec<_>>()) {
        let path = Path::new("containers").join(row[0]);
        let (typed, cause) = typed(path.file_stem().unwrap().to_str().unwrap());
        let ways: [Count; 4] = [
            typed,
            count::<Value>,
            |path| count_with(path, |reader| reader.read_json(Form::Avro, &mut Vec::new())),
            |path| count_with(path, |reader| Ok(reader.next_encoded()?.is_some())),
        ];
        for way in ways {
            match (on_small_stack(|| way(&path)), row[1].strip_prefix("records=")) {
                (Ok(count), Some(expected)) => {
                    assert_eq!(count.to_string(), expected, "{}", row[0])
                }
                (Err(error), None) => assert_mentions(error, &[path.to_str().unwrap(), cause]),
                (outcome, _) => panic!("{}: {outcome:?}", row[0]),
            }
        }
    }
}

#[test]
fn limits_hold_for_fields_that_are_skipped() {
    let damaged = |name: &str| Path::new("containers/damaged").join(name);
    assert!(count::<Unrelated>(&damaged("huge_array_of_nulls.avro")).unwrap_err().is_over_limit());
    assert!(
        on_small_stack(|| count::<NodeSkipped>(&damaged("linked_list_1000000_deep.avro")))
            .unwrap_err()
            .is_over_limit()
    );
}
