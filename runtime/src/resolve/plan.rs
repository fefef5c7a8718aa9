//! How the writer's bytes become the reader's values, worked out once for a pair of schemas.

use avro_idl::Name;

use crate::Schema;
use crate::schema::NodeId;

pub(super) type StepId = usize;

/// The step that every plan has first, and uses wherever the two schemas agree.
pub(super) const DIRECT: StepId = 0;

pub(crate) struct Plan {
    pub(super) steps: Vec<Step>,
    pub(super) root: StepId,
    /// For skipping what the reader does not want.
    pub(super) writer: Schema,
}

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
    WriterUnion(Vec<StepId>),
    /// The reader wants a union, and this is its branch.
    ReaderBranch(u32, StepId),
    Fail(String),
}

pub(crate) struct RecordPlan {
    pub(super) name: Name,
    /// In the reader's order.
    pub(super) fields: Vec<FieldPlan>,
    /// The writer's fields that follow the last one read.
    pub(super) passed_last: Vec<Passed>,
    /// How many fields the reader wants later than they come.
    pub(super) slots: usize,
}

pub(crate) struct FieldPlan {
    /// Whether it is next in the data and direct, so that nothing else here matters.
    pub(super) is_plain: bool,
    pub(super) name: String,
    /// The writer's fields to move past first.
    pub(super) passed: Vec<Passed>,
    pub(super) origin: Origin,
    pub(super) step: StepId,
}

pub(super) enum Origin {
    Next,
    /// It was passed, and this slot has its place.
    Slot(usize),
    /// The writer lacks it, and this is its encoded default.
    Default(Vec<u8>),
}

/// A field of the writer's that is not wanted now.
pub(super) struct Passed {
    pub(super) name: String,
    pub(super) node: NodeId,
    /// Where to keep its place, if it is wanted later.
    pub(super) slot: Option<usize>,
}

impl Step {
    /// The steps within this one.
    pub(super) fn inner_mut(&mut self) -> Vec<&mut StepId> {
        match self {
            Self::Items(step) | Self::ReaderBranch(_, step) => vec![step],
            Self::WriterUnion(steps) => steps.iter_mut().collect(),
            Self::Record(record) => record.fields.iter_mut().map(|field| &mut field.step).collect(),
            _ => Vec::new(),
        }
    }
}
