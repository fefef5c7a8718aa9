//! The command that loads CSV.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use avro_data::csv::{DateOrder, DecimalMark, Options, Treatment, Writer};
use avro_runtime::container::WriteOptions;
use avro_runtime::{Schema, Value};
use clap::{Args, ValueEnum};

use crate::failure::{InFile, Result, note, usage};
use crate::input::Rereadable;
use crate::options::{Compression, delimiter};
use crate::output::{Output, write_json};
use crate::paths::{dash, is_same_output, is_stdout};
use crate::place::Placed;
use crate::schema_source::{SchemaSource, with_schema};
use crate::stream::Content;

/// Writes the rows of a CSV file as the records of an Avro file
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools fromcsv --schema-file discount.avsc discounts.csv discounts.avro"
)]
#[command(mut_arg("schema", |it| it.help("The schema, as JSON. With neither, it is inferred and shown, or taken from the file appended to")))]
pub(crate) struct FromCsv {
    #[command(flatten)]
    schema: SchemaSource,
    /// Adds to the output, which keeps its codec
    #[arg(long)]
    append: bool,
    /// Lets --append leave out a column that the schema has no field for
    #[arg(long)]
    ignore_unknown: bool,
    /// Carries on past bad rows, and keeps them in this file. With --append it is added to
    #[arg(long, value_name = "FILE")]
    rejects: Option<PathBuf>,
    #[command(flatten)]
    compression: Compression,
    #[command(flatten)]
    dialect: Dialect,
    /// A CSV file, which may be compressed with gzip
    input: PathBuf,
    /// The Avro file to write
    output: PathBuf,
}

