//! The heading of each impl. It bounds type parameters, since bounds on field types would overflow
//! on a recursive type.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::model::Item;

impl Item<'_> {
    /// The type parameters that reach the wire.
    pub(crate) fn written_parameters(&self) -> Vec<&Ident> {
        let all = self.generics.type_params().map(|parameter| &parameter.ident);
        all.filter(|ident| {
            self.wires().iter().any(|wire| mentions(wire.ty.to_token_stream(), ident))
        })
        .collect()
    }

    /// Whether it has parameters other than lifetimes.
    pub(crate) fn is_generic(&self) -> bool {
        self.generics.params.len() > self.generics.lifetimes().count()
    }

    /// `impl<...> Trait for Type<...> where ...`, with the lifetime `'__de` if it `is_decode`.
    pub(crate) fn heading(&self, name: &TokenStream, is_decode: bool) -> TokenStream {
        let (ident, mut generics) = (self.ident, self.generics.clone());
        let mut bounds: Vec<_> =
            self.written_parameters().iter().map(|ident| quote!(#ident: #name)).collect();
        if is_decode {
            let borrowed = self.generics.lifetimes().map(|parameter| &parameter.lifetime);
            generics.params.insert(0, syn::parse_quote!('__de: #(#borrowed)+*));
            let skipped = self.records().into_iter().flat_map(|record| &record.skipped);
            bounds.extend(
                skipped
                    .filter(|_| self.is_generic())
                    .map(|(_, ty)| quote!(#ty: ::core::default::Default)),
            );
        }
        let (parameters, (_, arguments, own)) =
            (generics.split_for_impl().0, self.generics.split_for_impl());
        let own = own.into_iter().flat_map(|clause| &clause.predicates);
        quote!(#[automatically_derived] impl #parameters #name for #ident #arguments where #(#own,)* #(#bounds,)*)
    }
}

fn mentions(tokens: TokenStream, wanted: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == *wanted,
        TokenTree::Group(group) => mentions(group.stream(), wanted),
        _ => false,
    })
}

/// These tokens as they can stand outside any impl: with every lifetime `'static`, and `own` for `Self`.
pub(crate) fn detached(tokens: TokenStream, own: &TokenStream) -> TokenStream {
    let mut is_lifetime = false;
    let each = |token: TokenTree| {
        let was_lifetime = std::mem::replace(
            &mut is_lifetime,
            matches!(&token, TokenTree::Punct(it) if it.as_char() == '\''),
        );
        match token {
            TokenTree::Ident(ident) if was_lifetime => {
                Ident::new("static", ident.span()).into_token_stream()
            }
            TokenTree::Ident(ident) if ident == "Self" => own.clone(),
            TokenTree::Group(group) => {
                let mut copy =
                    proc_macro2::Group::new(group.delimiter(), detached(group.stream(), own));
                copy.set_span(group.span());
                copy.into_token_stream()
            }
            other => other.into(),
        }
    };
    let mut all = Vec::new();
    tokens.into_iter().map(each).for_each(|part| all.extend(part));
    all.into_iter().collect()
}
