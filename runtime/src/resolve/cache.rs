//! The plans that one reader's schema has used lately.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use avro_idl::resolution::{RecordName, is_same_version};

use super::plan::Plan;
use super::simplify;
use crate::{Result, Schema};

const MAX_WRITERS: usize = 64;
/// Of the writers' schemas as JSON, all together.
const MAX_BYTES: usize = 4 << 20;

#[derive(Clone)]
struct Entry {
    writer: Schema,
    root_name: RecordName,
    plan: Option<Arc<Plan>>,
}

/// The most recent first. Writers are told apart by their whole JSON, since equal fingerprints
/// can hide another scale or unit.
#[derive(Default)]
pub(crate) struct PlanCache(Mutex<VecDeque<Entry>>);

impl PlanCache {
    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn find(&self, is_wanted: impl Fn(&Entry) -> bool) -> Option<Entry> {
        let mut entries = self.entries();
        let index = entries.iter().position(is_wanted)?;
        let entry = entries.remove(index)?;
        entries.push_front(entry.clone());
        Some(entry)
    }

    /// A writer's schema that has been seen before, which then needs no parsing.
    pub(crate) fn writer(&self, json: &[u8]) -> Option<Schema> {
        self.find(|entry| entry.writer.json().as_bytes() == json).map(|entry| entry.writer)
    }

    /// `reader` is the schema that owns this cache.
    pub(super) fn plan(
        &self,
        writer: &Schema,
        reader: &Schema,
        root_name: RecordName,
    ) -> Result<Option<Arc<Plan>>> {
        let json = writer.json();
        if let Some(known) = self.find(|it| it.root_name == root_name && it.writer.json() == json) {
            return Ok(known.plan);
        }
        // A copy with no cache of its own, or two schemas could keep each other alive.
        let writer = writer.detached();
        let plan = match is_same_version(writer.model(), reader.model()) {
            true => None,
            false => simplify::plan(&writer, reader, root_name)?.map(Arc::new),
        };
        let mut entries = self.entries();
        entries.push_front(Entry { writer, root_name, plan: plan.clone() });
        while entries.len() > MAX_WRITERS
            || entries.iter().map(|entry| entry.writer.json().len()).sum::<usize>() > MAX_BYTES
        {
            entries.pop_back();
        }
        Ok(plan)
    }
}
