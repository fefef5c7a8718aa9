//! One cell's text to Avro binary.

use std::collections::HashMap;
use std::str::FromStr;

use avro_runtime::__private::data::encode_logical;
use avro_runtime::idl::{self, DefinitionKind, LogicalType, Type, TypeKind};
use avro_runtime::json::{Converter, Form};
use avro_runtime::logical::Decimal;
use avro_runtime::{Encode, encode_into};

use super::digits::Digits;
use super::moment::Moment;
use super::number::{self, Marks};
use super::rows::trim;
use super::{Fault, Options};

/// How one file spells its values.
pub(super) struct Spelling {
    pub(super) options: Options,
    pub(super) marks: Marks,
}

impl Spelling {
    #[inline]
    pub(super) fn is_null(&self, cell: &str) -> bool {
        self.is_just_null(trim(cell).as_bytes())
    }

    /// The same without trimming, so that it is false for any text with spaces around it.
    #[inline(always)]
    pub(super) fn is_just_null(&self, text: &[u8]) -> bool {
        text.is_empty() || self.options.nulls.iter().any(|null| null.as_bytes() == text)
    }
}

/// A type, ready to take cells.
#[repr(u8)] // A plain tag is quicker to match than a niche.
pub(super) enum Cell {
    Null,
    Boolean,
    Int,
    Long,
    Float,
    Double,
    /// A string or bytes.
    Text,
    Fixed(usize),
    /// Each symbol as it is, and in small letters if no other is the same then.
    Enum(HashMap<String, i64>),
    /// With the size of its fixed.
    Logical(LogicalType, Option<usize>),
    Json(Converter),
    Union(Box<Union>),
}

pub(super) struct Union {
    null: Option<i64>,
    /// Those that are not null or nested, the most particular first.
    branches: Vec<(i64, Cell)>,
    /// The whole union, if it has nested branches.
    json: Option<Converter>,
}

#[inline]
fn put<T: Encode + ?Sized>(value: &T, out: &mut Vec<u8>) -> Result<(), Fault> {
    Ok(encode_into(value, out)?)
}

/// Whether a number would lose something that matters in a code, such as a postal or phone number.
pub(super) fn is_code(text: &str) -> bool {
    matches!(text.trim_start_matches('-').as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..])
}

impl Cell {
    pub(super) fn new(ty: &Type, schema: &idl::Schema) -> Self {
        let json = || Converter::new(&schema.part(ty).into(), Form::Plain);
        if let Some(logical) = LogicalType::of(ty) {
            return Self::Logical(logical, None);
        }
        match &ty.kind {
            TypeKind::Null => Self::Null,
            TypeKind::Boolean => Self::Boolean,
            TypeKind::Int => Self::Int,
            TypeKind::Long => Self::Long,
            TypeKind::Float => Self::Float,
            TypeKind::Double => Self::Double,
            TypeKind::Bytes | TypeKind::String => Self::Text,
            TypeKind::Array(_) | TypeKind::Map(_) => Self::Json(json()),
            TypeKind::Named(name) => match &schema.definitions()[name].kind {
                DefinitionKind::Record { .. } => Self::Json(json()),
                DefinitionKind::Enum { symbols, .. } => Self::Enum(spellings(symbols)),
                DefinitionKind::Fixed { size } => {
                    LogicalType::of_definition(&schema.definitions()[name])
                        .map_or(Self::Fixed(*size), |logical| Self::Logical(logical, Some(*size)))
                }
            },
            TypeKind::Union(types) => {
                let mut branches: Vec<_> =
                    (0..).zip(types.iter().map(|ty| Self::new(ty, schema))).collect();
                let null = branches.iter().find(|it| matches!(it.1, Self::Null)).map(|it| it.0);
                let json = branches.iter().any(|it| matches!(it.1, Self::Json(_))).then(json);
                branches.retain(|(_, branch)| !matches!(branch, Self::Null | Self::Json(_)));
                branches.sort_by_key(|(_, branch)| match branch {
                    Self::Int | Self::Long | Self::Enum(_) => 0,
                    Self::Logical(..) => 1,
                    Self::Double => 2,
                    Self::Text => 4,
                    _ => 3,
                });
                Self::Union(Union { null, branches, json }.into())
            }
        }
    }

