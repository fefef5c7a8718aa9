use std::fs::File;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use super::destination::{self, Replacement};
use super::packer::Packer;
use super::{Codec, Header};
use crate::{Encode, Error, Limits, Result};

/// Settings for a [`Writer`].
#[derive(Clone, Debug, Default)]
pub struct WriteOptions {
    codec: Codec,
    limits: Limits,
}

impl WriteOptions {
    /// The defaults: no compression.
    pub fn new() -> Self {
        Self::default()
    }

    /// How to compress blocks.
    pub fn codec(self, codec: Codec) -> Self {
        Self { codec, ..self }
    }

    /// Replaces the default [`Limits`].
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Creates a file. One that is already there stays as it is until `finish` succeeds.
    pub fn create<T: Encode>(&self, path: impl AsRef<Path>) -> Result<Writer<T>> {
        let path = path.as_ref();
        let (file, replacement) =
            destination::create(path).map_err(|error| Error::from(error).in_file(Some(path)))?;
        let mut writer = self.writer(file)?;
        (writer.path, writer.replacement) = (Some(path.into()), replacement);
        Ok(writer)
    }

    /// Writes to `sink`, which needs no buffering.
    pub fn writer<T: Encode, W: Write>(&self, sink: W) -> Result<Writer<T, W>> {
        let packer = Packer::new(&Header::new(T::schema(), self.codec)?, self.limits)?;
        Ok(Writer { sink: Some(sink), packer, path: None, replacement: None, records: PhantomData })
    }
}

/// Writes records to a file, a block at a time.
///
/// Call [`finish`](Self::finish) to learn whether the last block was written. A writer that is
/// dropped instead keeps its records, unless that would replace an existing file.
///
/// ```no_run
/// # #[derive(avro_runtime::AvroSchema)] struct Tweet { text: String }
/// let mut writer = avro_runtime::container::Writer::<Tweet>::create("tweets.avro")?;
/// writer.write(&Tweet { text: "hello".into() })?;
/// writer.finish()?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct Writer<T, W: Write = File> {
    /// Taken by `finish`.
    sink: Option<W>,
    packer: Packer,
    path: Option<PathBuf>,
    replacement: Option<Replacement>,
    records: PhantomData<fn(&T)>,
}

impl<T: Encode> Writer<T> {
    /// Creates a file. One that is already there stays as it is until `finish` succeeds.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        WriteOptions::new().create(path)
    }

    /// Writes to `sink`, which needs no buffering.
    pub fn new<W: Write>(sink: W) -> Result<Writer<T, W>> {
        WriteOptions::new().writer(sink)
    }
}

impl<T: Encode, W: Write> Writer<T, W> {
    /// Adds a record. After an error the record is not added, and the writer can go on.
    #[inline]
    pub fn write(&mut self, record: &T) -> Result<()> {
        if !self.packer.outbox.is_empty() {
            self.send()?;
        }
        self.packer.add(|out| record.encode(out))
    }
}

impl<T, W: Write> Writer<T, W> {
    /// Ends the current block and hands it to the sink.
    pub fn flush(&mut self) -> Result<()> {
        self.packer.close_block()?;
        self.send()?;
        let flushed = self.sink.as_mut().map_or(Ok(()), W::flush);
        flushed.map_err(|error| self.located(error))
    }

    /// Writes what is left, and gives back the sink.
    pub fn finish(mut self) -> Result<W> {
        self.flush()?;
        if let Some(replacement) = self.replacement.take() {
            replacement.commit().map_err(|error| self.located(error))?;
        }
        Ok(self.sink.take().expect("only `finish` takes the sink"))
    }

    /// Empties the outbox. What a failure leaves there is sent by the next call.
    #[inline(never)]
    fn send(&mut self) -> Result<()> {
        while let Some(sink) = &mut self.sink
            && !self.packer.outbox.is_empty()
        {
            match sink.write(&self.packer.outbox) {
                Ok(0) => return Err(self.located(io::ErrorKind::WriteZero.into())),
                Ok(length) => _ = self.packer.outbox.drain(..length),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(self.located(error)),
            }
        }
        Ok(())
    }

    fn located(&self, error: io::Error) -> Error {
        Error::from(error).in_file(self.path.as_deref())
    }
}

impl<T, W: Write> Drop for Writer<T, W> {
    fn drop(&mut self) {
        if self.replacement.is_none() {
            _ = self.flush();
        }
    }
}
