use std::marker::PhantomData;

use super::SchemaId;
use crate::binary::Input;
use crate::datum::writer_schema;
use crate::{Encode, Limits, Result, Schema, Writable};

/// Writes values of `T` as messages.
///
/// ```
/// let encoder = avro_runtime::message::Encoder::<str>::single_object();
/// assert_eq!(encoder.encode("hi")?[..2], [0xc3, 0x01]);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Debug)]
pub struct Encoder<T: ?Sized> {
    header: Vec<u8>,
    omits_length: bool,
    schema: Schema,
    limits: Limits,
    values: PhantomData<fn(&T)>,
}

impl<T: Encode + ?Sized> Encoder<T> {
    /// Writes the specification's single-object encoding.
    pub fn single_object() -> Self {
        Self::new(SchemaId::Fingerprint(T::schema().fingerprint()), T::schema())
    }

    /// Writes Confluent's wire format, with the id that the registry has for `T`'s schema.
    pub fn confluent(id: u32) -> Self {
        Self::new(SchemaId::Registry(id), T::schema())
    }
}

impl<T: Writable + ?Sized> Encoder<T> {
    /// Writes either format with a schema known at run time, as a [`Value`](crate::Value) needs.
    pub fn with_schema(id: SchemaId, schema: &Schema) -> Result<Self> {
        Ok(Self::new(id, writer_schema::<T>(Some(schema))?))
    }

    fn new(id: SchemaId, schema: &Schema) -> Self {
        let (header, omits_length) = (id.header(), id.omits_length(schema));
        Self {
            header,
            omits_length,
            schema: schema.clone(),
            limits: Limits::new(),
            values: PhantomData,
        }
    }

    /// Replaces the default [`Limits`].
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Makes one message.
    pub fn encode(&self, value: &T) -> Result<Vec<u8>> {
        let mut message = Vec::with_capacity(256);
        self.encode_into(value, &mut message).map(|()| message)
    }

    /// Adds one message to `buffer`. An error leaves the buffer as it was.
    #[inline]
    pub fn encode_into(&self, value: &T, buffer: &mut Vec<u8>) -> Result<()> {
        let start = buffer.len() + self.header.len();
        crate::Encoder::append(buffer, &self.limits, |out| {
            out.output.raw(&self.header);
            value.write(out, &self.schema)
        })?;
        if self.omits_length {
            let length = Input::new(&buffer[start..]).bytes()?.len();
            buffer.drain(start..buffer.len() - length);
        }
        Ok(())
    }
}

impl<T: ?Sized> Clone for Encoder<T> {
    fn clone(&self) -> Self {
        Self { header: self.header.clone(), schema: self.schema.clone(), ..*self }
    }
}
