//! The proleptic Gregorian calendar, over a wider range than date libraries cover.

/// Days in 400 years.
const ERA: i64 = 146_097;
/// Days from 0000-03-01 to 1970-01-01. With years that start in March, leap days come last.
const EPOCH: i64 = 719_468;

fn days_before_year(year: u64) -> u64 {
    year * 365 + year / 4 - year / 100 + year / 400
}

fn days_before_month(months_since_march: u64) -> u64 {
    (153 * months_since_march + 2) / 5
}

pub(super) fn year_month_day(days_since_1970: i64) -> (i64, u8, u8) {
    let (era, day_of_era) = (
        (days_since_1970 + EPOCH).div_euclid(ERA),
        (days_since_1970 + EPOCH).rem_euclid(ERA) as u64,
    );
    let estimate = day_of_era / 365;
    let year_of_era = estimate - u64::from(days_before_year(estimate) > day_of_era);
    let day_of_year = day_of_era - days_before_year(year_of_era);
    let months_since_march = (5 * day_of_year + 2) / 153;
    let day = day_of_year - days_before_month(months_since_march) + 1;
    let month = (months_since_march + 2) % 12 + 1;
    (era * 400 + year_of_era as i64 + i64::from(month <= 2), month as u8, day as u8)
}

/// Gives nothing for a day that the calendar lacks.
#[inline]
pub(super) fn days_since_1970(year: i32, month: u8, day: u8) -> Option<i64> {
    // Whole eras are added, and then taken off, since unsigned numbers divide faster.
    const ERAS: i64 = 1 << 23;
    let march_year = (i64::from(year) - i64::from(month <= 2) + 400 * ERAS) as u64;
    let days = days_before_year(march_year) + days_before_month((u64::from(month) + 9) % 12);
    let days = days as i64 + i64::from(day) - 1 - EPOCH - ERAS * ERA;
    let is_leap = || year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let lengths = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let is_usual = (1..=*lengths.get(usize::from(month).checked_sub(1)?)?).contains(&day);
    (is_usual || ((month, day) == (2, 29) && is_leap())).then_some(days)
}
