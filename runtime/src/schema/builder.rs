//! Joins the parts that types carry into whole schemas.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::sync::{PoisonError, RwLock};

use avro_idl::{Definition, DefinitionKind, JsonValue, Name, Protocol, Type, TypeKind};

use super::Schema;

/// Gives a type as a field uses it, and tells the builder which named types that involves.
pub type Describe = fn(&mut SchemaBuilder) -> Type;

/// A named type's own share of a schema.
pub enum Part {
    /// A definition from a schema file, and the types of its fields.
    Json(&'static str, &'static [Describe]),
    /// A hand-written record or enum, whose name and whose fields' types are yet to be filled in.
    Written(&'static str, &'static [FieldPart]),
    /// A hand-written fixed, and its size.
    Fixed(&'static str, usize),
}

/// A hand-written field's type, and whether null is its default if that comes first.
pub type FieldPart = (Describe, fn() -> bool);

/// Collects named types on a list, so that neither recursion nor long chains use the stack.
#[derive(Default)]
pub struct SchemaBuilder {
    seen: HashSet<(Name, *const Part)>,
    pending: Vec<(Name, &'static Part)>,
    /// The hand-written defaults, by record and field, of which the compiler could check only a part.
    defaults: Vec<(Name, usize)>,
    /// The namespace of the record being defined, which a hand-written type with none takes.
    enclosing: String,
}

impl SchemaBuilder {
    /// A reference to the named type that `part` defines.
    pub fn named(&mut self, name: &str, part: &'static Part) -> Type {
        let is_from_file = matches!(part, Part::Json(..));
        let full_name = Name::new(name, if is_from_file { "" } else { &self.enclosing });
        if self.seen.insert((full_name.clone(), part)) {
            self.pending.push((full_name.clone(), part));
        }
        TypeKind::Named(full_name).into()
    }

    /// The same for an instance of a generic type, whose name gains those of its arguments.
    pub fn generic(
        &mut self,
        name: &str,
        types: &[Describe],
        constants: &[&dyn Display],
        part: &'static Part,
    ) -> Type {
        // A builder of its own, since an argument need not be among the types that are used.
        let types = types.iter().map(|describe| describe(&mut Self::default()).to_string());
        let arguments: Vec<_> =
            types.chain(constants.iter().map(|it| it.to_string().replace('-', "minus "))).collect();
        let words = arguments
            .iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let words: Vec<_> =
            [name].into_iter().chain(words.filter(|word| !word.is_empty())).collect();
        self.named(&words.join("_"), part)
    }

    /// A union of `branches`.
    pub fn union(&mut self, branches: &[Describe]) -> Type {
        TypeKind::Union(branches.iter().map(|describe| describe(self)).collect()).into()
    }

    /// The schema of one type.
    pub fn build(describe: Describe) -> Schema {
        let mut builder = Self::default();
        let root = describe(&mut builder);
        let schema = valid(avro_idl::Schema::from_parts(root, builder.definitions()));
        for (record, index) in &builder.defaults {
            let field = &schema.definitions()[record].fields()[*index];
            if let Some(Err(error)) = schema.definitions().default_of(field) {
                panic!("the default of field {} of {record} is not valid: {error}", field.name);
            }
        }
        schema.into()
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

    fn definitions(&mut self) -> Vec<Definition> {
        let mut definitions = Vec::new();
        while let Some((name, part)) = self.pending.pop() {
            definitions.push(self.define(name, part));
        }
        definitions
    }

    fn define(&mut self, name: Name, part: &Part) -> Definition {
        let (Part::Json(json, _) | Part::Written(json, _) | Part::Fixed(json, _)) = *part;
        let mut definition = valid(Definition::from_part(json));
        name.namespace().clone_into(&mut self.enclosing);
        if definition.name.namespace() != name.namespace() {
            for alias in &mut definition.aliases {
                *alias = Name::new(alias.full(), name.namespace());
            }
        }
        match (part, &mut definition.kind) {
            (Part::Json(_, links), _) => links.iter().for_each(|describe| _ = describe(self)),
            (Part::Fixed(_, given), DefinitionKind::Fixed { size }) => *size = *given,
            (Part::Written(_, parts), DefinitionKind::Record { fields, .. }) => {
                for (index, (field, (describe, defaults_to_null))) in
                    fields.iter_mut().zip(*parts).enumerate()
                {
                    field.ty = describe(self);
                    if field.default.is_some() {
                        self.defaults.push((name.clone(), index));
                    } else if let TypeKind::Union(branches) = &field.ty.kind
                        && branches
                            .first()
                            .is_some_and(|first| first.kind == TypeKind::Null && defaults_to_null())
                    {
                        field.default = Some(JsonValue::Null.into());
                    }
                }
            }
            _ => {}
        }
        definition.name = name;
        definition
    }
}

fn valid<T>(joined: Result<T, avro_idl::Error>) -> T {
    joined
        .unwrap_or_else(|error| panic!("these Rust types do not make a valid Avro schema: {error}"))
}
