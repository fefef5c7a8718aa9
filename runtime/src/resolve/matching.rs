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
    /// `spoken_for` is what [`Self::spoken_for`] gives, if the type is in a union.
    pub(super) fn choose(
        self,
        written: NodeId,
        spoken_for: &[bool],
        candidates: &[NodeId],
    ) -> Result<usize, &'static str> {
        let numbered = || candidates.iter().copied().enumerate();
        let mut ranked: Vec<_> = numbered()
            .filter_map(|(index, candidate)| Some((self.likeness(written, candidate)?, index)))
            .collect();
        if ranked.is_empty() {
            let free = numbered().filter(|(index, _)| spoken_for.get(*index) != Some(&true));
            let related = free.filter(|(_, candidate)| self.share_a_field(written, *candidate));
            ranked.extend(related.map(|(index, _)| (Likeness::Fields, index)));
        }
        ranked.sort_unstable();
        match ranked[..] {
            [] => Err(self.why_not(written, candidates)),
            [(best, _), (second, _), ..] if best == second && best != Likeness::Promotion => {
                Err(": it fits more than one branch, so give the right one an alias")
            }
            [(_, index), ..] => Ok(index),
        }
    }

    /// For each candidate, whether a branch of the writer's union has its name. Such a record is
    /// not another branch under a new name.
    pub(super) fn spoken_for(self, branches: &[NodeId], candidates: &[NodeId]) -> Vec<bool> {
        let is_named =
            |&candidate| branches.iter().any(|&branch| self.by_name(branch, candidate).is_some());
        candidates.iter().map(is_named).collect()
    }

    fn share_a_field(self, written: NodeId, wanted: NodeId) -> bool {
        let (Node::Record(ours, _), Node::Record(theirs, _)) =
            (&self.writer[written], &self.reader[wanted])
        else {
            return false;
        };
        let mut names = self.reader.definitions[&theirs.name]
            .fields()
            .iter()
            .flat_map(|field| field.aliases.iter().chain([&field.name]));
        names.any(|name| ours.position(name).is_some())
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
            (Record(..), Record(..)) | (Enum(..), Enum(..)) | (Fixed(..), Fixed(..)) => {
                self.by_name(written, wanted)
            }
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
        let claims = self.writer.claim(written).zip(self.reader.claim(wanted));
        let claims_differ = || claims.is_some_and(|(ours, theirs)| ours != theirs);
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
            // A logical type that is ignored still shows that the numbers mean something else.
            (Some(valid), None) | (None, Some(valid))
                if valid != LogicalType::Uuid && claims_differ() =>
            {
                Some(
                    ": one of them states another logical type or scale, which is unknown or invalid",
                )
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
