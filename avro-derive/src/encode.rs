//! Writes `impl Encode`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::model::{Body, Branch, Content, Field, Item, Record};

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let mut as_branch = None;
    let body = match &item.body {
        Body::Record(fields) => record(fields, |_, member| quote!(&self.#member)),
        Body::Newtype(Record { fields, .. }) => {
            let (member, adapter) = (&fields[0].member, fields[0].wire.adapter());
            let adapter = quote!(<#adapter as __avro::adapter::EncodeAs<_>>);
            as_branch = Some(quote!(#adapter::encode_branch(&self.#member, __out, __gap)));
            quote!(#adapter::encode(&self.#member, __out))
        }
        Body::Fixed(..) => quote!(__private::encode_fixed(__out, &self.0[..])),
        Body::Enum(_, symbols) if symbols.is_empty() => quote!(match *self {}),
        Body::Enum(_, symbols) => {
            let (variants, indexes) = (symbols.iter().map(|symbol| symbol.ident), 0..symbols.len());
            quote!(__private::encode_symbol(__out, match *self { #(Self::#variants { .. } => #indexes,)* }))
        }
        Body::Union(branches) => {
            let arms = branches.iter().zip(0..).map(|(branch, index)| arm(branch, index));
            as_branch = Some(quote!(match self { #(#arms)* }));
            quote!(__avro::Encode::encode_branch(self, __out, __private::NO_GAP))
        }
    };
    let (heading, as_branch) =
        (item.heading(&quote!(__avro::Encode), false), as_branch.into_iter());
    let checks = item.late_checks();
    quote! {
            #heading {
                #[inline]
                fn encode(&self, __out: &mut __avro::Encoder<'_>) -> __avro::Result<()> {
    #checks
                    #body
                }

                #(
                    #[inline]
                    fn encode_branch(&self, __out: &mut __avro::Encoder<'_>, __gap: ::core::primitive::u32) -> __avro::Result<()> {
                        #as_branch
                    }
                )*
            }
        }
}

/// `value` gives a reference to a field, from its index and its name in Rust.
fn record(record: &Record<'_>, value: fn(usize, &syn::Member) -> TokenStream) -> TokenStream {
    let fields =
        record.fields.iter().enumerate().map(|(index, Field { member, name, wire, .. })| {
            let (adapter, value) = (wire.adapter(), value(index, member));
            quote!(__private::encode_field::<#adapter, _>(__out, #value, #name)?;)
        });
    quote! {
        __private::begin_record(__out)?;
        #(#fields)*
        __private::end_record(__out)
    }
}

fn arm(Branch { ident, content }: &Branch<'_>, index: u32) -> TokenStream {
    fn binding(index: usize, _: &syn::Member) -> TokenStream {
        quote::ToTokens::into_token_stream(format_ident!("__field{index}"))
    }
    match content {
        Content::Value(wire) => {
            let adapter = wire.adapter();
            quote!(Self::#ident(__value) => __private::encode_variant::<#adapter, _>(__out, #index, __gap, __value),)
        }
        Content::Record(fields) => {
            let members = fields.fields.iter().map(|field| &field.member);
            let bindings =
                members.clone().enumerate().map(|(index, member)| binding(index, member));
            let body = record(fields, binding);
            quote!(Self::#ident { #(#members: #bindings,)* .. } => {
                __private::begin_variant(__out, #index, __gap);
                #body
            })
        }
    }
}
