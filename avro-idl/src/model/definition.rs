use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use crate::{Json, Name, Properties, Schema, Span, Type};

/// A record, enum or fixed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// Its full name.
    pub name: Name,
    /// Its documentation.
    pub doc: Option<String>,
    /// Names that it had before.
    pub aliases: Vec<Name>,
    /// What it holds.
    pub kind: DefinitionKind,
    /// Every other attribute, `logicalType` among them.
    pub properties: Properties,
    /// Where its name was written.
    pub span: Span,
}

/// What a [`Definition`] holds.
#[derive(Clone, Debug, PartialEq)]
pub enum DefinitionKind {
    /// A record or an error.
    Record {
        /// The fields, in the order of the wire.
        fields: Vec<Field>,
        /// Whether it was declared as an `error`, which messages can throw.
        is_error: bool,
    },
    /// An enum.
    Enum {
        /// The symbols, in the order of the wire.
        symbols: Vec<String>,
        /// The symbol that stands in for one that the reader does not know.
        default: Option<String>,
    },
    /// A fixed number of bytes.
    Fixed {
        /// That number.
        size: usize,
    },
}

impl DefinitionKind {
    /// `record`, `error`, `enum` or `fixed`.
    pub fn keyword(&self) -> &'static str {
        match self {
            Self::Record { is_error: false, .. } => "record",
            Self::Record { is_error: true, .. } => "error",
            Self::Enum { .. } => "enum",
            Self::Fixed { .. } => "fixed",
        }
    }
}

impl Definition {
    /// A definition with no docs, aliases or properties.
    pub fn new(name: Name, kind: DefinitionKind) -> Self {
        let (properties, span) = Default::default();
        Self { name, doc: None, aliases: Vec::new(), kind, properties, span }
    }

    /// A record's fields. Enums and fixeds have none.
    pub fn fields(&self) -> &[Field] {
        match &self.kind {
            DefinitionKind::Record { fields, .. } => fields,
            _ => &[],
        }
    }

    pub(crate) fn fields_mut(&mut self) -> &mut [Field] {
        match &mut self.kind {
            DefinitionKind::Record { fields, .. } => fields,
            _ => &mut [],
        }
    }

    /// Every name that its fields use.
    pub fn references(&self) -> impl Iterator<Item = &Name> {
        self.fields().iter().flat_map(|field| field.ty.walk()).filter_map(Type::name)
    }
}

/// A field of a record, or a parameter of a message.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its documentation.
    pub doc: Option<String>,
    /// Its default as written. [`Definitions::default_of`] gives the value.
    pub default: Option<Json>,
    /// Its part in the sort order of its record.
    pub order: Order,
    /// Names that it had before.
    pub aliases: Vec<String>,
    /// Every other attribute.
    pub properties: Properties,
    /// Where its name was written.
    pub span: Span,
}

impl Field {
    /// A field with only a name and a type.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        let (doc, default, order, aliases, properties, span) = Default::default();
        Self { name: name.into(), ty, doc, default, order, aliases, properties, span }
    }
}

/// How a field counts when records are sorted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// Smaller values first.
    #[default]
    Ascending,
    /// Larger values first.
    Descending,
    /// Not at all.
    Ignore,
}

impl Order {
    pub(crate) const ALL: [Self; 3] = [Self::Ascending, Self::Descending, Self::Ignore];

    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::Ascending => "ascending",
            Self::Descending => "descending",
            Self::Ignore => "ignore",
        }
    }
}

/// Named types, sorted by name. Every name that they use is among them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Definitions(pub(crate) BTreeMap<Name, Arc<Definition>>);

impl Definitions {
    /// The type with this full name.
    pub fn get(&self, name: &str) -> Option<&Definition> {
        self.0.get(name).map(Arc::as_ref)
    }

    /// Every type, in the order of their names.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Definition> {
        self.0.values().map(Arc::as_ref)
    }

    /// The schema of `root`, whose names are all among these.
    pub(crate) fn schema_of(&self, root: Type) -> Schema {
        Schema { definitions: self.reachable_from(root.walk().filter_map(Type::name)), root }
    }

    /// The types called `roots`, and all that they need.
    #[doc(hidden)]
    pub fn reachable_from<'a>(&'a self, roots: impl Iterator<Item = &'a Name>) -> Self {
        let mut pending: Vec<_> = roots.collect();
        let mut reached = BTreeMap::new();
        while let Some(name) = pending.pop() {
            if reached.insert(name.clone(), Arc::clone(&self.0[name])).is_none() {
                pending.extend(self[name].references());
            }
        }
        Self(reached)
    }
}

/// Looks up a name that one of these types uses. Panics on an unknown name.
impl Index<&Name> for Definitions {
    type Output = Definition;

    fn index(&self, name: &Name) -> &Definition {
        &self.0[name]
    }
}
