//! The schema languages, as Java takes them.

use avro_idl::{Loader, Protocol, Schema};
use avro_tests::{assert_mentions, folder, load, on_small_stack};

fn json_of(files: &[(&str, &str)], name: &str) -> String {
    load(files).unwrap().named_schema(name).unwrap().to_string()
}

fn fields(body: &str) -> String {
    let json = json_of(&[("r.avdl", &format!("record R {{ {body} }}"))], "R");
    json[r#"{"type":"record","name":"R","fields":["#.len()..json.len() - 2].to_owned()
}

#[test]
fn fingerprints_are_the_specifications() {
    let schema = Schema::parse(r#"{"type": "int", "doc": "dropped"}"#).unwrap();
    assert_eq!(schema.fingerprint(), 8247732601305521295);
    assert_eq!(u128::from_be_bytes(schema.md5()), 0xef524ea1b91e73173d938ade36c1db32);
    assert_eq!(schema.sha256()[..8], 0x3f2b87a9fe7cc9b1_u64.to_be_bytes());
    let error = Schema::parse(
        r#"{"type":"error","name":"E","namespace":"\u0061","fields":[{"type":["null","E"],"name":"e","default":null}]}"#,
    );
    assert_eq!(
        error.unwrap().canonical_form(),
        r#"{"name":"a.E","type":"record","fields":[{"name":"e","type":["null","a.E"]}]}"#
    );
}

#[test]
fn json_takes_what_java_takes() {
    let text = "\u{feff}// note\r{\"type\": \"record\", /* a */ \"name\": \"old\", \"name\": \"R\", \"doc\": null, \"namespace\": null,\r\n\
                \"fields\": [{\"name\": \"a\", \"doc\": \"// /* \\ud83d\\ude00\", \"type\": \"float\", \"default\": \"NaN\"},\
                {\"name\": \"b\", \"type\": [{\"type\": \"R\"}], \"order\": \"IGNORE\"}]} // end";
    let expected = r#"{"type":"record","name":"R","fields":[{"name":"a","type":"float","doc":"// /* 😀","default":"NaN"},{"name":"b","type":["R"],"order":"ignore"}]}"#;
    assert_eq!(Schema::parse(text).unwrap().to_string(), expected);
    assert_eq!(json_of(&[("R.AVSC", text), ("._R.avsc", "\0"), ("notes.txt", "")], "R"), expected);
    assert!(Protocol::parse(r#"{"protocol": "P", "messages": []}"#).unwrap().messages.is_empty());
}

#[test]
fn files_in_utf16_are_read() {
    let folder = folder(&[]);
    let bytes: Vec<_> = "\u{feff}fixed É(1);".encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("a.avdl"), bytes).unwrap();
    assert!(Loader::new().load([folder.path()]).unwrap().definitions().get("É").is_some());
}

#[test]
fn idl_fields_have_javas_json() {
    let cases = [
        (
            "int? a = 1, b;",
            r#"{"name":"a","type":["int","null"],"default":1},{"name":"b","type":["null","int"]}"#,
        ),
        (
            "long `long` = 0x10L, o = -010;",
            r#"{"name":"long","type":"long","default":16},{"name":"o","type":"long","default":-8}"#,
        ),
        (
            "double a = .5e1f, b = -Infinity, c = 0x1.8p1;",
            r#"{"name":"a","type":"double","default":5.0},{"name":"b","type":"double","default":"-Infinity"},{"name":"c","type":"double","default":3.0}"#,
        ),
        (r#"string a = "\101\'\u00e9";"#, r#"{"name":"a","type":"string","default":"A'é"}"#),
        (
            "decimal(9) a;",
            r#"{"name":"a","type":{"type":"bytes","logicalType":"decimal","precision":9,"scale":0}}"#,
        ),
        (
            "@x.y-z(1) date? a;",
            r#"{"name":"a","type":["null",{"type":"int","logicalType":"date","x.y-z":1}]}"#,
        ),
        (
            r#"map<R?> @order("ignore") @aliases(["b"]) @k({"v": []}) a;"#,
            r#"{"name":"a","type":{"type":"map","values":["null","R"]},"order":"ignore","aliases":["b"],"k":{"v":[]}}"#,
        ),
        (
            "/** stray */ /** both */ // note\n int a, /** own */ b /** stray */; int c;",
            r#"{"name":"a","type":"int","doc":"both"},{"name":"b","type":"int","doc":"own"},{"name":"c","type":"int"}"#,
        ),
        (
            "/**\r\n * one\r\n *  two\r\n */ int a;",
            r#"{"name":"a","type":"int","doc":"one\n two"}"#,
        ),
        (
            "/** one\n     two\n       three */ int a;",
            r#"{"name":"a","type":"int","doc":"one\ntwo\n  three"}"#,
        ),
    ];
    for (idl, json) in cases {
        assert_eq!(fields(idl), json);
    }
}

#[test]
fn a_protocol_takes_in_the_three_imports() {
    let root = folder(&[
        (
            "in/p.avdl",
            r#"/** Doc. */ @v(1) protocol a.P { import idl "sub/q.avdl"; import protocol "r.avr"; import schema "lib.json";
                         void ping() oneway; @k(2) int get(L l = "X") throws E; }"#,
        ),
        ("in/sub/q.avdl", r#"protocol a.Q { import idl "../p.avdl"; error E {} void fromIdl(); }"#),
        (
            "in/r.avr",
            r#"{"protocol": "R", "messages": {"fromJson": {"request": [], "one-way": true}}}"#,
        ),
        ("lib/lib.json", r#"{"type": "enum", "name": "a.L", "symbols": ["X"]}"#),
    ]);
    let set = Loader::new()
        .import_dir(root.path().join("lib"))
        .load([root.path().join("in/p.avdl")])
        .unwrap();
    let expected = concat!(
        r#"{"protocol":"P","namespace":"a","doc":"Doc.","v":1,"types":[{"type":"error","name":"E","fields":[]},"#,
        r#"{"type":"enum","name":"L","symbols":["X"]}],"messages":{"fromIdl":{"request":[],"response":"null"},"#,
        r#""fromJson":{"request":[],"response":"null","one-way":true},"ping":{"request":[],"response":"null","one-way":true},"#,
        r#""get":{"k":2,"request":[{"name":"l","type":"L","default":"X"}],"response":"int","errors":["E"]}}}"#,
    );
    assert_eq!(set.protocols().iter().map(Protocol::to_string).collect::<Vec<_>>(), [expected]);
    assert_eq!(Protocol::parse(expected).unwrap().to_string(), expected);
    assert!(set.paths().any(|path| path.ends_with("lib/lib.json")));
}

#[test]
fn files_refer_to_each_other_in_cycles() {
    let files = [
        (
            "a.avsc",
            r#"[{"type": "record", "name": "x.A", "fields": [{"name": "b", "type": "y.B"}]}, "null"]"#,
        ),
        ("deep/b.avdl", "namespace y; schema array<B>; record B { x.A? a; }\u{1a}ignored"),
    ];
    assert_mentions(
        json_of(&files, "y.B"),
        &[
            r#"["null",{"type":"record","name":"A","namespace":"x","fields":[{"name":"b","type":"y.B"}]}]"#,
        ],
    );
    assert_eq!(
        load(&files).unwrap().schemas().map(|schema| schema.root().to_string()).collect::<Vec<_>>(),
        ["union {x.A, null}", "array<y.B>"]
    );
}

#[test]
fn definitions_that_differ_in_docs_and_aliases_merge_in_any_order() {
    let first = r#"/** Short. */ @aliases(["Z"]) record R { /** Field. */ int a; }"#;
    let second = r#"/** Much longer. */ @aliases(["Y"]) record R { int @aliases(["b"]) a; }"#;
    let expected = r#"{"type":"record","name":"R","doc":"Much longer.","fields":[{"name":"a","type":"int","doc":"Field.","aliases":["b"]}],"aliases":["Y","Z"]}"#;
    assert_eq!(json_of(&[("1.avdl", first), ("2.avdl", second)], "R"), expected);
    assert_eq!(json_of(&[("1.avdl", second), ("2.avdl", first)], "R"), expected);
}

#[test]
fn a_scale_of_zero_is_the_same_as_none() {
    let json = r#"{"type":"record","name":"R","fields":[{"name":"a","type":{"type":"bytes","logicalType":"decimal","precision":4}}]}"#;
    assert_eq!(json_of(&[("a.avsc", json), ("b.avdl", "record R { decimal(4) a; }")], "R"), json);
}

#[test]
fn a_type_with_no_namespace_stays_apart_from_its_namesake() {
    let json = r#"{"type":"record","name":"R","namespace":"a","fields":[{"name":"x","type":{"type":"fixed","name":"F","namespace":"","size":1}},{"name":"y","type":"F"},{"name":"z","type":{"type":"fixed","name":"F","size":2}},{"name":"v","type":"F"},{"name":"w","type":".F"}]}"#;
    let schema = Schema::parse(json).unwrap();
    let types: Vec<_> = schema
        .definitions()
        .get("a.R")
        .unwrap()
        .fields()
        .iter()
        .map(|field| field.ty.to_string())
        .collect();
    assert_eq!(types, ["F", "F", "a.F", "a.F", "F"]);
    assert_eq!(schema.to_string(), json);
}

#[test]
fn nesting_is_refused_before_the_stack_ends() {
    let nest = |open: &str, close: &str, depth| {
        format!(r#"{}"int"{}"#, open.repeat(depth), close.repeat(depth))
    };
    let records = |count, arrays| {
        let wrap = |inner: String, index| {
            let inner = format!(
                "{}{inner}{}",
                r#"{"type":"array","items":"#.repeat(arrays),
                "}".repeat(arrays)
            );
            format!(
                r#"{{"type":"record","name":"R{index}","fields":[{{"name":"f","type":{inner}}}]}}"#
            )
        };
        (0..count).fold(r#""int""#.to_owned(), wrap)
    };
    on_small_stack(|| {
        for deepest in [
            records(333, 0),
            records(14, 64),
            format!(r#"{{"type":"int","x":{}}}"#, nest("[", "]", 999)),
        ] {
            assert_eq!(Schema::parse(&deepest).unwrap().to_string(), deepest);
        }
        assert_mentions(Schema::parse(&records(334, 0)).unwrap_err(), &["more than 1000 levels"]);
        assert_mentions(Schema::parse(&records(1, 65)).unwrap_err(), &["more than 64 levels"]);
        assert_mentions(
            Schema::parse(&nest("[", "]", 1_000_000)).unwrap_err(),
            &["more than 1000 levels"],
        );
        let idl = format!("record R {{ {} f; }}", nest("array<", ">", 100_000));
        assert_mentions(
            load(&[("a.avdl", &idl)]).unwrap_err(),
            &["more than 64 levels", "a.avdl:1:"],
        );

        let chain: String = (0..5000)
            .map(|index| format!("record R{index} {{ R{}? f; }}", (index + 1) % 5000))
            .collect();
        assert_eq!(json_of(&[("a.avdl", &chain)], "R0").matches("record").count(), 5000);
    });
}

#[test]
fn a_doc_comment_that_is_dropped_gets_a_warning() {
    let idl = "/** 1 */ namespace a;
        /** 2 */ /** Kept */ record R {
          /** 3 */ int /** Kept */ a;
          /** Kept */ int /** Kept */ b, c; /** 4 */
        }
        /** Kept */ @x(1) /** 5 */ enum E { /** 6 */ A } /**/ /* Plain */
        /** 7 */";
    let warnings = load(&[("a.avdl", idl)]).unwrap().warnings();
    let mut lines: Vec<_> = warnings.iter().map(|it| it.split(':').nth(1).unwrap()).collect();
    lines.sort_unstable();
    assert_eq!(lines, ["1", "2", "3", "4", "6", "6", "7"]);
    assert_mentions(&warnings[0], &["doc comment", "dropped"]);
}
