//! Hand-written types beyond those that the generator writes. apache-avro reads what they write.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;

use avro_runtime::apache::Bridge;
use avro_runtime::{
    AvroSchema, DecodeOwned, Encode, Resolver, Schema, Value, from_slice, json, to_vec,
};
use avro_tests::{assert_mentions, schema};
use serde_json::json;

#[track_caller]
fn check<T: Encode + DecodeOwned + PartialEq + Debug>(value: T, expected: &str) {
    assert_eq!(json::to_string(&value).unwrap(), expected);
    let bridge = Bridge::<T>::new().unwrap();
    let mut again = bridge.from_value(&bridge.to_value(&value).unwrap()).unwrap();
    avro_runtime::decode_into(&to_vec(&value).unwrap(), &mut again).unwrap();
    assert_eq!(again, value);
}

#[derive(AvroSchema, Debug, PartialEq)]
struct Pair<A, B: Clone = i32>(A, B);

#[derive(AvroSchema, Debug, PartialEq)]
#[avro(namespace = "n")]
struct Tree<T, Tag, const WIDTH: usize> {
    leaves: [T; WIDTH],
    children: Vec<Self>,
    #[avro(skip)]
    tag: PhantomData<Tag>,
}

#[test]
fn each_instance_of_a_generic_type_has_a_name() {
    struct NoSchema;
    assert_eq!(
        Tree::<Option<String>, NoSchema, 2>::schema().name(),
        Some("n.Tree_union_null_string_2")
    );
    assert_eq!(Pair::<Pair<bool>, Vec<u8>>::schema().name(), Some("Pair_Pair_boolean_int_bytes"));
    check(
        Pair(Pair(true, 1), Pair(0.5, 2).1),
        r#"{"field_0":{"field_0":true,"field_1":1},"field_1":2}"#,
    );
    let leaf = Tree::<i64, (), 1> { leaves: [1], children: vec![], tag: PhantomData };
    check(
        Tree { leaves: [2], children: vec![leaf], tag: PhantomData },
        r#"{"leaves":[2],"children":[{"leaves":[1],"children":[]}]}"#,
    );
}

