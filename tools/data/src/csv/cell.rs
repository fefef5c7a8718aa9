//! One cell's text to Avro binary. It is respelled here, and read by the runtime's [`Parser`].

use std::borrow::Cow;
use std::collections::HashMap;

use avro_runtime::idl::{self, DefinitionKind, LogicalType, Type, TypeKind};
use avro_runtime::json::{Converter, Form};
use avro_runtime::text::{Expected, Parser};
use avro_runtime::{Schema, encode_into};

use super::digits::Digits;
use super::head::Head;
use super::moment::Moment;
use super::number::{self, Marks};
use super::options::Spaces;
use super::rows::trim;
use super::style::Style;
use super::{Fault, Options};

/// How one file spells its values.
pub(super) struct Spelling {
    pub(super) options: Options,
    pub(super) marks: Marks,
    /// Whether text loses its spaces, if it is not in quotes and if it is.
    trims: [bool; 2],
}

impl Spelling {
    /// `numbers` are cells from the top of the file, which may show its decimal mark.
    pub(super) fn new<'a>(
        options: &Options,
        head: &Head,
        numbers: impl Iterator<Item = &'a str>,
    ) -> Self {
        let known = options
            .decimal_mark
            .map(Marks::Chosen)
            .or(options.inferred.as_ref().map(|it| it.marks));
        let marks = known.unwrap_or_else(|| Marks::of(head.syntax.delimiter, numbers));
        let trims = match options.spaces {
            Spaces::ByHeader => [head.header.as_ref().is_some_and(|it| it.is_padded), false],
            Spaces::Trimmed => [true; 2],
            Spaces::Kept => [false; 2],
        };
        Self { options: options.clone(), marks, trims }
    }

    /// The style of a column before any of its cells is seen.
    pub(super) fn first_style(&self) -> Style {
        Style { mark: self.options.decimal_mark, ..Style::default() }
    }

    /// A cell as a string.
    pub(super) fn text<'t>(&self, cell: &'t str, is_quoted: bool) -> &'t str {
        if self.trims[usize::from(is_quoted)] { trim(cell) } else { cell }
    }

    /// Whether text that has been trimmed is empty or is a null marker.
    #[inline(always)]
    pub(super) fn is_null(&self, text: &[u8]) -> bool {
        text.is_empty() || self.options.nulls.iter().any(|null| null.as_bytes() == text)
    }
}

/// What reading a column's cells has found.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    pub(super) style: Style,
    /// Whether a cell needed to know more of the style.
    pub(super) is_unsettled: bool,
    /// Of its numbers, by which a row of totals is known.
    pub(super) sum: f64,
}

/// The types whose usual cells have a quicker way.
#[derive(Clone, Copy, PartialEq)]
enum Quick {
    Boolean,
    Int,
    Long,
    Float,
    Double,
    /// A string or bytes.
    Text,
    Other,
}

/// A type, ready to take cells.
pub(super) struct Cell {
    /// Its type, unless that can be null.
    quick: Quick,
    /// The same for the other branch of an optional type, and that branch's encoded index.
    optional: Option<(Quick, u8)>,
    /// Its type, if that is a date or a time whose ISO 8601 no date format can claim.
    moment: Option<Moment>,
    /// How null is encoded, if it can be.
    null: Option<Vec<u8>>,
    parser: Parser,
    /// For a type that is or may be a record, an array or a map, and whether it is nothing else.
    json: Option<(Converter, bool)>,
    /// Each symbol under itself, and in small letters if no other is the same then.
    symbols: HashMap<String, String>,
    pub(super) has_text: bool,
    pub(super) is_number: bool,
}

