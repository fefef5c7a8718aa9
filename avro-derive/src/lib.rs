//! The macros of `avro-runtime`. Use them from there.
#![forbid(unsafe_code)]

mod attributes;
mod bind;
mod decode;
mod encode;
mod files;
mod generics;
mod model;
mod names;
mod read;
mod schema;
mod serde;
mod symbols;
mod wire;

use proc_macro::TokenStream;
use quote::quote;

use model::Item;

/// Gives a type an Avro schema, and straight-line code to encode and decode it.
///
/// | Rust | Avro |
/// | --- | --- |
/// | struct | record |
/// | struct with one unnamed `[u8; N]` | fixed |
/// | struct with one other unnamed field | that field's type |
/// | enum whose variants hold nothing | enum |
/// | any other enum | union: of each variant's one unnamed value, or else of a record of its name |
///
/// | on | `#[avro(...)]` | meaning |
/// | --- | --- | --- |
/// | type | `name = "Click"`, `namespace = "com.example"` | the Avro name |
/// | type | `rename_all = "camelCase"` | the spelling of its fields or symbols |
/// | type | `schema = "click.avsc"` | writes exactly that schema, or fails to compile |
/// | type | `crate = path` | where `avro_runtime` is |
/// | struct | `transparent` | it is written as its one field |
/// | enum | `symbols` | also derives `Display`, `FromStr`, `SYMBOLS`, `ALL` and `as_str` |
/// | type, field | `alias = "old"`, `doc = "..."`, `property("key" = "JSON")` | that attribute |
/// | field, variant | `rename = "pageId"` | the Avro name |
/// | field | `default = "JSON"`, `default = false` | its default, or none |
/// | symbol | `default` | the enum's default |
/// | field | `skip` | it is not written, and reads as `Default` |
/// | field, fixed | `logical_type = "decimal", precision = 9, scale = 2` | its logical type |
/// | field | `with = NullAt<1>` | an adapter, which says how the value is written |
/// | type, field, variant | `as_is` | serde's attributes that would change it are for other formats |
///
/// Doc comments become the schema's docs, and an `Option` field has the default null.
///
/// serde's names, `skip` and `other` count too. One that Avro cannot honour, such as
/// `serialize_with` or `try_from`, is a compile error that says what to write.
#[proc_macro_derive(AvroSchema, attributes(avro))]
pub fn derive_avro_schema(input: TokenStream) -> TokenStream {
    let input = syn::parse_macro_input!(input as syn::DeriveInput);
    let runtime = attributes::runtime(&input.attrs);
    let (parts, error) = match Item::new(&input) {
        Ok(item) => (
            [schema::expand, encode::expand, decode::expand, symbols::expand]
                .map(|expand| expand(&item))
                .into_iter()
                .collect(),
            None,
        ),
        Err(error) => (stand_in(&input), Some(error.into_compile_error())),
    };
    quote!(#error const _: () = { use #runtime::{self as __avro, __private}; #parts };).into()
}

/// Impls that do nothing, so that the users of a faulty type add no errors of their own.
fn stand_in(input: &syn::DeriveInput) -> proc_macro2::TokenStream {
    let (ident, mut with_lifetime) = (&input.ident, input.generics.clone());
    with_lifetime.params.insert(0, syn::parse_quote!('__de));
    let ((parameters, arguments, bounds), more) =
        (input.generics.split_for_impl(), with_lifetime.split_for_impl().0);
    let never = quote!({ ::core::unreachable!() });
    quote! {
        impl #parameters __avro::AvroSchema for #ident #arguments #bounds {
            const SHAPE: __private::Shape = __private::Shape::record(0);
            fn describe(_: &mut __private::SchemaBuilder) -> __private::Type #never
        }
        impl #parameters __avro::Encode for #ident #arguments #bounds {
            fn encode(&self, _: &mut __avro::Encoder<'_>) -> __avro::Result<()> #never
        }
        impl #more __avro::Decode<'__de> for #ident #arguments #bounds {
            fn decode<__S: __avro::Source<'__de>>(_: &mut __S) -> __avro::Result<Self> #never
        }
    }
}

/// Generates in place what a build script would, from files and folders of schemas. It needs the
/// feature `macros`.
///
/// Paths start in the crate's folder, as in `avro_runtime::compile!("schemas/twitter.avdl");`. The
/// crate is rebuilt when a file that was read changes, but not when one is added to a folder.
#[proc_macro]
pub fn compile(input: TokenStream) -> TokenStream {
    files::compile(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}
