//! How CSV is read, and where it goes.

use std::io::{Read, Write};
use std::path::Path;

use avro_runtime::container::{Codec, WriteOptions};
use avro_runtime::{Error, Result, Schema, Writable};
use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use super::date_format::DateFormat;
use super::number::Marks;
use super::quotes::Syntax;
use super::style::Style;
use super::{Inferred, Writer};

/// Which of the day and the month comes first, in a date such as `03/04/2026`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    /// It is the third of April.
    DayFirst,
    /// It is the fourth of March.
    MonthFirst,
}

/// What stands before a number's fraction. The other of the two may then group its thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
}

/// What to do with rows that may or may not be data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    /// They are records.
    Keep,
    /// They are passed over.
    Skip,
}

/// What becomes of the spaces around text.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Spaces {
    /// They are kept, unless the header shows that the separator has a space.
    #[default]
    ByHeader,
    Trimmed,
    Kept,
}

/// What inference found out about a text's spelling.
#[derive(Clone, Debug)]
pub(super) struct Findings {
    pub(super) marks: Marks,
    /// For each column.
    pub(super) styles: Vec<Style>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Header {
    #[default]
    Found,
    OnLine(u64),
    Given(Vec<String>),
    Absent,
}

/// Settings for loading CSV, which may be compressed with gzip. By default the delimiter and the header are found in the text, and
/// whatever is ambiguous is an error.
///
/// ```no_run
/// use avro_data::csv::{DateOrder, Options};
/// use avro_runtime::{Value, container::Codec};
/// use std::fs::File;
///
/// let options = Options::new().date_order(DateOrder::DayFirst).codec(Codec::Deflate);
/// let inferred = options.infer("Sale", File::open("sales.csv")?)?;
/// let mut writer = inferred.options.create::<Value>("sales.avro")?;
/// writer.write_stream(File::open("sales.csv")?)?;
/// writer.finish()?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(super) delimiter: Option<u8>,
    pub(super) header: Header,
    escape: Option<u8>,
    pub(super) spaces: Spaces,
    pub(super) empty_rows: Option<Treatment>,
    pub(super) last_row: Option<Treatment>,
    pub(super) ignores_unknown: bool,
    pub(super) is_appending: bool,
    pub(super) nulls: Vec<String>,
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) decimal_mark: Option<DecimalMark>,
    date_order: Option<DateOrder>,
    pub(super) date_formats: Vec<DateFormat>,
    pub(super) time_zone: Option<TimeZone>,
    pub(super) takes_epoch_numbers: bool,
    /// After inference, columns are known by their places.
    pub(super) inferred: Option<Findings>,
    threads: usize,
    file: WriteOptions,
}

impl Options {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The schema to load into, which a [`Value`](avro_runtime::Value) needs. It is a record.
    pub fn schema(self, schema: &Schema) -> Self {
        Self { file: self.file.schema(schema), ..self }
    }

    /// How to compress the Avro file. One that is appended to keeps its own codec.
    pub fn codec(self, codec: Codec) -> Self {
        Self { file: self.file.codec(codec), ..self }
    }

    /// The codec's level.
    pub fn level(self, level: i32) -> Self {
        Self { file: self.file.level(level), ..self }
    }

    /// Replaces all settings of the Avro file, the three above among them. A block is made from at
    /// most 16 MiB of text, whatever its size is set to.
    pub fn file(self, file: WriteOptions) -> Self {
        Self { file, ..self }
    }

    /// How many threads convert and compress. The default, 0, is one for each core, up to eight.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// What stands between cells: any ASCII character but a quote or a line end.
    pub fn delimiter(self, delimiter: char) -> Result<Self> {
        match delimiter.is_ascii() && !matches!(delimiter, '"' | '\n' | '\r') {
            true => Ok(Self { delimiter: Some(delimiter as u8), ..self }),
            false => Err(Error::invalid(format_args!("{delimiter:?} cannot be a delimiter"))),
        }
    }

    /// What stands before a quote within quotes, such as the backslash that Spark writes. Before
    /// itself it means itself. A quote that is written twice is read in any case.
    ///
    /// # Errors
    ///
    /// If it is not ASCII punctuation.
    pub fn escape(self, escape: char) -> Result<Self> {
        if !escape.is_ascii_punctuation() {
            return Err(Error::invalid(format_args!("{escape:?} cannot be an escape")));
        }
        Ok(Self { escape: (escape != '"').then_some(escape as u8), ..self })
    }

    /// The names of the columns, for text that has no header.
    pub fn header(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { header: Header::Given(names.into_iter().map(Into::into).collect()), ..self }
    }

    /// The line that the header is on, counted from 1. Those above it are passed over.
    pub fn header_line(self, line: u64) -> Self {
        Self { header: Header::OnLine(line), ..self }
    }

    /// The text has no header, and its columns follow the schema's order.
    pub fn no_header(self) -> Self {
        Self { header: Header::Absent, ..self }
    }

    /// Drops the spaces around strings and bytes, within quotes too. By default they are kept,
    /// unless the header has a space after each delimiter.
    pub fn trim(self) -> Self {
        Self { spaces: Spaces::Trimmed, ..self }
    }

