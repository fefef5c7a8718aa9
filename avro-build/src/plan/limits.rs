//! Refuses nesting that rustc would give up on, while the schema's line can still be named.

use avro_idl::{SchemaSet, Type};

use super::graph::components;
use super::layout::edges;
use super::{Item, Ty};
use crate::Error;

const MAX_NAMESPACE_SEGMENTS: usize = 64;
/// Of arrays, maps and unions within one field.
const MAX_UNNAMED_NESTING: usize = 32;
/// Of types that hold each other, however many files they are spread over.
const MAX_CHAIN: usize = 100000;

pub(super) fn check_source(set: &SchemaSet) -> Result<(), Error> {
    let names = set.definitions().iter().map(|one| (&one.name, one.span));
    for (name, span) in names.chain(set.protocols().iter().map(|one| (&one.name, one.span))) {
        if name.namespace().split('.').count() > MAX_NAMESPACE_SEGMENTS {
            let message = format!("this namespace has more than {MAX_NAMESPACE_SEGMENTS} segments");
            return Err(set.error_at(span, message).into());
        }
    }
    let fields = set.definitions().iter().flat_map(|one| one.fields()).map(|field| &field.ty);
    let messages = set.protocols().iter().flat_map(|protocol| &protocol.messages);
    match fields
        .chain(messages.flat_map(|message| message.types()))
        .find(|ty| nesting(ty) > MAX_UNNAMED_NESTING)
    {
        Some(ty) => {
            let message = format!(
                "arrays, maps and unions are nested more than {MAX_UNNAMED_NESTING} levels deep"
            );
            Err(set.error_at(ty.span, message).into())
        }
        None => Ok(()),
    }
}

fn nesting(ty: &Type) -> usize {
    ty.children().iter().map(|child| 1 + nesting(child)).max().unwrap_or(0)
}

pub(super) fn check_chains(items: &[Item<'_>], set: &SchemaSet) -> Result<(), Error> {
    let edges = edges(items, Ty::item);
    let mut chains = vec![0; items.len()];
    for component in components(&edges) {
        let below = component.iter().flat_map(|&id| &edges[id]).map(|&target| chains[target]).max();
        let chain = 1 + below.unwrap_or(0);
        if chain > MAX_CHAIN {
            let message =
                format!("this type holds types that are nested more than {MAX_CHAIN} levels deep");
            return Err(set.error_at(items[component[0]].span, message).into());
        }
        component.iter().for_each(|&id| chains[id] = chain);
    }
    Ok(())
}
