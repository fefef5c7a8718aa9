//! Finds the branch that a union's value is of, in the plain form, which does not say.

use std::borrow::Cow;

use super::read::Parser;
use crate::schema::{Attempt, Branch, Node, NodeId, Reading};
use crate::{Encoder, Error, Result};

/// Trials can nest, so together they may read the JSON only so many times over.
const MAX_REREADING: usize = 512;

/// How well an object fits a branch. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// With how many of its fields the object leaves out.
    Record {
        left_out: usize,
    },
    Map,
    /// A record that has no fields for some of the keys.
    Ignoring {
        unknown: usize,
        left_out: usize,
    },
}

impl Parser<'_> {
    pub(super) fn bare_union(
        &mut self,
        union: NodeId,
        branches: &[Branch],
        out: &mut Encoder<'_>,
    ) -> Result<()> {
        let (layout, first) = (self.layout, self.tokens.peek()?);
        if !matches!(first, b'n' | b'[' | b'{') {
            return self.scalar_branch(union, first, out);
        }
        let could_be = |&index: &usize| {
            matches!(
                (first, &layout[branches[index].node]),
                (b'n', Node::Null)
                    | (b'[', Node::Array(_))
                    | (b'{', Node::Record(..) | Node::Map(_))
            )
        };
        let candidates = (0..branches.len()).filter(could_be);
        let mut counted = candidates.clone();
        let index = match (counted.next(), counted.next()) {
            (None, _) if first == b'{' && self.is_wrapper(branches)? => None,
            (None, _) => return Err(self.unfit(union)),
            (Some(only), None) if first != b'{' || !self.may_be_wrapped(branches, only)? => {
                Some(only)
            }
            _ => match self.only_owner(branches, candidates.clone()) {
                Some(index) => Some(index),
                None => self.object_branch(union, branches, candidates.collect(), out)?,
            },
        };
        let Some(index) = index else { return self.wrapped_union(union, branches, out) };
        out.output.count(index);
        self.value(branches[index].node, out)
    }

    /// Whether the next object could be a wrapper, though the branch `only` is for objects too.
    #[inline]
    fn may_be_wrapped(&self, branches: &[Branch], only: usize) -> Result<bool> {
        let is_record = matches!(self.layout[branches[only].node], Node::Record(..));
        // Looking costs time, so an optional record is spared it. But one that ignores unknown keys
        // would take a wrapper for an object with nothing in it.
        let is_possible = self.ignores_unknown || branches.len() > 2;
        Ok(is_record && is_possible && self.is_wrapper(branches)?)
    }

    /// Writes a string, a number or a boolean as the first branch in the ranking that takes it.
    fn scalar_branch(&mut self, union: NodeId, first: u8, out: &mut Encoder<'_>) -> Result<()> {
        use Reading::{Decimal, Digits, ExactDouble, ExactFloat, String};
        let ranking = self.layout.ranking(union);
        let attempts = if first == b'"' { &ranking.quoted } else { &ranking.unquoted };
        // The usual value is of the first branch, and has a quicker way.
        if let [Attempt { reading, node, branch: Some(index) }, later @ ..] = &attempts[..]
            && (matches!(reading, String | Digits)
                || (matches!(reading, ExactDouble | ExactFloat)
                    && later.iter().all(|it| it.reading != Decimal)))
        {
            let length = out.output.len();
            out.output.count(*index);
            if self.usual_leaf(*node, first, out).is_some() {
                return Ok(());
            }
            out.output.truncate(length);
        }
        self.leaf(union, first, out)
    }

    /// Whether the object that comes next starts with the name of a branch.
    fn is_wrapper(&self, branches: &[Branch]) -> Result<bool> {
        Ok(self.first_key()?.is_some_and(|key| self.is_label(branches, &key)))
    }

    fn first_key(&self) -> Result<Option<Cow<'_, str>>> {
        let mut ahead = self.tokens;
        ahead.position += 1;
        (ahead.peek()? == b'"').then(|| ahead.key()).transpose()
    }

    fn is_label(&self, branches: &[Branch], key: &str) -> bool {
        branches.iter().any(|branch| self.layout.label(branch.node) == key)
    }

    /// The one record that has a field for the next object's first key, if the object can be nothing else.
    fn only_owner(
        &self,
        branches: &[Branch],
        candidates: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let key = self.first_key().ok()?.filter(|_| !self.ignores_unknown)?;
        let mut takers = candidates.filter(|&index| match &self.layout[branches[index].node] {
            Node::Record(outline, fields) => Self::field_index(outline, fields, &key).is_some(),
            _ => true,
        });
        let (Some(index), None) = (takers.next(), takers.next()) else { return None };
        let is_record = matches!(self.layout[branches[index].node], Node::Record(..));
        (is_record && !self.is_label(branches, &key)).then_some(index)
    }

    /// The record whose fields the object has, or else the map. None means that it is a wrapper.
    fn object_branch(
        &mut self,
        union: NodeId,
        branches: &[Branch],
        candidates: Vec<usize>,
        out: &mut Encoder<'_>,
    ) -> Result<Option<usize>> {
        let (mut ahead, mut keys) = (self.tokens, Vec::new());
        ahead.position += 1;
        while ahead.has_item(keys.is_empty(), b'}')? {
            keys.push(ahead.key()?);
            ahead.skip_value()?;
        }
        self.count_trial(ahead.position)?;
        let fit = |index: usize| Some((self.fit(branches[index].node, &keys)?, index));
        let mut fitting: Vec<_> = candidates.into_iter().filter_map(fit).collect();
        fitting.sort_unstable();
        let best = fitting.first().copied();
        if keys.len() == 1
            && !matches!(best, Some((Fit::Record { .. }, _)))
            && self.is_wrapper(branches)?
        {
            let is_named = |branch: &Branch| {
                self.layout[branch.node].name().is_some_and(|name| name.full() == keys[0])
            };
            let is_map = match best {
                Some((Fit::Map, map)) if !branches.iter().any(is_named) => {
                    self.takes(branches[map].node, out)?
                }
                _ => false,
            };
            if !is_map {
                return Ok(None);
            }
        }
        if let [(_, only)] = fitting[..] {
            return Ok(Some(only));
        }
        for ties in fitting.chunk_by(|a, b| a.0 == b.0) {
            let mut takers = Vec::new();
            for &(_, index) in ties {
                if self.takes(branches[index].node, out)? {
                    takers.push(index);
                }
            }
            match takers[..] {
                [] => {}
                [only] => return Ok(Some(only)),
                [first, second, ..] => {
                    let [first, second] =
                        [first, second].map(|index| self.layout.label(branches[index].node));
                    self.is_ambiguous = true;
                    return Err(Error::invalid(format_args!(
                        "this object fits both {first} and {second}; wrap it as {{\"{first}\": ...}}"
                    )));
                }
            }
        }
        Err(self.unfit(union))
    }

    /// How well an object with these keys fits a record or a map, if it can be one.
    fn fit(&self, node: NodeId, keys: &[impl AsRef<str>]) -> Option<Fit> {
        let Node::Record(outline, fields) = &self.layout[node] else { return Some(Fit::Map) };
        let (mut is_given, mut unknown) = (vec![false; fields.len()], 0);
        for key in keys {
            match Self::field_index(outline, fields, key.as_ref()) {
                Some(index) => is_given[index] = true,
                None if self.ignores_unknown => unknown += 1,
                None => return None,
            }
        }
        let is_optional = |index| {
            self.layout.default(outline, fields, index).is_some()
                || self.implied_null(outline, fields, index).is_some()
        };
        let left_out = (0..fields.len())
            .filter(|&index| !is_given[index])
            .try_fold(0, |count, index| is_optional(index).then_some(count + 1))?;
        Some(if unknown == 0 {
            Fit::Record { left_out }
        } else {
            Fit::Ignoring { unknown, left_out }
        })
    }

    /// Reads the next value as `node`, says whether that worked, and takes it all back.
    fn takes(&mut self, node: NodeId, out: &mut Encoder<'_>) -> Result<bool> {
        let (tokens, length, depth) = (self.tokens, out.output.len(), out.depth.clone());
        let outcome = self.value(node, out);
        let reached = std::mem::replace(&mut self.tokens, tokens).position;
        out.output.truncate(length);
        out.depth = depth;
        self.count_trial(reached)?;
        match outcome {
            Err(error) if error.is_truncated() || error.is_over_limit() || self.is_ambiguous => {
                Err(error)
            }
            outcome => Ok(outcome.is_ok()),
        }
    }

    fn count_trial(&mut self, reached: usize) -> Result<()> {
        self.trial_bytes += reached - self.tokens.position;
        self.furthest = self.furthest.max(reached);
        if self.trial_bytes / MAX_REREADING > self.furthest {
            return Err(Error::over_limit(
                "unions of like records are nested too deeply to tell their branches; wrap the values",
            ));
        }
        Ok(())
    }
}