    pub(super) fn is_number(&self) -> bool {
        match self {
            Self::Int | Self::Long | Self::Float | Self::Double => true,
            Self::Logical(LogicalType::Decimal { .. } | LogicalType::BigDecimal, _) => true,
            Self::Union(union) => union.branches.iter().all(|(_, branch)| branch.is_number()),
            _ => false,
        }
    }

    /// The usual cases of [`write`](Self::write), at several times its speed. `cell` is UTF-8.
    #[inline(always)]
    pub(super) fn write_plain(
        &self,
        cell: &[u8],
        spelling: &Spelling,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let marks = spelling.marks;
        let written = match (self, cell) {
            (Self::Text, text @ [b'!'..=b'~', .., b'!'..=b'~']) => encode_into(text, out),
            (Self::Long, _) => encode_into(&Digits::of(cell, false)?.long()?, out),
            (Self::Int, _) => {
                encode_into(&i32::try_from(Digits::of(cell, false)?.long()?).ok()?, out)
            }
            (Self::Float, _) => encode_into(&Digits::of(cell, marks.takes_points())?.float()?, out),
            (Self::Double, _) => {
                encode_into(&Digits::of(cell, marks.takes_points())?.double()?, out)
            }
            (Self::Boolean, text @ (b"true" | b"false")) => encode_into(&(text.len() == 4), out),
            (Self::Union(union), _) => return union.write_plain(cell, spelling, out),
            _ => return None,
        };
        written.ok()
    }

    /// After a fault, `out` may have a part of the value.
    pub(super) fn write(
        &self,
        cell: &str,
        spelling: &Spelling,
        out: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let (text, marks) = (trim(cell), spelling.marks);
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
        match self {
            Self::Text => put(if spelling.options.keeps_spaces { cell } else { text }, out),
            Self::Long => put(&integer::<i64>(text, marks)?, out),
            Self::Int => put(&integer::<i32>(text, marks)?, out),
            Self::Float => put(&float::<f32>(text, marks)?, out),
            Self::Double => put(&float::<f64>(text, marks)?, out),
            Self::Union(union) => union.write(cell, spelling, out),
            Self::Null if spelling.is_null(text) => Ok(()),
            Self::Boolean if is_any(&["true", "t", "yes", "y", "1"]) => put(&true, out),
            Self::Boolean if is_any(&["false", "f", "no", "n", "0"]) => put(&false, out),
            Self::Fixed(size) => {
                let fitting = [text, cell].into_iter().find(|bytes| bytes.len() == *size);
                out.extend_from_slice(fitting.ok_or(Fault::Unfit)?.as_bytes());
                Ok(())
            }
            Self::Enum(symbols) => put(
                symbols.get(text).or_else(|| symbols.get(&loose(text))).ok_or(Fault::Unfit)?,
                out,
            ),
            _ if text.is_empty() => Err(Fault::Unfit),
            Self::Logical(logical, size) => write_logical(*logical, *size, text, spelling, out),
            Self::Json(converter) => Ok(converter.to_binary(text, out)?),
            _ => Err(Fault::Unfit),
        }
    }
}

impl Union {
    /// Takes the usual cells of an optional type.
    #[inline(never)]
    fn write_plain(&self, cell: &[u8], spelling: &Spelling, out: &mut Vec<u8>) -> Option<()> {
        let (Some(null), [(index, branch)], None) = (self.null, &self.branches[..], &self.json)
        else {
            return None;
        };
        if spelling.is_just_null(cell) {
            return put(&null, out).ok();
        }
        let start = out.len();
        let written = put(index, out).ok().and_then(|()| branch.write_plain(cell, spelling, out));
        if written.is_none() {
            out.truncate(start);
        }
        written
    }

