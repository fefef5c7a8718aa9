//! Reads numbers and slices.

use std::marker::PhantomData;
use std::slice;

use super::TOP_BITS;
use crate::{Error, Result};

/// As stored bytes: an int ends within four, or has at most four bits in its fifth.
pub(super) const LARGEST_INT: u64 = 0x0f_ffff_ffff;

/// A position in a byte slice. `start <= position <= end` always holds.
///
/// The order lets a copy load `position` alone. A wider load would wait for its last store.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Input<'de> {
    start: *const u8,
    end: *const u8,
    position: *const u8,
    bytes: PhantomData<&'de [u8]>,
}

impl<'de> Input<'de> {
    #[inline]
    pub(crate) fn new(bytes: &'de [u8]) -> Self {
        let range = bytes.as_ptr_range();
        Self { start: range.start, position: range.start, end: range.end, bytes: PhantomData }
    }

    #[inline]
    pub(crate) fn remaining(&self) -> usize {
        // SAFETY: both point into one slice, and `position <= end`.
        unsafe { self.end.offset_from_unsigned(self.position) }
    }

    #[inline]
    pub(crate) fn rest(&self) -> &'de [u8] {
        // SAFETY: this is the tail of the slice that is borrowed for `'de`.
        unsafe { slice::from_raw_parts(self.position, self.remaining()) }
    }

    #[inline]
    pub(super) fn all(&self) -> &'de [u8] {
        // SAFETY: this is the slice that `new` was given.
        unsafe { slice::from_raw_parts(self.start, self.end.offset_from_unsigned(self.start)) }
    }

    /// The place in the same bytes that has `remaining` after it, or else their start.
    #[inline]
    pub(crate) fn with_remaining(self, remaining: usize) -> Self {
        let all = self.all();
        Self { position: all[all.len().saturating_sub(remaining)..].as_ptr(), ..self }
    }

    /// Moves past so many bytes, if there are so many.
    #[inline]
    pub(super) fn advance(&mut self, length: usize) -> bool {
        self.rest().get(length..).map(|rest| self.position = rest.as_ptr()).is_some()
    }

    #[inline]
    pub(crate) fn take(&mut self, length: usize) -> Result<&'de [u8]> {
        let Some((taken, rest)) = self.rest().split_at_checked(length) else {
            return Err(too_short(length, self.remaining()));
        };
        self.position = rest.as_ptr();
        Ok(taken)
    }

    #[inline]
    pub(crate) fn array<const N: usize>(&mut self) -> Result<&'de [u8; N]> {
        let Some((taken, rest)) = self.rest().split_first_chunk() else {
            return Err(too_short(N, self.remaining()));
        };
        self.position = rest.as_ptr();
        Ok(taken)
    }

    /// The next eight bytes. Any past the end read as `0xff`, so no varint ends there.
    #[inline]
    pub(super) fn word(&self) -> u64 {
        match self.rest().first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => last_word(self.all(), self.remaining()),
        }
    }

    /// Moves past the varint that ends within `word`.
    ///
    /// # Safety
    /// `word` is `self.word()`, and some byte of it has a clear top bit.
    #[inline]
    unsafe fn pass_varint(&mut self, word: u64) {
        // SAFETY: a byte with a clear top bit is not padding, so it lies before `end`.
        self.position = unsafe { self.position.add(varint_length(word)) };
    }

    #[inline]
    pub(crate) fn long(&mut self) -> Result<i64> {
        if let Some(word) = self.rest().first_chunk().copied().map(u64::from_le_bytes)
            && !word & TOP_BITS != 0
        {
            // SAFETY: just tested.
            unsafe { self.pass_varint(word) };
            return Ok(signed(pack(first_varint(word))));
        }
        let (value, length) = unusual_long(self.all(), self.remaining());
        if self.advance(length) { Ok(value) } else { Err(bad_varint(self.rest(), 10)) }
    }

    #[inline]
    pub(crate) fn int(&mut self) -> Result<i32> {
        let word = self.word();
        let groups = first_varint(word);
        if groups > LARGEST_INT {
            return Err(bad_varint(self.rest(), 5));
        }
        // SAFETY: if every top bit were set, `groups` would be all of `word`, and larger.
        unsafe { self.pass_varint(word) };
        let low = groups as u32;
        let low = (low & 0x007f_007f) | (low & 0x7f00_7f00) >> 1;
        let zigzag = (low & 0x3fff) | (low >> 16) << 14 | ((groups >> 32) as u32) << 28;
        Ok((zigzag >> 1) as i32 ^ -((zigzag & 1) as i32))
    }

    /// A long that is usually from 0 to 63: a length, a count or an index.
    #[inline]
    pub(crate) fn small_long(&mut self) -> Result<i64> {
        if let [byte, rest @ ..] = self.rest()
            && byte & 0x81 == 0
        {
            self.position = rest.as_ptr();
            return Ok(i64::from(byte >> 1));
        }
        let mut moved = *self;
        let value = moved.long_out_of_line();
        self.position = moved.position;
        value
    }

    /// Lengths of one and two bytes are about as common, so they are read with no branch between.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bytes(&mut self) -> Result<&'de [u8]> {
        if let [first, second, ..] = *self.rest() {
            let has_second = first >> 7;
            let second = second & has_second.wrapping_neg();
            let length = usize::from(first & 0x7f) >> 1 | usize::from(second) << 6;
            let after = &self.rest()[1 + usize::from(has_second)..];
            if (first & 1 | second & 0x80) == 0
                && let Some((bytes, rest)) = after.split_at_checked(length)
            {
                self.position = rest.as_ptr();
                return Ok(bytes);
            }
        }
        let mut moved = *self;
        let bytes = moved.bytes_out_of_line();
        self.position = moved.position;
        bytes
    }

    #[cold]
    #[inline(never)]
    fn long_out_of_line(&mut self) -> Result<i64> {
        self.long()
    }

    #[cold]
    #[inline(never)]
    fn bytes_out_of_line(&mut self) -> Result<&'de [u8]> {
        let length = self.long()?;
        if length as u64 > self.remaining() as u64 {
            return Err(bad_length(length, self.remaining()));
        }
        self.take(length as usize)
    }
}

