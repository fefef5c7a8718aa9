//! What a column's cells look like, and the type that holds them all.

use serde_json::json;

use super::cell::Spelling;
use super::kind::{KINDS, Kind, Look, kind_of, plain_kind};
use super::rows::{Row, trim};
use super::style::{Question, Style};
use super::{Fault, Options, shown};

/// A cell that a message is about.
#[derive(Clone)]
pub(super) struct Example {
    pub(super) line: u64,
    pub(super) text: String,
    pub(super) cause: Option<String>,
}

#[derive(Clone, Default)]
pub(super) struct Tally {
    counts: [u64; KINDS],
    pub(super) style: Style,
    first_text: Option<Example>,
    /// The first that is ambiguous unless the column answers a question, and the first that is anyway.
    first_unsettled: Option<(Question, Example)>,
    first_ambiguous: Option<Example>,
    /// How many cells have counted as text since the last of another kind.
    text_in_a_row: u32,
}

impl Tally {
    pub(super) fn new(style: Style) -> Self {
        Self { style, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, row: &Row<'_, '_>, column: usize, spelling: &Spelling) {
        // In a column that seems to be all text, a look at one cell in 16 shows if that ends.
        let seems_text = self.text_in_a_row >= 32 && !self.text_in_a_row.is_multiple_of(16);
        let is_filled = || {
            spelling.options.nulls.is_empty()
                && row.first_byte(column).is_some_and(|it| it.is_ascii_graphic())
        };
        let quick = match seems_text && is_filled() {
            true => Some(Kind::Text),
            false => row.bare_cell(column).and_then(|cell| plain_kind(cell, spelling, &self.style)),
        };
        let kind = quick.unwrap_or_else(|| self.look_closely(row, column, spelling));
        self.counts[kind as usize] += 1;
        match kind {
            Kind::Empty | Kind::EmptyText => {}
            Kind::Text => self.text_in_a_row += 1,
            _ => self.text_in_a_row = 0,
        }
    }

    #[inline(never)]
    fn look_closely(&mut self, row: &Row<'_, '_>, column: usize, spelling: &Spelling) -> Kind {
        let cell = row.cell(column);
        let Look { kind, fault } =
            kind_of((&cell, row.is_quoted(column)), spelling, &mut self.style);
        let example = |cause: Option<&str>| Example {
            line: row.lines_before,
            text: trim(&cell).chars().take(61).collect(),
            cause: cause.map(String::from),
        };
        match (kind, &fault) {
            (Kind::Text, Some(Fault::Because(cause))) => {
                _ = self.first_text.get_or_insert_with(|| example(Some(cause)))
            }
            (Kind::Text, _) => _ = self.first_text.get_or_insert_with(|| example(None)),
            (_, Some(Fault::Unsettled(question))) => {
                self.first_unsettled
                    .get_or_insert_with(|| (*question, example(Some(question.advice()))));
            }
            (_, Some(Fault::Ambiguous(cause))) => {
                _ = self.first_ambiguous.get_or_insert_with(|| example(Some(cause)))
            }
            _ => {}
        }
        kind
    }

    /// Adds the cells of a later chunk, which starts on `line` and agrees in style.
    pub(super) fn absorb(&mut self, later: Self, line: u64) {
        _ = self.style.learn(later.style);
        self.counts.iter_mut().zip(later.counts).for_each(|(total, count)| *total += count);
        let moved = |example: Example| Example { line: line + example.line, ..example };
        self.first_text = self.first_text.take().or(later.first_text.map(moved));
        self.first_ambiguous = self.first_ambiguous.take().or(later.first_ambiguous.map(moved));
        self.first_unsettled = self
            .first_unsettled
            .take()
            .or(later.first_unsettled.map(|(question, it)| (question, moved(it))));
    }

    fn count(&self, kinds: &[Kind]) -> u64 {
        let by_mark = [Kind::WithPoint, Kind::WithComma].into_iter();
        let by_mark = by_mark.filter(|kind| kinds.contains(&kind.with_mark(self.style.mark)));
        kinds.iter().copied().chain(by_mark).map(|kind| self.counts[kind as usize]).sum()
    }

    pub(super) fn has_empty_cell(&self) -> bool {
        self.count(&[Kind::Empty, Kind::EmptyText]) > 0
    }

    fn filled(&self) -> u64 {
        self.counts.iter().sum::<u64>() - self.count(&[Kind::Empty, Kind::EmptyText])
    }

    /// The type of its values, unless they are text.
    pub(super) fn value_type(&self, options: &Options) -> Option<serde_json::Value> {
        use Kind::*;
        let has_only = |needed: &[Kind], allowed: &[Kind]| {
            self.count(needed) > 0 && self.count(needed) + self.count(allowed) == self.filled()
        };
        let logical = |base, name| json!({"type": base, "logicalType": name});
        let has_zone = options.time_zone.is_some();
        Some(match () {
            () if has_only(&[Boolean], &[]) => json!("boolean"),
            () if has_only(&[Whole, Huge], &[]) => json!("long"),
            () if has_only(&[Whole], &[NonFinite]) => json!("double"),
            () if has_only(&[Fraction], &[Whole, NonFinite, Code]) => json!("double"),
            () if has_only(&[Date], &[]) => logical("int", "date"),
            () if has_only(&[Time], &[]) => logical("long", "time-micros"),
            () if has_only(&[Instant], &[])
                || (has_zone && has_only(&[Instant, Local], &[Date])) =>
            {
                logical("long", "timestamp-micros")
            }
            () if has_only(&[Local], &[Date]) => logical("long", "local-timestamp-micros"),
            () => return None,
        })
    }

    /// Whether null is among its values. `""` is null only where no string can be.
    pub(super) fn is_optional(&self, is_text: bool) -> bool {
        if is_text { self.count(&[Kind::Empty]) > 0 } else { self.has_empty_cell() }
    }

    /// A cell that could be more than one value of the column's type.
    pub(super) fn ambiguity(&self) -> Option<&Example> {
        let unsettled =
            self.first_unsettled.as_ref().filter(|(question, _)| !self.style.answers(*question));
        unsettled.map(|(_, example)| example).or(self.first_ambiguous.as_ref())
    }

    /// Says why a column that is text is not of the type that most of it suggests.
    pub(super) fn note_on_text(&self, name: &str) -> Option<String> {
        use Kind::{Date, Instant, Local, Text};
        if self.count(&[Instant]) > 0 && self.count(&[Instant, Local, Date]) == self.filled() {
            return Some(format!(
                "{name} is text, because only some of its times have a zone; set --time-zone"
            ));
        }
        let Example { line, text, cause } = self.first_text.as_ref()?;
        let note = format!("{name} is text, because line {line} has {}", shown(text));
        match cause {
            Some(cause) => Some(format!("{note}: {cause}")),
            None if avro_runtime::text::is_code(text) => None,
            None => (2 * self.count(&[Text]) < self.filled()).then_some(note),
        }
    }
}
