//! Clippy's complaints about shapes and names that the schema chose.
//!
//! An `allow` breaks under a user's `forbid`, so each goes only on an item that needs it, and none
//! is ever needed for a lint of rustc's or rustdoc's.

use std::collections::HashSet;

use avro_idl::DefaultValue;
use heck::ToSnakeCase;
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::types::word;
use crate::plan::{Field, Item, Method, Service, Ty};

/// A lint's name, and whether it would fire.
pub(super) type Lint = (&'static str, bool);

pub(super) fn allow(lints: &[Lint]) -> TokenStream {
    let names: Vec<_> = lints.iter().filter(|lint| lint.1).map(|lint| word(lint.0)).collect();
    if names.is_empty() { TokenStream::new() } else { quote!(#[allow(#(clippy::#names),*)]) }
}

pub(super) fn is_acronym(ident: &Ident) -> bool {
    let name = ident.to_string();
    name.len() > 2 && name.chars().all(|c| c.is_ascii_uppercase())
}

pub(super) fn type_complexity<'a>(mut types: impl Iterator<Item = &'a Ty>) -> Lint {
    ("type_complexity", types.any(|ty| ty.layers().count() > 4))
}

pub(super) fn of_variants(owner: &Ident, variants: &[&Ident]) -> [Lint; 2] {
    let owner_name = owner.to_string();
    let names: Vec<_> = variants.iter().map(|variant| variant.to_string()).collect();
    let repeats_owner =
        names.iter().any(|name| name.starts_with(&owner_name) || name.ends_with(&owner_name));
    let all_share = |end: fn(&str) -> Option<&str>| {
        let word = |name: &String| {
            end(&name.to_snake_case()).map(|word| word.trim_matches(char::is_numeric).to_owned())
        };
        names.array_windows().all(|[a, b]| word(a) == word(b))
    };
    let repeats = || {
        repeats_owner
            || all_share(|name| name.split('_').next())
            || all_share(|name| name.rsplit('_').next())
    };
    [
        ("enum_variant_names", names.len() > 2 && repeats()),
        (
            "upper_case_acronyms",
            !is_acronym(owner) && variants.iter().any(|variant| is_acronym(variant)),
        ),
    ]
}

/// `receivers` is 1 for a method and 0 for a constructor.
pub(super) fn of_parameters(fields: &[&Field<'_>], receivers: usize) -> [Lint; 5] {
    let names: HashSet<_> = fields.iter().map(|field| field.parameter.to_string()).collect();
    let any = |test: &dyn Fn(&str) -> bool| names.iter().any(|name| test(name));
    [
        ("too_many_arguments", fields.len() + receivers > 7),
        ("disallowed_names", any(&|name| matches!(name, "foo" | "baz" | "quux"))),
        (
            "just_underscores_and_digits",
            any(&|name| name.chars().all(|c| c == '_' || c.is_ascii_digit())),
        ),
        (
            "duplicate_underscore_argument",
            any(&|name| name.strip_prefix('_').is_some_and(|bare| names.contains(bare))),
        ),
        type_complexity(fields.iter().map(|field| &field.ty)),
    ]
}

pub(super) fn of_method(method: &Method<'_>, items: &[Item<'_>]) -> Vec<Lint> {
    let name = method.ident.to_string();
    let mut lints = of_parameters(&method.parameters.iter().collect::<Vec<_>>(), 1).to_vec();
    let has_complex_result = method.response.layers().count() > 2;
    lints
        .iter_mut()
        .filter(|lint| lint.0 == "type_complexity")
        .for_each(|lint| lint.1 |= has_complex_result);
    let converts = name.starts_with("from_") || name.starts_with("into_") || name.ends_with("_mut");
    lints.extend([
        ("new_ret_no_self", name == "new"),
        ("wrong_self_convention", name == "new" || converts),
        ("result_large_err", method.error.size(items) >= 120),
    ]);
    lints
}

pub(super) fn len_without_is_empty(service: &Service<'_>) -> Lint {
    ("len_without_is_empty", service.methods.iter().any(|method| method.ident == "len"))
}

/// Clippy takes numbers such as 3.14 for rough copies of the constants, all of which are in this range.
pub(super) fn approx_constant<'a>(defaults: impl Iterator<Item = &'a DefaultValue>) -> Lint {
    let is_suspect =
        |number: f64, text: String| (0.3..6.3).contains(&number.abs()) && text.len() > 3;
    let mut pending: Vec<_> = defaults.collect();
    let mut found = false;
    while let Some(value) = pending.pop() {
        match value {
            DefaultValue::Float(number) => {
                found |= is_suspect((*number).into(), number.abs().to_string())
            }
            DefaultValue::Double(number) => found |= is_suspect(*number, number.abs().to_string()),
            DefaultValue::Array(values) | DefaultValue::Record(values) => pending.extend(values),
            DefaultValue::Map(entries) => pending.extend(entries.iter().map(|entry| &entry.1)),
            DefaultValue::Union(_, value) => pending.push(value),
            _ => {}
        }
    }
    ("approx_constant", found)
}
