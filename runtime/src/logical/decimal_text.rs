//! Decimals to and from text.

use std::fmt;

use num_bigint::BigInt;

use super::unscaled::{Unscaled, minimal};
use crate::{Encoder, Error, Result};

/// Parsing takes quadratic time, so text past this many digits is refused.
const MAX_DIGITS: usize = 10_000;

/// A number in text, such as `-12.50` or `1.2e3`: its digits over ten to the power `scale`.
pub(super) struct Written {
    is_negative: bool,
    /// With no leading zeros, so none at all for zero.
    digits: String,
    pub(super) scale: i64,
}

impl Written {
    pub(super) fn parse(text: &str) -> Result<Self> {
        let unsigned = text.trim_prefix(['+', '-']);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        if digits.len() > MAX_DIGITS {
            return Err(too_many_digits());
        }
        match exponent
            .parse::<i64>()
            .ok()
            .and_then(|exponent| (fraction.len() as i64).checked_sub(exponent))
        {
            Some(scale)
                if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) =>
            {
                let digits = digits.trim_start_matches('0').to_owned();
                Ok(Self { is_negative: text.starts_with('-'), digits, scale })
            }
            _ => Err(Error::invalid(format_args!("{text:.60} is not a decimal number"))),
        }
    }

    /// The same number at another scale, unless it would lose a digit or need too many.
    pub(super) fn fit(text: &str, precision: u32, scale: u32) -> Result<Unscaled> {
        if let Some(small) = Self::fit_short(text, precision, scale) {
            return Ok(Unscaled::from_i128(small.into()));
        }
        let mut number = Self::parse(text)?;
        if number.digits.is_empty() {
            return Ok(Unscaled::default());
        }
        let length = (number.digits.len() as i64 + i64::from(scale)).saturating_sub(number.scale);
        let significant = number.digits.trim_end_matches('0').len();
        if length < significant as i64 {
            return Err(Error::invalid(format_args!(
                "{text:.60} has more than {scale} digits after the point"
            )));
        }
        if length > precision.into() {
            return Err(Error::invalid(format_args!(
                "{text:.60} does not fit in decimal({precision}, {scale})"
            )));
        }
        if length > MAX_DIGITS as i64 {
            return Err(too_many_digits());
        }
        number.digits.truncate(significant);
        number.digits.extend(std::iter::repeat_n('0', length as usize - significant));
        Ok(number.unscaled())
    }

    /// The usual case of [`fit`](Self::fit), which needs no allocation.
    fn fit_short(text: &str, precision: u32, scale: u32) -> Option<i64> {
        let unsigned = text.trim_prefix('-');
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        let digits = whole.bytes().chain(fraction.bytes()).try_fold(0_i64, |number, byte| {
            number.checked_mul(10)?.checked_add(char::from(byte).to_digit(10)?.into())
        })?;
        let zeros = scale.checked_sub(fraction.len().try_into().ok()?)?;
        let number = digits.checked_mul(10_i64.checked_pow(zeros)?)?;
        let fits = number.checked_ilog10().is_none_or(|magnitude| magnitude < precision);
        (fits && !whole.is_empty()).then_some(if unsigned.len() < text.len() {
            -number
        } else {
            number
        })
    }

    pub(super) fn unscaled(&self) -> Unscaled {
        let sign = if self.is_negative { -1 } else { 1 };
        match self.digits.parse::<i128>() {
            Ok(small) => Unscaled::from_i128(small * sign),
            Err(_) => {
                let big = self.digits.parse::<BigInt>().unwrap_or_default();
                Unscaled::new(&(big * sign).to_signed_bytes_be())
            }
        }
    }
}

fn too_many_digits() -> Error {
    Error::over_limit(format_args!("a decimal in text has more than {MAX_DIGITS} digits"))
}

/// Displays an unscaled integer's bytes at some scale.
pub(crate) struct DecimalText(Unscaled, i64);

impl DecimalText {
    /// Printing takes more than linear time too, so it has the same limit as parsing.
    pub(crate) fn new(bytes: &[u8], scale: i64) -> Result<Self> {
        let bytes = minimal(bytes);
        if bytes.len() > MAX_DIGITS * 5 / 12 {
            Err(too_many_digits())
        } else {
            Ok(Self(Unscaled::new(bytes), scale))
        }
    }
}

impl fmt::Display for DecimalText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.write(self.1, f)
    }
}

/// Writes a number in text as a decimal on bytes, or on a fixed of `size`.
pub(crate) fn encode_decimal(
    text: &str,
    precision: u32,
    scale: u32,
    size: Option<usize>,
    out: &mut Encoder<'_>,
) -> Result<()> {
    let number = Written::fit(text, precision, scale)?;
    let Some(size) = size else { return crate::Encode::encode(number.bytes(), out) };
    let mut bytes = vec![0; size];
    number
        .fill(&mut bytes)
        .ok_or_else(|| Error::invalid(format_args!("{text:.60} does not fit in {size} bytes")))?;
    out.output.raw(&bytes);
    Ok(())
}
