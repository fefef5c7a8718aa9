use std::marker::PhantomData;

use avro_idl::{Type, TypeKind};

use super::{Adapter, DecodeAs, EncodeAs, Plain};
use crate::schema::{SchemaBuilder, Shape};
use crate::{AvroSchema, Encoder, Result, Source};

/// An `Option` as a union with null as branch `INDEX`, and its content written by `A`.
///
/// If the content is itself a union, null joins its branches, and one index is written.
#[derive(Debug)]
pub struct NullAt<const INDEX: u32, A = Plain>(PhantomData<fn() -> A>);

impl<const INDEX: u32, T: AvroSchema> AvroSchema for NullAt<INDEX, T> {
    const SHAPE: Shape = Shape::with_null_at(&T::SHAPE, INDEX);

    fn describe(builder: &mut SchemaBuilder) -> Type {
        let content = T::describe(builder);
        let mut branches = Vec::with_capacity(Self::SHAPE.branches as usize);
        match content.kind {
            TypeKind::Union(own) => branches.extend(own),
            _ => branches.push(content),
        }
        branches.insert(INDEX as usize, TypeKind::Null.into());
        TypeKind::Union(branches).into()
    }
}

impl<const INDEX: u32, A: Adapter<T>, T> Adapter<Option<T>> for NullAt<INDEX, A> {
    type Schema = NullAt<INDEX, A::Schema>;
}

impl<const INDEX: u32, A: EncodeAs<T>, T> EncodeAs<Option<T>> for NullAt<INDEX, A> {
    #[inline]
    fn encode(value: &Option<T>, out: &mut Encoder<'_>) -> Result<()> {
        // Naming the shape has the compiler check that this is a legal union.
        const { Self::Schema::SHAPE };
        match value {
            Some(content) => A::encode_branch(content, out, INDEX),
            None => {
                out.output.count(INDEX as usize);
                Ok(())
            }
        }
    }
}

impl<const INDEX: u32, A> NullAt<INDEX, A> {
    /// Reads the index. Gives the content's own branch, or nothing for null.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn branch<'de, S: Source<'de>>(source: &mut S, branches: u32) -> Result<Option<u32>> {
        let branch = source.branch(branches)?;
        if branch == INDEX {
            return source.null().map(|()| None);
        }
        Ok(Some(branch - u32::from(branch > INDEX)))
    }
}

impl<'de, const INDEX: u32, A: DecodeAs<'de, T>, T> DecodeAs<'de, Option<T>> for NullAt<INDEX, A> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode<S: Source<'de>>(source: &mut S) -> Result<Option<T>> {
        match Self::branch(source, Self::Schema::SHAPE.branches)? {
            None => Ok(None),
            Some(branch) => A::decode_branch(source, branch).map(Some),
        }
    }

    #[inline]
    fn decode_into<S: Source<'de>>(place: &mut Option<T>, source: &mut S) -> Result<()> {
        match (Self::branch(source, Self::Schema::SHAPE.branches)?, &mut *place) {
            (None, _) => *place = None,
            (Some(branch), Some(content)) => A::decode_branch_into(content, source, branch)?,
            (Some(branch), None) => *place = Some(A::decode_branch(source, branch)?),
        }
        Ok(())
    }
}
