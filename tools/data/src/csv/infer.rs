//! A schema that holds every row of a file.

use std::io::Read;
use std::sync::Arc;

use avro_runtime::{Result, Schema};
use serde_json::json;

use super::cell::{Spelling, is_code};
use super::chunks::Chunks;
use super::doubt::check_header;
use super::head::Head;
use super::kind::{KINDS, Kind, kind_of, number_kind, plain_kind};
use super::names::{avro_name, field_names};
use super::number::Marks;
use super::options::Header;
use super::rows::{Row, Rows, trim};
use super::{Options, no_rows, shown};

/// What [`Options::infer`] finds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Inferred {
    /// A record with a field for each column.
    pub schema: Schema,
    /// The options to load the same text with, which have the schema.
    pub options: Options,
    /// For each column that is text because of a few cells, where the first of those is.
    pub notes: Vec<String>,
}

/// What a column's cells look like.
#[derive(Clone, Default)]
struct Tally {
    counts: [u64; KINDS],
    /// The line and content of the first that is text.
    first_text: Option<(u64, String)>,
    /// How many cells have counted as text since the last of another kind.
    text_in_a_row: u32,
}

impl Tally {
    #[inline(always)]
    fn add(
        &mut self,
        row: &Row<'_, '_>,
        column: usize,
        spelling: &Spelling,
        scratch: &mut Vec<u8>,
    ) {
        // In a column that seems to be all text, a look at one cell in 16 shows if that ends.
        let seems_text = self.text_in_a_row >= 32 && !self.text_in_a_row.is_multiple_of(16);
        let is_filled = || {
            spelling.options.nulls.is_empty()
                && row.first_byte(column).is_some_and(|it| it.is_ascii_graphic())
        };
        let quick = match seems_text && is_filled() {
            true => Some(Kind::Text),
            false => row.bare_cell(column).and_then(|cell| plain_kind(cell, spelling)),
        };
        let kind = quick.unwrap_or_else(|| self.look_closely(row, column, spelling, scratch));
        self.counts[kind as usize] += 1;
        match kind {
            Kind::Empty => {}
            Kind::Text => self.text_in_a_row += 1,
            _ => self.text_in_a_row = 0,
        }
    }

    #[inline(never)]
    fn look_closely(
        &mut self,
        row: &Row<'_, '_>,
        column: usize,
        spelling: &Spelling,
        scratch: &mut Vec<u8>,
    ) -> Kind {
        let cell = row.cell(column);
        let kind = kind_of(&cell, spelling, scratch);
        if kind == Kind::Text {
            self.first_text
                .get_or_insert_with(|| (row.lines_before, trim(&cell).chars().take(61).collect()));
        }
        kind
    }

    fn has_only(&self, needed: &[Kind], allowed: &[Kind]) -> bool {
        let count =
            |kinds: &[Kind]| kinds.iter().map(|&kind| self.counts[kind as usize]).sum::<u64>();
        count(needed) > 0
            && count(needed) + count(allowed) + count(&[Kind::Empty])
                == self.counts.iter().sum::<u64>()
    }

    fn ty(&self, options: &Options) -> serde_json::Value {
        use Kind::*;
        let logical = |base, name| json!({"type": base, "logicalType": name});
        match () {
            () if self.has_only(&[Boolean], &[]) => json!("boolean"),
            () if self.has_only(&[Whole, Huge], &[]) => json!("long"),
            () if self.has_only(&[Whole, Fraction], &[Doubtful]) => json!("double"),
            () if self.has_only(&[Date], &[]) => logical("int", "date"),
            () if self.has_only(&[Time], &[]) => logical("long", "time-micros"),
            () if self.has_only(&[Local], &[Date]) && options.time_zone.is_none() => {
                logical("long", "local-timestamp-micros")
            }
            () if self.has_only(&[Instant, Local], &[Date]) => logical("long", "timestamp-micros"),
            () => json!("string"),
        }
    }

