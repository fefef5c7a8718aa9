//! Which of the reader's types and fields each of the writer's corresponds to.

use std::collections::HashMap;
use std::mem::discriminant;

use avro_idl::{Field, LogicalType};

use crate::schema::{Layout, Node, NodeId};

#[derive(Clone, Copy)]
pub(super) struct Sides<'a> {
    pub(super) writer: &'a Layout,
    pub(super) reader: &'a Layout,
}

/// How well two types correspond. The first is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    Same,
    Alias,
    SimpleName,
    SimpleAlias,
    /// Records of other names that have a field in common.
    Fields,
    Promotion,
}

impl Sides<'_> {
    /// The index among `candidates` that the writer's type is read as, or why there is none.
    /// `siblings` are the branches of the writer's union, if it is in one.
    pub(super) fn choose(
        self,
        written: NodeId,
        siblings: &[NodeId],
        candidates: &[NodeId],
    ) -> Result<usize, &'static str> {
        // A record that the writer also has by name is not this one under a new name.
        let is_spoken_for =
            |candidate| siblings.iter().any(|&sibling| self.by_name(sibling, candidate).is_some());
        let ranked = candidates.iter().enumerate().filter_map(|(index, &candidate)| {
            let likeness = self.likeness(written, candidate)?;
            (likeness != Likeness::Fields || !is_spoken_for(candidate)).then_some((likeness, index))
        });
        let mut ranked: Vec<_> = ranked.collect();
        ranked.sort_unstable();
        match ranked[..] {
            [] => Err(self.why_not(written, candidates)),
            [(best, _), (second, _), ..] if best == second && best != Likeness::Promotion => {
                Err(": it fits more than one branch, so give the right one an alias")
            }
            [(_, index), ..] => Ok(index),
        }
    }

    fn why_not(self, written: NodeId, candidates: &[NodeId]) -> &'static str {
        let node = &self.writer[written];
        let has_same_kind =
            candidates.iter().any(|&other| discriminant(node) == discriminant(&self.reader[other]));
        if has_same_kind { ": the names differ, and there is no alias" } else { "" }
    }

    fn likeness(self, written: NodeId, wanted: NodeId) -> Option<Likeness> {
        use Node::*;
        match (&self.writer[written], &self.reader[wanted]) {
            (Record(ours, _), Record(theirs, _)) => self.by_name(written, wanted).or_else(|| {
                let sources = match_fields(
                    self.writer.definitions[&ours.name].fields(),
                    self.reader.definitions[&theirs.name].fields(),
                );
                sources.iter().any(Option::is_some).then_some(Likeness::Fields)
            }),
            (Enum(..), Enum(..)) | (Fixed(..), Fixed(..)) => self.by_name(written, wanted),
            (ours, theirs) if discriminant(ours) == discriminant(theirs) => Some(Likeness::Same),
            (Int, Long | Float | Double) | (Long, Float | Double) | (Float, Double) => {
                Some(Likeness::Promotion)
            }
            (String, Bytes) | (Bytes, String) => Some(Likeness::Promotion),
            _ => None,
        }
    }

    fn by_name(self, written: NodeId, wanted: NodeId) -> Option<Likeness> {
        let (name, wanted) = (self.writer[written].name()?, self.reader[wanted].name()?);
        let aliases = &self.reader.definitions[wanted].aliases;
        let tests = [
            (Likeness::Same, name == wanted),
            (Likeness::Alias, aliases.contains(name)),
            (Likeness::SimpleName, name.simple() == wanted.simple()),
            (Likeness::SimpleAlias, aliases.iter().any(|alias| alias.simple() == name.simple())),
        ];
        tests.into_iter().find_map(|(likeness, holds)| holds.then_some(likeness))
    }

    /// Why two types that correspond would give the same bytes different meanings, if they would.
    pub(super) fn change_of_meaning(self, written: NodeId, wanted: NodeId) -> Option<&'static str> {
        use LogicalType::{BigDecimal, Decimal};
        let (ours, theirs) = (&self.writer[written], &self.reader[wanted]);
        if matches!((ours, theirs), (Node::Fixed(_, ours), Node::Fixed(_, theirs)) if ours != theirs)
        {
            return Some(": the sizes differ");
        }
        match (self.writer.logical(written), self.reader.logical(wanted)) {
            (Some(Decimal { scale: ours, .. }), Some(Decimal { scale, .. })) if ours != scale => {
                Some(": the scales differ")
            }
            (Some(Decimal { precision: ours, .. }), Some(Decimal { precision, .. })) => {
                (ours > precision).then_some(": the reader's precision is less")
            }
            (Some(ours), Some(theirs)) => {
                (ours != theirs).then_some(": the units or meanings differ")
            }
            (Some(Decimal { .. } | BigDecimal), None)
            | (None, Some(Decimal { .. } | BigDecimal)) => (discriminant(ours)
                != discriminant(theirs))
            .then_some(": a decimal's bytes are not text"),
            _ => None,
        }
    }
}

/// For each of the reader's fields, the index of the writer's that fills it.
///
/// As in Java, an alias renames the writer's field, which then no longer answers to its old name.
pub(super) fn match_fields(written: &[Field], wanted: &[Field]) -> Vec<Option<usize>> {
    let positions: HashMap<_, _> =
        written.iter().map(|field| field.name.as_str()).zip(0..).collect();
    let mut sources: Vec<_> =
        wanted.iter().map(|field| positions.get(field.name.as_str()).copied()).collect();
    let mut takers: HashMap<usize, usize> =
        sources.iter().zip(0..).filter_map(|(source, taker)| Some(((*source)?, taker))).collect();
    let mut unfilled: Vec<_> =
        (0..wanted.len()).rev().filter(|&index| sources[index].is_none()).collect();
    let mut is_renamed = vec![false; written.len()];
    while let Some(index) = unfilled.pop() {
        let mut known =
            wanted[index].aliases.iter().filter_map(|alias| positions.get(alias.as_str()).copied());
        let Some(source) = known.find(|&source| !is_renamed[source]) else { continue };
        (sources[index], is_renamed[source]) = (Some(source), true);
        if let Some(loser) = takers.remove(&source) {
            sources[loser] = None;
            unfilled.push(loser);
        }
    }
    sources
}
