//! How one file's rows become one schema's records.

use std::collections::HashSet;
use std::ops::Range;

use avro_runtime::idl::{self, DefinitionKind, Field, Type};
use avro_runtime::{Error, Result, Schema};

use super::cell::{Cell, Column, Spelling};
use super::columns::{Vocabulary, match_columns};
use super::head::Head;
use super::rows::{Row, Rows, trim};
use super::style::Style;
use super::total::is_label;
use super::{Fault, Options, Treatment, on_line, shown};

/// How many bad rows a report explains.
pub(super) const CAUSES_KEPT: usize = 10;

pub(super) const EMPTY_ROW: &str =
    "the row is empty, and may be a record or may be nothing; set --empty-rows keep or skip";

pub(super) struct Plan {
    pub(super) head: Head,
    pub(super) spelling: Spelling,
    steps: Vec<Step>,
    may_end_empty: bool,
    block_size: usize,
    pub(super) notes: Vec<String>,
    pub(super) columns_left_out: Vec<String>,
}

#[repr(u8)] // A plain tag is quicker to match than a niche.
enum Step {
    /// With the type as a message names it.
    Column(usize, Cell, String),
    Default(Vec<u8>),
}

/// What some rows became.
#[derive(Default)]
pub(super) struct Converted {
    pub(super) bytes: Vec<u8>,
    /// Each block's count of records, and its end in `bytes`.
    pub(super) blocks: Vec<(u64, usize)>,
    pub(super) passed_over: u64,
    pub(super) rejected: u64,
    pub(super) rejected_text: Vec<u8>,
    /// The first faults, each with the number of lines before it.
    pub(super) causes: Vec<(u64, String)>,
    /// For each field.
    pub(super) columns: Vec<Column>,
    /// For the last two rows that have anything in them, the lines before it and its place in the text.
    /// With fewer such rows, a place is empty.
    pub(super) last_rows: [(u64, Range<usize>); 2],
}

impl Converted {
    pub(super) fn styles(&self) -> impl Iterator<Item = Style> {
        self.columns.iter().map(|column| column.style)
    }

    pub(super) fn is_unsettled(&self) -> bool {
        self.columns.iter().any(|column| column.is_unsettled)
    }
}

pub(super) fn fields_of(schema: &Schema) -> Result<&[Field]> {
    let model = schema.model();
    match model.root().name().map(|name| &model.definitions()[name].kind) {
        Some(DefinitionKind::Record { fields, .. }) => Ok(fields),
        _ => Err(Error::invalid(format_args!(
            "a row is a record, and the schema is {}",
            model.root()
        ))),
    }
}

fn describe(ty: &Type, schema: &idl::Schema) -> String {
    let named = ty.walk().filter_map(Type::name).map(|name| &schema.definitions()[name]);
    let details = named.take(1).filter_map(|definition| match &definition.kind {
        DefinitionKind::Enum { symbols, .. } => Some(format!(" ({:.200})", symbols.join(", "))),
        DefinitionKind::Fixed { size } => Some(
            idl::LogicalType::of_definition(definition)
                .map_or(format!(" ({size} bytes)"), |logical| format!(" ({logical})")),
        ),
        DefinitionKind::Record { .. } => None,
    });
    format!("{ty}{}", details.collect::<String>())
}

/// The names of the columns that no field takes.
fn left_out(columns: &[Option<usize>], head: &Head) -> Vec<String> {
    let used: HashSet<_> = columns.iter().flatten().collect();
    let unused =
        head.names.iter().flatten().enumerate().filter(|(column, _)| !used.contains(column));
    let name = |(column, name): (usize, &String)| {
        if name.is_empty() { format!("column {}", column + 1) } else { name.clone() }
    };
    unused.map(name).collect()
}

/// A column that is left out while a field takes its default may be misspelt.
fn note_on_defaults(
    fields: &[Field],
    columns: &[Option<usize>],
    unused: &[String],
) -> Option<String> {
    let defaulted = fields.iter().zip(columns).filter(|(_, column)| column.is_none());
    let defaulted: Vec<_> = defaulted.map(|(field, _)| field.name.as_str()).collect();
    (!unused.is_empty() && !defaulted.is_empty()).then(|| {
        format!(
            "fields that take their defaults: {:.300}; columns left out: {:.300}",
            defaulted.join(", "),
            unused.join(", ")
        )
    })
}

