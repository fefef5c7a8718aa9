//! The [`Source`] that follows a plan.

use super::plan::{DIRECT, Move, Plan, RecordPlan, Step, StepId, Visit};
use crate::binary::{Decoder, Input, Order, RawSource, Task};
use crate::schema::NodeId;
use crate::{Error, Result, Source};

pub(super) struct Resolving<'de> {
    pub(super) decoder: Decoder<'de>,
    plan: &'de Plan,
    /// How to read the value that is asked for next.
    step: &'de Step,
    /// The marked places of every open record, each as the number of bytes that follow it.
    marks: Vec<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct OpenRecord<'de> {
    /// None for a record that is direct.
    plan: Option<&'de RecordPlan>,
    /// Those still to come.
    visits: &'de [Visit],
}

impl<'de> Resolving<'de> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(plan: &'de Plan, decoder: Decoder<'de>) -> Result<Self> {
        let mut source = Self { decoder, plan, step: &Step::Direct, marks: Vec::new() };
        source.enter(plan.root)?;
        Ok(source)
    }

    /// Makes `step` the next. If the writer wrote a union there, this reads its index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self, step: StepId) -> Result<()> {
        self.step = &self.plan.steps[step];
        if let Step::WriterUnion { branches, .. } = self.step {
            self.step =
                &self.plan.steps[branches[self.decoder.branch(branches.len() as u32)? as usize]];
        }
        match self.step {
            Step::Fail(message) => Err(Error::mismatch(message)),
            _ => Ok(()),
        }
    }

    /// Most moves are hops, which need few registers and no calls.
    #[inline(never)]
    fn follow(&mut self, moves: &[Move], name_field: fn(Error, &str) -> Error) -> Result<()> {
        match self.hop_along(moves) {
            [] => Ok(()),
            others => self.follow_others(others, name_field),
        }
    }

    /// Gives the moves from the first that is not a hop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hop_along<'a>(&mut self, mut moves: &'a [Move]) -> &'a [Move] {
        while let [Move::Skip { hop: Some(hop), .. }, rest @ ..] = moves
            && self.decoder.input.remaining() >= 8
            && self.decoder.input.hop(*hop)
        {
            moves = rest;
        }
        moves
    }

    #[inline(never)]
    fn follow_others(
        &mut self,
        mut moves: &[Move],
        name_field: fn(Error, &str) -> Error,
    ) -> Result<()> {
        self.decoder.pass_fields(moves.len())?;
        while let Some(one) = moves.split_off_first() {
            let (input, top) = (self.decoder.input, self.marks.len());
            match *one {
                Move::Skip { ref name, node, is_read_later, .. } => {
                    self.skip(node, is_read_later).map_err(|error| name_field(error, name))?
                }
                Move::Open(slots) => self.marks.resize(top + slots, 0),
                Move::Mark(slot) => self.marks[top - 1 - slot] = input.remaining(),
                Move::ToMark(slot) => {
                    self.decoder.input = input.with_remaining(self.marks[top - 1 - slot])
                }
                Move::Close(slots) => self.marks.truncate(top - slots),
            }
            moves = self.hop_along(moves);
        }
        Ok(())
    }

    fn skip(&mut self, node: NodeId, is_read_later: bool) -> Result<()> {
        let empty_items_left = self.decoder.empty_items_left;
        self.decoder.skip::<false>(self.plan.writer.layout(), node)?;
        if is_read_later {
            // They are counted then.
            self.decoder.empty_items_left = empty_items_left;
        }
        Ok(())
    }

    #[inline(never)]
    fn changed_field<K: Task<'de>>(
        &mut self,
        step: StepId,
        record: &RecordPlan,
        task: K,
    ) -> Result<K::Output> {
        let value = self.enter(step).and_then(|()| {
            let data = match self.step {
                Step::Default(bytes) => {
                    Some(std::mem::replace(&mut self.decoder.input, Input::new(bytes)))
                }
                _ => None,
            };
            let value = task.run(self);
            if let Some(data) = data {
                self.decoder.input = data;
            }
            value
        });
        value.map_err(|error| error.of_record(&record.outline.name))
    }
}

