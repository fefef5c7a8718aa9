//! Lines and streams of CSV into an Avro file.

use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use avro_runtime::__private::data::BlockLimits;
use avro_runtime::{Error, Result, Schema, Writable, container};

use super::head::sep_line;
use super::load::{self, Load, write_blocks};
use super::plan::{Plan, fields_of};
use super::style::Style;
use super::{Options, Report, on_line};

/// Writes CSV to an Avro file as records of `T`: a generated or derived type, or
/// [`Value`](avro_runtime::Value) with a schema in the [`Options`]. No `T` is ever built.
///
/// A path stays as it was until [`finish`](Self::finish) succeeds.
///
/// ```no_run
/// # #[derive(avro_runtime::AvroSchema)] struct Fare { airport: String, price: f32 }
/// let mut writer = avro_data::csv::Writer::<Fare>::append("fares.avro")?;
/// writer.write_line("airport,price")?;
/// writer.write_line("LIS,99.5")?;
/// writer.finish()?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[must_use = "nothing is kept without `finish`"]
pub struct Writer<T, W: Write = File> {
    file: container::Writer<T, W>,
    options: Options,
    lines: Lines,
    /// Whether a stream has failed, and may have left a part of its rows.
    is_spoilt: bool,
}

/// What single lines have in common.
struct Lines {
    options: Options,
    plan: Option<Plan>,
    /// What the lines so far have shown of each column.
    styles: Vec<Style>,
    next: u64,
}

impl<T: Writable> Writer<T> {
    /// Makes a file, with the default [`Options`].
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Options::new().create(path)
    }

    /// Adds to a file, or makes it, with the default [`Options`].
    pub fn append(path: impl AsRef<Path>) -> Result<Self> {
        Options::new().append(path)
    }
}

impl<T, W: Write> Writer<T, W> {
    pub(super) fn new(file: container::Writer<T, W>, options: &Options) -> Result<Self> {
        fields_of(file.schema())?;
        let lines = Lines { options: options.clone(), plan: None, styles: Vec::new(), next: 1 };
        Ok(Self { file, options: options.clone(), lines, is_spoilt: false })
    }

    /// The schema of the records.
    pub fn schema(&self) -> &Schema {
        self.file.schema()
    }

    /// Takes one row, with or without its line end. The first is the header, unless the options say
    /// that there is none. After an error this row is not added, and the writer can go on.
    ///
    /// Only earlier lines can settle a date or a number that is ambiguous.
    pub fn write_line(&mut self, line: &str) -> Result<()> {
        let Lines { options, plan, styles, next } = &mut self.lines;
        let mut text = line.trim_start_matches('\u{feff}').as_bytes();
        let mut first = *next;
        *next += super::quotes::line_ends(text) + u64::from(!line.ends_with(['\n', '\r']));
        let is_first = plan.is_none();
        if is_first {
            options.delimiter =
                options.delimiter.or(sep_line(text).map(|(delimiter, _)| delimiter));
            let block_size = BlockLimits::of(&self.file).size;
            *plan = Plan::new((text, first), true, self.file.schema(), block_size, options)?;
            let (offset, line) = plan.as_ref().map_or((0, 0), |plan| plan.head.start);
            (text, first) = (&text[offset..], line);
            *styles = plan.as_ref().map(Plan::first_styles).unwrap_or_default();
        }
        let Some((done, _)) = plan.as_ref().map(|plan| plan.convert(text, styles, false)) else {
            return Ok(());
        };
        if done.causes.is_empty() {
            *styles = done.styles().collect();
        }
        match (done.causes.first(), &done.blocks[..]) {
            (Some((lines_before, cause)), _) => {
                // A bad first row says nothing of the delimiter or the width.
                plan.take_if(|plan| is_first && plan.head.header.is_none());
                Err(on_line(first + lines_before, cause))
            }
            (None, [(1, _)]) => self.file.write_encoded(&done.bytes),
            (None, _) => write_blocks(&mut self.file, &done).map(drop),
        }
    }

    /// What [`write_line`](Self::write_line) passes over, as [`Report::notes`] has it for a stream.
    /// It is known once the header has been taken.
    pub fn line_notes(&self) -> &[String] {
        self.lines.plan.as_ref().map_or(&[], |plan| &plan.notes)
    }

    /// Takes all of a file's text, which has its own header and needs no buffering. A bad row is an
    /// error, after which the writer cannot be finished.
    pub fn write_stream(&mut self, source: impl Read) -> Result<Report> {
        self.load(source, None)
    }

    /// The same, but bad rows go to `rejects` as they were written, under the header, so that they
    /// can be mended and loaded.
    pub fn write_stream_with_rejects(
        &mut self,
        source: impl Read,
        mut rejects: impl Write,
    ) -> Result<Report> {
        self.load(source, Some(&mut rejects))
    }

    fn load(&mut self, source: impl Read, rejects: Option<&mut dyn Write>) -> Result<Report> {
        let Some((plan, chunks)) = load::open(source, &self.file, &self.options)? else {
            return Ok(Report::default());
        };
        let was_spoilt = std::mem::replace(&mut self.is_spoilt, true);
        let report = Load::new(plan, &mut self.file, rejects).run(chunks)?;
        self.is_spoilt = was_spoilt;
        Ok(report)
    }

    /// Puts the records in the file, and gives back the sink.
    pub fn finish(self) -> Result<W> {
        match self.is_spoilt {
            true => {
                Err(Error::invalid("the file cannot be finished, because a stream failed part way"))
            }
            false => self.file.finish(),
        }
    }
}

impl<T, W: Write> fmt::Debug for Writer<T, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("schema", self.schema()).finish_non_exhaustive()
    }
}