    fn note(&self, name: &str) -> Option<String> {
        let (line, text) = self.first_text.as_ref().filter(|(_, text)| !is_code(text))?;
        let filled = self.counts.iter().sum::<u64>() - self.counts[Kind::Empty as usize];
        (2 * self.counts[Kind::Text as usize] < filled)
            .then(|| format!("{name} is text, because line {line} has {}", shown(text)))
    }
}

fn tally(text: &[u8], head: &Head, spelling: &Spelling) -> (Vec<Tally>, u64) {
    let (mut rows, mut scratch) = (Rows::new(text, head.delimiter), Vec::new());
    let mut tallies = vec![Tally::default(); head.width];
    while let Some(row) = rows.next() {
        // Loading reports a bad row.
        if head.is_no_data(&row) || head.check(&row, false).is_err() {
            continue;
        }
        for (column, tally) in tallies.iter_mut().enumerate() {
            tally.add(&row, column, spelling, &mut scratch);
        }
    }
    (tallies, rows.lines)
}

/// Columns that could be all numbers show the decimal mark.
fn spelling_of(head: &Head, options: &Options) -> Spelling {
    let column =
        |index| head.below.iter().filter_map(move |row| row.cells.get(index).map(String::as_str));
    let is_number = |text: &str| {
        text.is_empty() || number_kind(text, Marks::Either).is_some_and(|it| it != Kind::Text)
    };
    let numbers =
        (0..head.width).map(column).filter(|cells| cells.clone().all(is_number)).flatten();
    let marks =
        options.decimal_mark.map_or_else(|| Marks::of(head.delimiter, numbers), Marks::Chosen);
    Spelling { options: options.clone(), marks }
}

pub(super) fn infer(options: &Options, name: &str, source: impl Read) -> Result<Inferred> {
    let mut chunks = Chunks::open(source, options)?;
    let head = Head::find((&chunks.waiting, 1), chunks.has_ended, &chunks.options, None)?
        .ok_or_else(no_rows)?;
    let spelling = spelling_of(&head, options);
    check_header(&head, &spelling)?;
    chunks.waiting.drain(..head.start.0);
    let (shared, marks) = (Arc::new(head), spelling.marks);
    let (head, mut totals) = (Arc::clone(&shared), vec![Tally::default(); shared.width]);
    let work = move |text: &[u8]| tally(text, &shared, &spelling);
    chunks.process(
        (head.delimiter, head.start.1),
        options.thread_count(),
        work,
        |tallies, line| {
            for (total, Tally { counts, first_text, .. }) in totals.iter_mut().zip(tallies) {
                total.counts.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
                let first_text = first_text.map(|(before, text)| (line + before, text));
                total.first_text = total.first_text.take().or(first_text);
            }
            Ok(())
        },
    )?;

    let names = field_names(&head);
    let mut notes: Vec<_> =
        names.iter().zip(&totals).filter_map(|(name, tally)| tally.note(name)).collect();
    notes.extend(head.note());
    let fields = names.iter().zip(&totals).enumerate().map(|(column, (name, tally))| {
        let mut field = match tally.counts[Kind::Empty as usize] {
            0 => json!({"name": name, "type": tally.ty(options)}),
            _ => json!({"name": name, "type": ["null", tally.ty(options)], "default": null}),
        };
        // The alias lets the schema load other files with the same header.
        let written = head.names.as_ref().map(|names| &names[column]);
        if let Some(written) =
            written.filter(|it| !it.is_ascii() || (!it.is_empty() && avro_name(it).is_none()))
        {
            field["aliases"] = json!([written]);
        }
        field
    });
    let name = avro_name(name).filter(|name| Schema::parse(&format!("\"{name}\"")).is_err());
    let record = json!({"type": "record", "name": name.unwrap_or("Row".into()), "fields": fields.collect::<Vec<_>>()});
    let schema = Schema::parse(&record.to_string())?;
    let mut options = options.clone().schema(&schema);
    options.delimiter = Some(head.delimiter);
    options.header =
        head.header.as_ref().map_or(options.header, |header| Header::OnLine(header.line));
    options.inferred = Some(marks);
    Ok(Inferred { schema, options, notes })
}
