//! What a field's default means under its type.

use std::collections::HashMap;
use std::fmt;

use crate::diagnostic::abridged;
use crate::{
    Definition, DefinitionKind, Definitions, Field, Json, JsonValue, LogicalType, Properties, Span,
    Type, TypeKind,
};

/// How many values a default may hold, once left-out fields have taken their own defaults.
const MAX_VALUES: usize = 100_000;
/// How deeply those values may nest.
const MAX_DEPTH: usize = 64;

/// A default, with its union branches chosen and its left-out fields filled in. Numbers are equal
/// if their bits are.
#[derive(Clone, Debug)]
pub enum DefaultValue {
    /// A null.
    Null,
    /// A boolean.
    Boolean(bool),
    /// An int.
    Int(i32),
    /// A long.
    Long(i64),
    /// A float.
    Float(f32),
    /// A double.
    Double(f64),
    /// Bytes.
    Bytes(Vec<u8>),
    /// A string.
    String(String),
    /// The bytes of a fixed.
    Fixed(Vec<u8>),
    /// The index of an enum's symbol.
    Enum(usize),
    /// The items of an array.
    Array(Vec<DefaultValue>),
    /// The entries of a map.
    Map(Vec<(String, DefaultValue)>),
    /// The index of a union's branch, and its value.
    Union(usize, Box<DefaultValue>),
    /// A value for each field of a record.
    Record(Vec<DefaultValue>),
}

impl DefaultValue {
    /// Adds its binary encoding to `out`.
    pub fn encode(&self, out: &mut Vec<u8>) {
        fn long(number: i64, out: &mut Vec<u8>) {
            let mut rest = ((number << 1) ^ (number >> 63)) as u64;
            while rest > 0x7f {
                out.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            out.push(rest as u8);
        }
        fn sized(bytes: &[u8], out: &mut Vec<u8>) {
            long(bytes.len() as i64, out);
            out.extend(bytes);
        }
        fn run<T>(items: &[T], out: &mut Vec<u8>, each: impl Fn(&T, &mut Vec<u8>)) {
            long(items.len() as i64, out);
            items.iter().for_each(|item| each(item, out));
            out.extend(items.first().map(|_| 0));
        }
        match self {
            Self::Null => {}
            Self::Boolean(value) => out.push(u8::from(*value)),
            Self::Int(number) => long(i64::from(*number), out),
            Self::Long(number) => long(*number, out),
            Self::Float(number) => out.extend(number.to_le_bytes()),
            Self::Double(number) => out.extend(number.to_le_bytes()),
            Self::Bytes(bytes) => sized(bytes, out),
            Self::String(text) => sized(text.as_bytes(), out),
            Self::Fixed(bytes) => out.extend(bytes),
            Self::Enum(index) => long(*index as i64, out),
            Self::Array(items) => run(items, out, Self::encode),
            Self::Map(entries) => run(entries, out, |(key, value), out| {
                sized(key.as_bytes(), out);
                value.encode(out);
            }),
            Self::Union(index, value) => {
                long(*index as i64, out);
                value.encode(out);
            }
            Self::Record(values) => values.iter().for_each(|value| value.encode(out)),
        }
    }
}

impl PartialEq for DefaultValue {
    fn eq(&self, other: &Self) -> bool {
        use DefaultValue::*;
        match (self, other) {
            (Null, Null) => true,
            (Boolean(a), Boolean(b)) => a == b,
            (Int(a), Int(b)) => a == b,
            (Long(a), Long(b)) => a == b,
            (Float(a), Float(b)) => a.to_bits() == b.to_bits(),
            (Double(a), Double(b)) => a.to_bits() == b.to_bits(),
            (Bytes(a), Bytes(b)) | (Fixed(a), Fixed(b)) => a == b,
            (String(a), String(b)) => a == b,
            (Enum(a), Enum(b)) => a == b,
            (Array(a), Array(b)) | (Record(a), Record(b)) => a == b,
            (Map(a), Map(b)) => a == b,
            (Union(a, ours), Union(b, theirs)) => a == b && ours == theirs,
            _ => false,
        }
    }
}

/// Why a default has no value.
#[derive(Clone, Debug)]
pub struct DefaultError {
    message: String,
    pub(crate) span: Span,
    pub(crate) gravity: Gravity,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Gravity {
    /// The wrong kind of JSON value, which is all that Java looks for.
    Refused,
    /// Any other fault. Maven builds such a schema.
    Ignored,
    /// The type is not defined, which is an error of its own.
    UnknownType,
}

impl fmt::Display for DefaultError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for DefaultError {}

type Outcome = Result<DefaultValue, DefaultError>;

impl Definitions {
    /// The value of the default of a field of one of these types, if it has one.
    pub fn default_of(&self, field: &Field) -> Option<Result<DefaultValue, DefaultError>> {
        let mut reader = DefaultReader { definitions: self, values_left: MAX_VALUES };
        field.default.as_ref().map(|json| reader.value(&field.ty, json, 0))
    }
}

struct DefaultReader<'a> {
    definitions: &'a Definitions,
    values_left: usize,
}

fn wrong_kind(json: &Json, message: String) -> DefaultError {
    DefaultError { message, span: json.span, gravity: Gravity::Refused }
}

fn unusable(json: &Json, message: String) -> DefaultError {
    DefaultError { message, span: json.span, gravity: Gravity::Ignored }
}

impl DefaultReader<'_> {
    fn value(&mut self, ty: &Type, json: &Json, depth: usize) -> Outcome {
        if self.values_left == 0 || depth > MAX_DEPTH {
            self.values_left = 0;
            let limits = format!("{MAX_VALUES} values or {MAX_DEPTH} levels");
            return Err(unusable(json, format!("it refers to itself or expands past {limits}")));
        }
        self.values_left -= 1;
        let value = match (&ty.kind, &json.value) {
            (TypeKind::Union(branches), _) => Some(self.union(ty, branches, json, depth)?),
            (TypeKind::Named(name), _) => {
                let definition = self.definitions.get(name.full()).ok_or_else(|| DefaultError {
                    gravity: Gravity::UnknownType,
                    ..unusable(json, format!("`{name}` is not defined"))
                })?;
                self.named(definition, json, depth)?
            }
            (TypeKind::Array(ty), JsonValue::Array(items)) => {
                let items = items.iter().map(|item| self.value(ty, item, depth + 1));
                Some(DefaultValue::Array(items.collect::<Result<_, _>>()?))
            }
            (TypeKind::Map(ty), JsonValue::Object(members)) => {
                let entry =
                    |(key, json): (&str, _)| Ok((key.into(), self.value(ty, json, depth + 1)?));
                Some(DefaultValue::Map(members.iter().map(entry).collect::<Result<_, _>>()?))
            }
            _ => primitive(ty, json)?,
        };
        value.ok_or_else(|| wrong_kind(json, format!("`{}` is not of type `{ty}`", abridged(json))))
    }

