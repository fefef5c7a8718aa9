use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use avro_idl::{LogicalType, Type, TypeKind};

use super::annotated;
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Decode, Encode, Encoder, Error, Result, Source};

const PATTERN: &[u8; 36] = b"00000000-0000-0000-0000-000000000000";

/// A UUID that is written as a string. It keeps its letter case, which comparisons ignore.
///
/// ```
/// use avro_runtime::logical::Uuid;
///
/// let id: Uuid = "00000000-0000-0000-0000-0000000000FF".parse()?;
/// assert_eq!(id, Uuid::from(255));
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Uuid([u8; 36]);

impl Uuid {
    /// Its text.
    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).expect("it is ASCII")
    }

    /// Setting this bit makes a hex letter small, and changes no digit or dash.
    fn lowercase(&self) -> [u8; 36] {
        self.0.map(|byte| byte | 0x20)
    }

    #[inline]
    fn from_text(text: &[u8]) -> Result<Self> {
        let fits = |(byte, wanted): (&u8, &u8)| {
            if *wanted == b'-' { *byte == b'-' } else { byte.is_ascii_hexdigit() }
        };
        match <[u8; 36]>::try_from(text) {
            Ok(text) if text.iter().zip(PATTERN).fold(true, |valid, pair| valid & fits(pair)) => {
                Ok(Self(text))
            }
            _ => Err(not_a_uuid(text)),
        }
    }
}

#[cold]
fn not_a_uuid(text: &[u8]) -> Error {
    let shown = String::from_utf8_lossy(&text[..text.len().min(60)]);
    Error::mismatch(format_args!("{shown:?} is not a UUID"))
}

/// The nil UUID.
impl Default for Uuid {
    fn default() -> Self {
        Self(*PATTERN)
    }
}

impl FromStr for Uuid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::from_text(text.as_bytes())
    }
}

impl From<u128> for Uuid {
    fn from(mut number: u128) -> Self {
        let mut text = *PATTERN;
        for digit in text.iter_mut().rev().filter(|byte| **byte != b'-') {
            *digit = b"0123456789abcdef"[number as usize & 15];
            number >>= 4;
        }
        Self(text)
    }
}

impl From<Uuid> for u128 {
    fn from(uuid: Uuid) -> Self {
        let digits = uuid.0.into_iter().filter_map(|byte| char::from(byte).to_digit(16));
        digits.fold(0, |number, digit| number << 4 | u128::from(digit))
    }
}

impl From<[u8; 16]> for Uuid {
    fn from(bytes: [u8; 16]) -> Self {
        u128::from_be_bytes(bytes).into()
    }
}

impl From<Uuid> for [u8; 16] {
    fn from(uuid: Uuid) -> Self {
        u128::from(uuid).to_be_bytes()
    }
}

impl PartialEq for Uuid {
    fn eq(&self, other: &Self) -> bool {
        self.lowercase() == other.lowercase()
    }
}

impl Eq for Uuid {}

impl Ord for Uuid {
    fn cmp(&self, other: &Self) -> Ordering {
        self.lowercase().cmp(&other.lowercase())
    }
}

impl PartialOrd for Uuid {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Uuid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.lowercase().hash(state);
    }
}

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Uuid({self})")
    }
}

impl AvroSchema for Uuid {
    const SHAPE: Shape = Shape::STRING.meaning(LogicalType::Uuid);

    fn describe(_: &mut SchemaBuilder) -> Type {
        annotated(TypeKind::String, LogicalType::Uuid)
    }
}

impl Encode for Uuid {
    #[inline]
    fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
        self.0[..].encode(out)
    }
}

impl<'de> Decode<'de> for Uuid {
    #[inline]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        Self::from_text(<&[u8]>::decode(source)?)
    }
}
