//! Text to rows and cells.
//!
//! The csv crate is not used, because it takes a space before a quote for the start of an unquoted
//! cell, reads on silently from a quote that never closes, and counts no lines that end in CR alone.

use std::borrow::Cow;

use memchr::{memchr, memchr3};

use super::quotes::{Quoted, after_quote, line_end, line_ends, padding};
use super::stops::Stops;

/// Where a cell's content is in the text.
#[derive(Clone, Copy)]
struct Span {
    start: usize,
    end: usize,
    has_doubled_quotes: bool,
}

/// Goes through whole rows.
pub(super) struct Rows<'a> {
    text: &'a [u8],
    /// The same, if all of it is UTF-8.
    valid: Option<&'a str>,
    delimiter: u8,
    pub(super) position: usize,
    /// How many line ends have been passed.
    pub(super) lines: u64,
    stops: Stops,
    spans: Vec<Span>,
}

pub(super) struct Row<'a, 'r> {
    /// How many line ends come before it.
    pub(super) lines_before: u64,
    /// Without its line end.
    pub(super) raw: &'a [u8],
    /// Or else what is wrong with it.
    pub(super) text: Result<&'a str, &'static str>,
    /// The text that it is part of, and its place in that.
    all: &'a [u8],
    start: usize,
    spans: &'r [Span],
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a [u8], delimiter: u8) -> Self {
        let valid = simdutf8::basic::from_utf8(text).ok();
        Self {
            text,
            valid,
            delimiter,
            position: 0,
            lines: 0,
            stops: Stops::starting_at(0),
            spans: Vec::new(),
        }
    }

    #[inline(always)]
    pub(super) fn next(&mut self) -> Option<Row<'a, '_>> {
        let (start, lines_before) = (self.position, self.lines);
        self.text.get(start)?;
        let mut fault = None;
        let end = self.split_row(&mut fault);
        let raw = &self.text[start..end];
        let valid = self.valid.map_or_else(|| str::from_utf8(raw).ok(), |all| all.get(start..end));
        let text = fault.map_or(valid.ok_or(super::NOT_UTF8), Err);
        Some(Row { lines_before, raw, text, all: self.text, start, spans: &self.spans })
    }

    /// Finds the cells of the next row, moves past it, and gives the place of its line end.
    #[inline(never)]
    fn split_row(&mut self, fault: &mut Option<&'static str>) -> usize {
        let Self { text, delimiter, mut stops, position: mut start, .. } = *self;
        let byte_at = |place: usize| text.get(place).copied().unwrap_or(b'\n');
        self.spans.clear();
        loop {
            let mut end = stops.next(text, delimiter);
            let mut span = Span { start, end, has_doubled_quotes: false };
            if byte_at(end) == b'"' {
                let usual =
                    (end == start).then(|| usual_quoted(text, delimiter, end + 1, &mut stops));
                (span, end) = usual.flatten().unwrap_or_else(|| {
                    let (span, end) = self.cell_with_quote(start, fault);
                    stops = Stops::starting_at(end + 1);
                    (span, end)
                });
            }
            self.spans.push(span);
            start = end + 1;
            if byte_at(end) != delimiter {
                if byte_at(end) == b'\r' && text.get(start) == Some(&b'\n') {
                    start = stops.next(text, delimiter) + 1;
                }
                (self.stops, self.position) = (stops, start.min(text.len()));
                self.lines += 1;
                return end;
            }
        }
    }

    /// The cell at `from`, wherever its quotes are, and its end.
    #[inline(never)]
    fn cell_with_quote(&mut self, from: usize, fault: &mut Option<&'static str>) -> (Span, usize) {
        let Self { text, delimiter, .. } = *self;
        let cell_end = |from: usize| {
            memchr3(delimiter, b'\n', b'\r', &text[from..]).map_or(text.len(), |end| from + end)
        };
        let unquoted = |start, end| (Span { start, end, has_doubled_quotes: false }, end);
        let start = from + padding(&text[from..], delimiter) + 1;
        if text[start - 1] != b'"' {
            return unquoted(from, cell_end(from));
        }
        let Quoted::Closed(end, has_doubled_quotes, after) = after_quote(text, start, delimiter)
        else {
            *fault = Some("a quote is never closed");
            return unquoted(start, line_end(text, start));
        };
        let cell_end = cell_end(after);
        if cell_end > after {
            *fault =
                Some("there is text after a closing quote; a quote within quotes is written twice");
        }
        self.lines += line_ends(&text[start..end]);
        (Span { start, end, has_doubled_quotes }, cell_end)
    }
}

/// The quoted cell whose content is at `start`, and its end, if it is on one line and ends with its
/// closing quote.
#[inline(always)]
fn usual_quoted(
    text: &[u8],
    delimiter: u8,
    start: usize,
    stops: &mut Stops,
) -> Option<(Span, usize)> {
    let mut has_doubled_quotes = false;
    loop {
        let end = stops.next(text, delimiter);
        match *text.get(end)? {
            b'"' if stops.next(text, delimiter) != end + 1 => return None,
            b'"' if text.get(end + 1) == Some(&b'"') => has_doubled_quotes = true,
            b'"' => return Some((Span { start, end, has_doubled_quotes }, end + 1)),
            b'\n' | b'\r' => return None,
            _ => {}
        }
    }
}

impl<'a> Row<'a, '_> {
    pub(super) fn width(&self) -> usize {
        self.spans.len()
    }

    /// A cell with its spaces. Those of a faulty row are empty.
    #[inline]
    pub(super) fn cell(&self, index: usize) -> Cow<'a, str> {
        let Span { start, end, has_doubled_quotes } = self.spans[index];
        let content = self
            .text
            .ok()
            .and_then(|text| text.get(start - self.start..end - self.start))
            .unwrap_or_default();
        if has_doubled_quotes { undouble_quotes(content).into() } else { content.into() }
    }

    /// A cell's bytes, if they are its content just as they stand.
    #[inline(always)]
    pub(super) fn bare_cell(&self, index: usize) -> Option<&'a [u8]> {
        let Span { start, end, has_doubled_quotes } = self.spans[index];
        (!has_doubled_quotes).then(|| &self.all[start..end])
    }

    /// The first of a cell's bytes, if it has any.
    #[inline(always)]
    pub(super) fn first_byte(&self, index: usize) -> Option<u8> {
        let Span { start, end, .. } = self.spans[index];
        self.all.get(start..end)?.first().copied()
    }

    /// Whether the cells from `first` on are all empty.
    pub(super) fn is_empty_from(&self, first: usize) -> bool {
        self.text.is_ok() && (first..self.width()).all(|index| trim(&self.cell(index)).is_empty())
    }

    /// A lone `""` is no blank, but how a single column's empty cell is saved.
    #[inline]
    pub(super) fn is_blank(&self) -> bool {
        !self
            .raw
            .first()
            .is_some_and(|&first| first.is_ascii_alphanumeric() && self.spans[0].end > self.start)
            && self.is_empty_from(0)
            && (self.width() > 1 || !self.raw.contains(&b'"'))
    }
}

fn undouble_quotes(mut content: &str) -> String {
    let mut text = String::with_capacity(content.len());
    while let Some(quote) = memchr(b'"', content.as_bytes()) {
        text.push_str(&content[..=quote]);
        content = &content[quote + 2..];
    }
    text + content
}

#[inline]
pub(super) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}