#[derive(Args)]
#[command(next_help_heading = "How the CSV is written")]
struct Dialect {
    /// What stands between cells; \t is a tab. By default it is found among , ; \t and |
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    delimiter: Option<char>,
    /// The names of the columns, for a file that has no header
    #[arg(long, value_name = "A,B", group = "heading")]
    header: Option<String>,
    /// There is no header, and the columns follow the schema's order
    #[arg(long, group = "heading")]
    no_header: bool,
    /// The line that the header is on, if it cannot be found
    #[arg(long, value_name = "N", group = "heading", value_parser = clap::value_parser!(u64).range(1..))]
    header_line: Option<u64>,
    /// What stands before a quote within quotes, such as the backslash that Spark writes
    #[arg(long, value_name = "CHARACTER")]
    escape: Option<char>,
    /// Drops the spaces around strings
    #[arg(long, conflicts_with = "no_trim")]
    trim: bool,
    /// Keeps them even if the header has a space after each delimiter
    #[arg(long)]
    no_trim: bool,
    /// Settles rows of empty cells that the schema could hold
    #[arg(long, value_name = "ACTION", ignore_case = true)]
    empty_rows: Option<Action>,
    /// Settles a last row that may be a total. With skip it is passed over whatever it holds
    #[arg(long, value_name = "ACTION", ignore_case = true)]
    last_row: Option<Action>,
    /// A text, such as NA, that is null as an empty cell is
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    null: Vec<String>,
    /// The text encoding, such as windows-1252
    #[arg(long, value_name = "NAME", default_value = "utf-8")]
    encoding: String,
    /// Settles numbers such as 1,234
    #[arg(long, value_name = "MARK", ignore_case = true)]
    decimal_mark: Option<Mark>,
    /// Settles dates such as 03/04/2026
    #[arg(long, value_name = "ORDER", ignore_case = true)]
    date_order: Option<Order>,
    /// A format of dates and times, such as %d/%m/%y or dd/MM/yy. It may be repeated
    #[arg(long, value_name = "FORMAT")]
    date_format: Vec<String>,
    /// The zone of timestamps that have none: UTC, +02:00 or a name such as Europe/Oslo
    #[arg(long, value_name = "ZONE", allow_hyphen_values = true)]
    time_zone: Option<String>,
    /// Takes whole numbers in date and time columns as Avro's own counts
    #[arg(long)]
    epoch_numbers: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Mark {
    #[value(alias = ".")]
    Point,
    #[value(alias = ",")]
    Comma,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Dmy,
    Mdy,
}

#[derive(Clone, Copy, ValueEnum)]
enum Action {
    Keep,
    Skip,
}

impl From<Action> for Treatment {
    fn from(action: Action) -> Self {
        match action {
            Action::Keep => Self::Keep,
            Action::Skip => Self::Skip,
        }
    }
}

impl Dialect {
    fn options(&self) -> avro_runtime::Result<Options> {
        let mut options = Options::new().encoding(&self.encoding)?;
        for text in &self.null {
            options = options.null(text);
        }
        if let Some(delimiter) = self.delimiter {
            options = options.delimiter(delimiter)?;
        }
        if let Some(escape) = self.escape {
            options = options.escape(escape)?;
        }
        for pattern in &self.date_format {
            options = options.date_format(pattern)?;
        }
        if let Some(action) = self.empty_rows {
            options = options.empty_rows(action.into());
        }
        if let Some(action) = self.last_row {
            options = options.last_row(action.into());
        }
        if let Some(zone) = &self.time_zone {
            options = options.time_zone(zone)?;
        }
        if let Some(line) = self.header_line {
            options = options.header_line(line);
        }
        if let Some(header) = &self.header {
            let between =
                self.delimiter.into_iter().chain(",;\t|".chars()).find(|&it| header.contains(it));
            options = options.header(header.split(between.unwrap_or(',')).map(str::trim));
        }
        options = match self.decimal_mark {
            Some(Mark::Point) => options.decimal_mark(DecimalMark::Point),
            Some(Mark::Comma) => options.decimal_mark(DecimalMark::Comma),
            None => options,
        };
        options = match self.date_order {
            Some(Order::Dmy) => options.date_order(DateOrder::DayFirst),
            Some(Order::Mdy) => options.date_order(DateOrder::MonthFirst),
            None => options,
        };
        if self.no_header {
            options = options.no_header();
        }
        if self.trim {
            options = options.trim();
        }
        if self.no_trim {
            options = options.no_trim();
        }
        if self.epoch_numbers {
            options = options.epoch_numbers();
        }
        Ok(options)
    }
}

impl FromCsv {
    pub(super) fn run(self) -> Result {
        let mut options = self.dialect.options().map_err(usage)?;
        options = options.file(self.compression.apply(WriteOptions::new())?);
        if self.ignore_unknown {
            options = options.ignore_unknown();
        }
        let (path, mut input) = (&self.input, Rereadable::new(&self.input));
        let inputs = with_schema(path, &self.schema.schema_file);
        if self.append && is_stdout(&self.output) {
            return Err(usage("--append needs a file as the output"));
        }
        if self.rejects.as_ref().is_some_and(|rejects| is_same_output(rejects, &self.output)) {
            return Err(usage("the rejects and the output cannot be the same file"));
        }
        let has_own_schema = self.append && self.output.metadata().is_ok_and(|file| file.len() > 0);
        if self.schema.is_given() {
            options = options.schema(&self.schema.load(Some(path))?);
        } else if !has_own_schema {
            let inferred = options.infer("Row", input.first()?).in_file(path)?;
            self.show(&inferred.schema)?;
            inferred.notes.iter().for_each(note);
            options = inferred.options;
        }
        if is_stdout(&self.output) {
            let output = Output::create(dash(), Content::Container, &inputs)?;
            return self.load(options.writer(output)?, input, &inputs)?.commit();
        }
        let placed = Placed::prepare(&self.output, &inputs)?;
        let writer =
            if self.append { options.append(&self.output) } else { options.create(&self.output) };
        self.load(writer?, input, &inputs)?;
        placed.keep();
        Ok(())
    }

    /// Standard output can be saved as a schema file, unless data goes there.
    fn show(&self, schema: &Schema) -> Result {
        let mut text = Vec::new();
        write_json(schema.to_string().as_bytes(), &mut text)?;
        if is_stdout(&self.output) || self.rejects.as_deref().is_some_and(is_stdout) {
            _ = io::stderr().write_all(&text);
            return Ok(());
        }
        let mut screen = Output::create_aside(dash(), &[])?;
        screen.write_all(&text)?;
        screen.commit()
    }

    fn load<W: Write>(
        &self,
        mut writer: Writer<Value, W>,
        input: Rereadable<'_>,
        inputs: &[&Path],
    ) -> Result<W> {
        let (path, source) = (&self.input, input.last()?);
        let report = match &self.rejects {
            None => writer.write_stream(source).in_file(path)?,
            Some(rejects) => {
                let mut kept = Output::create_aside(rejects, inputs)?;
                if self.append && !is_stdout(rejects) && rejects.is_file() {
                    io::copy(&mut File::open(rejects)?, &mut kept)?;
                }
                let report = writer.write_stream_with_rejects(source, &mut kept).in_file(path)?;
                // No row is lost if only this succeeds.
                kept.commit()?;
                report
            }
        };
        let sink = writer.finish()?;
        report.notes.iter().for_each(note);
        report.causes.iter().for_each(note);
        if let Some(rejects) = self.rejects.as_ref().filter(|_| report.rejected > 0) {
            note(format_args!("the rejected rows are in {}", rejects.display()));
        }
        note(report);
        Ok(sink)
    }
}
