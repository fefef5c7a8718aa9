use std::fmt;
use std::future::poll_fn;
use std::io;
use std::path::Path;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::fs::File;
use tokio::io::{AsyncRead, ReadBuf};

use super::{Block, Header, ReadOptions};
use crate::inbox::Inbox;
use crate::json::Form;
use crate::{Datum, Error, Readable, Result, Schema, Viewable};

/// A [`Reader`](super::Reader) for tokio, which is also a `Stream`. Its methods are cancel safe.
/// Blocks are decompressed on the calling task.
///
/// ```no_run
/// # async fn run() -> avro_runtime::Result<()> {
/// let mut reader = avro_runtime::container::AsyncReader::<i64>::open("totals.avro").await?;
/// while let Some(total) = reader.next().await {
///     println!("{}", total?);
/// }
/// # Ok(()) }
/// ```
pub struct AsyncReader<T, R = File> {
    source: R,
    /// Is handed only blocks that are whole, so it never reads.
    records: Block<T>,
}

impl ReadOptions {
    /// Opens a file for tokio.
    pub async fn open_async<T: Datum>(&self, path: impl AsRef<Path>) -> Result<AsyncReader<T>> {
        let path = path.as_ref();
        let opening = async { self.async_reader(File::open(path).await?).await };
        let AsyncReader { source, records } =
            opening.await.map_err(|error| error.in_file(Some(path)))?;
        Ok(AsyncReader { source, records: records.named(path) })
    }

    /// Reads from `source`, which needs no buffering.
    pub async fn async_reader<T: Datum, R: AsyncRead + Unpin>(
        &self,
        mut source: R,
    ) -> Result<AsyncReader<T, R>> {
        let (mut inbox, mut parser) = (Inbox::default(), self.header_parser::<T>()?);
        loop {
            if let Some(header) = parser.parse(&mut inbox)? {
                return Ok(AsyncReader {
                    source,
                    records: Block::from_parts(io::empty(), self.unpacker::<T>(inbox, header)?),
                });
            }
            poll_fn(|context| poll_fill(&mut inbox, &mut source, context)).await?;
        }
    }
}

fn poll_fill(
    inbox: &mut Inbox,
    source: &mut (impl AsyncRead + Unpin),
    context: &mut Context<'_>,
) -> Poll<Result<()>> {
    let mut room = ReadBuf::new(inbox.room());
    ready!(Pin::new(source).poll_read(context, &mut room)).map_err(Error::from)?;
    let length = room.filled().len();
    inbox.received(length);
    Poll::Ready(Ok(()))
}

impl<T: Datum> AsyncReader<T> {
    /// Opens a file. [`ReadOptions`] has the settings.
    pub async fn open(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().open_async(path).await
    }

    /// Reads from `source`, which needs no buffering.
    pub async fn new<R: AsyncRead + Unpin>(source: R) -> Result<AsyncReader<T, R>> {
        ReadOptions::new().async_reader(source).await
    }
}

impl<T, R: AsyncRead + Unpin> AsyncReader<T, R> {
    /// The file's header, which has the writer's schema.
    pub fn header(&self) -> &Header {
        self.records.header()
    }

    /// The schema that records are read as.
    pub fn schema(&self) -> &Schema {
        self.records.schema()
    }

    /// Waits until a record is at hand or the file has ended.
    #[inline]
    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<()>> {
        let unpacker = &mut self.records.unpacker;
        while unpacker.cursor.records_left == 0 && unpacker.open_block()?.is_none() {
            ready!(poll_fill(&mut unpacker.inbox, &mut self.source, context))
                .map_err(|error| unpacker.cursor.fail(error))?;
        }
        Poll::Ready(Ok(()))
    }

    async fn ready(&mut self) -> Result<&mut Block<T>> {
        poll_fn(|context| self.poll_ready(context)).await.map(|()| &mut self.records)
    }

    /// The next record, or `None` at the end.
    pub async fn next(&mut self) -> Option<Result<T>>
    where
        T: for<'de> Readable<'de>,
    {
        poll_fn(|context| futures_core::Stream::poll_next(Pin::new(&mut *self), context)).await
    }

    /// As [`Reader::read_into`](super::Reader::read_into).
    pub async fn read_into(&mut self, place: &mut T) -> Result<bool>
    where
        T: for<'de> Readable<'de>,
    {
        self.ready().await?.read_into(place)
    }

    /// As [`Reader::next_view`](super::Reader::next_view).
    pub async fn next_view(&mut self) -> Result<Option<T::View<'_>>>
    where
        T: Viewable,
    {
        self.ready().await?.next_view()
    }

    /// As [`Reader::read_json`](super::Reader::read_json).
    pub async fn read_json(&mut self, form: Form, json: &mut Vec<u8>) -> Result<bool> {
        self.ready().await?.read_json(form, json)
    }
}

impl<T: for<'de> Readable<'de>, R: AsyncRead + Unpin> futures_core::Stream for AsyncReader<T, R> {
    type Item = Result<T>;

    #[inline]
    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Result<T>>> {
        ready!(self.poll_ready(context))?;
        Poll::Ready(self.records.next())
    }
}

impl<T, R> fmt::Debug for AsyncReader<T, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AsyncReader").field(&self.records).finish()
    }
}
