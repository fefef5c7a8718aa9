//! The commands on schema files.

use serde_json::json;

use crate::*;

const IDL: &str = r#"@namespace("desk") protocol Desk { import idl "id.avdl"; record Card { Id id; } Card draw(); }"#;

fn with_idl() -> Desk {
    let desk = Desk::new();
    desk.write("desk.idl", IDL);
    desk.write("common/id.avdl", "namespace desk; fixed Id(2);");
    desk
}

#[test]
fn idl_writes_a_protocol_or_a_main_schema() {
    let desk = with_idl();
    let printed = desk.prints("idl --import-dir common desk.idl");
    let protocol: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(protocol["types"][0], json!({"type": "fixed", "name": "Id", "size": 2}));
    assert_eq!(protocol["messages"]["draw"], json!({"request": [], "response": "Card"}));
    desk.pipe("idl --useJavaCC --import-dir common - desk.avpr", IDL);
    assert_eq!(desk.text("desk.avpr"), printed);
    assert_eq!(
        desk.pipe("idl", "schema array<int>;"),
        b"{\n  \"type\" : \"array\",\n  \"items\" : \"int\"\n}"
    );
    desk.refuses("idl desk.idl", "", &["desk.idl:1:", "id.avdl"]);
    desk.refuses("idl common/id.avdl", "", &["no protocol and no main schema"]);
    desk.is_misused("idl --import-dir common desk.idl common/id.avdl");
}

#[test]
fn idl2schemata_writes_each_type_whole() {
    let desk = with_idl();
    desk.prints("idl2schemata --import-dir common desk.idl out/new");
    assert_eq!(desk.listing("out/new"), ["Card.avsc", "Id.avsc"]);
    assert!(
        Schema::parse_str(&desk.text("out/new/Card.avsc"))
            .unwrap()
            .canonical_form()
            .contains("fixed")
    );
    desk.write("uses.avdl", r#"import schema "out/new/Id.avsc"; fixed Another(1);"#);
    desk.is_misused("idl2schemata uses.avdl out/new");
    assert_eq!(desk.listing("out/new"), ["Card.avsc", "Id.avsc"]);
    desk.pipe("idl2schemata - twins", "fixed a.Id(1); fixed b.Id(2); fixed b.Key(3);");
    assert_eq!(desk.listing("twins"), ["Key.avsc", "a.Id.avsc", "b.Id.avsc"]);
}

#[test]
fn canonical_and_fingerprint_agree_with_apache_avro() {
    let (desk, schema) = (Desk::new(), Schema::parse_str(SCHEMA).unwrap());
    desk.prints("canonical note.avsc out.json");
    assert_eq!(desk.text("out.json"), schema.canonical_form());
    let rabin = schema.fingerprint::<apache_avro::rabin::Rabin>();
    assert_eq!(desk.prints("fingerprint note.avsc"), format!("{rabin} note.avsc\n"));
    assert_eq!(
        desk.pipe("fingerprint --fingerprint MD5 -", r#""int""#),
        b"ef524ea1b91e73173d938ade36c1db32 -\n"
    );
    assert!(
        desk.pipe("fingerprint --fingerprint sha-256 -", r#""int""#)
            .starts_with(b"3f2b87a9fe7cc9b1")
    );
    desk.refuses("canonical - -", "{\n\"type\": \"lung\"}", &["standard input:2:", "lung"]);
}

#[test]
fn fingerprint_takes_versions_of_a_type_and_files_that_share_one() {
    let desk = Desk::new();
    desk.write("v2.avsc", SCHEMA.replace("int", "long"));
    desk.write("same.avsc", r#""desk.Note""#);
    let digests = |files| -> Vec<String> {
        desk.prints(&format!("fingerprint {files}")).lines().map(|line| line[..16].into()).collect()
    };
    let versions = digests("note.avsc v2.avsc");
    assert_ne!(versions[0], versions[1]);
    assert_eq!(digests("v2.avsc same.avsc"), [&*versions[1]; 2]);
}

#[test]
fn compile_writes_what_a_build_script_would() {
    let desk = Desk::new();
    let code = avro_build::Config::new().generate([desk.0.path().join("note.avsc")]).unwrap().code;
    desk.prints(
        "compile -string -encoding UTF-8 -fieldVisibility private schema note.avsc src/gen",
    );
    assert_eq!(desk.text("src/gen/avro.rs"), code);
    assert_eq!(desk.prints("compile . -"), code);
    desk.prints("compile --views note.avsc notes.rs");
    assert!(desk.text("notes.rs").contains("struct NoteRef<'a>"));
    desk.write("bad.avsc", r#"["lung", "lang"]"#);
    desk.refuses("compile schema bad.avsc out", "", &["bad.avsc:1:2", "and 1 more"]);
    assert!(!desk.listing("").contains(&"out".into()));
}

#[test]
fn compat_lists_each_breaking_change() {
    let desk = Desk::new();
    desk.write("wider.avsc", SCHEMA.replace("int", "long"));
    assert_eq!(desk.prints("compat note.avsc wider.avsc"), "");
    for mode in ["forward", "FULL"] {
        let words = format!("compat --mode {mode} note.avsc wider.avsc");
        let listed = desk.refuses(
            &words,
            "",
            &["breaking changes: 1", "wider.avsc:1:", "long cannot be read as int"],
        );
        assert!(listed.starts_with(b"error: wider.avsc:1:"));
    }
    desk.refuses("compat missing.avsc note.avsc", "", &["missing.avsc"]);
    desk.is_misused("compat note.avsc");
}

#[test]
fn lint_warns_unless_told_otherwise() {
    let desk = Desk::new();
    assert_eq!(
        desk.prints("lint note.avsc")
            .lines()
            .filter(|line| line.starts_with("warning: note.avsc:1:"))
            .count(),
        5
    );
    assert_eq!(desk.prints("lint --allow all note.avsc"), "");
    let listed = desk.refuses(
        "lint -A all -D missing-default note.avsc",
        "",
        &["field id", "[missing-default]"],
    );
    assert_eq!(String::from_utf8(listed).unwrap().lines().count(), 1);
    desk.is_misused("lint --deny typos note.avsc");
}