/// The last `remaining` bytes of `all`, fewer than eight, padded with `0xff`.
#[cold]
#[inline(never)]
fn last_word(all: &[u8], remaining: usize) -> u64 {
    let byte = |index: usize| u64::from(all[index]) << (8 * (8 - all.len() + index));
    // The last bytes of all, at the top.
    let last = match (all.last_chunk(), all.first_chunk(), all.last_chunk()) {
        (Some(last), ..) => u64::from_le_bytes(*last),
        (_, Some(front), Some(back)) => {
            let [front, back] = [front, back].map(|four| u64::from(u32::from_le_bytes(*four)));
            front << (8 * (8 - all.len())) | back << 32
        }
        _ if all.is_empty() => 0,
        _ => byte(0) | byte(all.len() / 2) | byte(all.len() - 1),
    };
    !(!last >> 8 >> (8 * (7 - remaining)))
}

/// The value and length of a varint that has over eight bytes, or is among the last eight of `all`.
/// An impossible length means a fault.
#[cold]
#[inline(never)]
fn unusual_long(all: &[u8], remaining: usize) -> (i64, usize) {
    let bytes = &all[all.len() - remaining..];
    let (Some(first_eight), Some(&ninth)) = (bytes.first_chunk(), bytes.get(8)) else {
        let word = Input::new(all).with_remaining(remaining).word();
        return (signed(pack(first_varint(word))), varint_length(word));
    };
    let has_tenth = ninth >> 7;
    let tenth = bytes.get(9).copied().unwrap_or(0xff) * has_tenth;
    let value = pack(u64::from_le_bytes(*first_eight))
        | u64::from(ninth & 0x7f) << 56
        | u64::from(tenth) << 63;
    (signed(value), if tenth > 1 { usize::MAX } else { 9 + usize::from(has_tenth) })
}

/// It is 9 if no varint ends within `word`.
#[inline]
pub(super) fn varint_length(word: u64) -> usize {
    (!word & TOP_BITS).trailing_zeros() as usize / 8 + 1
}

#[inline]
pub(super) fn signed(zigzag: u64) -> i64 {
    (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
}

/// Clears the bytes that follow the first varint.
#[inline]
pub(super) fn first_varint(word: u64) -> u64 {
    let ends = !word & TOP_BITS;
    word & (ends ^ ends.wrapping_sub(1))
}

/// Joins the low seven bits of each byte.
#[inline]
pub(super) fn pack(word: u64) -> u64 {
    let word = (word & 0x007f_007f_007f_007f) | (word & 0x7f00_7f00_7f00_7f00) >> 1;
    let word = (word & 0x0000_3fff_0000_3fff) | (word & 0x3fff_0000_3fff_0000) >> 2;
    (word & 0x0fff_ffff) | (word >> 32) << 28
}

#[cold]
#[inline(never)]
fn too_short(wanted: usize, remaining: usize) -> Error {
    Error::truncated(format_args!(
        "the data ends inside a value of {wanted} bytes, with {remaining} left"
    ))
}

#[cold]
#[inline(never)]
fn bad_length(length: i64, remaining: usize) -> Error {
    match length {
        ..0 => Error::invalid(format_args!("a length is negative ({length})")),
        _ => Error::truncated(format_args!(
            "a length of {length} is more than the {remaining} bytes left"
        )),
    }
}

#[cold]
#[inline(never)]
fn bad_varint(bytes: &[u8], most: usize) -> Error {
    match most {
        _ if bytes.len() < most => Error::truncated("the data ends inside a number"),
        5 => Error::invalid("a number does not fit in an int"),
        _ => Error::invalid("a number does not fit in a long"),
    }
}
