//! What the derive was given, checked, so that writing the code cannot fail.

use std::collections::HashSet;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{
    Attribute, Data, DataEnum, DeriveInput, Error, Fields, GenericParam, Generics, Ident, LitStr,
    Result, Type,
};

use crate::attributes::{MemberAttributes, TypeAttributes};

pub(crate) struct Item<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) generics: &'a Generics,
    pub(crate) attributes: &'a [Attribute],
    /// The full Avro name. A union has none, and does not use this.
    pub(crate) name: String,
    pub(crate) definition: Option<LitStr>,
    pub(crate) view_of: Option<Type>,
    pub(crate) wants_symbols: bool,
    pub(crate) body: Body<'a>,
}

pub(crate) enum Body<'a> {
    Record(Vec<Field<'a>>),
    Fixed(&'a Type),
    Enum(Vec<Symbol<'a>>),
    Union(Vec<Branch<'a>>),
}

pub(crate) struct Field<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) name: String,
    pub(crate) attributes: &'a [Attribute],
    pub(crate) wire: Wire<'a>,
}

pub(crate) struct Symbol<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) name: String,
}

pub(crate) struct Branch<'a> {
    pub(crate) ident: &'a Ident,
    pub(crate) wire: Wire<'a>,
}

/// A Rust type and the adapter that writes it.
pub(crate) struct Wire<'a> {
    pub(crate) ty: &'a Type,
    with: Option<Type>,
}

impl Wire<'_> {
    pub(crate) fn adapter(&self) -> TokenStream {
        match &self.with {
            Some(adapter) => adapter.to_token_stream(),
            None => quote_spanned!(self.ty.span()=> __avro::adapter::Plain),
        }
    }

    /// The type that has the schema, ready for `::SHAPE` or `::describe`.
    pub(crate) fn schema(&self) -> TokenStream {
        let ty = self.ty;
        match &self.with {
            Some(adapter) => {
                quote!(<<#adapter as __avro::adapter::Adapter<#ty>>::Schema as __avro::AvroSchema>)
            }
            None => quote!(<#ty as __avro::AvroSchema>),
        }
    }
}

impl<'a> Item<'a> {
    pub(crate) fn new(input: &'a DeriveInput) -> Result<Self> {
        let given = TypeAttributes::parse(&input.attrs)?;
        let generic =
            input.generics.params.iter().find(|param| !matches!(param, GenericParam::Lifetime(_)));
        if let Some(param) = generic {
            return Err(Error::new_spanned(
                param,
                "a type with an Avro schema can be generic only over lifetimes",
            ));
        }
        let body = match &input.data {
            Data::Struct(data) => structure(&data.fields)?,
            Data::Enum(data) => enumeration(data)?,
            Data::Union(data) => {
                return Err(Error::new_spanned(data.union_token, "use an enum for an Avro union"));
            }
        };
        if let Some(symbols) = given.symbols.as_ref().filter(|_| !matches!(body, Body::Enum(_))) {
            return Err(Error::new_spanned(
                symbols,
                "`symbols` is for an enum whose variants hold nothing",
            ));
        }
        if let (Body::Union(_), Some(name)) =
            (&body, given.name.as_ref().or(given.namespace.as_ref()))
        {
            return Err(Error::new_spanned(
                name,
                "this enum is an Avro union, which has no name or namespace",
            ));
        }
        Ok(Self {
            ident: &input.ident,
            generics: &input.generics,
            attributes: &input.attrs,
            name: full_name(&input.ident, &given)?,
            wants_symbols: given.symbols.is_some(),
            definition: given.definition,
            view_of: given.view_of,
            body,
        })
    }
}

fn full_name(ident: &Ident, given: &TypeAttributes) -> Result<String> {
    let (name, span) = avro_name(ident, given.name.as_ref());
    if given.definition.is_some() || given.view_of.is_some() {
        return Ok(name);
    }
    name.split('.').try_for_each(|part| check_name(part, span))?;
    match given.namespace.as_ref().map(|namespace| (namespace.value(), namespace.span())) {
        Some((namespace, span)) if !namespace.is_empty() && !name.contains('.') => {
            namespace.split('.').try_for_each(|part| check_name(part, span))?;
            Ok(format!("{namespace}.{name}"))
        }
        _ if ["null", "boolean", "int", "long", "float", "double", "bytes", "string"]
            .contains(&&*name) =>
        {
            Err(Error::new(span, format!("`{name}` is the name of an Avro primitive")))
        }
        _ => Ok(name),
    }
}

fn avro_name(ident: &Ident, given: Option<&LitStr>) -> (String, Span) {
    given.map_or_else(
        || (ident.unraw().to_string(), ident.span()),
        |name| (name.value(), name.span()),
    )
}

fn check_name(name: &str, span: Span) -> Result<()> {
    let is_legal = name.starts_with(|c: char| !c.is_numeric())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_legal {
        return Ok(());
    }
    Err(Error::new(
        span,
        format!("`{name}` is not an Avro name: a letter or `_`, then letters, digits and `_`"),
    ))
}

/// Hands out the names of one type's fields or symbols.
#[derive(Default)]
struct Names(HashSet<String>);

impl Names {
    fn take(&mut self, ident: &Ident, rename: Option<&LitStr>) -> Result<String> {
        let (name, span) = avro_name(ident, rename);
        check_name(&name, span)?;
        if !self.0.insert(name.clone()) {
            return Err(Error::new(span, format!("the Avro name `{name}` is used twice")));
        }
        Ok(name)
    }
}

fn structure(fields: &Fields) -> Result<Body<'_>> {
    if let Fields::Unnamed(unnamed) = fields {
        return match unnamed.unnamed.first() {
            Some(only) if fields.len() == 1 && holds_array(&only.ty) => Ok(Body::Fixed(&only.ty)),
            _ => Err(Error::new_spanned(
                fields,
                "name the fields for an Avro record, or hold one `[u8; N]` for a fixed",
            )),
        };
    }
    let mut names = Names::default();
    let named = fields.iter().filter_map(|field| Some((field.ident.as_ref()?, field)));
    let fields = named.map(|(ident, field)| {
        let MemberAttributes { rename, with } = MemberAttributes::parse(&field.attrs)?;
        let name = names.take(ident, rename.as_ref())?;
        Ok(Field { ident, name, attributes: &field.attrs, wire: Wire { ty: &field.ty, with } })
    });
    fields.collect::<Result<_>>().map(Body::Record)
}

