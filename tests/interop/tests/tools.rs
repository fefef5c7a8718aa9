//! What the command-line tool prints and makes up, against Java's.

use avro_interop::{Peer, hex, is_javas_json, random_data};
use avro_runtime::json::{self, Converter, Form};
use avro_runtime::{Random, Schema};

#[test]
fn schemas_are_indented_as_in_java() {
    let schemas: Vec<_> = (0..60).map(|seed| random_data(seed, 0).0.to_string()).collect();
    let theirs = Peer::Java.run(schemas.iter().map(|schema| format!("pretty\t{schema}")));
    for (schema, theirs) in schemas.iter().zip(theirs) {
        let mut ours = Vec::new();
        json::indent(schema.as_bytes(), &mut ours).unwrap();
        assert_eq!(hex(&ours), theirs, "{schema}");
    }
}

#[test]
fn a_seed_gives_javas_random_values() {
    // Canonical form has no logical types, whose values Java does not keep valid.
    let plain = |seed| random_data(seed, 0).0.canonical_form().parse::<Schema>().unwrap();
    let cases: Vec<_> = (0..100).map(|seed| (plain(seed), seed as i64 - 50)).collect();
    let jobs = cases.iter().map(|(schema, seed)| format!("random\t{schema}\t{seed}"));
    for ((schema, seed), theirs) in cases.iter().zip(Peer::Java.run(jobs)) {
        let (mut random, mut ours) = (Random::new(schema, *seed).unwrap(), Vec::new());
        let converter = Converter::new(schema, Form::Avro);
        for _ in 0..5 {
            converter.to_json(random.next_encoded().unwrap(), &mut ours).unwrap();
            ours.push(b' ');
        }
        let values = |json| {
            let stream = serde_json::Deserializer::from_slice(json).into_iter();
            serde_json::Value::Array(stream.collect::<Result<_, _>>().unwrap())
        };
        assert!(is_javas_json(&values(&ours), &values(theirs.as_bytes())), "{schema}");
    }
}
