//! Types that another crate has generated.

use super::{ItemKind, Plan};
use crate::options::{covers, tokens};

/// Gives each such item its path, and takes it out of the modules.
pub(super) fn resolve(plan: &mut Plan<'_>) {
    // Of the paths that cover a name, the longest comes last.
    let option_for = |name: &str| plan.options.externs.iter().rfind(|(path, _)| covers(path, name));
    for item in &mut plan.items {
        let Some((path, rust)) = option_for(item.owner) else { continue };
        if path == item.owner {
            let (module, name) = rust.rsplit_once("::").unwrap_or(("self", rust));
            item.external = Some(module.into());
            if !matches!(item.kind, ItemKind::Union(_)) {
                item.ident = syn::parse2(tokens(name)).unwrap_or(item.ident.clone());
            }
        } else {
            let covered = if path == "." { 0 } else { path.split('.').count() };
            let below = plan.modules[item.module].path.iter().skip(covered);
            item.external = Some(below.fold(rust.clone(), |path, name| format!("{path}::{name}")));
        }
    }
    let is_own = |index: &usize| option_for(plan.services[*index].protocol.name.full()).is_none();
    for module in &mut plan.modules {
        module.items.retain(|&id| plan.items[id].external.is_none());
        module.services.retain(is_own);
    }
}
