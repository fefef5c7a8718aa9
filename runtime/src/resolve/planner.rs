//! Makes the steps of a plan. Pairs of types wait on a list, so no schema can exhaust the stack.

use std::collections::HashMap;
use std::sync::Arc;

use avro_idl::resolution::{RecordName, Sides, Unmatched, match_fields, match_symbols};

use super::plan::{RecordPlan, Step, StepId};
use super::route::{Wanted, Written};
use crate::Schema;
use crate::schema::{Field, Layout, Node, NodeId, Outline};

pub(super) struct Planner<'a> {
    pub(super) writer: &'a Layout,
    pub(super) reader: &'a Layout,
    sides: Sides<'a>,
    pub(super) steps: Vec<Step>,
    pub(super) known: HashMap<(NodeId, NodeId), StepId>,
    pending: Vec<(StepId, NodeId, NodeId)>,
}

impl<'a> Planner<'a> {
    /// Makes a step for each pair of types that can meet, and gives the first.
    pub(super) fn explore(
        writer: &'a Schema,
        reader: &'a Schema,
        root_name: RecordName,
    ) -> (Self, StepId) {
        let (writer, reader) = (writer.layout(), reader.layout());
        let sides = Sides::new(&writer.definitions, &reader.definitions);
        let (known, pending) = Default::default();
        let mut planner = Self { writer, reader, sides, steps: vec![Step::Direct], known, pending };
        let root = planner.step_by_name(writer.root, reader.root, root_name);
        while let Some((id, written, wanted)) = planner.pending.pop() {
            planner.steps[id] = planner.pair(written, wanted);
        }
        (planner, root)
    }

    fn add(&mut self, step: Step) -> StepId {
        self.steps.push(step);
        self.steps.len() - 1
    }

    /// The step for any two types within others.
    fn step_for(&mut self, written: NodeId, wanted: NodeId) -> StepId {
        self.step_by_name(written, wanted, RecordName::MayDiffer)
    }

    fn step_by_name(&mut self, written: NodeId, wanted: NodeId, record_name: RecordName) -> StepId {
        let (ours, theirs) = (self.writer.branches(written), self.reader.branches(wanted));
        let our_types: Vec<_> = ours.iter().map(|&id| self.writer.ty(id)).collect();
        let their_types: Vec<_> = theirs.iter().map(|&id| self.reader.ty(id)).collect();
        let matches = self.sides.match_branches(&our_types, &their_types, record_name);
        let step = |(&branch, matched): (&NodeId, Result<_, Unmatched>)| match matched {
            Ok((index, _)) => {
                let step = self.step_for_pair(branch, theirs[index]);
                let is_union = matches!(self.reader[wanted], Node::Union(_));
                if is_union { self.add(Step::ReaderBranch(index as u32, step)) } else { step }
            }
            Err(unmatched) => self.add(self.failure(branch, wanted, unmatched.reason())),
        };
        let branches: Vec<_> = ours.iter().zip(matches).map(step).collect();
        match self.writer[written] {
            Node::Union(_) => {
                self.add(Step::WriterUnion { branches, is_widened: theirs.len() > ours.len() })
            }
            _ => branches[0],
        }
    }

    fn step_for_pair(&mut self, written: NodeId, wanted: NodeId) -> StepId {
        self.known.get(&(written, wanted)).copied().unwrap_or_else(|| {
            let id = self.add(Step::Direct);
            self.known.insert((written, wanted), id);
            self.pending.push((id, written, wanted));
            id
        })
    }

    fn failure(&self, written: NodeId, wanted: NodeId, reason: &str) -> Step {
        let (written, wanted) = (self.writer.describe(written), self.reader.describe(wanted));
        Step::Fail(format!("the writer's {written} cannot be read as {wanted}{reason}"))
    }

    /// The step for two types that correspond. Neither is a union.
    fn pair(&mut self, written: NodeId, wanted: NodeId) -> Step {
        if let Some(reason) =
            self.sides.change_of_meaning(self.writer.ty(written), self.reader.ty(wanted))
        {
            return self.failure(written, wanted, &format!(": {reason}"));
        }
        match (&self.writer[written], &self.reader[wanted]) {
            // An int and a long are encoded alike.
            (Node::Int, Node::Float | Node::Double) => Step::FromInt,
            (Node::Long, Node::Float | Node::Double) => Step::FromLong,
            (Node::Float, Node::Double) => Step::FromFloat,
            (Node::Array(ours), Node::Array(theirs)) | (Node::Map(ours), Node::Map(theirs)) => {
                Step::Items(self.step_for(*ours, *theirs))
            }
            (Node::Enum(ours, _), Node::Enum(theirs, _)) => self.symbols(ours, theirs),
            (Node::Record(ours, written), Node::Record(theirs, wanted)) => {
                Step::Record(self.record((ours, written), (theirs, wanted)))
            }
            _ => Step::Direct,
        }
    }

    fn symbols(&self, written: &Outline, wanted: &Outline) -> Step {
        if written.members() == wanted.members() {
            return Step::Direct;
        }
        let matches = match_symbols(written.members(), &self.sides.reader[&wanted.name]);
        let index = |(symbol, matched): (&String, Option<usize>)| {
            matched.map(|index| index as u32).ok_or_else(|| format!(
                "the writer's symbol {symbol} is not in the reader's enum {}, which has no default",
                wanted.name
            ))
        };
        Step::Enum(written.members().iter().zip(matches).map(index).collect())
    }

    fn record(
        &mut self,
        (ours, written): (&Outline, &[Field]),
        (theirs, wanted): (&Arc<Outline>, &[Field]),
    ) -> RecordPlan {
        let Self { writer, reader, .. } = *self;
        let sources = match_fields(
            writer.definitions[&ours.name].fields(),
            reader.definitions[&theirs.name].fields(),
        );
        let fields = sources.iter().enumerate().map(|(field, &source)| {
            let step = match source {
                Some(source) => self.step_for(written[source].node, wanted[field].node),
                None => self.add(match reader.default(theirs, wanted, field) {
                    Some(bytes) => Step::Default(bytes.into()),
                    None => Step::Fail(format!(
                        "the reader's {} is not in the writer's schema, and has no default",
                        reader.describe(wanted[field].node)
                    )),
                }),
            };
            Wanted { field, source, step }
        });
        let fields: Vec<_> = fields.collect();
        let written = Written { layout: writer, outline: ours, fields: written };
        RecordPlan { outline: Arc::clone(theirs), routes: written.routes(&fields) }
    }
}
