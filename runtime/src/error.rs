//! The one error type.

use std::fmt::{self, Write};
use std::io;
use std::path::{Path, PathBuf};

use avro_idl::Name;

/// The result of anything that reads or writes Avro.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong and where: the file, the record's number and the path of the field.
///
/// ```
/// #[derive(avro_runtime::AvroSchema, Debug)]
/// struct Post {
///     tags: Vec<String>,
/// }
///
/// let error = avro_runtime::from_slice::<Post>(&[2, 2, 0xff, 0]).unwrap_err();
/// assert_eq!(error.field_path(), "tags[0]");
/// assert_eq!(error.to_string(), "field tags[0]: a string is not UTF-8 at its byte 0");
/// ```
pub struct Error(Box<Details>);

struct Details {
    cause: Cause,
    /// Innermost first, as it grows while the error returns.
    trail: Vec<Segment>,
    /// The record type that has the innermost field.
    owner: Option<Name>,
    line: Option<u64>,
    /// Where the block starts in its file.
    block: Option<u64>,
    record: Option<u64>,
    file: Option<PathBuf>,
    /// Any other places, outermost first, each with a colon after it.
    parts: String,
    is_not_utf8: bool,
}

enum Cause {
    Invalid(String),
    Truncated(String),
    OverLimit(String),
    Mismatch(String),
    Io(io::Error),
}

enum Segment {
    Field(String),
    /// A field of the writer's that was being passed, which replaces the one that was wanted.
    Skipped(String),
    Index(usize),
    Key(String),
}

impl Error {
    fn new(cause: Cause) -> Self {
        Self(Box::new(Details {
            cause,
            trail: Vec::new(),
            owner: None,
            line: None,
            block: None,
            record: None,
            file: None,
            parts: String::new(),
            is_not_utf8: false,
        }))
    }

    /// An error about a value that is not valid, for use in an [adapter](crate::adapter).
    #[cold]
    #[inline(never)]
    pub fn invalid(message: impl fmt::Display) -> Self {
        Self::new(Cause::Invalid(message.to_string()))
    }

