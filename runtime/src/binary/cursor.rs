//! The byte cursors, which hold all of this crate's `unsafe`. No safe caller can misuse them.
//!
//! Varints are read and written eight bytes at a time. Rare cases are out of line and take their
//! arguments by value, so that a cursor can stay in registers across a whole record.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::{ptr, slice};

use crate::{Error, Result};

/// The top bit of each byte. In a varint it says that another byte follows.
const TOP_BITS: u64 = 0x8080_8080_8080_8080;

/// A position in a byte slice. `start <= position <= end` always holds.
#[derive(Clone, Copy)]
pub(crate) struct Input<'de> {
    start: *const u8,
    position: *const u8,
    end: *const u8,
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
    fn word(&self) -> u64 {
        match self.rest().first_chunk() {
            Some(bytes) => u64::from_le_bytes(*bytes),
            None => {
                // SAFETY: this is the slice that `new` was given.
                let all = unsafe {
                    slice::from_raw_parts(self.start, self.end.offset_from_unsigned(self.start))
                };
                last_word(all, self.remaining())
            }
        }
    }

    /// Moves past the varint that ends within `word`.
    ///
    /// # Safety
    /// `word` is `self.word()`, and some byte of it has a clear top bit.
    #[inline]
    unsafe fn pass_varint(&mut self, word: u64) {
        let length = (!word & TOP_BITS).trailing_zeros() as usize / 8 + 1;
        // SAFETY: a byte with a clear top bit is not padding, so it lies before `end`.
        self.position = unsafe { self.position.add(length) };
    }

    #[inline]
    pub(crate) fn long(&mut self) -> Result<i64> {
        let word = self.word();
        let zigzag = if !word & TOP_BITS != 0 {
            // SAFETY: just tested.
            unsafe { self.pass_varint(word) };
            pack(first_varint(word))
        } else {
            let rest = self.rest();
            let (zigzag, length) = long_varint(rest, word);
            let Some(after) = rest.get(length..) else { return Err(bad_varint(rest, 10)) };
            self.position = after.as_ptr();
            zigzag
        };
        Ok((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    #[inline]
    pub(crate) fn int(&mut self) -> Result<i32> {
        let word = self.word();
        let groups = first_varint(word);
        // An int ends within four bytes, or has at most four bits in its fifth.
        if groups > 0x0f_ffff_ffff {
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
        let (value, remaining) = outlined_long(self.rest())?;
        self.take(self.remaining() - remaining)?;
        Ok(value)
    }

    #[inline]
    pub(crate) fn bytes(&mut self) -> Result<&'de [u8]> {
        let length = self.small_long()?;
        if length as u64 > self.remaining() as u64 {
            return Err(bad_length(length, self.remaining()));
        }
        self.take(length as usize)
    }

    #[inline]
    pub(crate) fn str(&mut self) -> Result<&'de str> {
        let bytes = self.bytes()?;
        if bytes.is_ascii() {
            // SAFETY: ASCII is UTF-8.
            return Ok(unsafe { std::str::from_utf8_unchecked(bytes) });
        }
        simdutf8::basic::from_utf8(bytes).map_err(|_| not_utf8(bytes))
    }
}

#[inline(never)]
fn outlined_long(bytes: &[u8]) -> Result<(i64, usize)> {
    let mut input = Input::new(bytes);
    Ok((input.long()?, input.remaining()))
}

/// The last `remaining` bytes of `all`, fewer than eight, padded with `0xff`.
#[cold]
#[inline(never)]
fn last_word(all: &[u8], remaining: usize) -> u64 {
    match all.last_chunk() {
        Some(last) => !(!u64::from_le_bytes(*last) >> 8 >> (8 * (7 - remaining))),
        None => all
            .iter()
            .rev()
            .take(remaining)
            .fold(u64::MAX, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// The value and length of a varint of nine or ten bytes. An impossible length means a fault.
#[inline(never)]
fn long_varint(bytes: &[u8], first_eight: u64) -> (u64, usize) {
    let Some(&ninth) = bytes.get(8) else { return (0, usize::MAX) };
    let has_tenth = ninth >> 7;
    let tenth = bytes.get(9).copied().unwrap_or(0xff) * has_tenth;
    let value = pack(first_eight) | u64::from(ninth & 0x7f) << 56 | u64::from(tenth) << 63;
    (value, if tenth > 1 { usize::MAX } else { 9 + usize::from(has_tenth) })
}

/// Clears the bytes that follow the first varint.
#[inline]
fn first_varint(word: u64) -> u64 {
    let ends = !word & TOP_BITS;
    word & (ends ^ ends.wrapping_sub(1))
}

/// Joins the low seven bits of each byte.
#[inline]
fn pack(word: u64) -> u64 {
    let word = (word & 0x007f_007f_007f_007f) | (word & 0x7f00_7f00_7f00_7f00) >> 1;
    let word = (word & 0x0000_3fff_0000_3fff) | (word & 0x3fff_0000_3fff_0000) >> 2;
    (word & 0x0fff_ffff) | (word >> 32) << 28
}

/// Spreads 56 bits over the low seven bits of each byte.
#[inline]
fn spread(bits: u64) -> u64 {
    let word = bits + (bits & 0x00ff_ffff_f000_0000) * 15;
    let word = word + (word & 0x0fff_c000_0fff_c000) * 3;
    word + (word & 0x3f80_3f80_3f80_3f80)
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

#[cold]
#[inline(never)]
fn not_utf8(bytes: &[u8]) -> Error {
    let valid = bytes.utf8_chunks().next().map_or(0, |chunk| chunk.valid().len());
    Error::invalid(format_args!("a string is not UTF-8 at its byte {valid}"))
}

/// Writes into a vector's spare capacity. The vector's length changes only in `commit`.
///
/// `position` and `end` point into the vector's allocation, `end` at its end, and every byte
/// before `position` is initialised.
pub(crate) struct Output<'a> {
    position: *mut u8,
    end: *mut u8,
    vector: &'a mut Vec<u8>,
}

impl<'a> Output<'a> {
    #[inline]
    pub(crate) fn new(vector: &'a mut Vec<u8>) -> Self {
        let (position, end) = bounds(vector, vector.len());
        Self { position, end, vector }
    }

    /// The length that `commit` would give the vector.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.position.addr() - self.vector.as_ptr().addr()
    }

    #[inline]
    pub(crate) fn commit(self) {
        // SAFETY: every byte before `position` is initialised and within the capacity.
        unsafe { self.vector.set_len(self.len()) }
    }

    #[inline]
    fn reserve(&mut self, more: usize) {
        if self.end.addr() - self.position.addr() < more {
            // SAFETY: every byte before `position` is initialised and within the capacity.
            (self.position, self.end) = unsafe { grow(self.vector, self.position, more) };
        }
    }

    /// Stores all of `bytes`, and moves past the first `length`.
    ///
    /// # Safety
    /// There is room for `bytes`, and `length` is at most their number.
    #[inline]
    unsafe fn put(&mut self, bytes: &[u8], length: usize) {
        // SAFETY: the caller made room, and `bytes` cannot lie in the vector that we borrow.
        unsafe {
            ptr::copy_nonoverlapping(bytes.as_ptr(), self.position, bytes.len());
            self.position = self.position.add(length);
        }
    }

    #[inline]
    pub(crate) fn raw(&mut self, bytes: &[u8]) {
        self.reserve(bytes.len());
        // SAFETY: just reserved.
        unsafe { self.put(bytes, bytes.len()) }
    }

    /// # Safety
    /// There is room for ten bytes.
    #[inline]
    unsafe fn put_varint(&mut self, zigzag: u64) {
        if zigzag < 1 << 56 {
            let (more, marks) = VARINT_SHAPES[(zigzag | 1).ilog2() as usize];
            // SAFETY: the caller made room, and `more` is at most 7 below 2^56.
            unsafe { self.put(&(spread(zigzag) | marks).to_le_bytes(), more + 1) }
        } else {
            let top = (zigzag >> 63) as u8;
            // SAFETY: the caller made room for these eight bytes and two.
            unsafe {
                self.put(&(spread(zigzag & ((1 << 56) - 1)) | TOP_BITS).to_le_bytes(), 8);
                self.put(&[(zigzag >> 56) as u8, top], 1 + usize::from(top));
            }
        }
    }

    #[inline]
    pub(crate) fn long(&mut self, value: i64) {
        self.reserve(10);
        // SAFETY: just reserved.
        unsafe { self.put_varint((value << 1 ^ value >> 63) as u64) }
    }

    #[inline]
    pub(crate) fn int(&mut self, value: i32) {
        self.reserve(10);
        // SAFETY: just reserved.
        unsafe { self.put_varint(u64::from((value << 1 ^ value >> 31) as u32)) }
    }

    /// A long that is usually from 0 to 63: a count or an index.
    #[inline]
    pub(crate) fn count(&mut self, count: usize) {
        if count < 64 { self.raw(&[(count as u8) << 1]) } else { self.long(count as i64) }
    }

    /// A length, and then the bytes.
    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.reserve(10 + bytes.len());
        // SAFETY: just reserved. A slice's length is below 2^63, so doubling it loses no bit.
        unsafe {
            self.put_varint((bytes.len() as u64) << 1);
            self.put(bytes, bytes.len());
        }
    }
}

/// By the position of a value's highest bit: how many bytes follow the first, and the top bits
/// that announce them.
static VARINT_SHAPES: [(usize, u64); 56] = {
    let mut shapes = [(0, 0); 56];
    let mut bit = 0;
    while bit < 56 {
        shapes[bit] = (bit / 7, TOP_BITS & ((1 << (bit / 7 * 8)) - 1));
        bit += 1;
    }
    shapes
};

#[inline]
fn bounds(vector: &mut Vec<u8>, length: usize) -> (*mut u8, *mut u8) {
    let start = vector.as_mut_ptr();
    (start.wrapping_add(length), start.wrapping_add(vector.capacity()))
}

/// # Safety
/// `position` is in the vector's allocation, and every byte before it is initialised.
#[cold]
#[inline(never)]
unsafe fn grow(vector: &mut Vec<u8>, position: *mut u8, more: usize) -> (*mut u8, *mut u8) {
    let (committed, written) = (vector.len(), position.addr() - vector.as_ptr().addr());
    // SAFETY: the caller's promise. The longer length makes `reserve` keep the new bytes.
    unsafe { vector.set_len(written) };
    vector.reserve(more);
    vector.truncate(committed);
    bounds(vector, written)
}
