//! The top of a file: its delimiter, its header, and where its data starts.

use std::cmp::Reverse;
use std::collections::HashMap;

use avro_runtime::{Error, Result};
use encoding_rs::Encoding;

use super::columns::Vocabulary;
use super::options::Header;
use super::quotes::{Syntax, whole_rows};
use super::rows::{Row, Rows, trim};
use super::{NOT_UTF8, Options, on_line};

pub(super) const DELIMITERS: [u8; 4] = *b",;\t|";
const SAMPLE_ROWS: usize = 200;

/// One of the first rows that are not blank.
pub(super) struct SampleRow {
    pub(super) line: u64,
    /// Trimmed.
    pub(super) cells: Vec<String>,
    pub(super) raw: Vec<u8>,
    fault: Option<&'static str>,
    pub(super) follows_blank: bool,
    /// Whether a space follows each delimiter, as part of the separator.
    pub(super) is_padded: bool,
    /// The offset and the line that come after it.
    next: (usize, u64),
}

impl SampleRow {
    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }

    fn used_width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(1, |last| last + 1)
    }

    #[inline]
    fn is_repeated_by(&self, row: &Row<'_, '_>) -> bool {
        let is_same = |(index, own): (usize, &String)| {
            trim(&row.cell(index)).trim_start_matches('\u{feff}').trim_matches('"') == own
        };
        let may_be = row
            .raw
            .first()
            .is_some_and(|first| matches!(first, b'"' | 0xef) || Some(first) == self.raw.first());
        may_be
            && row.width() == self.cells.len()
            && row.text.is_ok()
            && self.cells.iter().enumerate().all(is_same)
    }

    /// Whether it has too little in it to be a row of a table this wide.
    pub(super) fn is_sparse(&self, width: usize) -> bool {
        2 * self.filled() <= width && self.used_width() < width
    }
}

/// The first rows, as one delimiter splits them.
struct Sample {
    syntax: Syntax,
    rows: Vec<SampleRow>,
}

impl Sample {
    fn new(
        text: &[u8],
        (start, line): (usize, u64),
        syntax: Syntax,
        has_ended: bool,
        keeps_empty: bool,
    ) -> Self {
        let text =
            if has_ended { text } else { &text[..start + whole_rows(&text[start..], syntax)] };
        let (mut source, mut rows, mut follows_blank) =
            (Rows::new(&text[start..], syntax), Vec::new(), false);
        while let Some(row) = source.next().filter(|_| rows.len() < SAMPLE_ROWS) {
            if row.is_blank() && !keeps_empty {
                follows_blank = true;
                continue;
            }
            let cells: Vec<String> =
                (0..row.width()).map(|index| trim(&row.cell(index)).into()).collect();
            let mut later = (1..cells.len()).filter(|&index| !cells[index].is_empty()).peekable();
            let is_padded = later.peek().is_some() && later.all(|index| row.is_padded(index));
            let (own_line, raw, fault) = (line + row.lines_before, row.raw.into(), row.text.err());
            let next = (start + source.position, line + source.lines);
            rows.push(SampleRow {
                line: own_line,
                cells,
                raw,
                fault,
                follows_blank,
                is_padded,
                next,
            });
            follows_blank = false;
        }
        Self { syntax, rows }
    }

    /// The most common number of cells, and how many rows have it.
    fn usual_width(&self) -> (usize, usize) {
        most_common(self.rows.iter().filter(|row| row.fault.is_none()).map(|row| row.cells.len()))
    }

    /// The first row that fills the usual width, or that cannot be read.
    fn first_of_table(&self) -> usize {
        let width = most_common(self.rows.iter().map(SampleRow::used_width)).0;
        self.rows
            .iter()
            .position(|row| row.used_width() >= width || row.fault.is_some())
            .unwrap_or(0)
    }
}

/// The most common width, and how often it comes.
fn most_common(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = HashMap::new();
    widths.for_each(|width| *counts.entry(width).or_default() += 1);
    counts.into_iter().max_by_key(|&(width, count)| (count, width)).unwrap_or((1, 0))
}

/// The shape of a file's table.
pub(super) struct Head {
    pub(super) syntax: Syntax,
    /// None if columns are known only by their places.
    pub(super) names: Option<Vec<String>>,
    /// Without the empty cells that trailing delimiters make.
    pub(super) width: usize,
    /// The widths that the header and most rows have with those.
    padded_widths: [usize; 2],
    pub(super) header: Option<SampleRow>,
    pub(super) above: Vec<SampleRow>,
    pub(super) below: Vec<SampleRow>,
    /// The offset and line at which the data starts.
    pub(super) start: (usize, u64),
    /// What the text was converted from, which left U+FFFD wherever it was damaged.
    encoding: Option<&'static Encoding>,
}