    /// The first branch that can hold the value. Text is read as a number only as a last resort.
    fn union(&mut self, union: &Type, branches: &[Type], json: &Json, depth: usize) -> Outcome {
        let is_text_for_number = |ty: &Type| {
            json.as_str().is_some() && matches!(ty.kind, TypeKind::Float | TypeKind::Double)
        };
        let (last, first): (Vec<_>, Vec<_>) =
            branches.iter().enumerate().partition(|(_, ty)| is_text_for_number(ty));
        let mut nearest = None;
        for (index, branch) in first.into_iter().chain(last) {
            match self.value(branch, json, depth) {
                Ok(value) => return Ok(DefaultValue::Union(index, Box::new(value))),
                Err(error) if error.gravity != Gravity::Refused => _ = nearest.get_or_insert(error),
                Err(_) => {}
            }
        }
        Err(nearest.unwrap_or_else(|| {
            wrong_kind(json, format!("`{}` fits no branch of `{union}`", abridged(json)))
        }))
    }

    fn named(
        &mut self,
        definition: &Definition,
        json: &Json,
        depth: usize,
    ) -> Result<Option<DefaultValue>, DefaultError> {
        let name = &definition.name;
        Ok(Some(match (&definition.kind, &json.value) {
            (DefinitionKind::Enum { symbols, .. }, JsonValue::String(text)) => {
                let index = symbols.iter().position(|symbol| symbol == text);
                DefaultValue::Enum(index.ok_or_else(|| {
                    unusable(json, format!("`{}` is not a symbol of `{name}`", abridged(text)))
                })?)
            }
            (DefinitionKind::Fixed { size }, JsonValue::String(text)) => {
                let bytes = bytes(json, text)?;
                if bytes.len() != *size {
                    let message = format!("it has {} bytes, and `{name}` has {size}", bytes.len());
                    return Err(unusable(json, message));
                }
                DefaultValue::Fixed(bytes)
            }
            (DefinitionKind::Record { .. }, JsonValue::Object(members)) => {
                self.record(definition, json, members, depth)?
            }
            _ => return Ok(None),
        }))
    }

