//! CSV as people save it. apache-avro reads what is written.

mod columns;
mod rows;

use std::fs;

use apache_avro::types::Value as Theirs;
use avro_data::csv::{DateOrder, DecimalMark, Options};
use avro_runtime::container::{Codec, ReadOptions, Reader, WriteOptions};
use avro_runtime::json::Form;
use avro_runtime::{Schema, Value};

fn schema(fields: &str) -> Schema {
    let idl = format!(
        "enum Suit {{ HEARTS, NO_TRUMP }} fixed Pair(2); record P {{ int x; }} record R {{ {fields} }}"
    );
    let set = avro_idl::Loader::new().load_idl("r.avdl".as_ref(), idl.as_bytes()).unwrap();
    set.named_schema("R").unwrap().into()
}

/// The records as plain JSON, or the error.
fn load(options: Options, text: impl AsRef<[u8]>) -> Result<String, String> {
    let mut writer = options.writer::<Value, _>(Vec::new()).map_err(|error| error.to_string())?;
    let report = writer.write_stream(text.as_ref()).map_err(|error| error.to_string())?;
    let file = writer.finish().unwrap();
    let theirs = apache_avro::Reader::new(&file[..]).unwrap().map(Result::unwrap);
    assert_eq!(theirs.count() as u64, report.records);
    Ok(json_of(&file))
}

fn json_of(file: &[u8]) -> String {
    let (mut reader, mut json) = (Reader::<Value>::new(file).unwrap(), Vec::new());
    while reader.read_json(Form::Plain, &mut json).unwrap() {}
    String::from_utf8(json).unwrap()
}

fn with(fields: &str) -> Options {
    Options::new().schema(&schema(fields))
}

/// The same with a schema that is inferred.
fn infer(options: Options, text: &str) -> Result<String, String> {
    load(options.infer("R", text.as_bytes()).map_err(|error| error.to_string())?.options, text)
}

#[track_caller]
fn assert_refused(outcome: Result<String, String>, parts: &[&str]) {
    let error = outcome.unwrap_err();
    assert!(parts.iter().all(|part| error.contains(part)), "{parts:?} in {error}");
}

const FARES: &str = "long id; string home_town; double price;";
const CLEAN: &str =
    r#"{"id":1,"home_town":"Oslo","price":12.5}{"id":2,"home_town":"A, \"B\"\nC","price":1200.0}"#;

