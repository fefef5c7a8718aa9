//! Checks and copies strings.
//!
//! No processor can predict a branch on a string's length, so short and medium strings are each
//! handled by a fixed number of loads. That work is out of line, which keeps a record's code small.

use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use super::{Input, TOP_BITS};
use crate::{Error, Result};

const SHORT: usize = 16;
const MEDIUM: usize = 12 * SHORT;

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

impl<'de> Input<'de> {
    /// A string whose bytes are not yet checked.
    #[inline]
    pub(crate) fn text(&mut self) -> Result<Text<'de>> {
        Ok(Text { bytes: self.bytes()?, input: self.all() })
    }

    #[inline]
    pub(crate) fn str(&mut self) -> Result<&'de str> {
        self.text()?.to_str()
    }
}

/// The bytes of a string. They lie within `input`, whose other bytes may be read and ignored.
#[derive(Clone, Copy)]
pub(crate) struct Text<'de> {
    bytes: &'de [u8],
    input: &'de [u8],
}

impl<'de> Text<'de> {
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.bytes.len()
    }

    #[inline]
    pub(crate) fn bytes(self) -> &'de [u8] {
        self.bytes
    }

    /// The bytes as a big-endian number, if they are few and that is quick.
    #[inline]
    pub(crate) fn to_number(self) -> Option<i128> {
        let (loaded, before) = window(self.bytes, self.input).filter(|_| !self.bytes.is_empty())?;
        Some(i128::from_be_bytes(*loaded) << (8 * before) >> (8 * (SHORT - self.bytes.len())))
    }

    #[inline]
    pub(crate) fn to_str(self) -> Result<&'de str> {
        if !is_utf8_within(self.bytes, self.input) {
            return Err(not_utf8(self.bytes));
        }
        // SAFETY: just checked.
        Ok(unsafe { std::str::from_utf8_unchecked(self.bytes) })
    }

    #[inline]
    pub(crate) fn to_owned(self) -> Result<String> {
        let Some(start) = new_copy(self.bytes, self.input) else {
            return Err(not_utf8(self.bytes));
        };
        // SAFETY: this is what `new_copy` gives.
        Ok(unsafe { String::from_raw_parts(start.as_ptr(), self.len(), capacity_for(self.len())) })
    }

    /// An error leaves `place` empty.
    #[inline]
    pub(crate) fn replace(self, place: &mut String) -> Result<()> {
        if copy_over(self.bytes, self.input, place) { Ok(()) } else { Err(not_utf8(self.bytes)) }
    }
}

#[inline]
fn capacity_for(length: usize) -> usize {
    if length == 0 { 0 } else { length.max(SHORT) }
}

/// If `bytes` are few, gives sixteen bytes of `input` that hold them, and how many come before.
#[inline]
fn window<'a>(bytes: &[u8], input: &'a [u8]) -> Option<(&'a [u8; SHORT], usize)> {
    if bytes.len() > SHORT || input.len() < SHORT {
        return None;
    }
    let offset = bytes.as_ptr().addr() - input.as_ptr().addr();
    let start = offset.min(input.len() - SHORT);
    // SAFETY: `start + SHORT` is at most the length.
    Some((unsafe { &*input.as_ptr().add(start).cast() }, offset - start))
}

/// If `bytes` are few, gives them as a number.
#[inline]
fn short(bytes: &[u8], input: &[u8]) -> Option<u128> {
    let (loaded, before) = window(bytes, input)?;
    Some(u128::from_le_bytes(*loaded).wrapping_shr(8 * before as u32) & SHORT_MASKS[bytes.len()])
}

/// The offsets and bytes of overlapping pieces that together cover text of medium length.
#[inline]
fn pieces(bytes: &[u8]) -> Option<impl Iterator<Item = (usize, &[u8; SHORT])>> {
    let last = bytes.len().wrapping_sub(SHORT);
    if last > MEDIUM - SHORT {
        return None;
    }
    Some((0..MEDIUM / SHORT).map(move |index| {
        let offset = last.min(index * SHORT);
        // SAFETY: `offset + SHORT` is at most the length.
        (offset, unsafe { &*bytes.as_ptr().add(offset).cast() })
    }))
}

#[inline]
fn is_ascii(bits: u128) -> bool {
    (bits as u64 | (bits >> 64) as u64) & TOP_BITS == 0
}

