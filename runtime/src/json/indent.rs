//! The layout of Java's pretty JSON.

use std::io::{self, Write};

use super::tokens::plain_length;

/// Lays out compact JSON, such as a displayed [`Schema`](crate::Schema), as Java's tools do: each
/// member of an object on a line of its own, and arrays in line. `out` should be buffered.
///
/// ```
/// let mut pretty = Vec::new();
/// avro_runtime::json::indent(br#"{"a":[1,2],"b":{}}"#, &mut pretty)?;
/// assert_eq!(pretty, b"{\n  \"a\" : [ 1, 2 ],\n  \"b\" : { }\n}");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn indent(compact: &[u8], out: &mut impl Write) -> io::Result<()> {
    let (mut rest, mut open, mut new_line) = (compact, Vec::new(), b"\n".to_vec());
    loop {
        let length = match rest {
            [] => return Ok(()),
            [first @ b'{', last @ b'}', ..] | [first @ b'[', last @ b']', ..] => {
                out.write_all(&[*first, b' ', *last]).map(|()| 2)
            }
            [b'{', ..] => {
                open.push(b'{');
                new_line.extend(b"  ");
                out.write_all(b"{").and_then(|()| out.write_all(&new_line)).map(|()| 1)
            }
            [b'}', ..] if open.pop().is_some() => {
                new_line.truncate(new_line.len().saturating_sub(2).max(1));
                out.write_all(&new_line).and_then(|()| out.write_all(b"}")).map(|()| 1)
            }
            [b'[', ..] => {
                open.push(b'[');
                out.write_all(b"[ ").map(|()| 1)
            }
            [b']', ..] if open.pop().is_some() => out.write_all(b" ]").map(|()| 1),
            [b',', ..] if open.last() == Some(&b'{') => {
                out.write_all(b",").and_then(|()| out.write_all(&new_line)).map(|()| 1)
            }
            [b',', ..] => out.write_all(b", ").map(|()| 1),
            [b':', ..] => out.write_all(b" : ").map(|()| 1),
            _ => {
                let length = token_length(rest);
                out.write_all(&rest[..length]).map(|()| length)
            }
        }?;
        rest = &rest[length..];
    }
}

/// Of the string or word that `json` starts with.
fn token_length(json: &[u8]) -> usize {
    if json[0] != b'"' {
        return 1 + json[1..].iter().take_while(|byte| !b"{}[],:\"".contains(byte)).count();
    }
    let mut length = 1;
    while let Some(rest) = json.get(length..) {
        length += plain_length(rest) + 1;
        match json.get(length - 1) {
            Some(b'"') => return length,
            Some(b'\\') => length += 1,
            _ => {}
        }
    }
    json.len()
}
