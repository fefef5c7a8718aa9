//! Renamed types and fields, in our resolver and gate and in Java's.

use avro_build::Config;
use avro_interop::renaming::{Changes, pair};
use avro_interop::{Peer, from_hex, hex};
use avro_runtime::{Random, Resolver, Schema, Value};
use avro_tests::{folder, random_evolution, random_schema};

/// What each side makes of a writer's schema, some of its values, and a reader's schema.
struct Trial {
    schemas: [String; 2],
    checker_passes: bool,
    /// Each value as we read it and as Java does, unless that fails.
    values: Vec<[Option<Value>; 2]>,
}

fn trials(job: &str, pairs: Vec<[String; 2]>) -> Vec<Trial> {
    let parsed = |schemas: &[String; 2]| schemas.each_ref().map(|it| Schema::parse(it).unwrap());
    let datums = |writer: &Schema| {
        let mut random = Random::new(writer, 1).unwrap();
        (0..6).map(|_| random.next_encoded().unwrap().to_vec()).collect::<Vec<_>>()
    };
    let answers = Peer::Java.run(pairs.iter().map(|schemas| {
        let values: Vec<_> = datums(&parsed(schemas)[0]).iter().map(|it| hex(it)).collect();
        format!("{job}\t{}\t{}\t{}", schemas[0], schemas[1], values.join(" "))
    }));
    let trial = |(schemas, answer): ([String; 2], String)| {
        let ([writer, reader], mut answer) = (parsed(&schemas), answer.split('\t'));
        let checker_passes = answer.next() == Some("true");
        let resolver = Resolver::<Value>::between(&writer, &reader).ok();
        let values = datums(&writer).into_iter().zip(answer).map(|(bytes, theirs)| {
            let ours = resolver.as_ref().and_then(|resolver| resolver.decode(&bytes).ok());
            [ours, from_hex(theirs).map(|it| Value::decode(&it, &reader).unwrap())]
        });
        let values = values.collect();
        Trial { schemas, checker_passes, values }
    };
    pairs.into_iter().zip(answers).map(trial).collect()
}

fn gate_passes([old, new]: &[String; 2]) -> bool {
    let folder = folder(&[("old.avsc", old), ("new.avsc", new)]);
    let config = Config::new().backward_compatible_with(folder.path().join("old.avsc"));
    config.check([folder.path().join("new.avsc")]).unwrap().errors.is_empty()
}

#[test]
fn the_gate_passes_only_what_java_passes_and_reads() {
    let renamed = [Changes::Fields, Changes::Types, Changes::Anything]
        .into_iter()
        .flat_map(|changes| (0..2000).map(move |seed| pair(seed, changes)));
    let evolved = (0..300).map(|seed| {
        let old = random_schema::record(seed);
        [old.to_string(), random_evolution::evolve(&old, seed).to_string()]
    });
    let (mut passed, mut refused_by_both, mut refused_by_us_alone) = (0, 0, 0);
    for trial in trials("evolve", renamed.chain(evolved).collect()) {
        let [old, new] = &trial.schemas;
        let java_passes = trial.checker_passes && trial.values.iter().all(|it| it[1].is_some());
        if gate_passes(&trial.schemas) {
            assert!(java_passes, "checker: {}\n{old}\n{new}", trial.checker_passes);
            trial
                .values
                .iter()
                .for_each(|[ours, theirs]| assert_eq!(ours, theirs, "\n{old}\n{new}"));
            passed += 1;
        } else if java_passes {
            refused_by_us_alone += 1;
        } else {
            refused_by_both += 1;
        }
    }
    println!("passed {passed}, refused by both {refused_by_both}, by us {refused_by_us_alone}");
    assert!(passed > 2000 && refused_by_both > 1000 && refused_by_us_alone < passed / 10);
}

#[test]
fn swapped_fields_and_shifted_types_give_javas_values() {
    let pairs = [Changes::Fields, Changes::Types]
        .into_iter()
        .flat_map(|changes| (0..2000).map(move |seed| pair(seed, changes)));
    let mut compared = 0;
    for Trial { schemas: [old, new], values, .. } in trials("rewrite", pairs.collect()) {
        for [ours, theirs] in values.iter().filter(|it| it[1].is_some()) {
            assert_eq!(ours, theirs, "\n{old}\n{new}");
            compared += 1;
        }
    }
    assert!(compared > 15_000, "{compared}");
}
