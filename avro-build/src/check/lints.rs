//! Habits that make schemas hard to read or to change.

use std::fmt;

use avro_idl::{
    DefaultValue, Definition, DefinitionKind, Definitions, Field, Finding, LogicalType, Properties,
    SchemaSet, Span, Type, TypeKind,
};

use crate::graph::components;

const WIDEST_UNION: usize = 5;

/// Something that is valid Avro, and that a team may want to avoid. It displays as its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Lint {
    /// A type, field or message has no documentation.
    MissingDocs,
    /// A field has no default, so it can never be removed safely.
    MissingDefault,
    /// A field can be null, and its default is missing or not null.
    OptionalWithoutNullDefault,
    /// An enum has no default symbol, so a new symbol breaks its readers.
    EnumWithoutDefault,
    /// A union has more than five branches besides null.
    WideUnion,
    /// A type holds itself, which Spark and most SQL engines refuse.
    RecursiveType,
    /// A name is spelled in another style than most of its kind.
    MixedNaming,
    /// A logical type is unknown, invalid or in the wrong place, and so has no effect.
    IgnoredLogicalType,
}

/// What a [`Lint`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// Nothing, which is the default.
    Allow,
    /// It gives a warning.
    Warn,
    /// It fails the build.
    Deny,
}

impl Lint {
    /// Every lint.
    pub const ALL: &[Self] = &[
        Self::MissingDocs,
        Self::MissingDefault,
        Self::OptionalWithoutNullDefault,
        Self::EnumWithoutDefault,
        Self::WideUnion,
        Self::RecursiveType,
        Self::MixedNaming,
        Self::IgnoredLogicalType,
    ];

    /// Its name in messages and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingDocs => "missing-docs",
            Self::MissingDefault => "missing-default",
            Self::OptionalWithoutNullDefault => "optional-without-null-default",
            Self::EnumWithoutDefault => "enum-without-default",
            Self::WideUnion => "wide-union",
            Self::RecursiveType => "recursive-type",
            Self::MixedNaming => "mixed-naming",
            Self::IgnoredLogicalType => "ignored-logical-type",
        }
    }

    pub(crate) fn find(self, set: &SchemaSet) -> Vec<Finding> {
        let (faults, help) = match self {
            Self::MissingDocs => (undocumented(set), "add a doc"),
            Self::MissingDefault => {
                let bare =
                    fields(set).filter(|(field, _)| field.default.is_none() && !is_optional(field));
                (
                    bare.map(|(field, name)| (field.span, format!("{name} has no default")))
                        .collect(),
                    "add one",
                )
            }
            Self::OptionalWithoutNullDefault => {
                let faulty = fields(set).filter(|(field, _)| {
                    is_optional(field) && !defaults_to_null(field, set.definitions())
                });
                let fault = |(field, name): (&Field, _)| {
                    (field.span, format!("{name} can be null, and that is not its default"))
                };
                (faulty.map(fault).collect(), "put null first, and make it the default")
            }
            Self::EnumWithoutDefault => {
                let bare = set
                    .definitions()
                    .iter()
                    .filter(|one| matches!(one.kind, DefinitionKind::Enum { default: None, .. }));
                (
                    bare.map(|one| (one.span, format!("{} has no default symbol", title(one))))
                        .collect(),
                    "add one for unknown symbols to read as",
                )
            }
            Self::WideUnion => (wide_unions(set), "group the branches in records"),
            Self::RecursiveType => (recursive_types(set), "refer to the others by a key"),
            Self::MixedNaming => (odd_names(set), "rename it, and keep the old name as an alias"),
            Self::IgnoredLogicalType => {
                (ignored_logical_types(set), "check its spelling, its base type and its place")
            }
        };
        let finding =
            |(span, fault): Fault| Finding::new(Some(span), format!("{fault} [{self}]"), help);
        faults.into_iter().map(finding).collect()
    }
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

type Fault = (Span, String);

fn title(definition: &Definition) -> String {
    format!("{} {}", definition.kind.keyword(), definition.name)
}

/// Every field of a record, with what messages call it.
fn fields(set: &SchemaSet) -> impl Iterator<Item = (&Field, String)> {
    set.definitions().iter().flat_map(|record| {
        record
            .fields()
            .iter()
            .map(|field| (field, format!("field {} of {}", field.name, record.name)))
    })
}

/// Every type that is spelled out in a field, a message or a file's schema.
fn types(set: &SchemaSet) -> impl Iterator<Item = &Type> {
    let in_fields = set.definitions().iter().flat_map(Definition::fields).map(|field| &field.ty);
    let messages = set.protocols().iter().flat_map(|protocol| &protocol.messages);
    in_fields
        .chain(messages.flat_map(|message| message.types()))
        .chain(set.main_types())
        .flat_map(Type::walk)
}

