//! Avro's four kinds of number. An array of them is read in bulk.

use avro_idl::{Type, TypeKind};

use crate::adapter::{Array, DecodeAs};
use crate::binary::{Decoder, Input};
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Decode, Encode, Encoder, Result, Source};

/// `read_many` adds up to so many items, and stops short of any that is unusual.
#[inline]
fn read_all<'de, T: Decode<'de>>(
    decoder: &mut Decoder<'de>,
    items: &mut Vec<T>,
    read_many: impl Fn(&mut Input<'de>, usize, &mut Vec<T>),
) -> Result<()> {
    /// Fewer are not worth the setting up.
    const MANY: usize = 16;
    items.clear();
    loop {
        let run = decoder.begin_run(size_of::<T>())?;
        if run.count == 0 {
            return Ok(());
        }
        items.reserve(run.capacity());
        let (mut left, mut pause) = (run.count, MANY);
        while left > 0 {
            let start = items.len();
            if left >= MANY {
                read_many(&mut decoder.input, left, items);
            }
            let taken = items.len() - start;
            pause = if taken < MANY { pause.saturating_mul(2) } else { 1 };
            for _ in 0..pause.min(left - taken) {
                items.push(T::decode(decoder).map_err(|error| error.at_index(items.len()))?);
            }
            left -= items.len() - start;
        }
        decoder.end_run(run)?;
    }
}

macro_rules! number {
    ($($rust:ty: $kind:ident, $shape:ident, $read:ident, $read_many:expr, $encode:ident! $arguments:tt;)*) => {$(
        impl AvroSchema for $rust {
            const SHAPE: Shape = Shape::$shape;

            fn describe(_: &mut SchemaBuilder) -> Type {
                TypeKind::$kind.into()
            }
        }

        impl Encode for $rust {
            $encode! $arguments;
        }

        impl<'de> Decode<'de> for $rust {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn decode<S: Source<'de>>(source: &mut S) -> Result<Self> {
                source.$read()
            }

            #[inline]
            fn decode_vec<S: Source<'de>>(source: &mut S) -> Result<Vec<Self>> {
                let mut items = Vec::new();
                Self::decode_vec_into(&mut items, source).map(|()| items)
            }

            #[inline]
            fn decode_vec_into<S: Source<'de>>(place: &mut Vec<Self>, source: &mut S) -> Result<()> {
                match S::IS_DIRECT {
                    true => read_all(source.decoder(), place, $read_many),
                    false => <Array as DecodeAs<Vec<Self>>>::decode_into(place, source),
                }
            }
        }
    )*};
}

macro_rules! encode_varint {
    ($write:ident) => {
        #[inline]
        fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
            out.output.$write(*self);
            Ok(())
        }
    };
}

macro_rules! encode_float {
    () => {
        #[inline]
        fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
            out.raw(&self.to_le_bytes())
        }

        #[inline]
        fn encode_slice(items: &[Self], out: &mut Encoder<'_>) -> Result<()> {
            if !items.is_empty() {
                out.output.count(items.len());
                out.output.each_raw(items, Self::to_le_bytes);
            }
            out.raw(&[0])
        }
    };
}

number! {
    i32: Int, INT, int, Input::ints, encode_varint!(int);
    i64: Long, LONG, long, Input::longs, encode_varint!(long);
    f32: Float, FLOAT, float, |input, most, items| input.each_raw(most, items, f32::from_le_bytes), encode_float!();
    f64: Double, DOUBLE, double, |input, most, items| input.each_raw(most, items, f64::from_le_bytes), encode_float!();
}
