//! Whether a header that was found with no schema is surely the header.

use avro_runtime::Result;
use avro_runtime::text::is_code;

use super::cell::Spelling;
use super::head::{Head, SampleRow};
use super::kind::{Kind, kind_of};
use super::number::currency;
use super::options::Header;
use super::{on_line, shown};

/// Whether a cell is such as `$`, `%`, `kg`, `EUR` or `(ms)`.
fn is_unit(cell: &str) -> bool {
    const UNITS: &str =
        "% mm cm m km mg g kg t lb lbs ml l ms s sec min h days pcs eur usd gbp chf jpy °c °f";
    let is_bracketed = cell.strip_circumfix('(', ')').or(cell.strip_circumfix('[', ']'));
    is_bracketed.is_some_and(|unit| !unit.starts_with(|c: char| c.is_ascii_digit()))
        || currency(cell).is_some()
        || UNITS.split(' ').any(|unit| unit == cell.to_lowercase())
}

/// Taking data for the header or for a title would lose it, so a doubt is an error.
pub(super) fn check_header(head: &Head, spelling: &Spelling) -> Result<()> {
    let Some(header) = head.header.as_ref().filter(|_| spelling.options.header == Header::Found)
    else {
        return Ok(());
    };
    let is_value = |cell: &&String| {
        let kind = kind_of((cell, false), spelling, &mut spelling.first_style()).kind;
        !matches!(kind, Kind::Text | Kind::Empty | Kind::NonFinite) || is_code(cell)
    };
    let doubt = |line, cause: &str| {
        Err(on_line(line, format_args!("{cause}; set --header-line, --no-header or --header")))
    };
    if let Some(cell) = header.cells.iter().find(is_value) {
        return doubt(
            header.line,
            &format!("this may be the header or data, since it has {}", shown(cell)),
        );
    }
    let has_values = |row: &SampleRow| row.cells.iter().any(|cell| is_value(&cell));
    let is_title = |row: &SampleRow| {
        (row.filled() == 1 && head.width > 2) || (header.follows_blank && row.is_sparse(head.width))
    };
    if !head.below.first().is_some_and(has_values)
        && let Some(row) = head.above.iter().find(|row| !is_title(row))
    {
        return doubt(row.line, &format!("the header may be here or on line {}", header.line));
    }
    if let [first, rest @ ..] = &head.below[..] {
        let holds_values = |column: &usize| {
            rest.iter().any(|row| row.cells.get(*column).as_ref().is_some_and(is_value))
        };
        let cells =
            (0..head.width).filter(holds_values).filter_map(|column| first.cells.get(column));
        let mut filled = cells.filter(|cell| !["", "-"].contains(&cell.as_str())).peekable();
        if filled.peek().is_some() && filled.all(|cell| is_unit(cell)) {
            let cause =
                "this row may give the columns' units; delete it, or set --header-line to load it";
            return Err(on_line(first.line, cause));
        }
    }
    // Details of an export can be as wide as the table.
    let is_heading = |[row, next]: &[SampleRow; 2]| {
        row.follows_blank && row.filled() == head.width && !has_values(row) && has_values(next)
    };
    let pairs = head.below.array_windows().take(10);
    let mut early = pairs.take_while(|pair| is_heading(pair) || !pair[0].follows_blank);
    early.find(|pair| is_heading(pair)).map_or(Ok(()), |[row, _]| {
        doubt(header.line, &format!("the header may be here or on line {}", row.line))
    })
}
