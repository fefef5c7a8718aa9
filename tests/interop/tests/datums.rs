//! Schemas and single values mean to us what they mean to Java.

use avro_interop::{Peer, hex, is_javas_json, random_data};
use avro_runtime::json::{Converter, Form};
use avro_runtime::message::Encoder;
use avro_runtime::{Resolver, Schema, Value, to_vec};
use avro_tests::{Tweet, random_evolution, random_schema, tweets};

fn evolved(seed: u64) -> Schema {
    random_evolution::evolve(&random_schema::record(seed), seed).to_string().parse().unwrap()
}

#[test]
fn schemas_have_javas_text_and_fingerprints() {
    let schemas: Vec<_> = (0..300).map(evolved).collect();
    for (schema, theirs) in
        schemas.iter().zip(Peer::Java.run(schemas.iter().map(|schema| format!("schema\t{schema}"))))
    {
        assert_eq!(format!("{} {schema}", schema.fingerprint() as i64), theirs);
    }
}

#[test]
fn evolved_schemas_give_javas_values() {
    let (mut jobs, mut ours) = (Vec::new(), Vec::new());
    for seed in 0..600 {
        let ((old, datums), new) = (random_data(seed, 5), evolved(seed));
        let resolver = Resolver::<Value>::between(&old, &new).unwrap();
        for bytes in datums {
            jobs.push(format!("resolve\t{old}\t{new}\t{}", hex(&bytes)));
            ours.push((seed, new.clone(), resolver.decode(&bytes).unwrap()));
        }
    }
    for ((seed, schema, value), theirs) in ours.into_iter().zip(Peer::Java.run(jobs)) {
        let converter = Converter::new(&schema, Form::Avro);
        let (mut our_json, mut their_bytes) = (Vec::new(), Vec::new());
        converter.to_json(&value.encode(&schema).unwrap(), &mut our_json).unwrap();
        converter.to_binary(&theirs, &mut their_bytes).unwrap();
        assert_eq!(Value::decode(&their_bytes, &schema).unwrap(), value, "seed {seed}");
        let [ours, theirs] = [&our_json[..], theirs.as_bytes()]
            .map(|json| serde_json::from_slice::<serde_json::Value>(json).unwrap());
        assert!(is_javas_json(&ours, &theirs), "seed {seed}: {ours} for {theirs}");
    }
}

#[test]
fn the_sort_order_is_javas() {
    let (mut jobs, mut ours) = (Vec::new(), Vec::new());
    // Java 1.12.1 compares bytes as signed, against the specification. Later versions do not.
    let has_bytes = |schema: &Schema| {
        ["string", "bytes", "fixed"].iter().any(|ty| schema.to_string().contains(ty))
    };
    for (schema, datums) in
        (0..2500).map(|seed| random_data(seed, 5)).filter(|data| !has_bytes(&data.0))
    {
        for (a, b) in datums.iter().flat_map(|a| datums.iter().map(move |b| (a, b))) {
            // Both refuse to compare maps.
            if let Ok(ordering) = schema.compare(a, b) {
                jobs.push(format!("compare\t{schema}\t{}\t{}", hex(a), hex(b)));
                ours.push((ordering as i8).to_string());
            }
        }
    }
    assert!(ours.len() > 5000);
    assert_eq!(ours, Peer::Java.run(jobs));
}

#[test]
fn single_object_messages_are_javas() {
    use avro_runtime::AvroSchema;
    let tweet = &tweets(5)[4];
    let theirs =
        Peer::Java.run([format!("message\t{}\t{}", Tweet::schema(), hex(&to_vec(tweet).unwrap()))]);
    assert_eq!(theirs, [hex(&Encoder::single_object().encode(tweet).unwrap())]);
}
