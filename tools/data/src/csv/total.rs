//! Tells a last row that totals the others, which as a record would double every sum.

use super::plan::Plan;
use super::rows::{Rows, trim};
use super::style::Style;

const LABELS: [&str; 14] = [
    "total",
    "totals",
    "sum",
    "subtotal",
    "summe",
    "gesamt",
    "totaal",
    "totale",
    "totalt",
    "somme",
    "suma",
    "итого",
    "合計",
    "合计",
];

pub(super) const MAY_BE_TOTAL: &str =
    "the last row may be the total of the others; set --last-row skip or keep";

/// The last row that has anything in it.
pub(super) struct LastRow {
    pub(super) line: u64,
    pub(super) raw: Vec<u8>,
}

impl LastRow {
    /// `sums` are those of each field over all the `records`, with this one.
    pub(super) fn may_be_total(
        &self,
        plan: &Plan,
        styles: &[Style],
        sums: &[f64],
        records: u64,
    ) -> bool {
        let (alone, _) = plan.convert(&self.raw, styles, false);
        let own = alone.columns.iter().map(|column| column.sum);
        let numbers: Vec<_> =
            own.zip(sums).filter(|(own, _)| *own != 0.0 && own.is_finite()).collect();
        let is_sum = |&&(own, sum): &&(f64, &f64)| {
            // A total is saved with few decimals, and a float has few digits.
            let rounding = if sum.fract() == 0.0 { 0.0 } else { 0.011 + own.abs() * 1e-6 };
            (sum - 2.0 * own).abs() <= rounding
        };
        let (matching, others) = (numbers.iter().filter(is_sum).count(), records.saturating_sub(1));
        if alone.blocks.is_empty() || numbers.is_empty() || others == 0 {
            return false;
        }
        let mut rows = Rows::new(&self.raw, plan.head.syntax);
        let Some(row) = rows.next() else { return false };
        let cells: Vec<_> =
            (0..row.width()).map(|index| trim(&row.cell(index)).to_lowercase()).collect();
        let is_odd = |column| self.stands_out(plan, column, &cells[column]);
        if cells.iter().any(|cell| is_label(cell)) {
            return matching > 0 || (0..cells.len()).any(is_odd);
        }
        // In a small table, a number is often the sum of those above it by chance.
        let is_unlikely = others >= 4 && others * matching as u64 >= 6;
        matching == numbers.len() && (is_unlikely || (others >= 2 && is_odd(0)))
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

fn is_label(cell: &str) -> bool {
    let cell = cell.trim_suffix(':');
    LABELS.contains(&cell) || cell.starts_with("total ") || cell.ends_with(" total")
}
