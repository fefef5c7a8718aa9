//! Types, and the paths that reach them. Schemas can shadow any short name, so none is used.

use avro_idl::LogicalType;
use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};

use super::Emitter;
use crate::options::tokens;
use crate::plan::{Case, Item, ItemId, ModuleId, Ty};

pub(super) fn word(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

impl Emitter<'_> {
    pub(super) fn path(self, id: ItemId) -> TokenStream {
        let item = &self.plan.items[id];
        self.path_beside(item, &item.ident)
    }

    /// The path to `ident` in the module of `item`.
    pub(super) fn path_beside(self, item: &Item<'_>, ident: &Ident) -> TokenStream {
        match item.external.as_deref().map(tokens) {
            Some(module) => quote!(#module::#ident),
            None => self.path_to(item.module, ident),
        }
    }

    pub(super) fn path_to(self, module: ModuleId, ident: &Ident) -> TokenStream {
        if module == self.module {
            return ident.to_token_stream();
        }
        let (from, to) = (&self.plan.modules[self.module].path, &self.plan.modules[module].path);
        let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let up = from[shared..].iter().map(|_| quote!(super::));
        let start = (shared == from.len()).then(|| quote!(self::));
        let down = &to[shared..];
        quote!(#start #(#up)* #(#down::)* #ident)
    }

    pub(super) fn map_type(self) -> TokenStream {
        let usual = match self.is_view {
            true => quote!(::avro_runtime::Entries),
            false => quote!(::std::collections::HashMap),
        };
        self.plan.options.map.as_deref().map_or(usual, tokens)
    }

    pub(super) fn ty(self, ty: &Ty) -> TokenStream {
        let wrap = |outer: TokenStream, inner: &Ty| {
            let inner = self.ty(inner);
            quote!(#outer #inner>)
        };
        let options = self.plan.options;
        let chosen = |option: &Option<String>, usual| option.as_deref().map_or(usual, tokens);
        match ty {
            Ty::String if self.is_view => quote!(&'a ::core::primitive::str),
            Ty::Bytes if self.is_view => quote!(&'a [::core::primitive::u8]),
            Ty::Item(id) if self.is_view && !self.plan.items[*id].traits.owns_all => {
                let item = &self.plan.items[*id];
                let path = self.path_beside(item, item.view.as_ref().unwrap_or(&item.ident));
                quote!(#path<'a>)
            }
            Ty::Unit => quote!(()),
            Ty::Scalar(name, _) => {
                let name = word(name);
                quote!(::core::primitive::#name)
            }
            Ty::String => chosen(&options.string, quote!(::std::string::String)),
            Ty::Bytes => chosen(&options.bytes, quote!(::std::vec::Vec<::core::primitive::u8>)),
            Ty::Converted(_, rust) => tokens(rust),
            Ty::Never if options.serde => quote!(::avro_runtime::__private::Never),
            Ty::Logical(logical) => logical_type(*logical),
            Ty::Never => quote!(!),
            Ty::Vec(item) => wrap(quote!(::std::vec::Vec<), item),
            Ty::Map(value) => {
                let (map, key) = (self.map_type(), self.ty(&Ty::String));
                wrap(quote!(#map<#key,), value)
            }
            Ty::Option(_, content) => wrap(quote!(::core::option::Option<), content),
            Ty::Item(id) => self.path(*id),
            Ty::Boxed(id) => wrap(quote!(::std::boxed::Box<), &Ty::Item(*id)),
        }
    }
}

pub(super) fn logical_type(logical: LogicalType) -> TokenStream {
    if let LogicalType::Decimal { precision, scale } = logical {
        let [precision, scale] = [precision, scale].map(Literal::u32_unsuffixed);
        return quote!(::avro_runtime::logical::Decimal<#precision, #scale>);
    }
    let name = word(&Case::Camel.spell(logical.keyword()));
    quote!(::avro_runtime::logical::#name)
}

/// The adapter that a type needs if null is not first in one of its unions, or it is converted.
pub(super) fn adapter(ty: &Ty) -> Option<TokenStream> {
    match ty {
        Ty::Converted(logical, _) => {
            let wire = logical_type(*logical);
            Some(quote!(::avro_runtime::adapter::As<#wire>))
        }
        Ty::Vec(item) => adapter(item).map(|item| quote!(::avro_runtime::adapter::Array<#item>)),
        Ty::Map(value) => adapter(value).map(|value| quote!(::avro_runtime::adapter::Map<#value>)),
        Ty::Option(null, content) => {
            let index = Literal::u32_unsuffixed(*null);
            match adapter(content) {
                Some(content) => Some(quote!(::avro_runtime::adapter::NullAt<#index, #content>)),
                None => (*null > 0).then(|| quote!(::avro_runtime::adapter::NullAt<#index>)),
            }
        }
        _ => None,
    }
}

/// The `avro` attribute of a field or variant, if it needs one.
pub(super) fn member_attribute(
    rename: Option<(&Ident, &str)>,
    ty: Option<&Ty>,
) -> Option<TokenStream> {
    let rename = rename.filter(|(ident, name)| ident.to_string().trim_start_matches("r#") != *name);
    let rename = rename.map(|(_, name)| quote!(rename = #name));
    let with = ty.and_then(adapter).map(|adapter| quote!(with = #adapter));
    let settings: Vec<_> = rename.into_iter().chain(with).collect();
    (!settings.is_empty()).then(|| quote!(#[avro(#(#settings),*)]))
}
