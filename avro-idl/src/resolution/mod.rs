//! Which of a reader's types, fields and symbols each of a writer's is read as. The resolver and
//! the compatibility gate both go by these rules.

mod branches;
mod meaning;
mod members;

use std::collections::{HashMap, HashSet};
use std::mem::discriminant;

pub use branches::{Likeness, RecordName, Unmatched, match_name};
pub use meaning::narrowing;
pub use members::{match_fields, match_symbols};

use crate::{Definition, Definitions, Field, Name, Schema, Type};

/// The named types of a writer and of a reader.
#[derive(Clone, Debug)]
pub struct Sides<'a> {
    /// Those that the data was written with.
    pub writer: &'a Definitions,
    /// Those that it is read as.
    pub reader: &'a Definitions,
    /// For each of the writer's names that is an alias of the reader's, the types that claim it.
    claims: HashMap<&'a Name, Vec<&'a Name>>,
    /// The reader's types that claim any.
    claimants: HashSet<&'a Name>,
}

impl<'a> Sides<'a> {
    /// Every alias of the reader's renames the writer's type of that name.
    pub fn new(writer: &'a Definitions, reader: &'a Definitions) -> Self {
        Self::with_aliases_of(writer, reader, reader.iter())
    }

    /// Only the aliases of `renaming`, which are among the reader's types, rename the writer's.
    pub fn with_aliases_of(
        writer: &'a Definitions,
        reader: &'a Definitions,
        renaming: impl IntoIterator<Item = &'a Definition>,
    ) -> Self {
        let (mut claims, mut claimants) = (HashMap::<_, Vec<_>>::new(), HashSet::new());
        for Definition { name, aliases, .. } in renaming {
            for alias in aliases {
                if alias != name && writer.get(alias.full()).is_some() {
                    let owners = claims.entry(alias).or_default();
                    owners.extend((owners.last() != Some(&name)).then_some(name));
                    claimants.insert(name);
                }
            }
        }
        Self { writer, reader, claims, claimants }
    }

    /// The reader's types that have one of the writer's names as an alias.
    pub fn claimants_of(&self, written: &Name) -> &[&'a Name] {
        self.claims.get(written).map_or(&[], Vec::as_slice)
    }

    fn have_one_kind(&self, written: &Type, wanted: &Type) -> bool {
        match written.name().zip(wanted.name()) {
            Some((ours, theirs)) => {
                discriminant(&self.writer[ours].kind) == discriminant(&self.reader[theirs].kind)
            }
            None => discriminant(&written.kind) == discriminant(&wanted.kind),
        }
    }
}

/// Whether data of `writer` already is data of `reader`, so that no alias is applied to it.
///
/// Java leaves out aliases only between equal schemas. Two that are alike on the wire and have the
/// same aliases are one version too, whatever defaults were added.
pub fn is_same_version(writer: &Schema, reader: &Schema) -> bool {
    let pairs = || writer.definitions().iter().zip(reader.definitions().iter());
    let all_fields = |is_same: fn(&Field, &Field) -> bool| {
        pairs().all(|(a, b)| a.fields().iter().zip(b.fields()).all(|(a, b)| is_same(a, b)))
    };
    writer.is_wire_identical(reader)
        && (all_fields(|a, b| a.default == b.default && a.order == b.order)
            || (all_fields(|a, b| a.aliases == b.aliases)
                && pairs().all(|(a, b)| a.aliases == b.aliases)))
}

/// Takes back each renaming that would give two of the `written` names one name, which Java
/// refuses. The writer then has both the old name and the new, so the alias is not about its data.
fn undo_clashes<'n>(written: &[&'n str], renamed: &mut [&'n str]) {
    let (mut arrivals, mut kept) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (index, (old, new)) in written.iter().zip(&*renamed).enumerate() {
        if old == new {
            kept.push(index);
        } else {
            arrivals.entry(*new).or_default().push(index);
        }
    }
    while let Some(keeper) = kept.pop() {
        for index in arrivals.remove(written[keeper]).unwrap_or_default() {
            renamed[index] = written[index];
            kept.push(index);
        }
    }
}