#[test]
fn files_as_people_save_them_give_the_clean_result() {
    let quoted = "\"A, \"\"B\"\"\nC\"";
    for text in [
        "id,home_town,price\n1,Oslo,12.5\n2,Q,1200\n",
        "\u{feff}Price;HOME TOWN;spare;Id\r\n12.5;Oslo;;1\r\n1.2e3;Q;x;2",
        "id\thomeTown\tprice\r1\tOslo\t12.5\r\t\t\r2.0\tQ\t1,200.0\r\r",
        "id | home-town | price\n 1 |  Oslo | 12.5 \n   \n+2 | Q | 1 200\n",
        "sep=;\nid;home_town;price\n1;Oslo;12,5\n2;Q;1.200,0\n;;\n",
        "Fares, by town\n\nExported,2026-01-02\nid,home_town,price,\n1,Oslo,12.5,\n2,Q,1200,,\n",
        "Price,,\n\"id\",\"home_town\",\"price\"\n\"1\",\"Oslo\",\"12.5\"\n\"\",\"\",\"\"\n2, Q ,1200",
        "id,home_town,price\n1,Oslo,12.5\n\u{feff}\"id\",\"home_town\",price\n2,Q,1200\n",
    ] {
        let text = text.replace('Q', quoted);
        assert_eq!(load(with(FARES), &text).as_deref(), Ok(CLEAN), "{text}");
        let wide: Vec<_> = [0xfeff]
            .into_iter()
            .chain(text.trim_start_matches('\u{feff}').encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(load(with(FARES), wide).as_deref(), Ok(CLEAN), "{text}");
    }
    let bare = format!("1;Oslo;12.5\n2;{quoted};1200");
    assert_eq!(load(with(FARES).no_header(), &bare).as_deref(), Ok(CLEAN));
    assert_eq!(load(with(FARES).header(["ID", "home town", "price"]), &bare).as_deref(), Ok(CLEAN));
}

#[test]
fn fields_find_their_columns_or_take_defaults() {
    let fields = r#"int @aliases(["old"]) a_b; int ab = 0; array<int> c = [7];"#;
    assert_eq!(load(with(fields), "ab,OLD\n1,2").unwrap(), r#"{"a_b":2,"ab":1,"c":[7]}"#);
    assert_eq!(load(with(fields).no_header(), "3").unwrap(), r#"{"a_b":3,"ab":0,"c":[7]}"#);
    assert_refused(load(with(FARES), "id,town\n\"bad"), &["no default", "home_town, price"]);
    assert_refused(load(with("int id;"), "Id,ID\n1,2"), &["both match the field id"]);
    assert_refused(load(with(FARES), "1,Oslo,2"), &["line 1", "--no-header"]);
    assert_refused(load(with(FARES), "1,Oslo,2\nid,home_town,price"), &["line 1", "--header-line"]);
    assert_eq!(load(with(FARES).header_line(2), "1,Oslo,2\nid,home_town,price").unwrap(), "");
    assert_refused(load(with(FARES), ""), &["no header"]);
    assert_refused(load(Options::new().schema(&"\"int\"".parse().unwrap()), "1"), &["record"]);
}

fn cell(options: Options, ty: &str, text: &str) -> Result<String, String> {
    let text = format!("v,spare\n\"{}\",x", text.replace('"', "\"\""));
    let json = load(options.schema(&schema(&format!("{ty} v;"))), text)?;
    Ok(json["{\"v\":".len()..json.len() - 1].replace('"', ""))
}

#[test]
fn every_type_is_read() {
    let (instant, local) = ("timestamp_ms", "local_timestamp_ms");
    for (ty, text, value) in [
        ("boolean", "TRUE", "true"),
        ("boolean", "no", "false"),
        ("int", "-1e3", "-1000"),
        ("long", "9007199254740993.0", "9007199254740993"),
        ("long", "12,34,567", "1234567"),
        ("float", "−0.1", "-0.1"),
        ("double", "NaN", "NaN"),
        ("double", "1.234", "1.234"),
        ("string", "", ""),
        ("string", " 007 ", " 007 "),
        ("string?", "", ""),
        ("long", "1.234E+03", "1234"),
        ("decimal(9, 2)", "-$1,200.50", "-1200.50"),
        ("decimal(9, 2)", "($5)", "-5.00"),
        ("double", "1.200,5 €", "1200.5"),
        ("int", "R$ -7", "-7"),
        ("double", "20.25-", "-20.25"),
        ("double", "１２．５", "12.5"),
        ("union {double, decimal(30, 2)}", "12345678901234567.89", "12345678901234567.89"),
        ("union {double, string}", "12345678901234567.89", "12345678901234567.89"),
        ("union {long, double}", "2.0", "2.0"),
        ("union {long, string}", "12E3", "12E3"),
        ("union {Suit, string}", "hearts", "hearts"),
        ("time_ms", "24:00", "24:00:00.000"),
        (instant, "1700000000.25", "2023-11-14T22:13:20.250Z"),
        (instant, "1700000000000000", "2023-11-14T22:13:20.000Z"),
        ("bytes", "ab", "ab"),
        ("Pair", "ab", "ab"),
        ("Suit", "no trump", "NO_TRUMP"),
        ("null", "", "null"),
        ("int?", " ", "null"),
        ("union {string, int, null}", "7", "7"),
        ("union {int, string}", "007", "007"),
        ("union {null, P}", r#"{"x": 1}"#, "{x:1}"),
        ("map<array<date>>", r#"{"a": ["2026-01-02"]}"#, "{a:[2026-01-02]}"),
        ("decimal(30, 2)", "1,234,567,890,123,456,789,012.3", "1234567890123456789012.30"),
        ("decimal(4, 2)", "-0.1", "-0.10"),
        ("uuid", "123e4567-e89b-12d3-a456-426614174000", "123e4567-e89b-12d3-a456-426614174000"),
        ("date", "25/12/2026", "2026-12-25"),
        ("date", "12/25/2026 00:00", "2026-12-25"),
        ("date", "Mar 4, 2026", "2026-03-04"),
        ("date", "4-March-2026", "2026-03-04"),
        ("date", "2026/3/4", "2026-03-04"),
        ("date", "20260304", "2026-03-04"),
        ("time_ms", "12:05 am", "00:05:00.000"),
        (instant, "2026-03-04 10:00:00.25 +0100", "2026-03-04T09:00:00.250Z"),
        (instant, "4 Mar 2026 1:00 PM UTC", "2026-03-04T13:00:00.000Z"),
        (instant, "1700000000000", "2023-11-14T22:13:20.000Z"),
        (local, "2026-03-04", "2026-03-04T00:00:00.000"),
    ] {
        assert_eq!(cell(Options::new(), ty, text).as_deref(), Ok(value), "{ty} {text}");
    }
    assert_eq!(cell(Options::new(), "string?", " ").unwrap(), " ");
    assert_eq!(cell(Options::new(), "int", " 1 ").unwrap(), "1");
    assert_eq!(cell(Options::new().null("NA"), "double?", "NA").unwrap(), "null");
}

#[test]
fn a_value_that_would_change_is_refused() {
    for (ty, text) in [
        ("int", "12.5"),
        ("int", "2147483648"),
        ("int", ""),
        ("int", "1,23,4"),
        ("float", "1e39"),
        ("double", "12 kg"),
        ("decimal(4, 2)", "1.005"),
        ("decimal(4, 2)", "100"),
        ("Suit", "SPADES"),
        ("Pair", "abc"),
        ("date", "2026-02-30"),
        ("long", "4.00638E+12"),
        ("int", "1.23E+08"),
        ("decimal(20, 2)", "4.00638e+12"),
        ("timestamp_ms", "1767225600.0001"),
        ("double", "5 kr"),
        ("date", "2026-03-04 10:00"),
        ("time_ms", "10:00:00.0001"),
        ("time_ms", "12:30.5"),
        ("local_timestamp_ms", "2026-03-04T10:00Z"),
        ("array<int>", "[1,"),
    ] {
        assert_refused(cell(Options::new(), ty, text), &["line 2: column 1 (v): expected", text]);
    }
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    let (new, zone) = (Options::new, |name| Options::new().time_zone(name).unwrap());
    let format = |pattern| Options::new().date_format(pattern).unwrap();
    assert!(["dd/MM", "%Q%", "banana"].iter().all(|it| Options::new().date_format(it).is_err()));
    for (ty, text, option, options, value) in [
        ("date", "03/04/2026", "--date-order", new().date_order(DateOrder::DayFirst), "2026-04-03"),
        ("date", "3.4.2026", "--date-order", new().date_order(DateOrder::MonthFirst), "2026-03-04"),
        ("date", "45000", "--epoch-numbers", new().epoch_numbers(), "2093-03-16"),
        ("timestamp_ms", "2026030410", "--date-format", format("%s"), "2034-03-15T10:13:30.000Z"),
        ("date", "25/12/26", "--date-format", format("%d/%m/%y"), "2026-12-25"),
        (
            "local_timestamp_ms",
            "3.4.26 1:02:03.250 PM",
            "--date-format",
            format("M.d.yy h:mm:ss.SSS a"),
            "2026-03-04T13:02:03.250",
        ),
        ("int", "25.000", "--decimal-mark", new().decimal_mark(DecimalMark::Comma), "25000"),
        (
            "timestamp_ms",
            "202603041305",
            "--epoch-numbers",
            new().epoch_numbers(),
            "1976-06-02T22:37:21.305Z",
        ),
        ("int", "1,234", "--decimal-mark", new().decimal_mark(DecimalMark::Point), "1234"),
        ("double", "1,234", "--decimal-mark", new().decimal_mark(DecimalMark::Comma), "1.234"),
        (
            "timestamp_ms",
            "2026-07-01 12:00",
            "--time-zone",
            zone("Europe/Oslo"),
            "2026-07-01T10:00:00.000Z",
        ),
        ("timestamp_ms", "2026-07-01", "--time-zone", zone("-05:30"), "2026-07-01T05:30:00.000Z"),
    ] {
        assert_refused(cell(new(), ty, text), &["ambiguous", text, option]);
        assert_eq!(cell(options, ty, text).as_deref(), Ok(value));
    }
    assert_refused(cell(zone("Europe/Oslo"), "timestamp_ms", "2026-10-25 02:30"), &["clocks"]);
    assert_refused(load(with("int a;"), "a;b\n2.000;x"), &["--decimal-mark"]);
    assert_refused(load(with("string a; string b;").no_header(), "a,b;c"), &["--delimiter"]);

    let latin = b"a\nK\xf6ln";
    assert_refused(load(with("string a;"), latin), &["line 2", "--encoding"]);
    assert_refused(load(with("string a;"), b"a\0\n\0b\0"), &["--encoding"]);
    assert_eq!(
        load(with("string a;").encoding("latin1").unwrap(), latin).unwrap(),
        r#"{"a":"Köln"}"#
    );
    assert_refused(load(with("string a;").encoding("shift_jis").unwrap(), b"a\n\x81"), &["line 2"]);
}

#[test]
fn rejects_keep_bad_rows_as_they_were() {
    let bad = ["x,\"two\rlines\",1", "2,short", "3,a,b,1", "4,\"a\"b,1", "5,\"open,1"];
    let text = format!("id,home_town,price\r1,a,1\r{}\r6,b,2\r", bad.join("\r"));
    let (mut writer, mut rejects) =
        (with(FARES).writer::<Value, _>(Vec::new()).unwrap(), Vec::new());
    let report = writer.write_stream_with_rejects(text.as_bytes(), &mut rejects).unwrap();
    assert_eq!((report.records, report.rejected), (2, 5));
    assert_eq!(
        String::from_utf8(rejects).unwrap(),
        format!("id,home_town,price\n{}\n", bad.join("\n"))
    );
    let causes =
        ["3: column 1", "5: the row has 2", "6: the row has 4", "7: there is text", "8: a quote"];
    for (error, cause) in report.causes.iter().zip(causes) {
        assert!(error.to_string().starts_with(&format!("line {cause}")), "{error}");
    }
    // The comma in the name has pushed out an empty cell.
    assert_refused(
        load(with("string a; string? b;"), "a,b\nx,\ny,\nLee, Ann,"),
        &["line 4", "quotes"],
    );
}

#[test]
fn a_failure_leaves_the_path_as_it_was() {
    let (folder, options) = (tempfile::tempdir().unwrap(), with("int a;").codec(Codec::Deflate));
    let (path, bad) = (folder.path().join("a.avro"), format!("a\n{}x", "1\n".repeat(400_000)));
    for rows in ["", r#"{"a":1}"#] {
        let before = fs::read(&path).ok();
        for open in [Options::create::<Value>, Options::append::<Value>] {
            let mut writer = open(&options, &path).unwrap();
            let error = writer.write_stream(bad.as_bytes()).unwrap_err().to_string();
            assert!(error.starts_with("line 400002:"), "{error}");
            assert!(fs::read(&path).ok() == before && writer.finish().is_err());
            assert_eq!(
                (fs::read(&path).ok(), fs::read_dir(&folder).unwrap().count()),
                (before.clone(), before.iter().count())
            );
        }
        let refusal = options.append::<Value>(&path).unwrap().write_line("a,extra").unwrap_err();
        assert_refused(Err(refusal.to_string()), &["extra", "--ignore-unknown"]);
        let mut writer = options.clone().ignore_unknown().append::<Value>(&path).unwrap();
        for line in ["sep=;", "A;b\n", "", "1;x"] {
            writer.write_line(line).unwrap();
        }
        assert!(writer.write_line("y;x").unwrap_err().to_string().starts_with("line 5:"));
        writer.finish().unwrap();
        assert_eq!(json_of(&fs::read(&path).unwrap()), format!(r#"{rows}{{"a":1}}"#));
    }
}

#[test]
fn a_schema_is_inferred_from_every_row() {
    let top = "Sales 2026\n\nId,Zip Code,Price,OK,Day,At,Город,Id,Big,Late,\n";
    let row = "1,01234,2,true,2026-01-02,2026-01-02T03:04Z,x,,12345678901234567890,1,\n";
    let last = "2,98765,2.5,FALSE,25/01/2026,2026-01-02T03:04Z,y,3,1,n/a,\n";
    let text = [top, &row.repeat(9000), last].concat();
    let inferred = Options::new().infer("my sales", text.as_bytes()).unwrap();
    let fields = inferred.schema.model().definitions().get("my_sales").unwrap().fields();
    let fields: Vec<_> =
        fields.iter().map(|field| format!("{} {}", field.ty, field.name)).collect();
    assert_eq!(
        fields.join("; "),
        "long Id; string Zip_Code; double Price; boolean OK; date Day; timestamp-micros At; \
         string column_7; union {null, long} Id_8; string Big; string Late"
    );
    assert!(inferred.notes.contains(&r#"Late is text, because line 9004 has "n/a""#.into()));
    let json = load(inferred.options, &text).unwrap();
    assert!(
        json.starts_with(r#"{"Id":1,"Zip_Code":"01234","Price":2.0,"OK":true,"Day":"2026-01-02","#)
    );

    assert_refused(infer(Options::new(), "1,Ann\n2,Bo"), &["line 1", "--no-header"]);
    assert_eq!(
        infer(Options::new().no_header(), "1;a").unwrap(),
        r#"{"column_1":1,"column_2":"a"}"#
    );
    for doubtful in [
        "name\nSmith, John\nDoe, Jane",
        "name,city,\n\nAl,Oslo,x\nBo,Rome,y",
        "Report,Sales\nAuthor,Bob\n\nid,name\n1,a\n2,b",
    ] {
        assert_refused(infer(Options::new(), doubtful), &["line 1", "--header-line"]);
    }
    for titled in [
        "Report\nid,name,x\n1,a,",
        "Sales, March\nid,name,x\n1,a,3\n2,b,4",
        "id,name,,\n1,a,,\n2,b,c,d\n3,c,,",
    ] {
        assert!(
            infer(Options::new(), titled).unwrap().starts_with(r#"{"id":1,"name":"a""#),
            "{titled}"
        );
    }
    assert!(Options::new().infer("R", &b"Name;Stra\xdfe\nAl;Ring\nBo;Weg"[..]).is_err());
    let codes = "a,b\n12E3,9007199254740993.0";
    assert_eq!(infer(Options::new(), codes).unwrap(), r#"{"a":"12E3","b":"9007199254740993.0"}"#);
    let (unnamed, options) = (",#,%\n1,2,3\n2,,", Options::new());
    let inferred = options.infer("R", unnamed.as_bytes()).unwrap();
    assert_eq!(load(options.schema(&inferred.schema), unnamed), load(inferred.options, unnamed));
    assert_refused(infer(Options::new(), "d,n\n03/04/2026,1"), &["--date-order"]);
    assert_eq!(
        infer(Options::new(), "a;b;c\n1,5;10.100.100.100;+47123").unwrap(),
        r#"{"a":1.5,"b":"10.100.100.100","c":"+47123"}"#
    );
}

#[test]
fn what_the_csv_crate_writes_is_read_back_on_any_number_of_threads() {
    for seed in 0..4 {
        let mut random = fastrand::Rng::with_seed(seed);
        let pieces = ["\"", ",", ";", "\n", "\r", "\r\n", " ", "\t", "é", "word"];
        let mut text =
            || (0..random.usize(..8)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
        let rows: Vec<_> = (0..25_000).map(|id| (id, text(), text())).collect();
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(b",;\t|"[seed as usize]);
        builder.terminator([csv::Terminator::CRLF, csv::Terminator::Any(b'\n')][seed as usize % 2]);
        let mut theirs = builder.from_writer(Vec::new());
        theirs.write_record(["a", "id", "b"]).unwrap();
        rows.iter().for_each(|(id, a, b)| theirs.write_record([a, &id.to_string(), b]).unwrap());

        let options = with("int id; string a; string b;").threads(1 + seed as usize);
        let mut writer = options.writer::<Value, _>(Vec::new()).unwrap();
        writer.write_stream(&theirs.into_inner().unwrap()[..]).unwrap();
        let file = writer.finish().unwrap();
        let record = |(id, a, b): (i32, String, String)| {
            Theirs::Record(vec![
                ("id".into(), id.into()),
                ("a".into(), a.into()),
                ("b".into(), b.into()),
            ])
        };
        let read = apache_avro::Reader::new(&file[..]).unwrap().map(Result::unwrap);
        assert!(read.eq(rows.into_iter().map(record)), "seed {seed}");
    }
}

#[test]
fn any_text_loads_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(7);
    let pieces = [
        "\"", ",", ";", "\n", "\r", " ", "é", "a", "b", "1", "234", ".", "e", "-", ":", "sep=",
        "2026", "/", "\0",
    ];
    let options =
        [with("date? a; double? b = null;"), with("timestamp_ms a; decimal(5,1) b;").no_header()];
    let mut loaded = 0;
    for _ in 0..3000 {
        let text: String =
            (0..random.usize(..14)).map(|_| random.choice(pieces).unwrap()).collect();
        for text in [format!("a,b\n{text}"), text] {
            let inferred = Options::new().infer("R", text.as_bytes()).map(|it| it.options);
            loaded += options
                .iter()
                .cloned()
                .chain(inferred)
                .filter_map(|it| load(it, &text).ok())
                .count();
        }
    }
    assert!(loaded > 500, "{loaded}");
}

#[test]
fn numbers_are_rounded_as_rust_rounds_them() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut digits =
        |most| (0..random.usize(1..most)).map(|_| random.digit(10)).collect::<String>();
    let numbers: Vec<_> = (0..20_000).map(|_| format!("{}.{}", digits(10), digits(10))).collect();
    let text: String = numbers.iter().map(|number| format!("{number},{number}\n")).collect();
    let mut writer = with("float a; double b;").no_header().writer::<Value, _>(Vec::new()).unwrap();
    writer.write_stream(text.as_bytes()).unwrap();
    let file = writer.finish().unwrap();
    let record = |number: &String| {
        let (a, b) =
            (Theirs::Float(number.parse().unwrap()), Theirs::Double(number.parse().unwrap()));
        Theirs::Record(vec![("a".into(), a), ("b".into(), b)])
    };
    assert!(
        apache_avro::Reader::new(&file[..])
            .unwrap()
            .map(Result::unwrap)
            .eq(numbers.iter().map(record))
    );
}

#[test]
fn a_stray_quote_spoils_only_its_own_line() {
    let text = format!("a,b\n1,\"Al\n{}5,\"x\"\n6,y", "2,good\n".repeat(100_000));
    let (mut writer, mut rejects) =
        (with("int a; string b;").writer::<Value, _>(Vec::new()).unwrap(), Vec::new());
    let report = writer.write_stream_with_rejects(text.as_bytes(), &mut rejects).unwrap();
    assert_eq!((report.records, &rejects[..]), (100_002, &b"a,b\n1,\"Al\n"[..]));

    let long = format!("1,\"{}\"\n", "line\n".repeat(200_000)).repeat(2);
    assert_eq!(
        load(with("int a; string b;").no_header(), long).unwrap().matches("line").count(),
        400_000
    );
}

#[test]
fn a_byte_order_mark_names_the_encoding_and_damage_is_refused() {
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let wide = |text: &str| -> Vec<u8> {
            let units =
                text.encode_utf16().map(|unit| if unit == '?' as u16 { 0xd800 } else { unit });
            [0xfeff].into_iter().chain(units).flat_map(bytes_of).collect()
        };
        assert_refused(load(with("string a;"), wide("a\nx\ny?z\n")), &["line 3", "UTF-16"]);
        assert_refused(load(with("string a;"), wide("a,b?\nx,y\n")), &["line 1", "UTF-16"]);
        let inferred = Options::new().infer("R", &wide("a\n1\n2?\n3\n")[..]).unwrap();
        assert!(inferred.schema.to_string().contains("long"));
    }
    let latin = with("string a;").encoding("windows-1252").unwrap();
    assert_eq!(load(latin, "\u{feff}a\né\u{fffd}").unwrap(), "{\"a\":\"é\u{fffd}\"}");
}

#[test]
fn the_files_block_size_and_level_are_used() {
    let text = "a\n".to_owned() + &format!("{}\n", "x".repeat(99)).repeat(20_000);
    let file_of = |options: Options| {
        let mut writer =
            options.schema(&schema("string a;")).writer::<Value, _>(Vec::new()).unwrap();
        writer.write_stream(text.as_bytes()).unwrap();
        writer.finish().unwrap()
    };
    for size in [1_000, 500_000] {
        let file = file_of(Options::new().file(WriteOptions::new().block_size(size)));
        let mut blocks = ReadOptions::new().blocks(&file[..]).unwrap();
        let first = blocks.next_block().unwrap().unwrap().stored().len();
        assert!((size..size + 101).contains(&first), "{first}");
    }
    let [stored, packed] =
        [0, 9].map(|level| file_of(Options::new().codec(Codec::Deflate).level(level)).len());
    assert!(stored > 10 * packed);
}

#[test]
fn single_lines_have_notes_too() {
    let mut writer = with("int a; int price = 0;").writer::<Value, _>(Vec::new()).unwrap();
    writer.write_line("a,prize").unwrap();
    assert_eq!(
        writer.line_notes(),
        ["fields that take their defaults: price; columns left out: prize"]
    );
}

/// A space after a cell changes nothing, but keeps it from the quick ways of reading and inferring.
#[test]
fn plain_cells_are_read_as_padded_ones_are() {
    let random = &mut fastrand::Rng::with_seed(2);
    for _ in 0..3000 {
        let mut digits =
            |most| (0..random.usize(..most)).map(|_| random.digit(10)).collect::<String>();
        let (whole, fraction) = (digits(21), digits(19));
        let double = random.f64() * 10_f64.powi(random.i32(-3..17));
        let unsigned = match random.u8(..9) {
            0 | 1 => whole,
            2 => format!("{whole:.4}.{fraction}"),
            3 => format!("{whole}.{fraction:.3}"),
            4 => format!("{double}"),
            5 => format!("{double:.*}", 17 - format!("{double:.0}").len()),
            6 => format!("{:.18}", format!("{double:.20}")),
            7 => {
                let time = ["", "T10:15", " 23:59:59.25", "T24:00", "T00:00:00.1234567"]
                    [random.usize(..5)];
                let zone = ["", "Z", "+02:00", "-0530"][random.usize(..4)];
                format!(
                    "202{}-0{}-{}{time}{zone}",
                    random.u8(..9),
                    random.u8(..9),
                    random.u8(27..33)
                )
            }
            _ => ["true", "false", "NA", "7", "1x", "1.2.3"][random.usize(..6)].into(),
        };
        let cell = ["", "", "-"][random.usize(..3)].to_owned() + &unsigned;
        let texts = ["", " "].map(|space| format!("{cell}{space},and more text\n"));
        let options =
            Options::new().no_header().delimiter(',').unwrap().null("NA").null("7").trim();
        let [plain, padded] =
            texts.each_ref().map(|text| options.infer("R", text.as_bytes()).unwrap().schema);
        assert_eq!(plain, padded, "{cell}");
        let ty = ["int", "long", "float", "double", "boolean", "string"][random.usize(..6)];
        let options =
            options.schema(&schema(&format!("{ty}{} a; string b;", ["", "?"][random.usize(..2)])));
        let [plain, padded] = texts.map(|text| load(options.clone(), text).ok());
        assert_eq!(plain, padded, "{cell} as {ty}");
    }
}

#[test]
fn text_at_the_top_of_a_column_of_numbers_is_noted() {
    let text = ["id,count\n", &"1,n/a\n".repeat(40), &"2,7\n".repeat(500)].concat();
    let notes = Options::new().infer("R", text.as_bytes()).unwrap().notes;
    assert_eq!(notes, [r#"count is text, because line 2 has "n/a""#]);
}

#[test]
fn spaces_around_a_null_marker_do_not_count() {
    let json = load(with("string? a; int b;").null(" NA"), "a,b\nNA,1\n NA,2\nNA ,3").unwrap();
    assert_eq!(json, r#"{"a":null,"b":1}{"a":null,"b":2}{"a":null,"b":3}"#);
}
