//! Takes records out of blocks, with no I/O of its own.

use std::path::PathBuf;

use super::Header;
use super::codec::Decompressor;
use super::frame::{Frame, MARKER_SIZE};
use crate::binary::Task;
use crate::inbox::{Inbox, Parsed};
use crate::resolve::{Progress, Reading};
use crate::{Error, Result};

pub(super) struct Unpacker {
    pub(super) inbox: Inbox,
    pub(super) header: Header,
    pub(super) reading: Reading,
    /// Blocks whose leading marker starts at or after this offset belong to another split.
    pub(super) end: u64,
    decompressor: Option<Decompressor>,
    /// The open block, which stays in the inbox until it is done.
    frame: Option<Frame>,
    inflated: Vec<u8>,
    pub(super) cursor: Cursor,
}

/// The place among the records.
#[derive(Default)]
pub(super) struct Cursor {
    progress: Progress,
    /// In the open block.
    pub(super) records_left: u64,
    pub(super) records_read: u64,
    pub(super) has_failed: bool,
    pub(super) path: Option<PathBuf>,
}

/// A block as it is stored, for another unpacker to read.
pub(super) struct Parcel {
    inbox: Inbox,
    records_before: u64,
    /// How many of its records were read before it was passed on.
    pub(super) records_done: u64,
}

impl Cursor {
    /// Ends the reading.
    #[cold]
    pub(super) fn fail(&mut self, error: Error) -> Error {
        (self.has_failed, self.records_left) = (true, 0);
        error.in_file(self.path.as_deref())
    }

    /// A record that the reader's schema cannot take is passed over. Any other fault is the end.
    #[cold]
    #[inline(never)]
    fn fail_record(
        &mut self,
        error: Error,
        reading: &Reading,
        header: &Header,
        block: &[u8],
        start: Progress,
    ) -> Error {
        let (error, layout) = (error.in_record(self.records_read), header.schema().layout());
        let mut decoder = reading.decoder(block, start);
        if error.is_mismatch() && decoder.skip::<false>(layout, layout.root).is_ok() {
            self.progress = Progress::of(&decoder);
            return error.in_file(self.path.as_deref());
        }
        self.fail(error)
    }
}

impl Unpacker {
    pub(super) fn new(inbox: Inbox, header: Header, reading: Reading) -> Result<Self> {
        let decompressor = Decompressor::new(header.codec()?)?;
        let (frame, inflated, cursor) = Default::default();
        Ok(Self { inbox, header, reading, end: u64::MAX, decompressor, frame, inflated, cursor })
    }

    /// Opens the next block that has records, and says whether there is one.
    #[inline(never)]
    pub(super) fn open_block(&mut self) -> Parsed<bool> {
        self.try_open_block().map_err(|error| self.cursor.fail(error))
    }

    fn try_open_block(&mut self) -> Parsed<bool> {
        while self.cursor.records_left == 0 {
            if self.cursor.has_failed {
                return Ok(Some(false));
            }
            self.close()?;
            let Some(frame) = self.next_frame()? else { return Ok(None) };
            let Some(frame) = frame else { return Ok(Some(false)) };
            self.open(frame).map_err(|error| error.in_record(self.cursor.records_read + 1))?;
        }
        Ok(Some(true))
    }

    pub(super) fn next_frame(&self) -> Parsed<Option<Frame>> {
        if self.inbox.offset.saturating_sub(MARKER_SIZE as u64) >= self.end {
            return Ok(Some(None));
        }
        Frame::parse(&self.inbox, &self.header.sync, &self.reading.limits)
    }

    pub(super) fn open(&mut self, frame: Frame) -> Result<()> {
        let (records, mut bytes, limits) =
            (frame.records, frame.stored.len(), &self.reading.limits);
        if let Some(decompressor) = &mut self.decompressor {
            decompressor.decompress(
                &self.inbox.unread()[frame.stored.clone()],
                &mut self.inflated,
                limits.block_bytes,
            )?;
            bytes = self.inflated.len();
        }
        let empty_records = if records > bytes as u64 { records } else { 0 };
        let empty_items_left = limits.empty_items.checked_sub(empty_records).ok_or_else(|| {
            Error::over_limit(format_args!("a block states {records} records in {bytes} bytes, past the limit on items that take no bytes"))
        })?;
        self.cursor.progress = Progress { bytes_left: bytes, empty_items_left };
        (self.cursor.records_left, self.frame) = (records, Some(frame));
        Ok(())
    }

