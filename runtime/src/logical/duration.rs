use std::fmt;
use std::str::FromStr;

use super::iso;
use crate::{Error, Result};

/// An amount of calendar time. A generated fixed of logical type `duration` converts to and from it.
/// It displays and parses as ISO 8601 text, such as `P1M2DT3.500S`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Duration {
    /// Whole months.
    pub months: u32,
    /// Whole days.
    pub days: u32,
    /// Milliseconds.
    pub millis: u32,
}

impl From<[u8; 12]> for Duration {
    fn from(bytes: [u8; 12]) -> Self {
        let [months, days, millis] =
            std::array::from_fn(|part| u32::from_le_bytes(bytes.as_chunks().0[part]));
        Self { months, days, millis }
    }
}

impl From<Duration> for [u8; 12] {
    fn from(duration: Duration) -> Self {
        let parts = [duration.months, duration.days, duration.millis].map(u32::to_le_bytes);
        std::array::from_fn(|index| parts[index / 4][index % 4])
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "P{}M{}DT{}.{:03}S",
            self.months,
            self.days,
            self.millis / 1000,
            self.millis % 1000
        )
    }
}

impl FromStr for Duration {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text).ok_or_else(|| {
            Error::invalid(format_args!("{text:.60} is not a duration of the form P1M2DT3.500S"))
        })
    }
}

fn parse(text: &str) -> Option<Duration> {
    let body = text.strip_prefix('P').filter(|body| !body.is_empty() && !body.ends_with('T'))?;
    let (mut date, mut time) = body.split_once('T').unwrap_or((body, ""));
    // Takes a number with this letter after it off the front, if that comes next.
    let part = |text: &mut &str, letter: u8, unit: i64| {
        let mut rest = *text;
        let whole = iso::digits(&mut rest, 1, 10).map(|number| number * unit);
        let fraction = if letter == b'S' { iso::fraction(&mut rest, 1000) } else { Some(0) };
        let found = whole.zip(fraction).filter(|_| iso::eat(&mut rest, &[letter]));
        found.inspect(|_| *text = rest).map_or(0, |(whole, fraction)| whole + fraction)
    };
    let months = part(&mut date, b'Y', 12) + part(&mut date, b'M', 1);
    let days = part(&mut date, b'W', 7) + part(&mut date, b'D', 1);
    let millis = part(&mut time, b'H', 3_600_000)
        + part(&mut time, b'M', 60_000)
        + part(&mut time, b'S', 1000);
    let duration = Duration {
        months: months.try_into().ok()?,
        days: days.try_into().ok()?,
        millis: millis.try_into().ok()?,
    };
    (date.is_empty() && time.is_empty()).then_some(duration)
}
