//! Holds a hand-written type to its definition in a schema file.

use avro_idl::{Definition, DefinitionKind, Definitions, Field, Json, LogicalType, Type, TypeKind};
use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, LitStr, Result};

use crate::files::{self, Loaded};
use crate::model::{Body, Item, Origin};
use crate::schema::{literal, stamp};
use crate::serde::refusal;
use crate::wire::converter;

/// `name` picks the definition, where the type's own name does not.
pub(crate) fn bind<'a>(
    mut item: Item<'a>,
    path: &LitStr,
    name: Option<&LitStr>,
) -> Result<Item<'a>> {
    let Loaded { definitions, main, watch } = files::load(path)?;
    let wanted = name.map_or_else(|| item.ident.to_string(), LitStr::value);
    let mut namesakes = definitions.iter().filter(|one| one.name.simple() == wanted);
    let only = namesakes.next().filter(|_| namesakes.next().is_none());
    let own = main.filter(|_| name.is_none()).map(|main| &definitions[&main]);
    let found = definitions.get(&wanted).or(only).or(own).ok_or_else(|| {
        let message =
            format!("the schema has no single type `{wanted}`; give its full name with `name`");
        Error::new(name.map_or(path.span(), LitStr::span), message)
    })?;
    let (span, checks) = (item.ident.span(), &mut item.checks);
    match (&mut item.body, &found.kind) {
        (Body::Record(record), DefinitionKind::Record { fields, .. }) => {
            let names = fields.iter().map(|field| &field.name);
            arrange(
                &mut record.fields,
                names,
                |field| (field.member.span(), &mut field.name),
                "field",
                found,
                span,
            )?;
            for (field, source) in record.fields.iter_mut().zip(fields) {
                let span = field.wire.ty.span();
                field.wire.with = field.wire.with.take().or_else(|| adapter(&source.ty, span));
                let (actual, expected) = (field.wire.schema(), shape(&source.ty, &definitions));
                let mut message =
                    format!("field `{}` is `{}` in the schema", source.name, source.ty);
                if source.ty.walk().any(|ty| ty.name().is_some()) {
                    message += ", and each named type in it must be bound to that schema too";
                }
                let message = message.replace('{', "{{").replace('}', "}}");
                checks.push(quote_spanned!(span=> ::core::assert!(#actual::SHAPE.is(&const { #expected }), #message)));
                if let Some(default) = default_with_range(source, &definitions) {
                    let message =
                        format!("this type cannot hold the default of field `{}`", source.name);
                    let (default, is_bound) =
                        (literal(default), quote!(#actual::SHAPE.is(&const { #expected })));
                    checks.push(quote_spanned!(span=> ::core::assert!(!#is_bound || #actual::SHAPE.takes(&#default), #message)));
                }
            }
            record.definition = found.clone();
        }
        (Body::Enum(definition, variants), DefinitionKind::Enum { symbols, default }) => {
            arrange(
                variants,
                symbols.iter(),
                |symbol| (symbol.ident.span(), &mut symbol.name),
                "symbol",
                found,
                span,
            )?;
            let is_default = |name: &String| default.as_ref() == Some(name);
            if let Some(span) =
                variants.iter().find_map(|it| it.other.filter(|_| !is_default(&it.name)))
            {
                return Err(refusal(span, "other", "make this symbol the default in the schema"));
            }
            *definition = found.clone();
        }
        (Body::Fixed(definition, bytes), DefinitionKind::Fixed { size }) => {
            let message = format!("`{}` has {size} bytes in the schema", found.name);
            checks.push(quote_spanned!(bytes.span()=> ::core::assert!(<#bytes as __private::FixedBytes>::SIZE == #size, #message)));
            *definition = found.clone();
        }
        (_, kind) => {
            return Err(Error::new(
                span,
                format!(
                    "`{}` is an Avro {}, which this type cannot be",
                    found.name,
                    kind.keyword()
                ),
            ));
        }
    }
    item.checks.push(quote!({ #watch }));
    item.origin = Origin::File(found.to_part());
    Ok(item)
}

/// A valid default of whole numbers or logical types, which a Rust type may be too narrow for.
fn default_with_range<'f>(field: &'f Field, definitions: &Definitions) -> Option<&'f Json> {
    use TypeKind::{Array, Int, Long, Map, Null, Union};
    let has_range = |ty: &Type| {
        matches!(ty.kind, Int | Long | Null | Array(_) | Map(_) | Union(_))
            || LogicalType::of(ty).is_some()
    };
    let is_valid = || definitions.default_of(field).is_some_and(|it| it.is_ok());
    field.default.as_ref().filter(|_| field.ty.walk().all(has_range) && is_valid())
}

/// Puts members in the schema's order and gives them its names. Case and underscores may differ.
fn arrange<'a, T>(
    members: &mut [T],
    names: impl ExactSizeIterator<Item = &'a String>,
    name_of: fn(&mut T) -> (Span, &mut String),
    noun: &str,
    owner: &Definition,
    span: Span,
) -> Result<()> {
    let (count, loose) = (names.len(), |name: &str| name.replace('_', "").to_lowercase());
    for (index, wanted) in names.enumerate() {
        let rest = &mut members[index..];
        let exact = rest.iter_mut().position(|member| name_of(member).1 == wanted);
        let found = exact.or_else(|| {
            rest.iter_mut().position(|member| loose(name_of(member).1) == loose(wanted))
        });
        let found = found.ok_or_else(|| {
            Error::new(span, format!("the {noun} `{wanted}` of `{}` is missing", owner.name))
        })?;
        rest.swap(0, found);
        name_of(&mut rest[0]).1.clone_from(wanted);
    }
    match members.get_mut(count).map(name_of) {
        Some((span, name)) => {
            Err(Error::new(span, format!("`{}` has no {noun} `{name}`", owner.name)))
        }
        None => Ok(()),
    }
}

/// The adapter for a logical type, and for a null that does not come first.
fn adapter(ty: &Type, span: Span) -> Option<TokenStream> {
    match &ty.kind {
        TypeKind::Array(items) => {
            adapter(items, span).map(|inner| quote!(__avro::adapter::Array<#inner>))
        }
        TypeKind::Map(values) => {
            adapter(values, span).map(|inner| quote!(__avro::adapter::Map<#inner>))
        }
        TypeKind::Union(branches) => {
            let null = branches.iter().position(|branch| branch.kind == TypeKind::Null)?;
            let inner = (branches.len() == 2).then(|| adapter(&branches[1 - null], span)).flatten();
            let index = null as u32;
            (null > 0 || inner.is_some()).then(|| quote!(__avro::adapter::NullAt<#index, #inner>))
        }
        _ => LogicalType::of(ty).map(|logical| converter(logical, span)),
    }
}

fn shape(ty: &Type, definitions: &Definitions) -> TokenStream {
    let inner = ty.children().iter().map(|child| shape(child, definitions));
    let shape = match &ty.kind {
        TypeKind::Array(_) => quote!(array(&const { #(#inner)* })),
        TypeKind::Map(_) => quote!(map(&const { #(#inner)* })),
        TypeKind::Union(_) => quote!(union(&const { [#(#inner),*] })),
        TypeKind::Named(name) => {
            let stamp = stamp(&definitions[name].to_part());
            match definitions[name].kind {
                DefinitionKind::Record { .. } => quote!(record(#stamp)),
                DefinitionKind::Enum { .. } => quote!(enumeration(#stamp, &[])),
                DefinitionKind::Fixed { size } => quote!(fixed(#stamp, #size)),
            }
        }
        primitive => {
            let name = format_ident!("{}", primitive.label().to_uppercase());
            let meaning = LogicalType::of(ty).map(|logical| match logical {
                LogicalType::Decimal { precision, scale } => {
                    quote!(Decimal { precision: #precision, scale: #scale })
                }
                other => quote::ToTokens::into_token_stream(format_ident!(
                    "{}",
                    other.keyword().to_upper_camel_case()
                )),
            });
            let meaning = meaning.into_iter();
            quote!(#name #(.meaning(__avro::idl::LogicalType::#meaning))*)
        }
    };
    quote!(__private::Shape::#shape)
}
