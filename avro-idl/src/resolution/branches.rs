//! Which of a reader's branches each of a writer's is read as.

use std::collections::{HashMap, HashSet};
use std::mem::{Discriminant, discriminant};

use super::{Sides, match_fields, undo_clashes};
use crate::{Definition, DefinitionKind, Definitions, Name, Type, TypeKind};

/// How well two types correspond. The first is the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Likeness {
    /// The same kind, or the same full name.
    Same,
    /// The reader's type has the writer's name as an alias.
    Alias,
    /// The names differ only in their namespaces.
    SimpleName,
    /// An alias differs from the writer's name only in its namespace.
    SimpleAlias,
    /// Each side's only record, which have other names and a field in common.
    Fields,
    /// One of the specification's promotions.
    Promotion,
}

/// Why a writer's type has no counterpart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unmatched {
    /// The reader has no type of its kind.
    Kind,
    /// The reader has one, under another name.
    Name,
    /// The reader has several that fit equally well.
    Ambiguous,
}

impl Unmatched {
    /// Words to follow "X cannot be read as Y", which may be none.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Kind => "",
            Self::Name => ": the names differ",
            Self::Ambiguous => ": it fits more than one branch",
        }
    }
}

/// Whether a record can be read as one of another name, where each side has just one record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordName {
    /// The place tells what the data is, as a field or a file does.
    MayDiffer,
    /// Only the name tells, as at the root of a message.
    MustMatch,
}

type Match = Result<(usize, Likeness), Unmatched>;

/// The reader's named branches, under each name that they answer to.
struct NamedBranches<'a> {
    /// The first branch that answers, and whether another does too.
    by_name: HashMap<(Likeness, Discriminant<DefinitionKind>, &'a str), (usize, bool)>,
    kinds: HashSet<Discriminant<DefinitionKind>>,
}

impl<'a> NamedBranches<'a> {
    fn new(wanted: &[&Type], reader: &'a Definitions) -> Self {
        let mut all = Self { by_name: HashMap::new(), kinds: HashSet::new() };
        for (index, ty) in wanted.iter().enumerate() {
            let Some(definition) = ty.name().map(|name| &reader[name]) else { continue };
            let kind = discriminant(&definition.kind);
            all.kinds.insert(kind);
            for (likeness, name) in names_of(definition) {
                let found = all.by_name.entry((likeness, kind, name)).or_insert((index, false));
                found.1 |= found.0 != index;
            }
        }
        all
    }
}

fn names_of(definition: &Definition) -> impl Iterator<Item = (Likeness, &str)> {
    let Definition { name, aliases, .. } = definition;
    let of_aliases = aliases
        .iter()
        .flat_map(|it| [(Likeness::Alias, it.full()), (Likeness::SimpleAlias, it.simple())]);
    [(Likeness::Same, name.full()), (Likeness::SimpleName, name.simple())]
        .into_iter()
        .chain(of_aliases)
}

/// How well a writer's name fits a reader's type, if at all.
pub fn match_name(name: &Name, wanted: &Definition) -> Option<Likeness> {
    let fits = |&(likeness, own): &(Likeness, &str)| {
        own == if likeness <= Likeness::Alias { name.full() } else { name.simple() }
    };
    names_of(wanted).filter(fits).map(|(likeness, _)| likeness).min()
}

