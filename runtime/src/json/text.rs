//! JSON's strings and numbers, spelled as Java spells them.

use std::fmt::NumBuffer;

use super::tokens::plain_length;

pub(crate) fn quoted(text: &str) -> String {
    let mut json = Vec::new();
    string(text, &mut json, usize::MAX);
    String::from_utf8(json).expect("only text is written")
}

#[inline]
pub(super) fn needs_escape(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\')
}

/// Gives up where `out` would grow past `ceiling`.
#[inline]
pub(crate) fn string(text: &str, out: &mut Vec<u8>, ceiling: usize) -> Option<()> {
    out.push(b'"');
    let mut rest = text.as_bytes();
    while out.len() + rest.len() <= ceiling {
        let (plain, after) = rest.split_at(plain_length(rest));
        out.extend_from_slice(plain);
        let Some((&special, after)) = after.split_first() else {
            out.push(b'"');
            return Some(());
        };
        escape(special, out);
        rest = after;
    }
    None
}

/// Writes the first `length` bytes as a string if they need no escapes, and says whether it did.
/// Looking at the bytes after them too spares a loop over the last few.
#[inline]
pub(super) fn plain_string(onward: &[u8], length: usize, out: &mut Vec<u8>) -> bool {
    const STEP: usize = 16;
    let Some(padded) = onward.get(..(length / STEP + 1) * STEP) else { return false };
    let (pieces, start) = (padded.as_chunks::<STEP>().0, out.len());
    let (last, whole) = pieces.split_last().expect("there is at least one");
    let has_escape =
        |piece: &[u8; STEP]| piece.iter().fold(false, |any, &byte| any | needs_escape(byte));
    let places: [u8; STEP] = std::array::from_fn(|place| place as u8);
    let used = (length % STEP) as u8;
    let ends_plainly = !last
        .iter()
        .zip(places)
        .fold(false, |any, (&byte, place)| any | (needs_escape(byte) & (place < used)));
    if !ends_plainly || whole.iter().any(has_escape) {
        return false;
    }
    out.push(b'"');
    if whole.is_empty() {
        out.extend_from_slice(last);
    } else {
        out.extend_from_slice(padded);
    }
    out.truncate(start + 1 + length);
    out.push(b'"');
    true
}

/// Each byte as the character of that number. Gives up where `out` grows past `ceiling`.
pub(super) fn bytes(bytes: &[u8], out: &mut Vec<u8>, ceiling: usize) -> Option<()> {
    out.push(b'"');
    for &byte in bytes {
        match byte {
            _ if out.len() > ceiling => return None,
            0x80.. => out.extend_from_slice(&[0xc0 | byte >> 6, byte & 0xbf]),
            _ if needs_escape(byte) => escape(byte, out),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
    Some(())
}

fn escape(byte: u8, out: &mut Vec<u8>) {
    let letter = match byte {
        b'"' | b'\\' => byte,
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        0x08 => b'b',
        0x0c => b'f',
        _ => {
            let low = b"0123456789ABCDEF"[usize::from(byte & 15)];
            return out.extend_from_slice(&[b'\\', b'u', b'0', b'0', b'0' + (byte >> 4), low]);
        }
    };
    out.extend_from_slice(&[b'\\', letter]);
}

#[inline]
pub(super) fn integer(value: impl Into<i64>, out: &mut Vec<u8>) {
    out.extend_from_slice(value.into().format_into(&mut NumBuffer::new()).as_bytes());
}

/// The fewest digits that read back as the same number of its type.
pub(super) fn shortest<F: zmij::Float + Into<f64> + Copy>(value: F, out: &mut Vec<u8>) {
    match value.into().is_finite() {
        true => out.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes()),
        false => as_java(value, out),
    }
}

/// The same digits, in Java's choice between `0.001` and `1.0E-4`.
pub(super) fn as_java<F: zmij::Float + Into<f64> + Copy>(number: F, out: &mut Vec<u8>) {
    let value: f64 = number.into();
    match value {
        f64::INFINITY => out.extend_from_slice(b"\"Infinity\""),
        f64::NEG_INFINITY => out.extend_from_slice(b"\"-Infinity\""),
        _ if value.is_nan() => out.extend_from_slice(b"\"NaN\""),
        _ if value == 0.0 || (1e-3..1e7).contains(&value.abs()) => {
            out.extend_from_slice(zmij::Buffer::new().format_finite(number).as_bytes());
        }
        _ => scientific(zmij::Buffer::new().format_finite(number), out),
    }
}

/// Respells the shortest digits of a number other than zero as `1.25E-7`.
fn scientific(signed: &str, out: &mut Vec<u8>) {
    let text = signed.trim_prefix('-');
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mut exponent = exponent.parse::<i32>().expect("it is a number") + whole.len() as i32 - 1;
    let mut digits = whole.bytes().chain(fraction.bytes()).skip_while(|&digit| {
        exponent -= i32::from(digit == b'0');
        digit == b'0'
    });
    out.extend((text.len() < signed.len()).then_some(b'-'));
    out.extend(digits.next().into_iter().chain(*b".").chain(digits).chain(*b"0"));
    while let [.., b'0'..=b'9', b'0'] = out[..] {
        out.pop();
    }
    out.push(b'E');
    integer(exponent, out);
}
