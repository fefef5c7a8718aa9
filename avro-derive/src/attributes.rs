//! Reads `#[avro(...)]` and doc comments.

use avro_idl::{Json, JsonValue};
use proc_macro2::{Span, TokenStream, TokenTree};
use syn::meta::ParseNestedMeta;
use syn::parse::Parse;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, ExprLit, Lit, LitInt, LitStr, Meta, Path, Result, Token, Type};

use crate::serde::Serde;

/// What attributes stand on, with the keys that users may give there between spaces.
#[derive(Clone, Copy)]
pub(crate) struct Place(&'static str, &'static str);

impl Place {
    pub(crate) const RECORD: Self = Self(
        "a struct",
        "name rename namespace alias doc property rename_all transparent schema crate",
    );
    pub(crate) const FIXED: Self = Self(
        "a fixed",
        "name rename namespace alias doc property logical_type precision scale schema crate",
    );
    pub(crate) const BYTES: Self = Self("the array of a fixed", "as_is");
    pub(crate) const NEWTYPE: Self =
        Self("a newtype has the schema of its content, so it", "transparent crate");
    pub(crate) const ENUM: Self =
        Self("an enum", "name rename namespace alias doc property rename_all symbols schema crate");
    pub(crate) const UNION: Self =
        Self("an Avro union has no name, so this enum", "namespace rename_all crate");
    pub(crate) const FIELD: Self =
        Self("a field", "rename alias doc default property skip with logical_type precision scale");
    pub(crate) const SYMBOL: Self = Self("a symbol", "rename default");
    pub(crate) const CONTENT: Self =
        Self("a lone value has the name of its type, so it", "with logical_type precision scale");
    pub(crate) const VARIANT: Self =
        Self("a variant that is a record", "rename alias doc property rename_all");
    pub(crate) const BOUND: Self =
        Self("the schema file says the rest, so this type", "schema name symbols crate");
    pub(crate) const BOUND_MEMBER: Self =
        Self("the schema file says the rest, so this", "rename skip with");
}

pub(crate) enum DefaultGiven {
    /// A bare `default`, on an enum's symbol.
    Marker,
    /// `default = false`: not even the null of an `Option`.
    Off,
    Value(Json),
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) name: Option<LitStr>,
    pub(crate) namespace: Option<LitStr>,
    pub(crate) rename_all: Option<LitStr>,
    pub(crate) rename_all_fields: Option<LitStr>,
    pub(crate) aliases: Vec<LitStr>,
    pub(crate) doc: Option<String>,
    pub(crate) default: Option<(DefaultGiven, Span)>,
    pub(crate) properties: Vec<(LitStr, Json)>,
    pub(crate) with: Option<Type>,
    pub(crate) logical_type: Option<LitStr>,
    pub(crate) precision: Option<LitInt>,
    pub(crate) scale: Option<LitInt>,
    pub(crate) schema: Option<LitStr>,
    pub(crate) runtime: Option<Path>,
    /// A generated type's own part of its schema.
    pub(crate) definition: Option<LitStr>,
    /// The generated type whose schema a view shares.
    pub(crate) view_of: Option<Type>,
    pub(crate) is_skipped: bool,
    pub(crate) is_transparent: bool,
    pub(crate) wants_symbols: bool,
    /// Whether serde's attributes that would change the data are meant for other formats only.
    pub(crate) is_as_is: bool,
    pub(crate) serde: Serde,
    keys: Vec<syn::Ident>,
}

