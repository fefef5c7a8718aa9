//! Measures a decimal's default in a constant, where no library for large numbers can be called.

const MOST_BYTES: usize = 99;

/// Whether the number has at most so many bits and decimal places, once the zeros at the end of
/// its fraction are dropped. `default` has a character for each byte of the unscaled number.
pub(super) const fn has_size(default: &str, mut scale: u32, (bits, places): (u32, u32)) -> bool {
    let Some(mut number) = magnitude(default.as_bytes()) else { return false };
    while scale > 0
        && let (tenth, 0) = divided_by_ten(number)
    {
        (number, scale) = (tenth, if bit_length(&tenth) == 0 { 0 } else { scale - 1 });
    }
    scale <= places && bit_length(&number) <= bits
}

/// The absolute value, with its lowest byte first.
const fn magnitude(mut text: &[u8]) -> Option<[u8; MOST_BYTES]> {
    // In UTF-8, a character from U+0080 up takes two bytes.
    let is_negative = matches!(text, [0x80..=0xff, ..]);
    let (mut number, mut length, mut carry) = ([0; MOST_BYTES], 0, is_negative);
    while !text.is_empty() {
        let mut byte;
        (byte, text) = match text {
            _ if length == MOST_BYTES => return None,
            [rest @ .., high, low @ 0x80..=0xff] => (*high << 6 | *low & 0x3f, rest),
            [rest @ .., ascii] => (*ascii, rest),
            [] => break,
        };
        if is_negative {
            (byte, carry) = (!byte).overflowing_add(carry as u8);
        }
        number[length] = byte;
        length += 1;
    }
    Some(number)
}

/// Gives the remainder too.
const fn divided_by_ten(mut number: [u8; MOST_BYTES]) -> ([u8; MOST_BYTES], u32) {
    let (mut index, mut remainder) = (MOST_BYTES, 0);
    while index > 0 {
        index -= 1;
        let part = remainder << 8 | number[index] as u32;
        (number[index], remainder) = ((part / 10) as u8, part % 10);
    }
    (number, remainder)
}

const fn bit_length(mut number: &[u8]) -> u32 {
    while let [rest @ .., 0] = number {
        number = rest;
    }
    match number {
        [] => 0,
        [.., highest] => 8 * number.len() as u32 - highest.leading_zeros(),
    }
}
