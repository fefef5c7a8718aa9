use std::collections::HashMap;
use std::sync::Arc;

use super::SchemaId;
use crate::{Error, Result, Schema};

/// Finds the schemas that messages name. A [`Decoder`](super::Decoder) asks once for each.
///
/// A closure from [`SchemaId`] to `Result<Option<Schema>>` is a store too.
pub trait SchemaStore: Send + Sync + 'static {
    /// The schema with this id, or `None` if there is no such schema.
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>>;
}

impl<F: Fn(SchemaId) -> Result<Option<Schema>> + Send + Sync + 'static> SchemaStore for F {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        self(id)
    }
}

impl<S: SchemaStore + ?Sized> SchemaStore for Arc<S> {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        S::schema(self, id)
    }
}

/// Schemas that are known beforehand.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore(HashMap<SchemaId, Schema>);

impl MemoryStore {
    /// A store with no schemas.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a schema under its fingerprint.
    ///
    /// Schemas that differ only in a decimal's scale or a timestamp's unit share a fingerprint.
    /// Their messages cannot be told apart, so adding the second is an error.
    pub fn add(&mut self, schema: &Schema) -> Result<()> {
        self.put(SchemaId::Fingerprint(schema.fingerprint()), schema)
    }

    /// Adds a schema under a registry's id. It is an error if another schema has that id.
    pub fn insert(&mut self, id: u32, schema: &Schema) -> Result<()> {
        self.put(SchemaId::Registry(id), schema)
    }

    fn put(&mut self, id: SchemaId, schema: &Schema) -> Result<()> {
        match self.0.entry(id).or_insert_with(|| schema.clone()).is_wire_identical(schema) {
            true => Ok(()),
            false => Err(Error::mismatch(format_args!("the store has another schema with {id}"))),
        }
    }
}

impl SchemaStore for MemoryStore {
    fn schema(&self, id: SchemaId) -> Result<Option<Schema>> {
        Ok(self.0.get(&id).cloned())
    }
}
