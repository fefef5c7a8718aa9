//! Avro's binary encoding.

mod compare;
mod cursor;
mod decoder;
mod encoder;
mod skip;
mod source;
mod walk;

pub(crate) use cursor::{Hop, Input, Width, utf8};
pub use decoder::Decoder;
pub(crate) use decoder::{left_over, out_of_memory};
pub use encoder::Encoder;
pub(crate) use source::{Fresh, Over};
pub use source::{Order, RawSource, Source, Task};
pub(crate) use walk::{each_field, each_item};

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
    Limits::new().encode_into(value, buffer)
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
    Limits::new().decode(bytes)
}

/// Decodes over `place`, reusing its allocations. After an error it holds a mixture of the old and
/// the new.
///
/// ```
/// let mut text = String::with_capacity(100);
/// avro_runtime::decode_into(&[4, b'h', b'i'], &mut text)?;
/// assert_eq!((text.as_str(), text.capacity()), ("hi", 100));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[inline]
pub fn decode_into<'de, T: Decode<'de>>(bytes: &'de [u8], place: &mut T) -> Result<()> {
    Decoder::whole(bytes, &Limits::new(), |decoder| place.decode_into(decoder))
}

impl Limits {
    /// [`encode_into`], within these limits.
    #[inline]
    pub fn encode_into<T: Encode + ?Sized>(&self, value: &T, buffer: &mut Vec<u8>) -> Result<()> {
        Encoder::append(buffer, self, |out| value.encode(out))
    }

    /// [`from_slice`], within these limits.
    #[inline]
    pub fn decode<'de, T: Decode<'de>>(&self, bytes: &'de [u8]) -> Result<T> {
        Decoder::whole(bytes, self, T::decode)
    }
}
