//! Dates, times of day and timestamps.

use std::fmt;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use avro_idl::{LogicalType, Type, TypeKind};

use super::iso::{self, SECONDS_A_DAY};
use super::{annotated, calendar};
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Decode, Encode, Encoder, Error, Result, Source};

const NANOS: i64 = 1_000_000_000;

macro_rules! number {
    ($(#[$doc:meta])* $name:ident($base:ty: $kind:ident)) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $base);

        impl AvroSchema for $name {
            const SHAPE: Shape = <$base>::SHAPE.meaning(LogicalType::$name);

            fn describe(_: &mut SchemaBuilder) -> Type {
                annotated(TypeKind::$kind, LogicalType::$name)
            }
        }

        impl Encode for $name {
            #[inline]
            fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
                self.0.encode(out)
            }
        }

        impl<'de> Decode<'de> for $name {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
                <$base>::decode(source).map(Self)
            }
        }

        impl From<$base> for $name {
            fn from(number: $base) -> Self {
                Self(number)
            }
        }

        impl From<$name> for $base {
            fn from(value: $name) -> Self {
                value.0
            }
        }
    };
}

number! {
    /// Days since 1970-01-01. It displays as `2024-02-29`.
    Date(i32: Int)
}

impl Date {
    /// The date of a day in the Gregorian calendar. Months and days count from 1.
    pub fn from_ymd(year: i32, month: u8, day: u8) -> Result<Self> {
        let days =
            calendar::days_since_1970(year, month, day).and_then(|days| days.try_into().ok());
        days.map(Self)
            .ok_or_else(|| Error::invalid(format_args!("{year}-{month:02}-{day:02} is not a date")))
    }

    /// Its year, month and day.
    pub fn ymd(self) -> (i32, u8, u8) {
        let (year, month, day) = calendar::year_month_day(self.0.into());
        (year as i32, month, day)
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_date(f, self.0.into())
    }
}

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        iso::whole(text, &Self(0), iso::date).map(Self)
    }
}

macro_rules! time_of_day {
    ($($(#[$doc:meta])* $name:ident($base:ty: $kind:ident), $per_second:expr;)*) => {$(
        number!($(#[$doc])* $name($base: $kind));

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(if self.0 < 0 { "-" } else { "" })?;
                write_time(f, self.0.unsigned_abs().into(), $per_second)
            }
        }

        /// Digits finer than the unit are an error, unless they are zeros. Of the times outside a
        /// day, it takes `24:00`, and any other just as it is displayed.
        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                iso::whole(text, &Self(0), |text| iso::time_of_day(text, $per_second)).map(Self)
            }
        }

        /// Takes the time since midnight, rounded down. A day or more is an error.
        impl TryFrom<Duration> for $name {
            type Error = Error;

            fn try_from(time: Duration) -> Result<Self> {
                if time.as_secs() >= SECONDS_A_DAY as u64 {
                    return Err(Error::invalid(format_args!("{time:?} is not a time of day")));
                }
                Ok(Self((time.as_nanos() as i64 / (NANOS / $per_second)) as $base))
            }
        }

        /// Gives the time since midnight. A negative one is an error.
        impl TryFrom<$name> for Duration {
            type Error = Error;

            fn try_from(time: $name) -> Result<Self> {
                let ticks = u64::try_from(time.0);
                let ticks = ticks.map_err(|_| Error::invalid(format_args!("{time} is not a time of day")))?;
                Ok(duration(ticks, $per_second))
            }
        }
    )*};
}

time_of_day! {
    /// Milliseconds since midnight. It displays as `13:05:09.250`.
    TimeMillis(i32: Int), 1_000;
    /// Microseconds since midnight. It displays as `13:05:09.250000`.
    TimeMicros(i64: Long), 1_000_000;
}

macro_rules! timestamp {
    ($($(#[$doc:meta])* $name:ident, $per_second:expr, $zone:literal;)*) => {$(
        number!($(#[$doc])* $name(i64: Long));

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let per_day = SECONDS_A_DAY * $per_second;
                write_date(f, self.0.div_euclid(per_day))?;
                f.write_str("T")?;
                write_time(f, self.0.rem_euclid(per_day) as u64, $per_second)?;
                f.write_str($zone)
            }
        }

        /// An instant needs `Z`, `UTC` or an offset, and a local time must have none. Digits finer than
        /// the unit are an error, unless they are zeros.
        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                iso::whole(text, &Self(0), |text| iso::timestamp(text, $per_second, $zone == "Z")).map(Self)
            }
        }
    )*};
}

timestamp! {
    /// Milliseconds since 1970 in UTC. It displays as `2024-02-29T13:05:09.250Z`.
    TimestampMillis, 1_000, "Z";
    /// Microseconds since 1970 in UTC.
    TimestampMicros, 1_000_000, "Z";
    /// Nanoseconds since 1970 in UTC.
    TimestampNanos, NANOS, "Z";
    /// Milliseconds since 1970 on a local clock. It displays as `2024-02-29T13:05:09.250`.
    LocalTimestampMillis, 1_000, "";
    /// Microseconds since 1970 on a local clock.
    LocalTimestampMicros, 1_000_000, "";
    /// Nanoseconds since 1970 on a local clock.
    LocalTimestampNanos, NANOS, "";
}

macro_rules! instant {
    ($($name:ident, $per_second:expr;)*) => {$(
        /// Rounds down to the unit. A time out of range is an error.
        impl TryFrom<SystemTime> for $name {
            type Error = Error;

            fn try_from(time: SystemTime) -> Result<Self> {
                ticks_since_1970(time, $per_second).map(Self)
            }
        }

        /// A time that the system cannot hold is an error.
        impl TryFrom<$name> for SystemTime {
            type Error = Error;

            fn try_from(time: $name) -> Result<Self> {
                let distance = duration(time.0.unsigned_abs(), $per_second);
                let epoch = SystemTime::UNIX_EPOCH;
                let moved = if time.0 < 0 { epoch.checked_sub(distance) } else { epoch.checked_add(distance) };
                moved.ok_or_else(|| Error::invalid(format_args!("{time} is out of the system's range")))
            }
        }
    )*};
}

instant! {
    TimestampMillis, 1_000;
    TimestampMicros, 1_000_000;
    TimestampNanos, NANOS;
}

fn duration(ticks: u64, per_second: i64) -> Duration {
    let per_second = per_second as u64;
    Duration::new(ticks / per_second, (ticks % per_second * (NANOS as u64 / per_second)) as u32)
}

fn ticks_since_1970(time: SystemTime, per_second: i64) -> Result<i64> {
    let nanos = match time.duration_since(SystemTime::UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    };
    let ticks = nanos.div_euclid((NANOS / per_second).into());
    ticks.try_into().map_err(|_| Error::invalid("the time is out of the timestamp's range"))
}

fn write_date(f: &mut fmt::Formatter<'_>, days: i64) -> fmt::Result {
    match calendar::year_month_day(days) {
        (year @ 0..=9999, month, day) => write!(f, "{year:04}-{month:02}-{day:02}"),
        (year, month, day) => write!(f, "{year:+05}-{month:02}-{day:02}"),
    }
}

fn write_time(f: &mut fmt::Formatter<'_>, ticks: u64, per_second: i64) -> fmt::Result {
    let (seconds, fraction) = (ticks / per_second as u64, ticks % per_second as u64);
    let digits = per_second.ilog10() as usize;
    write!(
        f,
        "{:02}:{:02}:{:02}.{fraction:0digits$}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}
