//! Dates and times as people write them, respelled in ISO 8601.

use std::borrow::Cow;

use avro_runtime::idl::LogicalType;
use jiff::civil::Date;
use jiff::tz::AmbiguousOffset;

use super::number::is_digits;
use super::style::{Question, Style};
use super::{DateOrder, Fault, Options};

/// The kinds of logical type that hold a date or a time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Moment {
    Date,
    Time,
    Local,
    /// With the nanoseconds in its unit.
    Instant(i64),
}

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

const NO_ZONE: &str = "it has no time zone; set --time-zone, or use a local timestamp";
pub(super) const CLOCKS_CHANGED: &str =
    "the clocks changed then in that zone, so it needs an offset";
const NO_EPOCH: &str = "a number may be a spreadsheet's day, or may count another unit; \
    if it is Avro's own count, set --epoch-numbers";
const TWO_FORMATS: &str = "two of the date formats read it differently; give only one of them";
pub(super) const SHORT_YEAR: &str = "its year has two digits; set --date-format, such as %d/%m/%y";

impl Moment {
    pub(super) fn of(logical: LogicalType) -> Option<Self> {
        use LogicalType::*;
        Some(match logical {
            Date => Self::Date,
            TimeMillis | TimeMicros => Self::Time,
            LocalTimestampMillis | LocalTimestampMicros | LocalTimestampNanos => Self::Local,
            TimestampMillis => Self::Instant(1_000_000),
            TimestampMicros => Self::Instant(1000),
            TimestampNanos => Self::Instant(1),
            _ => return None,
        })
    }

    /// The text in ISO 8601, or as a count in the type's unit. `style` is its column's.
    #[inline]
    pub(super) fn respell<'t>(
        self,
        text: &'t str,
        options: &Options,
        style: &mut Style,
    ) -> Result<Cow<'t, str>, Fault> {
        let mut readings = options.date_formats.iter().filter_map(|format| format.iso(text));
        if let Some(iso) = readings.next() {
            if readings.any(|other| other != iso) {
                return Err(Fault::Ambiguous(TWO_FORMATS));
            }
            return self.iso(&iso, options, style).map(Cow::from);
        }
        if self.is_iso(text.as_bytes()) {
            return Ok(text.into());
        }
        if options.takes_epoch_numbers && text.parse::<i64>().is_ok() {
            return Ok(text.into());
        }
        if let Self::Instant(unit) = self
            && let Some(count) = since_1970(text, unit, style)?
        {
            return Ok(count.to_string().into());
        }
        match self.iso(text, options, style) {
            Ok(iso) => Ok(iso.into()),
            Err(Fault::Unfit | Fault::Because(_)) if text.parse::<f64>().is_ok() => {
                Err(Fault::Ambiguous(NO_EPOCH))
            }
            // The parser knows rarer forms of ISO 8601, such as years past 9999.
            Err(Fault::Unfit) => Ok(text.into()),
            Err(fault) => Err(fault),
        }
    }

    /// Whether the text has the usual shape of ISO 8601 for this kind.
    #[inline]
    pub(super) fn is_iso(self, text: &[u8]) -> bool {
        let is_time = |rest: &[u8]| rest.iter().all(|byte| matches!(byte, b'0'..=b':' | b'.'));
        let [_, _, _, _, b'-', _, _, b'-', _, _, rest @ ..] = text else { return false };
        match (self, rest) {
            (Self::Date, []) => true,
            (Self::Local, [b'T' | b' ', _, _, b':', time @ ..])
            | (Self::Instant(_), [b'T' | b' ', _, _, b':', time @ .., b'Z'])
            | (
                Self::Instant(_),
                [b'T' | b' ', _, _, b':', time @ .., b'+' | b'-', _, _, b':', _, _],
            ) => is_time(time),
            _ => false,
        }
    }

    fn iso(self, text: &str, options: &Options, style: &mut Style) -> Result<String, Fault> {
        let mut rest = text;
        let date = (self != Self::Time)
            .then(|| date(&mut rest, options.day_and_month(), style))
            .transpose()?;
        rest = rest.trim_start_matches([' ', ',', 'T']);
        let (hour, after_hour) =
            if rest.is_empty() && date.is_some() { (0, ":00") } else { time(&mut rest)? };
        let zone = match rest.trim_start() {
            "UTC" | "GMT" => "Z",
            zone => zone.trim_start_matches("UTC").trim_start_matches("GMT"),
        };
        let is_midnight = hour == 0 && !after_hour.contains(|c| matches!(c, '1'..='9'));
        match (self, date) {
            (Self::Instant(_), Some(date)) if zone.is_empty() => {
                let time = format!("{hour:02}{after_hour}");
                let local = date.to_datetime(time.parse().map_err(|_| Fault::Unfit)?);
                let zone = options.time_zone.as_ref().ok_or(Fault::Ambiguous(NO_ZONE))?;
                match zone.to_ambiguous_timestamp(local).offset() {
                    AmbiguousOffset::Unambiguous { offset } => Ok(format!("{date}T{time}{offset}")),
                    _ => Err(Fault::Ambiguous(CLOCKS_CHANGED)),
                }
            }
            (Self::Instant(_), Some(date)) => Ok(format!("{date}T{hour:02}{after_hour}{zone}")),
            _ if !zone.is_empty() => {
                Err(Fault::because("it has a time zone or other text at its end"))
            }
            (Self::Date, Some(date)) if is_midnight => Ok(date.to_string()),
            (Self::Date, _) => Err(Fault::because("its time of day would be lost")),
            (_, Some(date)) => Ok(format!("{date}T{hour:02}{after_hour}")),
            (_, None) => Ok(format!("{hour:02}{after_hour}")),
        }
    }
}