    /// Keeps the spaces around strings and bytes, whatever the header has.
    pub fn no_trim(self) -> Self {
        Self { spaces: Spaces::Kept, ..self }
    }

    /// Settles rows of empty cells that the schema could hold. Others are always passed over.
    pub fn empty_rows(self, treatment: Treatment) -> Self {
        Self { empty_rows: Some(treatment), ..self }
    }

    /// Settles a stream's last row, which is an error by default if it seems to total the others.
    /// [`Treatment::Skip`] passes over it whatever it holds.
    pub fn last_row(self, treatment: Treatment) -> Self {
        Self { last_row: Some(treatment), ..self }
    }

    /// Lets [`append`](Self::append) leave out a column that the schema has no field for, and lets
    /// JSON in a cell have such keys.
    pub fn ignore_unknown(self) -> Self {
        Self { ignores_unknown: true, ..self }
    }

    /// Adds a text, such as `NA`, that is null in an optional field, as an empty cell is. In quotes
    /// it is a string, if the field can be one.
    pub fn null(mut self, text: impl Into<String>) -> Self {
        self.nulls.push(text.into().trim().into());
        self
    }

    /// The encoding of streams that have no byte-order mark, such as `windows-1252`. Default: UTF-8.
    pub fn encoding(self, name: &str) -> Result<Self> {
        let unknown = || Error::invalid(format_args!("{name:?} is not a known text encoding"));
        let encoding = Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(unknown)?;
        Ok(Self { encoding: Some(encoding).filter(|&it| it != encoding_rs::UTF_8), ..self })
    }

    /// Settles numbers such as `1,234`, where no other cell of their column does.
    pub fn decimal_mark(self, mark: DecimalMark) -> Self {
        Self { decimal_mark: Some(mark), ..self }
    }

    /// Settles dates such as `03/04/2026`, where no other cell of their column does.
    pub fn date_order(self, order: DateOrder) -> Self {
        Self { date_order: Some(order), ..self }
    }

    /// Adds a format of dates and times, which is tried before the usual spellings. It is as for
    /// `strftime`, such as `%d/%m/%y %H:%M`, or as in Java and Spark, such as `dd/MM/yy HH:mm`.
    ///
    /// # Errors
    ///
    /// If it is neither, or gives no whole date and no time.
    pub fn date_format(mut self, pattern: &str) -> Result<Self> {
        self.date_formats.push(DateFormat::new(pattern)?);
        Ok(self)
    }

    /// The zone of timestamps that have none: `UTC`, `+02:00` or a name such as `Europe/Oslo`.
    pub fn time_zone(self, zone: &str) -> Result<Self> {
        let parsed = jiff::fmt::temporal::DateTimeParser::new().parse_time_zone(zone);
        let unknown = |_| Error::invalid(format_args!("{zone:?} is not a known time zone"));
        Ok(Self { time_zone: Some(parsed.map_err(unknown)?), ..self })
    }

    /// Takes a whole number in a date or time column as Avro's own count, such as days since 1970.
    pub fn epoch_numbers(self) -> Self {
        Self { takes_epoch_numbers: true, ..self }
    }

    /// Reads all of `source`, and gives a record called `name` whose types fit every well-formed row.
    ///
    /// # Errors
    ///
    /// If the text cannot be read, or its header, an empty row or a column's spelling is ambiguous.
    pub fn infer(&self, name: &str, source: impl Read) -> Result<Inferred> {
        super::infer::infer(self, name, source)
    }

    /// Makes a file. The path stays as it is until [`Writer::finish`] succeeds.
    pub fn create<T: Writable>(&self, path: impl AsRef<Path>) -> Result<Writer<T>> {
        Writer::new(self.write_options().create(path)?, self)
    }

    /// Adds to a file, or makes it. The path stays as it is until [`Writer::finish`] succeeds.
    /// A `Value` with no schema takes the file's. A column that has no field is an error, unless
    /// [`ignore_unknown`](Self::ignore_unknown) is set.
    pub fn append<T: Writable>(&self, path: impl AsRef<Path>) -> Result<Writer<T>> {
        Writer::new(
            self.write_options().append(path)?,
            &Self { is_appending: true, ..self.clone() },
        )
    }

    /// Writes to `sink`, which gets blocks as they are made.
    pub fn writer<T: Writable, W: Write>(&self, sink: W) -> Result<Writer<T, W>> {
        Writer::new(self.write_options().writer(sink)?, self)
    }

    pub(super) fn syntax(&self, delimiter: u8) -> Syntax {
        Syntax { delimiter, escape: self.escape }
    }

    /// The order that was chosen, by itself or in a format.
    pub(super) fn day_and_month(&self) -> Option<DateOrder> {
        self.date_order.or_else(|| self.date_formats.iter().find_map(DateFormat::order))
    }

    pub(super) fn thread_count(&self) -> usize {
        if self.threads == 0 { crate::default_threads() } else { self.threads }
    }

    fn write_options(&self) -> WriteOptions {
        self.file.clone().atomic(true).threads(self.thread_count())
    }
}