#[test]
fn data_enums_are_unions_and_newtypes_are_their_content() {
    #[derive(AvroSchema, Debug, PartialEq)]
    struct Id(u32);
    #[derive(AvroSchema, Debug, PartialEq)]
    #[avro(namespace = "e")]
    enum Event {
        Ping,
        Number(Id),
        #[avro(rename = "Move", rename_all = "UPPERCASE")]
        Moved {
            x: i8,
            #[avro(skip)]
            cached: bool,
        },
        Line(i16, i16),
    }
    #[derive(AvroSchema, Debug, PartialEq)]
    struct Wrapped(Event);
    check(Event::Ping, r#"{"e.Ping":{}}"#);
    check(Event::Number(Id(u32::MAX)), r#"{"long":4294967295}"#);
    check(Some(Wrapped(Event::Moved { x: -1, cached: false })), r#"{"e.Move":{"X":-1}}"#);
    check(Some(Arc::new(Event::Line(1, 2))), r#"{"e.Line":{"field_0":1,"field_1":2}}"#);
}

#[test]
fn the_standard_collections_and_pointers_have_schemas() {
    check(vec![*b"ab"], r#"["ab"]"#);
    check(Pair(Some(7_u8), BTreeSet::from([2_u8, 1])), r#"{"field_0":{"int":7},"field_1":[1,2]}"#);
    check(HashSet::from([Arc::<str>::from("a")]), r#"["a"]"#);
    check(BTreeMap::from([(Box::<str>::from("k"), VecDeque::from([1_usize]))]), r#"{"k":[1]}"#);
    check(
        Pair(Box::<[u8]>::from(*b"hi"), Cow::<str>::from("c")),
        r#"{"field_0":"hi","field_1":"c"}"#,
    );
    assert_mentions(from_slice::<[i32; 2]>(&[2, 2, 0]).unwrap_err(), &["1 items", "2"]);
}

#[test]
fn an_integer_out_of_range_is_an_error() {
    assert_mentions(to_vec(&Pair(u64::MAX, 0)).unwrap_err(), &["field_0", "does not fit in i64"]);
    assert_mentions(
        from_slice::<u8>(&to_vec(&256).unwrap()).unwrap_err(),
        &["256 does not fit in u8"],
    );
    assert_mentions(from_slice::<u32>(&[1]).unwrap_err(), &["-1 does not fit"]);
}

#[test]
fn a_cow_borrows_unless_it_is_static() {
    #[derive(AvroSchema, Debug)]
    struct Note<'a> {
        #[avro(default = r#""x""#)]
        text: Cow<'a, str>,
        raw: Option<Cow<'a, [u8]>>,
        kept: Cow<'static, str>,
    }
    let note: Note<'_> = from_slice(b"\x02a\x02\x02b\x02c").unwrap();
    std::assert_matches!(
        note,
        Note { text: Cow::Borrowed("a"), raw: Some(Cow::Borrowed(b"b")), kept: Cow::Owned(_) }
    );
}

#[test]
fn attributes_reach_the_schema() {
    use avro_runtime as renamed;
    #[derive(AvroSchema, Debug, Default, PartialEq, serde::Serialize)]
    #[serde(rename_all = "SCREAMING_SNAKE_CASE")]
    enum Mood {
        VeryGlad,
        #[default]
        Calm,
    }
    #[derive(AvroSchema, Debug, PartialEq)]
    #[avro(logical_type = "decimal", precision = 4, scale = 1)]
    struct Amount([u8; 2]);
    /// Not this.
    #[derive(AvroSchema, Debug, PartialEq)]
    #[avro(crate = renamed, namespace = "a", alias = "R", doc = "This.", rename_all = "camelCase", property("owner" = r#"["x"]"#))]
    struct Entry {
        /// When.
        #[avro(logical_type = "timestamp-millis", alias = "at")]
        seen_at: i64,
        #[avro(default = r#"["VERY_GLAD"]"#, property("pii" = true))]
        moods: Vec<Mood>,
        #[avro(default = 3)]
        tries: u8,
        #[avro(default = r#""\u0000A""#)]
        amount: Amount,
    }
    #[derive(AvroSchema)]
    struct Strict {
        #[avro(default = false)]
        note: Option<String>,
    }
    let expected = json!({"type": "record", "name": "Entry", "namespace": "a", "doc": "This.", "aliases": ["R"], "owner": ["x"], "fields": [
        {"name": "seenAt", "doc": "When.", "aliases": ["at"], "type": {"type": "long", "logicalType": "timestamp-millis"}},
        {"name": "moods", "default": ["VERY_GLAD"], "pii": true, "type": {"type": "array", "items":
            {"type": "enum", "name": "Mood", "symbols": ["VERY_GLAD", "CALM"], "default": "CALM"}}},
        {"name": "tries", "type": "int", "default": 3},
        {"name": "amount", "default": "\u{0}A", "type":
            {"type": "fixed", "name": "Amount", "size": 2, "logicalType": "decimal", "precision": 4, "scale": 1}},
    ]});
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&Entry::schema().to_string()).unwrap(),
        expected
    );
    assert!(!Strict::schema().to_string().contains("default"));
    let old = Resolver::<Entry>::new(&schema("record R { long at; }")).unwrap();
    assert_eq!(
        old.decode(&[2]).unwrap(),
        Entry { seen_at: 1, moods: vec![Mood::VeryGlad], tries: 3, amount: Amount([0, 65]) }
    );
}

#[test]
#[should_panic(expected = "the default of field pair of Holder is not valid")]
fn a_records_default_is_checked_with_the_schema() {
    #[derive(AvroSchema)]
    struct Holder {
        #[avro(default = r#"{"field_0": 1}"#)]
        pair: Pair<i32>,
    }
    Holder::schema();
}

#[test]
fn a_bound_struct_writes_exactly_its_file() {
    #[derive(AvroSchema, Debug, PartialEq)]
    #[avro(schema = "bound/trip.avsc")]
    enum Class {
        Second,
        First,
    }
    #[derive(AvroSchema, Debug, PartialEq)]
    #[avro(schema = "bound/trip.avsc", name = "Code")]
    struct Station([u8; 3]);
    #[derive(AvroSchema, Debug, PartialEq)]
    enum Note {
        Text(String),
        Number(i32),
    }
    #[derive(AvroSchema, Debug, PartialEq)]
    #[avro(schema = "bound/trip.avsc")]
    struct Journey {
        stops: Vec<Station>,
        note: Option<Note>,
        class: Class,
        #[avro(rename = "left")]
        departure: Option<jiff::Timestamp>,
        trip_id: u64,
    }
    assert_eq!(*Journey::schema(), Schema::parse(include_str!("../bound/trip.avsc")).unwrap());
    let departure = Some(jiff::Timestamp::from_second(2).unwrap());
    check(
        Journey {
            stops: vec![Station(*b"OSL")],
            note: Some(Note::Number(4)),
            class: Class::First,
            departure,
            trip_id: 9,
        },
        r#"{"tripId":9,"left":{"long":2000},"class":"FIRST","stops":["OSL"],"note":{"int":4}}"#,
    );
}

#[test]
fn schemas_and_values_pass_to_apache_avro_and_back() {
    let ours = schema("error R { union { null, date } day; }");
    let theirs = apache_avro::Schema::try_from(&ours).unwrap();
    assert!(Schema::try_from(&theirs).unwrap().is_wire_identical(&ours));
    let (bridge, value) =
        (Bridge::<Value>::with_schema(&ours).unwrap(), Value::decode(&[2, 4], &ours).unwrap());
    use apache_avro::types::Value::{Date, Null, Record, Union};
    let expected = Record(vec![("day".into(), Union(1, Box::new(Date(2))))]);
    assert_eq!(
        (bridge.to_value(&value).unwrap(), bridge.from_value(&expected).unwrap()),
        (expected, value)
    );
    assert_mentions(bridge.from_value(&Null).unwrap_err(), &["apache-avro"]);
}

#[test]
fn a_type_with_no_namespace_takes_that_of_its_user() {
    #[derive(AvroSchema, Debug, PartialEq)]
    #[avro(namespace = "n")]
    struct Two([u8; 1], [u8; 1], Option<Pair<i32>>, Option<Pair<i32>>);
    let expected = r#"{"field_0":"a","field_1":"b","field_2":{"n.Pair_int_int":{"field_0":1,"field_1":2}},"field_3":null}"#;
    check(Two(*b"a", *b"b", Some(Pair(1, 2)), None), expected);
}

#[test]
fn names_and_skips_are_serdes() {
    #[derive(AvroSchema, serde::Serialize, Debug, PartialEq)]
    #[serde(rename_all(serialize = "UPPERCASE"))]
    struct Login {
        _id: i32,
        #[avro(default = false)]
        is_new: bool,
        #[serde(skip_serializing, skip_deserializing)]
        password: String,
    }
    #[derive(AvroSchema, serde::Serialize, Debug, PartialEq)]
    #[serde(rename_all = "snake_case", rename_all_fields = "camelCase")]
    enum Step {
        HTTPCall { status_code: i32 },
    }
    let login = Login { _id: 1, is_new: true, password: String::new() };
    let expected = serde_json::to_string(&login).unwrap();
    check(login, &expected);
    assert!(Login::schema().to_string().contains(r#""default":false"#));
    let expected = serde_json::to_string(&Step::HTTPCall { status_code: 1 }).unwrap();
    check(Step::HTTPCall { status_code: 1 }, &expected);
}

#[test]
fn a_field_may_have_an_associated_type() {
    #[derive(AvroSchema)]
    struct Last<I: Iterator>(I::Item, i32);
    assert_eq!(Last::<std::ops::Range<i64>>::schema().name(), Some("Last_long"));
}
