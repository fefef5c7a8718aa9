//! Randomly evolved schemas read old data as apache-avro does. `interop` asks Java the same.

use std::fmt::Debug;

use apache_avro::Schema as TheirSchema;
use apache_avro::reader::datum::GenericDatumReader;
use apache_avro::types::Value as TheirValue;
use apache_avro::writer::datum::GenericDatumWriter;
use avro_runtime::{DecodeOwned, Encode, Resolver, Schema, Value, Viewable, to_vec};
use avro_tests::random_value::Values;
use avro_tests::{random_evolution, random_schema};

include!(concat!(env!("OUT_DIR"), "/evolved.rs"));

/// apache-avro picks a reader's branch by the look of a value, and has no aliases for types. Its
/// answer is taken only where that cannot matter: no union has two branches besides null.
fn has_simple_unions(schema: &Schema) -> bool {
    let fields = schema.model().definitions().iter().flat_map(|definition| definition.fields());
    fields
        .flat_map(|field| field.ty.walk())
        .all(|ty| ty.children().iter().filter(|branch| branch.kind.label() != "null").count() < 2)
}

#[test]
fn every_way_of_reading_agrees() {
    fn check<T>(seed: u64)
    where
        T: Encode + DecodeOwned + Viewable + PartialEq + Debug + for<'a> From<T::View<'a>>,
    {
        let old = random_schema::record(seed);
        let (ours, theirs): (Schema, _) =
            (old.to_string().parse().unwrap(), TheirSchema::parse(old).unwrap());
        let writer = GenericDatumWriter::builder(&theirs).build().unwrap();
        let (typed, generic) = (
            Resolver::<T>::new(&ours).unwrap(),
            Resolver::<Value>::between(&ours, T::schema()).unwrap(),
        );
        let mut place = None;
        for (value, _) in Values::new(&theirs, seed).take(30) {
            let bytes = writer.write_value_to_vec(value).unwrap();
            let record =
                typed.decode(&bytes).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            assert_eq!(
                generic.decode(&bytes).unwrap(),
                Value::from_typed(&record).unwrap(),
                "seed {seed}"
            );
            assert_eq!(T::from(typed.decode_view(&bytes).unwrap()), record, "seed {seed}");
            let place = place.get_or_insert_with(|| typed.decode(&bytes).unwrap());
            typed.decode_into(&bytes, place).unwrap();
            assert_eq!(to_vec(place).unwrap().len(), to_vec(&record).unwrap().len());
            assert_eq!(*place, record, "seed {seed}");
        }
    }
    for_each_random_type!(check);
}

#[test]
fn apache_avro_resolves_to_the_same_values() {
    let mut compared = 0;
    for seed in 0..1500 {
        let old = random_schema::record(seed);
        let new = random_evolution::evolve(&old, seed);
        let [our_old, our_new] = [&old, &new].map(|json| Schema::parse(&json.to_string()).unwrap());
        if !has_simple_unions(&our_new) {
            continue;
        }
        let [their_old, their_new] = [old, new].map(|json| TheirSchema::parse(json).unwrap());
        let writer = GenericDatumWriter::builder(&their_old).build().unwrap();
        let reader = GenericDatumReader::builder(&their_new).build().unwrap();
        let resolver = Resolver::<Value>::between(&our_old, &our_new).unwrap();
        for (value, _) in Values::new(&their_old, seed).take(5) {
            let ours = resolver
                .decode(&writer.write_value_to_vec(value.clone()).unwrap())
                .unwrap()
                .encode(&our_new)
                .unwrap();
            // It refuses some that the specification allows, such as a field's alias.
            if let Ok(theirs) = TheirValue::resolve(value, &their_new) {
                assert_eq!(reader.read_value(&mut &ours[..]).unwrap(), theirs, "seed {seed}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "{compared}");
}
