//! The schema, encoding and decoding of the standard library's types.

mod integers;
mod numbers;
mod pointers;
mod sequences;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::rc::Rc;
use std::sync::Arc;

use avro_idl::{Type, TypeKind};

use crate::adapter::{DecodeAs, EncodeAs, Map, NullAt, Plain};
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Decode, Encode, Encoder, Entries, Result, Source};

macro_rules! primitive {
    ($($rust:ty: $kind:ident, $shape:ident, |$value:pat_param, $out:pat_param| $write:expr;)*) => {$(
        impl AvroSchema for $rust {
            const SHAPE: Shape = Shape::$shape;

            fn describe(_: &mut SchemaBuilder) -> Type {
                TypeKind::$kind.into()
            }
        }

        impl Encode for $rust {
            #[inline]
            fn encode(&self, $out: &mut Encoder<'_>) -> Result<()> {
                let $value = self;
                $write;
                Ok(())
            }
        }
    )*};
}

primitive! {
    (): Null, NULL, |_, _| {};
    bool: Boolean, BOOLEAN, |value, out| out.output.raw(&[u8::from(*value)]);
    str: String, STRING, |value, out| out.output.bytes(value.as_bytes());
    String: String, STRING, |value, out| out.output.bytes(value.as_bytes());
}

macro_rules! decode_scalar {
    ($($rust:ty: $method:ident),*) => {$(
        impl<'de> Decode<'de> for $rust {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
                source.$method()
            }
        }
    )*};
}

decode_scalar!((): null, bool: boolean);

impl<'de: 'a, 'a> Decode<'de> for &'a [u8] {
    #[inline]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        source.decoder().input.bytes()
    }
}

impl<'de: 'a, 'a> Decode<'de> for &'a str {
    #[inline]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        source.decoder().input.str()
    }
}

impl<'de> Decode<'de> for String {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        source.decoder().text_to_copy()?.to_owned()
    }

    #[inline]
    fn decode_into<S: Source<'de>>(&mut self, source: &mut S) -> Result<()> {
        source.decoder().text_to_copy()?.replace(self)
    }
}

/// Gives a generic type the schema of another.
macro_rules! schema_of {
    ($(<$($parameter:ident),*> $rust:ty where [$($bounds:tt)*] => $schema:ty;)*) => {$(
        impl<$($parameter),*> crate::AvroSchema for $rust where $($bounds)* {
            const SHAPE: crate::schema::Shape = <$schema as crate::AvroSchema>::SHAPE;

            fn describe(builder: &mut crate::schema::SchemaBuilder) -> avro_idl::Type {
                <$schema as crate::AvroSchema>::describe(builder)
            }
        }
    )*};
}
pub(crate) use schema_of;

schema_of! {
    <T> &T where [T: AvroSchema + ?Sized] => T;
    <T> Box<T> where [T: AvroSchema + ?Sized] => T;
    <T> Rc<T> where [T: AvroSchema + ?Sized] => T;
    <T> Arc<T> where [T: AvroSchema + ?Sized] => T;
    <T> Cow<'_, T> where [T: AvroSchema + ToOwned + ?Sized] => T;
    <T> Vec<T> where [T: AvroSchema] => [T];
    <K, T> BTreeMap<K, T> where [K: AsRef<str>, T: AvroSchema] => Map<T>;
    <K, T> Entries<K, T> where [K: AsRef<str>, T: AvroSchema] => Map<T>;
    <T> Option<T> where [T: AvroSchema] => NullAt<0, T>;
    <K, T, H> HashMap<K, T, H> where [K: AsRef<str>, T: AvroSchema] => Map<T>;
}

/// Gives a generic type the encoding and decoding of an adapter.
macro_rules! coded_by {
    ($(<$($extra:ident),*> $rust:ty where [$($key:tt)*] [$($bounds:tt)*] => $adapter:ty;)*) => {$(
        impl<T: Encode, $($extra),*> Encode for $rust where $($key)* {
            #[inline]
            fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
                <$adapter as EncodeAs<Self>>::encode(self, out)
            }
        }

        impl<'de, T: Decode<'de>, $($extra),*> Decode<'de> for $rust where $($bounds)* {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
                <$adapter as DecodeAs<Self>>::decode(source)
            }

            #[inline]
            fn decode_into<S: Source<'de>>(&mut self, source: &mut S) -> Result<()> {
                <$adapter as DecodeAs<Self>>::decode_into(self, source)
            }
        }
    )*};
}

coded_by! {
    <K> BTreeMap<K, T> where [K: AsRef<str>] [K: AsRef<str> + Decode<'de> + Ord] => Map<Plain>;
    <K> Entries<K, T> where [K: AsRef<str>] [K: AsRef<str> + Decode<'de>] => Map<Plain>;
    <> Option<T> where [] [] => NullAt<0, Plain>;
    <K, H> HashMap<K, T, H>
        where [K: AsRef<str>] [K: AsRef<str> + Decode<'de> + Eq + Hash, H: BuildHasher + Default]
        => Map<Plain>;
}

/// The union with no branches.
impl AvroSchema for ! {
    const SHAPE: Shape = Shape::union(&[]);

    fn describe(builder: &mut SchemaBuilder) -> Type {
        builder.union(&[])
    }
}

impl Encode for ! {
    fn encode(&self, _: &mut Encoder<'_>) -> Result<()> {
        match *self {}
    }
}

impl<'de> Decode<'de> for ! {
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
        source.branch(0)?;
        Err(crate::__private::no_such_index())
    }
}
