//! Reads data that has the reader's own schema, within limits.

use super::cursor::Text;
use super::{Input, Order, RawSource, Source, Task};
use crate::limits::Depth;
use crate::{Error, Limits, Result};

/// The direct [`Source`].
pub struct Decoder<'de> {
    pub(crate) input: Input<'de>,
    pub(crate) depth: Depth,
    pub(crate) empty_items_left: u64,
    memory_left: usize,
}

/// A run of items in an array or map.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) count: usize,
    /// How many bytes were left where its items start.
    bytes_before: usize,
    /// Its size in bytes, or [`Run::UNSTATED`].
    stated_size: usize,
}

impl Run {
    const UNSTATED: usize = usize::MAX;

    /// How many items to make room for: no more than the input could hold.
    #[inline]
    pub(crate) fn capacity(&self) -> usize {
        self.count.min(self.bytes_before)
    }
}

impl<'de> Decoder<'de> {
    #[inline]
    pub(crate) fn new(bytes: &'de [u8], limits: &Limits) -> Self {
        Self {
            input: Input::new(bytes),
            depth: Depth::new(limits),
            empty_items_left: limits.empty_items,
            memory_left: limits.record_memory,
        }
    }

    /// Runs `read`, which must use up `bytes`.
    #[inline]
    pub(crate) fn whole<T>(
        bytes: &'de [u8],
        limits: &Limits,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut decoder = Self::new(bytes, limits);
        let result = read(&mut decoder);
        if decoder.input.remaining() == 0 {
            return result;
        }
        result?;
        Err(left_over(decoder.input.remaining()))
    }

    /// Accounts for memory that is about to be allocated.
    #[inline]
    pub(crate) fn allocate(&mut self, bytes: usize) -> Result<()> {
        self.memory_left = self.memory_left.checked_sub(bytes).ok_or_else(out_of_memory)?;
        Ok(())
    }

    /// Accounts for fields that are passed over as if they were kept. The writer's schema can have
    /// any number that take no bytes, so the input's size does not bound this work.
    #[inline]
    pub(crate) fn pass_fields(&mut self, count: usize) -> Result<()> {
        self.allocate(8 * count)
    }