    #[cold]
    pub(crate) fn not_utf8(valid_bytes: usize) -> Self {
        let mut error =
            Self::invalid(format_args!("a string is not UTF-8 at its byte {valid_bytes}"));
        error.0.is_not_utf8 = true;
        error
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn truncated(message: impl fmt::Display) -> Self {
        Self::new(Cause::Truncated(message.to_string()))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn over_limit(message: impl fmt::Display) -> Self {
        Self::new(Cause::OverLimit(message.to_string()))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn mismatch(message: impl fmt::Display) -> Self {
        Self::new(Cause::Mismatch(message.to_string()))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_field(mut self, name: &str) -> Self {
        match self.0.trail.last_mut() {
            Some(last @ Segment::Skipped(_)) => {
                *last = Segment::Field(path_of(std::slice::from_ref(last)))
            }
            _ => self.0.trail.push(Segment::Field(name.into())),
        }
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn in_skipped_field(mut self, name: &str) -> Self {
        self.0.trail.push(Segment::Skipped(name.into()));
        self
    }

    /// For a value that the reader refuses, in data that is sound.
    pub(crate) fn into_mismatch(mut self) -> Self {
        if let Cause::Invalid(text) = &mut self.0.cause {
            self.0.cause = Cause::Mismatch(std::mem::take(text));
        }
        self
    }

    /// Names the record whose field does not match, unless one further in is named.
    #[cold]
    #[inline(never)]
    pub(crate) fn of_record(mut self, name: &Name) -> Self {
        if self.is_mismatch() {
            self.0.owner.get_or_insert_with(|| name.clone());
        }
        self
    }

    #[cold]
    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.0.line = Some(line);
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn at_index(mut self, index: usize) -> Self {
        self.0.trail.push(Segment::Index(index));
        self
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn at_key(mut self, key: &str) -> Self {
        self.0.trail.push(Segment::Key(key.chars().take(60).collect()));
        self
    }

    #[cold]
    pub(crate) fn in_block(mut self, offset: u64) -> Self {
        self.0.block = Some(offset);
        self
    }

    #[cold]
    pub(crate) fn in_record(mut self, number: u64) -> Self {
        self.0.record = Some(number);
        self
    }

    #[cold]
    pub(crate) fn in_file(mut self, path: Option<&Path>) -> Self {
        self.0.file = self.0.file.take().or(path.map(Path::to_owned));
        self
    }

    /// Names a place that holds all those named so far.
    #[cold]
    pub(crate) fn in_part(mut self, part: &str) -> Self {
        self.0.parts.insert_str(0, &format!("{part}: "));
        self
    }

    /// The way to the value at fault, such as `lines[2].price`. Empty at the top level.
    pub fn field_path(&self) -> String {
        path_of(&self.0.trail)
    }

    /// The number of the record in its file, counted from 1.
    pub fn record_number(&self) -> Option<u64> {
        self.0.record
    }

    /// Whether the data ended too soon.
    pub fn is_truncated(&self) -> bool {
        matches!(self.0.cause, Cause::Truncated(_))
    }

    /// Whether the data is past one of the [`Limits`](crate::Limits).
    pub fn is_over_limit(&self) -> bool {
        matches!(self.0.cause, Cause::OverLimit(_))
    }

    /// Whether the data is sound, but the reader's schema or type cannot hold it.
    pub fn is_mismatch(&self) -> bool {
        matches!(self.0.cause, Cause::Mismatch(_))
    }

    /// Whether an encoded string is not UTF-8, which Java reads with U+FFFD in place of the fault.
    pub fn is_not_utf8(&self) -> bool {
        self.0.is_not_utf8
    }

    /// The failure of the underlying reader or writer, if that is the cause.
    pub fn io_error(&self) -> Option<&io::Error> {
        match &self.0.cause {
            Cause::Io(error) => Some(error),
            _ => None,
        }
    }
}

fn path_of(trail: &[Segment]) -> String {
    let mut path = String::new();
    for segment in trail.iter().rev() {
        _ = match segment {
            Segment::Field(name) | Segment::Skipped(name) if path.is_empty() => {
                write!(path, "{name}")
            }
            Segment::Field(name) | Segment::Skipped(name) => write!(path, ".{name}"),
            Segment::Index(index) => write!(path, "[{index}]"),
            Segment::Key(key) => write!(path, "[{key:?}]"),
        };
    }
    path
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// How much of each end of a long path is shown.
        const SHOWN: usize = 8;
        let Details { cause, trail, owner, line, block, record, file, parts, .. } = &*self.0;
        f.write_str(parts)?;
        if let Some(file) = file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = line {
            write!(f, "line {line}: ")?;
        }
        if let Some(offset) = block {
            write!(f, "the block at byte {offset}: ")?;
        }
        if let Some(record) = record {
            write!(f, "record {record}: ")?;
        }
        let owner = owner.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
        match trail.len() {
            0 => {}
            length if length <= 2 * SHOWN => write!(f, "field {}{owner}: ", path_of(trail))?,
            length => {
                let (outer, inner) = (path_of(&trail[length - SHOWN..]), path_of(&trail[..SHOWN]));
                write!(f, "field {outer} ... {inner}{owner}: ")?;
            }
        }
        match cause {
            Cause::Io(error) => error.fmt(f),
            Cause::Invalid(text)
            | Cause::Truncated(text)
            | Cause::OverLimit(text)
            | Cause::Mismatch(text) => f.write_str(text),
        }
    }
}

/// The same as `Display`, since this is what `main` and `unwrap` show.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

impl From<io::Error> for Error {
    #[cold]
    fn from(error: io::Error) -> Self {
        Self::new(Cause::Io(error))
    }
}

impl From<avro_idl::Error> for Error {
    fn from(error: avro_idl::Error) -> Self {
        Self::invalid(format_args!("invalid schema: {error}"))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_result_with_no_value_is_one_word() {
        assert_eq!(size_of::<super::Result<()>>(), size_of::<usize>());
    }
}
