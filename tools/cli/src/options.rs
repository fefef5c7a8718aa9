//! Options that several commands share.

use std::path::{Path, PathBuf};

use avro_data::default_threads;
use avro_runtime::Schema;
use avro_runtime::container::{Codec, WriteOptions};
use avro_runtime::json::{Converter, Form, Printer};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::failure::{Failure, Result};
use crate::schema_source::load_schema;

#[derive(Args)]
pub(crate) struct Compression {
    /// How to compress blocks
    #[arg(long, default_value = "null", ignore_case = true, value_parser = codec_parser())]
    codec: Codec,
    /// The codec's level, if it has any; -1 is its default
    #[arg(long, default_value_t = -1, allow_negative_numbers = true)]
    level: i32,
}

fn codec_parser() -> impl TypedValueParser<Value = Codec> {
    PossibleValuesParser::new(Codec::ALL.map(Codec::name))
        .try_map(|name| name.to_ascii_lowercase().parse::<Codec>())
}

impl Compression {
    pub(crate) fn apply(&self, options: WriteOptions) -> Result<WriteOptions> {
        let Self { codec, level } = *self;
        let options = options.codec(codec).threads(default_threads());
        match codec.levels().filter(|_| level != -1) {
            None => Ok(options),
            Some(levels) if levels.contains(&level) => Ok(options.level(level)),
            Some(levels) => Err(Failure::Usage(format!(
                "--level must be from {} to {} for {codec}",
                levels.start(),
                levels.end()
            ))),
        }
    }
}

/// A small file is not worth starting threads for.
pub(crate) fn threads_for(input: Option<std::fs::Metadata>) -> usize {
    if input.is_some_and(|file| file.is_file() && file.len() < 256 << 10) {
        1
    } else {
        default_threads()
    }
}

#[derive(Args)]
pub(crate) struct JsonForm {
    /// Ordinary JSON: unions are not wrapped, and dates and decimals are readable
    #[arg(long)]
    plain: bool,
}

impl JsonForm {
    pub(crate) fn get(&self) -> Form {
        if self.plain { Form::Plain } else { Form::Avro }
    }
}

#[derive(Args)]
pub(crate) struct JsonInput {
    #[command(flatten)]
    form: JsonForm,
    /// Leaves out keys that the schema has no field for
    #[arg(long)]
    ignore_unknown: bool,
    /// Takes any whole number for a date or a time as a count in the schema's unit
    #[arg(long, requires = "plain")]
    epoch_numbers: bool,
}

impl JsonInput {
    pub(crate) fn converter(&self, schema: &Schema) -> Converter {
        let mut converter = Converter::new(schema, self.form.get());
        if self.ignore_unknown {
            converter = converter.ignore_unknown();
        }
        if self.epoch_numbers {
            converter = converter.epoch_numbers();
        }
        converter
    }
}

#[derive(Args)]
pub(crate) struct JsonOutput {
    #[command(flatten)]
    pub(crate) form: JsonForm,
    /// Prints U+FFFD for the bytes of a string that are not UTF-8, as Java does
    #[arg(long)]
    lossy: bool,
}

impl JsonOutput {
    pub(crate) fn printer(&self) -> Printer {
        Printer::new(self.form.get()).lossy(self.lossy)
    }
}

/// Names the option that gets past a failure to print, if there is one.
pub(crate) fn with_lossy_hint(error: avro_runtime::Error) -> avro_runtime::Error {
    if !error.is_not_utf8() {
        return error;
    }
    avro_runtime::Error::invalid(format_args!("{error}; --lossy prints it with U+FFFD there"))
}

/// Takes the last path as the output. They are one argument, so that options can stand among them.
pub(crate) fn split_output(paths: &[PathBuf]) -> Result<(&[PathBuf], &Path)> {
    match paths {
        [inputs @ .., output] if !inputs.is_empty() => Ok((inputs, output)),
        _ => Err(Failure::Usage("name at least one input, and then the output".into())),
    }
}

/// The schema and input of the commands on values that have no header.
#[derive(Args)]
pub(crate) struct Fragments {
    /// A file that holds the schema
    #[arg(long, value_name = "FILE")]
    pub(crate) schema_file: Option<PathBuf>,
    /// The schema as JSON, or the input if --schema-file is given
    #[arg(value_name = "SCHEMA")]
    first: PathBuf,
    /// The values, one after another
    #[arg(required_unless_present = "schema_file", conflicts_with = "schema_file")]
    input: Option<PathBuf>,
}

impl Fragments {
    pub(crate) fn load(&self) -> Result<(Schema, &Path)> {
        let (inline, input) =
            (self.first.to_string_lossy(), self.input.as_ref().unwrap_or(&self.first));
        Ok((load_schema(self.schema_file.as_deref(), &inline, Some(input))?, input))
    }
}

/// One character, or a spelling of the tab that is easy to type.
pub(crate) fn delimiter(text: &str) -> Result<char, &'static str> {
    match text {
        "\\t" | "tab" => Ok('\t'),
        _ => text.parse().map_err(|_| "it must be one character, or \\t"),
    }
}
