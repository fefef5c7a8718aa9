//! Folders and globs as inputs.

use apache_avro::Codec;

use crate::{Desk, assert_holds, file_of};

fn desk_with(files: &[(&str, i32)]) -> Desk {
    let desk = Desk::new();
    files.iter().for_each(|&(path, count)| desk.write(path, file_of(0..count, 10, Codec::Null)));
    desk
}

#[test]
fn a_folders_partitions_are_part_of_it() {
    let desk = desk_with(&[
        ("hive/id=1/_k=a/a.avro", 1),
        ("hive/id=2/b.avro", 2),
        ("hive/_temporary/c.avro", 4),
        ("days/2026/03/a.avro", 8),
        ("flat/a.avro", 16),
        ("flat/b.avro", 32),
        ("flat/old/a.avro", 64),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("2026", desk.0.path().join("days/latest")).unwrap();
    desk.prints("dataset add set --partition-by id notes.avro");
    for (inputs, count) in [
        ("hive", 3),
        ("hive/*", 3),
        ("days", 8),
        ("flat", 48),
        ("flat/*", 48),
        ("flat/[^a].avro", 32),
        ("set", 25),
        ("set/id=3", 1),
    ] {
        assert_eq!(desk.prints(&format!("count {inputs}")), format!("{count}\n"), "{inputs}");
    }
    assert!(String::from_utf8_lossy(&desk.run("count flat", "").stderr).contains("flat/old"));
}

#[test]
fn a_column_that_is_only_in_a_folders_name_is_not_lost() {
    let desk = desk_with(&[
        ("hive/country=NO/a.avro", 2),
        ("hive/country=SE/x/a.avro", 0),
        ("hive/country=SE/y/a.avro", 0),
        ("own/ID=0/a.avro", 1),
    ]);
    for words in [
        "dataset add set hive",
        "dataset add set hive/*/*.avro",
        "cat hive o",
        "concat hive o",
        "concat hive/* o",
    ] {
        desk.refuses(words, "", &["a.avro", "column country"]);
    }
    desk.prints("concat hive/country=SE/x hive/country=SE/y o");
    desk.prints("dataset add set --ignore-folders hive");
    desk.prints("dataset add set own");
    assert_eq!(desk.prints("count set"), "3\n");
    assert_holds(&desk.pipe("concat hive/*/*.avro -", ""), 0..2);
}
