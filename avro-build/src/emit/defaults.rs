//! Defaults, as Rust expressions.

use avro_idl::{DefaultValue, Finding, LogicalType};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};

use super::{Emitter, types};
use crate::options::tokens;
use crate::plan::{Field, ItemId, ItemKind, Ty};

impl Emitter<'_> {
    /// Whether the schema's default is what `Default` gives for the field's type.
    pub(super) fn is_rusts_own(self, field: &Field<'_>) -> bool {
        use DefaultValue::*;
        match (&field.default, &field.ty) {
            (Some(Union(_, content)), _) => **content == Null,
            (Some(value @ Record(_)), Ty::Item(id)) => self.is_all_defaults(*id, value),
            (None, _) | (_, Ty::Logical(_) | Ty::Converted(..)) => false,
            (Some(value), _) => {
                let zeros = [Null, Boolean(false), Int(0), Long(0), Float(0.0), Double(0.0)];
                let empties =
                    [Bytes(Vec::new()), String("".into()), Array(Vec::new()), Map(Vec::new())];
                zeros.contains(value) || empties.contains(value)
            }
        }
    }

    /// Whether this is a record in which every field has its own default.
    fn is_all_defaults(self, id: ItemId, value: &DefaultValue) -> bool {
        match (&self.plan.items[id].kind, value) {
            (ItemKind::Record(_, fields), DefaultValue::Record(values)) => fields
                .iter()
                .zip(values)
                .all(|(field, value)| field.default.as_ref() == Some(value)),
            _ => false,
        }
    }

    /// The expression for a field's default, if it has one.
    pub(super) fn default(self, field: &Field<'_>) -> Option<TokenStream> {
        let place = field.source.default.as_ref()?.span;
        Some(Self { default_place: Some(place), ..self }.value(field.default.as_ref()?, &field.ty))
    }

    /// Only the compiler knows the range of a type that an option names, so it gets a constant that
    /// fails with the default's place in the schema.
    fn range_check(
        self,
        logical: LogicalType,
        rust: &str,
        value: &DefaultValue,
    ) -> Option<TokenStream> {
        let literal = match value {
            DefaultValue::Int(_) | DefaultValue::Long(_) => {
                let number = primitive(value);
                quote!(Integer(#number))
            }
            DefaultValue::Bytes(bytes) if logical != LogicalType::BigDecimal => {
                let (text, length) =
                    (String::from_iter(bytes.iter().copied().map(char::from)), bytes.len());
                let text: TokenStream = format!("\"{}\"", text.escape_unicode()).parse().ok()?;
                quote!(Text(#text, ::core::option::Option::Some(#length)))
            }
            _ => return None,
        };
        let cause = format!("`{rust}` cannot hold this default");
        let help = format!("change the default, or choose another type for {}", logical.keyword());
        let message = self.plan.set.describe(&Finding::new(self.default_place, cause, &help));
        let (wire, rust, private) =
            (types::logical_type(logical), tokens(rust), quote!(::avro_runtime::__private));
        Some(quote! {
            const _: () = ::core::assert!(#private::holds::<#wire, #rust>(&#private::Literal::#literal), "{}", #message);
        })
    }

    /// Those for all the parts of a value.
    fn range_checks(self, value: &DefaultValue, ty: &Ty) -> TokenStream {
        use DefaultValue::{Array, Map, Record, Union};
        match (ty, value) {
            (Ty::Converted(logical, rust), _) => {
                self.range_check(*logical, rust, value).unwrap_or_default()
            }
            (Ty::Option(null, content), Union(branch, inner)) => match &**content {
                _ if *branch == *null as usize => TokenStream::new(),
                Ty::Item(id) if self.plan.items[*id].definition().is_none() => {
                    let branch = branch - usize::from(*branch > *null as usize);
                    self.range_checks(&Union(branch, inner.clone()), content)
                }
                _ => self.range_checks(inner, content),
            },
            (Ty::Vec(item), Array(items)) => {
                items.iter().map(|it| self.range_checks(it, item)).collect()
            }
            (Ty::Map(item), Map(entries)) => {
                entries.iter().map(|it| self.range_checks(&it.1, item)).collect()
            }
            (Ty::Item(id) | Ty::Boxed(id), _) => match (&self.plan.items[*id].kind, value) {
                (ItemKind::Record(_, fields), Record(values)) => fields
                    .iter()
                    .zip(values)
                    .map(|(field, it)| self.range_checks(it, &field.ty))
                    .collect(),
                (ItemKind::Union(union), Union(index, inner)) => {
                    self.range_checks(inner, &union.variants[*index].ty)
                }
                _ => TokenStream::new(),
            },
            _ => TokenStream::new(),
        }
    }

    fn value(self, value: &DefaultValue, ty: &Ty) -> TokenStream {
        match (ty, value) {
            (Ty::Option(null, content), DefaultValue::Union(branch, value)) => {
                let content = match (&**content, branch.cmp(&(*null as usize))) {
                    (_, std::cmp::Ordering::Equal) => return quote!(::core::option::Option::None),
                    (Ty::Item(id), side) if self.plan.items[*id].definition().is_none() => self
                        .item_value(
                            *id,
                            &DefaultValue::Union(branch - usize::from(side.is_gt()), value.clone()),
                        ),
                    _ => self.value(value, content),
                };
                quote!(::core::option::Option::Some(#content))
            }
            (Ty::Vec(item), DefaultValue::Array(items)) => collection(
                quote!(::std::vec::Vec),
                items.iter().map(|value| self.value(value, item)),
            ),
            (Ty::Map(item), DefaultValue::Map(entries)) => {
                let entries = entries.iter().map(|(key, value)| {
                    let (key, value) = (self.string(key), self.value(value, item));
                    quote!((#key, #value))
                });
                collection(self.map_type(), entries)
            }
            (Ty::Item(id), _) => self.item_value(*id, value),
            (Ty::Boxed(id), _) if self.is_all_defaults(*id, value) => {
                quote!(::std::boxed::Box::default())
            }
            (Ty::Boxed(id), _) => {
                let value = self.item_value(*id, value);
                quote!(::std::boxed::Box::new(#value))
            }
            (Ty::Logical(logical), _) => logical_value(*logical, value),
            (Ty::Converted(logical, rust), _) => {
                let (wire, check) =
                    (types::logical_type(*logical), self.range_check(*logical, rust, value));
                let value = logical_value(*logical, value);
                let value = quote!(::avro_runtime::__private::converted::<#wire, _>(#value));
                check.map_or(value.clone(), |check| quote!({ #check #value }))
            }
            (_, DefaultValue::String(text)) => self.string(text),
            (Ty::Bytes, _) if self.plan.options.bytes.is_some() => {
                let (ty, bytes) = (self.ty(ty), primitive(value));
                quote!(<#ty>::from(#bytes))
            }
            _ => primitive(value),
        }
    }

    fn string(self, text: &str) -> TokenStream {
        let ty = self.ty(&Ty::String);
        match self.plan.options.string {
            Some(_) => quote!(<#ty>::from(#text)),
            None if text.is_empty() => quote!(#ty::new()),
            None => quote!(#ty::from(#text)),
        }
    }

    fn item_value(self, id: ItemId, value: &DefaultValue) -> TokenStream {
        let (item, path) = (&self.plan.items[id], self.path(id));
        match (&item.kind, value) {
            _ if self.is_all_defaults(id, value) => {
                quote!(<#path as ::core::default::Default>::default())
            }
            // The other crate may have chosen other types for its fields.
            _ if item.external.is_some() => {
                let mut bytes = Vec::new();
                value.encode(&mut bytes);
                let bytes = Literal::byte_string(&bytes);
                let decoded = quote!(::avro_runtime::__private::decoded::<#path>(#bytes));
                let checks = self.range_checks(value, &Ty::Item(id));
                if checks.is_empty() { decoded } else { quote!({ #checks #decoded }) }
            }
            (ItemKind::Record(_, fields), DefaultValue::Record(values)) => {
                let idents = fields.iter().map(|field| &field.ident);
                let values =
                    fields.iter().zip(values).map(|(field, value)| self.value(value, &field.ty));
                quote!(#path { #(#idents: #values),* })
            }
            (ItemKind::Enum(_, variants), DefaultValue::Enum(index)) => {
                let variant = &variants[*index];
                quote!(#path::#variant)
            }
            (ItemKind::Union(union), DefaultValue::Union(index, value)) => {
                let variant = &union.variants[*index];
                let (ident, value) = (&variant.ident, self.value(value, &variant.ty));
                quote!(#path::#ident(#value))
            }
            _ => {
                let bytes = primitive(value);
                match item.is_boxed_fixed() {
                    true => quote!(#path(::avro_runtime::__private::boxed(#bytes))),
                    false => quote!(#path(*#bytes)),
                }
            }
        }
    }
}

fn collection(path: TokenStream, items: impl ExactSizeIterator<Item = TokenStream>) -> TokenStream {
    if items.len() == 0 { quote!(#path::new()) } else { quote!(#path::from([#(#items),*])) }
}

fn logical_value(logical: LogicalType, value: &DefaultValue) -> TokenStream {
    match value {
        DefaultValue::String(text) => quote!(::avro_runtime::__private::uuid(#text)),
        DefaultValue::Bytes(bytes) => {
            let bytes = Literal::byte_string(bytes);
            match logical {
                LogicalType::BigDecimal => quote!(::avro_runtime::__private::big_decimal(#bytes)),
                _ => quote!(::avro_runtime::logical::Decimal::from_be_bytes(#bytes)),
            }
        }
        _ => {
            let (path, number) = (types::logical_type(logical), primitive(value));
            quote!(#path(#number))
        }
    }
}

fn primitive(value: &DefaultValue) -> TokenStream {
    match value {
        DefaultValue::Boolean(value) => value.to_token_stream(),
        DefaultValue::Int(number) => Literal::i32_unsuffixed(*number).to_token_stream(),
        DefaultValue::Long(number) => Literal::i64_unsuffixed(*number).to_token_stream(),
        DefaultValue::Float(number) => float(&format!("{number:?}"), "f32"),
        DefaultValue::Double(number) => float(&format!("{number:?}"), "f64"),
        DefaultValue::Fixed(bytes) => Literal::byte_string(bytes).to_token_stream(),
        DefaultValue::Bytes(bytes) if bytes.is_empty() => quote!(::std::vec::Vec::new()),
        DefaultValue::Bytes(bytes) => {
            let bytes = Literal::byte_string(bytes);
            quote!(#bytes.to_vec())
        }
        _ => quote!(()),
    }
}

/// Takes a number as `Debug` prints it, which is the shortest text that reads back the same.
fn float(text: &str, ty: &str) -> TokenStream {
    let constant = match text {
        "NaN" => "NAN",
        "inf" => "INFINITY",
        "-inf" => "NEG_INFINITY",
        _ => return text.parse().expect("a finite number is a Rust literal"),
    };
    let (ty, constant) = (types::word(ty), types::word(constant));
    quote!(::core::primitive::#ty::#constant)
}