/// A number of seconds, milliseconds, microseconds or nanoseconds, as a count of `unit` nanoseconds.
/// From 1980 to 2286, its size shows which it is.
fn since_1970(text: &str, unit: i64, style: &mut Style) -> Result<Option<i128>, Fault> {
    const SECOND: i64 = 1_000_000_000;
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let fraction = fraction.trim_end_matches('0');
    let Some(number) =
        whole.parse::<i64>().ok().filter(|_| is_digits(whole) && is_digits(fraction))
    else {
        return Ok(None);
    };
    let is_likely = |nanos: &i64| (315_532_800..10 * SECOND).contains(&(number / (SECOND / nanos)));
    let Some(nanos_in_unit) = [SECOND, 1_000_000, 1_000, 1].into_iter().find(is_likely) else {
        return Ok(None);
    };
    let is_known = style.nanos_in_unit.is_some();
    if !is_known && may_be_date_and_hour(number) {
        return Err(Fault::Unsettled(Question::IsCounted));
    }
    let lost = || Fault::because("it has digits finer than the type's unit");
    let tenths = 10_i128
        .checked_pow(fraction.len() as u32)
        .filter(|_| fraction.len() <= 9)
        .ok_or_else(lost)?;
    let digits = i128::from(number) * tenths + fraction.parse().unwrap_or(0);
    let (scaled, divisor) = (digits * i128::from(nanos_in_unit), tenths * i128::from(unit));
    if scaled % divisor != 0 {
        return Err(lost());
    }
    if is_known || !is_placeholder(whole) {
        style.learn(Style { nanos_in_unit: Some(nanos_in_unit), ..Style::default() })?;
    }
    Ok(Some(scaled / divisor))
}

/// Whether it reads as `2026030410` does, with one typing error at most.
fn may_be_date_and_hour(number: i64) -> bool {
    let parts = [number / 10_000 % 100, number / 100 % 100, number % 100];
    let fitting = parts
        .into_iter()
        .zip([1..=12, 1..=31, 0..=24])
        .filter(|(part, range)| range.contains(part));
    (1900..2100).contains(&(number / 1_000_000)) && fitting.count() >= 2
}

/// Whether ten digits may stand for "unknown" or "never", and so prove nothing about other cells.
fn is_placeholder(digits: &str) -> bool {
    let is_one_digit = |part: &str| part.trim_start_matches(&part[..1]).is_empty();
    let has_year = digits.starts_with("19") || digits.starts_with("20");
    digits.len() == 10
        && (digits.starts_with("9999")
            || is_one_digit(if has_year { &digits[4..] } else { digits }))
}

