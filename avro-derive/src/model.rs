//! What the derive was given, checked, so that writing the code cannot fail.

use avro_idl::{Definition, Json};
use proc_macro2::{Span, TokenStream};
use syn::{Generics, Ident, Member, Type};

use crate::wire::Wire;

pub(crate) struct Item<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) generics: &'a Generics,
    pub(crate) origin: Origin,
    pub(crate) wants_symbols: bool,
    /// Whether serde takes missing fields from the type's `Default`.
    pub(crate) uses_own_default: bool,
    pub(crate) body: Body<'a>,
    /// Constants that have the compiler check the type, or watch a file.
    pub(crate) checks: Vec<TokenStream>,
}

/// Where the schema comes from.
pub(crate) enum Origin {
    /// The type itself.
    Rust,
    /// A schema file, of which this is the type's own part.
    File(String),
    /// The generated type that this is a view of.
    View(Box<Type>),
}

pub(crate) enum Body<'a> {
    Record(Record<'a>),
    /// A struct that is written as its one field.
    Newtype(Record<'a>),
    Fixed(Definition, &'a Type),
    Enum(Definition, Vec<Symbol<'a>>),
    Union(Vec<Branch<'a>>),
}

pub(crate) struct Record<'a> {
    /// With null for the type of each field.
    pub(crate) definition: Definition,
    pub(crate) fields: Vec<Field<'a>>,
    pub(crate) skipped: Vec<Skipped<'a>>,
}

pub(crate) struct Skipped<'a> {
    pub(crate) member: Member,
    /// Its type, if it reads as that type's `Default`.
    pub(crate) needs_default: Option<&'a Type>,
    /// The expression that it reads as.
    pub(crate) value: TokenStream,
}

pub(crate) struct Field<'a> {
    pub(crate) member: Member,
    pub(crate) name: String,
    pub(crate) wire: Wire<'a>,
    pub(crate) default: Option<(Json, Span)>,
    /// A function that says whether null is its default, if null is its first branch.
    pub(crate) defaults_to_null: TokenStream,
}

pub(crate) struct Symbol<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) name: String,
    /// The place of serde's `other`, if it has that.
    pub(crate) other: Option<Span>,
}

pub(crate) struct Branch<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) content: Content<'a>,
}

pub(crate) enum Content<'a> {
    Value(Wire<'a>),
    Record(Box<Record<'a>>),
}

impl<'a> Item<'a> {
    /// Its records: itself, or those of its variants.
    pub(crate) fn records(&self) -> Vec<&Record<'a>> {
        match &self.body {
            Body::Record(record) | Body::Newtype(record) => vec![record],
            Body::Union(branches) => branches
                .iter()
                .filter_map(|branch| match &branch.content {
                    Content::Record(record) => Some(&**record),
                    Content::Value(_) => None,
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Everything that it writes.
    pub(crate) fn wires(&self) -> Vec<&Wire<'a>> {
        let mut wires: Vec<_> = self
            .records()
            .into_iter()
            .flat_map(|record| &record.fields)
            .map(|field| &field.wire)
            .collect();
        if let Body::Union(branches) = &self.body {
            wires.extend(branches.iter().filter_map(|branch| match &branch.content {
                Content::Value(wire) => Some(wire),
                Content::Record(_) => None,
            }));
        }
        wires
    }
}
