//! Puts records into blocks, with no I/O of its own.

use super::Header;
use super::codec::Compressor;
use super::frame::Frame;
use super::header::SyncMarker;
use super::{Codec, WriteOptions};
use crate::binary::Decoder;
use crate::pipeline::{Pipeline, thread_count};
use crate::{Encoder, Error, Limits, Result, Schema};

/// A block is closed once it has this many items that take no bytes.
const MOST_EMPTY_ITEMS: u64 = 64_000;
const FIRST_CAPACITY: usize = 4096;

pub(super) struct Packer {
    /// The file's next bytes, ready to be written.
    pub(super) outbox: Vec<u8>,
    pub(super) schema: Schema,
    pub(super) header: Header,
    /// The open block's records, after `gap` bytes that are kept for its count and size.
    block: Vec<u8>,
    gap: usize,
    pub(super) records: u64,
    /// How many bytes of records the blocks before it had.
    closed_bytes: u64,
    empty_items: u64,
    may_have_empty_items: bool,
    pub(super) block_size: usize,
    level: Option<i32>,
    pub(super) threads: usize,
    /// None if blocks are stored as they are.
    sealer: Option<Sealer>,
    pub(super) limits: Limits,
}

/// Compresses and frames blocks.
enum Sealer {
    Here(Compressor),
    Threads(Pipeline<'static, (u64, Vec<u8>), Result<Vec<u8>>>),
}

impl Packer {
    /// Makes the blocks that follow `header`.
    pub(super) fn new(header: Header, schema: Schema, options: &WriteOptions) -> Result<Self> {
        let (codec, mut limits) = (header.codec()?, options.limits);
        let level = options.level.filter(|_| codec == options.codec);
        let (threads, compressor) = (thread_count(options.threads), Compressor::new(codec, level)?);
        let sealer = match (codec, threads) {
            (Codec::Null, _) => None,
            (_, 1) => Some(Sealer::Here(compressor)),
            _ => Some(Sealer::Threads(Pipeline::new(threads, || {
                let (mut compressor, sync) = (Compressor::new(codec, level)?, header.sync);
                Ok(move |(records, block): (u64, Vec<u8>)| {
                    let mut frame = Vec::new();
                    Frame::write(records, compressor.compress(&block)?, &sync, &mut frame)
                        .map(|()| frame)
                })
            })?)),
        };
        if codec != Codec::Null {
            // Data that does not compress grows, by at most a sixth, and must still be readable.
            limits.block_bytes -= limits.block_bytes / 6;
        }
        Ok(Self {
            outbox: Vec::new(),
            may_have_empty_items: schema.layout().may_have_empty_items,
            schema,
            header,
            block: Vec::with_capacity(FIRST_CAPACITY),
            gap: 0,
            records: 0,
            closed_bytes: 0,
            empty_items: 0,
            block_size: options.block_size.min(limits.block_bytes),
            level,
            threads,
            sealer,
            limits,
        })
    }

    /// Another for the same file, which works on one thread and makes blocks of up to twice the size.
    pub(super) fn helper(&self) -> Result<Self> {
        let mut options = WriteOptions::new().codec(self.header.codec()?);
        options.level = self.level;
        let mut helper = Self::new(self.header.clone(), self.schema.clone(), &options)?;
        helper.limits = self.limits;
        helper.block_size = self.block_size.saturating_mul(2).min(self.limits.block_bytes);
        Ok(helper)
    }

    /// How many bytes of records the open block has.
    #[inline]
    fn filled(&self) -> usize {
        self.block.len() - self.gap
    }

    /// How many bytes of records it has been given one by one.
    pub(super) fn added_bytes(&self) -> u64 {
        self.closed_bytes + self.filled() as u64
    }

