//! What a type's one decode body reads from.

use std::marker::PhantomData;

use super::Decoder;
use crate::adapter::DecodeAs;
use crate::{AvroSchema, Result};

/// Where [`Decode`](crate::Decode) gets its values. An adapter reads from it by decoding another
/// type, as in `i64::decode(source)`.
pub trait Source<'de>: RawSource<'de> {}

/// The order in which a reader takes a record's fields.
#[derive(Clone, Copy)]
pub enum Order {
    /// That of its own schema.
    Schema,
    /// That which [`RawSource::next_field`] gives, so that no field need be passed and then read.
    Any,
}

/// Yields values with the types of the reader's schema, whatever the writer's.
pub trait RawSource<'de>: Sized {
    /// Progress through one record.
    type Record: Copy;
    /// How to read the items of one array or map.
    type Items: Copy;

    /// Whether the bytes have the reader's own schema.
    const IS_DIRECT: bool;

    /// The bytes underneath, for what never differs between schemas: block counts and map keys.
    fn decoder(&mut self) -> &mut Decoder<'de>;

    /// A null.
    fn null(&mut self) -> Result<()>;
    /// A boolean.
    fn boolean(&mut self) -> Result<bool>;
    /// An int.
    fn int(&mut self) -> Result<i32>;
    /// A long.
    fn long(&mut self) -> Result<i64>;
    /// A float.
    fn float(&mut self) -> Result<f32>;
    /// A double.
    fn double(&mut self) -> Result<f64>;

    /// The index of one of an enum's `count` symbols.
    fn symbol(&mut self, count: u32) -> Result<u32>;
    /// The index of one of a union's `count` branches, whose value is to be read next.
    fn branch(&mut self, count: u32) -> Result<u32>;

    /// Starts a record.
    fn begin_record(&mut self, order: Order) -> Result<Self::Record>;
    /// The index of the field that comes next, which is `in_order` unless the order has changed.
    fn next_field(record: &Self::Record, in_order: usize) -> usize;
    /// Whether a reader that has gone down its fields, taking each that came next, has any left.
    fn needs_round(record: &Self::Record) -> bool;
    /// Runs `task` on the record's next field.
    fn field<K: Task<'de>>(&mut self, record: &mut Self::Record, task: K) -> Result<K::Output>;
    /// Ends a record, after its last field.
    fn end_record(&mut self, record: Self::Record) -> Result<()>;

    /// Starts an array or map.
    fn begin_items(&mut self) -> Self::Items;
    /// Runs `task` on the next item.
    fn item<K: Task<'de>>(&mut self, items: Self::Items, task: K) -> Result<K::Output>;
}

/// A closure over any source. It lets one source hand a part of the data to another.
pub trait Task<'de> {
    /// What it reads.
    type Output;

    /// Reads one value.
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<Self::Output>;
}

/// Decodes a new `T` with adapter `A`.
pub(crate) struct Fresh<A, T>(PhantomData<fn(A) -> T>);

impl<A, T> Fresh<A, T> {
    pub(crate) const NEW: Self = Self(PhantomData);
}

impl<'de, A: DecodeAs<'de, T>, T> Task<'de> for Fresh<A, T> {
    type Output = T;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<T> {
        A::decode(source)
    }
}

/// Decodes over an existing `T` with adapter `A`.
pub(crate) struct Over<'a, A, T>(&'a mut T, PhantomData<A>);

impl<'a, A, T> Over<'a, A, T> {
    #[inline]
    pub(crate) fn new(place: &'a mut T) -> Self {
        Self(place, PhantomData)
    }
}

impl<'de, A: DecodeAs<'de, T>, T> Task<'de> for Over<'_, A, T> {
    type Output = ();

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<()> {
        // With no memory to reuse, asking which branch was there would only be mispredicted.
        if const { A::Schema::SHAPE.branches > 1 && !std::mem::needs_drop::<T>() } {
            return A::decode(source).map(|value| *self.0 = value);
        }
        A::decode_into(self.0, source)
    }
}
