//! Puts records into blocks, with no I/O of its own.

use super::Header;
use super::codec::Compressor;
use super::frame::Frame;
use super::header::SyncMarker;
use crate::{Encoder, Error, Limits, Result};

/// A block is closed once it has this many bytes before compression, or as many empty items.
const BLOCK_SIZE: usize = 64_000;

pub(super) struct Packer {
    /// The file's next bytes, ready to be written.
    pub(super) outbox: Vec<u8>,
    block: Vec<u8>,
    records: u64,
    empty_items: u64,
    compressor: Compressor,
    scratch: Vec<u8>,
    sync: SyncMarker,
    limits: Limits,
}

impl Packer {
    pub(super) fn new(header: &Header, limits: Limits) -> Result<Self> {
        let mut outbox = Vec::new();
        header.write(&mut outbox)?;
        Ok(Self {
            outbox,
            block: Vec::new(),
            records: 0,
            empty_items: 0,
            compressor: Compressor::new(header.codec()?),
            scratch: Vec::new(),
            sync: header.sync,
            limits,
        })
    }

    /// Adds the record that `write` writes. If that fails, the block is as it was.
    #[inline]
    pub(super) fn add(&mut self, write: impl FnOnce(&mut Encoder<'_>) -> Result<()>) -> Result<()> {
        let start = self.block.len();
        let empty_items = Encoder::append(&mut self.block, &self.limits, |out| {
            write(out).map(|()| out.empty_items)
        })?;
        let empty_items = empty_items + u64::from(self.block.len() == start);
        if self.block.len() >= BLOCK_SIZE || empty_items > 0 {
            return self.add_near_limits(start, empty_items);
        }
        self.records += 1;
        Ok(())
    }

    /// Keeps every block within what a reader with the same limits accepts.
    #[inline(never)]
    fn add_near_limits(&mut self, start: usize, empty_items: u64) -> Result<()> {
        let size = self.block.len() - start;
        if size > self.limits.block_bytes || empty_items > self.limits.empty_items {
            self.block.truncate(start);
            return Err(Error::over_limit(format_args!(
                "a record of {size} bytes, with {empty_items} items that take none, is past the limits of a block"
            )));
        }
        if self.block.len() > self.limits.block_bytes
            || self.empty_items + empty_items > self.limits.empty_items
        {
            self.close(start)?;
        }
        self.records += 1;
        self.empty_items += empty_items;
        if self.block.len() >= BLOCK_SIZE || self.empty_items >= BLOCK_SIZE as u64 {
            self.close_block()?;
        }
        Ok(())
    }

    /// Moves the records so far to the outbox.
    pub(super) fn close_block(&mut self) -> Result<()> {
        self.close(self.block.len())
    }

    fn close(&mut self, size: usize) -> Result<()> {
        if self.records > 0 {
            let stored = self.compressor.compress(&self.block[..size], &mut self.scratch)?;
            Frame::write(self.records, stored, &self.sync, &mut self.outbox)?;
            self.block.drain(..size);
            (self.records, self.empty_items) = (0, 0);
        }
        Ok(())
    }
}
