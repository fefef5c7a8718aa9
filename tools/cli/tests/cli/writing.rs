//! The commands that make Avro data.

use crate::*;

#[test]
fn fromjson_writes_under_every_codec() {
    let desk = Desk::new();
    for codec in ["null", "deflate --level 9", "SNAPPY --level 3"] {
        let words = format!("fromjson --schema-file note.avsc --codec {codec} -");
        assert_holds(&desk.pipe(&words, json_of(0..9000)), 0..9000);
    }
    for codec in ["bzip2", "xz", "zstandard"] {
        let file = desk.pipe(
            &format!("fromjson --schema {SCHEMA} --codec {codec} --level -1 -"),
            json_of(0..9),
        );
        assert_eq!(desk.pipe("getmeta --key avro.codec -", &file), format!("{codec}\n").as_bytes());
        assert_eq!(desk.pipe("tojson -", &file), json_of(0..9).as_bytes());
    }
    desk.is_misused("fromjson -");
    desk.is_misused("fromjson --schema note.avsc -");
    desk.is_misused("fromjson --schema-file note.avsc --codec lzo -");
    desk.is_misused("fromjson --schema-file note.avsc --codec deflate --level 10 -");
}

#[test]
fn fromjson_takes_plain_json_as_people_save_it() {
    let json =
        "\u{feff}{ \"text\": \"note 0\",\r\n \"id\": 0 }\r\n\r\n{\"id\":1,\"text\":\"note 1\"}";
    let utf16 = json.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [json.as_bytes().to_vec(), utf16] {
        assert_holds(&Desk::new().pipe("fromjson --plain --schema-file note.avsc -", saved), 0..2);
    }
}

#[test]
fn fromjson_takes_an_array_of_records() {
    let (desk, words) = (Desk::new(), "fromjson --schema-file note.avsc -");
    let items = json_of(0..9000).trim_end().replace('\n', ",\n");
    assert_holds(&desk.pipe(words, format!("[\n{items}\n]\n")), 0..9000);
    assert_holds(&desk.pipe(words, "[]"), []);
    desk.refuses(words, format!("[{items}"), &["line 9000", "ends inside an array"]);
    desk.refuses(words, format!("[{}]", json_of(0..2)), &["line 2", "expected `,` or `]`"]);
}

#[test]
fn bad_json_names_its_line_and_field_and_writes_nothing() {
    let desk = Desk::new();
    let json = json_of(0..9000) + "\n{\"id\":\n\"x\"}\n";
    for command in ["fromjson", "jsontofrag"] {
        let words = format!("{command} --schema-file note.avsc -");
        assert!(desk.refuses(&words, &json, &["line 9003", "field id", "expected int"]).is_empty());
    }
}

#[test]
fn jsontofrag_writes_bare_values() {
    let desk = Desk::new();
    assert_eq!(
        desk.pipe("jsontofrag --schema-file note.avsc -", json_of(1..2)),
        b"\x02\x02\x0cnote 1"
    );
    assert_eq!(desk.pipe(r#"jsontofrag "long" -"#, "1 -2"), [2, 3]);
}

#[test]
fn fromtext_takes_any_line_end_and_keeps_the_last_line() {
    let desk = Desk::new();
    let file = desk.pipe("fromtext - -", "a\r\nb\rc\n\nlast");
    assert_eq!(values_in(&file), ["a", "b", "c", "", "last"].map(|line| Value::Bytes(line.into())));
    assert_eq!(desk.pipe("getmeta --key avro.codec -", &file), b"deflate\n");
    assert_eq!(values_in(&desk.pipe("fromtext - -", "")), []);
}

#[test]
fn random_gives_javas_records_for_a_seed() {
    let desk = Desk::new();
    desk.write("tweet.avsc", include_str!("../../../../schemas/tweet.avsc"));
    desk.prints("random --count 40 --seed 1 --schema-file tweet.avsc tweets.avro");
    assert_eq!(values_in(&desk.read("tweets.avro")).len(), 40);
    let first = r#"{"tweetId":-1155869325,"user":"wneejgdxtxrnmjrmvobhkyyjxdmc","text":"eagnf","#;
    assert!(desk.prints("tojson tweets.avro").starts_with(first));
    let unseeded = || values_in(&desk.pipe("random --count 9 --schema-file tweet.avsc -", ""));
    assert_ne!(unseeded(), unseeded());
    desk.is_misused("random --schema-file tweet.avsc -");
}

#[test]
fn random_values_are_valid_and_finite() {
    let desk = Desk::new();
    let children: String = (0..8).map(|n| format!("union {{ Tree, null }} child{n};")).collect();
    let fixed = r#"@logicalType("decimal") @precision(5) @scale(1) fixed Money(9);"#;
    let row = r#"record Row { uuid id; decimal(3, 1) small; decimal(60, 0) large; Money money; time_ms time;
        @logicalType("time-micros") long fine; @logicalType("big-decimal") bytes big; map<int> counts; }"#;
    desk.write(
        "all.avdl",
        format!("{fixed} {row} record Tree {{ {children} }} record Loop {{ Loop next; }}"),
    );
    desk.prints("idl2schemata all.avdl");
    for (name, count) in [("Row", 500), ("Tree", 2)] {
        let file =
            desk.pipe(&format!("random --count {count} --seed 7 --schema-file {name}.avsc -"), "");
        // Reading the plain form checks each logical type's range.
        let plain = desk.pipe("tojson --plain -", file);
        let again = desk.pipe(&format!("fromjson --plain --schema-file {name}.avsc -"), plain);
        assert_eq!(desk.pipe("count -", again), format!("{count}\n").as_bytes());
    }
    desk.refuses("random --count 1 --schema-file Loop.avsc -", "", &["Loop", "no value"]);
}

#[test]
fn fromjson_takes_an_output_and_can_ignore_unknown_keys() {
    let (desk, json) = (Desk::new(), r#"{"id": "0", "more": [1], "text": "note 0"}"#);
    desk.refuses(
        "fromjson --plain --schema-file note.avsc - a.avro",
        json,
        &["more", "--ignore-unknown"],
    );
    assert!(!desk.listing(".").contains(&"a.avro".into()));
    desk.pipe("fromjson --plain --ignore-unknown --schema-file note.avsc - a.avro", json);
    assert_holds(&desk.read("a.avro"), 0..1);
}
