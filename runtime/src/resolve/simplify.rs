//! Turns the planner's steps into a [`Plan`], which keeps only those that change something.

use avro_idl::resolution::RecordName;

use super::plan::{DIRECT, Plan, Step, StepId};
use super::planner::Planner;
use crate::{Error, Result, Schema};

/// Gives none if the writer's bytes are what the reader expects, and an error if none ever are.
pub(super) fn plan(
    writer: &Schema,
    reader: &Schema,
    root_name: RecordName,
) -> Result<Option<Plan>> {
    let (planner, root) = Planner::explore(writer, reader, root_name);
    let mut steps = planner.steps;
    let mut users = vec![Vec::new(); steps.len()];
    for (id, step) in steps.iter_mut().enumerate() {
        step.inner_mut().into_iter().for_each(|inner| users[*inner].push(id));
    }
    if let Some(error) = certain_failure(&steps, &users, root) {
        return Err(error);
    }
    let changes = changing_steps(&steps, &users);
    for step in &mut steps {
        step.inner_mut()
            .into_iter()
            .filter(|inner| !changes[**inner])
            .for_each(|inner| *inner = DIRECT);
        if let Step::Record(record) = step {
            record.visits_mut().for_each(|visit| visit.is_plain &= visit.step == DIRECT);
        }
    }
    Ok(changes[root].then(|| Plan { steps, root, writer: writer.clone() }))
}

/// The error that every value would meet. A writer's union fails only if all its branches do, and
/// an array or map may be empty.
fn certain_failure(steps: &[Step], users: &[Vec<StepId>], root: StepId) -> Option<Error> {
    let ways = |step: &Step| match step {
        Step::WriterUnion { branches, .. } => branches.len(),
        Step::Items(_) => 0,
        _ => 1,
    };
    let mut ways_left: Vec<_> = steps.iter().map(ways).collect();
    let mut causes = vec![None; steps.len()];
    // In the order of planning, so that of several faults the first field's is named.
    let mut failed: Vec<_> =
        (0..steps.len()).filter(|&id| matches!(steps[id], Step::Fail(_))).collect();
    let mut done = 0;
    while let Some(&id) = failed.get(done) {
        for &user in &users[id] {
            if ways_left[user] == 1 {
                causes[user] = Some(id);
                failed.push(user);
            }
            ways_left[user] = ways_left[user].saturating_sub(1);
        }
        done += 1;
    }
    let chain: Vec<_> = std::iter::successors(Some(root), |&id| causes[id]).collect();
    let Step::Fail(message) = &steps[*chain.last()?] else { return None };
    Some(chain.array_windows().rev().fold(Error::mismatch(message), |error, &[outer, inner]| {
        match &steps[outer] {
            Step::Record(record) => record.locate(error, inner),
            _ => error,
        }
    }))
}

/// Which steps, or steps within them, do more than read the bytes as they are.
fn changing_steps(steps: &[Step], users: &[Vec<StepId>]) -> Vec<bool> {
    let keeps_indexes = |branches: &[StepId]| {
        branches.iter().zip(0..).all(|(&step, index)| matches!(steps[step], Step::ReaderBranch(wanted, _) if wanted == index))
    };
    // A branch that keeps its index is no change, but only its union can tell.
    let mut is_kept_branch = vec![false; steps.len()];
    for step in steps {
        if let Step::WriterUnion { branches, is_widened: false } = step {
            let kept = keeps_indexes(branches);
            branches.iter().for_each(|&branch| is_kept_branch[branch] |= kept);
        }
    }
    let changes_by_itself = |id: StepId| match &steps[id] {
        Step::Direct | Step::Items(_) => false,
        Step::Record(record) => record.visits().iter().any(|visit| !visit.is_plain),
        Step::WriterUnion { branches, is_widened } => {
            *is_widened || branches.is_empty() || !keeps_indexes(branches)
        }
        Step::ReaderBranch(..) => !is_kept_branch[id],
        _ => true,
    };
    let mut pending: Vec<_> = (0..steps.len()).filter(|&id| changes_by_itself(id)).collect();
    let mut changes = vec![false; steps.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut changes[id], true) {
            pending.extend(&users[id]);
        }
    }
    // Whatever a union does, its branches have to tell the reader their indexes.
    changes
        .iter()
        .zip(steps)
        .map(|(changes, step)| *changes || matches!(step, Step::ReaderBranch(..)))
        .collect()
}