/// Whether this is written as an array, or a `Box` of one.
fn holds_array(ty: &Type) -> bool {
    match ty {
        Type::Array(_) => true,
        Type::Group(group) => holds_array(&group.elem),
        Type::Path(path) => path.path.segments.last().is_some_and(|last| last.ident == "Box"),
        _ => false,
    }
}

fn enumeration(data: &DataEnum) -> Result<Body<'_>> {
    let is_union = data.variants.iter().any(|variant| !variant.fields.is_empty());
    let (mut symbols, mut branches) = (Vec::new(), Vec::new());
    let (mut names, mut types) = (Names::default(), HashSet::new());
    for variant in &data.variants {
        let (ident, MemberAttributes { rename, with }) =
            (&variant.ident, MemberAttributes::parse(&variant.attrs)?);
        if !is_union {
            if let Some(with) = with {
                return Err(Error::new_spanned(with, "this variant holds no value to adapt"));
            }
            symbols.push(Symbol { ident, name: names.take(ident, rename.as_ref())? });
            continue;
        }
        let content = match &variant.fields {
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => &fields.unnamed[0],
            _ => {
                let message = "each variant of an Avro union holds one value: a struct for several fields, or `()` for null";
                return Err(Error::new(ident.span(), message));
            }
        };
        if let Some(rename) = rename {
            return Err(Error::new_spanned(
                rename,
                "a branch of a union takes the name of its type",
            ));
        }
        let wire =
            Wire { ty: &content.ty, with: with.or(MemberAttributes::parse(&content.attrs)?.with) };
        if !types.insert(wire.schema().to_string()) {
            return Err(Error::new_spanned(
                wire.ty,
                "an Avro union cannot have two branches of one type",
            ));
        }
        branches.push(Branch { ident, wire });
    }
    Ok(if is_union { Body::Union(branches) } else { Body::Enum(symbols) })
}
