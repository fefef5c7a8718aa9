//! The three traits behind `#[derive(AvroSchema)]`.

use avro_idl::Type;

use crate::adapter::{Array, DecodeAs, Plain};
use crate::schema::{SchemaBuilder, Shape};
use crate::{Encoder, Error, Result, Schema, Source};

/// A type that has an Avro schema. Derive it, which also gives [`Encode`] and [`Decode`].
///
/// ```
/// use avro_runtime::AvroSchema;
///
/// assert_eq!(<Vec<Option<i64>>>::schema().to_string(), r#"{"type":"array","items":["null","long"]}"#);
/// ```
///
/// A union can hold itself only through a record, since Avro has no name for it:
///
/// ```compile_fail,E0391
/// #[derive(avro_runtime::AvroSchema)]
/// enum Json {
///     Number(i32),
///     List(Vec<Json>),
/// }
/// ```
///
/// What depends on a type's arguments is checked for each instance that is used:
///
/// ```compile_fail,E0080
/// #[derive(avro_runtime::AvroSchema)]
/// enum Either<T> {
///     Left(T),
///     Right(i32),
/// }
///
/// avro_runtime::to_vec(&Either::Left(Some("a union in a union")));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Avro schema",
    note = "derive `AvroSchema` for it, or give the field an adapter with `#[avro(with = ...)]`"
)]
pub trait AvroSchema {
    #[doc(hidden)]
    const SHAPE: Shape;

    /// A sequence of bytes is not an array, and stable Rust has no other way to tell.
    #[doc(hidden)]
    const IS_BYTE: bool = false;

    #[doc(hidden)]
    fn describe(builder: &mut SchemaBuilder) -> Type;

    /// The schema, which is put together on first use.
    ///
    /// # Panics
    /// If two different Rust types within this one have the same Avro name, or if a
    /// hand-written default does not fit its record or logical type.
    fn schema() -> &'static Schema {
        SchemaBuilder::cached(Self::describe)
    }
}

/// A type that can be written as Avro binary. [`to_vec`](crate::to_vec) does that.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no Avro schema",
    note = "derive `AvroSchema` for it, or give the field an adapter with `#[avro(with = ...)]`"
)]
pub trait Encode: AvroSchema {
    /// Writes this value.
    fn encode(&self, out: &mut Encoder<'_>) -> Result<()>;

    /// Writes this value with its branch index, in a union that has one more branch at `gap`.
    #[doc(hidden)]
    #[inline]
    fn encode_branch(&self, out: &mut Encoder<'_>, gap: u32) -> Result<()> {
        out.branch(0, gap);
        self.encode(out)
    }

    #[doc(hidden)]
    #[inline]
    fn encode_slice(items: &[Self], out: &mut Encoder<'_>) -> Result<()>
    where
        Self: Sized,
    {
        Array::<Plain>::encode_all(items.iter(), out)
    }

    #[doc(hidden)]
    #[inline]
    fn encode_array(items: &[Self], out: &mut Encoder<'_>) -> Result<()>
    where
        Self: Sized,
    {
        Self::encode_slice(items, out)
    }
}

/// A type that can be read from Avro binary, and may borrow from it.
/// [`from_slice`](crate::from_slice) does that.
pub trait Decode<'de>: AvroSchema + Sized {
    /// Reads a value.
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self>;

    /// Reads over this value, reusing its allocations. After an error it holds a mixture of the
    /// old and the new.
    #[inline]
    fn decode_into<S: Source<'de>>(&mut self, source: &mut S) -> Result<()> {
        *self = Self::decode(source)?;
        Ok(())
    }

    /// Reads a value whose branch index, among this type's own branches, is already read.
    #[doc(hidden)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode_branch<S: Source<'de>>(source: &mut S, _branch: u32) -> Result<Self> {
        Self::decode(source)
    }

    #[doc(hidden)]
    #[inline]
    fn decode_branch_into<S: Source<'de>>(&mut self, source: &mut S, _branch: u32) -> Result<()> {
        self.decode_into(source)
    }

    #[doc(hidden)]
    #[inline]
    fn decode_vec<S: Source<'de>>(source: &mut S) -> Result<Vec<Self>> {
        <Array as DecodeAs<Vec<Self>>>::decode(source)
    }

    #[doc(hidden)]
    #[inline]
    fn decode_vec_into<S: Source<'de>>(place: &mut Vec<Self>, source: &mut S) -> Result<()> {
        <Array as DecodeAs<Vec<Self>>>::decode_into(place, source)
    }

    #[doc(hidden)]
    fn decode_array<const N: usize, S: Source<'de>>(source: &mut S) -> Result<[Self; N]> {
        Self::decode_vec(source)?.try_into().map_err(|items: Vec<_>| {
            Error::invalid(format_args!(
                "the array has {} items, and its Rust type {N}",
                items.len()
            ))
        })
    }
}

/// A type that can be decoded without borrowing from its input.
pub trait DecodeOwned: for<'de> Decode<'de> {}

impl<T: for<'de> Decode<'de>> DecodeOwned for T {}
