//! Borrowed counterparts of records and unions.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::{Emitter, derives, enums, lints};
use crate::plan::{Item, ItemKind, Traits, Ty};

impl Emitter<'_> {
    pub(super) fn view(self, item: &Item<'_>, view: &Ident) -> TokenStream {
        let ident = &item.ident;
        let viewable = quote! {
            impl ::avro_runtime::Viewable for #ident {
                type View<'a> = #view<'a>;
            }
        };
        if item.traits.owns_all {
            let docs = format!(" The view of `{ident}`, which has nothing to borrow.");
            return quote!(#[doc = #docs] pub type #view<'a> = #ident; #viewable);
        }
        let docs =
            format!(" A `{ident}` that borrows its strings and bytes from the encoded data.");
        let derives = derives(Traits { copy: item.traits.copy_as_view, ..item.traits }, &[], &[]);
        let (declaration, conversion) = Self { is_view: true, ..self }.view_body(item, view);
        let from = enums::from(&quote!(#view<'_>), &quote!(#ident), &conversion);
        quote! {
            #[doc = #docs]
            #derives
            #[avro(view_of = #ident)]
            #declaration

            impl #view<'_> {
                #[doc = " Copies what it borrows."]
                #[inline]
                pub fn into_owned(self) -> #ident {
                    self.into()
                }
            }

            #from
            #viewable
        }
    }

    /// The struct or enum, and an expression that makes `value` owned.
    fn view_body(self, item: &Item<'_>, view: &Ident) -> (TokenStream, TokenStream) {
        match &item.kind {
            ItemKind::Union(union) => {
                let arms = union.variants.iter().map(|variant| {
                    let (ident, owned) = (&variant.ident, self.owned(&variant.ty, quote!(value)));
                    quote!(#view::#ident(value) => Self::#ident(#owned))
                });
                (self.union_declaration(item, view, union), quote!(match value { #(#arms,)* }))
            }
            ItemKind::Record(_, fields) => {
                let allow = lints::allow(&[lints::type_complexity(item.members().into_iter())]);
                let declarations = fields.iter().map(|field| self.public_field(field, &quote!()));
                let values = fields.iter().map(|field| {
                    let ident = &field.ident;
                    let owned = self.owned(&field.ty, quote!(value.#ident));
                    quote!(#ident: #owned)
                });
                let conversion = match self.never_field(fields).map(|field| &field.ident) {
                    Some(never) => quote!(value.#never),
                    None => quote!(Self { #(#values),* }),
                };
                (quote!(#allow pub struct #view<'a> { #(#declarations,)* }), conversion)
            }
            _ => Default::default(),
        }
    }

    /// Turns `value`, which has the view's form of `ty`, into its owned form.
    fn owned(self, ty: &Ty, value: TokenStream) -> TokenStream {
        let each = |inner: &Ty| match inner {
            Ty::String | Ty::Item(_) => quote!(::core::convert::Into::into),
            Ty::Bytes if self.plan.options.bytes.is_none() => quote!(::core::convert::Into::into),
            _ => {
                let owned = self.owned(inner, quote!(value));
                quote!(|value| #owned)
            }
        };
        match ty {
            _ if ty.traits(&self.plan.items).owns_all => value,
            Ty::Bytes if self.plan.options.bytes.is_some() => quote!(#value.to_vec().into()),
            Ty::Option(_, content) => {
                let each = each(content);
                quote!(#value.map(#each))
            }
            Ty::Vec(item) => {
                let each = each(item);
                quote!(#value.into_iter().map(#each).collect())
            }
            // A pair that is built from a `!` would be unreachable code.
            Ty::Map(item) if matches!(**item, Ty::Never) && !self.plan.options.serde => {
                let key = Self { is_view: false, ..self }.ty(&Ty::String);
                quote!(#value.into_iter().map(|entry| -> (#key, !) { entry.1 }).collect())
            }
            Ty::Map(item) => {
                let owned = self.owned(item, quote!(value));
                quote!(#value.into_iter().map(|(key, value)| (key.into(), #owned)).collect())
            }
            Ty::Boxed(_) => quote!(::std::boxed::Box::new((*#value).into())),
            _ => quote!(#value.into()),
        }
    }
}
