//! What Java refuses though our resolver reads it. The gate passes none of it, because the schemas
//! are shared with Java's readers and with registries, which run its `SchemaCompatibility`.
//!
//! Java's reader first rewrites the writer's whole schema with the reader's aliases, and then
//! compares names. Unless that makes the two schemas equal, it rewrites a second time.
//! `SchemaCompatibility` rewrites nothing, and looks up each name and alias.

use std::collections::{HashMap, HashSet};

use avro_idl::resolution::{Sides, match_fields};
use avro_idl::{DefaultValue, Definition, DefinitionKind, Definitions, Field, Name, Type};

/// What is wrong, and how to mend it.
pub(super) type Objection = (String, &'static str);

const KEEP_NAME: &str = "keep the name, or add the old full name as an alias";

pub(super) const FRESH_NAME: &str = "choose a new name that was never used before";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Alike {
    /// Java pairs the branches of such unions in order.
    ButForNamespaces,
    Wholly,
}

pub(super) struct Java<'a> {
    pub(super) sides: Sides<'a>,
    /// The reader's types whose aliases apply, under their names and under those aliases.
    by_name: HashMap<&'a Name, &'a Definition>,
    by_alias: HashMap<&'a Name, Vec<&'a Definition>>,
    pub(super) rewrites_twice: bool,
    /// The writer's types that are known to survive rewriting.
    rewritten: HashSet<&'a Name>,
}

impl<'a> Java<'a> {
    /// `renaming` are the reader's types whose aliases apply.
    pub(super) fn new(
        writer: &'a Definitions,
        reader: &'a Definitions,
        renaming: &[&'a Definition],
    ) -> Self {
        let mut by_alias = HashMap::<_, Vec<_>>::new();
        for &definition in renaming {
            definition
                .aliases
                .iter()
                .for_each(|it| by_alias.entry(it).or_default().push(definition));
        }
        let sides = Sides::with_aliases_of(writer, reader, renaming.iter().copied());
        let by_name = renaming.iter().map(|&it| (&it.name, it)).collect();
        Self { sides, by_name, by_alias, rewrites_twice: true, rewritten: HashSet::new() }
    }

    /// A writer's name after rewriting. It has none if two aliases claim it.
    fn new_name<'n>(&self, name: &'n Name) -> Option<&'n Name>
    where
        'a: 'n,
    {
        match self.sides.claimants_of(name) {
            [] => Some(name),
            [only] => Some(only),
            _ => None,
        }
    }

    /// Checks the names of a writer's `branch` and of the `target` that we read it as. Java looks
    /// for it `by_full_name` in a reader's union, unless the two unions are alike.
    /// `has_one_record` is about the reader's type in that place.
    pub(super) fn names(
        &self,
        branch: &Type,
        target: &Type,
        has_one_record: bool,
        by_full_name: impl FnOnce() -> bool,
    ) -> Option<Objection> {
        let (name, target) = (branch.name()?, &self.sides.reader[target.name()?]);
        let claimants = self.sides.claimants_of(name);
        let owners = self.by_alias.get(name).map_or(&[][..], Vec::as_slice);
        // Java reads a lone record under any name, though with the field aliases of that name.
        let is_record = matches!(target.kind, DefinitionKind::Record { .. });
        let takes_any_name = || {
            is_record
                && has_one_record
                && !owners.iter().chain([&target]).any(|it| has_field_aliases(it))
        };
        if let Some(other) = owners.iter().find(|other| other.name != target.name)
            && !claimants.is_empty()
            && !takes_any_name()
        {
            let cause = format!("in Java, the alias of {} renames {name} here too", other.name);
            return Some((cause, "remove that alias, or use the new type here"));
        }
        let mut later = self.by_alias.get(&target.name).into_iter().flatten();
        if !claimants.is_empty()
            && self.rewrites_twice
            && (*name != target.name || !takes_any_name())
            && let Some(other) = later.find(|other| other.name != target.name)
        {
            let cause =
                format!("Java renames {name} twice, to {} and then to {}", target.name, other.name);
            return Some((cause, FRESH_NAME));
        }
        if *name == target.name || target.aliases.contains(name) {
            return None;
        }
        if name.simple() != target.name.simple() {
            return Some(("the names differ".into(), KEEP_NAME));
        }
        // A record is also found by its fields.
        let is_lost = !is_record && by_full_name();
        is_lost.then(|| ("Java finds a branch by its full name".into(), KEEP_NAME))
    }