#[cold]
fn damaged(encoding: &'static Encoding) -> String {
    format!("the row is not valid {}", encoding.name())
}

/// Excel's `sep=;`, and the length of its line.
pub(super) fn sep_line(text: &[u8]) -> Option<(u8, usize)> {
    let (length, _) = pass_lines(text, (0, 1), 2);
    let line = text[..length].split(|byte| b"\r\n".contains(byte)).next()?;
    let line = line.trim_prefix(b"\"");
    let (_, rest) = line.split_at_checked(4).filter(|it| it.0.eq_ignore_ascii_case(b"sep="))?;
    let (&delimiter, rest) = rest.split_first()?;
    let is_bare = rest.iter().all(|&byte| byte == delimiter || b"\" ".contains(&byte));
    (is_bare && delimiter.is_ascii() && delimiter != b'"').then_some((delimiter, length))
}

impl Head {
    /// Gives none if `text` has no rows. `vocabulary` and `fields` are the schema's, if there is one.
    pub(super) fn find(
        (text, first_line): (&[u8], u64),
        has_ended: bool,
        options: &Options,
        schema: Option<(&Vocabulary, usize)>,
    ) -> Result<Option<Self>> {
        if text.iter().take(20).filter(|&&byte| byte == 0).count() > 1 {
            return Err(on_line(first_line, NOT_UTF8));
        }
        let (stated, start) = sep_line(text)
            .map_or((None, (0, first_line)), |(sep, length)| (Some(sep), (length, first_line + 1)));
        let start = match options.header {
            Header::OnLine(line) => pass_lines(text, start, line),
            _ => start,
        };
        let present = DELIMITERS.into_iter().filter(|&it| it == b',' || text.contains(&it));
        let candidates: Vec<_> =
            options.delimiter.or(stated).map_or_else(|| present.collect(), |it| vec![it]);
        let sample_all = |keeps_empty| {
            let sample = |&it| Sample::new(text, start, options.syntax(it), has_ended, keeps_empty);
            let samples: Vec<_> = candidates.iter().map(sample).collect();
            // Rows of nothing but delimiters are blank.
            samples.iter().all(|sample| !sample.rows.is_empty()).then_some(samples)
        };
        // With no header, even empty rows may be records.
        let is_all_data =
            schema.is_some() && matches!(options.header, Header::Absent | Header::Given(_));
        let has_cells = || !text[start.0..].trim_ascii().is_empty();
        let Some(mut samples) =
            sample_all(false).or_else(|| sample_all(true).filter(|_| is_all_data && has_cells()))
        else {
            return Ok(None);
        };
        let (chosen, header) = match (&options.header, schema) {
            (Header::Found, Some((vocabulary, _))) => by_names(&samples, vocabulary, SAMPLE_ROWS)?,
            (Header::OnLine(_), Some((vocabulary, _))) => by_names(&samples, vocabulary, 1)?,
            (Header::Found, None) => {
                by_shape(&samples, None).map(|it| (it, Some(samples[it].first_of_table())))?
            }
            (Header::OnLine(_), None) => (by_shape(&samples, None)?, Some(0)),
            (Header::Given(names), _) => (by_shape(&samples, Some(names.len()))?, None),
            (Header::Absent, _) => (by_shape(&samples, schema.map(|it| it.1))?, None),
        };
        Self::of(samples.swap_remove(chosen), header, start, options, schema.map(|it| it.1))
            .map(Some)
    }

    fn of(
        mut sample: Sample,
        header: Option<usize>,
        start: (usize, u64),
        options: &Options,
        fields: Option<usize>,
    ) -> Result<Self> {
        let mut above: Vec<_> = sample.rows.drain(..header.map_or(0, |index| index + 1)).collect();
        let (header, usual) = (above.pop(), sample.usual_width().0);
        if let Some(SampleRow { line, fault: Some(fault), .. }) = header {
            return Err(on_line(line, fault));
        }
        if let (Some(header), Some(encoding)) = (&header, options.encoding)
            && header.cells.iter().any(|cell| cell.contains('\u{fffd}'))
        {
            return Err(on_line(header.line, damaged(encoding)));
        }
        let usual_rows = sample.rows.iter().filter(|row| row.cells.len() == usual);
        let used = usual_rows.map(SampleRow::used_width).max().unwrap_or(0);
        let names = match (&header, &options.header) {
            // A last column with no name counts if it has values.
            (Some(header), _) => {
                Some(header.cells[..header.used_width().max(used).min(header.cells.len())].to_vec())
            }
            (None, Header::Given(names)) => Some(names.clone()),
            _ => None,
        };
        let width =
            names.as_ref().map_or(fields.map_or(used, |fields| fields.min(usual)), Vec::len);
        Ok(Self {
            syntax: sample.syntax,
            names,
            width,
            padded_widths: [header.as_ref().map_or(usual, |header| header.cells.len()), usual],
            start: header.as_ref().map_or(start, |header| header.next),
            header,
            above,
            below: sample.rows,
            encoding: options.encoding,
        })
    }

