//! Generated types for random schemas agree with apache-avro, in both directions.

use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::writer::datum::GenericDatumWriter;
use apache_avro::{Schema, rabin::Rabin};
use avro_runtime::container::{Codec, Reader, WriteOptions};
use avro_runtime::{
    DecodeOwned, Encode, Resolver, Value, Viewable, decode_into, from_slice, json, to_vec,
};
use avro_tests::random_schema;
use avro_tests::random_value::Values;
use std::fmt::Debug;

include!(concat!(env!("OUT_DIR"), "/random.rs"));

fn their_schema(seed: u64) -> Schema {
    Schema::parse(random_schema::record(seed)).unwrap()
}

#[test]
fn schemas_have_the_same_fingerprint() {
    fn check<T: Encode>(seed: u64) {
        // apache-avro keeps traces of logical types in its canonical form, which Java does not.
        let source = random_schema::record(seed).to_string();
        let plain = ["logicalType", "precision", "scale"]
            .iter()
            .fold(source.clone(), |text, key| text.replace(key, &key.to_uppercase()));
        let theirs = Schema::parse_str(&plain).unwrap().fingerprint::<Rabin>();
        assert_eq!(T::schema().fingerprint().to_le_bytes()[..], theirs.bytes, "seed {seed}");
        assert_eq!(*T::schema(), source.parse().unwrap(), "seed {seed}");
        assert_eq!(
            Schema::parse_str(&T::schema().to_string()).unwrap(),
            their_schema(seed),
            "seed {seed}"
        );
    }
    for_each_random_type!(check);
}

#[test]
fn datums_pass_both_ways() {
    fn check<T: Encode + DecodeOwned>(seed: u64) {
        let schema = their_schema(seed);
        let writer = GenericDatumWriter::builder(&schema).build().unwrap();
        let reader = GenericDatumReader::builder(&schema).build().unwrap();
        for (value, expected_json) in Values::new(&schema, seed).take(40) {
            let theirs = writer.write_value_to_vec(value.clone()).unwrap();
            let typed: T =
                from_slice(&theirs).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let ours = to_vec(&typed).unwrap();
            assert_eq!(ours.len(), theirs.len(), "seed {seed}");
            assert_eq!(reader.read_value(&mut &ours[..]).unwrap(), value, "seed {seed}");
            let printed: serde_json::Value = json::to_string(&typed).unwrap().parse().unwrap();
            assert_eq!(printed, expected_json, "seed {seed}");
        }
    }
    for_each_random_type!(check);
}

#[test]
fn files_pass_both_ways() {
    fn check<T: Encode + DecodeOwned>(seed: u64) {
        let codecs = [
            (Codec::Null, apache_avro::Codec::Null),
            (Codec::Deflate, apache_avro::Codec::Deflate(Default::default())),
            (Codec::Snappy, apache_avro::Codec::Snappy),
        ];
        let (schema, (our_codec, their_codec)) = (their_schema(seed), codecs[seed as usize % 3]);
        let values: Vec<_> = Values::new(&schema, seed).take(30).map(|pair| pair.0).collect();
        let mut theirs = apache_avro::Writer::with_codec(&schema, Vec::new(), their_codec).unwrap();
        theirs.extend_from_slice(&values).unwrap();
        let mut ours = WriteOptions::new().codec(our_codec).writer(Vec::new()).unwrap();
        for record in Reader::<T>::new(&theirs.into_inner().unwrap()[..]).unwrap() {
            ours.write(&record.unwrap()).unwrap();
        }
        let file = ours.finish().unwrap();
        let read_back: Result<Vec<_>, _> = apache_avro::Reader::new(&file[..]).unwrap().collect();
        assert_eq!(read_back.unwrap(), values, "seed {seed}");
    }
    for_each_random_type!(check);
}

#[test]
fn damaged_bytes_are_refused_or_mean_the_same_to_both() {
    fn check<T: Encode + DecodeOwned + Debug>(seed: u64) {
        let schema = their_schema(seed);
        let writer = GenericDatumWriter::builder(&schema).build().unwrap();
        let reader = GenericDatumReader::builder(&schema).build().unwrap();
        let mut rng = fastrand::Rng::with_seed(seed);
        for (value, _) in Values::new(&schema, seed).take(20) {
            let mut bytes = writer.write_value_to_vec(value).unwrap();
            let Some(at) = rng.choice(0..bytes.len()) else { continue };
            assert!(from_slice::<T>(&bytes[..at]).is_err(), "seed {seed}: cut at {at}");
            bytes[at] = rng.u8(..);
            if let (Ok(typed), Ok(theirs)) =
                (from_slice::<T>(&bytes), reader.read_value(&mut &bytes[..]))
            {
                let ours = reader.read_value(&mut &to_vec(&typed).unwrap()[..]).unwrap();
                assert!(ours == theirs || format!("{typed:?}").contains("NaN"), "seed {seed}");
            }
        }
    }
    for_each_random_type!(check);
}

#[test]
fn values_views_and_reuse_agree_with_fresh_decoding() {
    fn check<T>(seed: u64)
    where
        T: Encode + DecodeOwned + Viewable + PartialEq + Debug + for<'a> From<T::View<'a>>,
    {
        let schema = their_schema(seed);
        let writer = GenericDatumWriter::builder(&schema).build().unwrap();
        let reader = GenericDatumReader::builder(&schema).build().unwrap();
        let generic = Resolver::<Value>::new(T::schema()).unwrap();
        let (mut old_typed, mut old_value) = (None, Value::Null);
        for (theirs, _) in Values::new(&schema, seed).take(30) {
            let bytes = writer.write_value_to_vec(theirs.clone()).unwrap();
            let typed: T = from_slice(&bytes).unwrap();
            assert_eq!(T::from(from_slice(&bytes).unwrap()), typed, "seed {seed}");
            let place = old_typed.get_or_insert_with(|| from_slice::<T>(&bytes).unwrap());
            decode_into(&bytes, place).unwrap();
            assert_eq!(*place, typed, "seed {seed}");

            let value = Value::decode(&bytes, T::schema()).unwrap();
            generic.decode_into(&bytes, &mut old_value).unwrap();
            assert_eq!(old_value, value, "seed {seed}");
            let again = value.encode(T::schema()).unwrap();
            assert_eq!(reader.read_value(&mut &again[..]).unwrap(), theirs, "seed {seed}");
        }
    }
    for_each_random_type!(check);
}

#[test]
fn json_is_read_in_any_order_and_spacing() {
    fn check<T: Encode + DecodeOwned + PartialEq + Debug>(seed: u64) {
        let schema = their_schema(seed);
        let writer = GenericDatumWriter::builder(&schema).build().unwrap();
        for (value, json) in Values::new(&schema, seed).take(20) {
            let typed: T = from_slice(&writer.write_value_to_vec(value).unwrap()).unwrap();
            // serde_json sorts the keys.
            for text in [json.to_string(), format!("{json:#}"), json::to_string(&typed).unwrap()] {
                assert_eq!(json::from_str::<T>(&text).unwrap(), typed, "seed {seed}");
            }
            let plain = json::Form::Plain.to_string(&typed).unwrap();
            assert!(plain.parse::<serde_json::Value>().is_ok(), "seed {seed}: {plain}");
        }
    }
    for_each_random_type!(check);
}