/// Takes a run of digits or of letters off the front.
fn word<'a>(text: &mut &'a str) -> &'a str {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let belongs = if is_number { u8::is_ascii_digit } else { u8::is_ascii_alphabetic };
    let (word, rest) = text.split_at(text.bytes().take_while(belongs).count());
    *text = rest;
    word
}

fn month_named(word: &str) -> Option<i8> {
    let starts =
        |name: &&str| name.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
    MONTHS.iter().position(starts).filter(|_| word.len() >= 3).map(|index| index as i8 + 1)
}

fn date(text: &mut &str, chosen: Option<DateOrder>, style: &mut Style) -> Result<Date, Fault> {
    let first = word(text);
    let parts = match first.len() == 8 && is_digits(first) {
        true => [&first[..4], &first[4..6], &first[6..]],
        false => [first, "", ""].map(|part| {
            if !part.is_empty() {
                return part;
            }
            *text = text.trim_start_matches(['/', '.', '-', ',', ' ']);
            word(text)
        }),
    };
    let small =
        |part: &str| part.parse::<i8>().ok().filter(|_| part.len() <= 2).ok_or(Fault::Unfit);
    let mut shown = None;
    let (year, month, day) = match parts {
        [year, month, day] if year.len() == 4 && is_digits(year) => {
            (year, month_named(month).map_or_else(|| small(month), Ok)?, small(day)?)
        }
        [a, b, year] => match (month_named(a), month_named(b)) {
            (Some(month), _) => (year, month, small(b)?),
            (_, Some(month)) => (year, month, small(a)?),
            _ => {
                let (a, b) = (small(a)?, small(b)?);
                if chosen.is_none() && a.max(b) > 12 {
                    shown = Some(if a > b { DateOrder::DayFirst } else { DateOrder::MonthFirst });
                }
                match chosen.or(shown).or(style.order) {
                    Some(DateOrder::DayFirst) => (year, b, a),
                    None if a != b && a.min(b) > 0 && year.len() == 4 && is_digits(year) => {
                        return Err(Fault::Unsettled(Question::DateOrder));
                    }
                    _ => (year, a, b),
                }
            }
        },
    };
    let date = match (year.len(), year.parse()) {
        (4, Ok(year)) => {
            Date::new(year, month, day).map_err(|_| Fault::because("there is no such day"))?
        }
        (2, Ok(last)) if is_date_in_any_order(month, day, last as i8) => {
            return Err(Fault::Ambiguous(SHORT_YEAR));
        }
        _ => return Err(Fault::Unfit),
    };
    style.learn(Style { order: shown, ..Style::default() })?;
    Ok(date)
}

/// `a` and `b` are the first two numbers, either way round.
fn is_date_in_any_order(a: i8, b: i8, last: i8) -> bool {
    [(a, b), (b, a), (a, last), (b, last)]
        .iter()
        .any(|&(month, day)| Date::new(2000, month, day).is_ok())
}

/// Takes a time off the front, and gives its hour of 24 and its text from the first colon on.
fn time<'a>(text: &mut &'a str) -> Result<(u8, &'a str), Fault> {
    let hour: u8 = word(text).parse().ok().filter(|_| text.starts_with(':')).ok_or(Fault::Unfit)?;
    let length = text.bytes().take_while(|byte| matches!(byte, b'0'..=b':' | b'.' | b',')).count();
    let (after_hour, rest) = text.split_at(length);
    let rest = rest.trim_start();
    let half = ["am", "pm"]
        .iter()
        .position(|it| rest.get(..2).is_some_and(|two| two.eq_ignore_ascii_case(it)));
    *text = if half.is_some() { &rest[2..] } else { rest };
    match half {
        None => Ok((hour, after_hour)),
        Some(half) if (1..=12).contains(&hour) => Ok((hour % 12 + 12 * half as u8, after_hour)),
        Some(_) => Err(Fault::Unfit),
    }
}
