//! Reads a record's fields in the order that they were written.

use super::decode_field;
use crate::adapter::DecodeAs;
use crate::binary::{Order, Over};
use crate::{Result, Source};

/// A type offers each of its fields in turn, and again until all are read. One round is enough unless
/// the writer had another order.
///
/// An error waits for [`end`](Self::end), since a `?` for each field is slow to compile.
pub struct Rounds<'a, 'de, S: Source<'de>> {
    source: &'a mut S,
    record: S::Record,
    outcome: Result<()>,
}

impl<'a, 'de, S: Source<'de>> Rounds<'a, 'de, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn begin(source: &'a mut S) -> Result<Self> {
        Ok(Self { record: source.begin_record(Order::Any)?, source, outcome: Ok(()) })
    }

    /// Fills an empty `slot`, if its field comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill<A: DecodeAs<'de, T>, T>(&mut self, slot: &mut Option<T>, index: usize, name: &str) {
        if self.is_next(index) {
            let (source, mut record) = (&mut *self.source, self.record);
            // Out of line, the slot stays in memory. Else every way out has code to drop it.
            let outcome = match std::mem::needs_drop::<T>() {
                true => fill_out_of_line::<A, T, S>(source, &mut record, slot, name),
                false => decode_field::<A, T, S>(source, &mut record, name)
                    .map(|value| *slot = Some(value)),
            };
            self.record = record;
            set(&mut self.outcome, outcome);
        }
    }

    /// Reads over `place`, if its field comes next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn replace<A: DecodeAs<'de, T>, T>(&mut self, place: &mut T, index: usize, name: &str) {
        if self.is_next(index)
            && let Err(error) = self.source.field(&mut self.record, Over::<A, T>::new(place))
        {
            set(&mut self.outcome, Err(error.in_field(name)));
        }
    }

    /// Offers some fields in a function of their own.
    #[inline(never)]
    pub fn apart(&mut self, offer: impl FnOnce(&mut Self)) {
        offer(self);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn is_done(&self) -> bool {
        self.outcome.is_err() || !S::needs_round(&self.record)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(self) -> Result<()> {
        self.outcome?;
        self.source.end_record(self.record)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_next(&self, index: usize) -> bool {
        self.outcome.is_ok() && S::next_field(&self.record, index) == index
    }
}

/// What is in a slot once [`Rounds::end`] has succeeded.
///
/// This ABI cannot unwind. A way out at each field would take minutes to optimise in a wide record.
#[expect(improper_ctypes_definitions, reason = "only Rust calls it")]
#[cfg_attr(not(debug_assertions), inline(always))]
pub extern "C" fn filled<T>(slot: Option<T>) -> T {
    slot.expect("a route meets every field")
}

#[inline(never)]
fn fill_out_of_line<'de, A: DecodeAs<'de, T>, T, S: Source<'de>>(
    source: &mut S,
    record: &mut S::Record,
    slot: &mut Option<T>,
    name: &str,
) -> Result<()> {
    decode_field::<A, T, S>(source, record, name).map(|value| set(slot, Some(value)))
}

/// For a place that holds nothing yet. It spares the code to drop what was there.
#[cfg_attr(not(debug_assertions), inline(always))]
fn set<T>(place: &mut T, value: T) {
    std::mem::forget(std::mem::replace(place, value));
}