    /// Adds the record that `write` writes. If that fails, the block is as it was.
    #[inline]
    pub(super) fn add(
        &mut self,
        write: impl FnOnce(&mut Encoder<'_>, &Schema) -> Result<()>,
    ) -> Result<()> {
        let start = self.block.len();
        Encoder::append(&mut self.block, &self.limits, |out| write(out, &self.schema))?;
        if self.filled() >= self.block_size || self.may_have_empty_items {
            return self.add_near_limits::<false>(start);
        }
        self.records += 1;
        Ok(())
    }

    /// Adds a record that is already encoded, once it is known to be one.
    pub(super) fn add_encoded(&mut self, record: &[u8]) -> Result<()> {
        let start = self.block.len();
        self.block.extend_from_slice(record);
        self.add_near_limits::<true>(start)
    }

    /// Keeps every block within what a reader with the same limits accepts.
    #[inline(never)]
    fn add_near_limits<const IS_FOREIGN: bool>(&mut self, start: usize) -> Result<()> {
        let (size, mut empty_items) = (self.block.len() - start, 0);
        if IS_FOREIGN || self.may_have_empty_items {
            let record = &self.block[start..];
            let counted = Decoder::count_empty_items::<IS_FOREIGN>(
                record,
                self.schema.layout(),
                &self.limits,
            );
            empty_items =
                counted.inspect_err(|_| self.block.truncate(start))? + u64::from(size == 0);
        }
        if size > self.limits.block_bytes || empty_items > self.limits.empty_items {
            self.block.truncate(start);
            return Err(Error::over_limit(format_args!(
                "a record of {size} bytes, with {empty_items} items that take none, is past the limits of a block"
            )));
        }
        if self.filled() > self.limits.block_bytes
            || self.empty_items + empty_items > self.limits.empty_items
        {
            self.close(start)?;
        }
        self.records += 1;
        self.empty_items += empty_items;
        if self.filled() >= self.block_size || self.empty_items >= MOST_EMPTY_ITEMS {
            self.close(self.block.len())?;
        }
        Ok(())
    }

    /// Moves every record so far to the outbox.
    pub(super) fn flush(&mut self) -> Result<()> {
        self.close(self.block.len())?;
        while let Some(Sealer::Threads(pipeline)) = &mut self.sealer
            && let Some(frame) = pipeline.finish_next()
        {
            self.outbox.extend(frame?);
        }
        Ok(())
    }

    /// Adds a block that is already compressed. The packer has to be flushed.
    pub(super) fn add_stored(&mut self, records: u64, stored: &[u8]) -> Result<()> {
        Frame::write(records, stored, &self.header.sync, &mut self.outbox)
    }

    /// Adds encoded records as a block of their own.
    pub(super) fn add_block(&mut self, records: u64, block: &[u8]) -> Result<()> {
        if block.len() > self.limits.block_bytes {
            let (size, limit) = (block.len(), self.limits.block_bytes);
            return Err(Error::over_limit(format_args!(
                "a block of {size} bytes is past the limit of {limit}"
            )));
        }
        self.close(self.block.len())?;
        match &mut self.sealer {
            Some(sealer) => sealer.seal(records, block, &self.header.sync, &mut self.outbox),
            None => self.add_stored(records, block),
        }
    }

    /// Makes a block of the records before `end`.
    fn close(&mut self, end: usize) -> Result<()> {
        if self.records == 0 {
            return Ok(());
        }
        self.closed_bytes += (end - self.gap) as u64;
        let Self { block, outbox, header, .. } = self;
        let (records, content) = (self.records, &block[self.gap..end]);
        match &mut self.sealer {
            Some(sealer) => sealer.seal(records, content, &header.sync, outbox)?,
            None if !outbox.is_empty() || end < block.len() => {
                Frame::write(records, content, &header.sync, outbox)?
            }
            // The block itself becomes the outbox. It moves only if the gap has the wrong size.
            None => {
                Frame::write_start(records, content.len(), outbox)?;
                block.splice(..self.gap, outbox.iter().copied());
                block.extend_from_slice(&header.sync);
                std::mem::swap(block, outbox);
                (self.gap, self.records, self.empty_items) = (block.len(), 0, 0);
                return Ok(());
            }
        }
        block.drain(self.gap..end);
        (self.records, self.empty_items) = (0, 0);
        Ok(())
    }
}

impl Sealer {
    fn seal(
        &mut self,
        records: u64,
        block: &[u8],
        sync: &SyncMarker,
        outbox: &mut Vec<u8>,
    ) -> Result<()> {
        match self {
            Self::Here(compressor) => {
                Frame::write(records, compressor.compress(block)?, sync, outbox)
            }
            Self::Threads(pipeline) => {
                while pipeline.is_full() {
                    outbox.extend(pipeline.finish_next().transpose()?.unwrap_or_default());
                }
                pipeline.start((records, block.to_vec()), block.len());
                Ok(())
            }
        }
    }
}