impl<'de> Source<'de> for Resolving<'de> {}

impl<'de> RawSource<'de> for Resolving<'de> {
    type Record = OpenRecord<'de>;
    /// None for items that are direct.
    type Items = Option<StepId>;

    const IS_DIRECT: bool = false;

    #[inline]
    fn decoder(&mut self) -> &mut Decoder<'de> {
        &mut self.decoder
    }

    #[inline]
    fn null(&mut self) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn boolean(&mut self) -> Result<bool> {
        self.decoder.boolean()
    }

    #[inline]
    fn int(&mut self) -> Result<i32> {
        self.decoder.int()
    }

    #[inline]
    fn long(&mut self) -> Result<i64> {
        self.decoder.long()
    }

    #[inline]
    fn float(&mut self) -> Result<f32> {
        match self.step {
            Step::FromInt => self.decoder.int().map(|number| number as f32),
            Step::FromLong => self.decoder.long().map(|number| number as f32),
            _ => self.decoder.float(),
        }
    }

    #[inline]
    fn double(&mut self) -> Result<f64> {
        match self.step {
            Step::FromInt => self.decoder.int().map(f64::from),
            Step::FromLong => self.decoder.long().map(|number| number as f64),
            Step::FromFloat => self.decoder.float().map(f64::from),
            _ => self.decoder.double(),
        }
    }

    #[inline]
    fn symbol(&mut self, count: u32) -> Result<u32> {
        let Step::Enum(indexes) = self.step else { return self.decoder.symbol(count) };
        indexes[self.decoder.symbol(indexes.len() as u32)? as usize]
            .as_ref()
            .copied()
            .map_err(Error::mismatch)
    }

    #[inline]
    fn branch(&mut self, count: u32) -> Result<u32> {
        let Step::ReaderBranch(index, step) = *self.step else { return self.decoder.branch(count) };
        self.enter(step).map(|()| index)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin_record(&mut self, order: Order) -> Result<OpenRecord<'de>> {
        self.decoder.begin_record(order)?;
        Ok(match self.step {
            Step::Record(plan) => {
                OpenRecord { plan: Some(plan), visits: &plan.routes[order as usize] }
            }
            _ => OpenRecord { plan: None, visits: &[] },
        })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_field(record: &OpenRecord<'de>, in_order: usize) -> usize {
        record.visits.first().map_or(in_order, |visit| visit.field)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn needs_round(record: &OpenRecord<'de>) -> bool {
        record.visits.len() > 1
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn field<K: Task<'de>>(&mut self, record: &mut OpenRecord<'de>, task: K) -> Result<K::Output> {
        if let Some(visit) = record.visits.split_off_first()
            && !visit.is_plain
        {
            if !visit.moves.is_empty() {
                self.follow(&visit.moves, Error::in_skipped_field)?;
            }
            if let (Some(plan), true) = (record.plan, visit.step != DIRECT) {
                return self.changed_field(visit.step, plan, task);
            }
        }
        task.run(&mut self.decoder)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn end_record(&mut self, record: OpenRecord<'de>) -> Result<()> {
        if let Some(end) = record.visits.first().filter(|end| !end.is_plain) {
            self.follow(&end.moves, Error::in_field)?;
        }
        self.decoder.end_record(())
    }

    #[inline]
    fn begin_items(&mut self) -> Option<StepId> {
        if let Step::Items(step) = self.step { Some(*step) } else { None }
    }

    #[inline]
    fn item<K: Task<'de>>(&mut self, items: Option<StepId>, task: K) -> Result<K::Output> {
        let Some(step) = items else { return task.run(&mut self.decoder) };
        self.enter(step)?;
        task.run(self)
    }
}
