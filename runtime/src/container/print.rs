//! Prints a file's blocks as JSON on several threads.

use std::io::Read;
use std::sync::{Arc, Mutex};

use super::parallel::LARGE;
use super::unpacker::Parcel;
use super::{Block, Reader};
use crate::Result;
use crate::json::Style;

/// A block as lines of JSON with their number, or as it was.
type Printed = Result<(Vec<u8>, u64), Parcel>;

impl<T: 'static, R: Read> Reader<T, R> {
    /// Each block as lines of JSON with their number. One that is large or has a fault comes back
    /// as it was, for the caller to read a record at a time. That bounds the memory in use.
    /// The JSON goes into the buffers that the caller puts back in `spare`.
    pub(crate) fn print_blocks(
        self,
        threads: usize,
        style: Style,
        spare: Arc<Mutex<Vec<Vec<u8>>>>,
    ) -> Result<impl Iterator<Item = Result<Printed>>> {
        let print = move |block: &mut Block<T>, parcel: Parcel| {
            let (mut json, mut records) = (spare.lock().ok()?.pop().unwrap_or_default(), 0);
            json.clear();
            let limits = &mut block.unpacker.reading.limits;
            *limits = limits
                .block_bytes(limits.block_bytes.min(LARGE))
                .record_memory(limits.record_memory.min(LARGE));
            block.load(parcel).ok()?;
            while block.print(style, &mut json).ok()? {
                json.push(b'\n');
                records += 1;
                if json.len() > LARGE {
                    return None;
                }
            }
            Some((json, records))
        };
        self.in_order(threads, move |block, parcel| {
            let printed =
                (parcel.size() < LARGE / 2).then(|| print(block, parcel.clone())).flatten();
            block.unpacker.cursor.has_failed = false;
            Ok(printed.ok_or(parcel))
        })
    }
}
