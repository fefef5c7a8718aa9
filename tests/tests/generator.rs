//! `avro_build::Config`, as a build script uses it.

use std::fs;
use std::time::SystemTime;

use avro_build::Config;
use avro_tests::{assert_mentions, folder, on_small_stack};

#[test]
fn the_output_is_the_reviewed_one() {
    let code =
        Config::new().generate(["../schemas/tweet.avsc", "../schemas/twitter.avdl"]).unwrap().code;
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        fs::write("golden/twitter.rs", &code).unwrap();
    }
    assert_eq!(
        code,
        fs::read_to_string("golden/twitter.rs").unwrap().replace("\r\n", "\n"),
        "UPDATE_GOLDEN=1 accepts a change"
    );
}

#[test]
fn neither_the_order_nor_the_names_of_files_matter() {
    let texts = [
        "namespace n; record B { union { A, int } x; }",
        "namespace n; record A {} record a {}",
        "record Z {}",
    ];
    let generate = |names: [&str; 3]| {
        let root = folder(&[(names[0], texts[0]), (names[1], texts[1]), (names[2], texts[2])]);
        Config::new().generate(names.map(|name| root.path().join(name))).unwrap().code
    };
    assert_eq!(
        generate(["1.avdl", "2.avdl", "3.avdl"]),
        generate(["z.avdl", "m/n.avdl", "a.avdl"])
    );
}

#[test]
fn the_output_is_rewritten_only_when_it_changes() {
    let root = folder(&[("in/a.avdl", "fixed F(1);")]);
    let out = root.path().join("out/types.rs");
    let compile = || Config::new().out_file(&out).compile([root.path().join("in")]).unwrap();
    let is_untouched = || fs::metadata(&out).unwrap().modified().unwrap() == SystemTime::UNIX_EPOCH;
    compile();
    fs::File::options()
        .write(true)
        .open(&out)
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    compile();
    assert!(is_untouched());
    fs::write(root.path().join("in/a.avdl"), "fixed F(2);").unwrap();
    compile();
    assert!(!is_untouched());
}

#[test]
fn excludes_match_files_and_folders() {
    let root = folder(&[
        ("a.avdl", "fixed A(1);"),
        ("drafts/b.avdl", "?"),
        ("x/y/c_old.avsc", "?"),
        ("x/drafts/d.avdl", "fixed D(1);"),
    ]);
    for drafts in ["drafts", "drafts/", "drafts/**", "./drafts/*.avdl"] {
        let code = Config::new()
            .exclude(drafts)
            .exclude("**/*_old.avsc")
            .generate([root.path()])
            .unwrap()
            .code;
        assert_mentions(code, &["pub struct A(", "pub struct D("]);
    }
    assert_mentions(
        Config::new().exclude("a**").generate([root.path()]).unwrap_err(),
        &["not a valid glob"],
    );
}

#[test]
fn missing_and_empty_inputs_are_errors() {
    let root = folder(&[("notes.txt", "")]);
    assert_mentions(
        Config::new().generate([root.path().join("shcemas")]).unwrap_err(),
        &["cannot read", "shcemas"],
    );
    assert_mentions(Config::new().generate([root.path()]).unwrap_err(), &["found no .avsc"]);
}

#[test]
fn debug_shows_what_display_shows() {
    let root = folder(&[("a.avsc", "{")]);
    let error = Config::new().generate([root.path()]).unwrap_err();
    assert_eq!(format!("{error:?}"), error.to_string());
    assert_mentions(error, &["a.avsc:1:2", "^"]);
}

#[test]
fn a_default_that_is_ignored_becomes_a_parameter() {
    let root = folder(&[("a.avdl", "enum E { A } record R { E belt = \"B\"; }")]);
    let generated = Config::new().generate([root.path()]).unwrap();
    assert_mentions(generated.code, &["pub fn new(belt: E)"]);
    assert_mentions(&generated.warnings[0], &["`belt`"]);
}

#[test]
fn the_deepest_schemas_generate_on_a_small_stack() {
    let nested = format!(
        "{}int{} f = {}1{};",
        "array<".repeat(64),
        ">".repeat(64),
        "[".repeat(64),
        "]".repeat(64)
    );
    let chain: String =
        (0..1000).map(|index| format!("record R{index} {{ R{} f; }}", index + 1)).collect();
    let text = format!("namespace {}a; {chain} record R1000 {{ {nested} }}", "a.".repeat(63));
    let root =
        folder(&[("a.avdl", &text), ("b/b.avdl", &format!("record {}R {{}}", "a.".repeat(65)))]);
    let generated = on_small_stack(|| Config::new().exclude("b").generate([root.path()])).unwrap();
    assert_mentions(&generated.warnings[0], &["`R0`", "recursion_limit"]);
    assert_mentions(
        Config::new().generate([root.path().join("b")]).unwrap_err(),
        &["more than 64 segments", "b.avdl:1:8"],
    );
}

#[test]
fn output_grows_in_step_with_the_schemas() {
    let size = |count: usize| {
        let common: String =
            (1..count).map(|n| format!("record R{n} {{ R{} a = {{}}; }}", (n - 1) % 9)).collect();
        let mut files =
            vec![("common.avdl".to_owned(), format!("record R0 {{ int a = 1; }} {common}"))];
        files.extend((0..count).map(|n| {
            (
                format!("{n}.avdl"),
                format!("protocol P{n} {{ import idl \"common.avdl\"; R{n} get(); }}"),
            )
        }));
        let root =
            folder(&files.iter().map(|(name, text)| (&name[..], &text[..])).collect::<Vec<_>>());
        Config::new().generate([root.path()]).unwrap().code.len()
    };
    assert!(size(200) < 11 * size(20));
}

#[test]
fn a_chain_that_rustc_would_refuse_is_warned_of() {
    let warnings = |text: String| {
        Config::new().generate([folder(&[("a.avdl", &text)]).path()]).unwrap().warnings.len()
    };
    let ring = |count| {
        (0..count).map(|n| format!("record R{n} {{ R{}? next; }}", (n + 1) % count)).collect()
    };
    assert_eq!((warnings(ring(30)), warnings(ring(65))), (0, 1));
    let spokes: Vec<_> = (0..130).map(|n| format!("S{n}")).collect();
    let records: String =
        spokes.iter().map(|name| format!("record {name} {{ Hub hub; }}")).collect();
    assert_eq!(
        warnings(format!("{records} record Hub {{ union {{ {} }} spoke; }}", spokes.join(","))),
        0
    );
}
