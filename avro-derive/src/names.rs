//! Avro names, from Rust's or from attributes.

use std::collections::HashSet;

use avro_idl::Name;
use proc_macro2::Span;
use syn::{Error, LitStr, Result};

use crate::attributes::Attributes;

const RULES: [&str; 6] =
    ["lowercase", "UPPERCASE", "camelCase", "PascalCase", "snake_case", "SCREAMING_SNAKE_CASE"];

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
    /// The rules are serde's, which take a field to be in snake case and a variant in Pascal case.
    pub(crate) fn of_fields(rule: Option<&LitStr>) -> Result<Self> {
        let same = str::to_owned;
        Self::new(
            rule,
            [
                same,
                str::to_uppercase,
                |name| lower_first(&pascal(name)),
                pascal,
                same,
                str::to_uppercase,
            ],
        )
    }

    pub(crate) fn of_variants(rule: Option<&LitStr>) -> Result<Self> {
        Self::new(
            rule,
            [str::to_lowercase, str::to_uppercase, lower_first, str::to_owned, snake, |name| {
                snake(name).to_uppercase()
            }],
        )
    }

    fn new(rule: Option<&LitStr>, spellings: [fn(&str) -> String; RULES.len()]) -> Result<Self> {
        let spell = match rule.map(|rule| RULES.iter().position(|known| rule.value() == *known)) {
            None => str::to_owned,
            Some(Some(index)) => spellings[index],
            Some(None) => {
                return Err(Error::new_spanned(
                    rule,
                    format!("an Avro name can be in {}", RULES.join(", ")),
                ));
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

fn pascal(name: &str) -> String {
    let capitalized = |word: &str| {
        word.chars()
            .enumerate()
            .map(|(index, c)| if index == 0 { c.to_ascii_uppercase() } else { c })
            .collect::<String>()
    };
    name.split('_').map(capitalized).collect()
}

fn lower_first(name: &str) -> String {
    name.chars()
        .enumerate()
        .map(|(index, c)| if index == 0 { c.to_ascii_lowercase() } else { c })
        .collect()
}

/// Each capital starts a word, even in an acronym.
fn snake(name: &str) -> String {
    let spaced = |(index, c): (usize, char)| {
        (index > 0 && c.is_uppercase()).then_some('_').into_iter().chain([c.to_ascii_lowercase()])
    };
    name.chars().enumerate().flat_map(spaced).collect()
}
