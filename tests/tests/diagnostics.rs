//! What users are told about mistakes in their schemas.

use avro_tests::{assert_mentions, load};

fn refusal(name: &str, text: &str) -> String {
    load(&[(name, text)]).unwrap_err()
}

#[test]
fn an_error_looks_like_rustcs() {
    let expected = "\
error: unknown type `shop.Adress` in field `home` of `shop.Customer`
 --> a.avdl:3:19
  |
3 | record Customer { Adress home; }
  |                   ^^^^^^ not defined in any file
  |
  = help: did you mean `shop.Address`?";
    for line_end in ["\n", "\r\n", "\r"] {
        let text = "namespace shop;\nrecord Address {}\nrecord Customer { Adress home; }\n";
        assert_eq!(refusal("a.avdl", &text.replace('\n', line_end)), expected);
    }
}

#[test]
fn one_run_reports_every_mistake_and_no_echoes() {
    let error = load(&[
        ("a.avdl", "protocol P {\n  record A {\n    int x\n    array<int y;\n    strng z;\n  }\n  recrod B {}\n  record C { Broken b; }\n}"),
        ("b.avsc", r#"{"type": "record", "name": "Broken", "fields": [],}"#),
        ("c.avsc", r#"{"type": "record", "name": "D", "fields": [{"name": "a", "tpye": "int"}, {"name": "b", "type": null}]}"#),
    ])
    .unwrap_err();
    let places: Vec<_> =
        error.lines().filter_map(|line| line.trim().strip_prefix("--> ")).collect();
    assert_eq!(
        places,
        [
            "a.avdl:3:10",
            "a.avdl:4:15",
            "a.avdl:5:5",
            "a.avdl:7:3",
            "b.avsc:1:50",
            "c.avsc:1:44",
            "c.avsc:1:96"
        ]
    );
    assert_mentions(
        error,
        &["add `;`", "`string`?", "`record`?", "remove the comma", "\"tpye\"", "found 7 errors"],
    );
}

#[test]
fn each_broken_rule_is_named() {
    let cases: [(&str, &[&str]); 17] = [
        ("record R { int a; long a; }", &["`R` has two fields called `a`", "first here"]),
        ("enum E { A, OFF-PEAK }", &["symbol `OFF-PEAK` of `E`", "illegal character `-`", "1:13"]),
        ("enum E { RED } = REDD;", &["not a symbol", "`RED`?"]),
        ("@namespace(\"a.1b\") record R {}", &["leading digit"]),
        ("record int {}", &["name of a primitive"]),
        (
            "record R { union { null, int? } a; }",
            &["may not directly contain a union", "field `a` of `R`"],
        ),
        ("record R { union { int, date } a; }", &["two branches of type `int`"]),
        (
            "record R { int? a = \"null\"; }",
            &["field `a` of `R`", "union {int, null}", "without quotes"],
        ),
        ("record R { int a = 2147483648; }", &["not of type `int`"]),
        ("record S { int x; } record R { S a = {}; }", &["lacks field `x` of `S`"]),
        ("record R { array<int>? a; }", &["write `union {null, array<int>}`"]),
        ("record R { @x(1) R a; }", &["cannot be annotated"]),
        ("fixed F(-1);", &["expected a size in bytes"]),
        ("protocol P { int f() oneway; }", &["one-way message `f`"]),
        ("protocol P { record R {} void f() throws R; }", &["throws `R`, which is not an error"]),
        ("protocol P { import idl \"b.avdl\"; }", &["cannot find `b.avdl`", "`a.avdl`?"]),
        ("record R { int a; /* open", &["comment has no end"]),
    ];
    for (text, parts) in cases {
        assert_mentions(refusal("a.avdl", text), parts);
    }
}

#[test]
fn a_conflict_shows_both_definitions() {
    let cases = [
        (
            "record R { int a; }",
            "record R { long a; }",
            "field `a` is `long` in one and `int` in the other",
        ),
        ("record R { int a = 1; }", "record R { int a; }", "the default of field `a`"),
        ("record R { int a; }", "record R { int a, b; }", "field 2 is `b`"),
        ("record R { decimal(4, 1) a; }", "record R { decimal(4, 2) a; }", "`decimal(4, 2)`"),
        ("@k(1) record R {}", "record R {}", "property \"k\""),
        ("record R {}", "error R {}", "its kind"),
        ("enum R { A, B }", "enum R { B, A }", "symbol 1"),
        ("fixed R(1);", "fixed R(2);", "its size"),
        ("protocol P { int f(); }", "protocol P { long f(); }", "`P.f`"),
    ];
    for (first, second, difference) in cases {
        assert_mentions(
            load(&[("a.avdl", first), ("b.avdl", second)]).unwrap_err(),
            &[difference, "a.avdl:1:", "b.avdl:1:", first, second],
        );
    }
}

#[test]
fn what_maven_builds_is_only_a_warning() {
    let cases = [
        (
            "fixed F(4); record R { F pin = \"ab\"; }",
            "a.avdl:1:32: the default of field `pin` of `R` is ignored",
        ),
        ("enum E { A } record R { E e = \"B\"; }", "`B` is not a symbol"),
        ("record R { uuid id = \"\"; }", "is not a UUID"),
        ("record R { bytes b = \"\\u0100\"; }", "is not one byte"),
        ("record R { union { R, null } r = {}; }", "refers to itself"),
        ("record R { @logicalType(\"date\") long d; }", "`date` goes on an int"),
        ("fixed F(1); fixed F(1);", "defined twice"),
        ("protocol P { int f(); long f(); }", "replaces an earlier one"),
    ];
    for (text, warning) in cases {
        let warnings = load(&[("a.avdl", text)]).unwrap().warnings();
        assert_eq!(warnings.len(), 1, "{text}");
        assert_mentions(&warnings[0], &[warning]);
    }
}

#[test]
fn damaged_text_never_panics() {
    let samples = [
        ("a.avdl", include_str!("../schemas/desk.avdl")),
        ("a.avdl", include_str!("../schemas/defaults.avdl")),
        ("a.avsc", include_str!("../schemas/names.avsc")),
    ];
    let mut rng = fastrand::Rng::with_seed(2);
    for (name, text) in samples.into_iter().cycle().take(900) {
        let mut damaged: Vec<_> = text.chars().collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..damaged.len());
            match rng.u8(..8) {
                0 => damaged.truncate(at + 1),
                _ => {
                    damaged[at] = rng
                        .choice([
                            '{', '}', '"', '\\', ';', '@', '`', 'é', '\n', '/', '*', '<', '\t',
                            '\u{1a}',
                        ])
                        .unwrap()
                }
            }
        }
        if let Err(error) = load(&[(name, &String::from_iter(damaged))]) {
            assert_mentions(error, &[&format!("--> {name}:")]);
        }
    }
}
