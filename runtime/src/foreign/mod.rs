//! Other crates' types, and the standard library's, as Avro's.

#[cfg(feature = "chrono")]
mod chrono;
mod clock;
#[cfg(any(feature = "rust_decimal", feature = "bigdecimal"))]
mod decimals;
#[cfg(feature = "jiff")]
mod jiff;
#[cfg(feature = "serde")]
mod serde;

use crate::Result;
use crate::adapter::Convert;
use crate::logical::{self, Decimal, Uuid};

/// Gives a type the schema and encoding of the one that it converts to.
#[cfg(any(feature = "bigdecimal", feature = "chrono", feature = "jiff", feature = "uuid"))]
macro_rules! written_as {
    ($rust:ty => $wire:ty) => {
        crate::impls::schema_of! { <> $rust where [] => <crate::adapter::As<$wire> as crate::adapter::Adapter<$rust>>::Schema; }

        impl crate::Encode for $rust {
            fn encode(&self, out: &mut crate::Encoder<'_>) -> Result<()> {
                Convert::<$wire>::to_avro(self)?.encode(out)
            }
        }

        impl<'de> crate::Decode<'de> for $rust {
            fn decode<S: crate::Source<'de>>(source: &mut S) -> Result<Self> {
                Self::from_avro(<$wire>::decode(source)?)
            }
        }
    };
}
#[cfg(any(feature = "bigdecimal", feature = "chrono", feature = "jiff"))]
use written_as;

macro_rules! bare_number {
    ($($rust:ty: $($wire:ident),*;)*) => {$($(
        impl Convert<logical::$wire> for $rust {
            #[inline]
            fn to_avro(&self) -> Result<logical::$wire> {
                Ok(logical::$wire(*self))
            }

            #[inline]
            fn from_avro(value: logical::$wire) -> Result<Self> {
                Ok(value.0)
            }
        }
    )*)*};
}

bare_number! {
    i32: Date, TimeMillis;
    i64: TimeMicros, TimestampMillis, TimestampMicros, TimestampNanos;
    i64: LocalTimestampMillis, LocalTimestampMicros, LocalTimestampNanos;
}

impl Convert<Uuid> for String {
    fn to_avro(&self) -> Result<Uuid> {
        self.parse()
    }

    fn from_avro(uuid: Uuid) -> Result<Self> {
        Ok(uuid.as_str().into())
    }
}

impl<const PRECISION: u32, const SCALE: u32> Convert<Decimal<PRECISION, SCALE>> for Vec<u8> {
    fn to_avro(&self) -> Result<Decimal<PRECISION, SCALE>> {
        let digits = Decimal::<PRECISION, SCALE>::from_be_bytes(self).unscaled();
        let text = || logical::DecimalText::new(self, SCALE.into()).map(|it| it.to_string());
        Decimal::rescaled(digits, SCALE.into(), text)
    }

    fn from_avro(number: Decimal<PRECISION, SCALE>) -> Result<Self> {
        Ok(number.as_be_bytes().into())
    }
}

#[cfg(feature = "uuid")]
impl Convert<Uuid> for uuid::Uuid {
    fn to_avro(&self) -> Result<Uuid> {
        Ok(self.as_u128().into())
    }

    fn from_avro(uuid: Uuid) -> Result<Self> {
        Ok(Self::from_u128(uuid.into()))
    }
}

#[cfg(feature = "uuid")]
written_as!(uuid::Uuid => Uuid);

/// Gives a type the schema and encoding of the string or bytes that it holds.
#[cfg(any(feature = "bytes", feature = "compact_str"))]
macro_rules! holding {
    ($rust:ty => $content:ty, |$decoder:ident| $read:expr) => {
        crate::impls::schema_of! { <> $rust where [] => $content; }

        impl crate::Encode for $rust {
            #[inline]
            fn encode(&self, out: &mut crate::Encoder<'_>) -> Result<()> {
                <$content>::encode(self, out)
            }
        }

        impl<'de> crate::Decode<'de> for $rust {
            #[inline]
            fn decode<S: crate::Source<'de>>(source: &mut S) -> Result<Self> {
                let $decoder = source.decoder();
                $read
            }
        }
    };
}

#[cfg(feature = "bytes")]
holding!(bytes::Bytes => [u8], |decoder| decoder.bytes_to_copy().map(Self::copy_from_slice));
#[cfg(feature = "compact_str")]
holding!(compact_str::CompactString => str, |decoder| decoder.text_to_copy()?.to_str().map(Self::from));
