//! Logical types as readable text.

use std::fmt::Display;
use std::io::Write;
use std::ops::Range;
use std::str::FromStr;

use avro_idl::LogicalType;

use crate::logical::{self, DecimalText, Duration, Uuid, *};
use crate::schema::Node;
use crate::{Decode, Encode, Encoder, Error, Result, Source};

/// Calls `$function` with the Rust type of a logical type that is not on a fixed.
macro_rules! with_type {
    ($logical:expr, $function:ident $arguments:tt, $otherwise:expr) => {
        match $logical {
            LogicalType::Date => $function::<Date> $arguments,
            LogicalType::TimeMillis => $function::<TimeMillis> $arguments,
            LogicalType::TimeMicros => $function::<TimeMicros> $arguments,
            LogicalType::TimestampMillis => $function::<TimestampMillis> $arguments,
            LogicalType::TimestampMicros => $function::<TimestampMicros> $arguments,
            LogicalType::TimestampNanos => $function::<TimestampNanos> $arguments,
            LogicalType::LocalTimestampMillis => $function::<LocalTimestampMillis> $arguments,
            LogicalType::LocalTimestampMicros => $function::<LocalTimestampMicros> $arguments,
            LogicalType::LocalTimestampNanos => $function::<LocalTimestampNanos> $arguments,
            _ => $otherwise,
        }
    };
}

/// For text that needs no escapes.
fn quote(value: impl Display, out: &mut Vec<u8>) -> Result<()> {
    Ok(write!(out, "\"{value}\"")?)
}

/// Writes the value in quotes. A UUID on a string is printed as any string is, and not here.
pub(crate) fn print<'de, S: Source<'de>>(
    logical: LogicalType,
    node: &Node,
    source: &mut S,
    out: &mut Vec<u8>,
) -> Result<()> {
    fn time<'de, T: Decode<'de> + Display>(
        source: &mut impl Source<'de>,
        out: &mut Vec<u8>,
    ) -> Result<()> {
        quote(T::decode(source)?, out)
    }
    let input = &mut source.decoder().input;
    match (logical, node) {
        (LogicalType::Decimal { scale, .. }, Node::Fixed(_, size)) => {
            quote(DecimalText::new(input.take(*size)?, scale.into())?, out)
        }
        (LogicalType::Decimal { scale, .. }, _) => {
            quote(DecimalText::new(input.bytes()?, scale.into())?, out)
        }
        (LogicalType::BigDecimal, _) => {
            let number = BigDecimal::decode(source)?;
            quote(DecimalText::new(number.as_be_bytes(), number.scale().into())?, out)
        }
        (LogicalType::Uuid, Node::Fixed(..)) => quote(Uuid::from(*input.array::<16>()?), out),
        (LogicalType::Duration, _) => quote(Duration::from(*input.array()?), out),
        _ => with_type!(logical, time(source, out), Ok(())),
    }
}

/// `size` is that of the fixed that carries it, if one does.
pub(super) fn parse(
    logical: LogicalType,
    size: Option<usize>,
    text: &str,
    out: &mut Encoder<'_>,
) -> Result<()> {
    fn time<T: Encode + FromStr<Err = Error>>(text: &str, out: &mut Encoder<'_>) -> Result<()> {
        text.parse::<T>()?.encode(out)
    }
    match (logical, size) {
        (LogicalType::Decimal { precision, scale }, _) => {
            logical::encode_decimal(text, precision, scale, size, out)
        }
        (LogicalType::BigDecimal, _) => text.parse::<BigDecimal>()?.encode(out),
        (LogicalType::Uuid, Some(_)) => out.raw(&<[u8; 16]>::from(text.parse::<Uuid>()?)),
        (LogicalType::Uuid, _) => text.parse::<Uuid>()?.encode(out),
        (LogicalType::Duration, _) => out.raw(&<[u8; 12]>::from(text.parse::<Duration>()?)),
        _ => with_type!(logical, time(text, out), Ok(())),
    }
}

/// Refuses a number that is more likely to count another unit, or to be a date in digits.
pub(super) fn check_unit(logical: LogicalType, count: i128) -> Result<()> {
    use LogicalType::*;
    /// The years 1980 to 2286. No count of seconds, or of a unit a thousand times finer, is in it.
    const LIKELY_MILLIS: Range<i128> = 315_532_800_000..10_000_000_000_000;
    /// The years 1 to 9999.
    const LIKELY_DAYS: Range<i128> = -719_162..2_932_897;
    let is_likely = match logical {
        Date => LIKELY_DAYS.contains(&count),
        TimeMillis => (0..=86_400_000).contains(&count),
        TimeMicros => (0..=86_400_000_000).contains(&count),
        TimestampMillis | LocalTimestampMillis => LIKELY_MILLIS.contains(&count),
        TimestampMicros | LocalTimestampMicros => LIKELY_MILLIS.contains(&(count / 1_000)),
        _ => LIKELY_MILLIS.contains(&(count / 1_000_000)),
    };
    if is_likely || count == 0 {
        return Ok(());
    }
    Err(Error::invalid(format_args!(
        "{count} seems to count another unit than that of {logical}; write it in ISO 8601, or if \
         it is right, set --epoch-numbers"
    )))
}
