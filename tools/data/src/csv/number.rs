//! Numbers as people write them, respelled as Rust reads them.

use std::borrow::Cow;

use super::style::{Currency, Question, Style};
use super::{DecimalMark, Fault};

/// What is known of a file's decimal mark, for columns that do not show their own.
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

impl Marks {
    /// `numbers` are cells from the top of a file.
    pub(super) fn of<'a>(delimiter: u8, numbers: impl Iterator<Item = &'a str>) -> Self {
        let mark_of = |text| {
            let mut style = Style::default();
            plain(text, Self::Either, &mut style).ok().and(style.mark)
        };
        let shown: Vec<_> = numbers.filter_map(mark_of).collect();
        match () {
            () if shown.contains(&DecimalMark::Comma) => Self::Either,
            () if shown.contains(&DecimalMark::Point) => Self::Point,
            // Spreadsheets save with semicolons where the comma is the decimal mark.
            () if delimiter == b';' => Self::Either,
            () => Self::Usual,
        }
    }
}

/// The number with no currency or grouping, and with a point. `style` is its column's.
pub(super) fn plain<'t>(
    text: &'t str,
    marks: Marks,
    style: &mut Style,
) -> Result<Cow<'t, str>, Fault> {
    if let Some(narrow) = from_full_width(text) {
        return plain(&narrow, marks, style).map(|number| number.into_owned().into());
    }
    let has_digit = text.contains(|c: char| c.is_ascii_digit());
    if !has_digit || is_digits(text.trim_prefix('-')) {
        return Ok(text.into());
    }
    let Amount { is_negative, currency, unsigned } = Amount::of(text).ok_or(Fault::Unfit)?;
    let (mantissa, exponent) =
        unsigned.split_at(unsigned.find(['e', 'E']).unwrap_or(unsigned.len()));
    let mut shown = Style { currency, ..Style::default() };
    let (whole, mark, fraction) = match mantissa.rfind(['.', ',']).map(|at| mantissa.split_at(at)) {
        Some((whole, rest)) if !whole.contains(&rest[..1]) => {
            let mark = if rest.starts_with('.') { DecimalMark::Point } else { DecimalMark::Comma };
            let is_decimal = match (style.mark, marks, mark) {
                _ if !(exponent.is_empty() && could_group(whole, &rest[1..])) => true,
                (Some(known), ..) => known == mark,
                (None, Marks::Usual | Marks::Point, DecimalMark::Point) => {
                    shown.assumes_point = true;
                    true
                }
                _ => return Err(Fault::Unsettled(Question::DecimalMark)),
            };
            if is_decimal { (whole, Some(mark), &rest[1..]) } else { (mantissa, None, "") }
        }
        _ => (mantissa, None, ""),
    };
    let grouping = whole.chars().find(|c| !c.is_ascii_digit());
    let is_number = grouping.is_none_or(|separator| is_grouped(whole, separator))
        && is_digits(fraction)
        && whole.len() + fraction.len() > 0
        && (exponent.is_empty() || exponent[1..].parse::<i32>().is_ok());
    if !is_number {
        return Err(Fault::Unfit);
    }
    shown.mark = mark.filter(|_| !shown.assumes_point).or(match grouping {
        Some(',') => Some(DecimalMark::Point),
        Some('.') => Some(DecimalMark::Comma),
        _ => None,
    });
    if matches!((marks, shown.mark), (Marks::Chosen(chosen), Some(shown)) if chosen != shown) {
        return Err(Fault::because("it does not have the decimal mark that was set"));
    }
    style.learn(shown)?;
    let mut plain = String::with_capacity(text.len());
    plain.extend(is_negative.then_some('-'));
    plain.extend(whole.chars().filter(char::is_ascii_digit));
    plain.extend([if mark.is_some() { "." } else { "" }, fraction, exponent]);
    Ok(plain.into())
}

/// The text in ASCII, if it has the wide digits of East Asian keyboards.
pub(super) fn from_full_width(text: &str) -> Option<String> {
    let narrow = |c: char| {
        if ('！'..='～').contains(&c) { char::from((c as u32 - 0xfee0) as u8) } else { c }
    };
    let has_wide_digit = !text.is_ascii() && text.contains(|c| ('０'..='９').contains(&c));
    has_wide_digit.then(|| text.chars().map(narrow).collect())
}

/// Whether a lone mark between these parts could group thousands, as in `1,234`.
fn could_group(whole: &str, fraction: &str) -> bool {
    matches!((whole.len(), fraction.len()), (1..=3, 3))
        && is_digits(whole)
        && is_digits(fraction)
        && !whole.starts_with('0')
}

/// A number apart from its sign and its currency.
pub(super) struct Amount<'t> {
    is_negative: bool,
    pub(super) currency: Option<Currency>,
    pub(super) unsigned: &'t str,
}

impl<'t> Amount<'t> {
    /// Takes `-$5`, `$-5`, `5 €`, and the accountant's `($5)` and `5-`.
    pub(super) fn of(text: &'t str) -> Option<Self> {
        const SIGNS: [char; 3] = ['+', '-', '−'];
        let is_number = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
        let (start, end) = (text.find(is_number)?, text.rfind(is_number)? + 1);
        let around = [&text[..start], &text[end..]].concat();
        let is_bracketed = text[..start].contains('(') && text[end..].contains(')');
        let rest = if is_bracketed { around.replacen(['(', ')'], "", 2) } else { around };
        // Only one way of giving a sign may be used.
        let sign = text[..start].chars().find(|c| SIGNS.contains(c));
        let sign = sign.or(text[end..].starts_with('-').then_some('-')).filter(|_| !is_bracketed);
        let rest = sign.map_or(rest.clone(), |sign| rest.replacen(sign, "", 1));
        let currency = match rest.trim() {
            "" => None,
            name => Some(currency(name)?),
        };
        let is_negative = is_bracketed || sign.is_some_and(|sign| sign != '+');
        Some(Self { is_negative, currency, unsigned: &text[start..end] })
    }
}

/// A currency's sign, which for a dollar may have its country in front.
pub(super) fn currency(name: &str) -> Option<Currency> {
    let country = name.strip_suffix('$').filter(|it| it.len() <= 3);
    let is_dollar = country.is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_uppercase()));
    let is_sign =
        matches!(name.parse(), Ok('£' | '¤' | '¥' | '฿' | '\u{20a0}'..='\u{20c0}' | '￥'));
    let mut padded = Currency::default();
    padded.get_mut(..name.len())?.copy_from_slice(name.as_bytes());
    (is_dollar || is_sign).then_some(padded)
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
