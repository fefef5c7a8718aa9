//! Whether one schema can stand in for another.

use avro_idl::resolution::{RecordName, narrowing};

use super::plan::{Move, Step};
use super::planner::Planner;
use crate::schema::Node;
use crate::{Error, Result, Schema};

/// It is an error unless `reader` can read every value of `writer`. Says whether it then loses
/// anything: a field, a symbol, digits or a logical type.
pub(crate) fn check_every_value(writer: &Schema, reader: &Schema) -> Result<bool> {
    let (Planner { writer, reader, steps, known, .. }, _) =
        Planner::explore(writer, reader, RecordName::MayDiffer);
    let mut loses = false;
    for &(written, wanted) in known.keys() {
        if let Some(reason) = narrowing(writer.ty(written), reader.ty(wanted)) {
            let (written, wanted) = (writer.describe(written), reader.describe(wanted));
            return Err(Error::mismatch(format_args!(
                "{written} cannot be read as {wanted}: {reason}"
            )));
        }
        loses |= match (&writer[written], &reader[wanted]) {
            (Node::Int | Node::Long, Node::Float) | (Node::Long, Node::Double) => true,
            (Node::Enum(ours, _), Node::Enum(theirs, _)) => {
                ours.members().iter().any(|symbol| theirs.position(symbol).is_none())
            }
            _ => writer.logical(written).is_some() && reader.logical(wanted).is_none(),
        };
    }
    for step in &steps {
        match step {
            Step::Fail(cause) => return Err(Error::mismatch(cause)),
            Step::Enum(indexes) => {
                indexes.iter().try_for_each(|it| it.as_ref().map(drop)).map_err(Error::mismatch)?
            }
            Step::Record(record) => {
                let mut moves = record.visits().iter().flat_map(|visit| &visit.moves);
                loses |= moves.any(|one| matches!(one, Move::Skip { is_read_later: false, .. }));
            }
            _ => {}
        }
    }
    Ok(loses)
}
