//! Numbers as people write them, respelled as Rust reads them.

use std::borrow::Cow;

use super::{DecimalMark, Fault};

/// What is known of a file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marks {
    Chosen(DecimalMark),
    /// Its first rows have a decimal point, and no decimal comma.
    Point,
    /// Nothing speaks for a comma, so `1.234` is what it usually is.
    Usual,
    /// The file may have either.
    Either,
}

const AMBIGUOUS: &str = "its mark may be a decimal one or may group thousands; set --decimal-mark";
const UNEXPECTED_COMMA: &str = "it seems to have a decimal comma; set --decimal-mark";

impl Marks {
    /// `numbers` are cells from the top of a file.
    pub(super) fn of<'a>(delimiter: u8, numbers: impl Iterator<Item = &'a str>) -> Self {
        let shown: Vec<_> = numbers.filter_map(|text| read(text, Self::Either).ok()?.1).collect();
        match () {
            () if shown.contains(&DecimalMark::Comma) => Self::Either,
            () if shown.contains(&DecimalMark::Point) => Self::Point,
            // Spreadsheets save with semicolons where the comma is the decimal mark.
            () if delimiter == b';' => Self::Either,
            () => Self::Usual,
        }
    }

    /// Whether any number that Rust can parse means what Rust makes of it.
    #[inline]
    pub(super) fn takes_points(self) -> bool {
        matches!(self, Self::Usual | Self::Point | Self::Chosen(DecimalMark::Point))
    }
}

/// The number with no grouping, and with a point.
pub(super) fn plain(text: &str, marks: Marks) -> Result<Cow<'_, str>, Fault> {
    let is_plain =
        |byte: u8| byte.is_ascii_digit() || byte == b'-' || (byte == b'.' && marks.takes_points());
    match text.bytes().all(is_plain) {
        true => Ok(text.into()),
        false => read(text, marks).map(|(plain, _)| plain.into()),
    }
}

/// Also gives the decimal mark that the number shows its writer to use.
fn read(text: &str, marks: Marks) -> Result<(String, Option<DecimalMark>), Fault> {
    let unsigned = text.trim_prefix(['+', '-', '−']);
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let (whole, mark, fraction) = match mantissa.rfind(['.', ',']).map(|at| mantissa.split_at(at)) {
        Some((whole, rest)) if is_decimal(whole, rest, !exponent.is_empty(), marks)? => {
            (whole, rest.chars().next(), &rest[1..])
        }
        _ => (mantissa, None, ""),
    };
    let grouping = whole.chars().find(|c| !c.is_ascii_digit());
    let shown = match (mark, grouping) {
        (Some('.'), _) | (_, Some(',')) => Some(DecimalMark::Point),
        (Some(_), _) | (_, Some('.')) => Some(DecimalMark::Comma),
        _ => None,
    };
    let is_number = grouping.is_none_or(|separator| is_grouped(whole, separator))
        && is_digits(fraction)
        && whole.len() + fraction.len() > 0
        && (exponent.is_empty() || exponent[1..].parse::<i32>().is_ok());
    match (marks, shown) {
        _ if !is_number => Err(Fault::Unfit),
        (Marks::Usual | Marks::Point, Some(DecimalMark::Comma)) => {
            Err(Fault::Ambiguous(UNEXPECTED_COMMA))
        }
        (Marks::Chosen(chosen), Some(shown)) if chosen != shown => {
            Err(Fault::Because("it does not have the decimal mark that was set".into()))
        }
        _ => {
            let mut plain = String::with_capacity(text.len());
            plain.extend(text.starts_with(['-', '−']).then_some('-'));
            plain.extend(whole.chars().filter(char::is_ascii_digit));
            plain.extend([if mark.is_some() { "." } else { "" }, fraction, exponent]);
            Ok((plain, shown))
        }
    }
}

/// Whether the last point or comma, which `rest` starts with, is the decimal mark.
fn is_decimal(whole: &str, rest: &str, has_exponent: bool, marks: Marks) -> Result<bool, Fault> {
    let (mark, fraction) = rest.split_at(1);
    if whole.contains(mark) {
        return Ok(false);
    }
    let could_group = matches!((whole.len(), fraction.len()), (1..=3, 3))
        && is_digits(whole)
        && is_digits(fraction)
        && !whole.starts_with('0')
        && !has_exponent;
    match (marks, mark) {
        _ if !could_group => Ok(true),
        (Marks::Chosen(chosen), _) => Ok((chosen == DecimalMark::Point) == (mark == ".")),
        (Marks::Usual | Marks::Point, ".") => Ok(true),
        _ => Err(Fault::Ambiguous(AMBIGUOUS)),
    }
}

pub(super) fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// In threes, or as in India, where only the last group has three.
fn is_grouped(whole: &str, separator: char) -> bool {
    let groups: Vec<_> = whole.split(separator).collect();
    let [first, middle @ .., last] = &groups[..] else { return false };
    let has_groups_of =
        |size| (1..=size).contains(&first.len()) && middle.iter().all(|group| group.len() == size);
    ".,'’ \u{a0}\u{202f}".contains(separator)
        && groups.iter().all(|group| is_digits(group))
        && !first.starts_with('0')
        && last.len() == 3
        && (has_groups_of(3) || (separator == ',' && has_groups_of(2)))
}
