//! The attributes that give serde Avro's names and defaults.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::{Emitter, lints};
use crate::plan::{Field, Item};

const PRIVATE: &str = "::avro_runtime::__private";

fn default_function(index: usize) -> Ident {
    format_ident!("__default_{index}")
}

impl Emitter<'_> {
    fn serde(self, settings: impl FnOnce() -> TokenStream) -> TokenStream {
        if self.plan.options.serde && !self.is_view { settings() } else { TokenStream::new() }
    }

    pub(super) fn serde_on_type(self, item: &Item<'_>) -> TokenStream {
        self.serde(|| {
            let (path, name) = (format!("{PRIVATE}::serde"), item.definition().map(|it| it.name.simple()).into_iter());
            let serde = quote!(::avro_runtime::__private::serde);
            quote!(#[derive(#serde::Serialize, #serde::Deserialize)] #[serde(crate = #path #(, rename = #name)*)])
        })
    }

    pub(super) fn serde_rename(self, name: &str) -> TokenStream {
        self.serde(|| quote!(#[serde(rename = #name)]))
    }

    pub(super) fn serde_on_fixed(self) -> TokenStream {
        self.serde(|| {
            let (write, read) =
                (format!("{PRIVATE}::serialize_fixed"), format!("{PRIVATE}::deserialize_fixed"));
            quote!(#[serde(serialize_with = #write, deserialize_with = #read)])
        })
    }

    pub(super) fn serde_on_field(
        self,
        item: &Item<'_>,
        index: usize,
        field: &Field<'_>,
    ) -> TokenStream {
        self.serde(|| {
            let (name, function) =
                (&field.source.name, format!("self::{}::{}", item.ident, default_function(index)));
            let default = field.default.as_ref().map(|_| match self.is_rusts_own(field) {
                true => quote!(, default),
                false => quote!(, default = #function),
            });
            quote!(#[serde(rename = #name #default)])
        })
    }

    /// The functions that [`serde_on_field`](Self::serde_on_field) names.
    pub(super) fn serde_defaults(self, item: &Item<'_>, fields: &[Field<'_>]) -> TokenStream {
        let function = |(index, field): (usize, &Field<'_>)| {
            let default = field.default.as_ref().filter(|_| !self.is_rusts_own(field))?;
            let allow = lints::allow(&[
                lints::approx_constant([default].into_iter()),
                lints::type_complexity([&field.ty].into_iter()),
            ]);
            let (name, ty, value) =
                (default_function(index), self.ty(&field.ty), self.default(field)?);
            Some(quote!(#allow fn #name() -> #ty { #value }))
        };
        self.serde(|| {
            let (ident, functions) =
                (&item.ident, fields.iter().enumerate().filter_map(function).collect::<Vec<_>>());
            if functions.is_empty() {
                TokenStream::new()
            } else {
                quote!(impl #ident { #(#functions)* })
            }
        })
    }
}
