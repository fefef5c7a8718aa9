//! Puts records into blocks, with no I/O of its own.

use super::Header;
use super::codec::Compressor;
use super::frame::Frame;
use super::header::SyncMarker;
use super::pipeline::{Pipeline, thread_count};
use super::{Codec, WriteOptions};
use crate::binary::Decoder;
use crate::{Encoder, Error, Limits, Result, Schema};

/// A block is closed once it has this many items that take no bytes.
const MOST_EMPTY_ITEMS: u64 = 64_000;

pub(super) struct Packer {
    /// The file's next bytes, ready to be written.
    pub(super) outbox: Vec<u8>,
    pub(super) schema: Schema,
    pub(super) header: Header,
    block: Vec<u8>,
    records: u64,
    empty_items: u64,
    block_size: usize,
    sealer: Sealer,
    limits: Limits,
}

/// Compresses and frames blocks.
enum Sealer {
    Here(Compressor),
    Threads(Pipeline<(u64, Vec<u8>), Result<Vec<u8>>>),
}

impl Packer {
    /// Makes the blocks that follow `header`.
    pub(super) fn new(header: &Header, schema: &Schema, options: &WriteOptions) -> Result<Self> {
        let (codec, sync, mut limits) = (header.codec()?, header.sync, options.limits);
        let compressor =
            || Compressor::new(codec, options.level.filter(|_| codec == options.codec));
        let sealer = match (codec, thread_count(options.threads)) {
            (Codec::Null, _) | (_, 1) => Sealer::Here(compressor()?),
            (_, threads) => Sealer::Threads(Pipeline::new(threads, || {
                let mut compressor = compressor()?;
                Ok(move |(records, block): (u64, Vec<u8>)| {
                    let mut frame = Vec::new();
                    Frame::write(records, compressor.compress(&block)?, &sync, &mut frame)
                        .map(|()| frame)
                })
            })?),
        };
        if codec != Codec::Null {
            // Data that does not compress grows, by at most a sixth, and must still be readable.
            limits.block_bytes -= limits.block_bytes / 6;
        }
        let (block_size, schema) = (options.block_size.min(limits.block_bytes), schema.clone());
        Ok(Self {
            outbox: Vec::new(),
            schema,
            header: header.clone(),
            block: Vec::new(),
            records: 0,
            empty_items: 0,
            block_size,
            sealer,
            limits,
        })
    }

    /// Adds the record that `write` writes. If that fails, the block is as it was.
    #[inline]
    pub(super) fn add(
        &mut self,
        write: impl FnOnce(&mut Encoder<'_>, &Schema) -> Result<()>,
    ) -> Result<()> {
        let start = self.block.len();
        let empty_items = Encoder::append(&mut self.block, &self.limits, |out| {
            write(out, &self.schema).map(|()| out.empty_items)
        })?;
        let empty_items = empty_items + u64::from(self.block.len() == start);
        if self.block.len() >= self.block_size || empty_items > 0 {
            return self.add_near_limits(start, empty_items);
        }
        self.records += 1;
        Ok(())
    }

    /// Adds a record that is already encoded, once it is known to be one.
    pub(super) fn add_encoded(&mut self, record: &[u8]) -> Result<()> {
        let (layout, limits) = (self.schema.layout(), &self.limits);
        let check = |decoder: &mut Decoder<'_>| {
            decoder.skip::<true>(layout, layout.root).map(|()| decoder.empty_items_left)
        };
        let empty_items = limits.empty_items - Decoder::whole(record, limits, check)?;
        self.add(|out, _| {
            out.empty_items = empty_items;
            crate::__private::encode_fixed(out, record)
        })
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
        if self.block.len() >= self.block_size || self.empty_items >= MOST_EMPTY_ITEMS {
            self.close(self.block.len())?;
        }
        Ok(())
    }

    /// Moves every record so far to the outbox.
    pub(super) fn flush(&mut self) -> Result<()> {
        self.close(self.block.len())?;
        while let Sealer::Threads(pipeline) = &mut self.sealer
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
        self.sealer.seal(records, block, &self.header.sync, &mut self.outbox)
    }

    /// Makes a block of the first `size` bytes.
    fn close(&mut self, size: usize) -> Result<()> {
        if self.records == 0 {
            return Ok(());
        }
        self.sealer.seal(self.records, &self.block[..size], &self.header.sync, &mut self.outbox)?;
        self.block.drain(..size);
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
