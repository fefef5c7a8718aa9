//! A Rust type and the adapter that writes it.

use avro_idl::LogicalType;
use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, GenericArgument, LitInt, PathArguments, Result, Type};

use crate::attributes::Attributes;

pub(crate) struct Wire<'a> {
    pub(crate) ty: &'a Type,
    pub(crate) with: Option<TokenStream>,
    /// Whether its uses wait for the constant `__KNOWN`, which has its [`check`](Self::check).
    pub(crate) is_guarded: bool,
}

impl<'a> Wire<'a> {
    pub(crate) fn new(ty: &'a Type, given: &Attributes) -> Result<Self> {
        if let Some(inner) =
            optional(ty).filter(|inner| given.with.is_none() && optional(inner).is_some())
        {
            return Err(Error::new_spanned(
                inner,
                "Avro has no `Option` of a type that can be null",
            ));
        }
        let with = match (&given.with, logical_type(given)?) {
            (Some(with), Some(_)) => {
                return Err(Error::new_spanned(with, "give `with` or `logical_type`, not both"));
            }
            (Some(with), None) => Some(with.to_token_stream()),
            (None, Some(LogicalType::Duration)) => {
                return Err(Error::new_spanned(
                    &given.logical_type,
                    "a duration is a fixed: put this on a struct that holds `[u8; 12]`",
                ));
            }
            (None, Some(logical)) => {
                at_core(ty, &|_| Some(converter(logical, given.logical_type.span())))
            }
            (None, None) => borrower(ty),
        };
        Ok(Self { ty, with, is_guarded: false })
    }

    pub(crate) fn check(&self) -> TokenStream {
        let (adapter, ty) = (self.bare_adapter(), self.ty);
        quote!(__private::known::<#adapter, #ty>();)
    }

    pub(crate) fn adapter(&self) -> TokenStream {
        self.guarded(self.bare_adapter())
    }

    fn guarded(&self, ty: TokenStream) -> TokenStream {
        if self.is_guarded {
            quote!(<__private::After<__KNOWN> as __private::Then<#ty>>::Type)
        } else {
            ty
        }
    }

    fn bare_adapter(&self) -> TokenStream {
        self.with.clone().unwrap_or_else(|| self.at_type(quote!(__avro::adapter::Plain)))
    }

    /// Puts tokens just where the type is. The compiler then reports a missing trait there, and
    /// takes repeats of that error for one.
    fn at_type(&self, tokens: TokenStream) -> TokenStream {
        let places: Vec<_> =
            self.ty.to_token_stream().into_iter().map(|token| token.span()).collect();
        let mut tokens: Vec<_> = tokens.into_iter().collect();
        tokens.iter_mut().for_each(|token| token.set_span(places[0]));
        tokens
            .last_mut()
            .zip(places.last())
            .into_iter()
            .for_each(|(token, end)| token.set_span(*end));
        tokens.into_iter().collect()
    }

    /// The type that has the schema, ready for `::SHAPE` or `::describe`.
    pub(crate) fn schema(&self) -> TokenStream {
        let (adapter, ty) = (self.adapter(), self.ty);
        let schema = match self.with {
            Some(_) => quote!(<#adapter as __avro::adapter::Adapter<#ty>>::Schema),
            None => self.guarded(quote!(#ty)),
        };
        quote!(<#schema as __avro::AvroSchema>)
    }
}

pub(crate) fn logical_type(given: &Attributes) -> Result<Option<LogicalType>> {
    let number = |literal: &Option<LitInt>| literal.as_ref().map_or(Ok(0), LitInt::base10_parse);
    let (keyword, precision, scale) =
        (&given.logical_type, number(&given.precision)?, number(&given.scale)?);
    match (
        keyword.as_ref().map(|it| LogicalType::from_keyword(&it.value())),
        given.precision.as_ref().or(given.scale.as_ref()),
    ) {
        (Some(None), _) => Err(Error::new_spanned(
            keyword,
            "this is not a logical type of Avro's, such as `timestamp-millis`",
        )),
        (Some(Some(LogicalType::Decimal { .. })), _) if precision > 0 && scale <= precision => {
            Ok(Some(LogicalType::Decimal { precision, scale }))
        }
        (Some(Some(LogicalType::Decimal { .. })), _) => Err(Error::new_spanned(
            keyword,
            "a decimal needs a `precision` of at least 1 and at least its `scale`",
        )),
        (_, Some(number)) => {
            Err(Error::new_spanned(number, r#"this is only for `logical_type = "decimal"`"#))
        }
        (logical, None) => Ok(logical.flatten()),
    }
}

pub(crate) fn converter(logical: LogicalType, span: Span) -> TokenStream {
    let name = format_ident!("{}", logical.keyword().to_upper_camel_case(), span = span);
    let arguments = match logical {
        LogicalType::Decimal { precision, scale } => quote!(<#precision, #scale>),
        _ => quote!(),
    };
    quote_spanned!(span=> __avro::adapter::As<__avro::logical::#name #arguments>)
}

/// The last name of a path type, and its arguments.
pub(crate) fn parts(ty: &Type) -> Option<(&syn::Ident, Vec<&GenericArgument>)> {
    match ty {
        Type::Group(group) => parts(&group.elem),
        Type::Path(path) => path.path.segments.last().map(|last| match &last.arguments {
            PathArguments::AngleBracketed(arguments) => {
                (&last.ident, arguments.args.iter().collect())
            }
            _ => (&last.ident, Vec::new()),
        }),
        _ => None,
    }
}

fn optional(ty: &Type) -> Option<&Type> {
    let (name, arguments) = parts(ty)?;
    match arguments[..] {
        [GenericArgument::Type(inner)] if name == "Option" => Some(inner),
        _ => None,
    }
}

pub(crate) fn is_byte(ty: &Type) -> bool {
    parts(ty).is_some_and(|(name, _)| name == "u8")
}

/// Wraps the adapter of what lies within options, vectors and maps in the adapters of those.
fn at_core(ty: &Type, core: &dyn Fn(&Type) -> Option<TokenStream>) -> Option<TokenStream> {
    let Some((name, arguments)) = parts(ty) else { return core(ty) };
    let (outer, inner) = match arguments[..] {
        [GenericArgument::Type(inner)] if name == "Option" => (quote!(NullAt < 0,), inner),
        [GenericArgument::Type(inner)] if name == "Vec" && !is_byte(inner) => {
            (quote!(Array<), inner)
        }
        [_, GenericArgument::Type(inner), ..] if name == "HashMap" || name == "BTreeMap" => {
            (quote!(Map<), inner)
        }
        _ => return core(ty),
    };
    at_core(inner, core).map(|inner| quote!(__avro::adapter::#outer #inner>))
}

/// The adapter by which a `Cow` of text or bytes borrows, unless it has to live for ever.
fn borrower(ty: &Type) -> Option<TokenStream> {
    at_core(ty, &|core| {
        let (name, arguments) = parts(core)?;
        let [GenericArgument::Lifetime(lifetime), GenericArgument::Type(content)] = arguments[..]
        else {
            return None;
        };
        let is_borrowable = match content {
            Type::Slice(slice) => is_byte(&slice.elem),
            other => parts(other)?.0 == "str",
        };
        (name == "Cow" && is_borrowable && lifetime.ident != "static")
            .then(|| quote!(__avro::adapter::Borrowed))
    })
}
