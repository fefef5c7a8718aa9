//! Rows that may not be data, and the count of what became of each.

use std::io::Write;

use avro_data::csv::{Options, Treatment};
use avro_runtime::Value;

use crate::{assert_refused, infer, load, with};

fn count(loaded: Result<String, String>) -> usize {
    loaded.unwrap().matches('{').count()
}

#[test]
fn an_empty_row_is_ambiguous_if_the_schema_could_hold_it() {
    for (fields, text) in [
        ("int? a; string? b;", "a,b\n1,x\n,\n2,y"),
        ("string a; string b;", "a,b\n1,x\n,\n2,y"),
        ("int? a; int? b;", "a,b\n1,2\n\"\",\"\"\n3,4"),
        ("int? a;", "a\n1\n\n2"),
    ] {
        assert_refused(load(with(fields), text), &["line 3", "--empty-rows"]);
        let treated = |treatment| count(load(with(fields).empty_rows(treatment), text));
        assert_eq!([Treatment::Keep, Treatment::Skip].map(treated), [3, 2], "{text}");
    }
    assert_refused(load(with("int? a; int? b;").no_header(), ",\n"), &["line 1", "--empty-rows"]);
    for (fields, text, records) in [
        ("int a; string? b;", "a,b\n1,x\n,\n\"\",\"\"\n", 1),
        ("int? a; int? b;", "a,b\n1,2\n\n", 1),
        ("string a;", "a\nx\n\n", 1),
        ("int? a;", "a\n1\n\"\"\n", 2),
        ("string a; string b;", "a,b\nx,y\n\"\",\"\"\n", 2),
    ] {
        assert_eq!(count(load(with(fields), text)), records, "{text}");
    }
}

#[test]
fn with_no_schema_it_is_ambiguous_if_every_column_has_gaps() {
    let gaps = "a,b\n1,\n,\n,x\n";
    assert_refused(infer(Options::new(), gaps), &["line 3", "--empty-rows"]);
    assert_eq!(count(infer(Options::new().empty_rows(Treatment::Keep), gaps)), 3);
    assert_eq!(count(infer(Options::new(), "a,b\nx,p\n\"\",\"\"\n")), 2);
    assert_eq!(infer(Options::new(), "a,b\nx,\n,\n").unwrap(), r#"{"a":"x","b":null}"#);
}

#[test]
fn a_last_row_that_totals_the_others_is_ambiguous() {
    let long = format!("{:0>99},2.25,3\n", "x").repeat(9_000);
    for (rows, last, records) in [
        ("1,10.5,2\n2,20,3\n", "Total,30.5,5", 2),
        ("1,10.5,2\n2,20,3\n", ",30.5,5", 2),
        ("a,1,2\nb,2,3\nc,4,1\nd,5,5\n", "all,12,11", 4),
        ("a,10,2\nb,20,4\n", ",30,3", 2),
        ("a,10,2\nb,20,4\n", "All,30,3", 2),
        (&long, "Grand total:,20250,", 9_000),
    ] {
        let text = format!("id,price,n\n{rows}{last}\n\n");
        let schema = crate::schema("string? id; double price; int? n;");
        for is_given in [true, false] {
            let options = Options::new();
            let run = |options: Options| {
                if is_given { load(options.schema(&schema), &text) } else { infer(options, &text) }
            };
            assert_refused(run(options.clone()), &[&format!("line {}", records + 2), "--last-row"]);
            assert_eq!(count(run(options.clone().last_row(Treatment::Keep))), records + 1);
            assert_eq!(count(run(options.last_row(Treatment::Skip))), records);
        }
    }
    for footer in ["Exported today,", "Average,3"] {
        let footed = format!("id,n\na,1\nb,5\nTotal,6\n{footer}");
        for options in [Options::new(), Options::new().last_row(Treatment::Skip)] {
            assert_refused(infer(options, &footed), &["line 4", "totals those above"]);
        }
    }
    for (text, place) in [
        ("k,n\na,10\nb,20\nc,35\nTotal sales,65\nPrinted,", "line 5"),
        ("k,n,sum,margin\na,10,100,0.2\nb,20,250,0.4\n,30,350,0.9", "line 4"),
    ] {
        assert_refused(infer(Options::new(), text), &[place, "--last-row"]);
    }
    assert_refused(load(with("long id;"), "id,n\n1,2\nTotal,2"), &["line 3", "--last-row skip"]);
    let skipped = infer(Options::new().last_row(Treatment::Skip), "id,n\n1,2\nTotal,2");
    assert_eq!(skipped.unwrap(), r#"{"id":1,"n":2}"#);
    for data in [
        "id,n,s\n1,10,a\n2,20,b\n3,30,",
        "firm,n\nShell,4\nBP,5\nTotal,6",
        "part,n,price\nbolt,1,2.5\nnut,1,3.5\n,2,9.1",
        "film,n\nUp,1\nTotal Recall,1\nHeat,0",
    ] {
        assert_eq!(count(infer(Options::new(), data)), 3, "{data}");
    }
}

#[test]
fn the_report_accounts_for_every_row() {
    let text = "Sales\n\nid,spare,n\n1,x,2\n\nid,spare,n\nbad,x,3\n,,\n4,x,5\n2 rows\n";
    let options = with("int id; int n;").last_row(Treatment::Skip);
    let mut writer = options.writer::<Value, _>(Vec::new()).unwrap();
    assert_eq!(
        writer.write_stream_with_rejects(text.as_bytes(), Vec::new()).unwrap().to_string(),
        "rows read: 9; written: 2; passed over: 6; rejected: 1; columns left out: spare"
    );
}

#[test]
fn sparks_backslashes_and_gzip_are_read() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut text = || {
        String::from_iter(
            (0..random.usize(..6)).map(|_| random.choice(['"', '\\', ',', '\n', 'é']).unwrap()),
        )
    };
    let cells: Vec<_> = (0..40_000).map(|_| text()).collect();
    let row = |cell: &String| format!("1,\"{}\"\n", cell.replace('\\', r"\\").replace('"', "\\\""));
    // Two files that were compressed apart and then joined.
    let member = |text: String| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    let file = [member("n,s\n".into()), member(cells.iter().map(row).collect())].concat();
    let expected: String =
        cells.iter().map(|cell| serde_json::json!({"s": cell}).to_string()).collect();
    let options = || with("string s;").escape('\\').unwrap().last_row(Treatment::Keep);
    assert!(load(options(), &file).unwrap() == expected);
    assert_refused(load(options(), &file[..file.len() - 9]), &["cut short"]);
    for spark in [r#"1,"a 5\" nail""#, r#"1,"5\"""#, r#"1,"a\",b""#] {
        assert_refused(load(with("string s;"), format!("n,s\n{spark}\n")), &["line 2", "--escape"]);
    }
}

#[test]
fn units_under_the_header_and_days_as_numbers_are_not_taken_in_silence() {
    assert_refused(infer(Options::new(), "id,price,mass\n-,$,(kg)\n1,2.5,3"), &["line 2", "units"]);
    assert_eq!(count(infer(Options::new(), "id,mass\n1,kg\n2,3")), 2);
    let notes = Options::new().infer("R", &b"id,Due date\n1,46085"[..]).unwrap().notes;
    assert_refused(Err(notes.concat()), &["Due_date", "spreadsheet's days"]);
}
