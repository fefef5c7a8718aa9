//! Loads CSV, as people save it, into Avro files.
//!
//! ```
//! use avro_data::csv::Options;
//! use avro_runtime::container::Reader;
//!
//! #[derive(avro_runtime::AvroSchema, Debug, PartialEq)]
//! struct Fare {
//!     airport: String,
//!     price: Option<f32>,
//! }
//!
//! let mut writer = Options::new().writer::<Fare, _>(Vec::new())?;
//! writer.write_stream("Price;Airport\n99.5;LIS\n;OSL\n".as_bytes())?;
//! let file = writer.finish()?;
//!
//! let fares: Vec<Fare> = Reader::new(&file[..])?.collect::<Result<_, _>>()?;
//! assert_eq!(fares[1], Fare { airport: "OSL".into(), price: None });
//! # Ok::<(), avro_runtime::Error>(())
//! ```
//!
//! Messages name each setting as the command line spells it: `--date-order` is
//! [`Options::date_order`].

mod cell;
mod chunks;
mod columns;
mod date_format;
mod digits;
mod doubt;
mod head;
mod infer;
mod kind;
mod load;
mod moment;
mod names;
mod number;
mod options;
mod plan;
mod quotes;
mod rows;
mod stops;
mod style;
mod tally;
mod total;
mod writer;

use std::borrow::Cow;

pub use infer::Inferred;
pub use load::Report;
pub use options::{DateOrder, DecimalMark, Options, Treatment};
pub use writer::Writer;

/// Why a cell is not a value of its type.
enum Fault {
    Unfit,
    Because(Cow<'static, str>),
    /// It could be more than one value, and this says what settles it.
    Ambiguous(&'static str),
    /// It is ambiguous unless another cell of its column answers this.
    Unsettled(style::Question),
}

impl Fault {
    fn because(cause: &'static str) -> Self {
        Self::Because(cause.into())
    }
}

impl From<avro_runtime::Error> for Fault {
    fn from(error: avro_runtime::Error) -> Self {
        Self::Because(error.to_string().into())
    }
}

const NOT_UTF8: &str =
    "the text is not UTF-8; name its encoding with --encoding, such as windows-1252 or utf-16le";

fn on_line(line: u64, cause: impl std::fmt::Display) -> avro_runtime::Error {
    avro_runtime::Error::invalid(format_args!("line {line}: {cause}"))
}

/// A user's text, short enough for a message.
fn shown(text: &str) -> String {
    let end = text.char_indices().nth(60).map_or(text.len(), |(index, _)| index);
    format!("{:?}{}", &text[..end], if end < text.len() { "..." } else { "" })
}

fn no_rows() -> avro_runtime::Error {
    avro_runtime::Error::invalid("the text has no header and no rows")
}
