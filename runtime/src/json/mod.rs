//! Avro data as JSON, in two [forms](Form), converted straight to and from binary.
//!
//! ```
//! use avro_runtime::json::{self, Form};
//! use avro_runtime::logical::Date;
//!
//! let days = vec![Some(Date(1)), None];
//! assert_eq!(json::to_string(&days)?, r#"[{"int":1},null]"#);
//! assert_eq!(Form::Plain.to_string(&days)?, r#"["1970-01-02",null]"#);
//! assert_eq!(Form::Plain.parse::<Vec<Option<Date>>>(r#"["1970-01-02", null]"#)?, days);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod choose;
mod indent;
mod printer;
mod read;
mod stream;
mod text;
mod tokens;
mod write;

pub use indent::indent;
pub use printer::Printer;
pub use stream::Reader;
pub(crate) use text::{quoted, string as write_string};
pub(crate) use write::{Print, Style};

use self::read::Settings;
use crate::binary::{Decoder, Task};
use crate::{DecodeOwned, Encode, Limits, Result, Schema};

/// How JSON spells Avro data. In both forms bytes are one character each, and the non-finite
/// numbers are the strings `"NaN"`, `"Infinity"` and `"-Infinity"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// The specification's encoding, as Java writes it. A union's value is wrapped in an object
    /// that names its branch, and a logical type is its base type.
    #[default]
    Avro,
    /// Ordinary JSON. A logical type is readable text. A union's value stands alone, unless it would
    /// then be read back as something else, as with two records that have the same fields.
    Plain,
}

impl Form {
    /// Writes a value on one line.
    pub fn to_string<T: Encode + ?Sized>(self, value: &T) -> Result<String> {
        let binary = crate::to_vec(value)?;
        let mut json = Vec::with_capacity(3 * binary.len() + 128);
        Converter::print(T::schema(), self, &Limits::new(), &binary, &mut json)?;
        Ok(String::from_utf8(json).expect("only text is written"))
    }

    /// Reads a value. A record's fields may come in any order, and those left out take defaults.
    pub fn parse<T: DecodeOwned>(self, json: &str) -> Result<T> {
        let mut binary = Vec::with_capacity(json.len() + 16);
        read::whole(T::schema().layout(), &Settings::new(self), json.as_bytes(), &mut binary)?;
        crate::from_slice(&binary)
    }
}

/// Writes a value in Avro's JSON encoding, on one line, as Java does.
pub fn to_string<T: Encode + ?Sized>(value: &T) -> Result<String> {
    Form::Avro.to_string(value)
}

/// Reads a value in Avro's JSON encoding.
pub fn from_str<T: DecodeOwned>(json: &str) -> Result<T> {
    Form::Avro.parse(json)
}

/// Converts between JSON and binary under a schema that is known at run time.
///
/// ```
/// use avro_runtime::json::{Converter, Form};
///
/// let converter = Converter::new(&r#"["null", "long"]"#.parse()?, Form::Plain);
/// let (mut binary, mut json) = (Vec::new(), Vec::new());
/// converter.to_binary("7", &mut binary)?;
/// converter.to_json(&binary, &mut json)?;
/// assert_eq!((&binary[..], &json[..]), (&[2, 14][..], &b"7"[..]));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Converter {
    schema: Schema,
    settings: Settings,
}

impl Converter {
    /// A converter with the default limits.
    pub fn new(schema: &Schema, form: Form) -> Self {
        Self { schema: schema.clone(), settings: Settings::new(form) }
    }

    /// Replaces the default [`Limits`].
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Passes over the keys of an object that its record has no field for. By default each is an error.
    #[must_use]
    pub fn ignore_unknown(mut self) -> Self {
        self.settings.ignores_unknown = true;
        self
    }

    /// In the plain form, takes any whole number for a date or a time as a count in the schema's
    /// unit. By default a timestamp's must fall between 1980 and 2286, where it can be of no other.
    #[must_use]
    pub fn epoch_numbers(mut self) -> Self {
        self.settings.takes_any_count = true;
        self
    }

    /// Adds one encoded value to `json`, as UTF-8 on one line. An error leaves `json` as it was.
    pub fn to_json(&self, binary: &[u8], json: &mut Vec<u8>) -> Result<()> {
        let start = json.len();
        Self::print(&self.schema, self.settings.form, &self.settings.limits, binary, json)
            .inspect_err(|_| json.truncate(start))
    }

    /// Adds the encoding of one JSON value to `binary`. An error leaves `binary` as it was.
    pub fn to_binary(&self, json: &str, binary: &mut Vec<u8>) -> Result<()> {
        read::whole(self.schema.layout(), &self.settings, json.as_bytes(), binary)
    }

    /// Reads a stream of JSON values, such as a file with one on each line.
    pub fn reader<R: std::io::Read>(self, source: R) -> Reader<R> {
        Reader::new(self, source)
    }

    fn print(
        schema: &Schema,
        form: Form,
        limits: &Limits,
        binary: &[u8],
        json: &mut Vec<u8>,
    ) -> Result<()> {
        Decoder::whole(binary, limits, |decoder| {
            Print::new(schema, form.into(), limits, json).run(decoder)
        })
    }
}
