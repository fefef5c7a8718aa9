//! The numbers of `java.util.Random`, whose algorithm its documentation fixes.

const MULTIPLIER: u64 = 0x5_DEEC_E66D;
const STATE_BITS: u32 = 48;

#[derive(Clone, Debug)]
pub(super) struct Dice(u64);

impl Dice {
    pub(super) fn new(seed: i64) -> Self {
        Self(seed as u64 ^ MULTIPLIER)
    }

    pub(super) fn bits(&mut self, count: u32) -> u32 {
        self.0 = self.0.wrapping_mul(MULTIPLIER).wrapping_add(11) % (1 << STATE_BITS);
        (self.0 >> (STATE_BITS - count)) as u32
    }

    /// `bound` is from 1 to `i32::MAX`.
    #[inline]
    pub(super) fn below(&mut self, bound: usize) -> usize {
        let bound = bound as u32;
        if bound.is_power_of_two() {
            return ((u64::from(bound) * u64::from(self.bits(31))) >> 31) as usize;
        }
        loop {
            let drawn = self.bits(31);
            // The last, incomplete run of remainders would favour the small ones.
            if drawn - drawn % bound + bound <= 1 << 31 {
                return (drawn % bound) as usize;
            }
        }
    }

    pub(super) fn int(&mut self) -> i32 {
        self.bits(32) as i32
    }

    pub(super) fn long(&mut self) -> i64 {
        (i64::from(self.int()) << 32).wrapping_add(self.int().into())
    }

    pub(super) fn float(&mut self) -> f32 {
        self.bits(24) as f32 / (1 << 24) as f32
    }

    pub(super) fn double(&mut self) -> f64 {
        (u64::from(self.bits(26)) << 27 | u64::from(self.bits(27))) as f64 / (1_u64 << 53) as f64
    }

    pub(super) fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        for chunk in bytes.chunks_mut(4) {
            chunk.copy_from_slice(&self.int().to_le_bytes()[..chunk.len()]);
        }
        bytes
    }
}