    /// Checks that the open block's records took up all of it.
    pub(super) fn check_done(&self) -> Result<()> {
        match (&self.frame, self.cursor.progress.bytes_left) {
            (Some(frame), left @ 1..) => Err(Error::invalid(format_args!(
                "the block at byte {} has {left} bytes left over after its {} records",
                self.inbox.offset, frame.records
            ))),
            _ => Ok(()),
        }
    }

    fn close(&mut self) -> Result<()> {
        self.check_done()?;
        self.inbox.consume(self.frame.take().map_or(0, |frame| frame.size()));
        Ok(())
    }

    /// Runs the task that `make` gives on the next record of the open block.
    #[inline]
    pub(super) fn record<'a, K: Task<'a>>(
        &'a mut self,
        make: impl FnOnce(&'a Reading) -> Result<K>,
    ) -> Result<K::Output> {
        let Self { inbox, header, reading, cursor, .. } = self;
        let block = block_bytes(inbox, self.decompressor.is_some(), &self.frame, &self.inflated);
        let (task, start) = (make(reading).map_err(|error| cursor.fail(error))?, cursor.progress);
        cursor.records_left -= 1;
        cursor.records_read += 1;
        let record = reading.next(block, &mut cursor.progress, task);
        record.map_err(|error| cursor.fail_record(error, reading, header, block, start))
    }

    /// Checks the next record of the open block under the writer's schema, and moves past it.
    pub(super) fn pass_record(&mut self) -> Result<()> {
        let block =
            block_bytes(&self.inbox, self.decompressor.is_some(), &self.frame, &self.inflated);
        let (mut decoder, layout) =
            (self.reading.decoder(block, self.cursor.progress), self.header.schema().layout());
        self.cursor.records_left -= 1;
        self.cursor.records_read += 1;
        decoder
            .skip::<true>(layout, layout.root)
            .map_err(|error| error.in_record(self.cursor.records_read))?;
        self.cursor.progress = Progress::of(&decoder);
        Ok(())
    }

    /// Takes out the next block without opening it, or what is left of the open one.
    pub(super) fn take_parcel(&mut self) -> Parsed<Option<Parcel>> {
        if self.cursor.has_failed {
            return Ok(Some(None));
        }
        let (frame, records_done) = match self.frame.take() {
            Some(open) => {
                (open.clone(), open.records - std::mem::take(&mut self.cursor.records_left))
            }
            None => match self.next_frame().map_err(|error| self.cursor.fail(error))? {
                Some(Some(frame)) => (frame, 0),
                none_or_more => return Ok(none_or_more.map(|_| None)),
            },
        };
        let records_before = self.cursor.records_read - records_done;
        self.cursor.records_read = records_before.saturating_add(frame.records).min(u64::MAX / 2);
        Ok(Some(Some(Parcel {
            inbox: self.inbox.split_off(frame.size()),
            records_before,
            records_done,
        })))
    }

    /// Forgets what it was reading, and takes `parcel` as the whole file.
    pub(super) fn load(&mut self, parcel: Parcel) {
        (self.inbox, self.frame) = (parcel.inbox, None);
        self.cursor = Cursor {
            records_read: parcel.records_before,
            path: self.cursor.path.take(),
            ..Cursor::default()
        };
    }
}

#[inline]
fn block_bytes<'a>(
    inbox: &'a Inbox,
    is_compressed: bool,
    frame: &Option<Frame>,
    inflated: &'a [u8],
) -> &'a [u8] {
    match frame {
        Some(frame) if !is_compressed => &inbox.unread()[frame.stored.clone()],
        _ => inflated,
    }
}

/// The task of checking a record and lending its bytes.
pub(super) struct Encoded<'a>(pub(super) &'a crate::Schema);

impl<'de> Task<'de> for Encoded<'_> {
    type Output = &'de [u8];

    fn run<S: crate::Source<'de>>(self, source: &mut S) -> Result<&'de [u8]> {
        if !S::IS_DIRECT {
            return Err(Error::invalid(
                "records can be lent as bytes only under the schema that they were written with",
            ));
        }
        let (decoder, layout) = (source.decoder(), self.0.layout());
        let before = decoder.input.rest();
        decoder.skip::<true>(layout, layout.root)?;
        Ok(&before[..before.len() - decoder.input.remaining()])
    }
}