    /// Reads bytes, and accounts for a copy of them.
    #[inline]
    pub(crate) fn bytes_to_copy(&mut self) -> Result<&'de [u8]> {
        let bytes = self.input.bytes()?;
        self.allocate(bytes.len())?;
        Ok(bytes)
    }

    /// Reads a string, and accounts for a copy of it.
    #[inline]
    pub(crate) fn text_to_copy(&mut self) -> Result<Text<'de>> {
        let text = self.input.text()?;
        self.allocate(text.len())?;
        Ok(text)
    }

    /// Starts the next run of items, each `item_size` bytes in memory. A count of 0 is the end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn begin_run(&mut self, item_size: usize) -> Result<Run> {
        let run = match self.input.rest() {
            [byte, rest @ ..] if byte & 0x81 == 0 => {
                self.input.take(1)?;
                Run {
                    count: usize::from(byte >> 1),
                    bytes_before: rest.len(),
                    stated_size: Run::UNSTATED,
                }
            }
            bytes => {
                let run = long_run(bytes, self.empty_items_left)?;
                self.input.take(bytes.len() - run.bytes_before)?;
                run
            }
        };
        self.allocate(run.count.saturating_mul(item_size))?;
        Ok(run)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn end_run(&mut self, run: Run) -> Result<()> {
        let size = run.bytes_before - self.input.remaining();
        if run.stated_size != Run::UNSTATED && run.stated_size != size {
            return Err(wrong_run_size(run.stated_size, size));
        }
        if size == 0 { self.count_empty(run.count as u64) } else { Ok(()) }
    }

    /// Accounts for items that take no bytes, whose number the input's size does not bound.
    #[inline]
    fn count_empty(&mut self, items: u64) -> Result<()> {
        self.empty_items_left =
            self.empty_items_left.checked_sub(items).ok_or_else(too_many_empty)?;
        Ok(())
    }

    /// Accounts for a record that started with `bytes_before` left, if it took none. A short schema
    /// can double such records at each level, so each of their fields counts as an item.
    #[inline]
    pub(crate) fn count_empty_record(&mut self, bytes_before: usize, fields: usize) -> Result<()> {
        if self.input.remaining() == bytes_before {
            self.count_empty(fields as u64)
        } else {
            Ok(())
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn index(&mut self, count: u32, what: &'static (&'static str, &'static str)) -> Result<u32> {
        // Turning the sign bit to the top puts a negative index out of range, as a long one is.
        if let Some(index) = self.input.rest().first().map(|byte| u32::from(byte.rotate_right(1)))
            && index < count.min(64)
        {
            return self.input.take(1).map(|_| index);
        }
        let (index, length) = long_index(self.input.rest(), count, what)?;
        self.input.take(length as usize)?;
        // Saying so spares every caller a check of its own.
        assert!(index < count);
        Ok(index)
    }
}

impl<'de> Source<'de> for Decoder<'de> {}

impl<'de> RawSource<'de> for Decoder<'de> {
    type Record = ();
    type Items = ();

    const IS_DIRECT: bool = true;

    #[inline]
    fn decoder(&mut self) -> &mut Self {
        self
    }

    #[inline]
    fn null(&mut self) -> Result<()> {
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn boolean(&mut self) -> Result<bool> {
        match *self.input.array()? {
            [byte @ (0 | 1)] => Ok(byte == 1),
            [byte] => Err(bad_boolean(byte)),
        }
    }

    #[inline]
    fn int(&mut self) -> Result<i32> {
        self.input.int()
    }

    #[inline]
    fn long(&mut self) -> Result<i64> {
        self.input.long()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn float(&mut self) -> Result<f32> {
        Ok(f32::from_le_bytes(*self.input.array()?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn double(&mut self) -> Result<f64> {
        Ok(f64::from_le_bytes(*self.input.array()?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn symbol(&mut self, count: u32) -> Result<u32> {
        self.index(count, &("enum", "symbols"))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn branch(&mut self, count: u32) -> Result<u32> {
        self.index(count, &("union", "branches"))
    }

    #[inline]
    fn begin_record(&mut self, _: Order) -> Result<()> {
        self.depth.enter()
    }

    #[inline]
    fn next_field((): &(), in_order: usize) -> usize {
        in_order
    }

    #[inline]
    fn needs_round((): &()) -> bool {
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<K: Task<'de>>(&mut self, (): &mut (), task: K) -> Result<K::Output> {
        task.run(self)
    }

    #[inline]
    fn end_record(&mut self, (): ()) -> Result<()> {
        self.depth.leave();
        Ok(())
    }

    #[inline]
    fn begin_items(&mut self) {}

    #[inline]
    fn item<K: Task<'de>>(&mut self, (): (), task: K) -> Result<K::Output> {
        task.run(self)
    }
}

/// An index of more than one byte, and its length.
#[cold]
#[inline(never)]
fn long_index(bytes: &[u8], count: u32, (kind, members): &(&str, &str)) -> Result<(u32, u32)> {
    let mut input = Input::new(bytes);
    match input.long()? {
        index if (0..count.into()).contains(&index) => {
            Ok((index as u32, (bytes.len() - input.remaining()) as u32))
        }
        index => Err(Error::invalid(format_args!(
            "{kind} index {index} is out of range for {count} {members}"
        ))),
    }
}

/// A count of more than one byte, or a negative one, which a size follows.
#[cold]
#[inline(never)]
fn long_run(bytes: &[u8], empty_items_left: u64) -> Result<Run> {
    let mut input = Input::new(bytes);
    let (count, mut stated_size) = (input.long()?, Run::UNSTATED);
    if count < 0 {
        stated_size = input.clone().bytes()?.len();
        input.long()?;
    }
    let (count, bytes_before) = (count.unsigned_abs(), input.remaining());
    match usize::try_from(count) {
        Ok(fitting) if fitting <= bytes_before || count <= empty_items_left => {
            Ok(Run { count: fitting, bytes_before, stated_size })
        }
        _ => Err(Error::over_limit(format_args!(
            "a count of {count} items is more than the {bytes_before} bytes left, and past the limit on items that take no bytes"
        ))),
    }
}

#[cold]
#[inline(never)]
pub(crate) fn left_over(bytes: usize) -> Error {
    Error::invalid(format_args!("{bytes} bytes are left over after the value"))
}

#[cold]
#[inline(never)]
pub(crate) fn out_of_memory() -> Error {
    Error::over_limit("the record needs more memory than the limit for one record")
}

#[cold]
#[inline(never)]
fn too_many_empty() -> Error {
    Error::over_limit("the number of items that take no bytes is past the limit")
}

#[cold]
#[inline(never)]
fn wrong_run_size(stated: usize, size: usize) -> Error {
    Error::invalid(format_args!("a run of items states {stated} bytes and has {size}"))
}

#[cold]
#[inline(never)]
fn bad_boolean(byte: u8) -> Error {
    Error::invalid(format_args!("a boolean is {byte}, not 0 or 1"))
}
