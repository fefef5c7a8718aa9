//! Where quoted cells and lines end.

use memchr::{memchr, memchr2, memrchr2};

/// The characters that a file's rows are split by.
#[derive(Clone, Copy)]
pub(super) struct Syntax {
    pub(super) delimiter: u8,
    /// What stands before a quote within quotes, besides another quote.
    pub(super) escape: Option<u8>,
}

fn is_padding(byte: u8, delimiter: u8) -> bool {
    matches!(byte, b' ' | b'\t') && byte != delimiter
}

pub(super) fn padding(text: &[u8], delimiter: u8) -> usize {
    text.iter().take_while(|&&byte| is_padding(byte, delimiter)).count()
}

/// What follows an opening quote.
pub(super) enum Quoted {
    /// The closing quote, whether it may hold escapes, and the end of the padding after it.
    Closed(usize, bool, usize),
    /// What would close it is on a later line, in the middle of a cell.
    Stray,
    Open,
}

pub(super) fn after_quote(
    text: &[u8],
    start: usize,
    Syntax { delimiter, escape }: Syntax,
) -> Quoted {
    let (mut from, escape) = (start, escape.unwrap_or(b'"'));
    while let Some(quote) = memchr2(b'"', escape, &text[from..]).map(|offset| from + offset) {
        let is_pair = text.get(quote + 1).is_some_and(|&next| next == b'"' || next == text[quote]);
        if is_pair || text[quote] != b'"' {
            from = quote + 1 + usize::from(is_pair);
            continue;
        }
        let after = quote + 1 + padding(&text[quote + 1..], delimiter);
        let ends_cell =
            text.get(after).is_none_or(|&next| matches!(next, b'\n' | b'\r') || next == delimiter);
        let is_stray = !ends_cell && line_end(text, start) < quote;
        return if is_stray { Quoted::Stray } else { Quoted::Closed(quote, from > start, after) };
    }
    Quoted::Open
}

/// The content of a quoted cell.
pub(super) fn unescape(mut content: &str, escape: Option<u8>) -> String {
    let mut text = String::with_capacity(content.len());
    while let Some(at) = memchr2(b'"', escape.unwrap_or(b'"'), content.as_bytes()) {
        let bytes = content.as_bytes();
        let is_pair = bytes.get(at + 1).is_some_and(|&next| next == b'"' || next == bytes[at]);
        let kept = at + usize::from(is_pair);
        text.extend([&content[..at], &content[kept..=kept]]);
        content = &content[kept + 1..];
    }
    text + content
}

pub(super) fn line_end(text: &[u8], from: usize) -> usize {
    memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |end| from + end)
}

/// How much of `text` is whole rows, whatever may follow it.
pub(super) fn whole_rows(text: &[u8], syntax @ Syntax { delimiter, .. }: Syntax) -> usize {
    // A last CR may be half of a line end, and a last quote half of a pair.
    let text = &text[..text.len() - usize::from(text.ends_with(b"\r"))];
    let (mut position, mut whole) = (0, 0);
    loop {
        let quote = memchr(b'"', &text[position..]).map(|offset| position + offset);
        let unquoted = &text[position..quote.unwrap_or(text.len())];
        whole = memrchr2(b'\n', b'\r', unquoted).map_or(whole, |end| position + end + 1);
        let Some(quote) = quote else { return whole };
        let opens = match unquoted.iter().rfind(|&&byte| !is_padding(byte, delimiter)) {
            Some(&before) => matches!(before, b'\n' | b'\r') || before == delimiter,
            None => position == 0,
        };
        position = match opens.then(|| after_quote(text, quote + 1, syntax)) {
            None => quote + 1,
            Some(Quoted::Closed(last, ..)) => last + 1,
            Some(Quoted::Stray) => line_end(text, quote),
            Some(Quoted::Open) => return whole,
        };
    }
}

pub(super) fn line_ends(text: &[u8]) -> u64 {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text);
    ends.filter(|&end| !text[end..].starts_with(b"\r\n")).count() as u64
}
