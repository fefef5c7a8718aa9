//! rust_decimal and bigdecimal. A digit that does not fit is an error.

use crate::Result;
use crate::adapter::Convert;
use crate::logical::Decimal;

#[cfg(feature = "rust_decimal")]
impl<const PRECISION: u32, const SCALE: u32> Convert<Decimal<PRECISION, SCALE>>
    for rust_decimal::Decimal
{
    fn to_avro(&self) -> Result<Decimal<PRECISION, SCALE>> {
        let factor = SCALE.checked_sub(self.scale()).and_then(|zeros| 10_i128.checked_pow(zeros));
        let unscaled = factor.and_then(|factor| self.mantissa().checked_mul(factor));
        // Text is the slow way, which also words the error.
        unscaled
            .and_then(|it| Decimal::from_unscaled(it).ok())
            .map_or_else(|| self.to_string().parse(), Ok)
    }

    fn from_avro(number: Decimal<PRECISION, SCALE>) -> Result<Self> {
        let direct =
            number.unscaled().and_then(|it| Self::try_from_i128_with_scale(it, SCALE).ok());
        // It may yet fit without the zeros at the end of its fraction.
        let trimmed = || {
            let is_short = SCALE > 0 && number.as_be_bytes().len() < 100;
            let text = is_short.then(|| number.to_string())?;
            Self::from_str_exact(text.trim_end_matches('0').trim_end_matches('.')).ok()
        };
        direct.or_else(trimmed).ok_or_else(|| {
            crate::Error::invalid("the number has more digits than a rust_decimal::Decimal holds")
        })
    }
}

#[cfg(feature = "bigdecimal")]
mod big {
    use bigdecimal::BigDecimal;
    use bigdecimal::num_bigint::BigInt;

    use super::{Convert, Decimal, Result};
    use crate::{Error, logical};

    impl<const PRECISION: u32, const SCALE: u32> Convert<Decimal<PRECISION, SCALE>> for BigDecimal {
        fn to_avro(&self) -> Result<Decimal<PRECISION, SCALE>> {
            let (digits, scale) = self.as_bigint_and_scale();
            let unscaled = i128::try_from(&*digits).ok().filter(|_| scale == i64::from(SCALE));
            let direct = unscaled.and_then(|it| Decimal::from_unscaled(it).ok());
            direct.map_or_else(|| format!("{digits}e{}", -i128::from(scale)).parse(), Ok)
        }

        fn from_avro(number: Decimal<PRECISION, SCALE>) -> Result<Self> {
            Ok(Self::new(BigInt::from_signed_bytes_be(number.as_be_bytes()), SCALE.into()))
        }
    }

    impl Convert<logical::BigDecimal> for BigDecimal {
        fn to_avro(&self) -> Result<logical::BigDecimal> {
            let (digits, scale) = self.as_bigint_and_scale();
            let scale = scale.try_into().map_err(|_| {
                Error::invalid(format_args!("the scale {scale} does not fit in an int"))
            })?;
            Ok(logical::BigDecimal::from_be_bytes(&digits.to_signed_bytes_be(), scale))
        }

        fn from_avro(number: logical::BigDecimal) -> Result<Self> {
            Ok(Self::new(BigInt::from_signed_bytes_be(number.as_be_bytes()), number.scale().into()))
        }
    }

    crate::foreign::written_as!(BigDecimal => logical::BigDecimal);
}
