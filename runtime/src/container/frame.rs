//! A block in a file: its record count, its size, its stored bytes and the sync marker.

use std::ops::Range;

use super::header::SyncMarker;
use super::inbox::{Inbox, Parsed};
use crate::binary::Input;
use crate::{Encoder, Error, Limits, Result};

/// A whole block at the start of an inbox's unread bytes.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub(super) records: u64,
    pub(super) stored: Range<usize>,
}

impl Frame {
    /// Its size in the file.
    pub(super) fn size(&self) -> usize {
        self.stored.end + size_of::<SyncMarker>()
    }

    /// Finds the next block, or finds that the file has ended. It consumes nothing.
    pub(super) fn parse(inbox: &Inbox, sync: &SyncMarker, limits: &Limits) -> Parsed<Option<Self>> {
        if inbox.unread().is_empty() {
            return Ok(inbox.is_closed.then_some(None));
        }
        let offset = inbox.offset;
        let frame = Self::parse_bytes(inbox.unread(), sync, limits).map_err(|error| match error {
            _ if error.is_truncated() => {
                Error::truncated(format_args!("the file ends inside the block at byte {offset}"))
            }
            _ if error.is_over_limit() => {
                Error::over_limit(format_args!("the block at byte {offset} {error}"))
            }
            _ => Error::invalid(format_args!("the block at byte {offset} is damaged: {error}")),
        });
        inbox.unless_more(frame.map(Some))
    }

    fn parse_bytes(bytes: &[u8], sync: &SyncMarker, limits: &Limits) -> Result<Self> {
        let mut input = Input::new(bytes);
        let (records, size) = (input.long()?, input.long()?);
        if records < 0 || size < 0 {
            return Err(Error::invalid(format_args!(
                "it states {records} records in {size} bytes"
            )));
        }
        let limit = limits.block_bytes;
        if size as u64 > limit as u64 {
            return Err(Error::over_limit(format_args!(
                "states {size} bytes, past the limit of {limit}"
            )));
        }
        let start = bytes.len() - input.remaining();
        input.take(size as usize)?;
        if input.array()? != sync {
            return Err(Error::invalid("the sync marker after it is wrong"));
        }
        Ok(Self { records: records as u64, stored: start..start + size as usize })
    }

    pub(super) fn write(
        records: u64,
        stored: &[u8],
        sync: &SyncMarker,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        Encoder::append(out, &Limits::new(), |out| {
            out.output.long(records as i64);
            out.output.bytes(stored);
            out.output.raw(sync);
            Ok(())
        })
    }
}
