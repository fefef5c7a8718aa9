//! Takes records out of blocks, with no I/O of its own.

use super::Header;
use super::codec::Decompressor;
use super::frame::Frame;
use super::inbox::{Inbox, Parsed};
use crate::binary::Decoder;
use crate::{Error, Limits, Result};

pub(super) struct Unpacker {
    pub(super) header: Header,
    limits: Limits,
    decompressor: Option<Decompressor>,
    /// The open block, which stays in the inbox until it is done.
    frame: Option<Frame>,
    inflated: Vec<u8>,
    /// How many of the open block's bytes and records are still to be read.
    bytes_left: usize,
    pub(super) records_left: u64,
    empty_items_left: u64,
    pub(super) records_read: u64,
}

impl Unpacker {
    pub(super) fn new(header: Header, limits: Limits) -> Result<Self> {
        Ok(Self {
            decompressor: Decompressor::new(header.codec()?),
            header,
            limits,
            frame: None,
            inflated: Vec::new(),
            bytes_left: 0,
            records_left: 0,
            empty_items_left: 0,
            records_read: 0,
        })
    }

    /// Opens the next block that has records, and says whether there is one.
    pub(super) fn open_block(&mut self, inbox: &mut Inbox) -> Parsed<bool> {
        while self.records_left == 0 {
            if let Some(done) = self.frame.take() {
                if self.bytes_left > 0 {
                    return Err(Error::invalid(format_args!(
                        "the block at byte {} has {} bytes left over after its {} records",
                        inbox.offset, self.bytes_left, done.records
                    )));
                }
                inbox.consume(done.size());
            }
            let Some(frame) = Frame::parse(inbox, &self.header.sync, &self.limits)? else {
                return Ok(None);
            };
            let Some(frame) = frame else { return Ok(Some(false)) };
            self.open(frame, inbox).map_err(|error| error.in_record(self.records_read + 1))?;
        }
        Ok(Some(true))
    }

    fn open(&mut self, frame: Frame, inbox: &Inbox) -> Result<()> {
        self.bytes_left = frame.stored.len();
        if let Some(decompressor) = &mut self.decompressor {
            let stored = &inbox.unread()[frame.stored.clone()];
            decompressor.decompress(stored, &mut self.inflated, self.limits.block_bytes)?;
            self.bytes_left = self.inflated.len();
        }
        let (records, bytes) = (frame.records, self.bytes_left);
        let empty_records = if records > bytes as u64 { records } else { 0 };
        self.empty_items_left = self.limits.empty_items.checked_sub(empty_records).ok_or_else(|| {
            Error::over_limit(format_args!(
                "a block states {records} records in {bytes} bytes, past the limit on items that take no bytes"
            ))
        })?;
        (self.records_left, self.frame) = (records, Some(frame));
        Ok(())
    }

    /// Runs `read` on the next record of the open block.
    #[inline]
    pub(super) fn record<'a, T>(
        &'a mut self,
        inbox: &'a Inbox,
        read: impl FnOnce(&mut Decoder<'a>) -> Result<T>,
    ) -> Result<T> {
        let block = match (&self.decompressor, &self.frame) {
            (None, Some(frame)) => &inbox.unread()[frame.stored.clone()],
            _ => &self.inflated[..],
        };
        let mut decoder = Decoder::new(&block[block.len() - self.bytes_left..], &self.limits);
        decoder.empty_items_left = self.empty_items_left;
        self.records_left -= 1;
        self.records_read += 1;
        let record = read(&mut decoder);
        self.bytes_left = decoder.input.remaining();
        self.empty_items_left = decoder.empty_items_left;
        record.map_err(|error| error.in_record(self.records_read))
    }
}
