use std::ops::RangeInclusive;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Utc};

use super::clock::{NANOS, Nanos, in_units, out_of_range, range};
use crate::Result;
use crate::adapter::Convert;
use crate::logical::Date;

in_units!(DateTime<Utc>: TimestampMillis 1_000_000, TimestampMicros 1_000, TimestampNanos 1);
in_units!(NaiveDateTime: LocalTimestampMillis 1_000_000, LocalTimestampMicros 1_000, LocalTimestampNanos 1);
in_units!(NaiveTime: TimeMillis 1_000_000, TimeMicros 1_000);
super::written_as!(NaiveDate => Date);

/// Avro has no leap seconds, which chrono holds as a fraction past one.
fn joined(seconds: i64, fraction: u32) -> Option<i128> {
    (i128::from(fraction) < NANOS).then(|| i128::from(seconds) * NANOS + i128::from(fraction))
}

impl Nanos for DateTime<Utc> {
    const SECONDS: (i64, i64) = (Self::MIN_UTC.timestamp(), Self::MAX_UTC.timestamp());

    fn nanos(&self) -> Option<i128> {
        joined(self.timestamp(), self.nanosecond())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Self::from_timestamp(
            nanos.div_euclid(NANOS).try_into().ok()?,
            nanos.rem_euclid(NANOS) as u32,
        )
    }
}

impl Nanos for NaiveDateTime {
    const SECONDS: (i64, i64) = DateTime::<Utc>::SECONDS;

    fn nanos(&self) -> Option<i128> {
        self.and_utc().nanos()
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        DateTime::from_nanos(nanos).map(|time: DateTime<Utc>| time.naive_utc())
    }
}

impl Nanos for NaiveTime {
    const SECONDS: (i64, i64) = (0, 86_399);

    fn nanos(&self) -> Option<i128> {
        joined(self.num_seconds_from_midnight().into(), self.nanosecond())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Self::from_num_seconds_from_midnight_opt(
            nanos.div_euclid(NANOS).try_into().ok()?,
            nanos.rem_euclid(NANOS) as u32,
        )
    }
}

impl Convert<Date> for NaiveDate {
    const RANGE: RangeInclusive<i64> = range::<NaiveDateTime>(86_400 * NANOS);

    fn to_avro(&self) -> Result<Date> {
        Date::from_ymd(self.year(), self.month() as u8, self.day() as u8)
    }

    fn from_avro(date: Date) -> Result<Self> {
        let (year, month, day) = date.ymd();
        Self::from_ymd_opt(year, month.into(), day.into()).ok_or_else(|| out_of_range::<Self>(date))
    }
}
