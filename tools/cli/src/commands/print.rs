//! Commands that turn Avro data into text.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use avro_runtime::Value;
use avro_runtime::container::{ReadOptions, Reader};
use avro_runtime::json::Form;
use clap::Args;

use crate::failure::{Failure, InFile, Result};
use crate::input::Input;
use crate::options::{Fragments, JsonOutput, threads_for, with_lossy_hint};
use crate::output::Output;
use crate::paths::dash;
use crate::schema_source::{SchemaSource, with_schema};
use crate::stream::Content;

/// Prints the records of an Avro file as JSON, one on each line
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools tojson --plain --head 3 tweets.avro | jq .text")]
#[command(mut_arg("schema", |it| it.long("reader-schema").help("A schema to read the records as, in JSON")))]
#[command(mut_arg("schema_file", |it| it.long("reader-schema-file").help("A file that holds a schema to read the records as")))]
pub(crate) struct ToJson {
    /// Indents each record over several lines
    #[arg(long)]
    pretty: bool,
    /// Prints only the first N records, or 10
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "10")]
    head: Option<u64>,
    #[command(flatten)]
    reader_schema: SchemaSource,
    #[command(flatten)]
    json: JsonOutput,
    /// An Avro file
    input: PathBuf,
}

impl ToJson {
    pub(super) fn run(self) -> Result {
        let (path, form, mut options) = (&self.input, self.json.form.get(), ReadOptions::new());
        if self.reader_schema.is_given() {
            options = options.schema(&self.reader_schema.load(Some(path))?);
        }
        let mut printer = self.json.printer().pretty(self.pretty);
        if let Some(records) = self.head {
            printer = printer.head(records);
        }
        printer = printer.threads(threads_for(path.metadata().ok()));
        let mut output = Output::create(
            dash(),
            Content::Text,
            &with_schema(path, &self.reader_schema.schema_file),
        )?;
        let reader = options.reader::<Value, _>(Input::open(path)?.printed_to(dash()));
        let records = printer
            .print_file(reader.in_file(path)?, &mut output)
            .map_err(with_lossy_hint)
            .in_file(path)?;
        end_json(output, records, form)
    }
}

/// Java ends with a line break even when there are no records.
fn end_json(mut output: Output, records: u64, form: Form) -> Result {
    if records == 0 && form == Form::Avro {
        writeln!(output)?;
    }
    output.commit()
}

/// Prints binary-encoded values that have no header as JSON
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools fragtojson --schema-file tweet.avsc message.bin")]
#[command(override_usage = "avro-tools fragtojson [OPTIONS] <SCHEMA|--schema-file FILE> <INPUT>")]
pub(crate) struct FragToJson {
    /// Prints each value on one line
    #[arg(long)]
    no_pretty: bool,
    #[command(flatten)]
    json: JsonOutput,
    #[command(flatten)]
    fragments: Fragments,
}

impl FragToJson {
    pub(super) fn run(self) -> Result {
        let ((schema, path), form) = (self.fragments.load()?, self.json.form.get());
        let mut output =
            Output::create(dash(), Content::Text, &with_schema(path, &self.fragments.schema_file))?;
        let printer = self.json.printer().pretty(!self.no_pretty);
        let input = Input::open(path)?.printed_to(dash());
        let records = printer
            .print_encoded(&schema, input, &mut output)
            .map_err(with_lossy_hint)
            .in_file(path)?;
        end_json(output, records, form)
    }
}

/// Writes each record of an Avro file of "bytes" as a line of text
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools totext log.avro log.txt")]
pub(crate) struct ToText {
    /// An Avro file whose schema is "bytes" or "string"
    input: PathBuf,
    /// The text file to write
    output: PathBuf,
}

impl ToText {
    pub(super) fn run(self) -> Result {
        let path = &self.input;
        let mut output = Output::create(&self.output, Content::Text, &[path])?;
        let opened = Reader::<Vec<u8>>::new(Input::open(path)?.printed_to(&self.output));
        let mut reader = match opened {
            Err(error) if error.is_mismatch() => {
                return Err(Failure::at(
                    path,
                    r#"its schema is not "bytes"; tojson prints any file"#,
                ));
            }
            opened => opened.in_file(path)?,
        };
        let (mut lines, mut line) = (BufWriter::with_capacity(128 << 10, &mut output), Vec::new());
        while reader.read_into(&mut line).in_file(path)? {
            line.push(b'\n');
            lines.write_all(&line)?;
        }
        lines.flush()?;
        drop(lines);
        output.commit()
    }
}
