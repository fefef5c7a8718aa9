//! Numbers in their usual spelling, which need no general parser.

const MOST_DIGITS: usize = 19;

static POWERS_OF_TEN: [u64; MOST_DIGITS + 1] = {
    let (mut powers, mut index) = ([1; MOST_DIGITS + 1], 1);
    while index <= MOST_DIGITS {
        powers[index] = 10 * powers[index - 1];
        index += 1;
    }
    powers
};

/// A number that has only digits, and perhaps a minus sign before them and a point among them.
#[derive(Clone, Copy)]
pub(super) struct Digits {
    /// All of them, as one whole number.
    pub(super) value: u64,
    /// How many follow the point.
    pub(super) places: usize,
    is_negative: bool,
}

impl Digits {
    /// Gives none for any other spelling.
    #[inline(always)]
    pub(super) fn of(text: &[u8]) -> Option<Self> {
        Self::read::<true>(text)
    }

    /// The same as [`long`](Self::long), but quicker, since it looks for no point.
    #[inline(always)]
    pub(super) fn whole(text: &[u8]) -> Option<i64> {
        Self::read::<false>(text)?.long()
    }

    #[inline(always)]
    fn read<const TAKES_POINT: bool>(text: &[u8]) -> Option<Self> {
        let (is_negative, text) = match text {
            [b'-', rest @ ..] => (true, rest),
            _ => (false, text),
        };
        let (mut value, mut places) = (0_u64, 0);
        for (index, &byte) in text.iter().enumerate() {
            let digit = u64::from(byte).wrapping_sub(b'0'.into());
            if digit < 10 {
                value = value.wrapping_mul(10).wrapping_add(digit);
            } else if TAKES_POINT && byte == b'.' && places == 0 && index > 0 {
                places = Some(text.len() - 1 - index).filter(|&after| after > 0)?;
            } else {
                return None;
            }
        }
        let count = text.len() - usize::from(places > 0);
        (1..=MOST_DIGITS).contains(&count).then_some(Self { value, places, is_negative })
    }

    #[inline(always)]
    pub(super) fn long(self) -> Option<i64> {
        let number = i64::try_from(self.value).ok().filter(|_| self.places == 0)?;
        Some(if self.is_negative { -number } else { number })
    }

    /// Both numbers are exact in the type, so their quotient is rounded correctly.
    #[inline(always)]
    pub(super) fn double(self) -> Option<f64> {
        let number = (self.value < 1 << 53).then_some(self.value as i64 as f64)?;
        Some(
            if self.is_negative { -number } else { number }
                / POWERS_OF_TEN[self.places] as i64 as f64,
        )
    }

    #[inline(always)]
    pub(super) fn float(self) -> Option<f32> {
        let number =
            (self.value < 1 << 24 && self.places <= 10).then_some(self.value as i32 as f32)?;
        Some(
            if self.is_negative { -number } else { number }
                / POWERS_OF_TEN[self.places] as i64 as f32,
        )
    }

    /// Whether it is sure that the nearest double, rounded to as many places, has these digits.
    #[inline]
    pub(super) fn survives_as_double(self) -> bool {
        if self.value < POWERS_OF_TEN[15] || self.value >= POWERS_OF_TEN[17] {
            return self.value < POWERS_OF_TEN[15];
        }
        // Apart from a power of two, the number is `value / fives`. Times `2^shift` it has 53 bits
        // before the point, so the doubles around it are the whole numbers.
        let fives = POWERS_OF_TEN[self.places] >> self.places;
        let Some(shift) = (52 + fives.ilog2()).checked_sub(self.value.ilog2()) else {
            return false;
        };
        let (value, fives) = (u128::from(self.value), u128::from(fives));
        let shift = shift + u32::from(value << shift < fives << 52);
        let over = (value << shift) % fives;
        2 * over.min(fives - over) < 1 << shift
    }
}
