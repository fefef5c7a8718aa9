//! Avro names, from Rust's or from attributes.

use std::collections::HashSet;

use avro_idl::Name;
use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Span;
use syn::{Error, LitStr, Result};

use crate::attributes::Attributes;

/// The name of a type whose Rust name is `own`.
pub(crate) fn full_name(
    own: (String, Span),
    given: Option<&LitStr>,
    namespace: Option<&LitStr>,
) -> Result<Name> {
    let (name, span) = given.map_or(own, |name| (name.value(), name.span()));
    name.split('.').try_for_each(|part| check(part, span))?;
    let space = namespace.map(LitStr::value).unwrap_or_default();
    if let Some(namespace) = namespace.filter(|_| !space.is_empty()) {
        space.split('.').try_for_each(|part| check(part, namespace.span()))?;
    }
    let name = Name::new(&name, &space);
    if ["null", "boolean", "int", "long", "float", "double", "bytes", "string"]
        .contains(&name.full())
    {
        return Err(Error::new(span, format!("`{name}` is the name of an Avro primitive")));
    }
    Ok(name)
}

fn check(name: &str, span: Span) -> Result<()> {
    let is_legal = name.starts_with(|c: char| !c.is_numeric())
        && name.chars().all(|c| c.is_alphanumeric() || c == '_');
    match is_legal {
        true => Ok(()),
        false => Err(Error::new(
            span,
            format!("`{name}` is not an Avro name: a letter or `_`, then letters, digits and `_`"),
        )),
    }
}

/// Hands out the names of one type's fields, symbols or records.
pub(crate) struct Names {
    taken: HashSet<String>,
    spell: fn(&str) -> String,
}

impl Names {
    pub(crate) fn new(rule: Option<&LitStr>) -> Result<Self> {
        let spell: fn(&str) -> String = match rule.map(LitStr::value).as_deref() {
            None => str::to_owned,
            Some("lowercase") => str::to_lowercase,
            Some("UPPERCASE") => str::to_uppercase,
            Some("camelCase") => |name| words(name).to_lower_camel_case(),
            Some("PascalCase") => |name| words(name).to_upper_camel_case(),
            Some("snake_case") => |name| words(name).to_snake_case(),
            Some("SCREAMING_SNAKE_CASE") => |name| words(name).to_shouty_snake_case(),
            Some(_) => {
                let known = "lowercase, UPPERCASE, camelCase, PascalCase, snake_case or SCREAMING_SNAKE_CASE";
                return Err(Error::new_spanned(rule, format!("an Avro name can be in {known}")));
            }
        };
        Ok(Self { taken: HashSet::new(), spell })
    }

    pub(crate) fn take(
        &mut self,
        (own, span): (String, Span),
        given: &Attributes,
    ) -> Result<(String, Span)> {
        let (name, span) = given
            .name
            .as_ref()
            .map_or(((self.spell)(&own), span), |name| (name.value(), name.span()));
        check(&name, span)?;
        match self.taken.insert(name.clone()) {
            true => Ok((name, span)),
            false => Err(Error::new(span, format!("the Avro name `{name}` is used twice"))),
        }
    }
}

/// As in serde, each capital starts a word, even in an acronym.
fn words(name: &str) -> String {
    name.chars().flat_map(|c| c.is_uppercase().then_some('_').into_iter().chain([c])).collect()
}