fn is_optional(field: &Field) -> bool {
    matches!(&field.ty.kind, TypeKind::Union(branches) if branches.iter().any(|ty| ty.kind == TypeKind::Null))
}

fn defaults_to_null(field: &Field, definitions: &Definitions) -> bool {
    matches!(definitions.default_of(field), Some(Ok(DefaultValue::Union(_, value))) if *value == DefaultValue::Null)
}

fn undocumented(set: &SchemaSet) -> Vec<Fault> {
    let of_types = set.definitions().iter().map(|one| (&one.doc, one.span, title(one)));
    let of_fields = fields(set).map(|(field, name)| (&field.doc, field.span, name));
    let messages = set.protocols().iter().flat_map(|protocol| &protocol.messages);
    let of_messages =
        messages.map(|message| (&message.doc, message.span, format!("message {}", message.name)));
    let bare = of_types
        .chain(of_fields)
        .chain(of_messages)
        .filter(|(doc, ..)| doc.as_deref().is_none_or(|doc| doc.trim().is_empty()));
    bare.map(|(_, span, name)| (span, format!("{name} has no doc"))).collect()
}

fn wide_unions(set: &SchemaSet) -> Vec<Fault> {
    let widths = types(set).map(|ty| {
        (ty, ty.children().iter().filter(|branch| branch.kind != TypeKind::Null).count())
    });
    let wide = widths.filter(|(_, width)| *width > WIDEST_UNION);
    wide.map(|(ty, width)| (ty.span, format!("this union has {width} branches besides null")))
        .collect()
}

fn recursive_types(set: &SchemaSet) -> Vec<Fault> {
    let all: Vec<_> = set.definitions().iter().collect();
    let index = |name| all.binary_search_by_key(&name, |one| &one.name).ok();
    let edges: Vec<Vec<_>> =
        all.iter().map(|one| one.references().filter_map(index).collect()).collect();
    let cycles = components(&edges)
        .into_iter()
        .filter(|group| group.len() > 1 || edges[group[0]].contains(&group[0]));
    cycles
        .flatten()
        .map(|node| (all[node].span, format!("{} holds itself", title(all[node]))))
        .collect()
}

fn ignored_logical_types(set: &SchemaSet) -> Vec<Fault> {
    let on_types = types(set).filter(|ty| LogicalType::of(ty).is_none()).map(|ty| &ty.properties);
    let definitions =
        set.definitions().iter().filter(|one| LogicalType::of_definition(one).is_none());
    let is_plain =
        |field: &&Field| field.ty.walk().all(|ty| ty.properties.get("logicalType").is_none());
    let on_fields =
        fields(set).map(|(field, _)| field).filter(is_plain).map(|field| &field.properties);
    let all = on_types.chain(definitions.map(|one| &one.properties)).chain(on_fields);
    let stated = all.filter_map(|properties: &Properties| properties.get("logicalType"));
    stated.map(|name| (name.span, format!("the logical type {name} is ignored"))).collect()
}

const STYLES: [&str; 4] = ["camelCase", "snake_case", "PascalCase", "UPPER_CASE"];

/// A name such as `id` fits more than one.
fn styles_of(name: &str) -> [bool; 4] {
    let name = name.trim_start_matches('_');
    let (is_joined, starts_upper) = (!name.contains('_'), name.starts_with(char::is_uppercase));
    [
        is_joined && !starts_upper,
        !name.contains(char::is_uppercase),
        is_joined && starts_upper,
        !name.contains(char::is_lowercase),
    ]
}

fn odd_names(set: &SchemaSet) -> Vec<Fault> {
    let definitions = || set.definitions().iter();
    let symbols = definitions().flat_map(|one| match &one.kind {
        DefinitionKind::Enum { symbols, .. } => {
            symbols.iter().map(|symbol| (symbol.as_str(), one.span)).collect()
        }
        _ => Vec::new(),
    });
    let groups: [(_, Vec<_>); 3] = [
        ("types", definitions().map(|one| (one.name.simple(), one.span)).collect()),
        (
            "fields",
            definitions()
                .flat_map(Definition::fields)
                .map(|field| (field.name.as_str(), field.span))
                .collect(),
        ),
        ("symbols", symbols.collect()),
    ];
    let mut faults = Vec::new();
    for (kind, names) in groups {
        let followers =
            |&style: &usize| names.iter().filter(|(name, _)| styles_of(name)[style]).count();
        let usual = (0..STYLES.len()).rev().max_by_key(followers).unwrap_or(0);
        let odd = names.iter().filter(|(name, _)| !styles_of(name)[usual]);
        faults.extend(odd.map(|(name, span)| {
            (*span, format!("{name} is not in {}, as most {kind} are", STYLES[usual]))
        }));
    }
    faults
}
