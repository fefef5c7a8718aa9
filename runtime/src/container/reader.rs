use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use super::Header;
use super::header::HeaderParser;
use super::inbox::Inbox;
use super::unpacker::Unpacker;
use crate::{AvroSchema, DecodeOwned, Error, Limits, Result};

/// Settings for a [`Reader`].
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    limits: Limits,
}

impl ReadOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the default [`Limits`].
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits }
    }

    /// Opens a file.
    pub fn open<T: AvroSchema>(&self, path: impl AsRef<Path>) -> Result<Reader<T>> {
        let path = path.as_ref();
        let reader = File::open(path).map_err(Error::from).and_then(|file| self.reader(file));
        Ok(Reader { path: Some(path.into()), ..reader.map_err(|error| error.in_file(Some(path)))? })
    }

    /// Reads from `source`, which needs no buffering.
    pub fn reader<T: AvroSchema, R: Read>(&self, mut source: R) -> Result<Reader<T, R>> {
        let mut inbox = Inbox::default();
        let mut parser = HeaderParser::new(&self.limits, Some(T::schema()));
        let header = inbox.drive(&mut source, |inbox| parser.parse(inbox))?;
        if !header.schema().model().is_wire_identical(T::schema().model()) {
            return Err(Error::mismatch(
                "the file was written with another schema than the reader's",
            ));
        }
        let unpacker = Unpacker::new(header, self.limits)?;
        Ok(Reader { source, inbox, unpacker, path: None, has_failed: false, records: PhantomData })
    }
}

/// Reads a file's records one at a time, holding one block in memory. It ends after an error.
///
/// ```no_run
/// # #[derive(avro_runtime::AvroSchema)] struct Tweet { text: String }
/// for tweet in avro_runtime::container::Reader::<Tweet>::open("tweets.avro")? {
///     println!("{}", tweet?.text);
/// }
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct Reader<T, R = File> {
    source: R,
    inbox: Inbox,
    unpacker: Unpacker,
    path: Option<PathBuf>,
    has_failed: bool,
    records: PhantomData<fn() -> T>,
}

impl<T: AvroSchema> Reader<T> {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().open(path)
    }

    /// Reads from `source`, which needs no buffering.
    pub fn new<R: Read>(source: R) -> Result<Reader<T, R>> {
        ReadOptions::new().reader(source)
    }
}

impl<T, R: Read> Reader<T, R> {
    /// The file's header.
    pub fn header(&self) -> &Header {
        &self.unpacker.header
    }

    #[inline(never)]
    fn next_block(&mut self) -> Result<bool> {
        if self.has_failed {
            return Ok(false);
        }
        self.inbox.drive(&mut self.source, |inbox| self.unpacker.open_block(inbox))
    }

    #[cold]
    fn fail(&mut self, error: Error) -> Error {
        (self.has_failed, self.unpacker.records_left) = (true, 0);
        error.in_file(self.path.as_deref())
    }
}

impl<T: DecodeOwned, R: Read> Iterator for Reader<T, R> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        if self.unpacker.records_left == 0 {
            match self.next_block() {
                Ok(true) => {}
                Ok(false) => return None,
                Err(error) => return Some(Err(self.fail(error))),
            }
        }
        Some(self.unpacker.record(&self.inbox, T::decode).map_err(|error| self.fail(error)))
    }
}
