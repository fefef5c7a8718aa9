//! The compatibility gate.

use avro_build::Config;
use avro_runtime::{Random, Resolver, Schema, Value};
use avro_tests::{assert_mentions, folder, random_evolution, random_schema, without_folder};

/// What breaks backward, and what breaks forward, between two IDL files.
fn breaks(old: &str, new: &str) -> [Vec<String>; 2] {
    breaks_in("avdl", old, new)
}

fn breaks_in(extension: &str, old: &str, new: &str) -> [Vec<String>; 2] {
    let names = ["old", "new"].map(|name| format!("{name}.{extension}"));
    let folder = folder(&[(&names[0], old), (&names[1], new)]);
    let [old, new] = names.map(|name| folder.path().join(name));
    [Config::new().backward_compatible_with(&old), Config::new().forward_compatible_with(&old)].map(
        |config| {
            let errors = config.check([&new]).unwrap().errors;
            errors.iter().map(|error| without_folder(error, folder.path())).collect()
        },
    )
}

#[test]
fn each_change_breaks_the_right_side_and_names_its_fix() {
    let field = |ty: &str| format!("record R {{\n {ty} f; }}");
    let plain = |old: &str, new: &str| (old.to_owned(), new.to_owned());
    let typed = |old, new| (field(old), field(new));
    for ((old, new), expected) in [
        (typed("int", "int"), ["", ""]),
        (typed("int", "long"), ["", "long cannot be read as int"]),
        (typed("array<map<long>>", "array<map<int>>"), ["long cannot be read as int", ""]),
        (typed("int", "int?"), ["", "update readers before adding a branch"]),
        (typed("union { int, string }", "int"), ["keep the branch", ""]),
        (typed("decimal(9, 2)", "decimal(9, 3)"), ["scales differ", "scales differ"]),
        (typed("bytes", "string"), ["may not be text", ""]),
        (typed("string", "uuid"), ["not every value", ""]),
        (plain("record R { int a; }", "record R { int a; int b = 1; }"), ["", ""]),
        (plain("record R { int a; }", "record R { int a; int b; }"), ["add a default", ""]),
        (plain("record R { int a; int b; }", "record R { int a; }"), ["", "field b of R is gone"]),
        (plain("record R { int a; }", r#"record R { int @aliases(["a"]) b; }"#), ["", "field a"]),
        (plain("enum E { A }", "enum E { A, B }"), ["", "update readers before adding a symbol"]),
        (plain("enum E { A, B } = A;", "enum E { A, C }"), ["symbol B of E is gone", ""]),
        (plain("fixed F(1);", "fixed F(2);"), ["sizes differ", "sizes differ"]),
        (plain("fixed F(1);", "fixed G(1);"), ["fixed F is gone", ""]),
        (plain("fixed F(1);", r#"@aliases(["F"]) fixed G(1);"#), ["", "first give readers"]),
        (
            plain("record A { int n; } record R { A a; }", "record B { int n; } record R { B a; }"),
            ["add the old name as an alias", "keep the name"],
        ),
        (plain("fixed a.F(1); fixed b.F(2);", "fixed b.F(2);"), ["fixed a.F is gone", ""]),
        (
            plain("protocol P { void a(); }", "protocol P { void b(); }"),
            ["message a of P is gone", ""],
        ),
        (
            plain("protocol P { void a(); }", "protocol P { void a(int n); }"),
            ["field n of message a", ""],
        ),
        (
            plain("protocol P { void a(); }", "protocol P { void a() oneway; }"),
            ["one-way", "one-way"],
        ),
        (
            plain("protocol P { void a(); }", "protocol P { error E {} void a() throws E; }"),
            ["", "errors of message a"],
        ),
    ] {
        for (found, expected) in breaks(&old, &new).iter().zip(expected) {
            assert_eq!(found.len(), usize::from(!expected.is_empty()), "{old} to {new}: {found:?}");
            assert_mentions(found.concat(), &[expected]);
        }
    }
}

#[test]
fn schemas_that_have_no_name_are_compared_too() {
    let [backward, forward] = breaks_in("avsc", r#"["null", "int"]"#, r#""long""#);
    assert_mentions(backward.concat(), &["null cannot be read as long"]);
    assert_mentions(forward.concat(), &["long cannot be read as union {null, int}"]);
}

#[test]
fn the_build_fails_at_the_line_that_breaks_any_released_version() {
    let folder = folder(&[
        ("released/1/a.avdl", "record R { int a; }"),
        ("released/2/a.avdl", "record R { int a; int b = 0; }"),
        ("good/a.avdl", "record R { long a; int b = 0; }"),
        ("bad/a.avdl", "record R {\n  int a;\n  int b;\n}"),
    ]);
    let [released, good, bad] = ["released", "good", "bad"].map(|name| folder.path().join(name));
    let config = Config::new().backward_compatible_with(&released);
    assert!(config.generate([&good]).unwrap().inputs.contains(&released));
    let error = without_folder(&config.generate([&bad]).unwrap_err().to_string(), folder.path());
    assert_mentions(
        error,
        &["data of released/1 breaks", "bad/a.avdl:3:7", "int b;", "help: add a default"],
    );
    assert!(Config::new().fully_compatible_with(&released).generate([&good]).is_err());
    let missing = Config::new().backward_compatible_with(folder.path().join("nowhere"));
    assert_mentions(missing.generate([&good]).unwrap_err(), &["nowhere"]);
}

#[test]
fn the_resolver_reads_whatever_the_gate_passes() {
    let (mut passed, mut refused) = (0, 0);
    for seed in 0..300 {
        let base = random_schema::record(seed);
        // Two later versions of one schema differ in every way, in both directions.
        let [first, second] = [seed, seed + 1000].map(|seed| random_evolution::evolve(&base, seed));
        for (old, new) in [(&base, &first), (&first, &second)] {
            let [old, new] = [old, new].map(ToString::to_string);
            let verdicts = breaks_in("avsc", &old, &new);
            for (breaks, pair) in verdicts.iter().zip([[&old, &new], [&new, &old]]) {
                if !breaks.is_empty() {
                    refused += 1;
                    continue;
                }
                let [writer, reader] = pair.map(|json| Schema::parse(json).unwrap());
                let resolver = Resolver::<Value>::between(&writer, &reader).unwrap();
                let mut random = Random::new(&writer, seed as i64).unwrap();
                for _ in 0..30 {
                    let read = resolver.decode(random.next_encoded().unwrap());
                    read.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                }
                passed += 1;
            }
        }
    }
    assert!(passed > 200 && refused > 200, "{passed} passed, {refused} refused");
}

#[test]
fn versions_are_never_merged_and_files_pair_by_their_paths() {
    let record = |name: &str, field: &str| {
        format!(
            r#"{{"type":"record","name":"{name}","fields":[{{"name":"{field}","type":"int"}}]}}"#
        )
    };
    let folder = folder(&[
        ("aliased/1/r.avdl", "record R { int a; }"),
        ("aliased/2/r.avdl", r#"record R { int @aliases(["b"]) a; }"#),
        ("renamed/r.avdl", "record R { int b; }"),
        ("old/x/k.avsc", r#""int""#),
        ("old/y/k.avsc", r#""string""#),
        ("old/a.avsc", &record("A", "a")),
        ("new/x/k.avsc", r#""int""#),
        ("new/y/k.avsc", r#""int""#),
        ("new/a.avsc", &record("B", "q")),
    ]);
    let forward = |old: &str, new: &str| {
        let config = Config::new().forward_compatible_with(folder.path().join(old));
        config.check([folder.path().join(new)]).unwrap().errors.len()
    };
    assert_eq!([forward("aliased/2", "renamed"), forward("aliased", "renamed")], [0, 1]);
    assert_eq!([forward("old", "old"), forward("old", "new")], [0, 2]);
}

#[test]
fn what_only_java_refuses_is_refused() {
    let backward = |old, new| breaks(old, new)[0].concat();
    for (old, new, cause) in [
        ("record R { int a, b; }", r#"record R { int @aliases(["a"]) b; }"#, "matches both"),
        (
            "record R { int a; }",
            r#"record R { int @aliases(["a"]) b; string a = ""; }"#,
            "int cannot be read as string",
        ),
        (
            "enum a.E { X } record R { a.E f; }",
            r#"@aliases(["b.E"]) enum b.G { X } record R { b.G f; }"#,
            "the names differ",
        ),
        (
            "enum a.E { X } record R { a.E? f; }",
            "enum b.E { X, Y } record R { b.E? f; }",
            "by its full name",
        ),
        (
            "record a.R { int x; }",
            r#"record b.R { int @aliases(["x"]) y = 0; }"#,
            "does not apply the field aliases",
        ),
        (
            r#"record S { int x; } record R { S s = {"x": 1}; }"#,
            r#"record S { int @aliases(["x"]) y; } record R { S s = {"y": 1}; }"#,
            "the default of field s",
        ),
        (
            "enum A { X } record R { A f; A g; }",
            r#"enum A { X } @aliases(["A"]) enum B { X } record R { A f; B g; }"#,
            "renames A here too",
        ),
        (
            "record R { int a; }",
            r#"record R { int @aliases(["a"]) b = 0; int @aliases(["b"]) c = 0; }"#,
            "renames a twice",
        ),
    ] {
        assert_mentions(backward(old, new), &[cause]);
    }
    for (old, new) in [
        ("enum a.E { X } record R { a.E? f; }", "enum b.E { X } record R { b.E? f; }"),
        // A shared record is split in two.
        (
            "record A { int x; } record R { A f; A? g; }",
            r#"@aliases(["A"]) record B { int x; } @aliases(["A"]) record C { int x; } record R { B f; C? g; }"#,
        ),
        (
            "record A { int x; } record R { A f; A g; }",
            r#"record A { int x; } @aliases(["A"]) record B { int x; } record R { A f; B g; }"#,
        ),
        // An alias holds only in the schemas that use its type.
        (
            "enum A { X } record R { A f; } record S { A g; }",
            r#"enum A { X } @aliases(["A"]) enum B { X } record R { A f; } record S { B g; }"#,
        ),
        (
            "enum A { X } enum B { Y } record R { union { A, B } f; }",
            r#"@aliases(["A"]) enum B { X } @aliases(["B"]) enum C { Y } record R { union { B, C } f; }"#,
        ),
    ] {
        assert_eq!(backward(old, new), "");
    }
}
