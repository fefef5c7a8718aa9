//! The choices that shape generated code.

use std::collections::BTreeMap;

use avro_idl::{LogicalType, SchemaSet};
use proc_macro2::TokenStream;
use syn::parse::{Parse, Parser};

use crate::{Config, Error};

/// Rust stays text here, since tokens cannot pass between threads.
#[derive(Clone, Debug, Default)]
pub(crate) struct Options {
    pub(crate) views: bool,
    pub(crate) serde: bool,
    pub(crate) string: Option<String>,
    pub(crate) bytes: Option<String>,
    pub(crate) map: Option<String>,
    /// By the logical type's name.
    pub(crate) logical: BTreeMap<String, String>,
    pub(crate) union_names: BTreeMap<String, String>,
    pub(crate) externs: BTreeMap<String, String>,
    /// Each with the Avro path that it applies to.
    pub(crate) derives: Vec<(String, String)>,
    pub(crate) type_attributes: Vec<(String, String)>,
    pub(crate) field_attributes: Vec<(String, String)>,
}

/// Options that take a `path` apply to the full name or namespace that it is, or to all for `"."`.
/// Rust types are given by paths that hold from any module, such as `::chrono::NaiveDate`.
///
/// ```no_run
/// avro_build::Config::new()
///     .serde(true)
///     .derive("shop.orders", "PartialOrd")
///     .map_type("::std::collections::BTreeMap")
///     .logical_type("timestamp-millis", "::chrono::DateTime<::chrono::Utc>")
///     .union_name("shop.Order.payment", "Payment")
///     .compile(["schemas"])?;
/// # Ok::<(), avro_build::Error>(())
/// ```
impl Config {
    /// Also generates a `NameRef<'a>` for each record and union, which borrows its strings and
    /// bytes from the encoded data and so decodes faster. Off by default.
    pub fn views(mut self, views: bool) -> Self {
        self.options.views = views;
        self
    }

    /// Also derives `Serialize` and `Deserialize`, with Avro's names and defaults. It needs the
    /// feature `serde` of avro-runtime.
    pub fn serde(mut self, serde: bool) -> Self {
        self.options.serde = serde;
        self
    }

    /// Derives one more trait for the types at `path`, and for the unions in their fields.
    pub fn derive(mut self, path: &str, name: &str) -> Self {
        self.options.derives.push((path.into(), name.into()));
        self
    }

    /// Puts an attribute such as `#[non_exhaustive]` on the same types.
    pub fn type_attribute(mut self, path: &str, attribute: &str) -> Self {
        self.options.type_attributes.push((path.into(), attribute.into()));
        self
    }

    /// Puts an attribute on the fields at `path`, which may also be one field's: `shop.Order.id`.
    pub fn field_attribute(mut self, path: &str, attribute: &str) -> Self {
        self.options.field_attributes.push((path.into(), attribute.into()));
        self
    }

    /// Uses the type or module at `rust_path`, which another crate has generated from the same
    /// schemas, in place of generating the type or namespace `path`.
    pub fn extern_path(mut self, path: &str, rust_path: &str) -> Self {
        self.options.externs.insert(path.into(), rust_path.into());
        self
    }

    /// Names the enum for the union in a field, such as `shop.Order.payment`.
    pub fn union_name(mut self, field: &str, name: &str) -> Self {
        self.options.union_names.insert(field.into(), name.into());
        self
    }

    /// The type for strings and map keys, such as `::compact_str::CompactString` or `Box<str>`.
    pub fn string_type(mut self, rust_type: &str) -> Self {
        self.options.string = Some(rust_type.into());
        self
    }

    /// The type for bytes, such as `::bytes::Bytes`.
    pub fn bytes_type(mut self, rust_type: &str) -> Self {
        self.options.bytes = Some(rust_type.into());
        self
    }

