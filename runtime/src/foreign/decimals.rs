//! rust_decimal and bigdecimal. A digit that does not fit is an error.

use crate::Result;
use crate::adapter::Convert;
use crate::logical::Decimal;

#[cfg(feature = "rust_decimal")]
impl<const PRECISION: u32, const SCALE: u32> Convert<Decimal<PRECISION, SCALE>>
    for rust_decimal::Decimal
{
    const DECIMAL_SIZE: Option<(u32, u32)> = Some((96, Self::MAX_SCALE));

    #[inline]
    fn to_avro(&self) -> Result<Decimal<PRECISION, SCALE>> {
        Decimal::rescaled(Some(self.mantissa()), self.scale().into(), || Ok(self.to_string()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_avro(number: Decimal<PRECISION, SCALE>) -> Result<Self> {
        let direct =
            number.unscaled().filter(|it| it.unsigned_abs() >> 96 == 0 && SCALE <= Self::MAX_SCALE);
        let (signed, scale) = match direct {
            Some(signed) => (signed, SCALE),
            None => trimmed(number)?,
        };
        let [low, middle, high] = [0, 32, 64].map(|bit| (signed.unsigned_abs() >> bit) as u32);
        Ok(Self::from_parts(low, middle, high, signed < 0, scale))
    }
}

/// A number may yet fit without the zeros at the end of its fraction. Gives its digits and scale.
#[cfg(feature = "rust_decimal")]
#[cold]
#[inline(never)]
fn trimmed<const PRECISION: u32, const SCALE: u32>(
    number: Decimal<PRECISION, SCALE>,
) -> Result<(i128, u32)> {
    let text = (SCALE > 0 && number.as_be_bytes().len() < 100).then(|| number.to_string());
    let digits = text.as_deref().map(|text| text.trim_end_matches('0').trim_end_matches('.'));
    let parsed = digits.and_then(|digits| rust_decimal::Decimal::from_str_exact(digits).ok());
    parsed.map(|it| (it.mantissa(), it.scale())).ok_or_else(|| {
        crate::Error::invalid("the number has more digits than a rust_decimal::Decimal holds")
    })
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
            let text = || Ok(format!("{digits}e{}", -i128::from(scale)));
            Decimal::rescaled(i128::try_from(&*digits).ok(), scale, text)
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
