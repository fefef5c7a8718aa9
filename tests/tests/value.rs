//! Data with no generated code.

use std::collections::BTreeMap;

use avro_runtime::container::{ReadOptions, Reader, WriteOptions, Writer};
use avro_runtime::value::{Fixed, Record, Symbol};
use avro_runtime::{AvroSchema, Value, to_vec};
use avro_tests::{Tweet, assert_mentions, file_of, schema, tweets};

#[test]
fn a_record_is_built_by_name_in_any_order() {
    let built =
        Value::from(Record::new().with("text", "t").with("user", "u").with("tweetId", 1_i64));
    let typed = Tweet::new(1, "u".into(), "t".into());
    assert_eq!(built.encode(Tweet::schema()).unwrap(), to_vec(&typed).unwrap());
    assert_eq!(built.to_typed::<Tweet>().unwrap(), typed);

    let mut read = Value::from_typed(&typed).unwrap();
    assert_eq!(
        read.as_record().unwrap().fields().map(|field| field.0).collect::<Vec<_>>(),
        ["tweetId", "user", "text", "hashtags"]
    );
    assert_eq!((read.get("tweetId").unwrap().as_i64(), read.get("nothing")), (Some(1), None));
    *read.get_mut("hashtags").unwrap() = vec!["a"].into();
    assert_eq!(read.to_typed::<Tweet>().unwrap().hashtags, ["a"]);
}

#[test]
fn a_value_finds_its_branch() {
    let union = schema(
        "record A { int n; } record B { int n; } record C { int m; int k = 0; } enum E { X } enum G { X, Y } fixed F(1); fixed H(1);
         record R { union { A, B, C, E, G, F, H, float, long, map<int>, null } f; }",
    );
    let branch = |value: Value| {
        Value::from(Record::new().with("f", value)).encode(&union).map(|bytes| bytes[0] / 2)
    };
    let cases: [(Value, u8); 9] = [
        (Record::named("B").with("n", 1).into(), 1),
        (Record::new().with("m", 1).into(), 2),
        (Symbol::new("G", "X").into(), 4),
        ("Y".into(), 4),
        (Fixed::new("H", [1]).into(), 6),
        (0.5.into(), 7),
        (1.into(), 8),
        (BTreeMap::from([("n", 1)]).into(), 9),
        (None::<i32>.into(), 10),
    ];
    for (value, expected) in cases {
        assert_eq!(branch(value).unwrap(), expected);
    }
    for tie in [Record::new().with("n", 1).into(), "X".into(), vec![1_u8].into()] {
        assert_mentions(branch(tie).unwrap_err(), &["field f", "give it its type's name"]);
    }
    assert_mentions(
        branch(true.into()).unwrap_err(),
        &["Boolean(true) does not fit union {record A,"],
    );
}

#[test]
fn what_does_not_fit_is_named() {
    let tweet = || Record::new().with("tweetId", 1).with("user", "u").with("text", "t");
    let refusal = |record: Record| Value::from(record).encode(Tweet::schema()).unwrap_err();
    assert_mentions(
        refusal(tweet().with("hastags", vec!["a"])),
        &["field hastags", "no such field"],
    );
    assert_mentions(
        refusal(tweet().with("tweetId", 1_i64 << 40)),
        &["field tweetId", "does not fit int"],
    );
    assert_mentions(refusal(Record::new().with("tweetId", 1)), &["field user", "missing"]);
    assert!(Value::from(1e300).encode(f32::schema()).is_err());
}

#[test]
fn files_are_read_and_written_with_values() {
    let file = file_of(&tweets(50), &WriteOptions::new());
    let reader = Reader::<Value>::new(&file[..]).unwrap();
    let options = WriteOptions::new().schema(reader.schema());
    let copy = file_of(&reader.map(Result::unwrap).collect::<Vec<_>>(), &options);
    assert_eq!(
        Reader::<Tweet>::new(&copy[..]).unwrap().map(Result::unwrap).collect::<Vec<_>>(),
        tweets(50)
    );

    let users = ReadOptions::new().schema(&schema("record R { string user; }"));
    let last = users.reader::<Value, _>(&file[..]).unwrap().last().unwrap().unwrap();
    assert_eq!(last, Record::named("R").with("user", "user49").into());
    assert_mentions(Writer::<Value>::new(Vec::new()).unwrap_err(), &["needs a schema"]);
}

#[test]
fn encoded_data_sorts_as_the_specification_says() {
    let schema = schema(
        r#"enum E { Z, A } record R { map<int> @order("ignore") m; E e; union { int, string } u; double @order("descending") d; array<bytes> a; }"#,
    );
    let row = |e: &str, u: Value, d: f64, a: &[&[u8]]| {
        let record = Record::new()
            .with("m", BTreeMap::from([(e, 1)]))
            .with("e", e)
            .with("u", u)
            .with("d", d)
            .with("a", a.to_vec());
        Value::from(record).encode(&schema).unwrap()
    };
    let rows = [
        row("Z", "z".into(), 0.0, &[]),
        row("A", (-2).into(), 0.0, &[]),
        row("A", 1.into(), f64::NAN, &[]),
        row("A", 1.into(), 0.0, &[]),
        row("A", 1.into(), -0.0, &[]),
        row("A", 1.into(), -0.0, &[b"\x7f\0"]),
        row("A", 1.into(), -0.0, &[b"\x80"]),
        row("A", 1.into(), -0.0, &[b"\x80", b""]),
        row("A", "".into(), 0.0, &[]),
    ];
    for (i, j) in (0..rows.len()).flat_map(|i| (0..rows.len()).map(move |j| (i, j))) {
        assert_eq!(schema.compare(&rows[i], &rows[j]).unwrap(), i.cmp(&j), "{i} and {j}");
    }
    assert!(<Vec<i32>>::schema().compare(&[4, 2, 4, 0], &[1, 2, 2, 2, 4, 0]).unwrap().is_eq());
    assert!(<std::collections::HashMap<String, i32>>::schema().compare(&[0], &[0]).is_err());
    assert!(String::schema().compare(&[4], &[0]).is_err());
}

#[test]
fn a_number_of_another_type_is_taken_only_if_it_is_kept() {
    let fits =
        |value: Value| [f32::schema(), f64::schema()].map(|schema| value.encode(schema).is_ok());
    assert_eq!(fits(Value::Long(1 << 60)), [true, true]);
    assert_eq!(fits(Value::Int((1 << 24) + 1)), [false, true]);
    assert_eq!(fits(Value::Long((1 << 53) + 1)), [false, false]);
    assert_eq!(fits(Value::Long(i64::MAX)), [false, false]);
    assert_eq!(fits(Value::Double(0.1)), [true, true]);
    assert_eq!(fits(Value::Double(1e-60)), [false, true]);
}

#[test]
fn random_times_vary() {
    let schema = r#"{"type": "long", "logicalType": "time-micros"}"#.parse().unwrap();
    let mut random = avro_runtime::Random::new(&schema, 1).unwrap();
    let first = random.next_encoded().unwrap().to_vec();
    assert_ne!(random.next_encoded().unwrap(), first);
}

#[test]
fn a_uuid_must_be_one() {
    let schema = avro_tests::schema("record R { uuid? id; }");
    let encode = |id: &str| Value::from(Record::new().with("id", id)).encode(&schema);
    assert_eq!(encode("7D1C0A44-0000-4000-8000-00000000beef").unwrap().len(), 38);
    assert_mentions(encode("banana").unwrap_err(), &["id", "\"banana\" is not a UUID"]);
}
