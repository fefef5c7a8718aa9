//! JSON with source positions, as it appears in defaults and custom properties.

mod scanner;

use std::collections::HashMap;
use std::fmt::{self, Write};

use crate::Span;
#[cfg(feature = "files")]
pub(crate) use scanner::Syntax;
pub(crate) use scanner::{Dialect, Scanner};

/// A JSON value and where it was written. It displays as compact JSON.
#[derive(Clone, Debug, PartialEq)]
pub struct Json {
    /// The value.
    pub value: JsonValue,
    /// Its place in the source.
    pub span: Span,
}

/// The content of a [`Json`].
#[derive(Clone, Debug)]
pub enum JsonValue {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, kept as text so that no digit is lost.
    Number(String),
    /// A string.
    String(String),
    /// An array.
    Array(Vec<Json>),
    /// An object.
    Object(Properties),
}

impl Json {
    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            JsonValue::String(text) => Some(text),
            _ => None,
        }
    }

    /// The number, if it is written without a fraction or exponent and fits.
    pub fn as_i64(&self) -> Option<i64> {
        match &self.value {
            JsonValue::Number(digits) => digits.parse().ok(),
            _ => None,
        }
    }
}

impl std::str::FromStr for Json {
    type Err = crate::Error;

    fn from_str(text: &str) -> Result<Self, crate::Error> {
        let (mut scanner, mut report) =
            (Scanner::new(text, 0, Dialect::JSON), crate::diagnostic::Report::of_text(text));
        let read = scanner.value().and_then(|json| match scanner.peek() {
            Ok(None) => Ok(json),
            _ => Err(scanner.expected("the end of the text")),
        });
        read.map_err(|problem| {
            report.errors.push(*problem);
            crate::Error(Box::new(report))
        })
    }
}

impl From<JsonValue> for Json {
    fn from(value: JsonValue) -> Self {
        Self { value, span: Span::default() }
    }
}

impl PartialEq for JsonValue {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => match (a.parse::<i128>(), b.parse::<i128>()) {
                (Ok(a), Ok(b)) => a == b,
                _ => a.parse().map(f64::to_bits) == b.parse().map(f64::to_bits),
            },
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match &self.value {
            JsonValue::Null => f.write_str("null"),
            JsonValue::Bool(value) => value.fmt(f),
            JsonValue::Number(digits) => f.write_str(digits),
            JsonValue::String(text) => Quoted(text).fmt(f),
            JsonValue::Array(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    f.write_str(comma(index))?;
                    item.fmt(f)?;
                }
                f.write_char(']')
            }
            JsonValue::Object(members) => {
                f.write_char('{')?;
                for (index, (key, value)) in members.iter().enumerate() {
                    write!(f, "{}{}:", comma(index), Quoted(key))?;
                    value.fmt(f)?;
                }
                f.write_char('}')
            }
        }
    }
}

/// The members of a JSON object, in the order written. Order makes no difference to equality.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<(String, Json)>);

impl Properties {
    /// The value of `key`.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.iter().find_map(|(name, value)| (name == key).then_some(value))
    }

    /// Every key with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Json)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value))
    }

    /// Whether there are no members.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn remove(&mut self, key: &str) -> Option<Json> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(index).1)
    }

    pub(crate) fn into_members(self) -> Vec<(String, Json)> {
        self.0
    }
}

/// Of members with the same key, the last one counts, as in Java.
impl FromIterator<(String, Json)> for Properties {
    fn from_iter<I: IntoIterator<Item = (String, Json)>>(members: I) -> Self {
        const SEARCHED_IN_ORDER: usize = 16;
        let mut unique: Vec<(String, Json)> = Vec::new();
        let mut later_keys = HashMap::new();
        for (key, value) in members {
            let early = unique.iter().take(SEARCHED_IN_ORDER).position(|known| known.0 == key);
            if let Some(index) = early.or_else(|| later_keys.get(&key).copied()) {
                unique[index].1 = value;
                continue;
            }
            if unique.len() >= SEARCHED_IN_ORDER {
                later_keys.insert(key.clone(), unique.len());
            }
            unique.push((key, value));
        }
        Self(unique)
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        if self.0.len() != other.0.len() {
            return false;
        }
        let others: HashMap<_, _> = other.iter().collect();
        self.iter().all(|(key, value)| others.get(key) == Some(&value))
    }
}

/// Displays text as a JSON string.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        let mut written = 0;
        for (index, &byte) in self.0.as_bytes().iter().enumerate() {
            if byte >= b' ' && byte != b'"' && byte != b'\\' {
                continue;
            }
            f.write_str(&self.0[written..index])?;
            written = index + 1;
            match byte {
                b'"' => f.write_str("\\\""),
                b'\\' => f.write_str("\\\\"),
                b'\n' => f.write_str("\\n"),
                b'\r' => f.write_str("\\r"),
                b'\t' => f.write_str("\\t"),
                0x08 => f.write_str("\\b"),
                0x0c => f.write_str("\\f"),
                _ => write!(f, "\\u{byte:04X}"),
            }?;
        }
        f.write_str(&self.0[written..])?;
        f.write_char('"')
    }
}
