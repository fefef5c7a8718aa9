//! How one file's rows become one schema's records.

use avro_runtime::idl::{self, DefinitionKind, Field, Type};
use avro_runtime::{Error, Result, Schema};

use super::cell::{Cell, Spelling};
use super::columns::{Vocabulary, match_columns};
use super::head::Head;
use super::number::Marks;
use super::rows::{Row, Rows, trim};
use super::{Fault, Options, on_line, shown};

/// How many bad rows a report explains.
pub(super) const CAUSES_KEPT: usize = 10;

pub(super) struct Plan {
    pub(super) head: Head,
    spelling: Spelling,
    steps: Vec<Step>,
    may_end_empty: bool,
    block_size: usize,
    pub(super) notes: Vec<String>,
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
    pub(super) rejected: u64,
    pub(super) rejected_text: Vec<u8>,
    /// The first faults, each with the number of lines before it.
    pub(super) causes: Vec<(u64, String)>,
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

/// A column that is left out while a field takes its default may be misspelt.
fn note_on_defaults(fields: &[Field], columns: &[Option<usize>], head: &Head) -> Option<String> {
    let used: std::collections::HashSet<_> = columns.iter().flatten().collect();
    let unused =
        head.names.iter().flatten().enumerate().filter(|(column, _)| !used.contains(column));
    let unused: Vec<_> = unused.map(|(_, name)| name.as_str()).collect();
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
        let notes =
            head.note().into_iter().chain(note_on_defaults(fields, &columns, &head)).collect();
        let (mut steps, mut missing) = (Vec::new(), Vec::new());
        for (field, column) in fields.iter().zip(columns) {
            match (column, model.definitions().default_of(field)) {
                (Some(column), _) => {
                    steps.push(Step::Column(
                        column,
                        Cell::new(&field.ty, model),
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
        let plan = Self { notes, ..Self::of(head, steps, block_size, options) };
        plan.check_above().map(|()| Some(plan))
    }

    fn of(head: Head, steps: Vec<Step>, block_size: usize, options: &Options) -> Self {
        let columns = || {
            steps.iter().filter_map(|step| match step {
                Step::Column(column, cell, _) => Some((*column, cell)),
                Step::Default(_) => None,
            })
        };
        let numbers = columns().filter(|(_, cell)| cell.is_number()).flat_map(|(column, _)| {
            head.below.iter().filter_map(move |row| row.cells.get(column).map(String::as_str))
        });
        let marks = options.decimal_mark.map(Marks::Chosen).or(options.inferred);
        let marks = marks.unwrap_or_else(|| Marks::of(head.delimiter, numbers));
        let spelling = Spelling { options: options.clone(), marks };
        let last = columns().find(|(column, _)| column + 1 == head.width);
        let may_end_empty =
            last.is_none_or(|(_, cell)| cell.write("", &spelling, &mut Vec::new()).is_ok());
        Self { head, spelling, steps, may_end_empty, block_size, notes: Vec::new() }
    }

    /// What is passed over as a title must not be data.
    fn check_above(&self) -> Result<()> {
        let Head { above, width, header, .. } = &self.head;
        let mut full = above.iter().filter(|row| !row.is_sparse(*width));
        match (full.find(|row| !self.convert(&row.raw, true).0.blocks.is_empty()), header) {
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

    /// Converts whole rows, and counts their lines. Unless it `carries_on`, it stops at a bad one.
    pub(super) fn convert(&self, text: &[u8], carries_on: bool) -> (Converted, u64) {
        let mut done =
            Converted { bytes: Vec::with_capacity(text.len() + 64), ..Converted::default() };
        let (mut rows, mut records, mut block_start) = (Rows::new(text, self.head.delimiter), 0, 0);
        while let Some(row) = rows.next() {
            if self.head.is_no_data(&row) {
                continue;
            }
            let start = done.bytes.len();
            if let Err(cause) = self.record(&row, &mut done.bytes) {
                done.bytes.truncate(start);
                done.rejected += 1;
                done.rejected_text.extend(row.raw.iter().chain(b"\n"));
                done.causes
                    .extend((done.causes.len() < CAUSES_KEPT).then_some((row.lines_before, cause)));
                if carries_on { continue } else { break }
            }
            records += 1;
            if done.bytes.len() - block_start >= self.block_size {
                block_start = done.bytes.len();
                done.blocks.push((std::mem::take(&mut records), block_start));
            }
        }
        done.blocks.extend((records > 0).then_some((records, done.bytes.len())));
        (done, rows.lines)
    }

    #[inline]
    fn record(&self, row: &Row<'_, '_>, out: &mut Vec<u8>) -> Result<(), String> {
        self.head.check(row, self.may_end_empty)?;
        for step in &self.steps {
            match step {
                Step::Column(column, cell, expected) => {
                    let is_written = match row.bare_cell(*column) {
                        Some(text) => cell.write_plain(text, &self.spelling, out).is_some(),
                        None => false,
                    };
                    if !is_written {
                        self.write_cell(row, *column, cell, expected, out)?;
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
        column: usize,
        cell: &Cell,
        expected: &str,
        out: &mut Vec<u8>,
    ) -> Result<(), String> {
        let text = row.cell(column);
        cell.write(&text, &self.spelling, out)
            .map_err(|fault| self.explain(column, &text, expected, fault))
    }

    #[cold]
    fn explain(&self, column: usize, text: &str, expected: &str, fault: Fault) -> String {
        let name = self.head.names.as_ref().map(|names| format!(" ({:.60})", names[column]));
        let place = format!("column {}{}", column + 1, name.unwrap_or_default());
        let value = if trim(text).is_empty() { "an empty cell".into() } else { shown(text) };
        match fault {
            Fault::Unfit => format!("{place}: expected {expected}, found {value}"),
            Fault::Because(cause) => {
                format!("{place}: expected {expected}, found {value}: {cause}")
            }
            Fault::Ambiguous(cause) => {
                format!("{place}: {value} is ambiguous as {expected}: {cause}")
            }
        }
    }
}
