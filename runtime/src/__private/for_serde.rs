//! What generated types need in order to derive serde's traits.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// serde itself stops at arrays of 32.
pub fn serialize_fixed<const N: usize, S: Serializer>(
    bytes: &[u8; N],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// Reads an array, or a box of one.
pub fn deserialize_fixed<'de, T: TryFrom<Vec<u8>>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let bytes = serde_bytes::ByteBuf::deserialize(deserializer)?.into_vec();
    let length = bytes.len();
    T::try_from(bytes).map_err(|_| D::Error::invalid_length(length, &"the size of the fixed"))
}

/// The union with no branches, as a type that can have serde's traits, which `!` lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Never {}

crate::impls::schema_of! { <> Never where [] => !; }

impl crate::Encode for Never {
    fn encode(&self, _: &mut crate::Encoder<'_>) -> crate::Result<()> {
        match *self {}
    }
}

impl<'de> crate::Decode<'de> for Never {
    fn decode<S: crate::Source<'de>>(source: &mut S) -> crate::Result<Self> {
        <!>::decode(source).map(|never| never)
    }
}
