//! Writes what `#[avro(symbols)]` asks for: an enum's symbols as text.

use proc_macro2::TokenStream;
use quote::quote;

use crate::model::{Body, Item};

pub(crate) fn expand(item: &Item<'_>) -> TokenStream {
    let (Body::Enum(definition, symbols), true) = (&item.body, item.wants_symbols) else {
        return TokenStream::new();
    };
    let (ident, name, count) = (item.ident, definition.name.full(), symbols.len());
    let variants: Vec<_> = symbols.iter().map(|symbol| symbol.ident).collect();
    let names: Vec<_> = symbols.iter().map(|symbol| &symbol.name).collect();
    quote! {
        impl #ident {
            /// The Avro symbols, in the schema's order.
            pub const SYMBOLS: [&'static ::core::primitive::str; #count] = [#(#names),*];

            /// Every value, in the schema's order.
            pub const ALL: [Self; #count] = [#(Self::#variants {}),*];

            /// Its Avro symbol.
            #[inline]
            pub const fn as_str(&self) -> &'static ::core::primitive::str {
                match *self { #(Self::#variants { .. } => #names,)* }
            }
        }

        #[automatically_derived]
        impl ::core::fmt::Display for #ident {
            #[inline]
            fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                __f.pad(Self::as_str(self))
            }
        }

        #[automatically_derived]
        impl ::core::str::FromStr for #ident {
            type Err = __avro::Error;

            #[inline]
            fn from_str(__text: &::core::primitive::str) -> __avro::Result<Self> {
                match __text {
                    #(#names => ::core::result::Result::Ok(Self::#variants {}),)*
                    _ => ::core::result::Result::Err(__private::no_such_symbol(__text, #name)),
                }
            }
        }
    }
}
