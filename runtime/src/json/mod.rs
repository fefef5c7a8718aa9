//! Avro's JSON encoding.

mod text;
mod write;

pub(crate) use text::quoted;

use crate::binary::Decoder;
use crate::{Encode, Limits, Result};

/// Writes a value in Avro's JSON encoding, on one line, as Java does.
///
/// A union's value is wrapped in an object that names its branch, bytes are one character each,
/// and the non-finite numbers are the strings `"NaN"`, `"Infinity"` and `"-Infinity"`.
///
/// ```
/// assert_eq!(avro_runtime::json::to_string(&vec![Some(1), None])?, r#"[{"int":1},null]"#);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub fn to_string<T: Encode + ?Sized>(value: &T) -> Result<String> {
    let binary = crate::to_vec(value)?;
    let layout = T::schema().layout();
    let mut json = Vec::with_capacity(2 * binary.len() + 64);
    Decoder::whole(&binary, &Limits::new(), |decoder| {
        write::value(layout, layout.root, decoder, &mut json)
    })?;
    Ok(String::from_utf8(json).expect("only text is written"))
}
