//! Writes `impl AvroSchema`.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::Attribute;

use crate::attributes;
use crate::model::{Body, Field, Item};

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let Item { ident, name, generics, .. } = item;
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    if let Some(owned) = &item.view_of {
        return quote! {
            #[automatically_derived]
            impl #impl_generics __avro::AvroSchema for #ident #type_generics #where_clause {
                const SHAPE: __private::Shape = <#owned as __avro::AvroSchema>::SHAPE;

                #[inline]
                fn describe(__builder: &mut __private::SchemaBuilder) -> __private::Type {
                    <#owned as __avro::AvroSchema>::describe(__builder)
                }

                #[inline]
                fn schema() -> &'static __avro::Schema {
                    <#owned as __avro::AvroSchema>::schema()
                }
            }
        };
    }
    let mut check = None;
    let (shape, description) = match &item.body {
        Body::Union(branches) => {
            let schemas: Vec<_> = branches.iter().map(|branch| branch.wire.schema()).collect();
            let elided = generics.lifetimes().map(|_| quote!('static));
            // Evaluating the shape has the compiler check that this is a legal union.
            check = Some(quote!(let _ = <#ident<#(#elided),*> as __avro::AvroSchema>::SHAPE;));
            (quote!(union(&[#(#schemas::SHAPE),*])), quote!(union(&[#(#schemas::describe),*])))
        }
        _ => {
            let part = part(item);
            (quote!(NAMED), quote!(named(#name, const { &__private::Part::#part })))
        }
    };
    quote! {
        #check

        #[automatically_derived]
        impl #impl_generics __avro::AvroSchema for #ident #type_generics #where_clause {
            const SHAPE: __private::Shape = __private::Shape::#shape;

            #[inline]
            fn describe(__builder: &mut __private::SchemaBuilder) -> __private::Type {
                __builder.#description
            }

            #[inline]
            fn schema() -> &'static __avro::Schema {
                static __SCHEMA: __private::SchemaCell = __private::SchemaCell::new();
                __private::schema_once(&__SCHEMA, <Self as __avro::AvroSchema>::describe)
            }
        }
    }
}

fn part(item: &Item<'_>) -> TokenStream {
    if let Some(json) = &item.definition {
        let fields = if let Body::Record(fields) = &item.body { &fields[..] } else { &[] };
        let mut seen = HashSet::new();
        let links = fields
            .iter()
            .map(|field| field.wire.schema())
            .filter(|link| seen.insert(link.to_string()));
        return quote!(Json(#json, &[#(#links::describe),*]));
    }
    let doc = doc(item.attributes);
    match &item.body {
        Body::Record(fields) => {
            let fields = fields.iter().map(field);
            quote!(Record(#doc, &[#(#fields),*]))
        }
        Body::Enum(symbols) => {
            let names = symbols.iter().map(|symbol| &symbol.name);
            quote!(Enum(#doc, &[#(#names),*]))
        }
        Body::Fixed(bytes) => quote!(Fixed(#doc, <#bytes as __private::FixedBytes>::SIZE)),
        Body::Union(_) => TokenStream::new(),
    }
}

fn field(field: &Field<'_>) -> TokenStream {
    let (name, doc, schema) = (&field.name, doc(field.attributes), field.wire.schema());
    quote!((#name, #doc, #schema::describe))
}

fn doc(attributes: &[Attribute]) -> TokenStream {
    match attributes::doc(attributes) {
        Some(doc) => quote!(::core::option::Option::Some(#doc)),
        None => quote!(::core::option::Option::None),
    }
}
