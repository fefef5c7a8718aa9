//! Which of a reader's fields and symbols each of a writer's is read as.

use std::collections::HashMap;

use super::undo_clashes;
use crate::{Definition, DefinitionKind, Field};

/// For each of the writer's symbols, the index of the reader's that it is read as.
pub fn match_symbols(written: &[String], wanted: &Definition) -> Vec<Option<usize>> {
    let DefinitionKind::Enum { symbols, default } = &wanted.kind else {
        return vec![None; written.len()];
    };
    let positions: HashMap<_, _> = symbols.iter().zip(0..).collect();
    let default = default.as_ref().and_then(|symbol| positions.get(symbol));
    written.iter().map(|symbol| positions.get(symbol).or(default).copied()).collect()
}

/// For each of the reader's fields, the index of the writer's that fills it.
///
/// As in Java, an alias renames the writer's field, which then no longer answers to its old name.
/// So two fields can swap their names.
pub fn match_fields(written: &[Field], wanted: &[Field]) -> Vec<Option<usize>> {
    let old_names: Vec<_> = written.iter().map(|field| field.name.as_str()).collect();
    let mut names = old_names.clone();
    // Of two fields that have one alias, the last gets it.
    let owners: HashMap<_, _> = wanted
        .iter()
        .flat_map(|field| field.aliases.iter().map(|alias| (alias.as_str(), &field.name)))
        .collect();
    if !owners.is_empty() {
        let positions: HashMap<_, usize> = old_names.iter().copied().zip(0..).collect();
        for Field { name, aliases, .. } in wanted {
            let mut own = aliases.iter().filter(|it| owners[it.as_str()] == name && *it != name);
            if let Some(&source) = own.find_map(|alias| positions.get(alias.as_str())) {
                names[source] = name;
            }
        }
        undo_clashes(&old_names, &mut names);
    }
    let positions: HashMap<_, _> = names.into_iter().zip(0..).collect();
    wanted.iter().map(|field| positions.get(field.name.as_str()).copied()).collect()
}
