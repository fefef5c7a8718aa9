//! Writes values at the end of a buffer.

use super::cursor::Output;
use crate::limits::Depth;
use crate::{Limits, Result};

/// Where [`Encode`](crate::Encode) puts its bytes. An adapter writes to it by encoding another
/// type, as in `millis.encode(out)`.
pub struct Encoder<'a> {
    pub(crate) output: Output<'a>,
    pub(crate) depth: Depth,
}

impl Encoder<'_> {
    /// Adds what `write` writes to `buffer`, or nothing if it fails.
    #[inline]
    pub(crate) fn append<T>(
        buffer: &mut Vec<u8>,
        limits: &Limits,
        write: impl FnOnce(&mut Encoder<'_>) -> Result<T>,
    ) -> Result<T> {
        let mut out = Encoder { output: Output::new(buffer), depth: Depth::new(limits) };
        let value = write(&mut out)?;
        out.output.commit();
        Ok(value)
    }

    #[inline]
    pub(crate) fn raw(&mut self, bytes: &[u8]) -> Result<()> {
        self.output.raw(bytes);
        Ok(())
    }

    /// Writes the index of a type's own `branch`, in a union that has one more branch at `gap`.
    #[inline]
    pub(crate) fn branch(&mut self, branch: u32, gap: u32) {
        self.output.count((branch + u32::from(branch >= gap)) as usize);
    }

    /// Writes an array or map as one run.
    #[inline]
    pub(crate) fn items<I: ExactSizeIterator>(
        &mut self,
        mut items: I,
        mut write: impl FnMut(&mut Self, I::Item) -> Result<()>,
    ) -> Result<()> {
        let count = items.len();
        if count > 0 {
            self.output.count(count);
            items.try_for_each(|item| write(self, item))?;
        }
        self.output.raw(&[0]);
        Ok(())
    }
}
