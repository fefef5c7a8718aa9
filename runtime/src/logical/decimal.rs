//! Exact decimal numbers.

use std::fmt;
use std::str::FromStr;

use avro_idl::{LogicalType, Type, TypeKind};

use super::annotated;
use super::decimal_text::Written;
use super::unscaled::Unscaled;
use crate::binary::{Decoder, RawSource};
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Decode, Encode, Encoder, Error, Limits, Result, Source};

/// A number of up to `PRECISION` digits, `SCALE` of them after the point. Nothing rounds it.
///
/// It is written as bytes. A generated fixed of logical type `decimal` converts to and from it.
///
/// ```
/// use avro_runtime::logical::Decimal;
///
/// assert_eq!(Decimal::<5, 2>::from_unscaled(-150)?.to_string(), "-1.50");
/// assert!("0.001".parse::<Decimal<5, 2>>().is_err());
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Decimal<const PRECISION: u32, const SCALE: u32>(Unscaled);

impl<const PRECISION: u32, const SCALE: u32> Decimal<PRECISION, SCALE> {
    /// `unscaled` divided by ten to the power `SCALE`. Too many digits are an error.
    #[inline]
    pub fn from_unscaled(unscaled: i128) -> Result<Self> {
        Self::checked(unscaled).ok_or_else(|| {
            Error::invalid(format_args!("{unscaled} has more than {PRECISION} digits"))
        })
    }

    #[inline]
    fn checked(unscaled: i128) -> Option<Self> {
        let fits = const { 10_u128.checked_pow(PRECISION) }
            .is_none_or(|bound| unscaled.unsigned_abs() < bound);
        fits.then(|| Self(Unscaled::from_i128(unscaled)))
    }

    /// From `digits` at any scale. The same number as `text` is the slow way, which also words the error.
    #[inline]
    pub(crate) fn rescaled(
        digits: Option<i128>,
        scale: i64,
        text: impl FnOnce() -> Result<String>,
    ) -> Result<Self> {
        let direct = || match i64::from(SCALE).checked_sub(scale)?.try_into().ok()? {
            0 => Self::checked(digits?),
            zeros => Self::checked(digits?.checked_mul(10_i128.checked_pow(zeros)?)?),
        };
        direct().map_or_else(|| text()?.parse(), Ok)
    }

    /// Its digits as an integer, if they fit.
    #[inline]
    pub fn unscaled(&self) -> Option<i128> {
        self.0.to_i128()
    }

    /// Takes the unscaled integer in big-endian two's complement, of any size, as the wire has it.
    #[inline]
    pub fn from_be_bytes(bytes: &[u8]) -> Self {
        Self(Unscaled::new(bytes))
    }

    /// The unscaled integer in big-endian two's complement.
    #[inline]
    pub fn as_be_bytes(&self) -> &[u8] {
        self.0.bytes()
    }

    /// The unscaled integer, sign-extended to the size of a fixed. It is an error if it is larger.
    pub fn to_fixed<const N: usize>(&self) -> Result<[u8; N]> {
        let mut bytes = [0; N];
        self.0
            .fill(&mut bytes)
            .ok_or_else(|| Error::invalid(format_args!("{self} does not fit in {N} bytes")))?;
        Ok(bytes)
    }
}

impl<const PRECISION: u32, const SCALE: u32> FromStr for Decimal<PRECISION, SCALE> {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Written::fit(text, PRECISION, SCALE).map(Self)
    }
}

impl<const PRECISION: u32, const SCALE: u32> fmt::Display for Decimal<PRECISION, SCALE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(SCALE.into(), f)
    }
}

impl<const PRECISION: u32, const SCALE: u32> fmt::Debug for Decimal<PRECISION, SCALE> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decimal({self})")
    }
}

