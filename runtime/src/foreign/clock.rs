//! Times as nanoseconds, through which every library's types convert.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::time::{Duration, SystemTime};

use crate::{Error, Result};

pub(super) const NANOS: i128 = 1_000_000_000;

/// Nanoseconds since 1970 or since midnight.
pub(super) trait Nanos: Sized + Debug {
    /// The first and last whole seconds that it holds.
    const SECONDS: (i64, i64);

    fn nanos(&self) -> Option<i128>;
    fn from_nanos(nanos: i128) -> Option<Self>;
}

/// Rounds down, as Java does, because a clock gives finer times than most fields hold.
pub(super) fn ticks<N: TryFrom<i128>>(time: &impl Nanos, tick: i128, unit: &str) -> Result<N> {
    time.nanos()
        .and_then(|nanos| nanos.div_euclid(tick).try_into().ok())
        .ok_or_else(|| Error::invalid(format_args!("{time:?} is outside the range of a {unit}")))
}

/// The counts of a unit of `tick` nanoseconds that `T` holds.
pub(super) const fn range<T: Nanos>(tick: i128) -> RangeInclusive<i64> {
    let first = T::SECONDS.0 as i128 * NANOS / tick;
    let last = (T::SECONDS.1 as i128 * NANOS + NANOS - 1) / tick;
    let first = if first < i64::MIN as i128 { i64::MIN } else { first as i64 };
    first..=if last > i64::MAX as i128 { i64::MAX } else { last as i64 }
}

pub(super) fn out_of_range<T>(value: impl Debug) -> Error {
    Error::invalid(format_args!("{value:?} is outside the range of {}", std::any::type_name::<T>()))
}

macro_rules! in_units {
    ($rust:ty: $($wire:ident $tick:literal),*) => {$(
        impl crate::adapter::Convert<crate::logical::$wire> for $rust {
            const RANGE: std::ops::RangeInclusive<i64> = super::clock::range::<Self>($tick);

            fn to_avro(&self) -> crate::Result<crate::logical::$wire> {
                let unit = avro_idl::LogicalType::$wire.keyword();
                super::clock::ticks(self, $tick, unit).map(crate::logical::$wire)
            }

            fn from_avro(value: crate::logical::$wire) -> crate::Result<Self> {
                super::clock::Nanos::from_nanos(i128::from(value.0) * $tick)
                    .ok_or_else(|| super::clock::out_of_range::<Self>(value))
            }
        }
    )*};
}
#[cfg(any(feature = "chrono", feature = "jiff"))]
pub(super) use in_units;

in_units!(SystemTime: TimestampMillis 1_000_000, TimestampMicros 1_000, TimestampNanos 1);

impl Nanos for SystemTime {
    const SECONDS: (i64, i64) = cfg_select! {
        // From 1601, in 63 bits of 100 ns.
        windows => (-11_644_473_600, 910_692_730_084),
        _ => (i64::MIN, i64::MAX),
    };

    fn nanos(&self) -> Option<i128> {
        match self.duration_since(Self::UNIX_EPOCH) {
            Ok(after) => after.as_nanos().try_into().ok(),
            Err(before) => 0_i128.checked_sub_unsigned(before.duration().as_nanos()),
        }
    }

    fn from_nanos(nanos: i128) -> Option<Self> {
        let span =
            Duration::new((nanos.abs() / NANOS).try_into().ok()?, (nanos.abs() % NANOS) as u32);
        if nanos < 0 {
            Self::UNIX_EPOCH.checked_sub(span)
        } else {
            Self::UNIX_EPOCH.checked_add(span)
        }
    }
}