impl Plan {
    /// `top` is the start of the text, with its first line's number. Gives none if it has no rows.
    pub(super) fn new(
        top: (&[u8], u64),
        has_ended: bool,
        schema: &Schema,
        block_size: usize,
        options: &Options,
    ) -> Result<Option<Self>> {
        let (fields, model) = (fields_of(schema)?, schema.model());
        let vocabulary = Vocabulary::new(fields);
        let known = options.inferred.is_none().then_some((&vocabulary, fields.len()));
        let Some(head) = Head::find(top, has_ended, options, known)? else { return Ok(None) };
        let columns = match head.names.as_ref().filter(|_| known.is_some()) {
            Some(names) => match_columns(fields, names)?,
            None => (0..fields.len()).map(|index| (index < head.width).then_some(index)).collect(),
        };
        let columns_left_out = left_out(&columns, &head);
        let notes = head
            .note()
            .into_iter()
            .chain(note_on_defaults(fields, &columns, &columns_left_out))
            .collect();
        let (mut steps, mut missing) = (Vec::new(), Vec::new());
        for (field, column) in fields.iter().zip(columns) {
            match (column, model.definitions().default_of(field)) {
                (Some(column), _) => {
                    steps.push(Step::Column(
                        column,
                        Cell::new(&field.ty, model, options),
                        describe(&field.ty, model),
                    ));
                }
                (None, Some(Ok(default))) => {
                    let mut bytes = Vec::new();
                    default.encode(&mut bytes);
                    steps.push(Step::Default(bytes));
                }
                (None, _) => missing.push(field.name.as_str()),
            }
        }
        if !missing.is_empty() {
            let found = head
                .names
                .as_ref()
                .map_or(format!("the rows have {} cells", head.width), |names| {
                    format!("the columns are {:.300}", names.join(", "))
                });
            return Err(Error::invalid(format_args!(
                "there is no column and no default for the field {:.300}; {found}",
                missing.join(", ")
            )));
        }
        if options.is_appending && !options.ignores_unknown && !columns_left_out.is_empty() {
            return Err(Error::invalid(format_args!(
                "appending would drop a column that has no field: {:.300}; set --ignore-unknown to leave it out",
                columns_left_out.join(", ")
            )));
        }
        let plan = Self { notes, columns_left_out, ..Self::of(head, steps, block_size, options) };
        plan.check_above().map(|()| Some(plan))
    }

    fn of(head: Head, steps: Vec<Step>, block_size: usize, options: &Options) -> Self {
        let numbers = columns(&steps).filter(|(_, cell)| cell.is_number).flat_map(|(column, _)| {
            head.below.iter().filter_map(move |row| row.cells.get(column).map(String::as_str))
        });
        let spelling = Spelling::new(options, &head, numbers);
        let takes_empty = |cell: &Cell| {
            cell.write(("", false), &spelling, &mut Column::default(), &mut Vec::new())
        };
        let last = columns(&steps).find(|(column, _)| column + 1 == head.width);
        let may_end_empty = last.is_none_or(|(_, cell)| takes_empty(cell).is_ok());
        let (notes, columns_left_out) = Default::default();
        Self { head, spelling, steps, may_end_empty, block_size, notes, columns_left_out }
    }

    /// What is known of each field's column before any row is converted.
    pub(super) fn first_styles(&self) -> Vec<Style> {
        match &self.spelling.options.inferred {
            Some(findings) if findings.styles.len() == self.steps.len() => findings.styles.clone(),
            _ => vec![self.spelling.first_style(); self.steps.len()],
        }
    }

    /// What is passed over as a title must not be data.
    fn check_above(&self) -> Result<()> {
        let Head { above, width, header, .. } = &self.head;
        let mut full = above.iter().filter(|row| !row.is_sparse(*width));
        let styles = self.first_styles();
        match (full.find(|row| !self.convert(&row.raw, &styles, true).0.blocks.is_empty()), header)
        {
            (Some(row), Some(header)) => Err(on_line(
                row.line,
                format_args!(
                    "this looks like data, but the header is on line {}; set --header-line to pass over it",
                    header.line
                ),
            )),
            _ => Ok(()),
        }
    }

    /// Converts whole rows, and counts their lines. `styles` is what is known of their columns.
    ///
    /// If it `waits`, a cell that later rows may settle is no fault, but spoils the bytes.
    pub(super) fn convert(&self, text: &[u8], styles: &[Style], waits: bool) -> (Converted, u64) {
        let columns = styles.iter().map(|&style| Column { style, ..Column::default() }).collect();
        let mut done = Converted {
            bytes: Vec::with_capacity(text.len() + 64),
            columns,
            ..Converted::default()
        };
        let (mut rows, mut records, mut block_start) = (Rows::new(text, self.head.syntax), 0, 0);
        let mut last_rows = done.last_rows.clone();
        while let Some(row) = rows.next() {
            let start = done.bytes.len();
            let is_record = if row.is_empty() {
                self.empty_row(&row, &mut done)
            } else if self.head.is_repeated_by(&row) {
                Ok(false)
            } else {
                let this = (row.lines_before, row.start..row.start + row.raw.len());
                last_rows = [last_rows[1].clone(), this];
                self.record(&row, waits, &mut done).map(|()| true)
            };
            match is_record {
                Ok(true) => records += 1,
                Ok(false) => {
                    done.bytes.truncate(start);
                    done.passed_over += 1;
                }
                Err(cause) => {
                    done.bytes.truncate(start);
                    self.reject(&row, cause, &mut done);
                }
            }
            if done.bytes.len() - block_start >= self.block_size && records > 0 {
                block_start = done.bytes.len();
                done.blocks.push((std::mem::take(&mut records), block_start));
            }
        }
        done.blocks.extend((records > 0).then_some((records, done.bytes.len())));
        (Converted { last_rows, ..done }, rows.lines)
    }

