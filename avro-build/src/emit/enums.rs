//! Enums and unions, as enums.

use avro_idl::{Definition, DefinitionKind};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, docs, lints, record, types};
use crate::plan::{Item, Ty, Union, Variant};

impl Emitter<'_> {
    pub(super) fn enumeration(
        self,
        item: &Item<'_>,
        definition: &Definition,
        variants: &[Ident],
    ) -> TokenStream {
        let DefinitionKind::Enum { symbols, default } = &definition.kind else {
            return TokenStream::new();
        };
        let extra = ["PartialOrd", "Ord", "Default"];
        let heading =
            self.heading(item, definition, if default.is_some() { &extra } else { &extra[..2] });
        let allow =
            lints::allow(&lints::of_variants(&item.ident, &variants.iter().collect::<Vec<_>>()));
        let variants = variants.iter().zip(symbols).map(|(variant, symbol)| {
            let docs = docs::docs(None, || format!("The symbol {}.", docs::code(symbol)));
            let rename = types::member_attribute(Some((variant, symbol)), None);
            let default = (default.as_ref() == Some(symbol)).then(|| quote!(#[default]));
            let serde = self.serde_rename(symbol);
            quote!(#docs #rename #serde #default #variant)
        });
        let ident = &item.ident;
        quote!(#heading #[avro(symbols)] #allow pub enum #ident { #(#variants,)* })
    }

    pub(super) fn union(self, item: &Item<'_>, union: &Union) -> TokenStream {
        let ident = &item.ident;
        let docs = docs::docs(Some(&format!("The union that is {}.", union.place)), String::new);
        let derives = self.attributes(item, &[]);
        let declaration = self.union_declaration(item, ident, union);
        let mut tokens = quote!(#docs #derives #declaration);
        tokens.extend(
            union
                .variants
                .iter()
                .filter(|variant| self.is_distinct(variant, union))
                .map(|variant| self.conversion(ident, variant, union.is_error)),
        );
        if union.is_error {
            let names = union.variants.iter().map(|variant| &variant.ident);
            let body = quote!(match self { #(Self::#names(error) => ::core::fmt::Display::fmt(error, f),)* });
            tokens.extend(record::error_impls(ident, &body));
        }
        tokens
    }

    pub(super) fn union_declaration(
        self,
        item: &Item<'_>,
        ident: &Ident,
        union: &Union,
    ) -> TokenStream {
        let names: Vec<_> = union.variants.iter().map(|variant| &variant.ident).collect();
        let mut lints = lints::of_variants(ident, &names).to_vec();
        lints.extend([
            lints::type_complexity(item.members().into_iter()),
            ("large_enum_variant", item.size > 208),
            ("upper_case_acronyms", lints::is_acronym(ident)),
        ]);
        let (allow, lifetime) = (lints::allow(&lints), self.is_view.then(|| quote!(<'a>)));
        let variants = union.variants.iter().map(|Variant { ident, tag, label, ty }| {
            let docs = docs::docs(None, || format!("The branch {}.", docs::code(label)));
            let (attribute, ty) = (types::member_attribute(None, Some(ty)), self.ty(ty));
            let serde = self.serde_rename(tag);
            quote!(#docs #attribute #serde #ident(#ty))
        });
        quote!(#allow pub enum #ident #lifetime { #(#variants,)* })
    }

    /// Only a type that was chosen for a logical type can be that of another branch too.
    fn is_distinct(self, variant: &Variant, union: &Union) -> bool {
        let text = |variant: &Variant| {
            self.ty(&variant.ty).to_string().rsplit(':').next().map(|last| last.trim().to_owned())
        };
        !matches!(variant.ty, Ty::Converted(..))
            || union.variants.iter().filter(|other| text(other) == text(variant)).count() == 1
    }

    fn conversion(
        self,
        union: &Ident,
        Variant { ident, ty, .. }: &Variant,
        is_error: bool,
    ) -> TokenStream {
        let (content, value) = match ty {
            Ty::Boxed(id) => (self.path(*id), quote!(::std::boxed::Box::new(value))),
            _ => (self.ty(ty), quote!(value)),
        };
        let mut tokens = from(&content, &quote!(#union), &quote!(Self::#ident(#value)));
        // The orphan rule forbids this for another crate's type.
        if is_error && ty.item().is_some_and(|id| self.plan.items[id].external.is_none()) {
            let wrapped = quote!(Self::Declared(#union::#ident(#value)));
            tokens.extend(from(&content, &quote!(::avro_runtime::rpc::Error<#union>), &wrapped));
        }
        tokens
    }
}

/// `From`, with a body that turns `value` into `Self`.
pub(super) fn from(source: &TokenStream, target: &TokenStream, body: &TokenStream) -> TokenStream {
    quote! {
        impl ::core::convert::From<#source> for #target {
            #[inline]
            fn from(value: #source) -> Self { #body }
        }
    }
}
