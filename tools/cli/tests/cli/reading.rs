//! The commands that print what a file holds.

use crate::*;

#[test]
fn getschema_needs_only_the_header() {
    let (desk, file) = (Desk::new(), file_of(0..5000, 5000, Codec::Null));
    let printed = String::from_utf8(desk.pipe("getschema -", &file[..10_000])).unwrap();
    assert!(
        printed.starts_with("{\n  \"type\" : \"record\",\n  \"name\" : \"Note\",\n"),
        "{printed}"
    );
    assert!(printed.ends_with("    \"type\" : [ \"null\", \"string\" ]\n  } ]\n}\n"), "{printed}");
    assert_eq!(desk.prints("getschema notes.avro"), printed);
    desk.refuses("getschema note.avsc", "", &["note.avsc", "not an Avro file"]);
}

#[test]
fn getmeta_prints_all_or_one() {
    let desk = Desk::new();
    let all = desk.prints("getmeta notes.avro");
    assert!(all.contains("avro.schema\t{") && all.contains("ori\\tgin\ttill 4\n"), "{all}");
    assert_eq!(
        desk.pipe("getmeta --key avro.codec -", file_of(0..1, 1, Codec::Snappy)),
        b"snappy\n"
    );
    assert_eq!(desk.prints("getmeta notes.avro --key missing"), "");
}

#[test]
fn count_adds_up_files_folders_and_globs_without_decoding() {
    let desk = Desk::new();
    let mut spoilt = desk.read("notes.avro");
    let at = position_of(&spoilt, "note 3");
    spoilt[at - 2] = 0x7f;
    desk.write("day/a.avro", &spoilt);
    desk.write("day/b.avro", file_of(0..7, 10, Codec::Snappy));
    desk.write("day/_SUCCESS", "");
    desk.write("day/.a.avro.crc", "crc");
    assert_eq!(desk.prints("count day"), "32\n");
    assert_eq!(desk.prints("count day/*.avro notes.avro"), "57\n");
    assert_eq!(desk.pipe("count -", &spoilt), b"25\n");
    desk.refuses("count night/*.avro", "", &["night/*.avro", "no file matches"]);
    assert!(
        desk.refuses("count -", &spoilt[..spoilt.len() - 1], &["standard input", "ends inside"])
            .is_empty()
    );
}

#[test]
fn info_describes_the_file_and_its_schema() {
    let (desk, file) = (Desk::new(), file_of(0..10, 4, Codec::Snappy));
    let info = String::from_utf8(desk.pipe("info -", &file)).unwrap();
    for part in [
        "codec         snappy\nblocks        3\nrecords       10\n",
        &format!("file size     {} bytes\n", file.len()),
        "uncompressed  90 bytes\n",
        "\nrecord desk.Note\n  id: int\n  text: union {null, string}\n",
    ] {
        assert!(info.contains(part), "{info}");
    }
}

#[test]
fn tojson_takes_every_spelling_of_head() {
    let desk = Desk::new();
    assert_eq!(desk.prints("tojson notes.avro"), json_of(0..25));
    for (words, count) in [
        ("--head", 10),
        ("--head=3", 3),
        ("--head 3", 3),
        ("-head 3", 3),
        ("--he 99", 25),
        ("-h 2", 2),
        ("--head --head=4", 4),
    ] {
        assert_eq!(
            desk.prints(&format!("tojson {words} notes.avro")),
            json_of(0..count),
            "{words}"
        );
    }
    assert_eq!(desk.prints("tojson --head 0 notes.avro"), "\n");
    desk.is_misused("tojson --head -1 notes.avro");
}

