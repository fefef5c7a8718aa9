//! Times as nanoseconds, through which every library's types convert exactly or not at all.

use std::fmt::Debug;
use std::time::{Duration, SystemTime};

use crate::{Error, Result};

pub(super) const NANOS: i128 = 1_000_000_000;

/// Nanoseconds since 1970 or since midnight.
pub(super) trait Nanos: Sized + Debug {
    fn nanos(&self) -> Option<i128>;
    fn from_nanos(nanos: i128) -> Option<Self>;
}

pub(super) fn ticks<N: TryFrom<i128>>(time: &impl Nanos, tick: i128, unit: &str) -> Result<N> {
    let fault = |why| Error::invalid(format_args!("{time:?} {why} a {unit}"));
    match time.nanos() {
        Some(nanos) if nanos % tick != 0 => Err(fault("would have to be rounded to be")),
        nanos => nanos
            .and_then(|nanos| (nanos / tick).try_into().ok())
            .ok_or_else(|| fault("is outside the range of")),
    }
}

pub(super) fn out_of_range<T>(value: impl Debug) -> Error {
    Error::invalid(format_args!("{value:?} is outside the range of {}", std::any::type_name::<T>()))
}

macro_rules! in_units {
    ($rust:ty: $($wire:ident $tick:literal),*) => {$(
        impl crate::adapter::Convert<crate::logical::$wire> for $rust {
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
