//! Schemas at run time.

mod builder;
mod decimal_size;
mod layout;
mod outline;
mod ranking;
#[allow(missing_docs)] // Only generated code uses it.
mod shape;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

pub use builder::{Describe, FieldPart, Part, SchemaBuilder};
pub(crate) use layout::{Branch, Field, Layout, Node, NodeId};
pub(crate) use outline::Outline;
pub(crate) use ranking::{Attempt, Ranking, Reading};
pub use shape::{Literal, Shape};

use crate::resolve::PlanCache;
use crate::{Error, Result};

/// An Avro schema, cheap to clone. It displays as one line of JSON.
///
/// ```
/// let schema = avro_runtime::Schema::parse(r#"{"type": "int"}"#)?;
/// assert_eq!(schema.canonical_form(), r#""int""#);
/// assert_eq!(schema.fingerprint(), 8247732601305521295);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct Schema(Arc<Shared>, Arc<PlanCache>);

struct Shared {
    model: avro_idl::Schema,
    json: OnceLock<String>,
    reread_error: OnceLock<Option<avro_idl::Error>>,
    fingerprint: OnceLock<u64>,
    layout: OnceLock<Layout>,
}

impl Schema {
    /// Reads the JSON of an `.avsc` file.
    pub fn parse(json: &str) -> Result<Self> {
        Ok(avro_idl::Schema::parse(json)?.into())
    }

    /// The full name, if this is a record, enum or fixed.
    pub fn name(&self) -> Option<&str> {
        self.model().root().name().map(avro_idl::Name::full)
    }

    /// The specification's Parsing Canonical Form.
    pub fn canonical_form(&self) -> String {
        self.model().canonical_form()
    }

    /// The CRC-64-AVRO fingerprint of the canonical form.
    pub fn fingerprint(&self) -> u64 {
        *self.0.fingerprint.get_or_init(|| self.model().fingerprint())
    }

    /// The MD5 fingerprint of the canonical form.
    pub fn md5(&self) -> [u8; 16] {
        self.model().md5()
    }

    /// The SHA-256 fingerprint of the canonical form.
    pub fn sha256(&self) -> [u8; 32] {
        self.model().sha256()
    }

    /// Its types, fields, docs and properties.
    pub fn model(&self) -> &avro_idl::Schema {
        &self.0.model
    }

    /// Whether the two encode every value alike and mean the same by it. This asks more than equal
    /// fingerprints, which ignore a decimal's scale and a timestamp's unit.
    pub fn is_wire_identical(&self, other: &Self) -> bool {
        self.is_same(other) || self.model().is_wire_identical(other.model())
    }

    /// Whether the two are clones of one.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The plans for reading other schemas' data as this one.
    pub(crate) fn plans(&self) -> &PlanCache {
        &self.1
    }

    /// A clone that does not share its plans.
    pub(crate) fn detached(&self) -> Self {
        Self(Arc::clone(&self.0), Arc::default())
    }

    pub(crate) fn json(&self) -> &str {
        self.0.json.get_or_init(|| self.model().to_string())
    }

    /// Its JSON, if a reader can parse that. Types that name each other can nest without limit.
    pub(crate) fn readable_json(&self) -> Result<&str> {
        match self.0.reread_error.get_or_init(|| avro_idl::Schema::parse_lenient(self.json()).err())
        {
            None => Ok(self.json()),
            Some(error) => {
                Err(Error::over_limit(format_args!("no reader could parse this schema: {error}")))
            }
        }
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        self.0.layout.get_or_init(|| Layout::new(self.model()))
    }
}

impl From<avro_idl::Schema> for Schema {
    fn from(model: avro_idl::Schema) -> Self {
        let (json, reread_error, fingerprint, layout) = Default::default();
        Self(Arc::new(Shared { model, json, reread_error, fingerprint, layout }), Arc::default())
    }
}

impl FromStr for Schema {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self> {
        Self::parse(json)
    }
}

/// Schemas are equal when all that they say is the same, docs and properties included.
impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other) || self.model() == other.model()
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.json())
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.json())
    }
}
