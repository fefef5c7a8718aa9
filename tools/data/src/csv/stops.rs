//! Finds delimiters, quotes and line ends 64 bytes at a time. Most cells are too short for memchr.

use wide::u8x16;

/// The places of those bytes in a text, in order. Past its end, every place is one.
#[derive(Clone, Copy)]
pub(super) struct Stops {
    /// A bit for each that is still to come among the 64 bytes before `window_end`.
    bits: u64,
    window_end: usize,
}

impl Stops {
    pub(super) fn starting_at(start: usize) -> Self {
        Self { bits: 0, window_end: start }
    }

    #[inline(always)]
    pub(super) fn next(&mut self, text: &[u8], delimiter: u8) -> usize {
        while self.bits == 0 {
            let rest = text.get(self.window_end..).unwrap_or_default();
            self.bits = match rest.first_chunk() {
                Some(window) => search(window, delimiter),
                None => search_last(rest, delimiter),
            };
            self.window_end += 64;
        }
        let place = self.window_end - 64 + self.bits.trailing_zeros() as usize;
        self.bits &= self.bits - 1;
        place
    }
}

#[inline(always)]
fn search(window: &[u8; 64], delimiter: u8) -> u64 {
    window.as_chunks().0.iter().rev().fold(0, |bits, &sixteen| {
        let is = |byte| u8x16::from(sixteen).simd_eq(u8x16::splat(byte));
        bits << 16 | u64::from((is(delimiter) | is(b'"') | is(b'\n') | is(b'\r')).to_bitmask())
    })
}

#[cold]
#[inline(never)]
fn search_last(rest: &[u8], delimiter: u8) -> u64 {
    let mut window = [b'\n'; 64];
    window[..rest.len()].copy_from_slice(rest);
    search(&window, delimiter)
}
