//! What files, resolvers and messages hold: a type with a schema of its own, or a [`Value`].

use std::marker::PhantomData;

#[cfg(doc)]
use crate::Value;
use crate::binary::Task;
use crate::{AvroSchema, Decode, Encode, Encoder, Error, Result, Schema, Source};

/// Any type that has an [`AvroSchema`], and [`Value`], whose schema is given at run time.
pub trait Datum {
    #[doc(hidden)]
    fn own_schema() -> Option<&'static Schema>;
}

/// A [`Datum`] that can be read: any [`Decode`], and [`Value`].
pub trait Readable<'de>: Datum + Sized {
    #[doc(hidden)]
    fn read<S: Source<'de>>(source: &mut S, schema: &Schema) -> Result<Self>;

    #[doc(hidden)]
    fn read_into<S: Source<'de>>(&mut self, source: &mut S, schema: &Schema) -> Result<()>;
}

/// A [`Datum`] that can be written: any [`Encode`], and [`Value`].
pub trait Writable: Datum {
    #[doc(hidden)]
    fn write(&self, out: &mut Encoder<'_>, schema: &Schema) -> Result<()>;
}

/// A type that has a borrowed counterpart with the same schema.
///
/// `avro_build::Config::views` generates these. For hand-written types, name the counterpart:
///
/// ```
/// #[derive(avro_runtime::AvroSchema)]
/// struct Note {
///     text: String,
/// }
///
/// #[derive(avro_runtime::AvroSchema)]
/// #[avro(name = "Note")]
/// struct NoteRef<'a> {
///     text: &'a str,
/// }
///
/// impl avro_runtime::Viewable for Note {
///     type View<'a> = NoteRef<'a>;
/// }
/// ```
pub trait Viewable: AvroSchema {
    /// The type that borrows its strings and bytes from the encoded data.
    type View<'a>: Decode<'a>;
}

impl<T: AvroSchema + ?Sized> Datum for T {
    fn own_schema() -> Option<&'static Schema> {
        Some(T::schema())
    }
}

impl<'de, T: Decode<'de>> Readable<'de> for T {
    #[inline]
    fn read<S: Source<'de>>(source: &mut S, _: &Schema) -> Result<Self> {
        T::decode(source)
    }

    #[inline]
    fn read_into<S: Source<'de>>(&mut self, source: &mut S, _: &Schema) -> Result<()> {
        self.decode_into(source)
    }
}

impl<T: Encode + ?Sized> Writable for T {
    #[inline]
    fn write(&self, out: &mut Encoder<'_>, _: &Schema) -> Result<()> {
        self.encode(out)
    }
}

/// The schema that `T` has, or else is given. If both, they must agree.
pub(crate) fn schema_for<T: Datum + ?Sized>(given: Option<&Schema>) -> Result<Option<&Schema>> {
    match (T::own_schema(), given) {
        (Some(own), Some(given)) if !own.is_wire_identical(given) => Err(Error::mismatch(
            format_args!("the schema given is not that of {}", std::any::type_name::<T>()),
        )),
        (own, given) => Ok(given.or(own)),
    }
}

/// The schema to write `T` with.
pub(crate) fn writer_schema<T: Datum + ?Sized>(given: Option<&Schema>) -> Result<&Schema> {
    schema_for::<T>(given)?.ok_or_else(|| {
        Error::invalid("a `Value` has no schema of its own, so writing one needs a schema")
    })
}

/// Reads a new `T`, under the reader's schema.
pub(crate) struct ReadNew<'a, T>(&'a Schema, PhantomData<fn() -> T>);

impl<'a, T> ReadNew<'a, T> {
    #[inline]
    pub(crate) fn new(schema: &'a Schema) -> Self {
        Self(schema, PhantomData)
    }
}

impl<'de, T: Readable<'de>> Task<'de> for ReadNew<'_, T> {
    type Output = T;

    #[inline]
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<T> {
        T::read(source, self.0)
    }
}

/// Reads over an existing `T`, under the reader's schema.
pub(crate) struct ReadOver<'a, T>(pub(crate) &'a Schema, pub(crate) &'a mut T);

impl<'de, T: Readable<'de>> Task<'de> for ReadOver<'_, T> {
    type Output = ();

    #[inline]
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<()> {
        self.1.read_into(source, self.0)
    }
}
