//! A column has one spelling, and its cells keep what was written.

use avro_data::csv::Options;

use crate::{assert_refused, infer, load, with};

/// A table of one column `v`, with a second so that cells can be quoted or empty.
fn column(cells: &[&str]) -> String {
    let filler = "x".repeat(if cells.len() > 100 { 500 } else { 1 });
    String::from_iter(
        ["v;x\n".into()].into_iter().chain(cells.iter().map(|it| format!("{it};{filler}\n"))),
    )
}

fn values(json: &str) -> Vec<String> {
    let records = serde_json::Deserializer::from_str(json).into_iter::<serde_json::Value>();
    records.map(|record| record.unwrap()["v"].to_string().replace('"', "")).collect()
}

#[test]
fn text_keeps_its_spaces_unless_they_are_part_of_the_separator() {
    let options = || with("string? v; int n;");
    for (options, text, value) in [
        (options(), "n,v\n 1 , a ", " a "),
        (options(), "n,v\n1, ", " "),
        (options(), "n, v\n1, a ", "a"),
        (options(), "\"n\", \"v\"\n1, \" a \"", " a "),
        (options(), "n,\" v\"\n1, a", " a"),
        (options().trim(), "n,v\n1,\" a \"", "a"),
        (options().no_trim(), "n, v\n1, a", " a"),
    ] {
        assert_eq!(values(&load(options, text).unwrap()), [value], "{text}");
    }
}

#[test]
fn a_quoted_cell_is_null_only_where_it_cannot_be_text() {
    let text = column(&["\"\"", "", "\"NA\"", "NA"]);
    let loaded = |fields| values(&load(with(fields).null("NA"), &text).unwrap());
    assert_eq!(loaded("string? v;"), ["", "null", "NA", "null"]);
    assert_eq!(loaded("int? v;"), ["null"; 4]);
    let inferred = |cells| values(&infer(Options::new(), &column(cells)).unwrap());
    assert_eq!([inferred(&["a", "\"\""]), inferred(&["1", "\"\""])], [["a", ""], ["1", "null"]]);
}

/// The cell that decides is next to the first, or many chunks after it.
fn near_and_far(first: &str, decider: &str) -> impl Iterator<Item = (usize, Options, String)> {
    [(1, 1), (2_000, 1), (2_000, 3)].into_iter().map(move |(count, threads)| {
        let text = column(&[vec![first; count], vec![decider]].concat());
        (count, Options::new().threads(threads), text)
    })
}

#[test]
fn any_cell_of_a_column_settles_the_others() {
    for (ty, first, decider, value) in [
        ("date", "03/04/2026", "25/04/2026", "2026-04-03"),
        ("date?", "03/04/2026", "04/25/2026", "2026-03-04"),
        ("double", "1,234", "12.5", "1234.0"),
        ("double", "1.234", "12,5", "1234.0"),
        ("long", "$1,234", "$1,234,567", "1234"),
    ] {
        for (count, options, text) in near_and_far(first, decider) {
            let given = load(options.clone().schema(&crate::schema(&format!("{ty} v;"))), &text);
            for loaded in [given, infer(options, &text)].map(|json| values(&json.unwrap())) {
                assert!(loaded.len() == count + 1 && loaded[..count].iter().all(|it| it == value));
            }
        }
    }
    let unsettled = column(&["03/04/2026", "05/05/2026"]);
    assert_refused(load(with("date v;"), &unsettled), &["line 2", "--date-order"]);
    let error = Options::new().infer("R", unsettled.as_bytes()).unwrap_err();
    assert_refused(Err(error.to_string()), &["line 2", "--date-order"]);
}