impl Cell {
    pub(super) fn new(ty: &Type, model: &idl::Schema, options: &Options) -> Self {
        let is_union = matches!(ty.kind, TypeKind::Union(_));
        let branches = if is_union { ty.children() } else { std::slice::from_ref(ty) };
        let null = branches.iter().position(|branch| branch.kind == TypeKind::Null);
        let filled = || branches.iter().filter(|branch| branch.kind != TypeKind::Null);
        let definition = |ty: &Type| ty.name().map(|name| &model.definitions()[name]);
        let is_nested = |ty: &Type| {
            !ty.children().is_empty()
                || definition(ty).is_some_and(|it| matches!(it.kind, DefinitionKind::Record { .. }))
        };
        let is_number = |ty: &Type| {
            let logical =
                definition(ty).map_or_else(|| LogicalType::of(ty), LogicalType::of_definition);
            matches!(quick(ty), Quick::Int | Quick::Long | Quick::Float | Quick::Double)
                || matches!(logical, Some(LogicalType::Decimal { .. } | LogicalType::BigDecimal))
        };
        let symbols = filled().filter_map(definition).flat_map(|it| match &it.kind {
            DefinitionKind::Enum { symbols, .. } => &symbols[..],
            _ => &[],
        });
        let encoded_index =
            |index: usize| avro_runtime::to_vec(&(index as i64)).unwrap_or_default();

        let schema = Schema::from(model.part(ty));
        let (mut parser, mut json) = (Parser::new(&schema), Converter::new(&schema, Form::Plain));
        if options.takes_epoch_numbers {
            (parser, json) = (parser.epoch_numbers(), json.epoch_numbers());
        }
        if options.ignores_unknown {
            json = json.ignore_unknown();
        }
        Self {
            quick: quick(ty),
            optional: null
                .filter(|_| branches.len() == 2)
                .map(|null| (quick(&branches[1 - null]), encoded_index(1 - null)[0])),
            moment: filled()
                .next()
                .filter(|_| filled().count() == 1 && options.date_formats.is_empty())
                .and_then(|only| Moment::of(LogicalType::of(only)?)),
            null: null.map(|index| if is_union { encoded_index(index) } else { Vec::new() }),
            parser,
            json: filled().any(is_nested).then(|| (json, filled().all(is_nested))),
            symbols: spellings(symbols),
            has_text: filled().any(|branch| quick(branch) == Quick::Text),
            is_number: filled().all(is_number),
        }
    }

    pub(super) fn is_nullable(&self) -> bool {
        self.null.is_some()
    }

    /// The usual cases of [`write`](Self::write), at several times its speed. `cell` is UTF-8.
    #[inline(always)]
    pub(super) fn write_plain(
        &self,
        (cell, is_quoted): (&[u8], bool),
        spelling: &Spelling,
        column: &mut Column,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        match self.quick {
            Quick::Other => self.write_other(cell, is_quoted, spelling, column, out),
            quick => quick.write(cell, column, out),
        }
    }

    #[inline(never)]
    fn write_other(
        &self,
        cell: &[u8],
        is_quoted: bool,
        spelling: &Spelling,
        column: &mut Column,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        if self.moment.is_some_and(|it| it.is_iso(cell)) && !spelling.is_null(cell) {
            return self.parser.parse(str::from_utf8(cell).ok()?, out).ok();
        }
        let ((quick, index), start) = (self.optional?, out.len());
        if spelling.is_null(cell) {
            // Of two branches, one is encoded as 0 and the other as 2.
            return (!is_quoted).then(|| out.push(2 - index));
        }
        out.push(index);
        let written = quick.write(cell, column, out);
        if written.is_none() {
            out.truncate(start);
        }
        written
    }

    pub(super) fn write(
        &self,
        (cell, is_quoted): (&str, bool),
        spelling: &Spelling,
        column: &mut Column,
        out: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let (trimmed, text) = (trim(cell), spelling.text(cell, is_quoted));
        // Quotes, or spaces alone, make text of what would be null.
        let is_text = self.has_text && (is_quoted || (trimmed.is_empty() && !text.is_empty()));
        if let Some(null) =
            self.null.as_ref().filter(|_| !is_text && spelling.is_null(trimmed.as_bytes()))
        {
            out.extend_from_slice(null);
            return Ok(());
        }
        let mut fault = None;
        if let Some((json, is_all_nested)) = &self.json
            && !trimmed.is_empty()
            && (*is_all_nested
                || trimmed.starts_with(['[', '{'])
                || (trimmed == "null" && !is_text))
        {
            match json.to_binary(trimmed, out) {
                Ok(()) => return Ok(()),
                Err(error) => fault = Some(error.into()),
            }
        }
        let mut last_number = None;
        let respell = |expected| {
            let respelled =
                self.respell(expected, [text, trimmed, cell], spelling, &mut column.style);
            last_number = None;
            match respelled {
                Ok(text) if matches!(expected, Expected::Integer | Expected::Number) => {
                    last_number = text.parse::<f64>().ok();
                    return Some(text);
                }
                Ok(text) => return Some(text),
                Err(Fault::Unfit) => {}
                Err(other) => {
                    column.is_unsettled |= matches!(other, Fault::Unsettled(_));
                    fault.get_or_insert(other);
                }
            }
            None
        };
        match self.parser.parse_respelled(trimmed, respell, out) {
            Ok(true) => {
                column.sum += last_number.unwrap_or_default();
                Ok(())
            }
            Ok(false) => Err(fault.unwrap_or(Fault::Unfit)),
            Err(error) => Err(fault.unwrap_or(error.into())),
        }
    }

