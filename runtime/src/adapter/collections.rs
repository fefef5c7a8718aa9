use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;

use avro_idl::{Type, TypeKind};

use super::{Adapter, DecodeAs, EncodeAs, Plain};
use crate::binary::{Fresh, Over};
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Decode, Encoder, Entries, Result, Source};

/// A `Vec` as an array, with each item written by `A`.
#[derive(Debug)]
pub struct Array<A = Plain>(PhantomData<fn() -> A>);

impl<T: AvroSchema> AvroSchema for Array<T> {
    const SHAPE: Shape = Shape::array(&T::SHAPE);

    fn describe(builder: &mut SchemaBuilder) -> Type {
        TypeKind::Array(Box::new(T::describe(builder))).into()
    }
}

impl<A: Adapter<T>, T> Adapter<Vec<T>> for Array<A> {
    type Schema = Array<A::Schema>;
}

impl<A> Array<A> {
    #[inline]
    pub(crate) fn encode_all<'a, T: 'a>(
        items: impl ExactSizeIterator<Item = &'a T>,
        out: &mut Encoder<'_>,
    ) -> Result<()>
    where
        A: EncodeAs<T>,
    {
        out.items(items.enumerate(), |out, (index, item)| {
            A::encode(item, out).map_err(|error| error.at_index(index))
        })
    }
}

impl<A: EncodeAs<T>, T> EncodeAs<Vec<T>> for Array<A> {
    #[inline]
    fn encode(items: &Vec<T>, out: &mut Encoder<'_>) -> Result<()> {
        Self::encode_all(items.iter(), out)
    }
}

impl<'de, A: DecodeAs<'de, T>, T> DecodeAs<'de, Vec<T>> for Array<A> {
    #[inline]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Vec<T>> {
        let how = source.begin_items();
        let mut run = source.decoder().begin_run(size_of::<T>())?;
        let mut items = Vec::with_capacity(run.capacity());
        while run.count > 0 {
            for _ in 0..run.count {
                match source.item(how, Fresh::<A, T>::NEW) {
                    Ok(item) => items.push(item),
                    Err(error) => return Err(error.at_index(items.len())),
                }
            }
            source.decoder().end_run(run)?;
            run = source.decoder().begin_run(size_of::<T>())?;
        }
        Ok(items)
    }

    #[inline]
    fn decode_into<S: Source<'de>>(items: &mut Vec<T>, source: &mut S) -> Result<()> {
        let how = source.begin_items();
        let mut length = 0;
        if !std::mem::needs_drop::<T>() {
            // They have no memory to reuse.
            items.clear();
        }
        loop {
            let run = source.decoder().begin_run(size_of::<T>())?;
            if run.count == 0 {
                items.truncate(length);
                return Ok(());
            }
            items.reserve((length + run.capacity()).saturating_sub(items.len()));
            for _ in 0..run.count {
                let read = match items.get_mut(length) {
                    Some(place) => source.item(how, Over::<A, T>::new(place)),
                    None => source.item(how, Fresh::<A, T>::NEW).map(|item| items.push(item)),
                };
                read.map_err(|error| error.at_index(length))?;
                length += 1;
            }
            source.decoder().end_run(run)?;
        }
    }
}

/// A `HashMap`, `BTreeMap` or [`Entries`] as a map, with each value written by `A`.
#[derive(Debug)]
pub struct Map<A = Plain>(PhantomData<fn() -> A>);

impl<T: AvroSchema> AvroSchema for Map<T> {
    const SHAPE: Shape = Shape::map(&T::SHAPE);

    fn describe(builder: &mut SchemaBuilder) -> Type {
        TypeKind::Map(Box::new(T::describe(builder))).into()
    }
}

macro_rules! map {
    ($(<$($hasher:ident)?> $map:ty where [$($bounds:tt)*], $reserve:expr, is_scattered: $is_scattered:literal;)*) => {$(
        impl<A: Adapter<T>, K: AsRef<str>, T, $($hasher)?> Adapter<$map> for Map<A> {
            type Schema = Map<A::Schema>;
        }

        impl<A: EncodeAs<T>, K: AsRef<str>, T, $($hasher)?> EncodeAs<$map> for Map<A> {
            #[inline]
            fn encode(entries: &$map, out: &mut Encoder<'_>) -> Result<()> {
                if $is_scattered {
                    // Asking for every key at once overlaps the waits for memory.
                    let starts = entries.iter().filter_map(|(key, _)| key.as_ref().bytes().next());
                    std::hint::black_box(starts.fold(0, |all, byte| all ^ byte));
                }
                out.items(entries.iter(), |out, (key, value)| {
                    out.output.bytes(key.as_ref().as_bytes());
                    A::encode(value, out).map_err(|error| error.at_key(key.as_ref()))
                })
            }
        }

        impl<'de, A, K, T, $($hasher)?> DecodeAs<'de, $map> for Map<A>
        where
            A: DecodeAs<'de, T>,
            K: AsRef<str> + Decode<'de>,
            $($bounds)*
        {
            #[inline]
            fn decode<S: Source<'de>>(source: &mut S) -> Result<$map> {
                let mut entries = <$map>::default();
                Self::decode_into(&mut entries, source)?;
                Ok(entries)
            }

            fn decode_into<S: Source<'de>>(entries: &mut $map, source: &mut S) -> Result<()> {
                const { K::SHAPE.assert_string() };
                entries.clear();
                let how = source.begin_items();
                loop {
                    // A table or a tree's node is at least half full.
                    let run = source.decoder().begin_run(2 * size_of::<(K, T)>())?;
                    if run.count == 0 {
                        return Ok(());
                    }
                    $reserve(&mut *entries, run.capacity());
                    for _ in 0..run.count {
                        let key = K::decode(source.decoder())?;
                        let value = source
                            .item(how, Fresh::<A, T>::NEW)
                            .map_err(|error| error.at_key(key.as_ref()))?;
                        entries.insert(key, value);
                    }
                    source.decoder().end_run(run)?;
                }
            }
        }
    )*};
}

map! {
    <H> HashMap<K, T, H> where [K: Eq + Hash, H: BuildHasher + Default], HashMap::reserve, is_scattered: true;
    <> BTreeMap<K, T> where [K: Ord], |_, _| (), is_scattered: false;
    <> Entries<K, T> where [], Entries::reserve, is_scattered: false;
}
