use std::future::poll_fn;
use std::marker::PhantomData;
use std::path::Path;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker, ready};
use std::{fmt, fs, io};

use tokio::fs::File;
use tokio::io::AsyncWrite;

use super::WriteOptions;
use super::packer::Packer;
use super::sink::Sink;
use crate::{Error, Result, Schema, Writable};

/// A [`Writer`](super::Writer) for tokio. Blocks are compressed on the calling task.
///
/// A `write` that is cancelled adds nothing. One made for a path keeps the same promises as a
/// `Writer`. One made for a stream cannot wait when it is dropped, so it then hands over only what
/// the stream takes at once: call [`finish`](Self::finish).
///
/// ```no_run
/// # async fn run() -> avro_runtime::Result<()> {
/// let mut writer = avro_runtime::container::AsyncWriter::<i64>::create("totals.avro").await?;
/// writer.write(&7).await?;
/// writer.finish().await?;
/// # Ok(()) }
/// ```
pub struct AsyncWriter<T, W: AsyncWrite + Unpin = File> {
    /// Taken by `finish`.
    target: Option<Target<W>>,
    packer: Packer,
    /// Whether the last sending failed or was cancelled.
    is_behind: bool,
    records: PhantomData<fn(&T)>,
}

enum Target<W> {
    Stream(W),
    /// With the way to hand the file back as a `W`.
    Path(SharedFile, fn(fs::File) -> W),
}

/// A file and the bytes that wait for it. Whoever has the lock sends them, so they stay in order
/// even when a call is cancelled.
#[derive(Clone)]
struct SharedFile(Arc<Mutex<(Sink<fs::File>, Vec<u8>)>>);

impl SharedFile {
    fn lock(&self) -> MutexGuard<'_, (Sink<fs::File>, Vec<u8>)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn send(&self) -> Result<()> {
        let (sink, waiting) = &mut *self.lock();
        sink.send(waiting)
    }
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(io::Error::other)?
}

type Open = fn(&WriteOptions, &Path) -> Result<(Sink<fs::File>, Packer)>;

impl WriteOptions {
    /// As [`create`](Self::create), for tokio. The setting `threads` does not apply.
    pub async fn create_async<T: Writable>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<AsyncWriter<T>> {
        self.open_async(path.as_ref(), Self::start_file::<T>).await
    }

    /// As [`append`](Self::append), for tokio. The setting `threads` does not apply.
    pub async fn append_async<T: Writable>(
        &self,
        path: impl AsRef<Path>,
    ) -> Result<AsyncWriter<T>> {
        self.open_async(path.as_ref(), Self::continue_file::<T>).await
    }

    /// Writes to `sink`, which needs no buffering. The setting `threads` does not apply.
    pub fn async_writer<T: Writable, W: AsyncWrite + Unpin>(
        &self,
        sink: W,
    ) -> Result<AsyncWriter<T, W>> {
        let packer = self.clone().threads(1).start::<T>()?;
        Ok(AsyncWriter {
            target: Some(Target::Stream(sink)),
            packer,
            is_behind: false,
            records: PhantomData,
        })
    }

    async fn open_async<T>(&self, path: &Path, open: Open) -> Result<AsyncWriter<T>> {
        let (options, path) = (self.clone().threads(1), path.to_owned());
        let (sink, packer) = blocking(move || open(&options, &path)).await?;
        let file = SharedFile(Arc::new(Mutex::new((sink, Vec::new()))));
        Ok(AsyncWriter {
            target: Some(Target::Path(file, File::from_std)),
            packer,
            is_behind: false,
            records: PhantomData,
        })
    }
}

impl<T: Writable> AsyncWriter<T> {
    /// As [`Writer::create`](super::Writer::create).
    pub async fn create(path: impl AsRef<Path>) -> Result<Self> {
        WriteOptions::new().create_async(path).await
    }

    /// As [`Writer::append`](super::Writer::append).
    pub async fn append(path: impl AsRef<Path>) -> Result<Self> {
        WriteOptions::new().append_async(path).await
    }

    /// Writes to `sink`, which needs no buffering.
    pub fn new<W: AsyncWrite + Unpin>(sink: W) -> Result<AsyncWriter<T, W>> {
        WriteOptions::new().async_writer(sink)
    }
}

impl<T, W: AsyncWrite + Unpin> AsyncWriter<T, W> {
    /// The schema that records are written with.
    pub fn schema(&self) -> &Schema {
        &self.packer.schema
    }

    /// As [`Writer::write`](super::Writer::write).
    pub async fn write(&mut self, record: &T) -> Result<()>
    where
        T: Writable,
    {
        if self.is_behind || !self.packer.outbox.is_empty() {
            self.send().await?;
        }
        self.packer.add(|out, schema| record.write(out, schema))
    }

    /// Ends the current block and hands everything to the sink.
    pub async fn flush(&mut self) -> Result<()> {
        self.packer.flush()?;
        self.send().await
    }

    /// Writes what is left, and gives back the sink, which is flushed but not shut down.
    pub async fn finish(mut self) -> Result<W> {
        self.flush().await?;
        match self.target.take().expect("only `finish` takes the target") {
            Target::Stream(stream) => Ok(stream),
            Target::Path(file, wrap) => blocking(move || file.lock().0.finish()).await.map(wrap),
        }
    }

    async fn send(&mut self) -> Result<()> {
        let outbox = &mut self.packer.outbox;
        match &mut self.target {
            Some(Target::Stream(stream)) => {
                poll_fn(|context| poll_send(stream, outbox, context)).await.map_err(Error::from)
            }
            Some(Target::Path(file, _)) => {
                file.lock().1.append(outbox);
                let file = file.clone();
                self.is_behind = true;
                blocking(move || file.send()).await.map(|()| self.is_behind = false)
            }
            None => Ok(()),
        }
    }
}

fn poll_send(
    stream: &mut (impl AsyncWrite + Unpin),
    outbox: &mut Vec<u8>,
    context: &mut Context<'_>,
) -> Poll<io::Result<()>> {
    while !outbox.is_empty() {
        match ready!(Pin::new(&mut *stream).poll_write(context, outbox))? {
            0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
            length => _ = outbox.drain(..length),
        }
    }
    Pin::new(stream).poll_flush(context)
}

impl<T, W: AsyncWrite + Unpin> Drop for AsyncWriter<T, W> {
    fn drop(&mut self) {
        _ = self.packer.flush();
        let outbox = &mut self.packer.outbox;
        match &mut self.target {
            Some(Target::Path(file, _)) => {
                let (sink, waiting) = &mut *file.lock();
                if sink.keeps_unfinished() {
                    waiting.append(outbox);
                    _ = sink.send(waiting);
                }
                // A cancelled call may hold the file for a while yet.
                sink.abandon();
            }
            // Outside a runtime, some of tokio's streams panic when they are written to.
            Some(Target::Stream(stream)) if tokio::runtime::Handle::try_current().is_ok() => {
                _ = poll_send(stream, outbox, &mut Context::from_waker(Waker::noop()));
            }
            _ => {}
        }
    }
}

impl<T, W: AsyncWrite + Unpin> fmt::Debug for AsyncWriter<T, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AsyncWriter").field("schema", self.schema()).finish_non_exhaustive()
    }
}
