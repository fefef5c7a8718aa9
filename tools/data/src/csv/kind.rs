//! The type that a cell's text suggests.

use avro_runtime::idl::LogicalType;
use avro_runtime::logical::{Date, LocalTimestampMicros, TimestampMicros};

use super::Fault;
use super::cell::{Cell, Spelling, is_code};
use super::digits::Digits;
use super::number::{self, Marks};
use super::rows::trim;

/// What one cell looks like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Empty,
    Boolean,
    Whole,
    /// A whole number that a double cannot hold.
    Huge,
    Fraction,
    /// `NaN` or `12E3`, which are numbers only among others.
    Doubtful,
    Date,
    Time,
    Instant,
    Local,
    Text,
}

pub(super) const KINDS: usize = Kind::Text as usize + 1;

/// The usual cases of [`kind_of`], at several times its speed.
#[inline(always)]
pub(super) fn plain_kind(cell: &[u8], spelling: &Spelling) -> Option<Kind> {
    match cell {
        text if spelling.is_just_null(text) => return Some(Kind::Empty),
        text @ [_, _, _, _, b'-', _, _, b'-', ..] => return iso_kind(str::from_utf8(text).ok()?),
        [b'0', b'0'..=b'9', ..] | [b'-', b'0', b'0'..=b'9', ..] => return None,
        b"true" | b"false" => return Some(Kind::Boolean),
        _ => {}
    }
    let has_points = spelling.marks.takes_points();
    // So few digits always fit, and their value need not be worked out.
    if cell.len() < 16 {
        return Digits::of(cell, has_points)
            .map(|it| if it.places == 0 { Kind::Whole } else { Kind::Fraction });
    }
    let digits = Digits::of(cell, has_points)?;
    match digits.places {
        0 => digits.long().map(whole_kind),
        _ => digits.survives_as_double().then_some(Kind::Fraction),
    }
}

fn iso_kind(text: &str) -> Option<Kind> {
    match text.as_bytes() {
        date if date.len() == 10 => text.parse::<Date>().ok().map(|_| Kind::Date),
        [.., b'Z'] | [.., b'+' | b'-', _, _, b':', _, _] => {
            text.parse::<TimestampMicros>().ok().map(|_| Kind::Instant)
        }
        _ => text.parse::<LocalTimestampMicros>().ok().map(|_| Kind::Local),
    }
}

fn whole_kind(number: i64) -> Kind {
    if number.unsigned_abs() > 1 << 53 { Kind::Huge } else { Kind::Whole }
}

pub(super) fn kind_of(cell: &str, spelling: &Spelling, scratch: &mut Vec<u8>) -> Kind {
    let text = trim(cell);
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if spelling.is_null(text) {
        return Kind::Empty;
    }
    if !text.bytes().take(12).any(|byte| byte.is_ascii_digit()) {
        return match () {
            () if is_any(&["true", "false"]) => Kind::Boolean,
            () if is_any(&["nan", "inf", "-inf", "infinity", "-infinity"]) => Kind::Doubtful,
            () => Kind::Text,
        };
    }
    // An ambiguous cell counts, so that loading it says what would settle it.
    let mut is = |logical| {
        scratch.clear();
        matches!(
            Cell::Logical(logical, None).write(text, spelling, scratch),
            Ok(()) | Err(Fault::Ambiguous(_))
        )
    };
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let may_be_number =
        after_digits.len() == text.len() || !after_digits.starts_with(['-', '/', ':']);
    match may_be_number.then(|| number_kind(text, spelling.marks)).flatten() {
        Some(kind) => kind,
        None if !text.contains(':') => {
            if is(LogicalType::Date) {
                Kind::Date
            } else {
                Kind::Text
            }
        }
        // A failed try is slow, so those that must fail are left out.
        None if after_digits.starts_with(':') && is(LogicalType::TimeMicros) => Kind::Time,
        None if !text.ends_with('Z')
            && !text.contains('+')
            && is(LogicalType::LocalTimestampMicros) =>
        {
            Kind::Local
        }
        None if is(LogicalType::TimestampMicros) => Kind::Instant,
        None => Kind::Text,
    }
}

/// Digits that a number would lose make it text, as do the groups of a phone number or an address.
pub(super) fn number_kind(text: &str, marks: Marks) -> Option<Kind> {
    let points = || text.bytes().filter(|&byte| byte == b'.').count();
    let plain = match number::plain(text, marks) {
        Ok(plain) if plain.parse::<f64>().is_ok() => plain,
        Err(Fault::Ambiguous(_)) if points() <= 1 => return Some(Kind::Fraction),
        _ => return None,
    };
    let is_address = points() > 1 && !text.contains(',') && !matches!(marks, Marks::Chosen(_));
    let mantissa = plain.split(['e', 'E']).next().unwrap_or_default();
    let digits = || mantissa.trim_matches(['-', '0', '.']).bytes().filter(|&byte| byte != b'.');
    let is_held = |number: f64| match digits().count() {
        0 => true,
        1..16 => number.is_normal(),
        length @ ..18 => {
            let rounded = format!("{:.*e}", length - 1, number.abs());
            rounded.bytes().filter(|&byte| byte != b'.').take(length).eq(digits())
        }
        _ => false,
    };
    Some(match plain.parse::<i64>() {
        _ if is_code(text) || text.contains(' ') || is_address => Kind::Text,
        Ok(number) => whole_kind(number),
        Err(_)
            if number::is_digits(plain.trim_start_matches('-'))
                || !plain.parse().is_ok_and(is_held) =>
        {
            Kind::Text
        }
        Err(_) if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) => Kind::Doubtful,
        Err(_) => Kind::Fraction,
    })
}
