//! The integer inside a decimal, of any size.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use num_bigint::BigInt;

use crate::binary::Decoder;
use crate::{Encoder, Result};

/// Big-endian two's complement, kept as it was read. Padding makes no difference to comparisons.
///
/// The tag and the length fill eight bytes. With a gap, copying a new value would stall the processor.
#[derive(Clone)]
#[repr(u32)]
pub(super) enum Unscaled {
    /// The last so many of these bytes, at least one. Those before them extend the sign.
    Inline(u32, Aligned),
    Heap(Box<[u8]>),
}

#[derive(Clone, Copy)]
#[repr(align(8))]
pub(super) struct Aligned([u8; 16]);

impl Unscaled {
    pub(super) fn new(bytes: &[u8]) -> Self {
        let mut inline = [if bytes.first() >= Some(&0x80) { 0xff } else { 0 }; 16];
        let Some(start) = inline.len().checked_sub(bytes.len()) else {
            return Self::Heap(bytes.into());
        };
        inline[start..].copy_from_slice(bytes);
        // Java cannot read zero as no bytes.
        Self::Inline(bytes.len().max(1) as u32, Aligned(inline))
    }

    #[inline]
    pub(super) fn from_i128(value: i128) -> Self {
        let bits = 129 - (value ^ value >> 127).leading_zeros();
        Self::Inline(bits.div_ceil(8), Aligned(value.to_be_bytes()))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn decode(decoder: &mut Decoder<'_>) -> Result<Self> {
        let stored = decoder.text_to_copy()?;
        Ok(match stored.to_number() {
            Some(number) => Self::Inline(stored.len() as u32, Aligned(number.to_be_bytes())),
            None => Self::new(stored.bytes()),
        })
    }

    #[inline]
    pub(super) fn encode(&self, out: &mut Encoder<'_>) {
        match self {
            Self::Inline(length, Aligned(bytes)) => {
                out.output.number_bytes(i128::from_be_bytes(*bytes), *length as u8)
            }
            Self::Heap(bytes) => out.output.bytes(bytes),
        }
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Inline(length, Aligned(bytes)) => &bytes[bytes.len() - *length as usize..],
            Self::Heap(bytes) => bytes,
        }
    }

    /// Fills `out` with the same number, sign-extended, if it fits.
    pub(super) fn fill(&self, out: &mut [u8]) -> Option<()> {
        let bytes = minimal(self.bytes());
        let (padding, rest) = out.split_at_mut(out.len().checked_sub(bytes.len())?);
        padding.fill(if bytes[0] >= 0x80 { 0xff } else { 0 });
        rest.copy_from_slice(bytes);
        Some(())
    }

    #[inline]
    pub(super) fn to_i128(&self) -> Option<i128> {
        match self {
            Self::Inline(_, Aligned(bytes)) => Some(i128::from_be_bytes(*bytes)),
            Self::Heap(bytes) => long_to_i128(bytes),
        }
    }

    fn to_big(&self) -> BigInt {
        BigInt::from_signed_bytes_be(self.bytes())
    }

    /// Writes the number divided by ten to the power `scale`, exactly.
    pub(super) fn write(&self, scale: i64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut buffer, big);
        let text = match self.to_i128() {
            Some(small) => {
                buffer = fmt::NumBuffer::new();
                small.format_into(&mut buffer)
            }
            None => {
                big = self.to_big().to_string();
                &big
            }
        };
        let digits = text.trim_start_matches('-');
        let number = match usize::try_from(scale) {
            Ok(0) => digits.to_owned(),
            Ok(scale) if scale < digits.len() => {
                let (whole, fraction) = digits.split_at(digits.len() - scale);
                [whole, ".", fraction].concat()
            }
            Ok(scale @ ..=1000) => format!("0.{digits:0>scale$}"),
            _ => format!("{digits}E{}", -scale),
        };
        f.pad_integral(digits.len() == text.len(), "", &number)
    }
}

#[cold]
fn long_to_i128(bytes: &[u8]) -> Option<i128> {
    match Unscaled::new(minimal(bytes)) {
        Unscaled::Inline(_, Aligned(bytes)) => Some(i128::from_be_bytes(bytes)),
        Unscaled::Heap(_) => None,
    }
}

/// The shortest bytes that mean the same number. No bytes at all mean zero.
pub(super) fn minimal(mut bytes: &[u8]) -> &[u8] {
    while let [0x00, 0..=0x7f, ..] | [0xff, 0x80..=0xff, ..] = bytes {
        bytes = &bytes[1..];
    }
    if bytes.is_empty() { &[0] } else { bytes }
}

impl Default for Unscaled {
    fn default() -> Self {
        Self::new(&[0])
    }
}

impl PartialEq for Unscaled {
    fn eq(&self, other: &Self) -> bool {
        minimal(self.bytes()) == minimal(other.bytes())
    }
}

impl Eq for Unscaled {}

impl Hash for Unscaled {
    fn hash<H: Hasher>(&self, state: &mut H) {
        minimal(self.bytes()).hash(state);
    }
}

impl Ord for Unscaled {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.to_i128(), other.to_i128()) {
            (Some(ours), Some(theirs)) => ours.cmp(&theirs),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Unscaled {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
