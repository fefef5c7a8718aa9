//! Commands that make Avro data.

use std::io::{BufWriter, Write};
use std::path::PathBuf;

use avro_runtime::Value;
use avro_runtime::container::WriteOptions;
use clap::Args;

use crate::failure::{InFile, Result};
use crate::input::Input;
use crate::options::{Compression, Fragments, JsonInput};
use crate::output::Output;
use crate::paths::dash;
use crate::progress::Progress;
use crate::schema_source::{SchemaSource, with_schema};
use crate::stream::Content;

/// Reads JSON records, and writes an Avro file
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools fromjson --schema-file tweet.avsc tweets.json tweets.avro"
)]
#[command(mut_group("SchemaSource", |group| group.required(true)))]
pub(crate) struct FromJson {
    #[command(flatten)]
    schema: SchemaSource,
    #[command(flatten)]
    compression: Compression,
    #[command(flatten)]
    json: JsonInput,
    /// The records, one after another
    input: PathBuf,
    /// The Avro file to write
    #[arg(default_value = "-")]
    output: PathBuf,
}

impl FromJson {
    pub(super) fn run(self) -> Result {
        let (path, options) = (&self.input, self.compression.apply(WriteOptions::new())?);
        let schema = self.schema.load(Some(path))?;
        let output = Output::create(
            &self.output,
            Content::Container,
            &with_schema(path, &self.schema.schema_file),
        )?;
        let mut reader = self.json.converter(&schema).reader(Input::open(path)?.text()?);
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
    json: JsonInput,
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
        let mut reader = self.json.converter(&schema).reader(Input::open(path)?.text()?);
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
        let (path, options) = (&self.input, self.compression.apply(WriteOptions::new())?);
        let text = Input::open(path)?;
        let output = Output::create(&self.output, Content::Container, &[path])?;
        let mut writer = options.writer::<Vec<u8>, _>(output)?;
        avro_data::records::write_lines(text, &mut writer).in_file(path)?;
        writer.finish()?.commit()
    }
}

/// Writes an Avro file of made-up records
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools random --count 1000 --schema-file tweet.avsc tweets.avro"
)]
#[command(mut_arg("codec", |codec| codec.default_value("deflate")))]
#[command(mut_group("SchemaSource", |group| group.required(true)))]
pub(crate) struct Random {
    /// How many records to write
    #[arg(long)]
    count: u64,
    /// Gives the same records on each run, which are Java's for this seed
    #[arg(long, allow_negative_numbers = true)]
    seed: Option<i64>,
    #[command(flatten)]
    schema: SchemaSource,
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
