//! serde's attributes that change data are honoured. Those that are refused are in `ui/serde.rs`.

use avro_runtime::adapter::{Adapter, DecodeAs, EncodeAs};
use avro_runtime::{AvroSchema, Decode, Encode, Encoder, Resolver, Result, Source};
use avro_runtime::{from_slice, to_vec};
use avro_tests::{assert_mentions, schema};
use serde::{Deserialize, Serialize};

#[test]
fn an_unknown_symbol_reads_as_serdes_other() {
    #[derive(AvroSchema, Deserialize, Debug, Default, PartialEq)]
    enum R {
        #[default]
        Paid,
        #[serde(other)]
        Unknown,
    }
    let resolver = Resolver::<R>::new(&schema("enum R { Paid, Lost }")).unwrap();
    assert_eq!(resolver.decode(&[2]).unwrap(), serde_json::from_str(r#""Lost""#).unwrap());
    assert_eq!(resolver.decode(&[2]).unwrap(), R::Unknown);
}

#[test]
fn skipped_fields_read_as_they_do_in_serde() {
    fn three() -> i32 {
        3
    }
    #[derive(AvroSchema, Deserialize, Debug, PartialEq)]
    #[serde(default)]
    struct R<T> {
        id: Vec<T>,
        #[serde(skip, default = "three")]
        own: i32,
        #[serde(skip)]
        from_struct: i32,
    }
    impl<T> Default for R<T> {
        fn default() -> Self {
            Self { id: Vec::new(), own: 1, from_struct: 9 }
        }
    }
    let theirs: R<i32> = serde_json::from_str(r#"{"id": []}"#).unwrap();
    assert_eq!((theirs.own, theirs.from_struct), (3, 9));
    assert_eq!(from_slice::<R<i32>>(&[0]).unwrap(), theirs);
}

#[test]
fn a_missing_field_is_not_null_where_serde_has_a_value_for_it() {
    #[derive(AvroSchema, Deserialize, Debug)]
    #[serde(default)]
    struct R {
        note: Option<i32>,
        limit: Option<i32>,
    }
    impl Default for R {
        fn default() -> Self {
            Self { note: None, limit: Some(5) }
        }
    }
    let read = Resolver::<R>::new(&schema("record R { int? limit; }")).unwrap().decode(&[0]);
    assert_eq!(read.map(|it| (it.note, it.limit)).unwrap(), (None, None));
    let error = Resolver::<R>::new(&schema("record R { int? note; }")).unwrap_err();
    assert_mentions(error, &["limit", "no default"]);
}

#[test]
fn a_name_that_serde_only_reads_is_an_alias() {
    #[derive(AvroSchema, Deserialize)]
    struct R {
        #[serde(rename(deserialize = "old"))]
        new: Option<i32>,
    }
    let resolver = Resolver::<R>::new(&schema("record R { int old; }")).unwrap();
    assert_eq!(resolver.decode(&[2]).unwrap().new, Some(1));
}

#[test]
fn an_avro_attribute_settles_a_field() {
    struct Masked;
    impl Adapter<String> for Masked {
        type Schema = String;
    }
    impl EncodeAs<String> for Masked {
        fn encode(_: &String, out: &mut Encoder<'_>) -> Result<()> {
            "*".encode(out)
        }
    }
    impl<'de> DecodeAs<'de, String> for Masked {
        fn decode<S: Source<'de>>(source: &mut S) -> Result<String> {
            String::decode(source)
        }
    }
    fn mask<S: serde::Serializer>(_: &str, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str("*")
    }
    #[derive(AvroSchema, Serialize)]
    struct Login {
        #[serde(serialize_with = "mask")]
        #[avro(with = Masked)]
        masked: String,
        #[serde(serialize_with = "mask")]
        #[avro(skip)]
        left_out: String,
        #[serde(serialize_with = "mask")]
        #[avro(as_is)]
        clear: String,
        #[serde(with = "serde_bytes", skip_serializing_if = "Vec::is_empty")]
        bytes: Vec<u8>,
    }
    let [masked, left_out, clear] = ["a", "b", "c"].map(String::from);
    let login = Login { masked, left_out, clear, bytes: b"d".into() };
    assert_eq!(to_vec(&login).unwrap(), b"\x02*\x02c\x02d");
}

#[test]
fn old_data_is_not_null_where_serde_has_another_default() {
    type Maybe = Option<i32>;
    fn five() -> Maybe {
        Some(5)
    }
    #[derive(AvroSchema, Deserialize)]
    #[avro(rename = "R")]
    struct Aliased {
        #[serde(default = "five")]
        x: Maybe,
    }
    #[derive(AvroSchema, Deserialize)]
    struct Inferred<'a, T> {
        #[serde(default = "Vec::new")]
        items: Vec<T>,
        #[serde(default = "Default::default")]
        name: &'a str,
    }
    assert!(!Inferred::<i32>::schema().to_string().contains("default"));
    #[derive(AvroSchema, Deserialize)]
    #[serde(default = "filled")]
    #[avro(as_is, rename = "R")]
    struct AsIs {
        x: Maybe,
    }
    fn filled() -> AsIs {
        AsIs { x: five() }
    }
    assert!(
        Resolver::<Aliased>::new(&schema("record R {}")).and_then(|it| it.decode(&[])).is_err()
    );
    let resolver = Resolver::<AsIs>::new(&schema("record R {}")).unwrap();
    assert_eq!(resolver.decode(&[]).unwrap().x, None);
}
