//! Finds the branch that a union's value is of, in the plain form, which does not say.

use std::borrow::Cow;

use super::read::Parser;
use crate::schema::{Branch, Layout, Node, NodeId};
use crate::{Encoder, Error, Result};

/// Trials can nest, so together they may read the JSON only so many times over.
const MAX_REREADING: usize = 512;

const LAST_RANK: u8 = 5;

/// How soon a branch is tried for a value that starts with `first`, if it could be that at all.
/// The more particular types come first, and of the numbers those that lose nothing.
#[inline]
fn rank(layout: &Layout, node: NodeId, first: u8) -> Option<u8> {
    let is_logical = layout.logical(node).is_some();
    Some(match (first, &layout[node]) {
        (b'n', Node::Null)
        | (b't' | b'f', Node::Boolean)
        | (b'[', Node::Array(_))
        | (b'{', Node::Record(..)) => 0,
        (b'{', Node::Map(_)) => 1,
        (b'n' | b't' | b'f' | b'[' | b'{', _) => return None,
        (b'"', Node::Enum(..)) => 0,
        (b'"', _) if is_logical => 1,
        (b'"', Node::String) => 2,
        (b'"', Node::Float | Node::Double) => 3,
        (b'"', Node::Fixed(..)) => 4,
        (b'"', Node::Bytes) => LAST_RANK,
        (b'"', _) => return None,
        (_, Node::Int | Node::Long) => u8::from(is_logical) * LAST_RANK,
        (_, Node::Double) => 1,
        (_, Node::Float) => 2,
        (_, Node::Bytes | Node::Fixed(..)) if is_logical => 3,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn bare_union(
        &mut self,
        union: NodeId,
        branches: &[Branch],
        out: &mut Encoder<'_>,
    ) -> Result<()> {
        let (layout, first) = (self.layout, self.tokens.peek()?);
        let ranked = branches
            .iter()
            .enumerate()
            .filter_map(|(index, branch)| Some((rank(layout, branch.node, first)?, index)));
        let mut counted = ranked.clone();
        let index = match (counted.next(), counted.next()) {
            (None, _) if first == b'{' && self.is_wrapper(branches)? => {
                return self.wrapped_union(union, branches, out);
            }
            (None, _) => return Err(self.unfit(union)),
            (Some((_, only)), None) => only,
            _ if first != b'{' => return self.first_taker(union, branches, first, out),
            _ => match self.only_owner(branches, ranked.clone()) {
                Some(index) => index,
                None => match self.object_branch(union, branches, ranked.collect(), out)? {
                    Some(index) => index,
                    None => return self.wrapped_union(union, branches, out),
                },
            },
        };
        out.output.count(index);
        self.value(branches[index].node, out)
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

    /// Writes a string or a number as the first branch that takes it.
    fn first_taker(
        &mut self,
        union: NodeId,
        branches: &[Branch],
        first: u8,
        out: &mut Encoder<'_>,
    ) -> Result<()> {
        let (layout, length) = (self.layout, out.output.len());
        for turn in 0..=LAST_RANK {
            for (index, Branch { node, .. }) in branches.iter().enumerate() {
                if rank(layout, *node, first) != Some(turn) {
                    continue;
                }
                out.output.count(index);
                match self.try_leaf(*node, first, out) {
                    Ok(true) => return Ok(()),
                    Err(error) if error.is_truncated() || error.is_over_limit() => {
                        return Err(error);
                    }
                    _ => out.output.truncate(length),
                }
            }
        }
        Err(self.unfit(union))
    }

    /// The one record that has a field for the next object's first key, if the object can be nothing else.
    fn only_owner(
        &self,
        branches: &[Branch],
        ranked: impl Iterator<Item = (u8, usize)>,
    ) -> Option<usize> {
        let key = self.first_key().ok()??;
        let mut takers = ranked.filter(|&(_, index)| match &self.layout[branches[index].node] {
            Node::Record(outline, fields) => Self::field_index(outline, fields, &key).is_some(),
            _ => true,
        });
        let (Some((0, index)), None) = (takers.next(), takers.next()) else { return None };
        (!self.is_label(branches, &key)).then_some(index)
    }

    /// The record whose fields the object has, or else the map. None means that it is a wrapper.
    fn object_branch(
        &mut self,
        union: NodeId,
        branches: &[Branch],
        ranked: Vec<(u8, usize)>,
        out: &mut Encoder<'_>,
    ) -> Result<Option<usize>> {
        let (mut ahead, mut keys) = (self.tokens, Vec::new());
        ahead.position += 1;
        while ahead.has_item(keys.is_empty(), b'}')? {
            keys.push(ahead.key()?);
            ahead.skip_value()?;
        }
        self.count_trial(ahead.position)?;
        // By how many fields are left out. A map comes after every record.
        let mut fitting: Vec<_> = ranked
            .iter()
            .filter_map(|&(_, index)| Some((self.left_out(branches[index].node, &keys)?, index)))
            .collect();
        fitting.sort_unstable();
        if keys.len() == 1
            && fitting.first().is_none_or(|best| best.0 == usize::MAX)
            && self.is_wrapper(branches)?
        {
            let is_named = |branch: &Branch| {
                self.layout[branch.node].name().is_some_and(|name| name.full() == keys[0])
            };
            if fitting.is_empty() || branches.iter().any(is_named) {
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

    /// How many of a record's fields the keys leave out, if they could be its fields.
    fn left_out(&self, node: NodeId, keys: &[impl AsRef<str>]) -> Option<usize> {
        let Node::Record(outline, fields) = &self.layout[node] else { return Some(usize::MAX) };
        let mut is_given = vec![false; fields.len()];
        for key in keys {
            is_given[Self::field_index(outline, fields, key.as_ref())?] = true;
        }
        let is_optional = |index| {
            self.layout.default(outline, fields, index).is_some()
                || self.implied_null(outline, fields, index).is_some()
        };
        (0..fields.len())
            .filter(|&index| !is_given[index])
            .try_fold(0, |count, index| is_optional(index).then_some(count + 1))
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
