//! Joins the parts that types carry into whole schemas.

use std::collections::{BTreeMap, HashSet};
use std::sync::{PoisonError, RwLock};

use avro_idl::{Definition, DefinitionKind, Field, JsonValue, Name, Protocol, Type, TypeKind};

use super::Schema;

/// Gives a type as a field uses it, and tells the builder which named types that involves.
pub type Describe = fn(&mut SchemaBuilder) -> Type;

/// A named type's own share of a schema.
pub enum Part {
    /// A definition from a schema file, and the types of its fields.
    Json(&'static str, &'static [Describe]),
    /// A hand-written record's doc and fields.
    Record(Option<&'static str>, &'static [FieldPart]),
    /// A hand-written enum's doc and symbols.
    Enum(Option<&'static str>, &'static [&'static str]),
    /// A hand-written fixed's doc and size.
    Fixed(Option<&'static str>, usize),
}

/// A hand-written field's name, doc and type.
pub type FieldPart = (&'static str, Option<&'static str>, Describe);

/// Collects named types on a list, so that neither recursion nor long chains use the stack.
#[derive(Default)]
pub struct SchemaBuilder {
    seen: HashSet<(&'static str, *const Part)>,
    pending: Vec<(Name, &'static Part)>,
}

impl SchemaBuilder {
    /// A reference to the named type that `part` defines.
    pub fn named(&mut self, name: &'static str, part: &'static Part) -> Type {
        let full_name = Name::new(name, "");
        if self.seen.insert((name, part)) {
            self.pending.push((full_name.clone(), part));
        }
        TypeKind::Named(full_name).into()
    }

    /// A union of `branches`.
    pub fn union(&mut self, branches: &[Describe]) -> Type {
        TypeKind::Union(branches.iter().map(|describe| describe(self)).collect()).into()
    }

    /// The schema of one type.
    pub fn build(describe: Describe) -> Schema {
        let mut builder = Self::default();
        let root = describe(&mut builder);
        valid(avro_idl::Schema::from_parts(root, builder.definitions())).into()
    }

    /// A generated protocol, from its own JSON and the types that it names.
    pub fn protocol(json: &str, types: &[Describe]) -> Protocol {
        let mut builder = Self::default();
        types.iter().for_each(|describe| _ = describe(&mut builder));
        valid(Protocol::from_parts(json, builder.definitions()))
    }

    /// The schema of a generic type, whose instances would all share a `static` of its own.
    /// Equal function pointers are the same code, and so give the same schema.
    pub(crate) fn cached(describe: Describe) -> &'static Schema {
        static SCHEMAS: RwLock<BTreeMap<usize, &'static Schema>> = RwLock::new(BTreeMap::new());
        let key = describe as usize;
        if let Some(schema) = SCHEMAS.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return schema;
        }
        let schema = Self::build(describe);
        let mut schemas = SCHEMAS.write().unwrap_or_else(PoisonError::into_inner);
        schemas.entry(key).or_insert_with(|| Box::leak(Box::new(schema)))
    }

    fn definitions(mut self) -> Vec<Definition> {
        let mut definitions = Vec::new();
        while let Some((name, part)) = self.pending.pop() {
            definitions.push(self.define(name, part));
        }
        definitions
    }

    fn define(&mut self, name: Name, part: &Part) -> Definition {
        let (doc, kind) = match *part {
            Part::Json(json, links) => {
                links.iter().for_each(|describe| _ = describe(self));
                return valid(Definition::from_part(json));
            }
            Part::Record(doc, fields) => {
                let fields = fields.iter().map(|field| self.field(field)).collect();
                (doc, DefinitionKind::Record { fields, is_error: false })
            }
            Part::Enum(doc, symbols) => {
                let symbols = symbols.iter().map(|&symbol| symbol.to_owned()).collect();
                (doc, DefinitionKind::Enum { symbols, default: None })
            }
            Part::Fixed(doc, size) => (doc, DefinitionKind::Fixed { size }),
        };
        let mut definition = Definition::new(name, kind);
        definition.doc = doc.map(str::to_owned);
        definition
    }

    fn field(&mut self, &(name, doc, describe): &FieldPart) -> Field {
        let mut field = Field::new(name, describe(self));
        field.doc = doc.map(str::to_owned);
        if let TypeKind::Union(branches) = &field.ty.kind
            && branches.first().is_some_and(|first| first.kind == TypeKind::Null)
        {
            field.default = Some(JsonValue::Null.into());
        }
        field
    }
}

fn valid<T>(joined: Result<T, avro_idl::Error>) -> T {
    joined
        .unwrap_or_else(|error| panic!("these Rust types do not make a valid Avro schema: {error}"))
}