#[test]
fn a_second_spelling_is_refused_or_makes_the_column_text() {
    for (ty, first, other, cause) in [
        ("double", "100,200,300", "7,8", "other decimal mark"),
        ("double", "7.5", "7,8", "other decimal mark"),
        ("date", "04/25/2026", "25/04/2026", "other way round"),
        ("double", "$5", "5 €", "another currency"),
    ] {
        for (count, options, text) in near_and_far(first, other) {
            let given = load(options.clone().schema(&crate::schema(&format!("{ty} v;"))), &text);
            assert_refused(given, &[&format!("line {}:", count + 2), other, cause]);
            let inferred = options.infer("R", text.as_bytes()).unwrap();
            assert_refused(Err(inferred.notes.concat()), &["v is text", other, cause]);
            assert_eq!(
                values(&load(inferred.options, &text).unwrap())[count - 1..],
                [first, other]
            );
        }
    }
    let units = column(&["1772111010", "1767225600000"]);
    assert_refused(load(with("timestamp_ms v;"), units), &["line 3", "another unit"]);
}

#[test]
fn what_inference_accepts_also_loads() {
    let cells = [
        "",
        "\"\"",
        " ",
        "1",
        "12E3",
        "007",
        "2.5",
        "7,8",
        "1,234",
        "1.234",
        "1.000",
        "1,234,567",
        "1.234.567",
        "$5",
        "5 €",
        "(5)",
        "(5.00)",
        "NaN",
        "4.00638E+12",
        "9007199254740993",
        "1e999",
        "true",
        "2026-03-04",
        "03/04/2026",
        "25/04/2026",
        "04/25/2026",
        "25/12/26",
        "1.2.10",
        "4 Mar 2026",
        "10:00",
        "24:00",
        "25:00",
        "2026-03-04 10:00",
        "2026-10-25 02:30",
        "2026-03-04T10:00Z",
        "03/04/2026 10:00 UTC",
        "x",
    ];
    let (mut random, mut loaded) = (fastrand::Rng::with_seed(4), 0);
    for _ in 0..6000 {
        let chosen: Vec<_> =
            (0..random.usize(1..4)).map(|_| random.choice(cells).unwrap()).collect();
        let text = column(&chosen).replace(';', ["\t", ";"][random.usize(..2)]);
        let options = Options::new().last_row(avro_data::csv::Treatment::Keep);
        let options =
            if random.bool() { options } else { options.time_zone("Europe/Oslo").unwrap() };
        match options.infer("R", text.as_bytes()) {
            Ok(inferred) => loaded += values(&load(inferred.options, &text).expect(&text)).len(),
            Err(error) => assert_refused(Err(error.to_string()), &["is ambiguous"]),
        }
    }
    assert!(loaded > 10_000, "{loaded}");
    let inferred = |cells| values(&infer(Options::new(), &column(cells)).unwrap());
    assert_eq!(
        [inferred(&["12E3", "7"]), inferred(&["1e3", "2.5"])],
        [["12E3", "7"], ["1000.0", "2.5"]]
    );
}

#[test]
fn a_date_format_guesses_no_century_and_no_order() {
    let loaded = |formats: &[&str], cells| {
        let add = |options: Options, format: &&str| options.date_format(format).unwrap();
        load(formats.iter().fold(with("date v;"), add), column(cells))
    };
    let years = &["25/12/2026", "26/12/26"];
    assert_refused(loaded(&["%d/%m/%Y"], years), &["line 3", "two digits"]);
    assert_eq!(
        values(&loaded(&["%d/%m/%Y", "%d/%m/%y"], years).unwrap()),
        ["2026-12-25", "2026-12-26"]
    );
    assert_refused(
        loaded(&["%d/%m/%Y", "%m/%d/%Y"], &["03/04/2026"]),
        &["line 2", "read it differently"],
    );
}

#[test]
fn what_only_looks_like_a_date_is_not_refused() {
    for cells in [&["20-45-77", "40-47-84"], &["10.15.17", "20.10.21"]] {
        assert_eq!(values(&infer(Options::new(), &column(cells)).unwrap()), cells);
    }
    for odd in ["9999123123", "9999999999", "2026030425", "2026000000", "8888888888"] {
        let loaded = load(with("timestamp_ms v;"), column(&["2026030410", odd]));
        assert_refused(loaded, &["line 2", "a date and an hour"]);
    }
    for (_, options, text) in near_and_far("1901010110", "1901770000") {
        let loaded = load(options.schema(&crate::schema("timestamp_ms v;")), &text).unwrap();
        assert!(values(&loaded)[0].starts_with("2030-03-29T"), "{loaded:.60}");
    }
}
