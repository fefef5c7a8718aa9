//! Runs the binary as a script would. apache-avro writes what it reads and reads what it writes.

mod copying;
mod data;
mod dataset;
mod folders;
mod manners;
mod reading;
mod rpc;
mod schemas;
mod writing;

use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use apache_avro::types::Value;
use apache_avro::{Codec, Schema};
use tempfile::TempDir;

const PROGRAM: &str = env!("CARGO_BIN_EXE_avro-tools");
const SCHEMA: &str = r#"{"type":"record","name":"Note","namespace":"desk","fields":[{"name":"id","type":"int"},{"name":"text","type":["null","string"]}]}"#;

/// A folder that has `note.avsc`, and `notes.avro` with 25 records in blocks of 10.
struct Desk(TempDir);

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("note.avsc", SCHEMA);
        desk.write("notes.avro", file_of(0..25, 10, Codec::Null));
        desk
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    fn listing(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.0.path().join(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The `words` are split at spaces.
    fn command(&self, words: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command.args(words.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn run(&self, words: &str, input: impl AsRef<[u8]>) -> Output {
        let mut child = self.command(words).spawn().unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref());
        std::thread::scope(|scope| {
            // A command may end before it has read everything.
            scope.spawn(move || _ = stdin.write_all(input));
            child.wait_with_output().unwrap()
        })
    }

    #[track_caller]
    fn pipe(&self, words: &str, input: impl AsRef<[u8]>) -> Vec<u8> {
        let output = self.run(words, input);
        assert!(output.status.success(), "{words}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    #[track_caller]
    fn prints(&self, words: &str) -> String {
        String::from_utf8(self.pipe(words, "")).unwrap()
    }

    /// Checks for exit status 1 and one line that has all the `parts`, and gives the output.
    #[track_caller]
    fn refuses(&self, words: &str, input: impl AsRef<[u8]>, parts: &[&str]) -> Vec<u8> {
        let output = self.run(words, input);
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(
            (output.status.code(), message.lines().count()),
            (Some(1), 1),
            "{words}: {message}"
        );
        assert!(parts.iter().all(|part| message.contains(part)), "{words}: {message}");
        output.stdout
    }

    #[track_caller]
    fn is_misused(&self, words: &str) {
        assert_eq!(self.run(words, "").status.code(), Some(2), "{words}");
    }
}

fn note(id: i32) -> Value {
    let text = Value::Union(1, Box::new(format!("note {id}").into()));
    Value::Record(vec![("id".into(), id.into()), ("text".into(), text)])
}

fn json_of(ids: impl IntoIterator<Item = i32>) -> String {
    ids.into_iter()
        .map(|id| format!("{{\"id\":{id},\"text\":{{\"string\":\"note {id}\"}}}}\n"))
        .collect()
}

fn file_of(ids: std::ops::Range<i32>, per_block: i32, codec: Codec) -> Vec<u8> {
    file_with(ids, per_block, codec, "till 4")
}

fn file_with(ids: std::ops::Range<i32>, per_block: i32, codec: Codec, origin: &str) -> Vec<u8> {
    let schema = Schema::parse_str(SCHEMA).unwrap();
    let mut writer = apache_avro::Writer::with_codec(&schema, Vec::new(), codec).unwrap();
    writer.add_user_metadata("ori\tgin".into(), origin).unwrap();
    for id in ids {
        writer.append_value(note(id)).unwrap();
        if (id + 1) % per_block == 0 {
            writer.flush().unwrap();
        }
    }
    writer.into_inner().unwrap()
}

fn values_in(file: &[u8]) -> Vec<Value> {
    apache_avro::Reader::new(file).unwrap().map(Result::unwrap).collect()
}

#[track_caller]
fn assert_holds(file: &[u8], ids: impl IntoIterator<Item = i32>) {
    assert_eq!(values_in(file), ids.into_iter().map(note).collect::<Vec<_>>());
}

fn position_of(file: &[u8], text: &str) -> usize {
    file.windows(text.len()).position(|window| window == text.as_bytes()).unwrap()
}
