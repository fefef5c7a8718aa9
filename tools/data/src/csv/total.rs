//! Tells a last row that totals the others, which as a record would double every sum.

use super::plan::Plan;
use super::rows::{Rows, trim};
use super::style::Style;

const LABELS: &str = "total totals sum subtotal summe gesamt gesamtsumme gesamtergebnis totaal \
    eindtotaal totale totalt totalsumma somme suma итого 合計 総計 合计 总计";

pub(super) const MAY_BE_TOTAL: &str =
    "the last row may be the total of the others; set --last-row skip or keep";

pub(super) const TOTAL_ABOVE_FOOTER: &str =
    "this row totals those above it; remove it and the row below it, or set --last-row keep";

/// Whether a row is a total.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Total {
    No,
    Maybe,
    /// It has a label and a sum, which are no coincidence.
    Surely,
}

/// One of the last rows that have anything in them.
pub(super) struct LastRow {
    pub(super) line: u64,
    pub(super) raw: Vec<u8>,
}

impl LastRow {
    /// What it adds to the sum of each field, if it is a record.
    pub(super) fn numbers(&self, plan: &Plan, styles: &[Style]) -> Option<Vec<f64>> {
        let (alone, _) = plan.convert(&self.raw, styles, false);
        (!alone.blocks.is_empty()).then(|| alone.columns.iter().map(|column| column.sum).collect())
    }

    /// `sums` are those of each field over all the `records`, with this one.
    pub(super) fn likeness(
        &self,
        plan: &Plan,
        styles: &[Style],
        sums: &[f64],
        records: u64,
    ) -> Total {
        let own = self.numbers(plan, styles).into_iter().flatten();
        let numbers: Vec<_> =
            own.zip(sums).filter(|(own, _)| *own != 0.0 && own.is_finite()).collect();
        let is_sum = |&&(own, sum): &&(f64, &f64)| {
            // A total is saved with few decimals, and a float has few digits.
            let rounding = if sum.fract() == 0.0 { 0.0 } else { 0.011 + own.abs() * 1e-6 };
            (sum - 2.0 * own).abs() <= rounding
        };
        let (matching, others) = (numbers.iter().filter(is_sum).count(), records.saturating_sub(1));
        if numbers.is_empty() || others == 0 {
            return Total::No;
        }
        let mut rows = Rows::new(&self.raw, plan.head.syntax);
        let Some(row) = rows.next() else { return Total::No };
        let cells: Vec<_> =
            (0..row.width()).map(|index| trim(&row.cell(index)).to_lowercase()).collect();
        let is_odd = |column| self.stands_out(plan, column, &cells[column]);
        let has_label = cells.iter().any(|cell| is_label(cell));
        // This is pandas' label, but also an everyday value.
        let may_have_label = cells[0] == "all" || is_odd(0);
        let is_mean =
            |(own, sum): &(f64, &f64)| ((*sum - own) / others as f64 - own).abs() <= 0.051;
        let sums_up = matching > 0 && numbers.iter().all(|it| is_sum(&it) || is_mean(it));
        // In a small table, a number is often the sum of those above it by chance.
        let is_unlikely = others >= 4 && others * matching as u64 >= 6;
        match () {
            () if matching > 0 && cells.iter().any(|cell| is_bare_label(cell)) => Total::Surely,
            () if matching > 0 && has_label && others >= 3 => Total::Surely,
            () if has_label && (matching > 0 || (0..cells.len()).any(is_odd)) => Total::Maybe,
            () if may_have_label && (sums_up || matching >= 2) && others >= 2 => Total::Maybe,
            () if is_unlikely && matching == numbers.len() => Total::Maybe,
            () => Total::No,
        }
    }

    /// Whether a cell is empty where the first rows are all filled, or lacks the digits that they all have.
    fn stands_out(&self, plan: &Plan, column: usize, cell: &str) -> bool {
        let has_digit = |cell: &str| cell.contains(|c: char| c.is_ascii_digit());
        let others = plan.head.below.iter().filter(|row| row.line != self.line);
        let others = others.filter_map(|row| row.cells.get(column));
        let all = |test: &dyn Fn(&str) -> bool| others.clone().all(|it| test(it)) && !test(cell);
        all(&|it| !it.is_empty()) || all(&has_digit)
    }
}

/// `cell` is in lower case.
pub(super) fn is_label(cell: &str) -> bool {
    is_bare_label(cell) || cell.starts_with("total ") || cell.trim_suffix(':').ends_with(" total")
}

fn is_bare_label(cell: &str) -> bool {
    let word = cell.trim_suffix(':').trim_prefix("grand ");
    LABELS.split(' ').any(|label| label == word)
}
