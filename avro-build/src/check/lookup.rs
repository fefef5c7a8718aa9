//! How Java's `SchemaCompatibility` looks up fields. It throws if a reader's field finds two of the
//! writer's, even while it only tries a branch of a union that then turns out not to match.

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

use avro_idl::resolution::Sides;
use avro_idl::{Definitions, Field, Name, Type, TypeKind};

/// For each of the reader's fields, all the writer's that have its name or one of its aliases.
/// `SchemaCompatibility` wants at most one, and compares its type whatever the reader would take.
pub(super) fn namesakes<'f>(written: &'f [Field], wanted: &[Field]) -> Vec<Vec<&'f Field>> {
    let by_name: HashMap<_, _> = written.iter().map(|field| (&field.name, field)).collect();
    let of_field = |field: &Field| {
        let names = [&field.name].into_iter().chain(&field.aliases);
        names.filter_map(|it| by_name.get(it).copied()).collect()
    };
    wanted.iter().map(of_field).collect()
}

/// Follows the checker through the branches that it tries in vain.
pub(super) struct VainTries<'a> {
    /// The reader's records that have a field with an alias, or hold a record that does.
    risky: HashSet<&'a Name>,
    tried: HashSet<(&'a Name, &'a Name)>,
}

impl<'a> VainTries<'a> {
    pub(super) fn new(reader: &'a Definitions) -> Self {
        let (mut users, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
        for definition in reader.iter() {
            definition
                .references()
                .for_each(|it| users.entry(it).or_default().push(&definition.name));
            if definition.fields().iter().any(|field| !field.aliases.is_empty()) {
                pending.push(&definition.name);
            }
        }
        let mut risky = HashSet::new();
        while let Some(name) = pending.pop() {
            if risky.insert(name) {
                pending.extend(users.remove(name).unwrap_or_default());
            }
        }
        Self { risky, tried: HashSet::new() }
    }

    /// Whether trying a type against this one could throw.
    pub(super) fn is_risky(&self, wanted: &Type) -> bool {
        wanted.walk().filter_map(Type::name).any(|name| self.risky.contains(name))
    }

    /// Says why trying `written` as `wanted` throws, if it does.
    pub(super) fn fault(
        &mut self,
        sides: &Sides<'a>,
        written: &Type,
        wanted: &Type,
    ) -> Option<String> {
        let mut pending = vec![(written, wanted)];
        while let Some((ours, theirs)) = pending.pop() {
            match (&ours.kind, &theirs.kind) {
                _ if !self.is_risky(theirs) => {}
                (TypeKind::Union(branches), _) => {
                    pending.extend(branches.iter().map(|it| (it, theirs)))
                }
                (_, TypeKind::Union(branches)) => {
                    pending.extend(branches.iter().map(|it| (ours, it)))
                }
                (TypeKind::Named(ours), TypeKind::Named(theirs)) => {
                    let (ours, theirs) = (&sides.writer[ours], &sides.reader[theirs]);
                    if !self.tried.insert((&ours.name, &theirs.name)) {
                        continue;
                    }
                    for (field, found) in
                        theirs.fields().iter().zip(namesakes(ours.fields(), theirs.fields()))
                    {
                        if found.len() > 1 {
                            return Some(format!(
                                "Java's checker also tries {} as {}, and finds two fields for {}",
                                ours.name, theirs.name, field.name
                            ));
                        }
                        pending.extend(found.iter().map(|source| (&source.ty, &field.ty)));
                    }
                }
                (a, b) if discriminant(a) == discriminant(b) => {
                    pending.extend(ours.children().iter().zip(theirs.children()));
                }
                _ => {}
            }
        }
        None
    }
}
