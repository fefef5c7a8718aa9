//! Writes `impl AvroSchema`.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use avro_idl::{Definition, Json, JsonValue};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use crate::generics::detached;
use crate::model::{Body, Content, Field, Item, Origin, Record};

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let heading = item.heading(&quote!(__avro::AvroSchema), false);
    let (shape, description) = match &item.origin {
        Origin::View(owned) => same_as(&quote!(<#owned as __avro::AvroSchema>)),
        _ => own(item),
    };
    // A `static` in a generic impl would be shared by its instances.
    let schema = match &item.origin {
        Origin::View(owned) => Some(quote!(<#owned as __avro::AvroSchema>::schema())),
        _ if item.is_generic() => None,
        _ => Some(quote! {
            static __SCHEMA: __private::SchemaCell = __private::SchemaCell::new();
            __private::schema_once(&__SCHEMA, <Self as __avro::AvroSchema>::describe)
        }),
    };
    let schema =
        schema.map(|body| quote!(#[inline] fn schema() -> &'static __avro::Schema { #body }));
    let (ident, arguments) = (item.ident, item.generics.split_for_impl().1);
    let (now, later) = (item.checks.iter().filter(|_| !item.is_generic()), item.late_checks());
    let own_type = detached(quote!(#ident #arguments), &quote!());
    let now = now.map(|check| detached(check.clone(), &own_type));
    let guarded = item.wires().into_iter().filter(|wire| wire.is_guarded);
    let known: Vec<_> = guarded.map(|wire| detached(wire.check(), &own_type)).collect();
    let known = (!known.is_empty())
        .then(|| quote!(const __KNOWN: ::core::primitive::bool = { #(#known)* true };));
    quote! {
        #known
        #(const _: () = #now;)*

        #heading {
            const SHAPE: __private::Shape = #shape;

            #[inline]
            fn describe(__builder: &mut __private::SchemaBuilder) -> __private::Type {
                #later
                #description
            }

            #schema
        }
    }
}

/// Expressions that have the compiler check the type's defaults, and that it is a legal union.
pub(crate) fn checks(item: &Item<'_>) -> Vec<TokenStream> {
    let defaults =
        item.records().into_iter().flat_map(|record| &record.fields).filter_map(default_check);
    let is_union = matches!(item.body, Body::Union(_));
    defaults
        .chain(is_union.then(|| {
            quote!({
                let _ = <Self as __avro::AvroSchema>::SHAPE;
            })
        }))
        .collect()
}

/// What tells one definition from a schema file from any other.
pub(crate) fn stamp(json: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    json.hash(&mut hasher);
    hasher.finish()
}

/// An expression for the shape, and one that describes the type.
type Schema = (TokenStream, TokenStream);

fn same_as(other: &TokenStream) -> Schema {
    (quote!(#other::SHAPE), quote!(#other::describe(__builder)))
}

fn own(item: &Item<'_>) -> Schema {
    let stamp = if let Origin::File(json) = &item.origin { stamp(json) } else { 0 };
    match &item.body {
        Body::Record(fields) => record(item, fields, stamp),
        Body::Newtype(record) => same_as(&record.fields[0].wire.schema()),
        Body::Enum(definition, symbols) => {
            let names = symbols.iter().map(|symbol| &symbol.name);
            let shape = quote!(__private::Shape::enumeration(#stamp, &[#(#names),*]));
            (shape, named(item, definition, |json| quote!(Written(#json, &[]))))
        }
        Body::Fixed(definition, bytes) => {
            let size = quote!(<#bytes as __private::FixedBytes>::SIZE);
            (
                quote!(__private::Shape::fixed(#stamp, #size)),
                named(item, definition, |json| quote!(Fixed(#json, #size))),
            )
        }
        Body::Union(branches) => {
            let (shapes, descriptions): (Vec<_>, Vec<_>) = branches
                .iter()
                .map(|branch| match &branch.content {
                    Content::Value(wire) => same_as(&wire.schema()),
                    Content::Record(fields) => record(item, fields, 0),
                })
                .unzip();
            (
                quote!(__private::Shape::union(&[#(#shapes),*])),
                quote!(__builder.union(&[#(|__builder| #descriptions),*])),
            )
        }
    }
}

fn record(item: &Item<'_>, record: &Record<'_>, stamp: u64) -> Schema {
    let part = |json| {
        let fields = record.fields.iter().map(|field| {
            let (schema, defaults_to_null) = (field.wire.schema(), &field.defaults_to_null);
            quote!((#schema::describe, #defaults_to_null))
        });
        quote!(Written(#json, &[#(#fields),*]))
    };
    (quote!(__private::Shape::record(#stamp)), named(item, &record.definition, part))
}

/// `written` makes the part of a type that has no schema file, given its JSON.
fn named(
    item: &Item<'_>,
    definition: &Definition,
    written: impl FnOnce(String) -> TokenStream,
) -> TokenStream {
    let part = match &item.origin {
        Origin::File(json) => {
            let mut seen = HashSet::new();
            let links = item
                .wires()
                .into_iter()
                .map(|wire| wire.schema())
                .filter(|link| seen.insert(link.to_string()));
            quote!(Json(#json, &[#(#links::describe),*]))
        }
        _ => written(definition.to_part()),
    };
    let (name, part) = (definition.name.full(), quote!(const { &__private::Part::#part }));
    if !item.is_generic() || matches!(item.origin, Origin::File(_)) {
        return quote!(__builder.named(#name, #part));
    }
    let (types, constants) =
        (item.written_parameters(), item.generics.const_params().map(|it| &it.ident));
    quote!(__builder.generic(#name, &[#(<#types as __avro::AvroSchema>::describe),*], &[#(&#constants),*], #part))
}

fn default_check(field: &Field<'_>) -> Option<TokenStream> {
    let (json, span) = field.default.as_ref()?;
    let (schema, literal) = (field.wire.schema(), literal(json));
    let message = format!("this default does not fit the type of field `{}`", field.name);
    Some(quote_spanned!(*span=> ::core::assert!(#schema::SHAPE.takes(&#literal), #message)))
}

pub(crate) fn literal(json: &Json) -> TokenStream {
    let variant = match (&json.value, json.as_i64()) {
        (_, Some(number)) => quote!(Integer(#number)),
        (JsonValue::Null, _) => quote!(Null),
        (JsonValue::Bool(_), _) => quote!(Boolean),
        (JsonValue::Number(_), _) => quote!(Number),
        (JsonValue::String(text), _) if text.chars().all(|c| c <= '\u{ff}') => {
            let length = text.chars().count();
            quote!(Text(#text, ::core::option::Option::Some(#length)))
        }
        (JsonValue::String(text), _) => quote!(Text(#text, ::core::option::Option::None)),
        (JsonValue::Array(items), _) => {
            let items = items.iter().map(literal);
            quote!(Array(&[#(#items),*]))
        }
        (JsonValue::Object(members), _) => {
            let values = members.iter().map(|member| literal(member.1));
            quote!(Object(&[#(#values),*]))
        }
    };
    quote!(__private::Literal::#variant)
}
