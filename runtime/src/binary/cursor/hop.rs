//! Moves past a simple value with no branch on what it holds, or on whether it is null.
#![forbid(unsafe_code)]

use super::Input;
use super::input::{LARGEST_INT, first_varint, varint_length};

/// A primitive, or a union of one with null.
#[derive(Clone, Copy)]
pub(crate) struct Hop {
    pub(crate) width: Width,
    /// The index of the branch that is null.
    pub(crate) null: Option<u8>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Width {
    Fixed(u8),
    Boolean,
    Int,
    Long,
    /// A length comes first.
    Stated,
}

impl Input<'_> {
    /// Says whether it moved. It leaves what is long or faulty to the general way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn hop(&mut self, Hop { width, null }: Hop) -> bool {
        let word = self.word();
        let (index_length, is_null, has_index, value) = match null {
            Some(null) => {
                (1, word as u8 == null << 1, word as u8 & !2 == 0, word >> 8 | 0xff << 56)
            }
            None => (0, false, true, word),
        };
        let varint = varint_length(value);
        let (length, is_usual) = match width {
            Width::Fixed(size) => (size.into(), true),
            Width::Boolean => (1, value as u8 <= 1),
            Width::Int => (varint, first_varint(value) <= LARGEST_INT),
            Width::Long => (varint, varint <= 8),
            Width::Stated => {
                let bytes = first_varint(value) as usize;
                (
                    varint + ((bytes & 0x7f) >> 1 | (bytes & 0x7f00) >> 2),
                    (varint <= 2) & (value & 1 == 0),
                )
            }
        };
        has_index & (is_null | is_usual)
            && self.advance(index_length + std::hint::select_unpredictable(is_null, 0, length))
    }
}
