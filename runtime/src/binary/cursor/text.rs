//! Checks and copies strings.

use std::ptr;

use super::{Input, TOP_BITS};
use crate::{Error, Result};

impl<'de> Input<'de> {
    /// Up to 16 bytes that were just taken, as a number. Reading them through a fixed window
    /// spares the branches on their length, which no processor can predict.
    #[inline]
    fn short(&self, length: usize) -> Option<u128> {
        let last_window = self.all().len().checked_sub(SHORT)?;
        let offset = (self.all().len() - self.remaining()).checked_sub(length)?;
        let (mask, window) = (SHORT_MASKS.get(length)?, offset.min(last_window));
        let bytes = u128::from_le_bytes(*self.all()[window..].first_chunk()?);
        Some(bytes.wrapping_shr(8 * (offset - window) as u32) & mask)
    }

    #[inline]
    pub(crate) fn text(&mut self) -> Result<Text<'de>> {
        let bytes = self.bytes()?;
        let short = self.short(bytes.len());
        let is_short_ascii =
            short.is_some_and(|short| (short as u64 | (short >> 64) as u64) & TOP_BITS == 0);
        if !is_short_ascii && !is_utf8(bytes) {
            return Err(not_utf8(bytes));
        }
        // SAFETY: just checked.
        Ok(Text { text: unsafe { std::str::from_utf8_unchecked(bytes) }, short })
    }

    #[inline]
    pub(crate) fn str(&mut self) -> Result<&'de str> {
        self.text().map(|text| text.text)
    }
}

/// The bytes as text, if they are UTF-8.
#[inline]
pub(crate) fn utf8(bytes: &[u8]) -> Option<&str> {
    let is_valid = (bytes.len() < SHORT && bytes.is_ascii()) || is_utf8(bytes);
    // SAFETY: just checked.
    is_valid.then(|| unsafe { std::str::from_utf8_unchecked(bytes) })
}

const SHORT: usize = 16;
/// Text up to this length is covered by a fixed number of overlapping pieces.
const MEDIUM: usize = 8 * SHORT;

/// By length, the bits that short text takes up.
static SHORT_MASKS: [u128; SHORT + 1] = {
    let mut masks = [0; SHORT + 1];
    let mut length = 1;
    while length <= SHORT {
        masks[length] = u128::MAX >> (8 * (SHORT - length));
        length += 1;
    }
    masks
};

/// A string in the input.
#[derive(Clone, Copy)]
pub(crate) struct Text<'de> {
    text: &'de str,
    /// The same bytes, if there are few.
    short: Option<u128>,
}

impl<'de> Text<'de> {
    #[inline]
    pub(crate) fn as_str(&self) -> &'de str {
        self.text
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    #[inline]
    pub(crate) fn to_owned(self) -> String {
        if self.text.is_empty() {
            return String::new();
        }
        let mut owned = String::with_capacity(self.len().max(SHORT));
        // SAFETY: it has that capacity.
        unsafe { self.write_over(&mut owned) };
        owned
    }

    #[inline]
    pub(crate) fn replace(self, place: &mut String) {
        place.clear();
        place.reserve(self.len().max(SHORT));
        // SAFETY: just reserved.
        unsafe { self.write_over(place) };
    }

    /// # Safety
    /// `place` has the capacity for this text, and for at least [`SHORT`] bytes.
    #[inline]
    unsafe fn write_over(self, place: &mut String) {
        // SAFETY: the caller made room, and the first `len` bytes written are the text's UTF-8.
        unsafe {
            let target = place.as_mut_vec().as_mut_ptr();
            match self.short {
                Some(short) => target.cast::<[u8; SHORT]>().write(short.to_le_bytes()),
                None => copy(self.text.as_bytes(), target),
            }
            place.as_mut_vec().set_len(self.len());
        }
    }
}

/// The offsets and bytes of pieces that together cover text of medium length.
#[inline]
fn pieces(bytes: &[u8]) -> Option<impl Iterator<Item = (usize, &[u8; SHORT])>> {
    let last = bytes.len().checked_sub(SHORT).filter(|_| bytes.len() <= MEDIUM)?;
    Some((0..MEDIUM / SHORT).map(move |index| {
        let offset = last.min(index * SHORT);
        // SAFETY: `offset + SHORT` is at most the length.
        (offset, unsafe { &*bytes.as_ptr().add(offset).cast() })
    }))
}

#[inline(never)]
fn is_utf8(bytes: &[u8]) -> bool {
    let is_ascii = pieces(bytes).is_some_and(|pieces| {
        let bits = pieces.fold(0, |bits, (_, piece)| bits | u128::from_le_bytes(*piece));
        (bits as u64 | (bits >> 64) as u64) & TOP_BITS == 0
    });
    is_ascii || simdutf8::basic::from_utf8(bytes).is_ok()
}

/// # Safety
/// `target` has room for `bytes`, and lies apart from them.
#[inline(never)]
unsafe fn copy(bytes: &[u8], target: *mut u8) {
    // SAFETY: the caller's promise. Every piece lies within the length of `bytes`.
    unsafe {
        match pieces(bytes) {
            Some(pieces) => {
                pieces.for_each(|(at, piece)| target.add(at).cast::<[u8; SHORT]>().write(*piece))
            }
            None => ptr::copy_nonoverlapping(bytes.as_ptr(), target, bytes.len()),
        }
    }
}

#[cold]
#[inline(never)]
fn not_utf8(bytes: &[u8]) -> Error {
    let valid = bytes.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
    Error::invalid(format_args!("a string is not UTF-8 at its byte {valid}"))
}
