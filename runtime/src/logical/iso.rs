//! Dates and times in ISO 8601 text.

use super::calendar;

pub(super) const SECONDS_A_DAY: i64 = 86_400;

/// Takes from `least` to `most` digits off the front.
#[inline(always)]
pub(super) fn digits(text: &mut &str, least: usize, most: usize) -> Option<i64> {
    debug_assert!(most < 19, "more could overflow");
    let (mut length, mut number) = (0, 0);
    for digit in text.bytes().take(most).take_while(u8::is_ascii_digit) {
        (length, number) = (length + 1, number * 10 + i64::from(digit - b'0'));
    }
    *text = &text[length..];
    (length >= least.max(1)).then_some(number)
}

/// Takes one of these ASCII characters off the front.
#[inline(always)]
pub(super) fn eat(text: &mut &str, options: &[u8]) -> bool {
    let is_found = options.iter().any(|option| text.as_bytes().first() == Some(option));
    *text = &text[usize::from(is_found)..];
    is_found
}

#[inline(always)]
fn sign(text: &mut &str) -> i64 {
    let sign = if text.starts_with('-') { -1 } else { 1 };
    eat(text, b"+-");
    sign
}

/// Takes a separator and two digits off the front.
#[inline(always)]
fn part(text: &mut &str, separator: u8) -> Option<i64> {
    let [first, tens @ b'0'..=b'9', ones @ b'0'..=b'9', ..] = *text.as_bytes() else { return None };
    *text = text.get(3..).filter(|_| first == separator)?;
    Some(i64::from((tens - b'0') * 10 + (ones - b'0')))
}

/// Takes `2024-02-29` off the front, and gives its days since 1970.
#[inline]
pub(super) fn date(text: &mut &str) -> Option<i64> {
    let year = match text.as_bytes().get(4) {
        Some(b'-') => digits(text, 4, 4)?,
        _ => sign(text) * digits(text, 4, 9)?,
    };
    calendar::days_since_1970(year as i32, part(text, b'-')? as u8, part(text, b'-')? as u8)
}

/// Takes any `.250` off the front. Gives nothing if it is finer than the unit.
pub(super) fn fraction(text: &mut &str, per_second: i64) -> Option<i64> {
    if !eat(text, b".,") {
        return Some(0);
    }
    let (wanted, before) = (per_second.ilog10() as usize, text.len());
    let ticks = digits(text, 1, wanted)? * 10_i64.pow((wanted - (before - text.len())) as u32);
    *text = text.trim_start_matches('0');
    (!text.starts_with(|c: char| c.is_ascii_digit())).then_some(ticks)
}

/// Takes `13:05`, `13:05:09` or `13:05:09.250` off the front, and gives its ticks since midnight.
#[inline]
fn time(text: &mut &str, per_second: i64) -> Option<i64> {
    let hours = digits(text, 2, 2).filter(|&hours| hours < 24)?;
    Some(hours * 3600 * per_second + within_hour(text, per_second)?)
}

/// Takes `:05`, `:05:09` or `:05:09.250` off the front.
#[inline(always)]
fn within_hour(text: &mut &str, per_second: i64) -> Option<i64> {
    let minutes = part(text, b':')?;
    let (seconds, finer) = if text.starts_with(':') {
        (part(text, b':')?, fraction(text, per_second)?)
    } else {
        (0, 0)
    };
    (minutes < 60 && seconds < 60).then_some((minutes * 60 + seconds) * per_second + finer)
}

/// Takes a time of day off the front, or `24:00`, which is the day's end. The wire can hold any
/// other number too, which is taken only as it is printed: with all the digits of its unit.
pub(super) fn time_of_day(text: &mut &str, per_second: i64) -> Option<i64> {
    let whole_text = *text;
    if let Some(ticks) = time(text, per_second) {
        return Some(ticks);
    }
    *text = whole_text;
    let sign = if eat(text, b"-") { -1 } else { 1 };
    let hours = i128::from(digits(text, 2, 13)?) * 3600 * i128::from(per_second);
    let is_as_printed = text.len() == ":00:00.".len() + per_second.ilog10() as usize;
    let ticks = sign * (hours + i128::from(within_hour(text, per_second)?));
    let is_end_of_day = ticks == i128::from(SECONDS_A_DAY * per_second);
    ticks.try_into().ok().filter(|_| is_as_printed || is_end_of_day)
}

/// Takes `Z`, `+02`, `+0200`, `+02:00` or `UTC` off the front, with any space before it, and gives
/// its seconds east of UTC.
fn offset(text: &mut &str) -> Option<i64> {
    if eat(text, b"Zz") {
        return Some(0);
    }
    eat(text, b" ");
    if let Some(rest) = text.strip_prefix("UTC") {
        *text = rest;
        return Some(0);
    }
    let sign = text.starts_with(['+', '-']).then(|| sign(text))?;
    let hours = digits(text, 2, 2)?;
    let minutes = if eat(text, b":") || !text.is_empty() { digits(text, 2, 2)? } else { 0 };
    (hours < 24 && minutes < 60).then_some(sign * (hours * 60 + minutes) * 60)
}

/// Takes a date and time off the front, with an offset just if `is_instant`.
pub(super) fn timestamp(text: &mut &str, per_second: i64, is_instant: bool) -> Option<i64> {
    let days = date(text)?;
    let ticks = eat(text, b"Tt ").then(|| time(text, per_second))??;
    let seconds = days * SECONDS_A_DAY - if is_instant { offset(text)? } else { 0 };
    (i128::from(seconds) * i128::from(per_second) + i128::from(ticks)).try_into().ok()
}

/// Runs `parse`, which must take all of `text`. `example` shows what is wanted.
pub(super) fn whole<T: TryFrom<i64>>(
    text: &str,
    example: &dyn std::fmt::Display,
    parse: impl FnOnce(&mut &str) -> Option<i64>,
) -> crate::Result<T> {
    let mut rest = text;
    let number =
        parse(&mut rest).filter(|_| rest.is_empty()).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| {
        crate::Error::invalid(format_args!("{text:.60} is not a valid value of the form {example}"))
    })
}
