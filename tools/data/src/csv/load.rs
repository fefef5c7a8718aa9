//! Loads one stream of CSV.
//!
//! Threads convert its chunks with what is known of the columns' styles when they start. If a cell
//! needs a later row to settle it, the rest of the text waits in a temporary file while it is
//! searched, and is then converted again.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::{Arc, Mutex, PoisonError};

use avro_runtime::__private::data::{BlockLimits, write_block};
use avro_runtime::{Error, Result, container};

use super::chunks::Chunks;
use super::options::Header;
use super::plan::{CAUSES_KEPT, Converted, Plan};
use super::style::{Style, joined};
use super::total::{LastRow, MAY_BE_TOTAL, TOTAL_ABOVE_FOOTER, Total};
use super::{Options, Treatment, on_line};

/// What became of a stream's rows. It displays as one line of their counts.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How many were written.
    pub records: u64,
    /// How many were not data: titles, empty rows, repeated headers, or a last row that was skipped.
    pub passed_over: u64,
    /// How many were bad.
    pub rejected: u64,
    /// What is wrong with the first ten of those.
    pub causes: Vec<Error>,
    /// The columns that the schema has no field for.
    pub columns_left_out: Vec<String>,
    /// What may be a mistake: a title, or columns left out while fields took their defaults.
    pub notes: Vec<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { records, passed_over, rejected, columns_left_out, .. } = self;
        let read = records + passed_over + rejected;
        let columns =
            if columns_left_out.is_empty() { "none".into() } else { columns_left_out.join(", ") };
        write!(
            f,
            "rows read: {read}; written: {records}; passed over: {passed_over}; rejected: {rejected}; \
             columns left out: {columns:.300}"
        )
    }
}

pub(super) struct Load<'a, 'r, T, W: Write> {
    file: &'a mut container::Writer<T, W>,
    rejects: Option<&'r mut dyn Write>,
    plan: Arc<Plan>,
    styles: Arc<Mutex<Vec<Style>>>,
    /// The rows from the first that could not be settled, with their first line's number.
    put_off: Option<(File, u64)>,
    sums: Vec<f64>,
    last_rows: [Option<LastRow>; 2],
    report: Report,
}

/// Finds the header. Gives no plan for a text that needs none and has no rows.
pub(super) fn open<'s, T, W: Write>(
    source: impl Read + 's,
    file: &container::Writer<T, W>,
    options: &Options,
) -> Result<Option<(Plan, Chunks<'s>)>> {
    let (mut chunks, block_size) = (Chunks::open(source, options)?, BlockLimits::of(file).size);
    let top = (&chunks.waiting[..], 1);
    let Some(plan) = Plan::new(top, chunks.has_ended, file.schema(), block_size, &chunks.options)?
    else {
        let needs_header = matches!(options.header, Header::Found | Header::OnLine(_));
        return if needs_header || !chunks.has_ended { Err(super::no_rows()) } else { Ok(None) };
    };
    chunks.waiting.drain(..plan.head.start.0);
    chunks.make_room_for(block_size)?;
    Ok(Some((plan, chunks)))
}

impl<'a, 'r, T, W: Write> Load<'a, 'r, T, W> {
    pub(super) fn new(
        plan: Plan,
        file: &'a mut container::Writer<T, W>,
        rejects: Option<&'r mut dyn Write>,
    ) -> Self {
        let (head, styles) = (&plan.head, plan.first_styles());
        let skips_last =
            plan.spelling.options.last_row == Some(Treatment::Skip) && !head.below.is_empty();
        let report = Report {
            passed_over: head.header.as_ref().map_or(0, |it| it.line - 1) + u64::from(skips_last),
            columns_left_out: plan.columns_left_out.clone(),
            notes: plan.notes.clone(),
            ..Report::default()
        };
        let (sums, styles) = (vec![0.0; styles.len()], Arc::new(Mutex::new(styles)));
        Self {
            file,
            rejects,
            plan: Arc::new(plan),
            styles,
            put_off: None,
            sums,
            last_rows: [None, None],
            report,
        }
    }

    pub(super) fn run(mut self, chunks: Chunks<'_>) -> Result<Report> {
        let plan = Arc::clone(&self.plan);
        self.convert(chunks, plan.head.start.1, true)?;
        if let Some((mut rows, line)) = self.put_off.take() {
            rows.rewind()?;
            let mut chunks = Chunks::of_rows(rows, &plan.spelling.options);
            chunks.make_room_for(BlockLimits::of(self.file).size)?;
            self.convert(chunks, line, false)?;
        }
        self.refuse_total().map(|()| self.report)
    }

