//! Adapters say how a field is written, where its Rust type does not settle that.
//!
//! A field takes one with `#[avro(with = ...)]`. They nest as the types do:
//!
//! ```
//! use avro_runtime::{AvroSchema, adapter::{Array, NullAt}};
//!
//! #[derive(AvroSchema)]
//! struct Tides {
//!     #[avro(with = Array<NullAt<1>>)]
//!     heights: Vec<Option<i32>>,
//! }
//!
//! assert!(Tides::schema().to_string().contains(r#""items":["int","null"]"#));
//! ```
//!
//! An adapter of your own lets in a type from another crate:
//!
//! ```
//! use avro_runtime::adapter::{Adapter, DecodeAs, EncodeAs};
//! use avro_runtime::{AvroSchema, Decode, Encode, Encoder, Error, Result, Source};
//! use std::net::IpAddr;
//!
//! struct AsText;
//!
//! impl Adapter<IpAddr> for AsText {
//!     type Schema = String;
//! }
//!
//! impl EncodeAs<IpAddr> for AsText {
//!     fn encode(value: &IpAddr, out: &mut Encoder<'_>) -> Result<()> {
//!         value.to_string().encode(out)
//!     }
//! }
//!
//! impl<'de> DecodeAs<'de, IpAddr> for AsText {
//!     fn decode<S: Source<'de>>(source: &mut S) -> Result<IpAddr> {
//!         <&str>::decode(source)?.parse().map_err(Error::invalid)
//!     }
//! }
//!
//! #[derive(AvroSchema)]
//! struct Visit {
//!     #[avro(with = AsText)]
//!     from: IpAddr,
//! }
//!
//! let visit: Visit = avro_runtime::from_slice(b"\x06::1")?;
//! assert!(visit.from.is_loopback());
//! # Ok::<(), Error>(())
//! ```

mod collections;
mod convert;
mod optional;

pub use collections::{Array, Map};
pub use convert::{As, Borrowed, Convert};
pub use optional::NullAt;

use crate::{AvroSchema, Decode, Encode, Encoder, Result, Source};

/// Gives `T` a schema.
pub trait Adapter<T> {
    /// A type that has that schema. The adapter writes and reads exactly one value of it.
    type Schema: AvroSchema;
}

/// Writes a `T`.
pub trait EncodeAs<T>: Adapter<T> {
    /// Writes `value`.
    fn encode(value: &T, out: &mut Encoder<'_>) -> Result<()>;

    #[doc(hidden)]
    #[inline]
    fn encode_branch(value: &T, out: &mut Encoder<'_>, gap: u32) -> Result<()> {
        const { Self::Schema::SHAPE.assert_single() };
        out.branch(0, gap);
        Self::encode(value, out)
    }
}

/// Reads a `T`.
pub trait DecodeAs<'de, T>: Adapter<T> {
    /// Reads a value.
    fn decode<S: Source<'de>>(source: &mut S) -> Result<T>;

    /// Reads over `place`, reusing its allocations.
    #[inline]
    fn decode_into<S: Source<'de>>(place: &mut T, source: &mut S) -> Result<()> {
        *place = Self::decode(source)?;
        Ok(())
    }

    #[doc(hidden)]
    #[inline]
    fn decode_branch<S: Source<'de>>(source: &mut S, _branch: u32) -> Result<T> {
        const { Self::Schema::SHAPE.assert_single() };
        Self::decode(source)
    }

    #[doc(hidden)]
    #[inline]
    fn decode_branch_into<S: Source<'de>>(
        place: &mut T,
        source: &mut S,
        _branch: u32,
    ) -> Result<()> {
        Self::decode_into(place, source)
    }
}

/// The type's own schema and encoding. This is what a field has unless it says otherwise.
#[derive(Debug)]
pub struct Plain(());

impl<T: AvroSchema> Adapter<T> for Plain {
    type Schema = T;
}

impl<T: Encode> EncodeAs<T> for Plain {
    #[inline]
    fn encode(value: &T, out: &mut Encoder<'_>) -> Result<()> {
        value.encode(out)
    }

    #[inline]
    fn encode_branch(value: &T, out: &mut Encoder<'_>, gap: u32) -> Result<()> {
        value.encode_branch(out, gap)
    }
}

impl<'de, T: Decode<'de>> DecodeAs<'de, T> for Plain {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<T> {
        T::decode(source)
    }

    #[inline]
    fn decode_into<S: Source<'de>>(place: &mut T, source: &mut S) -> Result<()> {
        place.decode_into(source)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_branch<S: Source<'de>>(source: &mut S, branch: u32) -> Result<T> {
        T::decode_branch(source, branch)
    }

    #[inline]
    fn decode_branch_into<S: Source<'de>>(
        place: &mut T,
        source: &mut S,
        branch: u32,
    ) -> Result<()> {
        place.decode_branch_into(source, branch)
    }
}
