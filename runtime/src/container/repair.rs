//! Copies what can be read out of a damaged file.

use std::io::{Read, Write};
use std::ops::Range;
use std::path::Path;

use super::frame::{Frame, find_marker, pass_marker};
use super::packer::Packer;
use super::read_options::with_file;
use super::sink::Sink;
use super::unpacker::Unpacker;
use super::{ReadOptions, Reader, WriteOptions};
use crate::{Error, Result, Value};

/// What a repair keeps. A damaged block's first records may decode and yet be wrong, since only
/// some codecs have a checksum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    /// Every whole block.
    #[default]
    WholeBlocks,
    /// Those, and the records of a damaged block up to its fault.
    All,
    /// The records before the first fault.
    Prior,
    /// The records that [`All`](Self::All) keeps after the first fault.
    After,
}

/// What a [`repair`] kept, and what it could not.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Repair {
    /// How many blocks were written.
    pub blocks: u64,
    /// How many records they hold.
    pub records: u64,
    /// How many blocks were found with their sync marker, whole or not.
    pub blocks_found: u64,
    /// How many records those say that they hold.
    pub records_found: u64,
    /// How many of those records do not decode, or follow one that does not in their block.
    pub records_damaged: u64,
    /// How many blocks are damaged, with or without their sync marker.
    pub blocks_damaged: u64,
    /// The stretches of the file that those take up.
    pub losses: Vec<Loss>,
}

/// A stretch of a damaged file that holds no whole block.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loss {
    /// Where it lies in the damaged file.
    pub bytes: Range<u64>,
    /// What is wrong at its start.
    pub cause: Error,
}

/// Writes every whole block of `damaged` to `repaired`, which may be the same path.
///
/// A block is whole if its sync marker follows it and all its records decode. The header has to be
/// whole too. An existing `repaired` is replaced only on success.
///
/// ```no_run
/// let report = avro_runtime::container::repair("torn.avro", "whole.avro")?;
/// for loss in &report.losses {
///     eprintln!("lost bytes {:?}: {}", loss.bytes, loss.cause);
/// }
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub fn repair(damaged: impl AsRef<Path>, repaired: impl AsRef<Path>) -> Result<Repair> {
    with_file(damaged.as_ref(), |file| {
        let reader = Reader::<Value>::new(file)?;
        salvage(reader, Sink::create(repaired.as_ref())?, Keep::WholeBlocks)
    })
}

impl ReadOptions {
    /// Does a [`repair`] from any source to any sink, with these limits.
    pub fn repair(&self, damaged: impl Read, repaired: impl Write, keep: Keep) -> Result<Repair> {
        salvage(Self::new().limits(self.limits).reader(damaged)?, Sink::new(repaired), keep)
    }
}

fn salvage<R: Read, W: Write>(
    mut reader: Reader<Value, R>,
    mut sink: Sink<W>,
    keep: Keep,
) -> Result<Repair> {
    let header = reader.header();
    let options = WriteOptions::new().limits(reader.unpacker.reading.limits);
    let packer = Packer::new(header, header.schema(), &options)?;
    let mut salvage = Salvage { packer, keep, report: Repair::default() };
    header.write(&mut salvage.packer.outbox)?;
    loop {
        sink.send(&mut salvage.packer.outbox)?;
        let start = reader.unpacker.inbox.offset;
        let cause = match reader.drive(|unpacker| unpacker.next_frame()) {
            Ok(None) => return sink.finish().map(|_| salvage.report),
            Ok(Some(frame)) => match salvage.block(&mut reader.unpacker, &frame)? {
                Some(cause) => cause,
                None => continue,
            },
            Err(error) if error.io_error().is_some() => return Err(error),
            Err(cause) => pass_damage(&mut reader).map(|()| cause)?,
        };
        let (end, report) = (reader.unpacker.inbox.offset, &mut salvage.report);
        report.blocks_damaged += 1;
        match report.losses.last_mut() {
            Some(last) if last.bytes.end == start => last.bytes.end = end,
            _ => report.losses.push(Loss { bytes: start..end, cause }),
        }
    }
}

struct Salvage {
    packer: Packer,
    keep: Keep,
    report: Repair,
}

impl Salvage {
    /// Writes what is wanted of a block and moves past it. Gives its fault, if it has one.
    fn block(&mut self, unpacker: &mut Unpacker, frame: &Frame) -> Result<Option<Error>> {
        let (mut records, mut bytes_left) = (0, 0);
        unpacker.cursor.records_read = self.report.records_found.min(u64::MAX / 2);
        let checked = unpacker.open(frame.clone()).and_then(|()| {
            while records < frame.records {
                unpacker.records().pass()?;
                (records, bytes_left) = (records + 1, unpacker.cursor.progress.bytes_left);
            }
            unpacker.check_done()
        });
        // Being past a limit is not damage, so such a block is kept.
        let fault = checked.err().filter(|error| !error.is_over_limit());
        let records = if fault.is_none() { frame.records } else { records };
        let report = &mut self.report;
        let is_wanted = match self.keep {
            Keep::WholeBlocks => fault.is_none(),
            Keep::All => true,
            Keep::Prior => report.losses.is_empty(),
            Keep::After => !report.losses.is_empty(),
        };
        if is_wanted && records > 0 {
            if fault.is_none() {
                self.packer.add_stored(records, &unpacker.inbox.unread()[frame.stored.clone()])?;
            } else {
                let block = unpacker.records().block;
                self.packer.add_block(records, &block[..block.len() - bytes_left])?;
            }
            (report.blocks, report.records) =
                (report.blocks + 1, report.records.saturating_add(records));
        }
        report.blocks_found += 1;
        report.records_found = report.records_found.saturating_add(frame.records);
        report.records_damaged = report.records_damaged.saturating_add(frame.records - records);
        unpacker.inbox.consume(frame.size());
        Ok(fault)
    }
}

/// Moves to where the next block may start.
fn pass_damage<R: Read>(reader: &mut Reader<Value, R>) -> Result<()> {
    let Unpacker { inbox, header, reading, .. } = &mut reader.unpacker;
    // If only the marker is damaged, the block after it is whole.
    if let Ok(frame) = Frame::outline(inbox.unread(), &reading.limits)
        && let Some(with_next) = inbox.unread().get(..frame.size() + header.sync.len() - 1)
        && find_marker(with_next, &header.sync).is_none()
    {
        inbox.consume(frame.size());
        return Ok(());
    }
    inbox.drive(&mut reader.source, |inbox| pass_marker(inbox, &header.sync, u64::MAX)).map(drop)
}
