//! The loops over records, arrays and maps, for readers that follow a schema at run time.

use super::{Order, Source};
use crate::Result;
use crate::schema::Outline;

/// Calls `read` with the index of each item, for which `item_size` bytes of memory are counted.
#[inline]
pub(crate) fn each_item<'de, S: Source<'de>>(
    source: &mut S,
    item_size: usize,
    mut read: impl FnMut(&mut S, usize) -> Result<()>,
) -> Result<()> {
    let mut done = 0;
    loop {
        let run = source.decoder().begin_run(item_size)?;
        if run.count == 0 {
            return Ok(());
        }
        for index in done..done + run.count {
            read(source, index)?;
        }
        done += run.count;
        source.decoder().end_run(run)?;
    }
}

/// Calls `read` with the index of each field.
#[inline]
pub(crate) fn each_field<'de, S: Source<'de>>(
    source: &mut S,
    outline: &Outline,
    order: Order,
    mut read: impl FnMut(&mut S, &mut S::Record, usize) -> Result<()>,
) -> Result<()> {
    let before = source.decoder().input.remaining();
    let mut record = source.begin_record(order)?;
    for in_order in 0..outline.members().len() {
        let index = S::next_field(&record, in_order);
        read(source, &mut record, index)
            .map_err(|error| error.in_field(&outline.members()[index]))?;
    }
    source.end_record(record)?;
    // A resolving source fills fields from defaults, and their number is the reader's own choice.
    if S::IS_DIRECT {
        source.decoder().count_empty_record(before, outline.members().len())
    } else {
        Ok(())
    }
}
