//! Holds a hand-written type to its definition in a schema file.

use avro_idl::{Definition, DefinitionKind, Definitions, LogicalType, Type, TypeKind};
use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, LitStr, Result};

use crate::files::{self, Loaded};
use crate::model::{Body, Item, Origin};
use crate::schema::stamp;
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
            }
            record.definition = found.clone();
        }
        (Body::Enum(definition, variants), DefinitionKind::Enum { symbols, .. }) => {
            arrange(
                variants,
                symbols.iter(),
                |symbol| (symbol.ident.span(), &mut symbol.name),
                "symbol",
                found,
                span,
            )?;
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
