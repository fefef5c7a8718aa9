//! The heading of each impl. It bounds type parameters, since bounds on field types would overflow
//! on a recursive type.

use std::collections::HashSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::model::Item;

impl Item<'_> {
    /// The type parameters, and associated types of them, that reach the wire.
    pub(crate) fn written_parameters(&self) -> Vec<TokenStream> {
        let (mut found, mut seen) = (Vec::new(), HashSet::new());
        for parameter in self.generics.type_params() {
            self.wires()
                .iter()
                .for_each(|wire| uses(wire.ty.to_token_stream(), &parameter.ident, &mut found));
        }
        found.retain(|one| seen.insert(one.to_string()));
        found
    }

    /// The checks that have to wait for an instance, as statements for each of its functions.
    pub(crate) fn late_checks(&self) -> TokenStream {
        let checks = self.checks.iter().filter(|_| self.is_generic());
        quote!(#(const { #checks };)*)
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
                    .filter_map(|skipped| skipped.needs_default)
                    .map(|ty| quote!(#ty: ::core::default::Default)),
            );
        }
        if self.uses_own_default && self.is_generic() {
            bounds.push(quote!(Self: ::core::default::Default));
        }
        let (parameters, (_, arguments, own)) =
            (generics.split_for_impl().0, self.generics.split_for_impl());
        let own = own.into_iter().flat_map(|clause| &clause.predicates);
        quote!(#[automatically_derived] impl #parameters #name for #ident #arguments where #(#own,)* #(#bounds,)*)
    }
}

fn uses(tokens: TokenStream, parameter: &Ident, found: &mut Vec<TokenStream>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        match (token, &tokens[index + 1..]) {
            (TokenTree::Group(group), _) => uses(group.stream(), parameter, found),
            (TokenTree::Ident(ident), [TokenTree::Punct(colon), _, TokenTree::Ident(name), ..])
                if ident == parameter && colon.as_char() == ':' =>
            {
                found.push(quote!(#parameter::#name));
            }
            (TokenTree::Ident(ident), _) if ident == parameter => found.push(quote!(#parameter)),
            _ => {}
        }
    }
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
