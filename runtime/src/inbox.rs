//! Bytes that have been read and not yet used. Parsers look here and never do I/O themselves.

use std::io::{self, Read};

use crate::{Error, Limits, Result};

const FIRST_SIZE: usize = 8 << 10;
const USUAL_SIZE: usize = 256 << 10;
/// Below this size an unfinished value is tried again whenever bytes come, so that a live stream
/// never waits. Above it, only when they have doubled, so that time stays linear.
const RETRIED_AT_ONCE: usize = 256 << 10;

#[derive(Clone, Default)]
pub(crate) struct Inbox {
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Where in the file the unread bytes start.
    pub(crate) offset: u64,
    /// Whether the file has no more.
    pub(crate) is_closed: bool,
    /// Whether the last read took all the room that it was given.
    was_filled: bool,
    /// How many bytes there were when a value last turned out unfinished.
    too_few: usize,
}

/// What a parser made of the inbox: `None` asks for more bytes.
pub(crate) type Parsed<T> = Result<Option<T>>;

impl Inbox {
    /// An empty inbox for the bytes from `offset` on.
    pub(crate) fn at(offset: u64) -> Self {
        Self { offset, ..Self::default() }
    }

    /// Consumes `length` bytes, and gives them as an inbox that gets no more.
    pub(crate) fn split_off(&mut self, length: usize) -> Self {
        let part = Self {
            buffer: self.unread()[..length].to_vec(),
            end: length,
            is_closed: true,
            ..Self::at(self.offset)
        };
        self.consume(length);
        part
    }

    #[inline]
    pub(crate) fn unread(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    pub(crate) fn consume(&mut self, length: usize) {
        self.start += length;
        self.offset += length as u64;
    }

    /// Turns "the data ends here" into a request for more, while there may be more.
    pub(crate) fn unless_more<T>(&self, parsed: Result<T>) -> Parsed<T> {
        match parsed {
            Err(error) if error.is_truncated() && !self.is_closed => Ok(None),
            other => other.map(Some),
        }
    }

    /// Tries to parse a value whose length is not known beforehand. It consumes nothing.
    #[inline]
    pub(crate) fn try_value<T>(
        &mut self,
        limits: &Limits,
        parse: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Parsed<T> {
        let (waiting, limit) = (self.unread().len(), limits.block_bytes);
        let is_too_soon =
            self.too_few > RETRIED_AT_ONCE && waiting < 2 * self.too_few && waiting <= limit;
        if is_too_soon && !self.is_closed {
            return Ok(None);
        }
        let value = self.unless_more(parse(self.unread()))?;
        self.too_few = if value.is_none() { waiting } else { 0 };
        if self.too_few > limit {
            return Err(Error::over_limit(format_args!(
                "a value is longer than the limit of {limit} bytes"
            )));
        }
        Ok(value)
    }

    /// Room to read into. It grows with the bytes that have come, never with a stated size.
    pub(crate) fn room(&mut self) -> &mut [u8] {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        let size = self.buffer.len();
        if self.end == size || (self.was_filled && size < USUAL_SIZE) {
            let more = if size < USUAL_SIZE { size.max(FIRST_SIZE) } else { size / 4 };
            self.buffer.reserve_exact(more);
            self.buffer.resize(size + more, 0);
        }
        &mut self.buffer[self.end..]
    }

    pub(crate) fn received(&mut self, length: usize) {
        self.end += length;
        self.is_closed = length == 0;
        self.was_filled = self.end == self.buffer.len();
    }

    pub(crate) fn read_from(&mut self, source: &mut impl Read) -> Result<()> {
        match source.read(self.room()) {
            Ok(length) => self.received(length),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Reads from `source` until `parse` has enough.
    pub(crate) fn drive<T>(
        &mut self,
        source: &mut impl Read,
        mut parse: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Result<T> {
        loop {
            match parse(self)? {
                Some(parsed) => return Ok(parsed),
                None => self.read_from(source)?,
            }
        }
    }
}
