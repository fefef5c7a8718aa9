//! Fixeds, as newtypes over arrays.

use avro_idl::{Definition, LogicalType};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::enums::from;
use super::{Emitter, types};
use crate::plan::Item;

impl Emitter<'_> {
    pub(super) fn fixed(
        self,
        item: &Item<'_>,
        definition: &Definition,
        size: usize,
    ) -> TokenStream {
        let (ident, size) = (item.ident.to_token_stream(), Literal::usize_unsuffixed(size));
        let mut bytes = quote!([::core::primitive::u8; #size]);
        if item.is_boxed_fixed() {
            bytes = quote!(::std::boxed::Box<#bytes>);
        }
        let (heading, serde) = (self.heading(item, definition, &[]), self.serde_on_fixed());
        let mut tokens = quote! {
            #heading
            pub struct #ident(#[doc = " Its bytes."] #serde pub #bytes);
        };
        tokens.extend(from(&bytes, &ident, &quote!(Self(value))));
        let Some(logical) = LogicalType::of_definition(definition) else { return tokens };
        let meaning = types::logical_type(logical);
        if let LogicalType::Decimal { .. } = logical {
            tokens.extend(from(&ident, &meaning, &quote!(Self::from_be_bytes(&value.0[..]))));
            let build = if item.is_boxed_fixed() {
                quote!(|bytes| Self(::std::boxed::Box::new(bytes)))
            } else {
                quote!(Self)
            };
            tokens.extend(quote! {
                impl ::core::convert::TryFrom<#meaning> for #ident {
                    type Error = ::avro_runtime::Error;

                    #[inline]
                    fn try_from(value: #meaning) -> ::avro_runtime::Result<Self> {
                        value.to_fixed().map(#build)
                    }
                }
            });
        } else {
            tokens.extend(from(&ident, &meaning, &quote!(value.0.into())));
            tokens.extend(from(&meaning, &ident, &quote!(Self(value.into()))));
        }
        tokens
    }
}
