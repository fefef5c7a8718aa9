//! Single-object encoding and Confluent's wire format.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use avro_runtime::logical::Decimal;
use avro_runtime::message::{Decoder, Encoder, MemoryStore, SchemaId, SchemaStore};
use avro_runtime::value::Record;
use avro_runtime::{AvroSchema, Schema, Value, to_vec};
use avro_tests::{Tweet, assert_mentions, schema, tweets};

#[test]
fn single_objects_are_apache_avros() {
    let tweet = &tweets(2)[1];
    let message = Encoder::single_object().encode(tweet).unwrap();
    let schema = apache_avro::Schema::parse_str(&Tweet::schema().to_string()).unwrap();
    let reader =
        apache_avro::GenericSingleObjectReader::builder().schema(schema.clone()).build().unwrap();
    let (value, mut theirs) = (reader.read_value(&mut &message[..]).unwrap(), Vec::new());
    apache_avro::GenericSingleObjectWriter::new_with_capacity(&schema, 64)
        .unwrap()
        .write_value(value, &mut theirs)
        .unwrap();
    assert_eq!(theirs, message);
    assert_eq!(Decoder::<Tweet>::new(MemoryStore::new()).decode(&theirs).unwrap(), *tweet);
}

#[test]
fn confluent_messages_have_five_bytes_in_front() {
    assert_eq!(Encoder::<str>::confluent(258).encode("a").unwrap(), [0, 0, 0, 1, 2, 2, b'a']);
    let raw = Encoder::confluent(1).encode(&vec![7_u8; 100]).unwrap();
    assert_eq!(raw, [&[0, 0, 0, 0, 1][..], &[7; 100]].concat());
    let mut store = MemoryStore::new();
    store.insert(1, <Vec<u8>>::schema()).unwrap();
    assert_eq!(Decoder::<Vec<u8>>::new(store).decode(&raw).unwrap(), [7; 100]);
}

#[test]
fn mixed_versions_ask_the_store_once_each() {
    let old = schema("record R { string text; string user; int tweetId; boolean gone; }");
    let old: Schema = old.to_string().replace(r#""R""#, r#""Tweet""#).parse().unwrap();
    let mut store = MemoryStore::new();
    store
        .add(&old)
        .and_then(|()| store.insert(1, &old))
        .and_then(|()| store.insert(2, Tweet::schema()))
        .unwrap();
    let questions = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&questions);
    let mut decoder = Decoder::<Tweet>::new(move |id| {
        store.schema(id).inspect(|_| _ = counter.fetch_add(1, Ordering::Relaxed))
    });

    let tweet = Tweet::new(5, "u".into(), "t".into());
    let value = Value::from(
        Record::new().with("text", "t").with("user", "u").with("tweetId", 5).with("gone", true),
    );
    let old_message = |id| Encoder::with_schema(id, &old).unwrap().encode(&value).unwrap();
    let messages = [
        old_message(SchemaId::Registry(1)),
        old_message(SchemaId::Fingerprint(old.fingerprint())),
        Encoder::confluent(2).encode(&tweet).unwrap(),
    ];
    for message in messages.iter().cycle().take(30) {
        assert_eq!(decoder.decode(message).unwrap(), tweet);
        assert_eq!(decoder.decode_view(message).unwrap().user, "u");
    }
    assert_eq!(questions.load(Ordering::Relaxed), 3);
    assert_mentions(decoder.decode(&[0, 0, 0, 0, 9, 0]).unwrap_err(), &["no schema with id 9"]);
    assert_mentions(decoder.decode(b"{}").unwrap_err(), &["not an Avro message"]);
    assert!(decoder.decode(&[0xc3, 1, 0]).unwrap_err().is_truncated());
}

#[test]
fn an_equal_fingerprint_does_not_excuse_another_scale() {
    let (cents, finer) = (<Decimal<9, 2>>::schema(), <Decimal<9, 4>>::schema());
    let mut store = MemoryStore::new();
    store.add(cents).unwrap();
    assert!(store.add(finer).unwrap_err().is_mismatch());
    let message =
        Encoder::<Decimal<9, 2>>::single_object().encode(&"12.34".parse().unwrap()).unwrap();
    assert!(
        Decoder::<Decimal<9, 4>>::new(store.clone()).decode(&message).unwrap_err().is_mismatch()
    );
    let value = Decoder::<Value>::new(store).decode(&message).unwrap();
    assert_eq!(to_vec(value.as_bytes().unwrap()).unwrap(), message[10..]);
}

#[test]
fn a_version_that_cannot_be_read_is_fetched_once() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&calls);
    let mut decoder = Decoder::<Tweet>::new(move |_| {
        counted.fetch_add(1, Ordering::Relaxed);
        Ok(Some(i32::schema().clone()))
    });
    for _ in 0..3 {
        assert!(decoder.decode(&[0, 0, 0, 0, 7, 2]).unwrap_err().is_mismatch());
    }
    assert_eq!(calls.load(Ordering::Relaxed), 1);
}
