//! What generated code and avro-data call. None of it is public API.
#![allow(missing_docs)]

pub mod data;
mod defaults;
#[cfg(feature = "serde")]
mod for_serde;
mod rounds;

pub use avro_idl::Type;
pub use pollster::block_on;
#[cfg(feature = "serde")]
pub use serde;

#[cfg(feature = "serde")]
pub use self::for_serde::{Never, deserialize_fixed, serialize_fixed};
pub use crate::__needs_serde as needs_serde;

pub use self::defaults::*;
pub use self::rounds::{Rounds, filled};
use crate::adapter::{DecodeAs, EncodeAs};
use crate::binary::Fresh;
pub use crate::binary::{Decoder, Order, RawSource, Task};
pub use crate::rpc::call::{Call, Reply};
pub use crate::rpc::caller::Caller;
pub use crate::rpc::stub::{blocking, caller, request, send};
pub use crate::schema::{Describe, FieldPart, Literal, Part, SchemaBuilder, Shape};
use crate::{Encoder, Error, Result, Source};

#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_serde {
    () => {};
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_serde {
    () => {
        ::core::compile_error!("`Config::serde` needs the feature `serde` of avro-runtime");
    };
}

#[inline]
pub fn begin_variant(out: &mut Encoder<'_>, branch: u32, gap: u32) {
    out.branch(branch, gap);
}

/// Compiles only if `A` can write a `T`.
pub const fn known<A: EncodeAs<T>, T>() {}

/// Hands a type on, unless the constant did not compile. The compiler then says no more about it,
/// so a field that has no schema gives one error in place of one for each use.
pub struct After<const CHECKED: bool>;

pub trait Then<T: ?Sized> {
    type Type: ?Sized;
}

impl<T: ?Sized> Then<T> for After<true> {
    type Type = T;
}

pub type SchemaCell = std::sync::OnceLock<crate::Schema>;

pub fn schema_once(cell: &'static SchemaCell, describe: Describe) -> &'static crate::Schema {
    cell.get_or_init(|| SchemaBuilder::build(describe))
}

/// The `gap` of a union that is written with no branch added.
pub const NO_GAP: u32 = u32::MAX;

#[inline]
pub fn begin_record(out: &mut Encoder<'_>) -> Result<()> {
    out.depth.enter()
}

#[inline]
pub fn end_record(out: &mut Encoder<'_>) -> Result<()> {
    out.depth.leave();
    Ok(())
}

#[inline]
pub fn encode_field<A: EncodeAs<T>, T>(out: &mut Encoder<'_>, value: &T, name: &str) -> Result<()> {
    match A::encode(value, out) {
        Ok(()) => Ok(()),
        Err(error) => Err(error.in_field(name)),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub fn decode_field<'de, A: DecodeAs<'de, T>, T, S: Source<'de>>(
    source: &mut S,
    record: &mut S::Record,
    name: &str,
) -> Result<T> {
    match source.field(record, Fresh::<A, T>::NEW) {
        Ok(value) => Ok(value),
        Err(error) => Err(error.in_field(name)),
    }
}

#[inline]
pub fn encode_symbol(out: &mut Encoder<'_>, index: usize) -> Result<()> {
    out.output.count(index);
    Ok(())
}

#[inline]
pub fn encode_variant<A: EncodeAs<T>, T>(
    out: &mut Encoder<'_>,
    branch: u32,
    gap: u32,
    value: &T,
) -> Result<()> {
    out.branch(branch, gap);
    A::encode(value, out)
}

#[inline]
pub fn encode_fixed(out: &mut Encoder<'_>, bytes: &[u8]) -> Result<()> {
    out.raw(bytes)
}

/// The content of a fixed: an array, which is boxed if it is too large for the stack.
pub trait FixedBytes: Sized {
    const SIZE: usize;

    fn decode<'de, S: Source<'de>>(source: &mut S) -> Result<Self>;
}

impl<const N: usize> FixedBytes for [u8; N] {
    const SIZE: usize = N;

    #[inline]
    fn decode<'de, S: Source<'de>>(source: &mut S) -> Result<Self> {
        source.decoder().input.array().copied()
    }
}

impl<const N: usize> FixedBytes for Box<[u8; N]> {
    const SIZE: usize = N;

    fn decode<'de, S: Source<'de>>(source: &mut S) -> Result<Self> {
        let bytes = source.decoder().input.array::<N>()?;
        source.decoder().allocate(N)?;
        Ok(boxed(bytes))
    }
}

/// Copies an array to the heap without putting it on the stack.
pub fn boxed<const N: usize>(bytes: &[u8; N]) -> Box<[u8; N]> {
    Box::<[u8]>::from(&bytes[..]).try_into().expect("the length is N")
}

/// For the last arm of a match on an index that the source has already checked.
#[cold]
pub fn no_such_index() -> Error {
    Error::invalid("an index is out of range")
}

#[cold]
pub fn no_such_symbol(text: &str, name: &str) -> Error {
    Error::invalid(format_args!("{text:?} is not a symbol of {name}"))
}