    fn record(
        &mut self,
        record: &Definition,
        json: &Json,
        given: &Properties,
        depth: usize,
    ) -> Outcome {
        let given: HashMap<_, _> = given.iter().collect();
        let values = record.fields().iter().map(|field| {
            let value = given.get(field.name.as_str()).copied().or(field.default.as_ref());
            let value = value.ok_or_else(|| {
                let message = format!("it lacks field `{}` of `{}`", field.name, record.name);
                wrong_kind(json, message + ", which has no default of its own")
            })?;
            self.value(&field.ty, value, depth + 1)
        });
        Ok(DefaultValue::Record(values.collect::<Result<_, _>>()?))
    }
}

fn primitive(ty: &Type, json: &Json) -> Result<Option<DefaultValue>, DefaultError> {
    Ok(match (&ty.kind, &json.value) {
        (TypeKind::Null, JsonValue::Null) => Some(DefaultValue::Null),
        (TypeKind::Boolean, JsonValue::Bool(value)) => Some(DefaultValue::Boolean(*value)),
        (TypeKind::Int, JsonValue::Number(digits)) => digits.parse().ok().map(DefaultValue::Int),
        (TypeKind::Long, JsonValue::Number(digits)) => digits.parse().ok().map(DefaultValue::Long),
        (TypeKind::Float, JsonValue::Number(text) | JsonValue::String(text)) => {
            // Java rounds twice, through a double.
            number(text).map(|value| DefaultValue::Float(value as f32))
        }
        (TypeKind::Double, JsonValue::Number(text) | JsonValue::String(text)) => {
            number(text).map(DefaultValue::Double)
        }
        (TypeKind::Bytes, JsonValue::String(text)) => {
            let bytes = bytes(json, text)?;
            if LogicalType::of(ty) == Some(LogicalType::BigDecimal) && !is_big_decimal(&bytes) {
                return Err(unusable(json, "its bytes are not a big-decimal".into()));
            }
            Some(DefaultValue::Bytes(bytes))
        }
        (TypeKind::String, JsonValue::String(text)) => {
            if LogicalType::of(ty) == Some(LogicalType::Uuid) && !is_uuid(text) {
                return Err(unusable(json, format!("`{}` is not a UUID", abridged(json))));
            }
            Some(DefaultValue::String(text.clone()))
        }
        _ => None,
    })
}

/// Reads a number as Java's `Double.parseDouble` does.
fn number(text: &str) -> Option<f64> {
    let text = text.trim();
    text.parse().ok().or_else(|| text.strip_suffix(['f', 'F', 'd', 'D'])?.parse().ok())
}

fn bytes(json: &Json, text: &str) -> Result<Vec<u8>, DefaultError> {
    let byte = |c| u8::try_from(c).map_err(|_| unusable(json, format!("`{c}` is not one byte")));
    text.chars().map(byte).collect()
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}

/// Whether this is Avro bytes followed by an Avro int, and nothing else.
fn is_big_decimal(mut bytes: &[u8]) -> bool {
    fn varint(bytes: &mut &[u8]) -> Option<u32> {
        let length = bytes.iter().take(5).position(|byte| *byte < 0x80)? + 1;
        let digits = bytes.split_off(..length)?.iter().rev();
        digits.fold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7f)).try_into().ok()
    }
    let length = varint(&mut bytes).filter(|zigzag| zigzag % 2 == 0);
    length.and_then(|zigzag| bytes.split_off(..zigzag as usize / 2)).is_some()
        && varint(&mut bytes).is_some()
        && bytes.is_empty()
}
