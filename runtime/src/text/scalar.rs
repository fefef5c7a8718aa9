//! Offers text to each type in its [ranking](crate::schema::Ranking), until one takes it.

use std::borrow::Cow;

use avro_idl::LogicalType::{BigDecimal, Date, Decimal, TimeMicros, TimeMillis};

use super::{logical, number};
use crate::schema::{Attempt, Layout, Node, Reading};
use crate::{Encode, Encoder, Result};

/// What differs between the forms that hold text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Rules {
    /// In JSON each character of bytes is one byte. Otherwise bytes are the text's UTF-8.
    pub(crate) is_json: bool,
    /// Whether the text is known to be a number. As text, `2026` is no count of days.
    pub(crate) is_number: bool,
    /// Whether a number for a date or a time is taken even if it seems to be in another unit.
    pub(crate) takes_any_count: bool,
}

impl Rules {
    /// Writes the text as the first type that takes it, and says whether there was one. If not, the
    /// error is the first reason that any gave.
    #[inline]
    pub(crate) fn read<'t>(
        self,
        layout: &Layout,
        attempts: &[Attempt],
        mut text_for: impl FnMut(&Attempt) -> Option<Cow<'t, str>>,
        out: &mut Encoder<'_>,
    ) -> Result<bool> {
        let (start, mut reason) = (out.output.len(), None);
        for (index, attempt) in attempts.iter().enumerate() {
            let Some(text) = text_for(attempt) else { continue };
            if let Some(branch) = attempt.branch {
                out.output.count(branch);
            }
            match self.attempt(layout, attempt, &text, &attempts[index + 1..], out) {
                Ok(true) => return Ok(true),
                Ok(false) => {}
                // A number that is refused as a count is no date in words either, which says less.
                Err(error) if attempt.reading == Reading::Count => reason = Some(error),
                Err(error) => _ = reason.get_or_insert(error),
            }
            out.output.truncate(start);
        }
        reason.map_or(Ok(false), Err)
    }

    /// `later` are the attempts that would follow.
    #[inline]
    fn attempt(
        self,
        layout: &Layout,
        &Attempt { reading, node: id, .. }: &Attempt,
        text: &str,
        later: &[Attempt],
        out: &mut Encoder<'_>,
    ) -> Result<bool> {
        let node = &layout[id];
        match (reading, layout.logical(id)) {
            (Reading::Digits, _) => {
                Ok(text.parse().is_ok_and(|it: i64| number::integer(node, it.into(), out)))
            }
            (Reading::Whole, _) => {
                let Some(whole) = number::whole(text) else { return Ok(false) };
                number::refuse_cut(text, self.is_json)?;
                number::integer(node, whole, out).then_some(true).ok_or_else(number::out_of_range)
            }
            (Reading::ExactDouble | Reading::ExactFloat, _) => {
                // Comparing digits is slow, and matters only if another type could keep them all.
                let is_rival = |attempt: &Attempt| match attempt.reading {
                    Reading::Decimal | Reading::String | Reading::Bytes => true,
                    Reading::Whole => number::may_be_whole(text),
                    _ => false,
                };
                number::float(node, text, later.iter().any(is_rival), out)
            }
            (Reading::NonFinite, _) if !number::is_non_finite(text) => Ok(false),
            (Reading::NonFinite | Reading::RoundedDouble | Reading::RoundedFloat, _) => {
                number::float(node, text, false, out)
            }
            (Reading::Count, Some(Date | TimeMillis | TimeMicros))
                if !self.is_number && !self.takes_any_count =>
            {
                Ok(false)
            }
            (Reading::Count, Some(logical)) => {
                let Some(count) = number::whole(text) else { return Ok(false) };
                number::refuse_cut(text, self.is_json)?;
                if !self.takes_any_count {
                    logical::check_unit(logical, count)?;
                }
                number::integer(node, count, out).then_some(true).ok_or_else(number::out_of_range)
            }
            (Reading::Decimal | Reading::Logical, Some(logical)) => {
                // Java prints a big-decimal with its exponent, which is part of the value.
                if matches!(logical, Decimal { .. }) || (logical == BigDecimal && !self.is_json) {
                    number::refuse_cut(text, self.is_json)?;
                }
                logical::parse(logical, node.fixed_size(), text, out).map(|()| true)
            }
            (Reading::Boolean, _) => {
                let value =
                    ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(text));
                value.map_or(Ok(false), |value| (value == 1).encode(out).map(|()| true))
            }
            _ => Ok(self.string(node, text, out)),
        }
    }

    /// Writes a string, a symbol or bytes, and says whether the text is one.
    #[inline]
    pub(crate) fn string(self, node: &Node, text: &str, out: &mut Encoder<'_>) -> bool {
        let bytes = || -> Option<Cow<'_, [u8]>> {
            if !self.is_json || text.is_ascii() {
                return Some(text.as_bytes().into());
            }
            text.chars().map(|c| u8::try_from(c).ok()).collect()
        };
        let written = match node {
            Node::String => text.encode(out).ok(),
            Node::Enum(outline, _) => outline.position(text).map(|index| out.output.count(index)),
            Node::Bytes => bytes().map(|bytes| out.output.bytes(&bytes)),
            Node::Fixed(_, size) => {
                bytes().filter(|it| it.len() == *size).map(|it| out.output.raw(&it))
            }
            _ => None,
        };
        written.is_some()
    }
}
