//! Avro's binary encoding.

mod cursor;
mod decoder;
mod encoder;
mod source;

pub(crate) use cursor::Input;
pub use decoder::Decoder;
pub use encoder::Encoder;
pub(crate) use source::{Fresh, Over};
pub use source::{RawSource, Source, Task};

use crate::{Decode, Encode, Limits, Result};

/// Encodes one value.
///
/// ```
/// assert_eq!(avro_runtime::to_vec("hi")?, [4, b'h', b'i']);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[inline]
pub fn to_vec<T: Encode + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(size_of_val(value).saturating_add(128));
    encode_into(value, &mut bytes)?;
    Ok(bytes)
}

/// Encodes one value at the end of `buffer`. An error leaves the buffer as it was.
///
/// ```
/// let mut buffer = Vec::new();
/// avro_runtime::encode_into(&1, &mut buffer)?;
/// avro_runtime::encode_into(&-1, &mut buffer)?;
/// assert_eq!(buffer, [2, 1]);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[inline]
pub fn encode_into<T: Encode + ?Sized>(value: &T, buffer: &mut Vec<u8>) -> Result<()> {
    Encoder::append(buffer, &Limits::new(), |out| value.encode(out))
}

/// Decodes one value that was written with the schema of `T` and takes up all of `bytes`.
///
/// ```
/// assert_eq!(avro_runtime::from_slice::<&str>(&[4, b'h', b'i'])?, "hi");
/// assert!(avro_runtime::from_slice::<bool>(&[2]).is_err());
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[inline]
pub fn from_slice<'de, T: Decode<'de>>(bytes: &'de [u8]) -> Result<T> {
    Decoder::whole(bytes, &Limits::new(), T::decode)
}
