//! Writes `impl Decode`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::{Body, Branch, Field, Item, Symbol};

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let ident = item.ident;
    let (_, type_generics, where_clause) = item.generics.split_for_impl();
    let parameters = &item.generics.params;
    let borrowed = item.generics.lifetimes().map(|parameter| &parameter.lifetime);
    let methods = match &item.body {
        Body::Record(fields) => record(fields),
        Body::Fixed(_) => decode(&quote!(::core::result::Result::Ok(Self(
            __private::FixedBytes::decode(__source)?
        )))),
        Body::Enum(symbols) => enumeration(symbols),
        Body::Union(branches) => union(branches),
    };
    quote! {
        #[automatically_derived]
        impl<'__de: #(#borrowed)+*, #parameters> __avro::Decode<'__de> for #ident #type_generics #where_clause {
            #methods
        }
    }
}

fn decode(body: &TokenStream) -> TokenStream {
    quote! {
        #[inline]
        fn decode<__S: __avro::Source<'__de>>(__source: &mut __S) -> __avro::Result<Self> {
            #body
        }
    }
}

fn decode_into(body: &TokenStream) -> TokenStream {
    quote! {
        #[inline]
        fn decode_into<__S: __avro::Source<'__de>>(&mut self, __source: &mut __S) -> __avro::Result<()> {
            #body
        }
    }
}

fn record(fields: &[Field<'_>]) -> TokenStream {
    let idents: Vec<_> = fields.iter().map(|field| field.ident).collect();
    let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
    let adapters: Vec<_> = fields.iter().map(|field| field.wire.adapter()).collect();
    let mut methods = decode(&quote! {
        let mut __record = __source.begin_record()?;
        let __value = Self {
            #(#idents: __private::decode_field::<#adapters, _, __S>(__source, &mut __record, #names)?,)*
        };
        __source.end_record(__record)?;
        ::core::result::Result::Ok(__value)
    });
    methods.extend(decode_into(&quote! {
        let mut __record = __source.begin_record()?;
        #(__private::decode_field_into::<#adapters, _, __S>(__source, &mut __record, &mut self.#idents, #names)?;)*
        __source.end_record(__record)
    }));
    methods
}

fn enumeration(symbols: &[Symbol<'_>]) -> TokenStream {
    let count = symbols.len() as u32;
    let (variants, indexes) = (symbols.iter().map(|symbol| symbol.ident), 0..count);
    decode(&quote! {
        match __source.symbol(#count)? {
            #(#indexes => ::core::result::Result::Ok(Self::#variants {}),)*
            _ => ::core::result::Result::Err(__private::no_such_index()),
        }
    })
}

fn union(branches: &[Branch<'_>]) -> TokenStream {
    let count = branches.len() as u32;
    let indexes: Vec<_> = (0..count).collect();
    let variants: Vec<_> = branches.iter().map(|branch| branch.ident).collect();
    let adapters: Vec<_> = branches.iter().map(|branch| branch.wire.adapter()).collect();
    let decode = decode(&quote! {
        let __branch = __source.branch(#count)?;
        __avro::Decode::decode_branch(__source, __branch)
    });
    let decode_into = decode_into(&quote! {
        let __branch = __source.branch(#count)?;
        __avro::Decode::decode_branch_into(self, __source, __branch)
    });
    quote! {
        #decode
        #decode_into

        #[inline]
        fn decode_branch<__S: __avro::Source<'__de>>(
            __source: &mut __S,
            __branch: ::core::primitive::u32,
        ) -> __avro::Result<Self> {
            match __branch {
                #(#indexes => <#adapters as __avro::adapter::DecodeAs<_>>::decode(__source).map(Self::#variants),)*
                _ => ::core::result::Result::Err(__private::no_such_index()),
            }
        }

        #[inline]
        fn decode_branch_into<__S: __avro::Source<'__de>>(
            &mut self,
            __source: &mut __S,
            __branch: ::core::primitive::u32,
        ) -> __avro::Result<()> {
            match (__branch, self) {
                #((#indexes, Self::#variants(__place)) => {
                    <#adapters as __avro::adapter::DecodeAs<_>>::decode_into(__place, __source)
                })*
                (_, __place) => {
                    *__place = __avro::Decode::decode_branch(__source, __branch)?;
                    ::core::result::Result::Ok(())
                }
            }
        }
    }
}
