//! Old data read under new schemas.

use avro_runtime::container::{Reader, WriteOptions};
use avro_runtime::json::{Converter, Form};
use avro_runtime::message::{Decoder, Encoder, MemoryStore};
use avro_runtime::{AvroSchema, Resolver, Result, Schema, Value, from_slice};
use avro_tests::{Tweet, assert_mentions, schema};

fn encoded(schema: &Schema, json: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    Converter::new(schema, Form::Avro).to_binary(json, &mut bytes).unwrap();
    bytes
}

/// Writes JSON under one schema, reads it under another, and gives that as JSON.
fn resolved(writer: &str, json: &str, reader: &str) -> Result<String> {
    let (writer, reader) = (schema(writer), schema(reader));
    let value = Resolver::<Value>::between(&writer, &reader)?.decode(&encoded(&writer, json))?;
    let mut out = Vec::new();
    Converter::new(&reader, Form::Avro).to_json(&value.encode(&reader)?, &mut out)?;
    Ok(String::from_utf8(out).unwrap())
}

/// The same for one field `f`, with any named types declared before its type.
fn field(writer: &str, json: &str, reader: &str) -> Result<String> {
    let record = |text: &str| {
        let (types, ty) = text.rsplit_once('|').unwrap_or(("", text));
        format!("{types} record R {{ {ty} f; }}")
    };
    let whole = resolved(&record(writer), &format!(r#"{{"f":{json}}}"#), &record(reader))?;
    Ok(whole[5..whole.len() - 1].to_owned())
}

#[test]
fn tweets_from_before_hashtags_read_as_todays() {
    let old = Schema::parse(
        r#"{"type": "record", "name": "edu.harvard.twitter.schema.Tweet", "fields": [{"name": "tweetId", "type": "int"},
            {"name": "user", "type": "string"}, {"name": "text", "type": "string"}]}"#,
    );
    let (old, bytes) = (old.unwrap(), b"\x02\x02u\x02t");
    let expected = Tweet { tweet_id: 1, user: "u".into(), text: "t".into(), hashtags: vec![] };
    let resolver = Resolver::<Tweet>::new(&old).unwrap();
    assert_eq!(resolver.decode(bytes).unwrap(), expected);
    assert_eq!(resolver.decode_view(bytes).unwrap().into_owned(), expected);
    assert!(resolver.decode(b"\x02\x02u\x02t\0").is_err());
    assert!(Resolver::<Tweet>::between(&old, &old).unwrap_err().is_mismatch());
}

