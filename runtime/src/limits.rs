//! Bounds on what damaged or hostile data can cost.

use crate::{Error, Result};

/// Bounds on size and nesting. Data past one of them is refused with an error for which
/// [`Error::is_over_limit`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) block_bytes: usize,
    pub(crate) depth: u32,
    pub(crate) empty_items: u64,
    pub(crate) record_memory: usize,
}

impl Limits {
    /// The default limits.
    pub const fn new() -> Self {
        Self { block_bytes: 512 << 20, depth: 256, empty_items: 10_000_000, record_memory: 1 << 30 }
    }

    /// The size of a file's header, of each block, stored or inflated, and of each value in a stream
    /// of JSON. Default: 512 MiB.
    pub const fn block_bytes(self, block_bytes: usize) -> Self {
        Self { block_bytes, ..self }
    }

    /// How deeply records may nest. Default: 256. Each level is allowed 6 KiB of stack, so a
    /// higher limit needs a thread with more than the usual 2 MiB.
    pub const fn depth(self, depth: u32) -> Self {
        Self { depth, ..self }
    }

    /// How many items that take no bytes, such as nulls and empty records, one datum or one block
    /// may hold. Default: 10 million.
    pub const fn empty_items(self, empty_items: u64) -> Self {
        Self { empty_items, ..self }
    }

    /// How many bytes one record may take once decoded, or as JSON. Default: 1 GiB.
    pub const fn record_memory(self, record_memory: usize) -> Self {
        Self { record_memory, ..self }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new()
    }
}

/// Counts nested records, and watches the stack that they use: how much one level takes depends
/// on the type and on the build.
#[derive(Clone)]
pub(crate) struct Depth {
    level: u32,
    /// Up to this level, nothing needs checking.
    unwatched: u32,
    limit: u32,
    stack_mark: usize,
}

impl Depth {
    const STACK_PER_LEVEL: usize = 6 << 10;

    #[inline]
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { level: 0, unwatched: limits.depth.min(3), limit: limits.depth, stack_mark: 0 }
    }

    #[inline]
    pub(crate) fn enter(&mut self) -> Result<()> {
        self.level += 1;
        if self.level > self.unwatched {
            let mark = if self.level - 1 == self.unwatched { 0 } else { self.stack_mark };
            self.stack_mark = Self::watch(self.level, self.limit, mark)?;
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn leave(&mut self) {
        self.level -= 1;
    }

    /// Gives the stack address to measure from, which is the present one if `mark` is 0.
    #[cold]
    #[inline(never)]
    fn watch(level: u32, limit: u32, mark: usize) -> Result<usize> {
        let here = std::ptr::from_ref(&level).addr();
        if level > limit {
            return Err(Error::over_limit(format_args!(
                "records are nested past the limit of {limit} levels"
            )));
        }
        let allowed =
            (limit.max(Limits::new().depth) as usize).saturating_mul(Self::STACK_PER_LEVEL);
        match mark {
            0 => Ok(here),
            _ if mark.abs_diff(here) <= allowed => Ok(mark),
            _ => Err(Error::over_limit(format_args!(
                "{level} nested records need more than the {allowed} bytes of stack that a depth limit of {limit} allows"
            ))),
        }
    }
}
