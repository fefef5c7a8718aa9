//! What avro-data calls, which is released together with this crate.

use std::io::Write;
use std::path::Path;

use crate::binary::{Decoder, Input};
use crate::container::Writer;
pub use crate::container::lock::Lock;
pub use crate::pipeline::{Pipeline, thread_count};
pub use crate::resolve::Losses;
use crate::{Encoder, Error, Limits, Result, Schema, Writable};

/// What a writer's options ask of the blocks that [`write_block`] is given.
#[derive(Clone, Copy)]
pub struct BlockLimits {
    /// How many bytes end a block. It leaves room for the record that crosses it.
    pub size: usize,
    pub most_bytes: usize,
    pub most_empty_items: u64,
    pub limits: Limits,
}

impl BlockLimits {
    pub fn of<T, W: Write>(writer: &Writer<T, W>) -> Self {
        let (size, limits) = writer.block_options();
        Self {
            size: size.min(limits.block_bytes / 2),
            most_bytes: limits.block_bytes,
            most_empty_items: limits.empty_items,
            limits,
        }
    }
}

/// Adds `records` as one block, without checking them.
pub fn write_block<T, W: Write>(
    writer: &mut Writer<T, W>,
    records: u64,
    block: &[u8],
) -> Result<()> {
    writer.write_block(records, block)
}

/// Encodes a type or a `Value`.
#[inline]
pub fn encode<T: Writable>(value: &T, schema: &Schema, out: &mut Vec<u8>) -> Result<()> {
    Encoder::append(out, &Limits::new(), |out| value.write(out, schema))
}

#[inline]
pub fn json_string(text: &str, out: &mut Vec<u8>) {
    crate::json::write_string(text, out, usize::MAX);
}

/// Takes one value of `schema` off the front.
#[inline]
pub fn take_value<'a>(bytes: &mut &'a [u8], schema: &Schema) -> Result<&'a [u8]> {
    let mut decoder = Decoder::new(bytes, &Limits::new());
    decoder.take_value::<false>(schema).inspect(|_| *bytes = decoder.input.rest())
}

pub fn may_have_empty_items(schema: &Schema) -> bool {
    schema.layout().may_have_empty_items
}

pub fn count_empty_items(value: &[u8], schema: &Schema, limits: &Limits) -> Result<u64> {
    Decoder::count_empty_items::<false>(value, schema.layout(), limits)
}

#[inline]
pub fn take_long(bytes: &mut &[u8]) -> Result<i64> {
    let mut input = Input::new(bytes);
    input.small_long().inspect(|_| *bytes = input.rest())
}

/// It is an error unless `reader` can read every value of `writer`.
pub fn check_every_value(writer: &Schema, reader: &Schema) -> Result<Losses> {
    crate::resolve::check_every_value(writer, reader)
}

pub fn in_file(error: Error, path: &Path) -> Error {
    error.in_file(Some(path))
}

pub fn mismatch(cause: impl std::fmt::Display) -> Error {
    Error::mismatch(cause)
}