impl Sides<'_> {
    /// For each of the writer's branches, the index of the reader's that it is read as. A type that
    /// is not a union is its own only branch. What arrays and maps hold makes no difference.
    pub fn match_branches(
        &self,
        written: &[&Type],
        wanted: &[&Type],
        record_name: RecordName,
    ) -> Vec<Match> {
        let named = NamedBranches::new(wanted, self.reader);
        let unnamed: Vec<_> = (0..wanted.len()).filter(|&it| wanted[it].name().is_none()).collect();
        let new_names = self.new_names(written);
        let choose = |(&branch, new_name): (&&Type, Option<&Name>)| match branch.name() {
            Some(name) => self.match_named(name, new_name, wanted, &named),
            None => {
                let likeness = |&it: &usize| Some((likeness_of_unnamed(branch, wanted[it])?, it));
                let best = unnamed.iter().filter_map(likeness).min();
                best.map(|(likeness, index)| (index, likeness)).ok_or(Unmatched::Kind)
            }
        };
        let mut matches: Vec<_> = written.iter().zip(new_names).map(choose).collect();

        // Types of two namespaces that are read as one could no longer be told apart.
        let mut takers = vec![0; wanted.len()];
        matches.iter().flatten().for_each(|&(index, _)| takers[index] += 1);
        for matched in &mut matches {
            if let Ok((index, Likeness::SimpleName | Likeness::SimpleAlias)) = *matched
                && takers[index] > 1
            {
                *matched = Err(Unmatched::Name);
            }
        }

        if record_name == RecordName::MayDiffer
            && let Some((from, ours)) = only_record(written, self.writer)
            && let Some((to, theirs)) = only_record(wanted, self.reader)
            && matches[from].is_err()
            && match_fields(ours.fields(), theirs.fields()).iter().any(Option::is_some)
        {
            matches[from] = Ok((to, Likeness::Fields));
        }
        matches
    }

    /// For each of the writer's branches, the name that an alias of the reader's gives it.
    fn new_names(&self, written: &[&Type]) -> Vec<Option<&Name>> {
        let claimant = |ty: &&Type| match self.claimants_of(ty.name()?) {
            [only] => Some(*only),
            _ => None,
        };
        let claimants: Vec<_> = written.iter().map(claimant).collect();
        if claimants.iter().all(Option::is_none) {
            return claimants;
        }
        let old: Vec<_> = written.iter().map(|ty| ty.kind.label()).collect();
        let mut new: Vec<_> =
            claimants.iter().zip(&old).map(|(new, old)| new.map_or(*old, Name::full)).collect();
        undo_clashes(&old, &mut new);
        claimants.iter().zip(new).map(|(name, new)| name.filter(|it| it.full() == new)).collect()
    }

    fn match_named(
        &self,
        name: &Name,
        new_name: Option<&Name>,
        wanted: &[&Type],
        named: &NamedBranches<'_>,
    ) -> Match {
        use Likeness::{Alias, Same, SimpleAlias, SimpleName};
        let kind = discriminant(&self.writer[name].kind);
        let find = |likeness, name| named.by_name.get(&(likeness, kind, name)).copied();
        if let Some((index, _)) = new_name.and_then(|new| find(Same, new.full())) {
            return Ok((index, Alias));
        }
        // Where names have shifted, a type's old name now stands for another of the writer's.
        let is_free = |&(index, _): &(usize, bool)| {
            new_name.is_none() || wanted[index].name().is_none_or(|it| !self.claimants.contains(it))
        };
        let (full, simple) = (name.full(), name.simple());
        let best = [(Same, full), (Alias, full), (SimpleName, simple), (SimpleAlias, simple)]
            .into_iter()
            .find_map(|(likeness, name)| Some((find(likeness, name).filter(is_free)?, likeness)));
        match best {
            Some(((index, false), likeness)) => Ok((index, likeness)),
            Some(_) => Err(Unmatched::Ambiguous),
            None if named.kinds.contains(&kind) => Err(Unmatched::Name),
            None => Err(Unmatched::Kind),
        }
    }
}

fn likeness_of_unnamed(written: &Type, wanted: &Type) -> Option<Likeness> {
    use TypeKind::*;
    match (&written.kind, &wanted.kind) {
        (ours, theirs) if discriminant(ours) == discriminant(theirs) => Some(Likeness::Same),
        (Int, Long | Float | Double)
        | (Long, Float | Double)
        | (Float, Double)
        | (String, Bytes)
        | (Bytes, String) => Some(Likeness::Promotion),
        _ => None,
    }
}

/// The record among some branches and its index, if there is just one.
fn only_record<'a>(
    branches: &[&Type],
    definitions: &'a Definitions,
) -> Option<(usize, &'a Definition)> {
    let named =
        branches.iter().enumerate().filter_map(|(at, ty)| Some((at, &definitions[ty.name()?])));
    let mut records = named.filter(|(_, it)| matches!(it.kind, DefinitionKind::Record { .. }));
    records.next().filter(|_| records.next().is_none())
}
