//! Reads `#[avro(...)]` and doc comments.

use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::{Attribute, Expr, ExprLit, Lit, LitStr, Meta, Result, Type};

#[derive(Default)]
pub(crate) struct TypeAttributes {
    pub(crate) name: Option<LitStr>,
    pub(crate) namespace: Option<LitStr>,
    /// The type's own part of the schema that it was generated from.
    pub(crate) definition: Option<LitStr>,
    /// The generated type whose schema a view shares.
    pub(crate) view_of: Option<Type>,
    pub(crate) symbols: Option<syn::Path>,
}

impl TypeAttributes {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut found = Self::default();
        each(attributes, |key, meta| match key {
            "name" => set(&mut found.name, meta),
            "namespace" => set(&mut found.namespace, meta),
            "definition" => set(&mut found.definition, meta),
            "view_of" => set(&mut found.view_of, meta),
            "symbols" => {
                found.symbols = Some(meta.path.clone());
                Ok(())
            }
            _ => Err(meta.error("a type takes `name`, `namespace` and `symbols`")),
        })?;
        Ok(found)
    }
}

/// The attributes of a field or variant.
#[derive(Default)]
pub(crate) struct MemberAttributes {
    pub(crate) rename: Option<LitStr>,
    pub(crate) with: Option<Type>,
}

impl MemberAttributes {
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut found = Self::default();
        each(attributes, |key, meta| match key {
            "rename" => set(&mut found.rename, meta),
            "with" => set(&mut found.with, meta),
            _ => Err(meta.error("a field or variant takes `rename` and `with`")),
        })?;
        Ok(found)
    }
}

fn each(
    attributes: &[Attribute],
    mut read: impl FnMut(&str, &ParseNestedMeta<'_>) -> Result<()>,
) -> Result<()> {
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("avro")) {
        attribute.parse_nested_meta(|meta| read(&meta.path.require_ident()?.to_string(), &meta))?;
    }
    Ok(())
}

fn set<T: Parse>(slot: &mut Option<T>, meta: &ParseNestedMeta<'_>) -> Result<()> {
    if slot.is_some() {
        return Err(meta.error("this attribute is given twice"));
    }
    *slot = Some(meta.value()?.parse()?);
    Ok(())
}

pub(crate) fn doc(attributes: &[Attribute]) -> Option<String> {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    });
    let lines: Vec<_> =
        lines.map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned()).collect();
    Some(lines.join("\n").trim().to_owned()).filter(|doc| !doc.is_empty())
}
