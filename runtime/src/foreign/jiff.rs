use std::ops::RangeInclusive;

use jiff::civil::{self, DateTime, Time};
use jiff::{SignedDuration, Timestamp};

use super::clock::{NANOS, Nanos, in_units, out_of_range, range};
use crate::Result;
use crate::adapter::Convert;
use crate::logical::Date;

const EPOCH: DateTime = civil::datetime(1970, 1, 1, 0, 0, 0, 0);

in_units!(Timestamp: TimestampMillis 1_000_000, TimestampMicros 1_000, TimestampNanos 1);
in_units!(DateTime: LocalTimestampMillis 1_000_000, LocalTimestampMicros 1_000, LocalTimestampNanos 1);
in_units!(Time: TimeMillis 1_000_000, TimeMicros 1_000);
super::written_as!(civil::Date => Date);

fn span(nanos: i128) -> Option<SignedDuration> {
    Some(SignedDuration::new((nanos / NANOS).try_into().ok()?, (nanos % NANOS) as i32))
}

impl Nanos for Timestamp {
    /// Those of `DateTime`, less the largest offset at each end.
    const SECONDS: (i64, i64) = (-377_705_023_201, 253_402_207_200);

    fn nanos(&self) -> Option<i128> {
        Some(self.as_nanosecond())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Self::from_duration(span(nanos)?).ok()
    }
}

impl Nanos for DateTime {
    /// The years from -9999 to 9999.
    const SECONDS: (i64, i64) = (-377_705_116_800, 253_402_300_799);

    fn nanos(&self) -> Option<i128> {
        Some(self.duration_since(EPOCH).as_nanos())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        EPOCH.checked_add(span(nanos)?).ok()
    }
}

impl Nanos for Time {
    const SECONDS: (i64, i64) = (0, 86_399);

    fn nanos(&self) -> Option<i128> {
        Some(self.duration_since(Self::MIN).as_nanos())
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        Self::MIN.checked_add(span(nanos)?).ok()
    }
}

impl Convert<Date> for civil::Date {
    const RANGE: RangeInclusive<i64> = range::<DateTime>(86_400 * NANOS);

    fn to_avro(&self) -> Result<Date> {
        Date::from_ymd(self.year().into(), self.month() as u8, self.day() as u8)
    }

    fn from_avro(date: Date) -> Result<Self> {
        let (year, month, day) = date.ymd();
        let ours =
            year.try_into().ok().and_then(|year| Self::new(year, month as i8, day as i8).ok());
        ours.ok_or_else(|| out_of_range::<Self>(date))
    }
}
