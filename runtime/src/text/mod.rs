//! Reads a piece of text as a value, by the rule that plain JSON, CSV and a dataset's folders share.
//!
//! ```
//! use avro_runtime::text::Parser;
//!
//! let parser = Parser::new(&r#"["string", "long", "double"]"#.parse()?);
//! let branch_of = |text| {
//!     let mut binary = Vec::new();
//!     parser.parse(text, &mut binary).map(|()| binary[0] / 2)
//! };
//! assert_eq!([branch_of("7")?, branch_of("7.0")?, branch_of("007")?], [1, 2, 0]);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod logical;
mod number;
mod scalar;

use std::borrow::Cow;

use avro_idl::LogicalType;
pub(crate) use logical::print as print_logical;
pub(crate) use number::{float, integer, is_non_finite, whole};
pub(crate) use scalar::Rules;

use crate::schema::{Attempt, Node};
use crate::{Encoder, Error, Limits, Result, Schema};

/// Encodes text as a value of a type that holds no others, or of such a branch of a union.
///
/// A union's value is of the first branch that takes it and loses nothing: an enum, an int or a long
/// for digits alone, a double, a float, a decimal, a date or other logical type, a boolean, and then
/// a string or bytes. Only if there is none is a number rounded. A code, such as `007`, `+47` or
/// `12E3`, goes to a branch for text if there is one. No text is null.
#[derive(Clone, Debug)]
pub struct Parser {
    schema: Schema,
    rules: Rules,
}

/// What a type expects of text, for [`Parser::parse_respelled`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expected {
    /// `true` or `false`, in any case.
    Boolean,
    /// A number with no grouping, for an int or a long.
    Integer,
    /// A number with no grouping and a point, for a float, a double or a decimal.
    Number,
    /// A symbol of an enum, in its own case.
    Symbol,
    /// A date or a time in ISO 8601 or as Avro's count, a UUID or a duration.
    Logical(LogicalType),
    /// Any text, whose UTF-8 is the value.
    Text,
    /// Text whose UTF-8 has so many bytes.
    Fixed(usize),
}

impl Parser {
    /// A parser for `schema`.
    pub fn new(schema: &Schema) -> Self {
        Self { schema: schema.clone(), rules: Rules::default() }
    }

    /// Takes any whole number for a date or a time as a count in the schema's unit. By default only a
    /// timestamp takes one, between 1980 and 2286, where it can be of no other unit.
    #[must_use]
    pub fn epoch_numbers(mut self) -> Self {
        self.rules.takes_any_count = true;
        self
    }

    /// Adds the encoding of `text` to `binary`.
    ///
    /// # Errors
    ///
    /// If the text is no value of the schema. `binary` is then as it was.
    pub fn parse(&self, text: &str, binary: &mut Vec<u8>) -> Result<()> {
        if self.parse_respelled(text, |_| Some(text.into()), binary)? {
            return Ok(());
        }
        let layout = self.schema.layout();
        let wanted = layout.describe(layout.root);
        Err(Error::invalid(format_args!("expected {wanted}, found {:?}", format!("{text:.60}"))))
    }

    /// The same for text in a spelling of your own, such as `1.234,5`. For each type that is tried,
    /// `respell` gives the text as that type expects it, or none to pass over the type.
    ///
    /// Says whether any type took it. If none did, `binary` is as it was.
    ///
    /// # Errors
    ///
    /// If no type took it, and one has a reason to give, such as a digit that would be lost.
    #[inline]
    pub fn parse_respelled<'t>(
        &self,
        text: &str,
        mut respell: impl FnMut(Expected) -> Option<Cow<'t, str>>,
        binary: &mut Vec<u8>,
    ) -> Result<bool> {
        let layout = self.schema.layout();
        let ranking = layout.ranking(layout.root);
        let is_union = matches!(layout[layout.root], Node::Union(_));
        let attempts = if is_union && is_code(text) { &ranking.quoted } else { &ranking.untyped };
        let text_for = |attempt: &Attempt| {
            respell(match (&layout[attempt.node], layout.logical(attempt.node)) {
                (_, Some(LogicalType::Decimal { .. } | LogicalType::BigDecimal))
                | (Node::Float | Node::Double, _) => Expected::Number,
                (_, Some(logical)) => Expected::Logical(logical),
                (Node::Int | Node::Long, _) => Expected::Integer,
                (Node::Boolean, _) => Expected::Boolean,
                (Node::Enum(..), _) => Expected::Symbol,
                (Node::Fixed(_, size), _) => Expected::Fixed(*size),
                _ => Expected::Text,
            })
        };
        Encoder::append(binary, &Limits::new(), |out| {
            self.rules.read(layout, attempts, text_for, out)
        })
    }
}

/// Whether a number would lose what matters in a postal code, a phone number or a part's number:
/// a zero or a plus in front, or an `E` among its digits.
pub fn is_code(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match text.trim_prefix('-').as_bytes() {
        [b'0', b'0'..=b'9', ..] | [b'+', ..] => true,
        _ => {
            let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
            rest.len() < text.len() && rest.strip_prefix(['e', 'E']).is_some_and(is_digits)
        }
    }
}
