//! The type that a cell's text suggests.

use std::str::FromStr;
use std::sync::LazyLock;

use avro_runtime::logical::{Date, LocalTimestampMicros, TimeMicros, TimestampMicros};
use avro_runtime::text::{Parser, is_code};

use super::cell::Spelling;
use super::digits::Digits;
use super::moment::{CLOCKS_CHANGED, Moment, SHORT_YEAR};
use super::number::{self, Amount, Marks};
use super::rows::trim;
use super::style::{Question, Style};
use super::{DateOrder, DecimalMark, Fault};

/// What one cell looks like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Empty,
    /// `""` or spaces, which are a string among strings and null among other values.
    EmptyText,
    Boolean,
    Whole,
    /// A whole number that a double cannot hold.
    Huge,
    Fraction,
    /// `1.234` and `1,234`, which are whole if their column has the other decimal mark.
    WithPoint,
    WithComma,
    /// `NaN` or `inf`, which is a number only among others.
    NonFinite,
    /// `12E3`, which is a number only among fractions.
    Code,
    Date,
    Time,
    Instant,
    Local,
    Text,
}

pub(super) const KINDS: usize = Kind::Text as usize + 1;

/// A cell's kind, and why loading it as that may fail.
pub(super) struct Look {
    pub(super) kind: Kind,
    pub(super) fault: Option<Fault>,
}

impl From<Kind> for Look {
    fn from(kind: Kind) -> Self {
        Self { kind, fault: None }
    }
}

/// The usual cases of [`kind_of`], at several times its speed.
#[inline(always)]
pub(super) fn plain_kind(
    (cell, is_quoted): (&[u8], bool),
    spelling: &Spelling,
    style: &Style,
) -> Option<Kind> {
    match cell {
        text if spelling.is_null(text) => return (!is_quoted).then_some(Kind::Empty),
        _ if !spelling.options.date_formats.is_empty() => return None,
        text @ [_, _, _, _, b'-', _, _, b'-', ..] if spelling.options.time_zone.is_none() => {
            return iso_kind(str::from_utf8(text).ok()?);
        }
        [b'0', b'0'..=b'9', ..] | [b'-', b'0', b'0'..=b'9', ..] => return None,
        b"true" | b"false" => return Some(Kind::Boolean),
        _ => {}
    }
    let digits = || Digits::of(cell).filter(|it| style.knows_point(it.places));
    // So few digits always fit, and their value need not be worked out.
    if cell.len() < 16 {
        return digits().map(|it| if it.places == 0 { Kind::Whole } else { Kind::Fraction });
    }
    let digits = digits()?;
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

/// `style` is that of the cell's column.
pub(super) fn kind_of(
    (cell, is_quoted): (&str, bool),
    spelling: &Spelling,
    style: &mut Style,
) -> Look {
    let text = trim(cell);
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    if text.is_empty() && (is_quoted || !spelling.text(cell, false).is_empty()) {
        return Kind::EmptyText.into();
    }
    if !is_quoted && spelling.is_null(text.as_bytes()) {
        return Kind::Empty.into();
    }
    if let Some(look) =
        number::from_full_width(text).and_then(|it| number_kind(&it, spelling.marks, style))
    {
        return look;
    }
    let mut formats = spelling.options.date_formats.iter().filter(|it| !it.counts_seconds());
    if let Some(iso) = formats.find_map(|format| format.iso(text)) {
        return moment_kind(text, &iso, spelling, style);
    }
    if !text.bytes().take(12).any(|byte| byte.is_ascii_digit()) {
        return Look::from(match () {
            () if is_any(&["true", "false"]) => Kind::Boolean,
            () if is_any(&["nan", "inf", "-inf", "infinity", "-infinity"]) => Kind::NonFinite,
            () => Kind::Text,
        });
    }
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let may_be_number =
        after_digits.len() == text.len() || !after_digits.starts_with(['-', '/', ':']);
    let number = may_be_number.then(|| number_kind(text, spelling.marks, style)).flatten();
    number.unwrap_or_else(|| moment_kind(text, text, spelling, style))
}

/// `shape` is the text, or what a date format has made of it.
fn moment_kind(text: &str, shape: &str, spelling: &Spelling, style: &mut Style) -> Look {
    fn read<T: FromStr>(
        moment: Moment,
        text: &str,
        spelling: &Spelling,
        style: &mut Style,
    ) -> Result<(), Fault> {
        let mut learnt = *style;
        moment.respell(text, &spelling.options, &mut learnt)?.parse::<T>().or(Err(Fault::Unfit))?;
        *style = learnt;
        Ok(())
    }
    let as_kind = |kind, style: &mut Style| match kind {
        Kind::Date => read::<Date>(Moment::Date, text, spelling, style),
        Kind::Time => read::<TimeMicros>(Moment::Time, text, spelling, style),
        Kind::Local => read::<LocalTimestampMicros>(Moment::Local, text, spelling, style),
        _ => read::<TimestampMicros>(Moment::Instant(1000), text, spelling, style),
    };
    // A failed try is slow, so those that must fail are left out.
    let kinds: &[_] = match shape.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.starts_with(':') => &[Kind::Time],
        rest if !rest.contains(':') => &[Kind::Date],
        rest if rest.ends_with('Z') || rest.contains('+') => &[Kind::Instant],
        _ => &[Kind::Local, Kind::Instant],
    };
    let has_order =
        |kind, order| as_kind(kind, &mut Style { order: Some(order), ..*style }).is_ok();
    for &kind in kinds {
        let mut learnt = *style;
        let fault = match as_kind(kind, &mut learnt) {
            Ok(()) if kind == Kind::Local && spelling.options.time_zone.is_some() => {
                let fault = as_kind(Kind::Instant, &mut { learnt }).err();
                fault.filter(|it| matches!(it, Fault::Ambiguous(CLOCKS_CHANGED)))
            }
            Ok(()) => None,
            Err(fault @ Fault::Unsettled(_)) if has_order(kind, DateOrder::DayFirst) => Some(fault),
            Err(fault @ Fault::Ambiguous(SHORT_YEAR)) if !text.contains('.') => Some(fault),
            // Versions look the same, so this gets only a note, and one such as 1.2.10 none.
            Err(Fault::Ambiguous(SHORT_YEAR)) if text.len() > 7 => {
                return Look { kind: Kind::Text, fault: Some(Fault::because(SHORT_YEAR)) };
            }
            Err(fault) if as_kind(kind, &mut spelling.first_style()).is_ok() => {
                return Look { kind: Kind::Text, fault: Some(fault) };
            }
            Err(_) => continue,
        };
        *style = learnt;
        return Look { kind, fault };
    }
    Kind::Text.into()
}

