//! Whether one schema can stand in for another.

use avro_idl::resolution::{RecordName, narrowing};

use super::plan::{Move, Step, StepId};
use super::planner::Planner;
use crate::schema::Node;
use crate::{Error, Result, Schema};

/// What reading one schema's data as another leaves out.
#[derive(Debug, Default, PartialEq)]
pub struct Losses {
    /// The first of the writer's fields that the reader lacks.
    pub field: Option<String>,
    /// Whether a symbol, digits or a logical type may be lost.
    pub has_other: bool,
}

impl Losses {
    /// Whether nothing is lost.
    pub fn is_empty(&self) -> bool {
        self.field.is_none() && !self.has_other
    }
}

/// It is an error unless `reader` can read every value of `writer`.
pub(crate) fn check_every_value(writer: &Schema, reader: &Schema) -> Result<Losses> {
    let (Planner { writer, reader, mut steps, known, .. }, _) =
        Planner::explore(writer, reader, RecordName::MayDiffer);
    let mut losses = Losses::default();
    for (&(written, wanted), &id) in &known {
        if let Some(reason) = narrowing(writer.ty(written), reader.ty(wanted)) {
            let (written, wanted) = (writer.describe(written), reader.describe(wanted));
            steps[id] = Step::Fail(format!("{written} cannot be read as {wanted}: {reason}"));
        }
        losses.has_other |= match (&writer[written], &reader[wanted]) {
            (Node::Int | Node::Long, Node::Float) | (Node::Long, Node::Double) => true,
            (Node::Enum(ours, _), Node::Enum(theirs, _)) => {
                ours.members().iter().any(|symbol| theirs.position(symbol).is_none())
            }
            _ => writer.logical(written).is_some() && reader.logical(wanted).is_none(),
        };
    }
    for id in 0..steps.len() {
        let cause = match &steps[id] {
            Step::Fail(cause) => Some(cause),
            Step::Enum(indexes) => indexes.iter().find_map(|index| index.as_ref().err()),
            Step::Record(record) if losses.field.is_none() => {
                let mut moves = record.visits().iter().flat_map(|visit| &visit.moves);
                losses.field = moves.find_map(|one| match one {
                    Move::Skip { name, is_read_later: false, .. } => Some(name.clone()),
                    _ => None,
                });
                None
            }
            _ => None,
        };
        if let Some(error) = cause.map(Error::mismatch) {
            return Err(in_its_field(error, id, &mut steps));
        }
    }
    Ok(losses)
}

/// Names the nearest field that holds the step `id`.
fn in_its_field(error: Error, mut id: StepId, steps: &mut [Step]) -> Error {
    // Only records can hold themselves, so this ends.
    while let Some(outer) =
        steps.iter_mut().position(|it| it.inner_mut().iter().any(|it| **it == id))
    {
        if let Step::Record(record) = &steps[outer] {
            return record.locate(error, id);
        }
        id = outer;
    }
    error
}
