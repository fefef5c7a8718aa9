//! Pairs what was released with what there is now.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use avro_idl::resolution::match_name;
use avro_idl::{Definition, Finding, Loader, Name, Protocol, SchemaSet, Type, TypeKind};

use super::compare::Comparison;
use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    /// Today's schemas read the released ones' data.
    Backward,
    /// The released schemas read today's data.
    Forward,
}

/// Each change once, under the first version that it breaks. What is read is added to `watched`.
pub(crate) fn breaking_changes(
    current: &SchemaSet,
    gates: &[(PathBuf, Direction)],
    loader: &Loader,
    watched: &mut Vec<PathBuf>,
) -> Result<Vec<Finding>, Error> {
    let (mut findings, mut seen) = (Vec::new(), HashSet::new());
    for (released, direction) in gates {
        for (path, version) in versions(released, loader)? {
            watched.extend(version.paths().chain([released.as_path()]).map(PathBuf::from));
            let mut comparison = Comparison::new(&version, current, *direction);
            pair_types(&version, current, &mut comparison);
            pair_protocols(&version, current, &mut comparison);
            for mut finding in comparison.finish() {
                if seen.insert(current.describe(&finding)) {
                    finding.message = match direction {
                        Direction::Backward => {
                            format!("data of {} breaks: {}", path.display(), finding.message)
                        }
                        Direction::Forward => {
                            format!("readers of {} break: {}", path.display(), finding.message)
                        }
                    };
                    findings.push(finding);
                }
            }
        }
    }
    Ok(findings)
}

/// Each entry of a folder that stands alone is checked alone, since joining two versions of a type
/// would merge their aliases. Entries that need each other are one version.
fn versions(released: &Path, loader: &Loader) -> Result<Vec<(PathBuf, SchemaSet)>, Error> {
    let entry =
        |file: PathBuf| Some(released.join(file.strip_prefix(released).ok()?.iter().next()?));
    let entries: BTreeSet<_> = loader.files_in(released).into_iter().filter_map(entry).collect();
    let each = entries.into_iter().map(|path| Ok((path.clone(), loader.load([path])?)));
    match each.collect::<Result<Vec<_>, avro_idl::Error>>() {
        Ok(versions) if !versions.is_empty() => Ok(versions),
        _ => Ok(vec![(released.into(), loader.load([released])?)]),
    }
}

fn reference(definition: &Definition) -> Type {
    let mut ty = Type::from(TypeKind::Named(definition.name.clone()));
    ty.span = definition.span;
    ty
}

fn pair_types(old: &SchemaSet, new: &SchemaSet, comparison: &mut Comparison<'_>) {
    let (old_roots, new_roots) = (old.main_types(), new.main_types());
    // The schema of the file whose path ends most like the old one's, or else the only one.
    let counterpart = |before: &Type| {
        let shared = |after: &&Type| {
            let paths =
                old.path_of(before.span).iter().rev().zip(new.path_of(after.span).iter().rev());
            paths.take_while(|(ours, theirs)| ours == theirs).count()
        };
        let is_only = old_roots.len() == 1 && new_roots.len() == 1;
        new_roots.iter().max_by_key(shared).filter(|after| is_only || shared(after) > 0)
    };
    for before in old_roots.iter().filter(|root| root.name().is_none()) {
        match counterpart(before) {
            Some(after) => comparison.types(before, after, "the schema"),
            None => {
                comparison.gone(format!("the schema of {}", old.path_of(before.span).display()))
            }
        }
    }

    let mut by_simple_name = HashMap::<_, Vec<_>>::new();
    for definition in new.definitions().iter() {
        for name in definition.aliases.iter().chain([&definition.name]) {
            by_simple_name.entry(name.simple()).or_default().push(definition);
        }
    }
    let used_by_others = |definition: &Definition| -> Vec<_> {
        definition.references().filter(|name| **name != definition.name).cloned().collect()
    };
    let in_messages = old.protocols().iter().flat_map(|protocol| &protocol.messages);
    let in_messages = in_messages.flat_map(|message| message.types()).flat_map(Type::walk);
    let mut parts: HashSet<_> = old.definitions().iter().flat_map(used_by_others).collect();
    parts.extend(in_messages.filter_map(Type::name).cloned());
    // A file's own type stands alone, even if others use it too.
    old_roots.iter().filter_map(Type::name).for_each(|name| _ = parts.remove(name));

    let new_root_names: HashSet<_> = new_roots.iter().filter_map(Type::name).collect();
    let old_roots_by_name: HashMap<_, _> =
        old_roots.iter().filter_map(|root| Some((root.name()?, root))).collect();
    for before in old.definitions().iter() {
        let namesakes = by_simple_name.get(before.name.simple()).into_iter().flatten();
        // A type that was released under its own name is not this one, moved.
        let is_free = |after: &Definition| {
            after.name == before.name
                || after.aliases.contains(&before.name)
                || old.definitions().get(after.name.full()).is_none()
        };
        // Where names have shifted, the type that has this name now stands for another released one.
        let stands_for_another = |after: &Definition| {
            let is_another = |alias: &Name| {
                *alias != before.name
                    && !before.aliases.contains(alias)
                    && old.definitions().get(alias.full()).is_some()
            };
            after.name == before.name && after.aliases.iter().any(is_another)
        };
        let successor = namesakes
            .filter(|after| is_free(after))
            .min_by_key(|after| (stands_for_another(after), match_name(&before.name, after)));
        let subject = format!("{} {}", before.kind.keyword(), before.name);
        let as_root = old_roots_by_name.get(&before.name).copied();
        match (as_root.and_then(counterpart), successor) {
            // A file's data goes to that file's readers, unless its type has moved to another file.
            (Some(root), _)
                if successor.is_none_or(|it| !new_root_names.contains(&it.name))
                    || root.name().is_none() =>
            {
                comparison.types(&reference(before), root, &subject)
            }
            (_, Some(after)) => comparison.types(&reference(before), &reference(after), &subject),
            // What used it is compared instead.
            _ if parts.contains(&before.name) => {}
            _ => comparison.gone(subject),
        }
    }
}

fn pair_protocols(old: &SchemaSet, new: &SchemaSet, comparison: &mut Comparison<'_>) {
    for before in old.protocols() {
        let after = new.protocols().iter().find(|after: &&Protocol| after.name == before.name);
        for message in &before.messages {
            let subject = format!("message {} of {}", message.name, before.name);
            match after.and_then(|after| after.message(&message.name)) {
                Some(successor) => comparison.messages(message, successor, &subject),
                None => comparison.gone(subject),
            }
        }
    }
}
