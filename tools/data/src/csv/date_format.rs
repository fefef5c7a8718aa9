//! Patterns that users give for their dates and times.

use avro_runtime::{Error, Result};
use jiff::Timestamp;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;

use super::DateOrder;

/// A pattern in the form of `strftime`.
#[derive(Clone, Debug)]
pub(super) struct DateFormat(String);

/// Java's and Spark's letters, each with its meaning in `strftime`.
const JAVA_LETTERS: [(&str, &str); 21] = [
    ("yyyy", "%Y"),
    ("uuuu", "%Y"),
    ("yy", "%y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%m"),
    ("dd", "%d"),
    ("d", "%d"),
    ("EEEE", "%A"),
    ("EEE", "%a"),
    ("HH", "%H"),
    ("H", "%H"),
    ("hh", "%I"),
    ("h", "%I"),
    ("mm", "%M"),
    ("ss", "%S"),
    ("a", "%p"),
    ("XXX", "%:z"),
    ("XX", "%z"),
    ("Z", "%z"),
];

impl DateFormat {
    /// A pattern with no `%` is taken as Java's.
    pub(super) fn new(pattern: &str) -> Result<Self> {
        let unusable = || {
            Error::invalid(format_args!(
                "{pattern:?} is not a format such as %d/%m/%Y or dd/MM/yyyy"
            ))
        };
        let own = if pattern.contains('%') { Some(pattern.into()) } else { from_java(pattern) };
        let format = Self(own.ok_or_else(unusable)?);
        // A pattern must read what it prints, and so give a whole date or a time.
        let example =
            Timestamp::constant(981_173_106, 123_000_000).to_zoned_datetime(TimeZone::UTC);
        let printed = BrokenDownTime::from(&example).to_string(&format.0).ok();
        printed.and_then(|text| format.iso(&text)).map(|_| format).ok_or_else(unusable)
    }

    /// The text in ISO 8601, if it has this format.
    pub(super) fn iso(&self, text: &str) -> Option<String> {
        let parts = BrokenDownTime::parse(&self.0, text).ok()?;
        if self.counts_seconds() {
            return parts.to_timestamp().ok().map(|instant| instant.to_string());
        }
        // The parser would take `26` for `%Y`, as the year 26.
        if parts.year().is_some_and(|year| year < 1000) && parts.to_string(&self.0).ok()? != text {
            return None;
        }
        let offset = parts.offset().and_then(|_| parts.to_string("%:z").ok());
        let has_date = parts.year().is_some() || parts.month().is_some() || parts.day().is_some();
        let date = has_date.then(|| parts.to_date()).transpose().ok()?;
        let time = parts.hour().map(|_| parts.to_time()).transpose().ok()?;
        match (date, time, offset.unwrap_or_default()) {
            (Some(date), Some(time), offset) => Some(format!("{date}T{time}{offset}")),
            (Some(date), None, _) => Some(date.to_string()),
            (None, time, offset) => time.map(|time| format!("{time}{offset}")),
        }
    }

    pub(super) fn counts_seconds(&self) -> bool {
        self.0.contains("%s")
    }

    /// That of its day and month, which then holds for dates in other formats too.
    pub(super) fn order(&self) -> Option<DateOrder> {
        let place = |letters: &[char]| {
            self.0.split('%').skip(1).position(|it| it.trim_prefix('-').starts_with(letters))
        };
        let (day, month) = (place(&['d', 'e'])?, place(&['m'])?);
        let is_year_first = place(&['Y', 'y']).is_some_and(|year| year < day.min(month));
        (!is_year_first).then_some(if day < month {
            DateOrder::DayFirst
        } else {
            DateOrder::MonthFirst
        })
    }
}

fn from_java(mut pattern: &str) -> Option<String> {
    let mut own = String::new();
    while let Some(first) = pattern.chars().next() {
        let run = pattern.len() - pattern.trim_start_matches(first).len();
        let (part, length) = match first {
            '\'' => pattern[1..].split_once('\'').map(|(quoted, _)| (quoted, quoted.len() + 2))?,
            'S' => ("%f", run),
            _ if first.is_ascii_alphabetic() => {
                (JAVA_LETTERS.iter().find(|(letters, _)| *letters == &pattern[..run])?.1, run)
            }
            _ => (&pattern[..run], run),
        };
        own.push_str(part);
        pattern = &pattern[length..];
    }
    Some(own)
}