    fn write(&self, cell: &str, spelling: &Spelling, out: &mut Vec<u8>) -> Result<(), Fault> {
        let has_text = matches!(self.branches.last(), Some((_, Cell::Text)));
        let is_kept =
            has_text && spelling.options.keeps_spaces && !cell.is_empty() && trim(cell).is_empty();
        if let Some(null) = self.null.filter(|_| spelling.is_null(cell) && !is_kept) {
            return put(&null, out);
        }
        let (start, text, mut fault) = (out.len(), trim(cell), Fault::Unfit);
        if let Some(json) =
            self.json.as_ref().filter(|_| text.starts_with(['[', '{']) || text == "null")
        {
            match json.to_binary(text, out) {
                Ok(()) => return Ok(()),
                Err(error) => fault = error.into(),
            }
        }
        let skipped = if has_text && is_code(text) { self.branches.len() - 1 } else { 0 };
        for (index, branch) in &self.branches[skipped..] {
            put(index, out)?;
            match (branch.write(cell, spelling, out), &fault) {
                (Ok(()), _) => return Ok(()),
                (Err(first), Fault::Unfit) => fault = first,
                _ => {}
            }
            out.truncate(start);
        }
        Err(fault)
    }
}

fn loose(symbol: &str) -> String {
    symbol.to_lowercase().replace([' ', '-'], "_")
}

fn spellings(symbols: &[String]) -> HashMap<String, i64> {
    let mut only = HashMap::new();
    for (index, symbol) in (0..).zip(symbols) {
        only.entry(loose(symbol)).and_modify(|index| *index = None).or_insert(Some(index));
    }
    let loosely = only.into_iter().filter_map(|(spelling, index)| Some((spelling, index?)));
    loosely.chain(symbols.iter().cloned().zip(0..)).collect()
}

/// A whole number, which may be spelled `12.0` or `1e3`.
#[inline]
fn integer<T: FromStr + TryFrom<i128>>(text: &str, marks: Marks) -> Result<T, Fault> {
    #[inline(never)]
    fn spelled_otherwise(text: &str, marks: Marks) -> Result<i128, Fault> {
        // A whole number is at least as likely to have thousands as three zeros after its point.
        let marks =
            if marks == Marks::Usual && text.ends_with(".000") { Marks::Either } else { marks };
        let exact = number::plain(text, marks)?.parse::<Decimal<38, 0>>();
        exact.ok().and_then(|number| number.unscaled()).ok_or(Fault::Unfit)
    }
    text.parse().or_else(|_| spelled_otherwise(text, marks)?.try_into().map_err(|_| out_of_range()))
}

#[inline]
fn float<T: FromStr + Into<f64> + Copy>(text: &str, marks: Marks) -> Result<T, Fault> {
    let direct = text.parse::<T>().ok().filter(|_| marks.takes_points() || !text.contains('.'));
    let number =
        direct.map_or_else(|| number::plain(text, marks)?.parse().or(Err(Fault::Unfit)), Ok)?;
    match number.into().is_infinite() && text.contains(|c: char| c.is_ascii_digit()) {
        true => Err(out_of_range()),
        false => Ok(number),
    }
}

fn out_of_range() -> Fault {
    Fault::Because("it is out of range".into())
}

fn write_logical(
    logical: LogicalType,
    size: Option<usize>,
    text: &str,
    spelling: &Spelling,
    out: &mut Vec<u8>,
) -> Result<(), Fault> {
    if matches!(logical, LogicalType::Decimal { .. } | LogicalType::BigDecimal) {
        return Ok(encode_logical(logical, size, &number::plain(text, spelling.marks)?, out)?);
    }
    let Some(moment) = Moment::of(logical) else {
        return Ok(encode_logical(logical, size, text, out)?);
    };
    match text.parse::<i64>() {
        Ok(count) if moment.is_count(count, &spelling.options) => match logical {
            LogicalType::Date | LogicalType::TimeMillis => {
                put(&integer::<i32>(text, spelling.marks)?, out)
            }
            _ => put(&count, out),
        },
        _ => encode_logical(logical, size, text, out).or_else(|_| {
            Ok(encode_logical(logical, size, &moment.iso(text, &spelling.options)?, out)?)
        }),
    }
}
