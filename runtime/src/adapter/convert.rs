use std::borrow::Cow;
use std::marker::PhantomData;

use super::{Adapter, DecodeAs, EncodeAs};
use crate::{AvroSchema, Decode, Encode, Encoder, Result, Source};

/// A type that stands for the Avro type `W`, which is usually a [logical](crate::logical) one.
///
/// A value that the other side cannot hold exactly is an error. Numbers, `SystemTime`, and with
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
    /// The same value as a `W`.
    fn to_avro(&self) -> Result<W>;

    /// The same value as this type.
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

impl<W: AvroSchema, T> Adapter<T> for As<W> {
    type Schema = W;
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
