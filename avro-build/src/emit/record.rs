//! Records and errors, as structs.

use avro_idl::{Definition, DefinitionKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use super::{Emitter, docs, lints, types};
use crate::options::covering;
use crate::plan::{Field, Item, ItemKind, Ty};

/// A record has `new` when it cannot have `Default`.
pub(super) fn has_constructor(item: &Item<'_>) -> bool {
    matches!(&item.kind, ItemKind::Record(_, fields) if fields.iter().any(|field| field.default.is_none()))
}

/// Fills a field from the parameter of its name.
pub(super) fn from_parameter(Field { ident, parameter, .. }: &Field<'_>) -> TokenStream {
    if ident == parameter { ident.to_token_stream() } else { quote!(#ident: #parameter) }
}

impl Emitter<'_> {
    /// The first field of type `!`. Rust warns of any code that follows a use of its value.
    pub(super) fn never_field<'f>(
        self,
        fields: impl IntoIterator<Item = &'f Field<'f>>,
    ) -> Option<&'f Field<'f>> {
        fields.into_iter().find(|field| matches!(field.ty, Ty::Never) && !self.plan.options.serde)
    }

    /// The body of a function that cannot be called, because one of its parameters has type `!`.
    pub(super) fn uncallable_body(self, parameters: &[&Field<'_>]) -> Option<TokenStream> {
        let never = &self.never_field(parameters.iter().copied())?.parameter;
        let others = parameters.iter().map(|field| &field.parameter).filter(|it| *it != never);
        Some(quote!(#(let _ = &#others;)* #never))
    }

    pub(super) fn record(
        self,
        item: &Item<'_>,
        definition: &Definition,
        fields: &[Field<'_>],
    ) -> TokenStream {
        let ident = &item.ident;
        let derives_default = fields.iter().all(|field| self.is_rusts_own(field));
        let heading =
            self.heading(item, definition, if derives_default { &["Default"] } else { &[] });
        let allow = lints::allow(&[lints::type_complexity(fields.iter().map(|field| &field.ty))]);
        let declarations = fields.iter().enumerate().map(|(index, field)| {
            let chosen = covering(
                &self.plan.options.field_attributes,
                &format!("{}.{}", item.owner, field.source.name),
            );
            let serde = self.serde_on_field(item, index, field);
            self.public_field(field, &quote!(#serde #(#chosen)*))
        });
        let mut tokens = quote!(#heading #allow pub struct #ident { #(#declarations,)* });
        tokens.extend(self.serde_defaults(item, fields));
        if !derives_default {
            tokens.extend(self.construction(item, fields));
        }
        if let DefinitionKind::Record { is_error: true, .. } = definition.kind {
            tokens.extend(error(item, definition, fields));
        }
        tokens
    }

    pub(super) fn public_field(self, field: &Field<'_>, attributes: &TokenStream) -> TokenStream {
        let fallback = || format!("The field {}.", docs::code(&field.source.name));
        let mut tokens = docs::docs(field.source.doc.as_deref(), fallback);
        tokens.extend([attributes.clone(), self.field(field, &quote!(pub))]);
        tokens
    }

    pub(super) fn field(self, field: &Field<'_>, visibility: &TokenStream) -> TokenStream {
        let attribute =
            types::member_attribute(Some((&field.ident, &field.source.name)), Some(&field.ty));
        let (ident, ty) = (&field.ident, self.ty(&field.ty));
        quote!(#attribute #visibility #ident: #ty)
    }

    pub(super) fn parameter(self, field: &Field<'_>) -> TokenStream {
        let (name, ty) = (&field.parameter, self.ty(&field.ty));
        quote!(#name: #ty)
    }

    fn construction(self, item: &Item<'_>, fields: &[Field<'_>]) -> TokenStream {
        let ident = &item.ident;
        let values = fields.iter().map(|field| match self.default(field) {
            Some(value) => {
                let ident = &field.ident;
                quote!(#ident: #value)
            }
            None => from_parameter(field),
        });
        let body = quote!(Self { #(#values),* });
        let mut lints =
            vec![lints::approx_constant(fields.iter().filter_map(|field| field.default.as_ref()))];
        if !has_constructor(item) {
            let allow = lints::allow(&lints);
            return quote! {
                impl ::core::default::Default for #ident {
                    #allow
                    #[inline]
                    fn default() -> Self { #body }
                }
            };
        }
        let required: Vec<_> = fields.iter().filter(|field| field.default.is_none()).collect();
        let body = self.uncallable_body(&required).unwrap_or(body);
        lints.extend(lints::of_parameters(&required, 0));
        lints.push(("self_named_constructors", ident.to_string().eq_ignore_ascii_case("new")));
        let (allow, parameters) =
            (lints::allow(&lints), required.iter().map(|field| self.parameter(field)));
        quote! {
            impl #ident {
                #[doc = " Takes the fields that have no default in the schema."]
                #allow
                #[inline]
                pub fn new(#(#parameters),*) -> Self { #body }
            }
        }
    }
}

/// An error shows its name and its `message` field, or else all of its fields.
fn error(item: &Item<'_>, definition: &Definition, fields: &[Field<'_>]) -> TokenStream {
    let ident = &item.ident;
    let prefix = format!("{}: ", definition.name.simple());
    let with_text = quote!(f.write_str(#prefix).and_then(|()| f.write_str(message)));
    let without_text = quote!(::core::fmt::Debug::fmt(self, f));
    let body = match fields.iter().find(|field| field.ident == "message").map(|field| &field.ty) {
        Some(Ty::String) => quote!(let message = &self.message; #with_text),
        Some(Ty::Option(_, content)) if matches!(**content, Ty::String) => quote! {
            match &self.message {
                ::core::option::Option::Some(message) => #with_text,
                ::core::option::Option::None => #without_text,
            }
        },
        _ => without_text,
    };
    error_impls(ident, &body)
}

/// `Display` with this body, which writes to `f`, and `Error`.
pub(super) fn error_impls(ident: &proc_macro2::Ident, body: &TokenStream) -> TokenStream {
    quote! {
        impl ::core::fmt::Display for #ident {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body }
        }

        impl ::std::error::Error for #ident {}
    }
}
