use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use super::frame::{MARKER_SIZE, pass_marker};
use super::header::HeaderParser;
use super::unpacker::Unpacker;
use super::{Header, Reader};
use crate::datum::schema_for;
use crate::inbox::Inbox;
use crate::resolve::{Reading, RecordName};
use crate::{Datum, Error, Limits, Result, Schema};

/// Settings for reading files.
///
/// ```no_run
/// use avro_runtime::container::ReadOptions;
/// use avro_runtime::{Limits, Value};
///
/// let options = ReadOptions::new().limits(Limits::new().block_bytes(1 << 30));
/// let first_split = options.open_range::<Value>("big.avro", 0..128 << 20)?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    pub(super) limits: Limits,
    schema: Option<Schema>,
}

impl ReadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the default [`Limits`].
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// The reader's schema, for a [`Value`](crate::Value). Without one it is read as it was written.
    pub fn schema(self, schema: &Schema) -> Self {
        Self { schema: Some(schema.clone()), ..self }
    }

    /// Opens a file.
    pub fn open<T: Datum>(&self, path: impl AsRef<Path>) -> Result<Reader<T>> {
        with_file(path.as_ref(), |file| self.reader(file)).map(|reader| reader.named(path.as_ref()))
    }

    /// Reads from `source`, which needs no buffering.
    pub fn reader<T: Datum, R: Read>(&self, mut source: R) -> Result<Reader<T, R>> {
        let (header, inbox) = self.header_parser::<T>()?.read(&mut source)?;
        Ok(Reader::from_parts(source, self.unpacker::<T>(inbox, header)?))
    }

    /// Opens one split of a file. See [`range_reader`](Self::range_reader).
    pub fn open_range<T: Datum>(
        &self,
        path: impl AsRef<Path>,
        range: Range<u64>,
    ) -> Result<Reader<T>> {
        with_file(path.as_ref(), |file| self.range_reader(file, range))
            .map(|reader| reader.named(path.as_ref()))
    }

    /// Reads one split, by Hadoop's rule: a block belongs to the range that holds the first byte of
    /// the sync marker before it. Ranges that cover a file thus give each record once. Errors count
    /// records from the start of the split.
    pub fn range_reader<T: Datum, R: Read + Seek>(
        &self,
        mut source: R,
        range: Range<u64>,
    ) -> Result<Reader<T, R>> {
        let length = source.seek(SeekFrom::End(0))?;
        source.rewind()?;
        let mut reader = self.reader::<T, R>(source)?;
        let Reader { source, unpacker: Unpacker { inbox, header, end, .. }, .. } = &mut reader;
        *end = range.end;
        if range.start > inbox.offset - MARKER_SIZE as u64 {
            *inbox = Inbox::at(source.seek(SeekFrom::Start(range.start.min(length)))?);
            if !inbox.drive(source, |inbox| pass_marker(inbox, &header.sync, range.end))? {
                *end = 0;
            }
        }
        Ok(reader)
    }

    /// Reads just the header. The rest of the file may be missing or damaged.
    pub fn header(&self, mut source: impl Read) -> Result<Header> {
        HeaderParser::new(&self.limits, None).read(&mut source).map(|(header, _)| header)
    }

    pub(super) fn header_parser<T: Datum>(&self) -> Result<HeaderParser<'_>> {
        Ok(HeaderParser::new(&self.limits, schema_for::<T>(self.schema.as_ref())?))
    }

    pub(super) fn unpacker<T: Datum>(&self, inbox: Inbox, header: Header) -> Result<Unpacker> {
        let reader = self.schema.as_ref().or(T::own_schema()).unwrap_or(header.schema());
        let reading = Reading::new(header.schema(), reader, RecordName::MayDiffer, self.limits)?;
        Unpacker::new(inbox, header, reading)
    }
}

/// Opens a file for `read`, and names it in any error.
pub(super) fn with_file<T>(path: &Path, read: impl FnOnce(File) -> Result<T>) -> Result<T> {
    File::open(path).map_err(Error::from).and_then(read).map_err(|error| error.in_file(Some(path)))
}
