//! Reads `#[serde(...)]`. An attribute that changes data is honoured or refused, never passed over:
//! a field that serde masks must not be written in the clear.

use proc_macro2::Span;
use syn::meta::ParseNestedMeta;
use syn::spanned::Spanned;
use syn::{Attribute, Error, ExprPath, LitStr, Result, Token};

use crate::attributes::{Attributes, pass_over, value};

/// These choose how a format spells a value, or how serde's own code is generated.
const HARMLESS: &str = "tag content untagged bound borrow crate expecting deny_unknown_fields \
    remote getter field_identifier variant_identifier";
/// Modules for `with` that only say that bytes are bytes.
const BYTE_MODULES: [&str; 3] =
    ["serde_bytes::", "apache_avro::serde::", "apache_avro::serde_avro_"];
/// Tests for `skip_serializing_if` that leave out only an empty value, which Avro writes as such.
const EMPTY_TESTS: [&str; 6] = ["is_none", "is_empty", "is_default", "is_zero", "is_false", "not"];

/// Where serde gets a value that the data lacks.
pub(crate) enum SerdeDefault {
    Trait,
    Function(ExprPath),
}

/// What `#[serde(...)]` says besides names.
#[derive(Default)]
pub(crate) struct Serde {
    pub(crate) default: Option<SerdeDefault>,
    /// The place of `other`, which marks the variant that unknown ones read as.
    pub(crate) other: Option<Span>,
    /// The place of a name that serde reads but does not write.
    pub(crate) alias: Option<Span>,
}

/// Whose names count.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Naming {
    Serde,
    SchemaFile,
}

/// An error on an attribute that the derive cannot honour. `remedy` is what to write for its effect.
pub(crate) fn refusal(span: Span, key: &str, remedy: &str) -> Error {
    let message = format!(
        "Avro cannot honour serde's `{key}`: {remedy}, or add `#[avro(as_is)]` to do without it"
    );
    Error::new(span, message)
}

impl Attributes {
    /// Fills in from `#[serde(...)]` what `#[avro(...)]` has left open.
    pub(crate) fn or_serde(mut self, attributes: &[Attribute], naming: Naming) -> Result<Self> {
        let (mut skips, mut refusals) = (Vec::new(), Vec::new());
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("serde")) {
            attribute.parse_nested_meta(|meta| {
                let (key, span) = (meta.path.require_ident()?.to_string(), meta.path.span());
                let remedy = match &*key {
                    "rename" | "rename_all" | "rename_all_fields" | "alias" | "transparent" => {
                        match naming {
                            Naming::Serde => self.read_name(&key, &meta)?,
                            Naming::SchemaFile => pass_over(&meta).map(|()| None)?,
                        }
                    }
                    "skip" | "skip_serializing" | "skip_deserializing" => {
                        skips.push((key.clone(), span));
                        None
                    }
                    _ => self.read_effect(&key, &meta)?,
                };
                refusals.extend(remedy.map(|remedy| refusal(span, &key, remedy)));
                Ok(())
            })?;
        }
        let is_left_out = skips.len() > 1 || skips.iter().any(|(key, _)| key == "skip");
        if is_left_out && naming == Naming::Serde && !self.is_as_is {
            self.is_skipped = true;
        }
        let remedy = "remove it, or give a field `#[avro(skip)]` to leave it out both ways";
        let one_way = skips.first().map(|(key, span)| refusal(*span, key, remedy));
        // An adapter says how a value is written, and not whether it is.
        let has_adapter = self.with.is_some() || self.logical_type.is_some();
        match one_way.or(refusals.into_iter().next().filter(|_| !has_adapter)) {
            Some(error) if !self.is_skipped && !self.is_as_is => Err(error),
            _ => Ok(self),
        }
    }

    /// Gives the remedy, if the attribute cannot be honoured.
    fn read_name(&mut self, key: &str, meta: &ParseNestedMeta<'_>) -> Result<Option<&'static str>> {
        if key == "transparent" {
            self.is_transparent = true;
            return Ok(None);
        }
        let [written, read] = written_and_read(meta)?;
        let only_read =
            read.filter(|read| Some(read.value()) != written.as_ref().map(LitStr::value));
        let alias = match key {
            "alias" => written,
            "rename" if self.name.is_none() => {
                self.name = written;
                only_read
            }
            "rename_all" if self.rename_all.is_some() => None,
            "rename_all" | "rename_all_fields" if only_read.is_some() && !self.is_as_is => {
                return Ok(Some("give one rule for both directions"));
            }
            "rename_all" => {
                self.rename_all = written;
                None
            }
            "rename_all_fields" => {
                self.rename_all_fields = written;
                None
            }
            _ => None,
        };
        self.serde.alias = self.serde.alias.or(alias.as_ref().map(LitStr::span));
        self.aliases.extend(alias);
        Ok(None)
    }

    /// The same for an attribute that is not about names or skipping.
    fn read_effect(
        &mut self,
        key: &str,
        meta: &ParseNestedMeta<'_>,
    ) -> Result<Option<&'static str>> {
        let path: Option<LitStr> = match key {
            _ if HARMLESS.split(' ').any(|harmless| harmless == key) => {
                return pass_over(meta).map(|()| None);
            }
            _ if meta.input.peek(Token![=]) => value(meta)?,
            _ => pass_over(meta).map(|()| None)?,
        };
        let text = path.as_ref().map(LitStr::value).unwrap_or_default();
        Ok(match key {
            "default" => {
                let function = path.map(|path| path.parse()).transpose()?;
                self.serde.default =
                    Some(function.map_or(SerdeDefault::Trait, SerdeDefault::Function));
                None
            }
            "other" => {
                self.serde.other = Some(meta.path.span());
                None
            }
            "with" | "serialize_with" | "deserialize_with" => {
                let path = format!("{}::", text.trim_prefix("::"));
                let is_for_bytes = BYTE_MODULES.iter().any(|module| path.starts_with(module));
                (!is_for_bytes).then_some("do the same in an adapter with `#[avro(with = ...)]`")
            }
            "skip_serializing_if" => {
                let is_empty_test =
                    EMPTY_TESTS.contains(&text.rsplit("::").next().unwrap_or_default());
                (!is_empty_test).then_some("write a null in an adapter with `#[avro(with = ...)]`")
            }
            "from" | "try_from" | "into" => Some(
                "derive `AvroSchema` for the other type, implement `adapter::Convert` for this one, \
                 and give fields of this type `#[avro(with = As<Other>)]`",
            ),
            "flatten" => Some("list the fields in this struct"),
            _ => Some("remove it"),
        })
    }
}

/// Reads serde's `= "name"` or `(serialize = "name", deserialize = "name")`.
fn written_and_read(meta: &ParseNestedMeta<'_>) -> Result<[Option<LitStr>; 2]> {
    if meta.input.peek(Token![=]) {
        return value(meta).map(|name| [name.clone(), name]);
    }
    let mut names = [None, None];
    meta.parse_nested_meta(|side| {
        names[usize::from(!side.path.is_ident("serialize"))] = value(&side)?;
        Ok(())
    })?;
    Ok(names)
}
