//! JSON in both forms, to and from binary.

use std::io::Read;

use avro_runtime::json::{Converter, Form};
use avro_runtime::{AvroSchema, Limits, Result, Schema, from_slice, json};
use avro_tests::{Trickle, Tweet, assert_mentions, schema, tweets};

fn convert(schema: &Schema, from: Form, json: &str, to: Form) -> Result<String> {
    let (mut binary, mut text) = (Vec::new(), Vec::new());
    Converter::new(schema, from).to_binary(json, &mut binary)?;
    Converter::new(schema, to).to_json(&binary, &mut text)?;
    Ok(String::from_utf8(text).unwrap())
}

/// Converts the value of one field, with any named types declared before its type.
fn field(ty: &str, from: Form, json: &str, to: Form) -> Result<String> {
    let (types, ty) = ty.rsplit_once('|').unwrap_or(("", ty));
    let whole = convert(
        &schema(&format!("{types} record R {{ {ty} f; }}")),
        from,
        &format!(r#"{{"f":{json}}}"#),
        to,
    )?;
    Ok(whole[5..whole.len() - 1].to_owned())
}

const TWINS: &str = "record A { int n; } record B { int n; } record C { string n; } record D { int m; int k = 0; } |union { A, B, C, D, map<int> }";

#[test]
fn the_plain_form_has_readable_text_and_no_wrappers() {
    let cases = [
        ("date?", r#"{"int":-1}"#, r#""1969-12-31""#),
        ("time_ms", "1500", r#""00:00:01.500""#),
        ("timestamp_ms", "-9223372036854775808", r#""-292275055-05-16T16:47:04.192Z""#),
        (
            r#"@logicalType("local-timestamp-nanos") long"#,
            "1",
            r#""1970-01-01T00:00:00.000000001""#,
        ),
        ("decimal(5, 2)", r#""ÿj""#, r#""-1.50""#),
        (
            r#"@logicalType("decimal") @precision(4) @scale(1) fixed F(2); |F"#,
            r#""ÿÿ""#,
            r#""-0.1""#,
        ),
        (r#"@logicalType("big-decimal") bytes"#, r#""\u0002{\u0004""#, r#""1.23""#),
        (
            r#"@logicalType("uuid") fixed F(16); |F"#,
            r#""AAAAAAAAAAAAAAAB""#,
            r#""41414141-4141-4141-4141-414141414142""#,
        ),
        (
            r#"@logicalType("duration") fixed F(12); |F"#,
            r#""\u0001\u0000\u0000\u0000\u0002\u0000\u0000\u0000A\u0000\u0000\u0000""#,
            r#""P1M2DT0.065S""#,
        ),
        ("float", "0.1", "0.1"),
        ("union { long, double }", r#"{"double":2.0}"#, "2.0"),
        ("union { long, float }", r#"{"float":2.0}"#, "2.0"),
        ("union { long, double }", r#"{"long":9007199254740993}"#, "9007199254740993"),
        ("union { decimal(5, 2), double }", r#"{"double":1.5}"#, "1.5"),
        ("union { double, decimal(5, 2) }", r#"{"bytes":"A"}"#, r#""0.65""#),
        ("union { long, string }", r#"{"string":"1"}"#, r#""1""#),
        ("time_ms", "86400000", r#""24:00:00.000""#),
        ("time_ms", "-2147483648", r#""-596:31:23.648""#),
        // These would come back as something else if they stood alone.
        (TWINS, r#"{"B":{"n":1}}"#, r#"{"B":{"n":1}}"#),
        (TWINS, r#"{"map":{"m":1}}"#, r#"{"map":{"m":1}}"#),
        ("union { string, time_ms }", r#"{"string":"10:00"}"#, r#"{"string":"10:00"}"#),
        ("double?", r#"{"double":"NaN"}"#, r#""NaN""#),
        ("union { float, double, long, int }", r#"{"long":1}"#, "1"),
        ("union { int, float, double }", r#"{"double":0.5}"#, "0.5"),
        ("enum E { X } |union { string, E, date }", r#"{"E":"X"}"#, r#""X""#),
        ("enum E { X } |union { string, E, date }", r#"{"string":"Y"}"#, r#""Y""#),
        (TWINS, r#"{"C":{"n":"s"}}"#, r#"{"n":"s"}"#),
        (TWINS, r#"{"D":{"m":1,"k":2}}"#, r#"{"m":1,"k":2}"#),
        (TWINS, r#"{"map":{"z":1}}"#, r#"{"z":1}"#),
    ];
    for (ty, avro, plain) in cases {
        assert_eq!(field(ty, Form::Avro, avro, Form::Plain).unwrap(), plain, "{ty}");
        assert_eq!(field(ty, Form::Plain, plain, Form::Avro).unwrap(), avro, "{ty}");
    }
}

#[test]
fn the_plain_form_takes_what_people_write() {
    let cases = [
        ("timestamp_ms", r#""1970-01-01 02:00+02:00""#, "0"),
        ("timestamp_ms", r#""1970-01-01t00:00:00.5000z""#, "500"),
        ("timestamp_ms", r#""1970-01-01 00:00:01 UTC""#, "1000"),
        ("timestamp_ms", "1767225600000", "1767225600000"),
        ("date", "19782", "19782"),
        ("time_ms", r#""24:00""#, "86400000"),
        ("long?", r#""9007199254740993""#, r#"{"long":9007199254740993}"#),
        ("double", r#""1.5""#, "1.5"),
        ("boolean", r#""true""#, "true"),
        ("union { double, long }", "9007199254740993.0", r#"{"long":9007199254740993}"#),
        ("decimal(5, 2)", "1.5", r#""\u0000\u0096""#),
        ("long", "12.0", "12"),
        ("int", "1e3", "1000"),
        ("double", "-Infinity", r#""-Infinity""#),
        (
            r#"record In { int? a; int @aliases(["old"]) b; int c = 3; } |In"#,
            r#"{ "old" : 2 }"#,
            r#"{"a":null,"b":2,"c":3}"#,
        ),
        (TWINS, r#"{"B":{"n":1}}"#, r#"{"B":{"n":1}}"#),
        ("string?", r#"{"string":"s"}"#, r#"{"string":"s"}"#),
    ];
    for (ty, plain, avro) in cases {
        assert_eq!(
            field(ty, Form::Plain, plain, Form::Avro).unwrap(),
            avro.replace(r"\u0096", "\u{96}"),
            "{ty}"
        );
    }
}

#[test]
fn bad_json_names_its_field_and_cause() {
    let cases = [
        ("int", Form::Avro, "2147483648", "expected int, found `2147483648`"),
        ("int", Form::Avro, "1.5", "expected int"),
        ("float", Form::Avro, "1e39", "expected float"),
        ("string", Form::Avro, "null", "expected string, found `null`"),
        ("string", Form::Avro, r#""\ud800x""#, "surrogate"),
        ("string?", Form::Avro, r#""s""#, "an object that names a branch of union {null, string}"),
        ("string?", Form::Avro, r#"{"int":1}"#, "has no branch int"),
        ("bytes", Form::Avro, r#""€""#, "expected bytes"),
        ("array<int>", Form::Avro, "[1,]", "f[1]"),
        (
            "record In { int a; } |In",
            Form::Avro,
            r#"{"a":1,"b":2}"#,
            "f.b: record In has no such field",
        ),
        ("record In { int a; } |In", Form::Avro, r#"{"a":1,"a":2}"#, "given twice"),
        ("record In { int? a; } |In", Form::Avro, "{}", "f.a: it is missing"),
        (
            "timestamp_ms",
            Form::Plain,
            r#""1970-01-01T00:00:00""#,
            "of the form 1970-01-01T00:00:00.000Z",
        ),
        ("timestamp_ms", Form::Plain, r#""1970-01-01T00:00:00.0001Z""#, "not a valid"),
        ("date", Form::Plain, r#""03/04/2026""#, "of the form 1970-01-01"),
        ("decimal(5, 2)", Form::Plain, "1.005", "more than 2 digits"),
        (TWINS, Form::Plain, r#"{"n":1}"#, "fits both A and B"),
        ("timestamp_ms?", Form::Plain, "1767225600", "--epoch-numbers"),
        ("date", Form::Plain, "20260304", "--epoch-numbers"),
        ("time_ms", Form::Plain, r#""25:00""#, "not a valid"),
        ("long", Form::Plain, "4.00638E+12", "cut off"),
        ("long", Form::Avro, r#""1""#, "expected long"),
    ];
    for (ty, form, json, cause) in cases {
        assert_mentions(field(ty, form, json, form).unwrap_err(), &["line 1: field f", cause]);
    }
    assert_mentions(json::from_str::<i32>("1\n2").unwrap_err(), &["line 2", "the end of the JSON"]);
}

#[test]
fn long_arrays_get_their_counts() {
    for length in [63, 64, 9000] {
        let nested = vec![vec![1; length], vec![], vec![2; length]];
        assert_eq!(json::from_str::<Vec<Vec<i32>>>(&format!("{nested:?}")).unwrap(), nested);
    }
}

#[test]
fn nested_ties_cannot_take_exponential_time() {
    let schema = schema(
        "record A { union { null, A, B } n; int v; } record B { union { null, A, B } n; string v; } record R { A f; }",
    );
    let json = format!(r#"{{"f":{}null{}}}"#, r#"{"n":"#.repeat(100), r#","v":1}"#.repeat(100));
    assert!(convert(&schema, Form::Plain, &json, Form::Plain).unwrap_err().is_over_limit());
}

fn stream(converter: Converter, source: impl Read) -> Result<Vec<Tweet>> {
    let (mut reader, mut read) = (converter.reader(source), Vec::new());
    while let Some(bytes) = reader.next_encoded()? {
        read.push(from_slice(bytes)?);
    }
    Ok(read)
}

#[test]
fn a_stream_is_read_however_it_arrives() {
    let converter = || Converter::new(Tweet::schema(), Form::Avro);
    let mut records = tweets(300);
    records[7].text = "😀\"\n".repeat(100_000);
    let lines: Vec<_> = records
        .iter()
        .map(|tweet| json::to_string(tweet).unwrap().replacen('😀', r"\ud83d\ude00", 9))
        .collect();
    for text in [lines.concat(), format!("\u{feff}{}\r\n\r\n", lines.join("\r\n"))] {
        assert_eq!(stream(converter(), text.as_bytes()).unwrap(), records);
    }
    let short = format!("\u{feff}{}", lines[8..].join("\n"));
    assert_eq!(
        stream(converter(), Trickle(short.as_bytes(), fastrand::Rng::with_seed(4))).unwrap(),
        records[8..]
    );

    let bad = short.replace(r#""user200""#, "200");
    assert_mentions(
        stream(converter(), bad.as_bytes()).unwrap_err(),
        &["line 193: field user: expected string"],
    );
    assert!(stream(converter(), &short.as_bytes()[..short.len() - 1]).unwrap_err().is_truncated());
    assert!(
        stream(converter().limits(Limits::new().block_bytes(10_000)), lines[7].as_bytes())
            .unwrap_err()
            .is_over_limit()
    );
}

#[test]
fn damaged_json_never_panics() {
    let schema = schema(
        &TWINS
            .replace("|", "record R { array<timestamp_ms?> t; decimal(5, 2) d; ")
            .replace("map<int> }", "map<int> } u; }"),
    );
    let text = r#"{"u": {"m": 1}, "t": ["2024-02-29T13:05:09.250+01:00", null, 5], "d": "-1.5e1", "x": "\u00e9"}"#;
    let mut rng = fastrand::Rng::with_seed(5);
    for _ in 0..20_000 {
        let mut damaged: Vec<_> = text.chars().collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..damaged.len());
            damaged[at] = rng.choice("{}[]\",:\\ué9-.e \0".chars().collect::<Vec<_>>()).unwrap();
        }
        let outcome = convert(&schema, Form::Plain, &String::from_iter(damaged), Form::Avro);
        assert!(outcome.map_or_else(
            |error| error.to_string().starts_with("line 1: "),
            |json| json.starts_with(r#"{"t":"#)
        ));
    }
}

#[test]
fn large_and_small_doubles_are_spelled_as_in_java() {
    let spell = |number: f64| avro_runtime::json::to_string(&number).unwrap();
    // Java settles a tie for the even digit, and Rust does not.
    assert_eq!(spell(850_438_604_495_249.0 / 8.0), "1.0630482556190612E14");
    let rng = &mut fastrand::Rng::with_seed(3);
    for _ in 0..20_000 {
        let number = match rng.u8(..3) {
            0 => f64::from_bits(rng.u64(..)),
            1 => f64::from(rng.i32(..) >> rng.u32(..31)) * 10_f64.powi(rng.i32(0..12)),
            _ => format!("{}e-{}", rng.u8(1..), rng.u8(..12)).parse().unwrap(),
        };
        if number.is_normal() && !(1e-3..1e7).contains(&number.abs()) {
            let (ours, rust) = (spell(number), format!("{number:E}"));
            let java = if rust.contains('.') { rust } else { rust.replace('E', ".0E") };
            let is_tie = (1e10..1e17).contains(&number.abs()) && ours.len() == java.len();
            assert!(ours == java || is_tie, "{ours} for {java}");
            let read: Vec<f64> = avro_runtime::json::from_str(&format!("[{ours}]")).unwrap();
            assert_eq!((read[0], ours.parse()), (number, Ok(number)));
        }
    }
}

#[test]
fn an_escape_is_found_wherever_it_is_in_a_long_string() {
    for (place, special) in (0..300).zip(["\"", "\\", "\n", "é"].into_iter().cycle()) {
        let text = ["a".repeat(place), "b".repeat(300 - place)].join(special);
        let json = serde_json::to_string(&text).unwrap();
        assert_eq!(avro_runtime::json::to_string(&text).unwrap(), json);
        assert_eq!(avro_runtime::json::from_str::<String>(&json).unwrap(), text);
    }
}

#[test]
fn a_number_keeps_its_digits_if_any_branch_can() {
    let ty = "union { double, decimal(30, 2) }";
    let again = |json| field(ty, Form::Plain, json, Form::Plain).unwrap();
    assert_eq!(again("12345678901234567.89"), r#""12345678901234567.89""#);
    assert_eq!(again("0.1234567890123456789"), "0.12345678901234568");
}

#[test]
fn the_plain_form_reads_back_what_it_prints() {
    for seed in 0..400 {
        let schema: Schema = avro_tests::random_schema::record(seed).to_string().parse().unwrap();
        let mut random = avro_runtime::Random::new(&schema, 1).unwrap();
        for _ in 0..10 {
            let mut json = Vec::new();
            Converter::new(&schema, Form::Plain)
                .to_json(random.next_encoded().unwrap(), &mut json)
                .unwrap();
            let json = String::from_utf8(json).unwrap();
            let again = convert(&schema, Form::Plain, &json, Form::Plain);
            let [again, json] =
                [again.unwrap_or_else(|error| panic!("seed {seed}: {error}")), json]
                    .map(|text| serde_json::from_str::<serde_json::Value>(&text).unwrap());
            assert_eq!(again, json, "seed {seed}");
        }
    }
}

#[test]
fn options_let_in_unknown_keys_and_early_counts() {
    let schema = schema("record A { int n = 0; } record R { A? a; timestamp_ms at; }");
    let converter = Converter::new(&schema, Form::Plain).ignore_unknown().epoch_numbers();
    for a in [r#"{"x": [{}], "n": 1}"#, r#"{"A": {"n": 1}}"#] {
        let mut binary = Vec::new();
        converter.to_binary(&format!(r#"{{"y": "}}", "a": {a}, "at": 7}}"#), &mut binary).unwrap();
        assert_eq!(binary, [2, 2, 14], "{a}");
    }
}

#[test]
fn text_is_no_count_and_a_programs_exponent_is_exact() {
    let again = |ty, json| field(ty, Form::Plain, json, Form::Plain).ok();
    assert_eq!([again("date", r#""2026""#), again("time_ms", r#""1305""#)], [None, None]);
    assert_eq!(again("long", r#""4.0064E+12""#), None);
    for (ty, json, expected) in [
        ("date", "2026", r#""1975-07-20""#),
        ("long", "1E+12", "1000000000000"),
        ("decimal(22, 2)", "1e+16", r#""10000000000000000.00""#),
        ("union { double, string }", r#"{"double":"NaN"}"#, r#"{"double":"NaN"}"#),
        ("union { double, bytes }", r#"{"bytes":"NaN"}"#, r#"{"bytes":"NaN"}"#),
        ("union { double, string }", r#""NaN""#, r#""NaN""#),
    ] {
        assert_eq!(again(ty, json).as_deref(), Some(expected), "{ty}");
    }
}