#[test]
fn fields_are_added_dropped_moved_and_renamed() {
    let writer =
        "record In { int x, y; } record R { int a; array<string> gone; In b; string c; int last; }";
    let json = r#"{"a":1,"gone":["g"],"b":{"x":2,"y":3},"c":"s","last":4}"#;
    let cases = [
        (
            "record In { int y, x; } record R { string c; In b; int a; }",
            r#"{"c":"s","b":{"y":3,"x":2},"a":1}"#,
        ),
        (
            r#"record R { int @aliases(["no", "a"]) z = 9; bytes n = "\u00ff"; int? o = null; }"#,
            r#"{"z":1,"n":"ÿ","o":null}"#,
        ),
        (r#"record R { int a = 9; int @aliases(["a"]) z; }"#, r#"{"a":9,"z":1}"#),
        (r#"record R { int a; int @aliases(["a"]) last; }"#, r#"{"a":1,"last":4}"#),
        (
            "record S { int p = 7; } record R { union { int, long } w = 1099511627776; S s = {}; }",
            r#"{"w":{"long":1099511627776},"s":{"p":7}}"#,
        ),
    ];
    for (reader, expected) in cases {
        assert_eq!(resolved(writer, json, reader).unwrap(), expected);
    }
}

#[test]
fn types_change_as_the_specification_allows() {
    let cases = [
        ("int", "16777217", "float", "1.6777216E7"),
        ("long", "-3", "double", "-3.0"),
        ("float", "0.1", "double", "0.10000000149011612"),
        ("map<array<int>>", r#"{"k":[1]}"#, "map<array<long?>>", r#"{"k":[{"long":1}]}"#),
        ("string", r#""é""#, "bytes", r#""Ã©""#),
        ("int", "1", "union { double, int }", r#"{"int":1}"#),
        ("union { int, string }", r#"{"int":1}"#, "long", "1"),
        ("union { null, int }", r#"{"int":1}"#, "union { null, int, string }", r#"{"int":1}"#),
        ("union { null, int }", "null", "union { int, null }", "null"),
        ("enum E { A, B } |E", r#""B""#, "enum E { B, C } = C; |E", r#""B""#),
        ("enum E { A, B } |E", r#""A""#, "enum E { B, C } = C; |E", r#""C""#),
        ("enum v1.E { A } |v1.E?", r#"{"v1.E":"A"}"#, "enum v2.E { A } |v2.E?", r#"{"v2.E":"A"}"#),
        ("fixed F(1); |F", r#""x""#, r#"@aliases(["F"]) fixed G(1); |G"#, r#""x""#),
        (
            "record A { int n; } |A?",
            r#"{"A":{"n":1}}"#,
            "record B { int n; } |B?",
            r#"{"B":{"n":1}}"#,
        ),
        ("decimal(4, 2)", r#""A""#, "decimal(9, 2)", r#""A""#),
        ("long", "5", "timestamp_ms", "5"),
        ("date", "5", "long", "5"),
    ];
    for (writer, json, reader, expected) in cases {
        assert_eq!(field(writer, json, reader).unwrap(), expected, "{writer} as {reader}");
    }
}

#[test]
fn what_would_be_misread_is_refused_with_both_types() {
    let twins = "record Opened { int gate; } record Closed { int gate; } |union { Opened, Closed }";
    let cases = [
        ("long", "1", "int", "the writer's long cannot be read as int"),
        (
            "decimal(9, 2)",
            r#""A""#,
            "decimal(9, 4)",
            "decimal(9, 2) cannot be read as decimal(9, 4): the scales differ",
        ),
        ("decimal(9, 2)?", r#"{"bytes":"A"}"#, "decimal(9, 4)?", "the scales differ"),
        ("decimal(9, 2)", r#""A""#, "decimal(4, 2)", "precision is less"),
        ("string", r#""1.5""#, "decimal(9, 2)", "not text"),
        (
            "timestamp_ms",
            "1",
            r#"union { double, @logicalType("timestamp-micros") long }"#,
            "timestamp-millis cannot be read as timestamp-micros",
        ),
        ("time_ms", "1", r#"@logicalType("time-micros") long"#, "units"),
        ("fixed F(1); |F", r#""x""#, "fixed F(2); |F", "sizes differ"),
        ("enum E { A } |E", r#""A""#, "enum G { A } |G", "names differ"),
        (
            "enum E { A, B } |E",
            r#""B""#,
            "enum E { A } |E",
            "symbol B is not in the reader's enum E",
        ),
        ("string?", "null", "string", "null cannot be read as string"),
        (
            "record A { int n; } |A",
            r#"{"n":1}"#,
            "record B { int m = 0; } |B",
            "record A cannot be read as record B",
        ),
        ("record A { int gate; } |A", r#"{"gate":1}"#, twins, "record A cannot be read"),
        (
            "record A { int gate; } |A",
            r#"{"gate":1}"#,
            "record B { int gate; } record C { int other; } |union { B, C }",
            "record A cannot be read as union {record B, record C}: the names differ",
        ),
        (
            "record A { int gate; } record C { int other; } |union { A, C, int }",
            r#"{"A":{"gate":1}}"#,
            "record B { int gate; } |union { B, int }",
            "record A cannot be read",
        ),
        (
            "record a.A { int n; } record b.A { int n; } |union { a.A, b.A }",
            r#"{"b.A":{"n":1}}"#,
            "record a.A { int n; } |a.A?",
            "record b.A cannot be read",
        ),
        (
            "record a.A { int n; } |a.A",
            r#"{"n":1}"#,
            "record b.A { int n; } record c.A { int n; } |union { b.A, c.A }",
            "more than one branch",
        ),
        (
            twins,
            r#"{"Closed":{"gate":1}}"#,
            "record Opened { int gate; } |Opened?",
            "record Closed cannot be read",
        ),
    ];
    for (writer, json, reader, cause) in cases {
        let error = field(writer, json, reader).unwrap_err();
        assert!(error.is_mismatch());
        assert_mentions(error, &["field f of R: ", cause]);
    }
    let missing = resolved(
        "record In {} record R { In a; }",
        r#"{"a":{}}"#,
        "record In { int? guest; } record R { In a; }",
    );
    assert_mentions(
        missing.unwrap_err(),
        &["field a.guest of In: ", "not in the writer's schema, and has no default"],
    );
}

#[test]
fn recursive_types_evolve_at_every_level() {
    let (writer, reader) = (
        "record R { R? next; int n; }",
        "record R { long n; boolean b = true; union { R, null } next; }",
    );
    let json = r#"{"next":{"R":{"next":null,"n":2}},"n":1}"#;
    assert_eq!(
        resolved(writer, json, reader).unwrap(),
        r#"{"n":1,"b":true,"next":{"R":{"n":2,"b":true,"next":null}}}"#
    );
}

#[test]
fn a_record_that_does_not_fit_is_named_and_passed_over() {
    #[derive(AvroSchema, Debug, PartialEq)]
    struct R {
        fuel: String,
    }
    let old = schema("record R { string? fuel; int after; }");
    let mut writer = WriteOptions::new().schema(&old).writer::<Value, _>(Vec::new()).unwrap();
    for fuel in [r#"{"string":"gas"}"#, "null", r#"{"string":"wood"}"#] {
        writer.write_encoded(&encoded(&old, &format!(r#"{{"fuel":{fuel},"after":1}}"#))).unwrap();
    }
    let file = writer.finish().unwrap();
    let read: Vec<_> = Reader::<R>::new(&file[..])
        .unwrap()
        .map(|record| record.map_or_else(|error| error.to_string(), |r| r.fuel))
        .collect();
    assert_eq!(
        read,
        ["gas", "record 2: field fuel of R: the writer's null cannot be read as string", "wood"]
    );
}

#[test]
fn damage_in_a_skipped_field_names_that_field() {
    let resolver = Resolver::<Value>::between(
        &schema("record R { boolean a; int b; boolean c; }"),
        &schema("record R { int b; }"),
    )
    .unwrap();
    assert_eq!(
        [[2, 0, 0], [0, 0, 2]].map(|bytes| resolver.decode(&bytes).unwrap_err().field_path()),
        ["a", "c"]
    );
}

#[test]
fn an_ignored_logical_type_still_tells_of_another_meaning() {
    let decimal = r#"{"type":"bytes","logicalType":"decimal","precision":9,"scale":4}"#;
    let millis = r#"{"type":"long","logicalType":"timestamp-millis"}"#;
    let resolver = |a: &str, b: &str| Resolver::<Value>::between(&a.parse()?, &b.parse()?);
    for (ignored, valid) in [
        (r#"{"type":"bytes","logicalType":"decimal","scale":2}"#, decimal),
        (r#"{"type":"bytes","logicalType":"decimal","precision":"9","scale":"2"}"#, decimal),
        (r#"{"type":"long","logicalType":"timestamp-seconds"}"#, millis),
    ] {
        assert!(resolver(ignored, valid).unwrap_err().is_mismatch(), "{ignored}");
        assert!(resolver(valid, ignored).unwrap_err().is_mismatch(), "{ignored}");
    }
    resolver(r#"{"type":"bytes","logicalType":"decimal","scale":"4"}"#, decimal).unwrap();
}

#[test]
fn an_empty_array_reads_whatever_its_items() {
    assert_eq!(field("array<null>", "[]", "array<string>").unwrap(), "[]");
    let error = field("array<long>", "[1]", "array<int>").unwrap_err();
    assert!(error.is_mismatch());
    assert_mentions(error, &["field f[0] of R: ", "long cannot be read as int"]);
}

#[test]
fn an_index_that_only_the_readers_union_has_is_damage() {
    let (writer, reader) =
        (r#"["null","string"]"#.parse().unwrap(), r#"["null","string","int"]"#.parse().unwrap());
    let resolver = Resolver::<Value>::between(&writer, &reader).unwrap();
    assert_mentions(resolver.decode(&[4, 2]).unwrap_err(), &["2"]);
    assert_eq!(resolver.decode(&[0]).unwrap().encode(&reader).unwrap(), [0]);
}

#[test]
fn bytes_that_are_not_text_cost_only_their_record() {
    let file =
        avro_tests::file_of(&[b"a".to_vec(), vec![0xff], b"c".to_vec()], &WriteOptions::new());
    let read = Reader::<String>::new(&file[..])
        .unwrap()
        .map(|text| text.map_err(|error| error.is_mismatch()));
    assert_eq!(read.collect::<Vec<_>>(), [Ok("a".into()), Err(true), Ok("c".into())]);
}

#[test]
fn two_records_are_not_read_as_one() {
    let writer = "record Made { int id; } record Gone { int id; } record R { union { null, Made, Gone } e; }";
    let reader = "record Event { int id; } record R { Event? e; }";
    assert_eq!(resolved(writer, r#"{"e":null}"#, reader).unwrap(), r#"{"e":null}"#);
    assert_mentions(
        resolved(writer, r#"{"e":{"Gone":{"id":1}}}"#, reader).unwrap_err(),
        &["Gone", "Event"],
    );
}

#[test]
fn a_schema_that_refuses_some_values_does_not_read_every_one() {
    let check = |writer: &str, reader: &str| {
        let [writer, reader] =
            [writer, reader].map(|ty| schema(&format!("record R {{ {ty} a; }}")));
        avro_runtime::__private::data::check_every_value(&writer, &reader)
            .ok()
            .map(|losses| !losses.is_empty())
    };
    assert_eq!(
        [check("string", "uuid"), check("bytes", "decimal(4, 2)"), check("bytes", "string")],
        [None; 3]
    );
    assert_eq!([check("uuid", "string"), check("int", "long")], [Some(true), Some(false)]);
}

/// Wide records that are well shuffled are read by another route than those with few changes.
#[test]
fn fields_in_any_order_reach_their_places() {
    macro_rules! wide {
        ($($name:ident)*) => {
            #[derive(AvroSchema, Debug, PartialEq)]
            #[avro(name = "R")]
            struct Wide {
                $(#[avro(default = r#""none""#)] $name: String,)*
                next: Option<Box<Wide>>,
            }
            const NAMES: &[&str] = &[$(stringify!($name)),*];
        };
    }
    wide!(a b c d e f g h i j k l m n o p q r s t u v w x y z aa ab ac ad ae af ag ah ai aj ak al am an);
    for seed in 0..200 {
        let (rng, mut names) = (&mut fastrand::Rng::with_seed(seed), NAMES.to_vec());
        names.extend(["next", "dropped", "gone"]);
        if rng.bool() {
            names.reverse();
        }
        for _ in 0..rng.usize(..5).pow(3) {
            names.swap(rng.usize(..NAMES.len() + 3), rng.usize(..NAMES.len() + 3));
        }
        names.retain(|name| *name == "next" || rng.u8(..20) > 0);
        let ty = |name: &str| if name == "next" { "R?" } else { "string" };
        let fields: String = names.iter().map(|name| format!("{} {name}; ", ty(name))).collect();
        let writer = schema(&format!("record R {{ {fields} }}"));
        let nested = |fields: &[&str]| {
            (0..3).fold("null".to_owned(), |inner, level| {
                let field = |name: &&str| match *name {
                    "next" => format!(r#""next":{inner}"#),
                    _ if names.contains(name) => format!(r#""{name}":"{name}{level}""#),
                    _ => format!(r#""{name}":"none""#),
                };
                format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(","))
            })
        };
        let [old, new] = [(&writer, &names[..]), (Wide::schema(), &[NAMES, &["next"]].concat())]
            .map(|(schema, fields)| {
                let mut bytes = Vec::new();
                Converter::new(schema, Form::Plain).to_binary(&nested(fields), &mut bytes).unwrap();
                bytes
            });
        let (expected, typed) =
            (from_slice::<Wide>(&new).unwrap(), Resolver::new(&writer).unwrap());
        let mut record: Wide = typed.decode(&old).unwrap();
        assert_eq!(record, expected, "seed {seed}");
        (record.a, record.an) = Default::default();
        typed.decode_into(&old, &mut record).unwrap();
        assert_eq!(record, expected, "seed {seed}");
        let value = Resolver::<Value>::between(&writer, Wide::schema()).unwrap().decode(&old);
        assert_eq!(value.unwrap().encode(Wide::schema()).unwrap(), new, "seed {seed}");

        let mut file = WriteOptions::new().schema(&writer).writer::<Value, _>(Vec::new()).unwrap();
        file.write_encoded(&old).unwrap();
        let (file, mut json) = (file.finish().unwrap(), Vec::new());
        Reader::<Wide>::new(&file[..]).unwrap().read_json(Form::Plain, &mut json).unwrap();
        assert_eq!(json, nested(&[NAMES, &["next"]].concat()).as_bytes(), "seed {seed}");
    }
}

#[test]
fn only_a_file_or_an_option_lets_the_root_have_another_name() {
    #[derive(AvroSchema, Debug, PartialEq)]
    struct Paid {
        order: i32,
    }
    #[derive(AvroSchema)]
    struct Cancelled {
        order: i32,
    }
    let file = avro_tests::file_of(&[Cancelled { order: 1 }], &WriteOptions::new());
    assert_eq!(Reader::<Paid>::new(&file[..]).unwrap().next().unwrap().unwrap(), Paid { order: 1 });

    // The file's plan is cached by now, and must not serve a resolver.
    let error = Resolver::<Paid>::new(Cancelled::schema()).unwrap_err();
    assert!(error.is_mismatch() && !error.to_string().contains("alias"));
    assert_mentions(error, &["record Cancelled", "record Paid"]);
    let optional = Resolver::<Option<Paid>>::new(<Option<Cancelled>>::schema()).unwrap();
    assert_eq!(optional.decode(&[0]).unwrap(), None);
    assert!(optional.decode(&[2, 2]).unwrap_err().is_mismatch());
    let lenient = Resolver::<Paid>::with_any_root_name(Cancelled::schema(), Paid::schema());
    assert_eq!(lenient.unwrap().decode(&[2]).unwrap(), Paid { order: 1 });

    let mut store = MemoryStore::new();
    store.insert(7, Cancelled::schema()).unwrap();
    let message = Encoder::confluent(7).encode(&Cancelled { order: 1 }).unwrap();
    let mut decoder = Decoder::<Paid>::new(store);
    assert_mentions(decoder.decode(&message).unwrap_err(), &["Cancelled", "Paid"]);
    assert_eq!(decoder.any_root_name().clone().decode(&message).unwrap(), Paid { order: 1 });
}

#[test]
fn aliases_rewrite_the_writers_names() {
    let swapped = r#"record R { int @aliases(["a"]) b; int @aliases(["b"]) a; }"#;
    assert_eq!(
        resolved("record R { int a, b; }", r#"{"a":1,"b":2}"#, swapped).unwrap(),
        r#"{"b":1,"a":2}"#
    );
    let both = "record A { int n; } record B { int n; } |union { A, B }";
    let shifted = r#"@aliases(["A"]) record B { int n; } @aliases(["B"]) record C { int n; }
        |union { B, C }"#;
    assert_eq!(field(both, r#"{"A":{"n":1}}"#, shifted).unwrap(), r#"{"B":{"n":1}}"#);
    assert_eq!(field(both, r#"{"B":{"n":1}}"#, shifted).unwrap(), r#"{"C":{"n":1}}"#);
    // Data that was written after the shift keeps its names.
    let later = shifted.replace("{ B, C }", "{ null, B, C }");
    assert_eq!(field(shifted, r#"{"B":{"n":1}}"#, &later).unwrap(), r#"{"B":{"n":1}}"#);
}