impl<const PRECISION: u32, const SCALE: u32> AvroSchema for Decimal<PRECISION, SCALE> {
    const SHAPE: Shape =
        Shape::BYTES.meaning(LogicalType::Decimal { precision: PRECISION, scale: SCALE });

    fn describe(_: &mut SchemaBuilder) -> Type {
        const {
            assert!(
                PRECISION > 0 && SCALE <= PRECISION,
                "a decimal needs a precision of at least 1 and at least its scale"
            )
        };
        annotated(TypeKind::Bytes, LogicalType::Decimal { precision: PRECISION, scale: SCALE })
    }
}

impl<const PRECISION: u32, const SCALE: u32> Encode for Decimal<PRECISION, SCALE> {
    #[inline]
    fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
        self.0.encode(out);
        Ok(())
    }
}

impl<'de, const PRECISION: u32, const SCALE: u32> Decode<'de> for Decimal<PRECISION, SCALE> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        Unscaled::decode(source.decoder()).map(Self)
    }
}

/// A decimal that carries its own scale. As in Java, `1.0` and `1.00` are not equal.
///
/// ```
/// let amount: avro_runtime::logical::BigDecimal = "-12.345".parse()?;
/// assert_eq!((amount.unscaled(), amount.scale()), (Some(-12345), 3));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct BigDecimal {
    unscaled: Unscaled,
    scale: i32,
}

impl BigDecimal {
    /// `unscaled` divided by ten to the power `scale`.
    pub fn new(unscaled: i128, scale: i32) -> Self {
        Self { unscaled: Unscaled::from_i128(unscaled), scale }
    }

    /// The same, from an unscaled integer of any size in big-endian two's complement.
    pub fn from_be_bytes(bytes: &[u8], scale: i32) -> Self {
        Self { unscaled: Unscaled::new(bytes), scale }
    }

    /// Its digits as an integer, if they fit.
    pub fn unscaled(&self) -> Option<i128> {
        self.unscaled.to_i128()
    }

    /// The unscaled integer in big-endian two's complement.
    pub fn as_be_bytes(&self) -> &[u8] {
        self.unscaled.bytes()
    }

    /// How many of its digits follow the point.
    pub fn scale(&self) -> i32 {
        self.scale
    }

    /// Reads the content of its bytes: more bytes, and then an int.
    pub(crate) fn from_wire(bytes: &[u8]) -> Result<Self> {
        let read = |decoder: &mut Decoder<'_>| {
            Ok(Self::from_be_bytes(decoder.input.bytes()?, decoder.int()?))
        };
        Decoder::whole(bytes, &Limits::new(), read).map_err(|error| {
            Error::invalid(format_args!("the bytes are not a big-decimal: {error}"))
        })
    }

    pub(crate) fn to_wire(&self) -> Result<Vec<u8>> {
        let mut bytes = crate::to_vec(self.as_be_bytes())?;
        crate::encode_into(&self.scale, &mut bytes)?;
        Ok(bytes)
    }
}

impl FromStr for BigDecimal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = Written::parse(text)?;
        let scale = number.scale.try_into();
        let scale = scale
            .map_err(|_| Error::invalid(format_args!("the exponent of {text:.60} is too large")))?;
        Ok(Self { unscaled: number.unscaled(), scale })
    }
}

impl fmt::Display for BigDecimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.unscaled.write(self.scale.into(), f)
    }
}

impl fmt::Debug for BigDecimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "BigDecimal({self})")
    }
}

impl AvroSchema for BigDecimal {
    const SHAPE: Shape = Shape::BYTES.meaning(LogicalType::BigDecimal);

    fn describe(_: &mut SchemaBuilder) -> Type {
        annotated(TypeKind::Bytes, LogicalType::BigDecimal)
    }
}

impl Encode for BigDecimal {
    fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
        self.to_wire()?.encode(out)
    }
}

impl<'de> Decode<'de> for BigDecimal {
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        Self::from_wire(source.decoder().bytes_to_copy()?)
    }
}