    /// The cell comes as text, trimmed and whole.
    #[inline]
    fn respell<'t>(
        &'t self,
        expected: Expected,
        [text, trimmed, whole]: [&'t str; 3],
        spelling: &Spelling,
        style: &mut Style,
    ) -> Result<Cow<'t, str>, Fault> {
        let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(trimmed));
        Ok(Cow::Borrowed(match expected {
            Expected::Text => text,
            Expected::Fixed(size) => [text, trimmed, whole]
                .into_iter()
                .find(|it| it.len() == size)
                .ok_or(Fault::Unfit)?,
            _ if trimmed.is_empty() => return Err(Fault::Unfit),
            Expected::Number => return number::plain(trimmed, spelling.marks, style),
            Expected::Integer => {
                // A whole number is at least as likely to have thousands as three zeros after its point.
                let is_doubtful = spelling.marks == Marks::Usual && trimmed.ends_with(".000");
                return number::plain(
                    trimmed,
                    if is_doubtful { Marks::Either } else { spelling.marks },
                    style,
                );
            }
            Expected::Logical(logical) if let Some(moment) = Moment::of(logical) => {
                return moment.respell(trimmed, &spelling.options, style);
            }
            // A string would keep these other spellings as they are.
            _ if self.has_text => trimmed,
            Expected::Boolean if is_any(&["t", "yes", "y", "1"]) => "true",
            Expected::Boolean if is_any(&["f", "no", "n", "0"]) => "false",
            Expected::Symbol => {
                let symbol =
                    self.symbols.get(trimmed).or_else(|| self.symbols.get(&loose(trimmed)));
                symbol.ok_or(Fault::Unfit)?
            }
            _ => trimmed,
        }))
    }
}

fn quick(ty: &Type) -> Quick {
    match ty.kind {
        _ if LogicalType::of(ty).is_some() => Quick::Other,
        TypeKind::Boolean => Quick::Boolean,
        TypeKind::Int => Quick::Int,
        TypeKind::Long => Quick::Long,
        TypeKind::Float => Quick::Float,
        TypeKind::Double => Quick::Double,
        TypeKind::Bytes | TypeKind::String => Quick::Text,
        _ => Quick::Other,
    }
}

impl Quick {
    #[inline(always)]
    fn write(self, cell: &[u8], column: &mut Column, out: &mut Vec<u8>) -> Option<()> {
        let Column { style, sum, .. } = column;
        let digits = || Digits::of(cell).filter(|it| style.knows_point(it.places));
        let written = match (self, cell) {
            (Self::Text, [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~']) => encode_into(cell, out),
            (Self::Boolean, b"true" | b"false") => encode_into(&(cell.len() == 4), out),
            (Self::Long, _) => {
                encode_into(&Digits::whole(cell).inspect(|&it| *sum += it as f64)?, out)
            }
            (Self::Int, _) => {
                let number = i32::try_from(Digits::whole(cell)?).ok()?;
                *sum += f64::from(number);
                encode_into(&number, out)
            }
            (Self::Float, _) => {
                encode_into(&digits()?.float().inspect(|&it| *sum += f64::from(it))?, out)
            }
            (Self::Double, _) => {
                let number =
                    digits()?.double().or_else(|| str::from_utf8(cell).ok()?.parse().ok())?;
                *sum += number;
                encode_into(&number, out)
            }
            _ => return None,
        };
        written.ok()
    }
}

fn loose(symbol: &str) -> String {
    symbol.to_lowercase().replace([' ', '-'], "_")
}

fn spellings<'a>(symbols: impl Iterator<Item = &'a String> + Clone) -> HashMap<String, String> {
    let mut only = HashMap::new();
    for symbol in symbols.clone() {
        only.entry(loose(symbol)).and_modify(|it| *it = None).or_insert(Some(symbol.clone()));
    }
    let loosely = only.into_iter().filter_map(|(spelling, symbol)| Some((spelling, symbol?)));
    loosely.chain(symbols.map(|symbol| (symbol.clone(), symbol.clone()))).collect()
}
