//! A schema that holds every row of a file.

use std::io::Read;
use std::sync::Arc;

use avro_runtime::{Result, Schema};
use serde_json::json;

use super::cell::Spelling;
use super::chunks::Chunks;
use super::doubt::check_header;
use super::head::Head;
use super::kind::{Kind, number_kind};
use super::names::{avro_name, field_names};
use super::number::Marks;
use super::options::{Findings, Header};
use super::plan::EMPTY_ROW;
use super::rows::Rows;
use super::style::{Style, joined};
use super::tally::{Example, Tally};
use super::{Options, Treatment, no_rows, on_line, shown};

/// What [`Options::infer`] finds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inferred {
    /// A record with a field for each column.
    pub schema: Schema,
    /// The options to load the same text with, which have the schema.
    pub options: Options,
    /// For each column that is text because of a few cells, where the first of those is. Also a
    /// title that is passed over, each column whose currency sign is dropped, and each of numbers
    /// that may be a spreadsheet's dates.
    pub notes: Vec<String>,
}

/// What some rows look like.
struct Survey {
    columns: Vec<Tally>,
    /// The line of the first that is as wide as the table, and has nothing in it.
    first_empty_row: Option<u64>,
}

impl Survey {
    /// Also counts the lines. `styles` is what is known of the columns.
    fn of(text: &[u8], head: &Head, spelling: &Spelling, styles: &[Style]) -> (Self, u64) {
        let (mut rows, mut first_empty_row) = (Rows::new(text, head.syntax), None);
        let mut columns: Vec<_> = styles.iter().copied().map(Tally::new).collect();
        let keeps_empty_rows = spelling.options.empty_rows == Some(Treatment::Keep);
        while let Some(row) = rows.next() {
            // Loading reports a bad row.
            if head.is_repeated_by(&row) || head.check(&row, false).is_err() {
                continue;
            }
            if !keeps_empty_rows && row.is_blank() {
                first_empty_row.get_or_insert(row.lines_before);
                continue;
            }
            for (column, tally) in columns.iter_mut().enumerate() {
                tally.add(&row, column, spelling);
            }
        }
        (Self { columns, first_empty_row }, rows.lines)
    }

    fn of_all(chunks: Chunks<'_>, head: &Arc<Head>, spelling: &Arc<Spelling>) -> Result<Self> {
        let styles = vec![spelling.first_style(); head.width];
        let mut all = Self::of(b"", head, spelling, &styles).0;
        let shared = (Arc::clone(head), Arc::clone(spelling));
        let work = move |text: &[u8]| Self::of(text, &shared.0, &shared.1, &styles);
        chunks.process((head.syntax, head.start.1), work, |mut part: Self, text, line| {
            // Only the styles of earlier chunks show which cells of this one disagree with them.
            let known = all.styles();
            if joined(&known, part.styles().into_iter()).is_none() {
                part = Self::of(text, head, spelling, &known).0;
            }
            all.first_empty_row = all.first_empty_row.or(part.first_empty_row.map(|it| line + it));
            all.columns.iter_mut().zip(part.columns).for_each(|(all, part)| all.absorb(part, line));
            Ok(())
        })?;
        Ok(all)
    }

    fn styles(&self) -> Vec<Style> {
        self.columns.iter().map(|tally| tally.style).collect()
    }
}

/// Columns that could be all numbers show the decimal mark.
fn spelling_of(head: &Head, options: &Options) -> Spelling {
    let column =
        |index| head.below.iter().filter_map(move |row| row.cells.get(index).map(String::as_str));
    let is_number = |text: &str| {
        let look = || number_kind(text, Marks::Either, &mut Style::default());
        text.is_empty() || look().is_some_and(|it| it.kind != Kind::Text)
    };
    let numbers =
        (0..head.width).map(column).filter(|cells| cells.clone().all(is_number)).flatten();
    Spelling::new(options, head, numbers)
}

/// Whether a column is named for a date, and starts with a spreadsheet's days from 1954 to 2064.
fn may_be_serial_dates(head: &Head, column: usize, name: &str) -> bool {
    let cells = head.below.iter().filter_map(|row| row.cells.get(column));
    let mut days = cells.filter(|cell| !cell.is_empty()).map(|cell| cell.parse::<f64>());
    ["date", "day"].iter().any(|word| name.to_lowercase().contains(word))
        && days.all(|day| day.is_ok_and(|day| (20_000.0..60_000.0).contains(&day)))
}

pub(super) fn infer(options: &Options, name: &str, source: impl Read) -> Result<Inferred> {
    let mut chunks = Chunks::open(source, options)?;
    let head = Head::find((&chunks.waiting, 1), chunks.has_ended, &chunks.options, None)?
        .ok_or_else(no_rows)?;
    let (spelling, head) = (Arc::new(spelling_of(&head, options)), Arc::new(head));
    check_header(&head, &spelling)?;
    chunks.waiting.drain(..head.start.0);
    let survey = Survey::of_all(chunks, &head, &spelling)?;
    if let Some(line) = survey.first_empty_row.filter(|_| options.empty_rows.is_none())
        && survey.columns.iter().all(Tally::has_empty_cell)
    {
        return Err(on_line(line, EMPTY_ROW));
    }

    let (mut fields, mut notes) = (Vec::new(), Vec::new());
    for (column, (name, tally)) in field_names(&head).iter().zip(&survey.columns).enumerate() {
        let value_type = tally.value_type(options);
        let is_text = value_type.is_none();
        match (&value_type, tally.ambiguity(), tally.style.currency) {
            (None, ..) => notes.extend(tally.note_on_text(name)),
            (_, Some(Example { line, text, cause }), _) => {
                let (place, cause) = (head.place(column), cause.as_deref().unwrap_or_default());
                return Err(on_line(
                    *line,
                    format_args!("{place}: {} is ambiguous: {cause}", shown(text)),
                ));
            }
            (.., Some(sign)) => {
                let sign = String::from_utf8_lossy(&sign).replace('\0', "");
                notes.push(format!("{name} is a number, without its sign {sign}"));
            }
            _ if may_be_serial_dates(&head, column, name) => notes.push(format!(
                "{name} is a number, though it may be a spreadsheet's days; if so, save it as dates"
            )),
            _ => {}
        }
        let ty = value_type.unwrap_or(json!("string"));
        let mut field = match tally.is_optional(is_text) {
            false => json!({"name": name, "type": ty}),
            true => json!({"name": name, "type": ["null", ty], "default": null}),
        };
        // The alias lets the schema load other files with the same header.
        let written = head.names.as_ref().map(|names| &names[column]);
        if let Some(written) =
            written.filter(|it| !it.is_ascii() || (!it.is_empty() && avro_name(it).is_none()))
        {
            field["aliases"] = json!([written]);
        }
        fields.push(field);
    }
    notes.extend(head.note());
    let name = avro_name(name).filter(|name| Schema::parse(&format!("\"{name}\"")).is_err());
    let record = json!({"type": "record", "name": name.unwrap_or("Row".into()), "fields": fields});
    let schema = Schema::parse(&record.to_string())?;
    let mut options = options.clone().schema(&schema);
    options.delimiter = Some(head.syntax.delimiter);
    options.header =
        head.header.as_ref().map_or(options.header, |header| Header::OnLine(header.line));
    options.inferred = Some(Findings { marks: spelling.marks, styles: survey.styles() });
    Ok(Inferred { schema, options, notes })
}