#[inline(never)]
fn is_utf8_within(bytes: &[u8], input: &[u8]) -> bool {
    /// Sixteen bytes of this, from the right place, have the top bit set on one side of an edge.
    static EDGES: [u8; 3 * SHORT] = {
        let mut edges = [0; 3 * SHORT];
        edges.split_at_mut(SHORT).1.split_at_mut(SHORT).0.copy_from_slice(&[0x80; SHORT]);
        edges
    };
    let is_short_ascii = window(bytes, input).is_some_and(|(loaded, before)| {
        // SAFETY: `before + bytes.len()` is at most `SHORT`, so both lie within the table.
        let edge = |at: usize| unsafe { EDGES.as_ptr().add(at).cast::<u128>().read_unaligned() };
        u128::from_ne_bytes(*loaded) & edge(SHORT - before) & edge(2 * SHORT - before - bytes.len())
            == 0
    });
    is_short_ascii || is_utf8(bytes)
}

#[inline(never)]
fn is_utf8(bytes: &[u8]) -> bool {
    let bits = pieces(bytes)
        .map(|pieces| pieces.fold(0, |bits, (_, piece)| bits | u128::from_le_bytes(*piece)));
    bits.is_some_and(is_ascii) || validate(bytes)
}

/// The library uses vector instructions only from 64 bytes up, so shorter text is padded to that.
#[inline(never)]
fn validate(bytes: &[u8]) -> bool {
    let mut padded = [0; 64];
    let text = match padded.get_mut(..bytes.len()) {
        Some(_) if bytes.len() < SHORT => bytes,
        Some(front) => {
            front.copy_from_slice(bytes);
            &padded
        }
        None => bytes,
    };
    simdutf8::basic::from_utf8(text).is_ok()
}

/// The bytes as text, if they are UTF-8.
#[inline]
pub(crate) fn utf8(bytes: &[u8]) -> Option<&str> {
    let is_valid = (bytes.len() < SHORT && bytes.is_ascii()) || is_utf8(bytes);
    // SAFETY: just checked.
    is_valid.then(|| unsafe { std::str::from_utf8_unchecked(bytes) })
}

/// If `bytes` are UTF-8, gives the start of a string of them, with the capacity of `capacity_for`.
/// A pointer comes back in a register, where a whole string would not.
#[inline(never)]
fn new_copy(bytes: &[u8], input: &[u8]) -> Option<NonNull<u8>> {
    let mut copy = Vec::<u8>::with_capacity(capacity_for(bytes.len()));
    // SAFETY: the vector is new, and has the capacity.
    let is_valid = bytes.is_empty() || unsafe { copy_checked(bytes, input, copy.as_mut_ptr()) };
    is_valid.then(|| NonNull::new(ManuallyDrop::new(copy).as_mut_ptr()))?
}

#[inline(never)]
fn copy_over(bytes: &[u8], input: &[u8], place: &mut String) -> bool {
    place.clear();
    place.reserve(capacity_for(bytes.len()));
    // SAFETY: the capacity was just reserved, and the string takes the bytes only if they are UTF-8.
    unsafe {
        let is_valid =
            bytes.is_empty() || copy_checked(bytes, input, place.as_mut_vec().as_mut_ptr());
        place.as_mut_vec().set_len(if is_valid { bytes.len() } else { 0 });
        is_valid
    }
}

/// Copies `bytes`, and says whether they are UTF-8.
///
/// # Safety
/// `target` has room for `bytes` and for at least [`SHORT`] bytes, and lies apart from `input`.
/// `bytes` lie within `input`.
#[inline]
unsafe fn copy_checked(bytes: &[u8], input: &[u8], target: *mut u8) -> bool {
    // SAFETY: the caller made room. Every piece lies within the length of `bytes`.
    let put = |offset: usize, piece: [u8; SHORT]| unsafe {
        target.add(offset).cast::<[u8; SHORT]>().write(piece)
    };
    let bits = if let Some(short) = short(bytes, input) {
        put(0, short.to_le_bytes());
        short
    } else if let Some(pieces) = pieces(bytes) {
        pieces
            .inspect(|(offset, piece)| put(*offset, **piece))
            .fold(0, |bits, (_, piece)| bits | u128::from_le_bytes(*piece))
    } else {
        // SAFETY: the caller made room.
        unsafe { ptr::copy_nonoverlapping(bytes.as_ptr(), target, bytes.len()) };
        return is_utf8(bytes);
    };
    is_ascii(bits) || validate(bytes)
}

#[cold]
#[inline(never)]
fn not_utf8(bytes: &[u8]) -> Error {
    Error::not_utf8(bytes.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len()))
}