    /// Compares two types after one rewriting.
    pub(super) fn are_alike(&self, written: &Type, wanted: &Type, alike: Alike) -> bool {
        let is_exact = alike == Alike::Wholly;
        let (mut pending, mut met) = (vec![(written, wanted)], HashSet::new());
        while let Some((ours, theirs)) = pending.pop() {
            let Some((name, other)) = ours.name().zip(theirs.name()) else {
                let outline = |ty: &Type| (std::mem::discriminant(&ty.kind), ty.children().len());
                if outline(ours) != outline(theirs)
                    || (is_exact && ours.properties != theirs.properties)
                {
                    return false;
                }
                pending.extend(ours.children().iter().zip(theirs.children()));
                continue;
            };
            if !met.insert((name, other)) {
                continue;
            }
            let (ours, theirs) = (&self.sides.writer[name], &self.sides.reader[other]);
            let is_alike = match (&ours.kind, &theirs.kind) {
                (
                    DefinitionKind::Record { fields: a, .. },
                    DefinitionKind::Record { fields: b, .. },
                ) => {
                    a.len() == b.len() && match_fields(a, b).into_iter().eq((0..a.len()).map(Some))
                }
                (
                    DefinitionKind::Enum { symbols: a, .. },
                    DefinitionKind::Enum { symbols: b, .. },
                ) => a == b,
                (a, b) => a == b,
            };
            let fields = || ours.fields().iter().zip(theirs.fields());
            let is_equal = || {
                self.new_name(name) == Some(other)
                    && ours.properties == theirs.properties
                    && fields().all(|(a, b)| {
                        (&a.default, a.order, &a.properties) == (&b.default, b.order, &b.properties)
                    })
            };
            let has_name = self.new_name(name).map(Name::simple) == Some(other.simple());
            if !is_alike || !has_name || (is_exact && !is_equal()) {
                return false;
            }
            pending.extend(fields().map(|(a, b)| (&a.ty, &b.ty)));
        }
        true
    }

    /// Checks that Java gives the writer's record the field aliases of `wanted`, and no others.
    pub(super) fn field_aliases(
        &self,
        written: &Definition,
        wanted: &Definition,
    ) -> Option<Objection> {
        let name = self.new_name(&written.name)?;
        if *name != wanted.name && renamed_fields(written, wanted).next().is_some() {
            let cause =
                format!("Java does not apply the field aliases of {} to {name}", wanted.name);
            return Some((cause, KEEP_NAME));
        }
        // Java keeps them in one table, under each record's name and also under its aliases.
        let namesakes = wanted.aliases.iter().chain([name]);
        let namesakes = namesakes.filter_map(|it| self.by_name.get(it).copied());
        let has_aliases =
            |other: &&Definition| other.name != wanted.name && has_field_aliases(other);
        let aliased = self.by_alias.get(name).into_iter().flatten().copied();
        let other = namesakes.chain(aliased).find(has_aliases)?;
        let cause =
            format!("Java may apply the field aliases of {} to {}", other.name, written.name);
        Some((cause, "do not give a record another's old name while either has field aliases"))
    }

    /// Checks that rewriting leaves a valid schema of `types` and all that they use, read or not.
    pub(super) fn rewriting(&mut self, types: &[&Type]) -> Vec<Objection> {
        let (mut pending, mut found) = (types.to_vec(), Vec::new());
        while let Some(ty) = pending.pop() {
            pending.extend(ty.children());
            let mut names = HashSet::new();
            let branches = ty.children().iter().filter_map(Type::name);
            // Of several aliases for one name, any may win.
            let new_names = |name| match self.sides.claimants_of(name) {
                [] => vec![name],
                claimants => claimants.to_vec(),
            };
            if let Some(twice) = branches.flat_map(new_names).find(|it| !names.insert(*it)) {
                let cause = format!("in Java, an alias gives {ty} the branch {twice} twice");
                found.push((cause, "remove the alias, and keep both branches"));
            }
            let Some(definition) = ty.name().map(|name| &self.sides.writer[name]) else { continue };
            let name = &definition.name;
            if !self.rewritten.insert(name) {
                continue;
            }
            for field in definition.fields() {
                pending.push(&field.ty);
                found.extend(self.default(field).map(|renamed| {
                    let owner = &field.name;
                    let cause = format!(
                        "in Java, the default of field {owner} of {name} lacks a field once {renamed} is renamed"
                    );
                    (cause, "keep the field's name, and add another field")
                }));
            }
        }
        found
    }

    /// Java renames a record's fields but not their keys in a default, and then checks the default.
    /// Gives such a field that has no default of its own to stand in.
    fn default(&self, field: &Field) -> Option<String> {
        field.ty.walk().find_map(Type::name)?;
        let default = self.sides.writer.default_of(field)?.ok()?;
        let mut pending = vec![(&field.ty, &default)];
        while let Some((ty, value)) = pending.pop() {
            let inner = ty.children();
            match value {
                DefaultValue::Array(items) => {
                    pending.extend(items.iter().map(|it| (&inner[0], it)))
                }
                DefaultValue::Map(entries) => {
                    pending.extend(entries.iter().map(|it| (&inner[0], &it.1)))
                }
                DefaultValue::Union(index, value) => pending.push((&inner[*index], value)),
                DefaultValue::Record(values) => {
                    let record = &self.sides.writer[ty.name()?];
                    let successor = self.new_name(&record.name).and_then(|it| self.by_name.get(it));
                    let mut renamed =
                        successor.into_iter().flat_map(|it| renamed_fields(record, it));
                    if let Some(field) = renamed.find(|field| field.default.is_none()) {
                        return Some(format!("{}.{}", record.name, field.name));
                    }
                    pending.extend(record.fields().iter().map(|it| &it.ty).zip(values));
                }
                _ => {}
            }
        }
        None
    }
}

fn has_field_aliases(record: &Definition) -> bool {
    record.fields().iter().any(|field| !field.aliases.is_empty())
}

/// The fields of `written` that `wanted` has an alias for.
fn renamed_fields<'d>(
    written: &'d Definition,
    wanted: &'d Definition,
) -> impl Iterator<Item = &'d Field> {
    let aliases: HashSet<_> = wanted.fields().iter().flat_map(|field| &field.aliases).collect();
    written.fields().iter().filter(move |field| aliases.contains(&field.name))
}
