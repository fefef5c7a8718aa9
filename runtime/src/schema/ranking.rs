//! The one order in which a union's branches are offered a value that does not name its branch.
//! Plain JSON, CSV, selections of partitions and [`Value`](crate::Value) all go by it.

use avro_idl::LogicalType;

use super::{Layout, Node, NodeId};

/// A way for a type to take some text. The first that works is used, so those that keep all of the
/// text come before those that round it, and the more particular come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reading {
    Symbol,
    /// An int or a long from digits alone.
    Digits,
    /// A double that has all the digits of the text.
    ExactDouble,
    ExactFloat,
    Decimal,
    /// An int or a long from `2.0` or `1e3`.
    Whole,
    /// A logical type from its readable text.
    Logical,
    /// A date or a time from its number.
    Count,
    Boolean,
    String,
    /// NaN or an infinity, which JSON has as strings.
    NonFinite,
    Fixed,
    Bytes,
    RoundedDouble,
    RoundedFloat,
}

impl Reading {
    /// Whether JSON has such a value in quotes.
    #[inline]
    pub(crate) fn is_quoted(self) -> bool {
        use Reading::*;
        matches!(self, Symbol | Logical | String | NonFinite | Fixed | Bytes)
    }

    /// Those of one type, in order.
    pub(crate) fn all_of(node: &Node, logical: Option<LogicalType>) -> &'static [Self] {
        use Reading::*;
        match (node, logical) {
            (_, Some(LogicalType::Decimal { .. } | LogicalType::BigDecimal)) => &[Decimal, Logical],
            (Node::Int | Node::Long, Some(_)) => &[Logical, Count],
            (_, Some(_)) => &[Logical],
            (Node::Int | Node::Long, None) => &[Digits, Whole],
            (Node::Double, None) => &[ExactDouble, NonFinite, RoundedDouble],
            (Node::Float, None) => &[ExactFloat, NonFinite, RoundedFloat],
            (Node::Boolean, None) => &[Boolean],
            (Node::String, None) => &[String],
            (Node::Bytes, None) => &[Bytes],
            (Node::Fixed(..), None) => &[Fixed],
            (Node::Enum(..), None) => &[Symbol],
            (
                Node::Null | Node::Array(_) | Node::Map(_) | Node::Union(_) | Node::Record(..),
                None,
            ) => &[],
        }
    }
}

/// A reading by one type.
#[derive(Clone, Copy)]
pub(crate) struct Attempt {
    pub(crate) reading: Reading,
    pub(crate) node: NodeId,
    /// Its index, if it is a union's branch.
    pub(crate) branch: Option<usize>,
}

/// The attempts for one type, for each way in which text can come.
#[derive(Default)]
pub(crate) struct Ranking {
    /// For text that may stand for anything, as a cell does.
    pub(crate) untyped: Vec<Attempt>,
    /// For a JSON string. It is read as a number only if nothing takes it as a string.
    pub(crate) quoted: Vec<Attempt>,
    /// For a JSON number or boolean.
    pub(crate) unquoted: Vec<Attempt>,
}

impl Ranking {
    pub(super) fn new(layout: &Layout, id: NodeId) -> Self {
        let is_union = matches!(layout[id], Node::Union(_));
        let attempts = |(index, node): (usize, NodeId)| {
            let readings = Reading::all_of(&layout[node], layout.logical(node)).iter();
            readings.map(move |&reading| Attempt {
                reading,
                node,
                branch: is_union.then_some(index),
            })
        };
        let mut untyped: Vec<_> =
            layout.branches(id).into_iter().enumerate().flat_map(attempts).collect();
        untyped.sort_by_key(|attempt| attempt.reading);
        let (mut quoted, unquoted): (Vec<_>, Vec<_>) =
            untyped.iter().partition(|it| it.reading.is_quoted());
        quoted.extend(&unquoted);
        Self { untyped, quoted, unquoted }
    }
}
