//! Settles the Rust side before any of it is written: modules, names, types, boxes and traits.

mod externs;
mod layout;
mod limits;
mod lower;
mod modules;
mod service;
mod spelling;

use avro_idl::{DefaultValue, Definition, LogicalType, Message, Protocol, SchemaSet};
use proc_macro2::Ident;

use crate::Error;
use crate::options::{Options, covers};
pub(crate) use layout::Traits;
pub(crate) use spelling::{Case, Scope};

/// An index into [`Plan::items`]. The named types come first, in the order of their names.
pub(crate) type ItemId = usize;
/// An index into [`Plan::modules`].
pub(crate) type ModuleId = usize;

pub(crate) const ROOT: ModuleId = 0;

pub(crate) struct Plan<'a> {
    pub(crate) set: &'a SchemaSet,
    pub(crate) options: &'a Options,
    pub(crate) modules: Vec<Module>,
    pub(crate) items: Vec<Item<'a>>,
    pub(crate) services: Vec<Service<'a>>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(set: &'a SchemaSet, options: &'a Options) -> Result<Self, Error> {
        limits::check_namespaces(set)?;
        options.check(set)?;
        let mut plan = lower::lower(set, options);
        for (field, name) in &options.union_names {
            let has_it = |item: &Item<'_>| {
                item.definition().is_none() && item.ident == name && covers(item.owner, field)
            };
            if !plan.items.iter().any(has_it) {
                return Err(Error::new(format_args!(
                    "the name `{name}` for {field} is taken, or is not spelled as a Rust type's"
                )));
            }
        }
        externs::resolve(&mut plan);
        layout::settle(&mut plan.items);
        Ok(plan)
    }

    pub(crate) fn warning(&self) -> Option<String> {
        limits::long_chain_warning(&self.items)
    }
}

#[derive(Default)]
pub(crate) struct Module {
    pub(crate) namespace: String,
    /// Its name and those of the modules around it, outermost first.
    pub(crate) path: Vec<Ident>,
    pub(crate) children: Vec<ModuleId>,
    pub(crate) items: Vec<ItemId>,
    pub(crate) services: Vec<usize>,
}

/// A Rust struct or enum.
pub(crate) struct Item<'a> {
    pub(crate) module: ModuleId,
    pub(crate) ident: Ident,
    /// The full name of the type or protocol that it is, or is part of.
    pub(crate) owner: &'a str,
    /// The path of its module, if another crate has it.
    pub(crate) external: Option<String>,
    /// The name of its borrowed counterpart, if one is wanted.
    pub(crate) view: Option<Ident>,
    pub(crate) kind: ItemKind<'a>,
    pub(crate) traits: Traits,
    /// At least its size in memory.
    pub(crate) size: usize,
}

pub(crate) enum ItemKind<'a> {
    Record(&'a Definition, Vec<Field<'a>>),
    /// One variant for each symbol.
    Enum(&'a Definition, Vec<Ident>),
    Fixed(&'a Definition, usize),
    Union(Union),
}

impl<'a> Item<'a> {
    pub(crate) fn definition(&self) -> Option<&'a Definition> {
        match self.kind {
            ItemKind::Record(definition, _)
            | ItemKind::Enum(definition, _)
            | ItemKind::Fixed(definition, _) => Some(definition),
            ItemKind::Union(_) => None,
        }
    }

    /// The types of its fields or variants.
    pub(crate) fn members(&self) -> Vec<&Ty> {
        match &self.kind {
            ItemKind::Record(_, fields) => fields.iter().map(|field| &field.ty).collect(),
            ItemKind::Union(union) => union.variants.iter().map(|variant| &variant.ty).collect(),
            _ => Vec::new(),
        }
    }

    fn members_mut(&mut self) -> Vec<&mut Ty> {
        match &mut self.kind {
            ItemKind::Record(_, fields) => fields.iter_mut().map(|field| &mut field.ty).collect(),
            ItemKind::Union(union) => {
                union.variants.iter_mut().map(|variant| &mut variant.ty).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// A field of a record, or a parameter of a message.
pub(crate) struct Field<'a> {
    pub(crate) source: &'a avro_idl::Field,
    pub(crate) ident: Ident,
    /// Its name as a function's parameter, which a tuple struct's name cannot be.
    pub(crate) parameter: Ident,
    pub(crate) ty: Ty,
    pub(crate) default: Option<DefaultValue>,
}

pub(crate) struct Union {
    /// Where it is used, for its docs.
    pub(crate) place: String,
    pub(crate) variants: Vec<Variant>,
    /// Whether its variants are the errors that a message throws.
    pub(crate) is_error: bool,
}

pub(crate) struct Variant {
    pub(crate) ident: Ident,
    /// What Avro's JSON calls the branch.
    pub(crate) tag: String,
    /// The branch's Avro type, for its docs.
    pub(crate) label: String,
    pub(crate) ty: Ty,
}

/// A Rust type.
#[derive(Clone)]
pub(crate) enum Ty {
    Unit,
    /// `bool` or a number, with its size.
    Scalar(&'static str, usize),
    String,
    Bytes,
    Logical(LogicalType),
    /// A logical type, as the Rust type that was chosen for it.
    Converted(LogicalType, String),
    /// The union with no branches.
    Never,
    Vec(Box<Ty>),
    Map(Box<Ty>),
    /// With the index of null among the union's branches.
    Option(u32, Box<Ty>),
    Item(ItemId),
    Boxed(ItemId),
}

impl Ty {
    /// This type, the one inside it, and so on.
    pub(crate) fn layers(&self) -> impl Iterator<Item = &Ty> {
        std::iter::successors(Some(self), |ty| match ty {
            Ty::Vec(inner) | Ty::Map(inner) | Ty::Option(_, inner) => Some(inner),
            _ => None,
        })
    }

    /// The item at its core, however it is held.
    pub(crate) fn item(&self) -> Option<ItemId> {
        match self.layers().last()? {
            Ty::Item(id) | Ty::Boxed(id) => Some(*id),
            _ => None,
        }
    }
}

pub(crate) struct Service<'a> {
    pub(crate) protocol: &'a Protocol,
    pub(crate) module: ModuleId,
    pub(crate) ident: Ident,
    pub(crate) client: Ident,
    pub(crate) blocking_client: Ident,
    pub(crate) server: Ident,
    /// The client's `new` and `protocol`, unless messages have those names.
    pub(crate) constructor: Ident,
    pub(crate) protocol_getter: Ident,
    pub(crate) methods: Vec<Method<'a>>,
    /// The protocol's own part of its JSON, and the types that it names.
    pub(crate) json: String,
    pub(crate) types: Vec<ItemId>,
}

pub(crate) struct Method<'a> {
    pub(crate) message: &'a Message,
    pub(crate) ident: Ident,
    /// The private struct that holds the parameters.
    pub(crate) request: Ident,
    pub(crate) parameters: Vec<Field<'a>>,
    pub(crate) response: Ty,
    pub(crate) error: Ty,
}
