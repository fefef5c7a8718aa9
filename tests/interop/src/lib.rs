//! Runs jobs on the peers that `./run` installs.

pub mod renaming;
pub mod rpc;
pub mod spark;

use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Child, Command};

use apache_avro::writer::datum::GenericDatumWriter;
use avro_runtime::Schema;
use avro_tests::random_value::Values;
use serde_json::Value as Json;

/// Another implementation of Avro.
#[derive(Clone, Copy, Debug)]
pub enum Peer {
    /// Java Avro.
    Java,
    /// Python's fastavro.
    Fastavro,
}

impl Peer {
    /// Gives one line of output for each job, which is words with tabs between them.
    pub fn run(self, jobs: impl IntoIterator<Item = String>) -> Vec<String> {
        let (program, argument) = match self {
            Self::Java => ("java".into(), "Peer"),
            Self::Fastavro => (setting("PYTHON"), "peers/peer.py"),
        };
        let mut input = tempfile::tempfile().unwrap();
        let count = jobs.into_iter().inspect(|job| writeln!(input, "{job}").unwrap()).count();
        input.rewind().unwrap();
        let output = stdout_of(Command::new(program).arg(argument).stdin(input));
        let lines: Vec<_> = output.lines().map(str::to_owned).collect();
        assert!(count > 0 && lines.len() == count);
        lines
    }
}

/// A variable that `./run` sets.
pub fn setting(name: &str) -> String {
    std::env::var(name).expect("run these tests with ./run")
}

/// One of the project's own binaries.
pub fn program(name: &str) -> Command {
    Command::new(Path::new(&setting("PROGRAMS")).join(name))
}

/// Runs a command that must succeed.
#[track_caller]
pub fn stdout_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [printed, errors] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    assert!(output.status.success(), "{command:?}: {printed:.2000}{errors}");
    printed.into()
}

/// A process that ends with its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// A random schema, and `count` encoded values of it.
pub fn random_data(seed: u64, count: usize) -> (Schema, Vec<Vec<u8>>) {
    let json = avro_tests::random_schema::record(seed).to_string();
    let theirs = apache_avro::Schema::parse_str(&json).unwrap();
    let writer = GenericDatumWriter::builder(&theirs).build().unwrap();
    let values = Values::new(&theirs, seed)
        .take(count)
        .map(|(value, _)| writer.write_value_to_vec(value).unwrap());
    (json.parse().unwrap(), values.collect())
}

/// Whether our JSON has the values of Java 1.12.1's, which widens a float. Later versions do not.
pub fn is_javas_json(ours: &Json, theirs: &Json) -> bool {
    match (ours, theirs) {
        (Json::Array(a), Json::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_javas_json(a, b))
        }
        (Json::Object(a), Json::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| is_javas_json(a, b))
        }
        (Json::Number(a), Json::Number(b)) if a != b && a.is_f64() => {
            a.to_string().parse::<f32>().ok().map(f64::from) == b.as_f64()
        }
        _ => ours == theirs,
    }
}

/// The bytes that a peer gives, unless it gives a word.
pub fn from_hex(text: &str) -> Option<Vec<u8>> {
    (0..text.len())
        .step_by(2)
        .map(|at| u8::from_str_radix(text.get(at..at + 2)?, 16).ok())
        .collect()
}

/// Bytes as the peers take them.
pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
