//! Reads data that was written with another schema than the reader's.

mod cache;
mod losses;
mod plan;
mod planner;
mod reading;
mod route;
mod simplify;
mod source;

use std::fmt;
use std::marker::PhantomData;

pub(crate) use avro_idl::resolution::RecordName;
pub(crate) use cache::PlanCache;
pub use losses::Losses;
pub(crate) use losses::check_every_value;
pub(crate) use reading::{Progress, Reading};

use crate::datum::{ReadNew, ReadOver, schema_for};
use crate::{Datum, Limits, Readable, Result, Schema, Viewable};

/// Decodes single values that were written with one schema, as the type `T`.
///
/// The work of matching the two schemas is done once, when it is made. It is cheap to clone.
///
/// ```
/// use avro_runtime::{AvroSchema, Resolver, Schema};
///
/// #[derive(AvroSchema, Debug, PartialEq)]
/// struct Counter {
///     total: i64,
///     note: Option<String>,
/// }
///
/// let old = Schema::parse(r#"{"type": "record", "name": "Counter", "fields": [
///     {"name": "dropped", "type": "boolean"}, {"name": "total", "type": "int"}]}"#)?;
/// let resolver = Resolver::<Counter>::new(&old)?;
/// assert_eq!(resolver.decode(&[1, 14])?, Counter { total: 7, note: None });
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct Resolver<T> {
    reading: Reading,
    target: PhantomData<fn() -> T>,
}

impl<T: Datum> Resolver<T> {
    /// Reads as `T`'s schema. A [`Value`](crate::Value) is read as it was written.
    ///
    /// # Errors
    ///
    /// If no value could be read, as when the writer's record has another name than `T`'s. An error
    /// that only some values cause comes with them.
    pub fn new(writer: &Schema) -> Result<Self> {
        Self::between(writer, T::own_schema().unwrap_or(writer))
    }

    /// Reads as the schema `reader`, which is how a [`Value`](crate::Value) is given one.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), and if `T` has a schema of its own that differs from `reader`.
    pub fn between(writer: &Schema, reader: &Schema) -> Result<Self> {
        Self::with_root_name(writer, reader, RecordName::MustMatch)
    }

    /// As [`between`](Self::between), but the writer's record may have any name, as in a file.
    ///
    /// Use it only where all values are of one kind, since any record that shares a field with the
    /// reader's is taken for it.
    ///
    /// # Errors
    ///
    /// If no value could be read, or `T` has a schema of its own that differs from `reader`.
    pub fn with_any_root_name(writer: &Schema, reader: &Schema) -> Result<Self> {
        Self::with_root_name(writer, reader, RecordName::MayDiffer)
    }

    pub(crate) fn with_root_name(
        writer: &Schema,
        reader: &Schema,
        name: RecordName,
    ) -> Result<Self> {
        schema_for::<T>(Some(reader))?;
        Ok(Self {
            reading: Reading::new(writer, reader, name, Limits::new())?,
            target: PhantomData,
        })
    }

    /// Replaces the default [`Limits`].
    pub fn limits(mut self, limits: Limits) -> Self {
        self.reading.limits = limits;
        self
    }

    /// Decodes one value that takes up all of `bytes`.
    #[inline]
    pub fn decode<'de>(&'de self, bytes: &'de [u8]) -> Result<T>
    where
        T: Readable<'de>,
    {
        self.reading.whole(bytes, ReadNew::new(&self.reading.reader))
    }

    /// Decodes over `place`, reusing its allocations. After an error it holds a mixture.
    #[inline]
    pub fn decode_into<'de>(&'de self, bytes: &'de [u8], place: &mut T) -> Result<()>
    where
        T: Readable<'de>,
    {
        self.reading.whole(bytes, ReadOver(&self.reading.reader, place))
    }

    /// Decodes a view, which borrows from `bytes`.
    #[inline]
    pub fn decode_view<'de>(&'de self, bytes: &'de [u8]) -> Result<T::View<'de>>
    where
        T: Viewable,
    {
        self.reading.whole(bytes, self.reading.view::<T>()?)
    }
}

impl<T> Clone for Resolver<T> {
    fn clone(&self) -> Self {
        Self { reading: self.reading.clone(), target: PhantomData }
    }
}

impl<T> fmt::Debug for Resolver<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Resolver").field("reader", &self.reading.reader).finish_non_exhaustive()
    }
}
