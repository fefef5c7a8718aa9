//! Nesting that is more than rustc takes.

use avro_idl::SchemaSet;

use super::layout::edges;
use super::{Item, Ty};
use crate::Error;
use crate::graph::components;

const MAX_NAMESPACE_SEGMENTS: usize = 64;
/// The default of rustc's `recursion_limit`, less a margin for the user's own types.
const USUAL_RECURSION_LIMIT: usize = 120;

pub(super) fn check_namespaces(set: &SchemaSet) -> Result<(), Error> {
    let names = set.definitions().iter().map(|one| (&one.name, one.span));
    for (name, span) in names.chain(set.protocols().iter().map(|one| (&one.name, one.span))) {
        if name.namespace().split('.').count() > MAX_NAMESPACE_SEGMENTS {
            let message = format!("this namespace has more than {MAX_NAMESPACE_SEGMENTS} segments");
            set.refuse(&[avro_idl::Finding::new(Some(span), message, "")])?;
        }
    }
    Ok(())
}

/// Only the crate's root can raise rustc's limit, so the user is told before rustc gives up.
pub(super) fn long_chain_warning(items: &[Item<'_>]) -> Option<String> {
    let components = components(&edges(items, Ty::item));
    let (mut chains, mut seen) = (vec![0; items.len()], vec![false; items.len()]);
    for component in components {
        // Like rustc, this follows each link to a type not yet met, and counts every layer.
        let (mut stack, mut deepest) = (vec![(component[0], 1)], 0);
        while let Some((id, depth)) = stack.pop() {
            deepest = deepest.max(depth + chains[id]);
            if !std::mem::replace(&mut seen[id], true) {
                let links = items[id]
                    .members()
                    .into_iter()
                    .filter_map(|ty| Some((ty.item()?, depth + layers(ty))));
                stack.extend(links.filter(|&(target, _)| !seen[target] || chains[target] > 0));
            }
        }
        component.iter().for_each(|&id| chains[id] = (deepest - 1).max(1));
    }
    let (item, chain) = items.iter().zip(chains).max_by_key(|(_, chain)| *chain)?;
    (chain > USUAL_RECURSION_LIMIT).then(|| {
        let (name, limit) = (&item.ident, (4 * chain).next_power_of_two());
        format!("`{name}` holds types up to {chain} levels deep; the crate may need #![recursion_limit = \"{limit}\"]")
    })
}

fn layers(ty: &Ty) -> usize {
    ty.layers()
        .map(|layer| if let Ty::Boxed(_) | Ty::Vec(_) | Ty::Map(_) = layer { 2 } else { 1 })
        .sum()
}
