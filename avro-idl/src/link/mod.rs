//! Joins documents: finds what each name means, merges repeated definitions, and checks the rest.

mod check;
mod merge;
mod references;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Report};
use crate::parse::{Document, Rules};
use crate::{Definition, Definitions, Name};
use check::Checker;
#[cfg(feature = "files")]
pub(crate) use merge::merge_protocols;
pub(crate) use references::nearest;

/// Takes the definitions out of `documents`, where a document's index is that of its source.
/// They are complete only if nothing is added to the report's errors.
pub(crate) fn link(documents: &mut [Document], rules: Rules, report: &mut Report) -> Definitions {
    references::resolve(documents, report);
    let mut merged: BTreeMap<Name, Definition> = BTreeMap::new();
    for document in documents.iter_mut() {
        let mut checker = Checker { rules, report };
        checker.document(document);
        let mut in_this_file = BTreeMap::new();
        for definition in document.definitions.drain(..) {
            let earlier = in_this_file.insert(definition.name.clone(), definition.span);
            match merged.entry(definition.name.clone()) {
                Entry::Vacant(entry) => _ = entry.insert(definition),
                Entry::Occupied(mut entry) => {
                    let (name, span) = (definition.name.clone(), definition.span);
                    match (merge::merge(entry.get_mut(), definition), earlier) {
                        (Err(conflict), _) => report.errors.push(*conflict),
                        (Ok(()), Some(earlier)) => report.warnings.push(
                            Diagnostic::at(span, format!("`{name}` is defined twice in one file"))
                                .label(earlier, "first defined here")
                                .help("other Avro libraries refuse this; use just the name here"),
                        ),
                        (Ok(()), None) => {}
                    }
                }
            }
        }
    }
    let definitions =
        Definitions(merged.into_iter().map(|(name, one)| (name, Arc::new(one))).collect());
    Checker { rules, report }.linked(documents, &definitions);
    definitions
}
