//! Writes `impl Encode`.

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::{Body, Branch, Field, Item};

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let ident = item.ident;
    let (impl_generics, type_generics, where_clause) = item.generics.split_for_impl();
    let mut branch_method = None;
    let body = match &item.body {
        Body::Record(fields) => record(fields),
        Body::Fixed(_) => quote!(__private::encode_fixed(__out, &self.0[..])),
        Body::Enum(symbols) if symbols.is_empty() => quote!(match *self {}),
        Body::Enum(symbols) => {
            let (variants, indexes) = (symbols.iter().map(|symbol| symbol.ident), 0..symbols.len());
            quote!(__private::encode_symbol(__out, match *self { #(Self::#variants { .. } => #indexes,)* }))
        }
        Body::Union(branches) => {
            branch_method = Some(union(branches));
            quote!(__avro::Encode::encode_branch(self, __out, __private::NO_GAP))
        }
    };
    quote! {
        #[automatically_derived]
        impl #impl_generics __avro::Encode for #ident #type_generics #where_clause {
            #[inline]
            fn encode(&self, __out: &mut __avro::Encoder<'_>) -> __avro::Result<()> {
                #body
            }

            #branch_method
        }
    }
}

fn record(fields: &[Field<'_>]) -> TokenStream {
    let fields = fields.iter().map(|Field { ident, name, wire, .. }| {
        let adapter = wire.adapter();
        quote!(__private::encode_field::<#adapter, _>(__out, &self.#ident, #name)?;)
    });
    quote! {
        __private::begin_record(__out)?;
        #(#fields)*
        __private::end_record(__out)
    }
}

fn union(branches: &[Branch<'_>]) -> TokenStream {
    let arms = branches.iter().zip(0_u32..).map(|(Branch { ident, wire }, index)| {
        let adapter = wire.adapter();
        quote!(Self::#ident(__value) => __private::encode_variant::<#adapter, _>(__out, #index, __gap, __value),)
    });
    quote! {
        #[inline]
        fn encode_branch(&self, __out: &mut __avro::Encoder<'_>, __gap: ::core::primitive::u32) -> __avro::Result<()> {
            match self { #(#arms)* }
        }
    }
}
