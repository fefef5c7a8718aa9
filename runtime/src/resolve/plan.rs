//! How the writer's bytes become the reader's values, worked out once for a pair of schemas.

use std::sync::Arc;

use crate::binary::{Hop, Order};
use crate::schema::{NodeId, Outline};
use crate::{Error, Schema};

pub(super) type StepId = usize;

/// The step that every plan has first, and uses wherever the two schemas agree.
pub(super) const DIRECT: StepId = 0;

pub(crate) struct Plan {
    pub(super) steps: Vec<Step>,
    pub(super) root: StepId,
    /// For skipping what the reader does not want.
    pub(super) writer: Schema,
}

#[repr(u8)] // A plain tag is quicker to match than a niche.
pub(crate) enum Step {
    /// The bytes are what the reader expects.
    Direct,
    FromInt,
    FromLong,
    FromFloat,
    /// The reader's index for each of the writer's symbols, or why it has none.
    Enum(Vec<Result<u32, String>>),
    /// An array or map, and the step for each item.
    Items(StepId),
    Record(RecordPlan),
    /// The writer wrote a union. Its index picks the step.
    WriterUnion {
        branches: Vec<StepId>,
        /// Whether the reader's has more, and so would take an index that the writer's lacks.
        is_widened: bool,
    },
    /// The reader wants a union, and this is its branch.
    ReaderBranch(u32, StepId),
    /// The writer lacks the field, and this is its encoded default.
    Default(Vec<u8>),
    Fail(String),
}

pub(crate) struct RecordPlan {
    pub(super) outline: Arc<Outline>,
    /// By [`Order`].
    pub(super) routes: [Route; 2],
}

/// A way through the writer's record that meets each of the reader's fields once. The last visit
/// is for no field, and goes to the record's end.
pub(super) type Route = Vec<Visit>;

pub(crate) struct Visit {
    /// The index of the reader's field.
    pub(super) field: usize,
    /// Whether it has no moves and, once the plan is simplified, is direct.
    pub(super) is_plain: bool,
    /// The way from the visit before.
    pub(super) moves: Vec<Move>,
    pub(super) step: StepId,
}

#[repr(u8)] // A plain tag is quicker to match than a niche.
pub(super) enum Move {
    /// Past a field of the writer's.
    Skip {
        name: String,
        node: NodeId,
        hop: Option<Hop>,
        is_read_later: bool,
    },
    /// Makes so many slots for places to come back to.
    Open(usize),
    /// Keeps this place in a slot.
    Mark(usize),
    ToMark(usize),
    Close(usize),
}

impl RecordPlan {
    /// In the reader's order.
    pub(super) fn visits(&self) -> &[Visit] {
        &self.routes[Order::Schema as usize]
    }

    /// Names the field that `step` reads as the place of `error`.
    pub(super) fn locate(&self, error: Error, step: StepId) -> Error {
        let visit = self.visits().iter().find(|visit| visit.step == step);
        let name = visit.map_or("", |visit| &self.outline.members()[visit.field]);
        error.of_record(&self.outline.name).in_field(name)
    }

    pub(super) fn visits_mut(&mut self) -> impl Iterator<Item = &mut Visit> {
        self.routes.iter_mut().flatten()
    }
}

impl Step {
    /// The steps within this one.
    pub(super) fn inner_mut(&mut self) -> Vec<&mut StepId> {
        match self {
            Self::Items(step) | Self::ReaderBranch(_, step) => vec![step],
            Self::WriterUnion { branches, .. } => branches.iter_mut().collect(),
            Self::Record(record) => record.visits_mut().map(|visit| &mut visit.step).collect(),
            _ => Vec::new(),
        }
    }
}