    pub(super) fn note(&self) -> Option<String> {
        let line = self.header.as_ref().filter(|_| !self.above.is_empty())?.line;
        Some(format!("the header is on line {line}, and the text above it is passed over"))
    }

    /// A column as a message names it.
    pub(super) fn place(&self, column: usize) -> String {
        let name = self.names.as_ref().map(|names| format!(" ({:.60})", names[column]));
        format!("column {}{}", column + 1, name.unwrap_or_default())
    }

    /// Whether a row is the header of a file that was joined on.
    #[inline]
    pub(super) fn is_repeated_by(&self, row: &Row<'_, '_>) -> bool {
        self.width > 1 && self.header.as_ref().is_some_and(|it| it.is_repeated_by(row))
    }

    /// A row with more cells than usual may have a delimiter within a value, which pushed an empty
    /// last cell out. Only where none `may_end_empty` are its empty cells sure to be padding.
    #[inline(always)]
    pub(super) fn check(&self, row: &Row<'_, '_>, may_end_empty: bool) -> Result<(), String> {
        let is_usual = row.width() == self.width && row.text.is_ok() && self.encoding.is_none();
        if is_usual { Ok(()) } else { self.check_closely(row, may_end_empty) }
    }

    #[inline(never)]
    fn check_closely(&self, row: &Row<'_, '_>, may_end_empty: bool) -> Result<(), String> {
        let (cells, width) = (row.width(), self.width);
        let text = row.text?;
        if let Some(encoding) = self.encoding
            && text.contains('\u{fffd}')
        {
            return Err(damaged(encoding));
        }
        let is_padded =
            || (!may_end_empty || self.padded_widths.contains(&cells)) && row.is_empty_from(width);
        if cells == width || (cells > width && is_padded()) {
            return Ok(());
        }
        let hint = match cells > width {
            true => {
                format!(
                    "; a value that has {:?} in it needs quotes",
                    char::from(self.syntax.delimiter)
                )
            }
            false => String::new(),
        };
        Err(format!("the row has {cells} cells, and the table has {width} columns{hint}"))
    }
}

fn pass_lines(text: &[u8], (mut offset, mut line): (usize, u64), wanted: u64) -> (usize, u64) {
    while let Some(end) = memchr::memchr2(b'\n', b'\r', &text[offset..]).filter(|_| line < wanted) {
        offset += end + if text[offset + end..].starts_with(b"\r\n") { 2 } else { 1 };
        line += 1;
    }
    if line < wanted { (text.len(), line) } else { (offset, line) }
}

/// The sample and the row, among its first `most`, that name the most fields.
fn by_names(
    samples: &[Sample],
    vocabulary: &Vocabulary,
    most: usize,
) -> Result<(usize, Option<usize>)> {
    let scores = samples.iter().enumerate().flat_map(|(index, Sample { rows, .. })| {
        rows.iter().take(most).enumerate().map(move |(place, row)| {
            let fits_next =
                rows.get(place + 1).is_none_or(|next| next.cells.len() <= row.cells.len() + 1);
            let names = vocabulary.count_in(&row.cells);
            (names, fits_next, Reverse(place), row.cells.len(), Reverse(index))
        })
    });
    match (scores.max(), &samples[0].rows[0]) {
        (Some((1.., _, Reverse(place), _, Reverse(index))), _) => Ok((index, Some(place))),
        (_, SampleRow { line, fault: Some(fault), .. }) if *fault == NOT_UTF8 => {
            Err(on_line(*line, fault))
        }
        (_, SampleRow { line, raw, .. }) => Err(on_line(
            *line,
            format_args!(
                "no header names any field of the schema, and the text starts {}; \
             set --no-header, --header or --delimiter",
                super::shown(&String::from_utf8_lossy(raw))
            ),
        )),
    }
}

/// The sample whose rows are most alike. `expected` is how many columns they should have.
fn by_shape(samples: &[Sample], expected: Option<usize>) -> Result<usize> {
    let score = |sample: &Sample| {
        let (width, rows) = sample.usual_width();
        (Some(width) == expected && width > 1, width > 1, rows)
    };
    let best = samples.iter().map(score).max();
    let mut winners = (0..samples.len()).filter(|&index| Some(score(&samples[index])) == best);
    match (winners.next().unwrap_or(0), winners.next()) {
        (first, Some(second)) if best.is_some_and(|best| best.1) => {
            let [first, second] =
                [first, second].map(|index| char::from(samples[index].syntax.delimiter));
            Err(Error::invalid(format_args!(
                "the delimiter may be {first:?} or {second:?}; set --delimiter"
            )))
        }
        (first, _) => Ok(first),
    }
}