    #[cold]
    fn reject(&self, row: &Row<'_, '_>, mut cause: String, done: &mut Converted) {
        done.rejected += 1;
        done.rejected_text.extend(row.raw.iter().chain(b"\n"));
        if done.causes.len() < CAUSES_KEPT {
            if self.head.syntax.escape.is_none() && memchr::memmem::find(row.raw, b"\\\"").is_some()
            {
                cause += "; if a backslash escapes quotes, as Spark writes them, set --escape '\\'";
            }
            if row.width() > 0 && is_label(&trim(&row.cell(0)).to_lowercase()) {
                cause += "; if this is the last row, and a total, set --last-row skip";
            }
            done.causes.push((row.lines_before, cause));
        }
    }

    /// Converts a row that has only empty cells, and says whether it is a record.
    #[cold]
    fn empty_row(&self, row: &Row<'_, '_>, done: &mut Converted) -> Result<bool, String> {
        if row.width() < self.head.width || self.record(row, false, done).is_err() {
            return Ok(false);
        }
        let is_string = |(column, cell): (usize, &Cell)| cell.has_text && row.is_quoted(column);
        let is_nullable = |(_, cell): (usize, &Cell)| cell.is_nullable();
        match self.spelling.options.empty_rows {
            _ if !row.is_blank() => Ok(true),
            Some(treatment) => Ok(treatment == Treatment::Keep),
            None if columns(&self.steps).any(is_string) => Ok(true),
            // Inference has refused the rows that are ambiguous.
            None if self.spelling.options.inferred.is_some() => Ok(false),
            // Programs write a lone empty string in quotes, but a lone null as a blank line.
            None if row.raw.is_empty() && !columns(&self.steps).any(is_nullable) => Ok(false),
            None => Err(EMPTY_ROW.into()),
        }
    }

    #[inline(always)]
    fn record(&self, row: &Row<'_, '_>, waits: bool, done: &mut Converted) -> Result<(), String> {
        self.head.check(row, self.may_end_empty)?;
        let out = &mut done.bytes;
        for (step, column) in self.steps.iter().zip(&mut done.columns) {
            match step {
                Step::Column(index, cell, expected) => {
                    if let Some(text) = row.bare_cell(*index)
                        && cell.write_plain(text, &self.spelling, column, out).is_some()
                    {
                        continue;
                    }
                    match self.write_cell(row, *index, cell, column, out) {
                        Ok(()) => {}
                        Err(Fault::Unsettled(_)) if waits => {}
                        Err(fault) => {
                            return Err(self.explain(*index, &row.cell(*index), expected, fault));
                        }
                    }
                }
                Step::Default(bytes) => out.extend_from_slice(bytes),
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn write_cell(
        &self,
        row: &Row<'_, '_>,
        index: usize,
        cell: &Cell,
        column: &mut Column,
        out: &mut Vec<u8>,
    ) -> Result<(), Fault> {
        let (text, is_quoted) = (row.cell(index), row.is_quoted(index));
        let had_escapes = row.bare_cell(index).is_none();
        if had_escapes
            && cell.write_plain((text.as_bytes(), is_quoted), &self.spelling, column, out).is_some()
        {
            return Ok(());
        }
        cell.write((&text, is_quoted), &self.spelling, column, out)
    }

    #[cold]
    fn explain(&self, column: usize, text: &str, expected: &str, fault: Fault) -> String {
        let place = self.head.place(column);
        let value = if trim(text).is_empty() { "an empty cell".into() } else { shown(text) };
        let ambiguous = |cause| format!("{place}: {value} is ambiguous as {expected}: {cause}");
        match fault {
            Fault::Unfit => format!("{place}: expected {expected}, found {value}"),
            Fault::Because(cause) => {
                format!("{place}: expected {expected}, found {value}: {cause}")
            }
            Fault::Ambiguous(cause) => ambiguous(cause),
            Fault::Unsettled(question) => ambiguous(question.advice()),
        }
    }
}

/// The column and the type of each field that has a column.
fn columns(steps: &[Step]) -> impl Iterator<Item = (usize, &Cell)> {
    steps.iter().filter_map(|step| match step {
        Step::Column(column, cell, _) => Some((*column, cell)),
        Step::Default(_) => None,
    })
}