    /// The type for maps, without its arguments, such as `::std::collections::BTreeMap`.
    pub fn map_type(mut self, rust_type: &str) -> Self {
        self.options.map = Some(rust_type.into());
        self
    }

    /// The type for a logical type such as `date`. It has `avro_runtime::adapter::Convert`, as
    /// those of chrono, jiff, uuid, rust_decimal and bigdecimal do with their features.
    pub fn logical_type(mut self, logical_type: &str, rust_type: &str) -> Self {
        self.options.logical.insert(logical_type.into(), rust_type.into());
        self
    }
}

/// Whether the `path` of an option takes in this full name.
pub(crate) fn covers(path: &str, name: &str) -> bool {
    path == "."
        || name.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The Rust of the options that cover this full name.
pub(crate) fn covering(options: &[(String, String)], name: &str) -> Vec<TokenStream> {
    options.iter().filter(|(path, _)| covers(path, name)).map(|(_, text)| tokens(text)).collect()
}

pub(crate) fn tokens(checked: &str) -> TokenStream {
    checked.parse().expect("options are checked before they are used")
}

impl Options {
    /// A slip in an option would otherwise do nothing, or show only in the generated code.
    pub(crate) fn check(&self, set: &SchemaSet) -> Result<(), Error> {
        let types = [&self.string, &self.bytes, &self.map].into_iter().flatten();
        types
            .chain(self.logical.values())
            .try_for_each(|text| parses::<syn::Type>(text, "a type"))?;
        let traits = self.derives.iter().map(|option| &option.1);
        traits
            .chain(self.externs.values())
            .try_for_each(|text| parses::<syn::Path>(text, "a path"))?;
        self.union_names.values().try_for_each(|text| parses::<syn::Ident>(text, "a name"))?;
        for (_, text) in self.type_attributes.iter().chain(&self.field_attributes) {
            syn::Attribute::parse_outer
                .parse_str(text)
                .map_err(|_| not_rust(text, "an attribute"))?;
        }
        let is_unknown = |name: &&String| {
            LogicalType::from_keyword(name).is_none_or(|it| it == LogicalType::Duration)
        };
        if let Some(name) = self.logical.keys().find(is_unknown) {
            return Err(Error::new(format_args!(
                "`{name}` is not a logical type that can be given a Rust type"
            )));
        }

        let definitions = || set.definitions().iter();
        let has_type = |path: &&String| definitions().any(|one| covers(path, one.name.full()));
        let fields = || {
            definitions().flat_map(|one| {
                one.fields().iter().map(|field| (format!("{}.{}", one.name, field.name), field))
            })
        };
        let has_field = |path: &&String| fields().any(|(name, _)| covers(path, &name));
        let is_enum = |ty: &avro_idl::Type| matches!(&ty.kind, avro_idl::TypeKind::Union(all) if all.len() != 2 || all.iter().all(|it| it.kind.label() != "null"));
        let has_union = |path: &&String| {
            fields().any(|(name, field)| name == **path && field.ty.walk().any(is_enum))
        };
        let for_types = self.derives.iter().chain(&self.type_attributes).map(|option| &option.0);
        let unmatched = (for_types
            .chain(self.externs.keys())
            .find(|path| !has_type(path))
            .zip(Some("type or namespace")))
        .or(self
            .field_attributes
            .iter()
            .map(|option| &option.0)
            .find(|path| !has_field(path))
            .zip(Some("field")))
        .or(self.union_names.keys().find(|path| !has_union(path)).zip(Some("field with a union")));
        unmatched.map_or(Ok(()), |(path, what)| {
            Err(Error::new(format_args!("the schemas have no {what} at `{path}`")))
        })
    }
}

fn parses<T: Parse>(text: &str, what: &str) -> Result<(), Error> {
    syn::parse_str::<T>(text).map(drop).map_err(|_| not_rust(text, what))
}

fn not_rust(text: &str, what: &str) -> Error {
    Error::new(format_args!("`{text}` is not {what} in Rust"))
}
