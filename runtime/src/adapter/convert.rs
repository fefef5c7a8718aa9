use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::RangeInclusive;

use super::{Adapter, DecodeAs, EncodeAs};
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Decode, Encode, Encoder, Result, Source};

/// A type that stands for the Avro type `W`, which is usually a [logical](crate::logical) one.
///
/// A value that the other side cannot hold is an error, except that a time is cut down to the
/// unit of `W`, as in Java. Numbers, `SystemTime`, and with
/// their features the types of chrono, jiff, uuid, rust_decimal and bigdecimal have this trait.
///
/// ```
/// use avro_runtime::adapter::Convert;
/// use avro_runtime::{AvroSchema, Result, logical::Date};
///
/// struct Birthday(i32, u8, u8);
///
/// impl Convert<Date> for Birthday {
///     fn to_avro(&self) -> Result<Date> {
///         Date::from_ymd(self.0, self.1, self.2)
///     }
///
///     fn from_avro(date: Date) -> Result<Self> {
///         let (year, month, day) = date.ymd();
///         Ok(Self(year, month, day))
///     }
/// }
///
/// #[derive(AvroSchema)]
/// struct Person {
///     #[avro(logical_type = "date")]
///     born: Birthday,
/// }
///
/// assert_eq!(avro_runtime::to_vec(&Person { born: Birthday(1970, 1, 2) })?, [2]);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot stand for `{W}`",
    note = "implement `avro_runtime::adapter::Convert` for it, or turn on its crate's feature of avro-runtime"
)]
pub trait Convert<W>: Sized {
    /// If `W` is a date or a time, the numbers of it that [`from_avro`](Self::from_avro) takes.
    /// A schema's default outside them fails the build.
    const RANGE: RangeInclusive<i64> = i64::MIN..=i64::MAX;

    /// If `W` is a decimal, the most bits and decimal places that `from_avro` takes.
    #[doc(hidden)]
    const DECIMAL_SIZE: Option<(u32, u32)> = None;

    /// The same value as a `W`.
    ///
    /// # Errors
    ///
    /// If `W` cannot hold it.
    fn to_avro(&self) -> Result<W>;

    /// The same value as this type.
    ///
    /// # Errors
    ///
    /// If this type cannot hold it.
    fn from_avro(value: W) -> Result<Self>;
}

impl<W: AvroSchema + Clone> Convert<W> for W {
    #[inline]
    fn to_avro(&self) -> Result<W> {
        Ok(self.clone())
    }

    #[inline]
    fn from_avro(value: W) -> Result<Self> {
        Ok(value)
    }
}

/// Any type that [converts](Convert) to `W`, written as that.
#[derive(Debug)]
pub struct As<W>(PhantomData<fn() -> W>);

impl<W: AvroSchema, T: Convert<W>> Adapter<T> for As<W> {
    type Schema = Narrowed<W, T>;
}

/// The schema of `W`, with only the defaults that `T` can hold.
#[derive(Debug)]
pub struct Narrowed<W, T>(PhantomData<fn() -> (W, T)>);

impl<W: AvroSchema, T: Convert<W>> AvroSchema for Narrowed<W, T> {
    const SHAPE: Shape = W::SHAPE.narrowed(T::RANGE, T::DECIMAL_SIZE);

    fn describe(builder: &mut SchemaBuilder) -> avro_idl::Type {
        W::describe(builder)
    }
}

impl<W: Encode, T: Convert<W>> EncodeAs<T> for As<W> {
    #[inline]
    fn encode(value: &T, out: &mut Encoder<'_>) -> Result<()> {
        value.to_avro()?.encode(out)
    }
}

impl<'de, W: Decode<'de>, T: Convert<W>> DecodeAs<'de, T> for As<W> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<T> {
        T::from_avro(W::decode(source)?)
    }
}

/// A `Cow` of `str` or `[u8]` that borrows from the encoded data.
#[derive(Debug)]
pub struct Borrowed(());

impl<T: AvroSchema + ToOwned + ?Sized> Adapter<Cow<'_, T>> for Borrowed {
    type Schema = Box<T>;
}

impl<T: Encode + ToOwned + ?Sized> EncodeAs<Cow<'_, T>> for Borrowed {
    #[inline]
    fn encode(value: &Cow<'_, T>, out: &mut Encoder<'_>) -> Result<()> {
        value.encode(out)
    }
}

impl<'de, 'a, T: AvroSchema + ToOwned + ?Sized> DecodeAs<'de, Cow<'a, T>> for Borrowed
where
    &'a T: Decode<'de>,
{
    #[inline]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Cow<'a, T>> {
        <&T>::decode(source).map(Cow::Borrowed)
    }
}
