//! Commands that make Avro data.

use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::PathBuf;

use avro_runtime::Value;
use avro_runtime::container::WriteOptions;
use avro_runtime::json::Converter;
use clap::Args;

use super::dash;

use crate::failure::{Failure, InFile, Result};
use crate::input::Input;
use crate::options::{Compression, Fragments, JsonForm, WriterSchema, with_schema};
use crate::output::{Content, Output};
use crate::progress::Progress;

/// Reads JSON records, and writes an Avro file to standard output
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools fromjson --schema-file tweet.avsc tweets.json > tweets.avro"
)]
pub(crate) struct FromJson {
    #[command(flatten)]
    schema: WriterSchema,
    #[command(flatten)]
    compression: Compression,
    #[command(flatten)]
    form: JsonForm,
    /// The records, one after another
    input: PathBuf,
}

impl FromJson {
    pub(super) fn run(self) -> Result {
        let (path, options) = (&self.input, self.compression.apply(WriteOptions::new())?);
        let schema = self.schema.load(Some(path))?;
        let output = Output::create(
            dash(),
            Content::Container,
            &with_schema(path, &self.schema.schema_file),
        )?;
        let mut reader = Converter::new(&schema, self.form.get()).reader(Input::open(path)?.text());
        let mut writer = options.schema(&schema).writer::<Value, _>(output)?;
        while let Some(record) = reader.next_encoded().in_file(path)? {
            writer.write_encoded(record).in_file(path)?;
        }
        writer.finish()?.commit()
    }
}

/// Reads JSON values, and writes their binary encoding to standard output with no header
#[derive(Args)]
#[command(
    after_help = "Example:\n  echo '\"hi\"' | avro-tools jsontofrag '\"string\"' - > message.bin"
)]
#[command(override_usage = "avro-tools jsontofrag [OPTIONS] <SCHEMA|--schema-file FILE> <INPUT>")]
pub(crate) struct JsonToFrag {
    #[command(flatten)]
    form: JsonForm,
    #[command(flatten)]
    fragments: Fragments,
}

impl JsonToFrag {
    pub(super) fn run(self) -> Result {
        let (schema, path) = self.fragments.load()?;
        let mut output = Output::create(
            dash(),
            Content::Values,
            &with_schema(path, &self.fragments.schema_file),
        )?;
        let mut reader = Converter::new(&schema, self.form.get()).reader(Input::open(path)?.text());
        let mut values = BufWriter::with_capacity(128 << 10, &mut output);
        while let Some(value) = reader.next_encoded().in_file(path)? {
            values.write_all(value)?;
        }
        values.flush()?;
        drop(values);
        output.commit()
    }
}

/// Writes each line of a text file as a record of an Avro file of "bytes"
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools fromtext log.txt log.avro")]
#[command(mut_arg("codec", |codec| codec.default_value("deflate")))]
pub(crate) struct FromText {
    #[command(flatten)]
    compression: Compression,
    /// A text file, with any kind of line end
    input: PathBuf,
    /// The Avro file to write
    output: PathBuf,
}

impl FromText {
    pub(super) fn run(self) -> Result {
        const LONGEST_LINE: usize = 256 << 20;
        let (path, options) = (&self.input, self.compression.apply(WriteOptions::new())?);
        let mut text = BufReader::with_capacity(128 << 10, Input::open(path)?);
        let output = Output::create(&self.output, Content::Container, &[path])?;
        let mut writer = options.writer::<Vec<u8>, _>(output)?;
        let (mut line, mut number) = (Vec::new(), 1_u64);
        while let bytes @ [_, ..] = text.fill_buf()? {
            let length = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
            let end = bytes.get(length).copied();
            line.extend_from_slice(&bytes[..length]);
            text.consume(length + usize::from(end.is_some()));
            if line.len() > LONGEST_LINE {
                return Err(Failure::at(
                    path,
                    format!("line {number} is longer than the limit of 256 MiB"),
                ));
            }
            if end == Some(b'\r') && text.fill_buf()?.starts_with(b"\n") {
                text.consume(1);
            }
            if end.is_some() || text.fill_buf()?.is_empty() {
                writer.write(&line)?;
                line.clear();
                number += 1;
            }
        }
        writer.finish()?.commit()
    }
}

/// Writes an Avro file of made-up records
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools random --count 1000 --schema-file tweet.avsc tweets.avro"
)]
#[command(mut_arg("codec", |codec| codec.default_value("deflate")))]
pub(crate) struct Random {
    /// How many records to write
    #[arg(long)]
    count: u64,
    /// Gives the same records on each run, which are Java's for this seed
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<i64>,
    #[command(flatten)]
    schema: WriterSchema,
    #[command(flatten)]
    compression: Compression,
    /// The Avro file to write
    output: PathBuf,
}

impl Random {
    pub(super) fn run(self) -> Result {
        let (options, schema) =
            (self.compression.apply(WriteOptions::new())?, self.schema.load(None)?);
        let seed = self.seed.unwrap_or_else(|| fastrand::i64(..));
        let mut random = avro_runtime::Random::new(&schema, seed)?;
        let inputs = self.schema.schema_file.as_deref();
        let output = Output::create(&self.output, Content::Container, inputs.as_slice())?;
        let mut writer = options.schema(&schema).writer::<Value, _>(output)?;
        let progress = Progress::of_records(self.count);
        for _ in 0..self.count {
            writer.write_encoded(random.next_encoded()?)?;
            progress.advance(1);
        }
        writer.finish()?.commit()
    }
}