    fn refuse_total(&self) -> Result<()> {
        let (styles, [before_last, last]) = (known(&self.styles), &self.last_rows);
        let (plan, mut sums, mut records) = (&self.plan, self.sums.clone(), self.report.records);
        let above_footer = match (self.plan.spelling.options.last_row, last) {
            (None, Some(last)) if last.likeness(plan, &styles, &sums, records) != Total::No => {
                return Err(on_line(last.line, MAY_BE_TOTAL));
            }
            (None, footer) => {
                if let Some(numbers) = footer.as_ref().and_then(|row| row.numbers(plan, &styles)) {
                    sums.iter_mut().zip(numbers).for_each(|(sum, number)| *sum -= number);
                    records = records.saturating_sub(1);
                }
                before_last
            }
            (Some(Treatment::Skip), _) => last,
            (Some(Treatment::Keep), _) => &None,
        };
        match above_footer {
            Some(row) if row.likeness(plan, &styles, &sums, records) == Total::Surely => {
                Err(on_line(row.line, TOTAL_ABOVE_FOOTER))
            }
            _ => Ok(()),
        }
    }

    fn convert(&mut self, chunks: Chunks<'_>, line: u64, waits: bool) -> Result<()> {
        let (plan, styles) = (Arc::clone(&self.plan), Arc::clone(&self.styles));
        let work = move |text: &[u8]| settle(&plan, text, known(&styles), waits);
        chunks.process((self.plan.head.syntax, line), work, |done, text, line| {
            self.take(done, text, line, waits)
        })
    }

    fn take(&mut self, mut done: Converted, text: &[u8], line: u64, waits: bool) -> Result<()> {
        // Earlier chunks may have shown more since this one was started.
        let known = known(&self.styles);
        let styles = match joined(&known, done.styles()) {
            Some(styles) if !done.is_unsettled() || done.styles().eq(styles.iter().copied()) => {
                styles
            }
            _ => {
                done = settle(&self.plan, text, known, waits).0;
                done.styles().collect()
            }
        };
        *self.styles.lock().unwrap_or_else(PoisonError::into_inner) = styles;
        if waits && done.is_unsettled() && self.put_off.is_none() {
            self.put_off = Some((tempfile::tempfile()?, line));
        }
        match &mut self.put_off {
            Some((rows, _)) => Ok(rows.write_all(text)?),
            None => self.keep(&done, text, line),
        }
    }

    fn keep(&mut self, done: &Converted, text: &[u8], line: u64) -> Result<()> {
        let report = &mut self.report;
        let mut causes = done.causes.iter().map(|(before, cause)| on_line(line + before, cause));
        match &mut self.rejects {
            None => causes.next().map_or(Ok(()), Err)?,
            Some(rejects) if done.rejected > 0 => {
                if let Some(header) =
                    self.plan.head.header.as_ref().filter(|_| report.rejected == 0)
                {
                    rejects.write_all(&[&header.raw[..], b"\n"].concat())?;
                }
                rejects.write_all(&done.rejected_text)?;
                rejects.flush()?;
                report.causes.extend(causes.take(CAUSES_KEPT - report.causes.len()));
                report.rejected += done.rejected;
            }
            Some(_) => {}
        }
        report.passed_over += done.passed_over;
        report.records += write_blocks(self.file, done)?;
        self.sums.iter_mut().zip(&done.columns).for_each(|(sum, column)| *sum += column.sum);
        for (before, place) in done.last_rows.iter().filter(|(_, place)| !place.is_empty()) {
            let row = LastRow { line: line + before, raw: text[place.clone()].into() };
            self.last_rows = [self.last_rows[1].take(), Some(row)];
        }
        Ok(())
    }
}

fn known(styles: &Mutex<Vec<Style>>) -> Vec<Style> {
    styles.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// Converts rows, and again if their own later cells may settle earlier ones.
fn settle(plan: &Plan, text: &[u8], known: Vec<Style>, waits: bool) -> (Converted, u64) {
    let (done, lines) = plan.convert(text, &known, waits);
    if done.is_unsettled() && !done.styles().eq(known) {
        return plan.convert(text, &Vec::from_iter(done.styles()), waits);
    }
    (done, lines)
}

pub(super) fn write_blocks<T, W: Write>(
    file: &mut container::Writer<T, W>,
    done: &Converted,
) -> Result<u64> {
    let (mut start, mut total) = (0, 0);
    for &(records, end) in &done.blocks {
        write_block(file, records, &done.bytes[start..end])?;
        (start, total) = (end, total + records);
    }
    Ok(total)
}
