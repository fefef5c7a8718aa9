//! The commands that make an Avro file out of others.

use crate::*;

#[test]
fn cat_takes_ranges_and_samples_across_files() {
    let desk = Desk::new();
    desk.write("other.avro", file_of(25..40, 10, Codec::Snappy));
    let report = desk.prints("cat --offset 23 other.avro -l 4 notes.avro out.avro");
    assert_eq!(report, "List of input files:\nnotes.avro\nother.avro\n4 records written.\n");
    assert_holds(&desk.read("out.avro"), 23..27);
    assert!(desk.prints("getmeta out.avro").contains("till 4"));
    assert_holds(&desk.pipe("cat --samplerate 0.25 --limit 4 notes.avro -", ""), [0, 3, 7, 11]);
    assert_holds(&desk.pipe("cat --offset 99 notes.avro -", ""), []);
    for words in ["notes.avro", "--samplerate 2 notes.avro -", "--limit -1 notes.avro -"] {
        desk.is_misused(&format!("cat {words}"));
    }
}

#[test]
fn concat_joins_blocks_without_decoding_them() {
    let desk = Desk::new();
    desk.write("day/b.avro", file_of(30..33, 10, Codec::Null));
    desk.write("day/a.avro", file_of(25..30, 10, Codec::Null));
    desk.prints("concat notes.avro day out.avro");
    assert_holds(&desk.read("out.avro"), 0..33);
    assert_holds(&desk.pipe("concat day", ""), 25..33);
    desk.is_misused("concat day day/a.avro");

    let mut spoilt = desk.read("notes.avro");
    let at = position_of(&spoilt, "note 3");
    spoilt[at - 2] = 0x7f;
    assert_eq!(desk.pipe("count -", desk.pipe("concat - notes.avro -", spoilt)), b"50\n");
}

#[test]
fn files_that_differ_are_not_joined() {
    let desk = Desk::new();
    desk.write("codec.avro", file_of(0..1, 1, Codec::Snappy));
    desk.write("metadata.avro", file_with(0..1, 1, Codec::Null, "till 5"));
    desk.pipe("fromtext --codec null - schema.avro", "a");
    for cause in ["codec", "metadata", "schema"] {
        desk.refuses(
            &format!("concat notes.avro {cause}.avro out.avro"),
            "",
            &[&format!("{cause}.avro: its {cause}")],
        );
    }
    desk.refuses("cat notes.avro schema.avro out.avro", "", &["schema.avro: its schema"]);
    assert!(!desk.listing("").contains(&"out.avro".into()));
}

#[test]
fn recodec_keeps_records_and_metadata() {
    let desk = Desk::new();
    desk.prints("recodec --codec xz --level 1 notes.avro notes.avro");
    assert_eq!(desk.prints("getmeta --key avro.codec notes.avro"), "xz\n");
    let file = desk.pipe("recodec --codec=snappy", desk.read("notes.avro"));
    assert_holds(&file, 0..25);
    assert_eq!(apache_avro::Reader::new(&file[..]).unwrap().user_metadata()["ori\tgin"], b"till 4");
}

#[test]
fn repair_recovers_what_each_option_asks_for() {
    let desk = Desk::new();
    let mut file = desk.read("notes.avro");
    let at = position_of(&file, "note 13");
    file[at - 2] = 0x7e;
    desk.write("bad.avro", &file);
    let summary = "Recovering file: bad.avro\nFile Summary: \n  Number of blocks: 3 Number of corrupt blocks: 1\n  Number of records: 25 Number of corrupt records: 7\n";
    assert_eq!(desk.prints("repair -o report bad.avro"), format!("{summary}\n"));
    assert_eq!(
        desk.prints("repair bad.avro out.avro"),
        format!("{summary}  Number of records written 18\n\n")
    );
    assert_holds(&desk.read("out.avro"), (0..13).chain(20..25));
    assert_holds(&desk.pipe("repair -o prior bad.avro -", ""), 0..13);
    assert_holds(&desk.pipe("repair -o after bad.avro -", ""), 20..25);
    desk.is_misused("repair bad.avro");
}

#[test]
fn repair_loses_one_record_to_bad_text_and_one_block_to_a_torn_end() {
    let desk = Desk::new();
    let mut file = desk.read("notes.avro");
    let at = position_of(&file, "note 13");
    file[at] = 0xff;
    desk.write("bad.avro", &file[..file.len() - 3]);
    desk.prints("repair bad.avro new/out.avro");
    assert_holds(&desk.read("new/out.avro"), (0..13).chain(14..20));
}
