//! The commands for CSV and log events.

use std::io::{BufRead, BufReader};
use std::process::Child;

use avro_data::events::Event;
use avro_runtime::Value;
use avro_runtime::container::Writer;
use avro_runtime::rpc::{Channel, GenericClient};
use avro_runtime::value::Record;

use crate::{Desk, assert_holds};

#[test]
fn csv_makes_a_file_and_adds_to_it() {
    let desk = Desk::new();
    desk.write("a.csv", "Text;ID\nnote 0;0\nnote 1;1\n");
    desk.prints("fromcsv --schema-file note.avsc --codec deflate --level 1 a.csv new/a.avro");
    desk.pipe("fromcsv --append --no-header --delimiter \\t - new/a.avro", "2\tnote 2");
    desk.pipe("fromcsv --append --header text,id - new/a.avro", "note 3,3");
    let before = desk.read("new/a.avro");
    assert_holds(&before, 0..4);
    assert_holds(&desk.pipe("fromcsv --schema-file note.avsc a.csv -", ""), 0..2);

    let (bad, parts) = ("id,text\n4,note 4\nfive,x\n", ["line 3", "(id)", "int", "\"five\""]);
    for words in ["--append - new/a.avro", "- new/a.avro", "- other/b.avro"] {
        desk.refuses(&format!("fromcsv --schema-file note.avsc {words}"), bad, &parts);
    }
    assert!(desk.read("new/a.avro") == before && desk.listing("new") == ["a.avro"]);
    assert!(!desk.listing(".").contains(&"other".into()));

    let output = desk.run("fromcsv --append --rejects bad.csv - new/a.avro", bad);
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("rejected: 1")
    );
    assert_eq!(desk.text("bad.csv"), "id,text\nfive,x\n");
    assert_holds(&desk.read("new/a.avro"), 0..5);
    for words in
        ["a.csv a.csv", "--rejects a.csv a.csv b", "--rejects ./b a.csv b", "--append a.csv -"]
    {
        desk.is_misused(&format!("fromcsv --schema-file note.avsc {words}"));
    }
}

#[test]
fn an_inferred_schema_is_shown_and_loads_the_same_again() {
    let (desk, text) = (Desk::new(), "Zip,Unit Price ($)\n0150,2.5\n9000,\n");
    desk.write("shown.avsc", desk.pipe("fromcsv - a.avro", text));
    desk.pipe("fromcsv --schema-file shown.avsc --append - a.avro", text);
    let rows = "{\"Zip\":\"0150\",\"Unit_Price\":2.5}\n{\"Zip\":\"9000\",\"Unit_Price\":null}\n";
    assert_eq!(desk.prints("tojson --plain a.avro"), rows.repeat(2));
}

const EVENTS: [(&str, &str); 2] = [("host", "=up"), ("user", "a\nb")];

fn event((name, body): (&'static str, &'static str)) -> Event<'static> {
    Event { headers: [(name, "1")].into(), body: body.as_bytes() }
}

#[test]
fn events_come_from_a_file_in_each_format() {
    let (desk, mut writer) = (Desk::new(), Writer::new(Vec::new()).unwrap());
    EVENTS.into_iter().for_each(|it| writer.write(&event(it)).unwrap());
    let file = desk.pipe("events --format avro -", writer.finish().unwrap());
    for (words, text) in [
        ("", "{host=1} =up\n{user=1} a\\nb\n"),
        ("--verbatim --no-line-end --columns user", "{user=null} =up{user=1} a\nb"),
        ("--format csv --delimiter \\t", "\"1\"\t\"\"\t\"'=up\"\n\"\"\t\"1\"\t\"a\nb\"\n"),
        ("--format json --body m --columns m", "{\"m\":\"=up\"}\n{\"m\":\"a\\nb\"}\n"),
    ] {
        assert_eq!(
            String::from_utf8(desk.pipe(&format!("events {words} -"), &file)).unwrap(),
            text
        );
    }
    desk.write("events.avro", &file);
    let flumes =
        desk.command("events --format csv events.avro --columns").arg("user host").output();
    assert!(flumes.unwrap().stdout.starts_with(b"\"\",\"1\","));
    desk.refuses("events notes.avro", "", &["notes.avro", "AvroFlumeEvent"]);
}

struct Listening(Child, GenericClient);

impl Listening {
    fn start(desk: &Desk, words: &str) -> Self {
        let mut child =
            desk.command(&format!("events --listen 127.0.0.1:0 {words}")).spawn().unwrap();
        let line = BufReader::new(child.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let channel = Channel::new(line.replace("listening on ", "netty://")).unwrap();
        let protocol = pollster::block_on(channel.ping()).unwrap();
        Self(child, GenericClient::new(protocol, channel))
    }

    fn append(&self, index: usize) -> String {
        let parameters =
            Record::new().with("event", Value::from_typed(&event(EVENTS[index])).unwrap());
        self.1.call_blocking("append", parameters).unwrap().as_str().unwrap().into()
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn live_events_are_written_out_before_they_are_acknowledged() {
    let desk = Desk::new();
    // Each listener is killed, and the next adds to its file.
    for index in 0..2 {
        assert_eq!(Listening::start(&desk, "--format avro --output e.avro").append(index), "OK");
    }
    assert_eq!(desk.prints("events e.avro"), "{host=1} =up\n{user=1} a\\nb\n");

    let listening = Listening::start(&desk, "--format csv --output e.csv");
    assert_eq!([0, 1, 0].map(|index| listening.append(index)), ["OK", "FAILED", "OK"]);
    assert_eq!(desk.text("e.csv"), "\"1\",\"'=up\"\n".repeat(2));

    #[cfg(target_os = "linux")]
    {
        let mut listening = Listening::start(&desk, "--output /dev/full");
        assert_eq!(
            (&*listening.append(0), listening.0.wait().unwrap().code()),
            ("FAILED", Some(1))
        );
    }
}

#[test]
fn rejects_and_output_cannot_share_standard_output() {
    let desk = Desk::new();
    desk.write("a.csv", "id,text\n0,note 0\nx,y\n");
    let mut pairs = vec![("-", "-"), ("/dev/stdout", "-"), ("-", "/dev/fd/1")];
    if cfg!(target_os = "linux") {
        pairs.push(("/proc/self/fd/1", "-"));
    }
    for (rejects, output) in pairs {
        desk.is_misused(&format!(
            "fromcsv --schema-file note.avsc --rejects {rejects} a.csv {output}"
        ));
    }
    let words = "fromcsv --schema-file note.avsc --rejects - a.csv a.avro";
    assert_eq!(desk.prints(words), "id,text\nx,y\n");
}

#[test]
fn the_packaged_flume_protocol_is_the_published_one() {
    assert_eq!(
        include_str!("../../../data/flume.avdl"),
        include_str!("../../../../schemas/flume.avdl")
    );
}
