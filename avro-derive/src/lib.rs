//! The derive macro of `avro-runtime`. Use it from there.
#![forbid(unsafe_code)]

mod attributes;
mod decode;
mod encode;
mod model;
mod schema;
mod symbols;

use proc_macro2::TokenStream;
use quote::quote;

use model::Item;

/// Gives a type an Avro schema, and straight-line code to encode and decode it.
///
/// | Rust | Avro |
/// | --- | --- |
/// | struct with named fields, or none | record |
/// | struct with one unnamed `[u8; N]` | fixed |
/// | enum whose variants hold nothing | enum |
/// | enum whose variants each hold one value | union |
///
/// | on | `#[avro(...)]` | meaning |
/// | --- | --- | --- |
/// | type | `name = "Click"` | the Avro name, in place of the Rust one |
/// | type | `namespace = "com.example"` | the namespace |
/// | enum | `symbols` | also derive `Display`, `FromStr`, `SYMBOLS`, `ALL` and `as_str` |
/// | field, variant | `rename = "pageId"` | the Avro name of a field or symbol |
/// | field, variant | `with = NullAt<1>` | an adapter, which says how the value is written |
///
/// Doc comments become the schema's docs, and an `Option` field has the default null.
#[proc_macro_derive(AvroSchema, attributes(avro))]
pub fn derive_avro_schema(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    Item::new(&input).map_or_else(syn::Error::into_compile_error, |item| expand(&item)).into()
}

fn expand(item: &Item<'_>) -> TokenStream {
    let parts = [schema::expand, encode::expand, decode::expand, symbols::expand]
        .map(|expand| expand(item));
    quote! {
        const _: () = {
            use ::avro_runtime::{self as __avro, __private};
            #(#parts)*
        };
    }
}
