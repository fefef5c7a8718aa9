//! Schemas that read a dataset's files though some of those lack a field.

use avro_runtime::Schema;
use avro_runtime::idl::resolution::match_fields;
use avro_runtime::idl::{self, Definition, DefinitionKind, Field, JsonValue, TypeKind};

fn fields_mut(definition: &mut Definition) -> Option<&mut Vec<Field>> {
    if let DefinitionKind::Record { fields, .. } = &mut definition.kind {
        Some(fields)
    } else {
        None
    }
}

fn rebuilt(schema: &Schema, definitions: Vec<Definition>) -> Schema {
    let model = idl::Schema::from_parts(schema.model().root().clone(), definitions);
    model.map_or_else(|_| schema.clone(), Schema::from)
}

/// Gives the default null to each nullable field that has none. Spark, Polars and Hive write such
/// fields, and take a column that a file lacks to be null.
pub(crate) fn with_null_defaults(schema: &Schema) -> Schema {
    let lacks_one = |field: &Field| {
        let is_union = matches!(field.ty.kind, TypeKind::Union(_));
        field.default.is_none()
            && is_union
            && field.ty.children().iter().any(|it| it.kind == TypeKind::Null)
    };
    let definitions = schema.model().definitions();
    if !definitions.iter().flat_map(Definition::fields).any(lacks_one) {
        return schema.clone();
    }
    let mut definitions: Vec<_> = definitions.iter().cloned().collect();
    for field in definitions.iter_mut().filter_map(fields_mut).flatten().filter(|it| lacks_one(it))
    {
        field.default = Some(JsonValue::Null.into());
    }
    rebuilt(schema, definitions)
}

/// Adds to each record of `schema` the fields that only its counterpart in `other` has.
pub(super) fn with_fields_of(schema: &Schema, other: &Schema) -> Schema {
    let (ours, theirs) = (schema.model(), other.model());
    let mut definitions: Vec<_> = ours.definitions().iter().cloned().collect();
    for definition in &mut definitions {
        let root = theirs.root().name().filter(|_| ours.root().name() == Some(&definition.name));
        let counterpart = root
            .into_iter()
            .chain([&definition.name])
            .chain(&definition.aliases)
            .find_map(|name| theirs.definitions().get(name.full()));
        let Some(counterpart) = counterpart else {
            continue;
        };
        let Some(fields) = fields_mut(definition) else { continue };
        let mut lacking: Vec<_> = counterpart.fields().iter().map(Some).collect();
        match_fields(counterpart.fields(), fields)
            .into_iter()
            .flatten()
            .for_each(|it| lacking[it] = None);
        fields.extend(lacking.into_iter().flatten().cloned());
    }
    let is_only_theirs = |it: &&Definition| ours.definitions().get(it.name.full()).is_none();
    definitions.extend(theirs.definitions().iter().filter(is_only_theirs).cloned());
    // Through its text, it loses the types that no field uses.
    let joined = rebuilt(schema, definitions).to_string();
    idl::Schema::parse_lenient(&joined).map_or_else(|_| schema.clone(), Schema::from)
}
