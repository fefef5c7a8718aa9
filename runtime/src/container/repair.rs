//! Copies the whole blocks out of a damaged file.

use std::io::{Read, Write};
use std::ops::Range;
use std::path::Path;

use super::frame::{Frame, find_marker, pass_marker};
use super::read_options::with_file;
use super::sink::Sink;
use super::unpacker::Unpacker;
use super::{ReadOptions, Reader};
use crate::{Error, Result, Value};

/// What a [`repair`] kept, and what it could not.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Repair {
    /// How many blocks were kept.
    pub blocks: u64,
    /// How many records they hold.
    pub records: u64,
    /// The stretches of the damaged file that were left out.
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
        salvage(reader, Sink::create(repaired.as_ref())?)
    })
}

impl ReadOptions {
    /// Does a [`repair`] from any source to any sink, with these limits.
    pub fn repair(&self, damaged: impl Read, repaired: impl Write) -> Result<Repair> {
        salvage(Self::new().limits(self.limits).reader(damaged)?, Sink::new(repaired))
    }
}

fn salvage<R: Read, W: Write>(mut reader: Reader<Value, R>, mut sink: Sink<W>) -> Result<Repair> {
    let (mut report, mut outbox) = (Repair::default(), Vec::new());
    reader.header().write(&mut outbox)?;
    loop {
        sink.send(&mut outbox)?;
        let start = reader.unpacker.inbox.offset;
        let cause = match reader.drive(|unpacker| unpacker.next_frame()) {
            Ok(None) => return sink.finish().map(|_| report),
            Ok(Some(frame)) => {
                let checked = check(&mut reader.unpacker, &frame);
                let inbox = &mut reader.unpacker.inbox;
                if checked.is_ok() {
                    outbox.extend_from_slice(&inbox.unread()[..frame.size()]);
                    (report.blocks, report.records) =
                        (report.blocks + 1, report.records.saturating_add(frame.records));
                }
                inbox.consume(frame.size());
                let Err(cause) = checked else { continue };
                cause
            }
            Err(error) if error.io_error().is_some() => return Err(error),
            Err(cause) => pass_damage(&mut reader).map(|()| cause)?,
        };
        let end = reader.unpacker.inbox.offset;
        match report.losses.last_mut() {
            Some(last) if last.bytes.end == start => last.bytes.end = end,
            _ => report.losses.push(Loss { bytes: start..end, cause }),
        }
    }
}

fn check(unpacker: &mut Unpacker, frame: &Frame) -> Result<()> {
    unpacker.cursor.records_read = 0;
    let checked = unpacker
        .open(frame.clone())
        .and_then(|()| (0..frame.records).try_for_each(|_| unpacker.records().pass()))
        .and_then(|()| unpacker.check_done());
    // Being past a limit is not damage, so such a block is kept.
    checked.or_else(|error| if error.is_over_limit() { Ok(()) } else { Err(error) })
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