/// Digits that a number would lose make it text, as do the groups of a phone number or an address.
pub(super) fn number_kind(text: &str, marks: Marks, style: &mut Style) -> Option<Look> {
    static DOUBLE_OR_TEXT: LazyLock<Parser> =
        LazyLock::new(|| Parser::new(&r#"["double", "string"]"#.parse().expect("it is a schema")));
    let Amount { currency, unsigned, .. } = Amount::of(text)?;
    let has_points = unsigned.bytes().filter(|&byte| byte == b'.').count() > 1;
    let is_address = has_points
        && !text.contains(',')
        && currency.is_none()
        && !matches!(marks, Marks::Chosen(_));
    // Such as `(1)` or the grade `5-`.
    let is_footnote = (text.starts_with('(') || text.ends_with('-'))
        && currency.is_none()
        && number::is_digits(unsigned);
    let mut learnt = *style;
    let plain = match number::plain(text, marks, &mut learnt) {
        Ok(plain) if plain.parse::<f64>().is_ok() => plain,
        Ok(_) | Err(Fault::Unfit) => return None,
        Err(fault @ Fault::Unsettled(Question::DecimalMark)) => {
            let kind = if unsigned.contains('.') { Kind::WithPoint } else { Kind::WithComma };
            let is_other_currency = style.learn(Style { currency, ..Style::default() }).is_err();
            return Some(if is_other_currency {
                Kind::Text.into()
            } else {
                Look { kind, fault: Some(fault) }
            });
        }
        Err(fault) => return Some(Look { kind: Kind::Text, fault: Some(fault) }),
    };
    let is_held = || {
        let mut binary = Vec::new();
        DOUBLE_OR_TEXT.parse(&plain, &mut binary).is_ok() && binary[0] == 0
    };
    let has_exponent = text.contains(['e', 'E']);
    let kind = match plain.parse::<i64>() {
        _ if is_code(text) && has_exponent && !text.starts_with(['0', '+']) => Kind::Code,
        _ if is_code(text)
            || (unsigned.contains(' ') && currency.is_none())
            || is_address
            || is_footnote =>
        {
            Kind::Text
        }
        Ok(number) => whole_kind(number),
        Err(_) if number::is_digits(plain.trim_prefix('-')) || !is_held() => Kind::Text,
        Err(_) => Kind::Fraction,
    };
    let is_number =
        kind != Kind::Text && (kind != Kind::Code || plain.parse().is_ok_and(f64::is_finite));
    if is_number {
        *style = learnt;
    }
    Some(if is_number { kind } else { Kind::Text }.into())
}

impl Kind {
    /// What it is in a column that has this decimal mark.
    pub(super) fn with_mark(self, mark: Option<DecimalMark>) -> Self {
        match (self, mark) {
            (Self::WithPoint, Some(DecimalMark::Comma))
            | (Self::WithComma, Some(DecimalMark::Point)) => Self::Whole,
            (Self::WithPoint | Self::WithComma, _) => Self::Fraction,
            _ => self,
        }
    }
}
