//! Nesting that is more than rustc takes.

use avro_idl::SchemaSet;

use super::graph::components;
use super::layout::edges;
use super::{Item, Ty};
use crate::Error;

const MAX_NAMESPACE_SEGMENTS: usize = 64;
/// The default of rustc's `recursion_limit`, less a margin for the user's own types.
const USUAL_RECURSION_LIMIT: usize = 120;

pub(super) fn check_namespaces(set: &SchemaSet) -> Result<(), Error> {
    let names = set.definitions().iter().map(|one| (&one.name, one.span));
    for (name, span) in names.chain(set.protocols().iter().map(|one| (&one.name, one.span))) {
        if name.namespace().split('.').count() > MAX_NAMESPACE_SEGMENTS {
            let message = format!("this namespace has more than {MAX_NAMESPACE_SEGMENTS} segments");
            return Err(set.error_at(span, message).into());
        }
    }
    Ok(())
}

/// Only the crate's root can raise rustc's limit, so the user is told before rustc gives up.
pub(super) fn long_chain_warning(items: &[Item<'_>]) -> Option<String> {
    let edges = edges(items, Ty::item);
    let mut chains = vec![0; items.len()];
    for component in components(&edges) {
        let below = component.iter().flat_map(|&id| &edges[id]).map(|&target| chains[target]).max();
        component.iter().for_each(|&id| chains[id] = component.len() + below.unwrap_or(0));
    }
    let (item, chain) = items.iter().zip(chains).max_by_key(|(_, chain)| *chain)?;
    (chain > USUAL_RECURSION_LIMIT).then(|| {
        let (name, limit) = (&item.ident, (8 * chain).next_power_of_two());
        format!("`{name}` holds types up to {chain} levels deep; the crate may need #![recursion_limit = \"{limit}\"]")
    })
}
