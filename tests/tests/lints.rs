//! The lints.

use avro_build::{Config, Level, Lint};
use avro_tests::{assert_mentions, folder, without_folder};

fn found(lint: Lint, idl: &str) -> Vec<String> {
    let folder = folder(&[("a.avdl", idl)]);
    let warnings = Config::new().lint(lint, Level::Warn).check([folder.path()]).unwrap().warnings;
    warnings.iter().map(|warning| without_folder(warning, folder.path())).collect()
}

#[test]
fn each_lint_finds_its_fault_and_passes_the_rest() {
    let wide = "union { null, int, long, float, double, string";
    let cases = [
        (
            Lint::MissingDocs,
            "/** A. */ record R { /** B. */ int a;\n int b; }",
            "field b of R has no doc",
        ),
        (
            Lint::MissingDefault,
            "record R { int a = 1; int? c;\n int b; }",
            "field b of R has no default",
        ),
        (
            Lint::OptionalWithoutNullDefault,
            "record R { int? a = null; int c;\n int? b = 1; }",
            "field b",
        ),
        (Lint::EnumWithoutDefault, "enum A { X } = X;\n enum B { X }", "enum B"),
        (
            Lint::WideUnion,
            &format!("record R {{ {wide} }} a;\n {wide}, bytes }} b; }}"),
            "6 branches",
        ),
        (
            Lint::RecursiveType,
            "record A { B b; }\n record B { array<B> all; }",
            "record B holds itself",
        ),
        (
            Lint::MixedNaming,
            "record R { int id; int aB; int cD;\n int e_f; }",
            "e_f is not in camelCase",
        ),
        (
            Lint::IgnoredLogicalType,
            "record R { date a;\n @logicalType(\"day\") int b; }",
            "\"day\" is ignored",
        ),
    ];
    assert_eq!(cases.len(), Lint::ALL.len());
    for (lint, idl, fault) in cases {
        let found = found(lint, idl);
        assert_eq!(found.len(), 1, "{lint}: {found:?}");
        assert_mentions(&found[0], &["a.avdl:2:", fault, &format!("[{lint}]")]);
    }
}

#[test]
fn lints_are_off_in_a_build_until_they_are_asked_for() {
    let folder = folder(&[("a.avdl", "enum E { A }")]);
    let build = |config: Config| config.generate([folder.path()]).map(|built| built.warnings.len());
    assert_eq!(build(Config::new()).unwrap(), 0);
    assert_eq!(build(Config::new().lints(Level::Warn)).unwrap(), 2);
    assert_eq!(
        build(Config::new().lints(Level::Warn).lint(Lint::MissingDocs, Level::Allow)).unwrap(),
        1
    );
    let denied = build(Config::new().lint(Lint::EnumWithoutDefault, Level::Deny)).unwrap_err();
    assert_mentions(denied, &["a.avdl:1:6", "enum E { A }", "[enum-without-default]"]);
}
