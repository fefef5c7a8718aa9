//! The [`Source`] that follows a plan.

use std::slice;

use super::plan::{FieldPlan, Origin, Passed, Plan, RecordPlan, Step, StepId};
use crate::binary::{Decoder, Input, RawSource, Task};
use crate::{Error, Result, Source};

pub(super) struct Resolving<'de> {
    pub(super) decoder: Decoder<'de>,
    plan: &'de Plan,
    /// How to read the value that is asked for next.
    step: &'de Step,
    /// The places of fields that came before they were wanted, for every open record.
    slots: Vec<Input<'de>>,
}

pub(super) struct OpenRecord<'de> {
    /// None for a record that is direct.
    plan: Option<&'de RecordPlan>,
    fields: slice::Iter<'de, FieldPlan>,
}

impl<'de> Resolving<'de> {
    #[inline]
    pub(super) fn new(plan: &'de Plan, decoder: Decoder<'de>) -> Result<Self> {
        let mut source = Self { decoder, plan, step: &Step::Direct, slots: Vec::new() };
        source.enter(plan.root)?;
        Ok(source)
    }

    /// Makes `step` the next. If the writer wrote a union there, this reads its index.
    #[inline]
    fn enter(&mut self, step: StepId) -> Result<()> {
        self.step = &self.plan.steps[step];
        if let Step::WriterUnion(branches) = self.step {
            self.step =
                &self.plan.steps[branches[self.decoder.branch(branches.len() as u32)? as usize]];
        }
        match self.step {
            Step::Fail(message) => Err(Error::mismatch(message)),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn pass(
        &mut self,
        fields: &[Passed],
        record: &RecordPlan,
        name: fn(Error, &str) -> Error,
    ) -> Result<()> {
        for field in fields {
            let empty_items_left = self.decoder.empty_items_left;
            if let Some(slot) = field.slot {
                let first = self.slots.len() - record.slots;
                self.slots[first + slot] = self.decoder.input;
            }
            let skipped = self.decoder.skip::<false>(self.plan.writer.layout(), field.node);
            skipped.map_err(|error| name(error, &field.name))?;
            if field.slot.is_some() {
                // They are counted when it is read.
                self.decoder.empty_items_left = empty_items_left;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn changed_field<K: Task<'de>>(
        &mut self,
        field: &'de FieldPlan,
        record: &RecordPlan,
        task: K,
    ) -> Result<K::Output> {
        if !field.passed.is_empty() {
            self.pass(&field.passed, record, Error::in_skipped_field)?;
        }
        let main = self.decoder.input;
        match &field.origin {
            Origin::Next => {}
            Origin::Slot(slot) => {
                self.decoder.input = self.slots[self.slots.len() - record.slots + slot]
            }
            Origin::Default(bytes) => self.decoder.input = Input::new(bytes),
        }
        let value = match self.enter(field.step) {
            Ok(()) => task.run(self),
            Err(error) => Err(error),
        };
        if !matches!(field.origin, Origin::Next) {
            self.decoder.input = main;
        }
        value.map_err(|error| error.of_record(&record.name))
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
        match self.step {
            Step::FromInt => self.decoder.int().map(i64::from),
            _ => self.decoder.long(),
        }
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

    #[inline]
    fn begin_record(&mut self) -> Result<OpenRecord<'de>> {
        self.decoder.begin_record()?;
        let Step::Record(plan) = self.step else {
            return Ok(OpenRecord { plan: None, fields: [].iter() });
        };
        if plan.slots > 0 {
            self.slots.resize(self.slots.len() + plan.slots, self.decoder.input);
        }
        Ok(OpenRecord { plan: Some(plan), fields: plan.fields.iter() })
    }

    #[inline]
    fn field<K: Task<'de>>(&mut self, record: &mut OpenRecord<'de>, task: K) -> Result<K::Output> {
        match (record.fields.next(), record.plan) {
            (Some(field), Some(plan)) if !field.is_plain => self.changed_field(field, plan, task),
            _ => task.run(&mut self.decoder),
        }
    }

    #[inline]
    fn end_record(&mut self, record: OpenRecord<'de>) -> Result<()> {
        if let Some(plan) = record.plan {
            if !plan.passed_last.is_empty() {
                self.pass(&plan.passed_last, plan, Error::in_field)?;
            }
            self.slots.truncate(self.slots.len() - plan.slots);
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
