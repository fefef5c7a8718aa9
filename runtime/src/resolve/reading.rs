//! The one way into encoded data for files, messages and resolvers: direct if it can be.

use std::sync::{Arc, OnceLock};

use avro_idl::resolution::RecordName;

use super::plan::Plan;
use super::source::Resolving;
use crate::binary::{Decoder, Task, left_over};
use crate::datum::ReadNew;
use crate::{AvroSchema, Error, Limits, Result, Schema, Viewable};

/// How to read one writer's data as one reader's schema.
#[derive(Clone)]
pub(crate) struct Reading {
    pub(crate) reader: Schema,
    /// None if the bytes already are what the reader expects.
    plan: Option<Arc<Plan>>,
    pub(crate) limits: Limits,
    view_fits: OnceLock<bool>,
}

/// What carries over from one value to the next in the same bytes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Progress {
    pub(crate) bytes_left: usize,
    pub(crate) empty_items_left: u64,
}

impl Progress {
    #[inline]
    pub(crate) fn of(decoder: &Decoder<'_>) -> Self {
        Self { bytes_left: decoder.input.remaining(), empty_items_left: decoder.empty_items_left }
    }
}

impl Reading {
    pub(crate) fn new(
        writer: &Schema,
        reader: &Schema,
        root_name: RecordName,
        limits: Limits,
    ) -> Result<Self> {
        let plan = if writer.is_same(reader) {
            None
        } else {
            reader.plans().plan(writer, reader, root_name)?
        };
        Ok(Self { reader: reader.clone(), plan, limits, view_fits: OnceLock::new() })
    }

    #[inline]
    pub(crate) fn decoder<'a>(&self, bytes: &'a [u8], progress: Progress) -> Decoder<'a> {
        let mut decoder = Decoder::new(&bytes[bytes.len() - progress.bytes_left..], &self.limits);
        decoder.empty_items_left = progress.empty_items_left;
        decoder
    }

    /// Runs `task` on the value that starts `progress.bytes_left` from the end of `bytes`.
    #[inline]
    pub(crate) fn next<'a, K: Task<'a>>(
        &'a self,
        bytes: &'a [u8],
        progress: &mut Progress,
        task: K,
    ) -> Result<K::Output> {
        if let Some(plan) = &self.plan {
            return self.resolve(plan, bytes, progress, task);
        }
        let mut decoder = self.decoder(bytes, *progress);
        let result = task.run(&mut decoder);
        *progress = Progress::of(&decoder);
        result
    }

    #[inline(never)]
    fn resolve<'a, K: Task<'a>>(
        &self,
        plan: &'a Plan,
        bytes: &'a [u8],
        progress: &mut Progress,
        task: K,
    ) -> Result<K::Output> {
        let mut source = Resolving::new(plan, self.decoder(bytes, *progress))?;
        let result = task.run(&mut source);
        *progress = Progress::of(&source.decoder);
        result
    }

    /// Runs `task` on the one value that takes up `bytes`.
    #[inline]
    pub(crate) fn whole<'a, K: Task<'a>>(&'a self, bytes: &'a [u8], task: K) -> Result<K::Output> {
        let mut progress =
            Progress { bytes_left: bytes.len(), empty_items_left: self.limits.empty_items };
        let result = self.next(bytes, &mut progress, task);
        if progress.bytes_left == 0 {
            return result;
        }
        result?;
        Err(left_over(progress.bytes_left))
    }

    /// The task of reading a view of `T`, which is the type that this reads.
    #[inline]
    pub(crate) fn view<'de, T: Viewable>(&self) -> Result<ReadNew<'_, T::View<'de>>> {
        if !self.view_fits.get_or_init(|| <T::View<'de>>::schema().is_wire_identical(&self.reader))
        {
            return Err(Error::invalid(format_args!(
                "the view of {} has another schema",
                std::any::type_name::<T>()
            )));
        }
        Ok(ReadNew::new(&self.reader))
    }
}