#[test]
fn tojson_prints_pretty_plain_and_resolved_records() {
    let desk = Desk::new();
    let pretty = "{\n  \"id\" : 0,\n  \"text\" : {\n    \"string\" : \"note 0\"\n  }\n}\n";
    assert_eq!(desk.prints("tojson --pretty --head 1 notes.avro"), pretty);
    assert_eq!(
        desk.prints("tojson --plain --head 1 notes.avro"),
        "{\"id\":0,\"text\":\"note 0\"}\n"
    );
    let reader = r#"{"type":"record","name":"Note","fields":[{"name":"id","type":"double"},{"name":"n","type":"int","default":7}]}"#;
    desk.write("reader.avsc", reader);
    for option in [&format!("--reader-schema {reader}"), "--reader-schema-file reader.avsc"] {
        assert_eq!(
            desk.prints(&format!("tojson {option} --head 1 notes.avro")),
            "{\"id\":0.0,\"n\":7}\n"
        );
    }
    desk.refuses(
        r#"tojson --reader-schema "int" notes.avro"#,
        "",
        &["notes.avro", "cannot be read as int"],
    );
}

#[test]
fn tojson_keeps_the_order_of_a_large_file_up_to_its_fault() {
    let (desk, mut file) = (Desk::new(), file_of(0..40_000, 500, Codec::Null));
    assert!(desk.pipe("tojson -", &file) == json_of(0..40_000).as_bytes());
    let at = position_of(&file, "note 30123");
    file[at] = 0xff;
    let printed = desk.refuses("tojson -", &file, &["record 30124", "field text", "UTF-8"]);
    assert!(printed == json_of(0..30_123).as_bytes());
}

#[test]
fn tojson_prints_blocks_that_are_too_large_for_its_threads() {
    let desk = Desk::new();
    let lines = format!("\"a\"\n\"{}\"\n\"c\"\n", "b".repeat(5 << 20));
    for codec in ["null", "deflate"] {
        let file = desk.pipe(&format!(r#"fromjson --codec {codec} --schema "string" -"#), &lines);
        assert!(desk.pipe("tojson -", file) == lines.as_bytes());
    }
}

#[test]
fn fragtojson_prints_each_value() {
    let desk = Desk::new();
    let fragments = b"\x00\x02\x0cnote 0\x02\x02\x0cnote 1";
    assert_eq!(
        desk.pipe("fragtojson --no-pretty --schema-file note.avsc -", fragments),
        json_of(0..2).as_bytes()
    );
    assert_eq!(desk.pipe(r#"fragtojson {"type":"array","items":"int"} -"#, [2, 2, 0]), b"[ 1 ]\n");
    assert_eq!(desk.pipe(r#"fragtojson "int" --no-pretty -"#, [2, 3]), b"1\n-2\n");
    desk.refuses(
        "fragtojson --schema-file note.avsc -",
        &fragments[..12],
        &["record 2", "field text"],
    );
    desk.refuses(r#"fragtojson "null" -"#, [0], &["take no bytes"]);
    desk.is_misused("fragtojson notes.avro");
    desk.is_misused("fragtojson --schema-file - -");
}

#[test]
fn totext_prints_a_line_for_each_record() {
    let desk = Desk::new();
    let mut writer = apache_avro::Writer::new(&Schema::Bytes, Vec::new()).unwrap();
    writer.extend([Value::Bytes(b"one".into()), Value::Bytes(vec![0xff])]).unwrap();
    desk.pipe("totext - lines.txt", writer.into_inner().unwrap());
    assert_eq!(desk.read("lines.txt"), b"one\n\xff\n");
    desk.refuses("totext notes.avro -", "", &["notes.avro", "\"bytes\""]);
}

#[test]
fn text_that_is_not_utf8_is_printed_only_if_asked() {
    let desk = Desk::new();
    let mut file = desk.read("notes.avro");
    let at = file.array_windows().position(|it| it == b"note 0").unwrap();
    file[at] = 0xe9;
    desk.refuses("tojson -", &file, &["record 1", "field text", "--lossy"]);
    let printed = String::from_utf8(desk.pipe("tojson --lossy --plain -", &file)).unwrap();
    assert!(
        printed.starts_with("{\"id\":0,\"text\":\"\u{fffd}ote 0\"}")
            && printed.lines().count() == 25
    );
}
