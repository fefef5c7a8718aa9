use std::fmt;
use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::path::Path;

use super::unpacker::{Encoded, Unpacker};
use super::{Header, ReadOptions};
use crate::datum::{ReadNew, ReadOver};
use crate::inbox::Parsed;
use crate::json::{Form, Print, Style};
use crate::{Datum, Readable, Result, Schema, Viewable};

/// Reads a file's records one at a time, holding one block in memory.
///
/// The file's schema is resolved to that of `T`. A record that `T` cannot hold gives an error and
/// is passed over. After any other error the reader is at its end.
///
/// ```no_run
/// # #[derive(avro_runtime::AvroSchema)] struct Tweet { text: String }
/// for tweet in avro_runtime::container::Reader::<Tweet>::open("tweets.avro")? {
///     println!("{}", tweet?.text);
/// }
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct Reader<T, R = File> {
    pub(super) source: R,
    pub(super) unpacker: Unpacker,
    records: PhantomData<fn() -> T>,
}

impl<T: Datum> Reader<T> {
    /// Opens a file. [`ReadOptions`] has the settings.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().open(path)
    }

    /// Reads from `source`, which needs no buffering.
    pub fn new<R: Read>(source: R) -> Result<Reader<T, R>> {
        ReadOptions::new().reader(source)
    }
}

impl<T, R> Reader<T, R> {
    pub(super) fn from_parts(source: R, unpacker: Unpacker) -> Self {
        Self { source, unpacker, records: PhantomData }
    }

    pub(super) fn named(mut self, path: &Path) -> Self {
        self.unpacker.cursor.path = Some(path.into());
        self
    }

    /// The file's header, which has the writer's schema.
    pub fn header(&self) -> &Header {
        &self.unpacker.header
    }

    /// The schema that records are read as.
    pub fn schema(&self) -> &Schema {
        &self.unpacker.reading.reader
    }
}

impl<T, R: Read> Reader<T, R> {
    /// Reads from the source until `step` has enough.
    #[inline(never)]
    pub(super) fn drive<U>(&mut self, step: fn(&mut Unpacker) -> Parsed<U>) -> Result<U> {
        loop {
            if let Some(done) = step(&mut self.unpacker)? {
                return Ok(done);
            }
            self.unpacker
                .inbox
                .read_from(&mut self.source)
                .map_err(|error| self.unpacker.cursor.fail(error))?;
        }
    }

    #[inline]
    pub(super) fn has_record(&mut self) -> Result<bool> {
        if self.unpacker.cursor.records_left > 0 {
            Ok(true)
        } else {
            self.drive(Unpacker::open_block)
        }
    }

    /// Reads the next record over `place`, reusing its allocations, and says whether there was one.
    #[inline]
    pub fn read_into(&mut self, place: &mut T) -> Result<bool>
    where
        T: for<'de> Readable<'de>,
    {
        Ok(self.has_record()?
            && self
                .unpacker
                .records()
                .next(|reading| Ok(ReadOver(&reading.reader, place)))
                .map(|()| true)?)
    }

    /// Lends the next record as a view, which borrows its strings and bytes from the reader.
    #[inline]
    pub fn next_view(&mut self) -> Result<Option<T::View<'_>>>
    where
        T: Viewable,
    {
        if self.has_record()? {
            self.unpacker.records().next(|reading| reading.view::<T>()).map(Some)
        } else {
            Ok(None)
        }
    }

    /// Lends each remaining record to `visit` as a view, and stops at the first error. This is the
    /// fastest way through a file, since one view's lists serve a whole block.
    #[inline]
    pub fn for_each_view(&mut self, mut visit: impl FnMut(&T::View<'_>) -> Result<()>) -> Result<()>
    where
        T: Viewable,
    {
        while self.has_record()? {
            let mut records = self.unpacker.records();
            let mut view = records.next(|reading| reading.view::<T>())?;
            visit(&view)?;
            while records.cursor.records_left > 0 {
                records.next(|reading| Ok(ReadOver(&reading.reader, &mut view)))?;
                visit(&view)?;
            }
        }
        Ok(())
    }

    /// Adds the next record to `json`, as UTF-8 on one line, and says whether there was one.
    /// An error leaves `json` as it was.
    pub fn read_json(&mut self, form: Form, json: &mut Vec<u8>) -> Result<bool> {
        self.print(form.into(), json)
    }

    pub(crate) fn print(&mut self, style: Style, json: &mut Vec<u8>) -> Result<bool> {
        Ok(self.has_record()?
            && self
                .unpacker
                .records()
                .next(|reading| Ok(Print::new(&reading.reader, style, &reading.limits, json)))
                .map(|()| true)?)
    }

    /// Checks the next record and lends its bytes. It is an error if they would need resolving.
    pub fn next_encoded(&mut self) -> Result<Option<&[u8]>> {
        if self.has_record()? {
            self.unpacker.records().next(|reading| Ok(Encoded(&reading.reader))).map(Some)
        } else {
            Ok(None)
        }
    }
}

impl<T: for<'de> Readable<'de>, R: Read> Iterator for Reader<T, R> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        match self.has_record() {
            Ok(true) => {
                Some(self.unpacker.records().next(|reading| Ok(ReadNew::new(&reading.reader))))
            }
            Ok(false) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

impl<T, R> fmt::Debug for Reader<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader")
            .field("records_read", &self.unpacker.cursor.records_read)
            .finish_non_exhaustive()
    }
}
