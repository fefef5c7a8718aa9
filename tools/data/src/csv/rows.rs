//! Text to rows and cells.
//!
//! The csv crate is not used, because it takes a space before a quote for the start of an unquoted
//! cell, reads on silently from a quote that never closes, and counts no lines that end in CR alone.

use std::borrow::Cow;

use memchr::memchr3;

use super::quotes::{Quoted, Syntax, after_quote, line_end, line_ends, padding, unescape};
use super::stops::Stops;

/// Where a cell's content is in the text.
#[derive(Clone, Copy)]
struct Span {
    start: usize,
    end: usize,
    is_quoted: bool,
    has_escapes: bool,
}

/// Goes through whole rows.
pub(super) struct Rows<'a> {
    text: &'a [u8],
    /// The same, if all of it is UTF-8.
    valid: Option<&'a str>,
    syntax: Syntax,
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
    pub(super) start: usize,
    escape: Option<u8>,
    spans: &'r [Span],
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a [u8], syntax: Syntax) -> Self {
        let valid = simdutf8::basic::from_utf8(text).ok();
        Self {
            text,
            valid,
            syntax,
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
        Some(Row {
            lines_before,
            raw,
            text,
            all: self.text,
            start,
            escape: self.syntax.escape,
            spans: &self.spans,
        })
    }

    /// Finds the cells of the next row, moves past it, and gives the place of its line end.
    #[inline(never)]
    fn split_row(&mut self, fault: &mut Option<&'static str>) -> usize {
        let Self {
            text, syntax: Syntax { delimiter, escape }, mut stops, position: mut start, ..
        } = *self;
        let byte_at = |place: usize| text.get(place).copied().unwrap_or(b'\n');
        self.spans.clear();
        loop {
            let mut end = stops.next(text, delimiter);
            let mut span = Span { start, end, is_quoted: false, has_escapes: false };
            if byte_at(end) == b'"' {
                let usual = (end == start && escape.is_none())
                    .then(|| usual_quoted(text, delimiter, end + 1, &mut stops));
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
        let Self { text, syntax: syntax @ Syntax { delimiter, .. }, .. } = *self;
        let cell_end = |from: usize| {
            memchr3(delimiter, b'\n', b'\r', &text[from..]).map_or(text.len(), |end| from + end)
        };
        let unquoted =
            |start, end| (Span { start, end, is_quoted: false, has_escapes: false }, end);
        let start = from + padding(&text[from..], delimiter) + 1;
        if text[start - 1] != b'"' {
            return unquoted(from, cell_end(from));
        }
        let Quoted::Closed(end, has_escapes, after) = after_quote(text, start, syntax) else {
            *fault = Some("a quote is never closed");
            return unquoted(start, line_end(text, start));
        };
        let cell_end = cell_end(after);
        if cell_end > after {
            *fault =
                Some("there is text after a closing quote; a quote within quotes is written twice");
        }
        self.lines += line_ends(&text[start..end]);
        (Span { start, end, is_quoted: true, has_escapes }, cell_end)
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
    let mut has_escapes = false;
    loop {
        let end = stops.next(text, delimiter);
        match *text.get(end)? {
            b'"' if stops.next(text, delimiter) != end + 1 => return None,
            b'"' if text.get(end + 1) == Some(&b'"') => has_escapes = true,
            b'"' => return Some((Span { start, end, is_quoted: true, has_escapes }, end + 1)),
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
        let Span { start, end, has_escapes, .. } = self.spans[index];
        let content = self
            .text
            .ok()
            .and_then(|text| text.get(start - self.start..end - self.start))
            .unwrap_or_default();
        if has_escapes { unescape(content, self.escape).into() } else { content.into() }
    }

    #[inline(always)]
    pub(super) fn is_quoted(&self, index: usize) -> bool {
        self.spans[index].is_quoted
    }

    /// Whether a space follows the delimiter before a cell.
    pub(super) fn is_padded(&self, index: usize) -> bool {
        let Span { start, is_quoted, .. } = self.spans[index];
        start.checked_sub(2 * usize::from(is_quoted)).and_then(|at| self.all.get(at)) == Some(&b' ')
    }

    /// A cell's bytes if they are its content just as they stand, and whether it is quoted.
    #[inline(always)]
    pub(super) fn bare_cell(&self, index: usize) -> Option<(&'a [u8], bool)> {
        let Span { start, end, is_quoted, has_escapes } = self.spans[index];
        (!has_escapes).then(|| (&self.all[start..end], is_quoted))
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

    /// Whether all its cells are empty, as on a blank line.
    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        let has_start = |first: &u8| matches!(first, b'0'..=b'z') && self.spans[0].end > self.start;
        !self.raw.first().is_some_and(has_start) && self.is_empty_from(0)
    }

    /// The same, except for a lone `""`, which is how a single column's empty cell is saved.
    #[inline]
    pub(super) fn is_blank(&self) -> bool {
        self.is_empty() && (self.width() > 1 || !self.is_quoted(0))
    }
}

#[inline]
pub(super) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [b'!'..=b'~', .., b'!'..=b'~'] | [b'!'..=b'~'] => text,
        _ => text.trim(),
    }
}
