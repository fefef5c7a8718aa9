//! JSON's strings and numbers, spelled as Java spells them.

use std::io::Write;

pub(crate) fn quoted(text: &str) -> String {
    let mut json = Vec::new();
    string(text, &mut json);
    String::from_utf8(json).expect("only text is written")
}

#[inline]
fn needs_escape(byte: u8) -> bool {
    (byte < b' ') | (byte == b'"') | (byte == b'\\')
}

#[inline]
pub(super) fn string(text: &str, out: &mut Vec<u8>) {
    out.reserve(text.len() + 2);
    out.push(b'"');
    // With no early exit, this scan runs on many bytes at once.
    if text.bytes().fold(false, |found, byte| found | needs_escape(byte)) {
        for piece in text.as_bytes().split_inclusive(|&byte| needs_escape(byte)) {
            match piece {
                [plain @ .., last] if needs_escape(*last) => {
                    out.extend_from_slice(plain);
                    escape(*last, out);
                }
                _ => out.extend_from_slice(piece),
            }
        }
    } else {
        out.extend_from_slice(text.as_bytes());
    }
    out.push(b'"');
}

/// Each byte as the character of that number.
pub(super) fn bytes(bytes: &[u8], out: &mut Vec<u8>) {
    out.push(b'"');
    for &byte in bytes {
        match byte {
            0x80.. => out.extend_from_slice(&[0xc0 | byte >> 6, byte & 0xbf]),
            _ if needs_escape(byte) => escape(byte, out),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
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
pub(super) fn integer(value: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

pub(super) fn double(value: f64, out: &mut Vec<u8>) {
    match value {
        f64::INFINITY => out.extend_from_slice(b"\"Infinity\""),
        f64::NEG_INFINITY => out.extend_from_slice(b"\"-Infinity\""),
        _ if value.is_nan() => out.extend_from_slice(b"\"NaN\""),
        _ if value == 0.0 || (1e-3..1e7).contains(&value.abs()) => {
            out.extend_from_slice(zmij::Buffer::new().format_finite(value).as_bytes());
        }
        _ => {
            let start = out.len();
            write!(out, "{value:E}").expect("a vector takes any bytes");
            let point = start + 1 + usize::from(value < 0.0);
            if out[point] != b'.' {
                out.splice(point..point, *b".0");
            }
        }
    }
}