impl Attributes {
    /// Reads those of `avro`. [`check`](Self::check) says whether they belong.
    pub(crate) fn parse(attributes: &[Attribute]) -> Result<Self> {
        let mut found = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("avro")) {
            attribute.parse_nested_meta(|meta| found.read(&meta))?;
        }
        if found.definition.is_none() {
            found.doc = found.doc.take().or_else(|| doc_comment(attributes));
        }
        Ok(found)
    }

    fn read(&mut self, meta: &ParseNestedMeta<'_>) -> Result<()> {
        let key = meta.path.require_ident()?;
        if self.keys.contains(key) && key != "alias" && key != "property" {
            return Err(meta.error("this attribute is given twice"));
        }
        self.keys.push(key.clone());
        match &*key.to_string() {
            "name" | "rename" if self.name.is_some() => {
                return Err(meta.error("the name is given twice"));
            }
            "name" | "rename" => self.name = value(meta)?,
            "namespace" => self.namespace = value(meta)?,
            "rename_all" => self.rename_all = value(meta)?,
            "alias" => self.aliases.extend(value(meta)?),
            "doc" => self.doc = value(meta)?.map(|doc: LitStr| doc.value()),
            "default" => self.default = Some(default(meta)?),
            "property" => property(meta, &mut self.properties)?,
            "with" => self.with = value(meta)?,
            "logical_type" => self.logical_type = value(meta)?,
            "precision" => self.precision = value(meta)?,
            "scale" => self.scale = value(meta)?,
            "schema" => self.schema = value(meta)?,
            "crate" if meta.input.peek2(LitStr) => {
                self.runtime = Some(meta.value()?.parse::<LitStr>()?.parse()?)
            }
            "crate" => self.runtime = value(meta)?,
            "definition" => self.definition = value(meta)?,
            "view_of" => self.view_of = value(meta)?,
            "skip" => self.is_skipped = true,
            "transparent" => self.is_transparent = true,
            "as_is" => self.is_as_is = true,
            "symbols" => self.wants_symbols = true,
            _ => pass_over(meta)?,
        }
        Ok(())
    }

    pub(crate) fn check(&self, Place(what, known): Place) -> Result<()> {
        let is_known = |key: &&syn::Ident| {
            known.split(' ').chain(["as_is", "definition", "view_of"]).any(|known| *key == known)
        };
        match self.keys.iter().find(|key| !is_known(key)) {
            Some(key) => Err(Error::new(
                key.span(),
                format!("{what} takes only `{}`", known.replace(' ', "`, `")),
            )),
            None => Ok(()),
        }
    }
}

/// Reads `("key" = "JSON")`.
fn property(meta: &ParseNestedMeta<'_>, all: &mut Vec<(LitStr, Json)>) -> Result<()> {
    const RESERVED: &str = "type name namespace doc aliases fields symbols size default order";
    let content;
    syn::parenthesized!(content in meta.input);
    let (key, _): (LitStr, Token![=]) = (content.parse()?, content.parse()?);
    if RESERVED.split(' ').any(|known| known == key.value())
        || all.iter().any(|known| known.0.value() == key.value())
    {
        return Err(Error::new(key.span(), "this key is Avro's own, or is given twice"));
    }
    all.push((key, json(&content.parse()?)?));
    Ok(())
}

pub(crate) fn value<T: Parse>(meta: &ParseNestedMeta<'_>) -> Result<Option<T>> {
    meta.value()?.parse().map(Some)
}

pub(crate) fn pass_over(meta: &ParseNestedMeta<'_>) -> Result<()> {
    while !meta.input.is_empty() && !meta.input.peek(Token![,]) {
        meta.input.parse::<TokenTree>()?;
    }
    Ok(())
}

fn default(meta: &ParseNestedMeta<'_>) -> Result<(DefaultGiven, Span)> {
    match meta.input.peek(Token![=]).then(|| value(meta)).transpose()?.flatten() {
        None => Ok((DefaultGiven::Marker, meta.path.span())),
        Some(Lit::Bool(flag)) if !flag.value => Ok((DefaultGiven::Off, flag.span)),
        Some(literal) => Ok((DefaultGiven::Value(json(&literal)?), literal.span())),
    }
}

/// A string of JSON, or a bare number or boolean.
fn json(literal: &Lit) -> Result<Json> {
    let text = match literal {
        Lit::Str(text) => text.value(),
        Lit::Int(number) => number.base10_digits().into(),
        Lit::Float(number) => number.base10_digits().into(),
        Lit::Bool(flag) => return Ok(JsonValue::Bool(flag.value).into()),
        _ => String::new(),
    };
    text.parse().map_err(|_| {
        Error::new(
            literal.span(),
            r##"this is not JSON; text needs quotes of its own, as in r#""text""#"##,
        )
    })
}

fn doc_comment(attributes: &[Attribute]) -> Option<String> {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        },
        _ => None,
    });
    let tidy = |line: &str, is_block: bool| {
        let line = line.trim_start().strip_prefix('*').filter(|_| is_block).unwrap_or(line);
        line.trim_prefix(' ').to_owned()
    };
    let each = |text: String| {
        text.split('\n').map(|line| tidy(line, text.contains('\n'))).collect::<Vec<_>>()
    };
    let lines: Vec<_> = lines.flat_map(each).collect();
    Some(lines.join("\n").trim().to_owned()).filter(|doc| !doc.is_empty())
}

/// The path of the runtime, even if other attributes are at fault.
pub(crate) fn runtime(attributes: &[Attribute]) -> TokenStream {
    match Attributes::parse(attributes).ok().and_then(|given| given.runtime) {
        Some(path) => quote::quote!(#path),
        None => quote::quote!(::avro_runtime),
    }
}
