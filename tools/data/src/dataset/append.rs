//! Records on their way into a dataset.

use std::io::Read;
use std::path::Path;
use std::{fmt, fs};

use avro_runtime::container::Reader;
use avro_runtime::{Error, Result, Schema, Value};

use super::journal::Commit;
use super::lane::Lane;
use super::store::{Stage, Store};
use super::stored::Stored;
use super::structure::Partitioning;
use super::{Dataset, Serializer};
use crate::paths::{At, unique_name};

/// Records that join a dataset all at once, when they are [committed](Self::commit). If it is dropped
/// instead, or its process is killed, none do.
#[must_use = "nothing is kept without `commit`"]
pub struct Append<'a, S: Serializer> {
    dataset: &'a Dataset<S>,
    stage: Stage,
    /// With the schemas of this append.
    stored: Stored,
    /// The first is for the structure's own schema.
    lanes: Vec<Lane>,
    /// That of each staged file.
    folders: Vec<String>,
    records: u64,
    is_spoilt: bool,
}

/// The paths of new files in these folders.
pub(super) fn new_paths(
    prefix: &str,
    folders: impl Iterator<Item = impl AsRef<str>>,
) -> Vec<String> {
    let name = unique_name();
    let path = |(number, folder): (usize, &str)| {
        format!(
            "{folder}{}{prefix}{name}-{number:06}.avro",
            if folder.is_empty() { "" } else { "/" }
        )
    };
    folders.enumerate().map(|(number, folder)| path((number, folder.as_ref()))).collect()
}

impl<'a, S: Serializer> Append<'a, S> {
    pub(super) fn new(dataset: &'a Dataset<S>) -> Result<Self> {
        if let Partitioning::Own(name, None) = &dataset.structure.partitioning {
            return Err(Error::invalid(format_args!(
                "only a program that has the partitioner {name} can append"
            )));
        }
        let stored = dataset.store.view()?.stored;
        let stage = dataset.store.stage()?;
        let mut append = Self {
            dataset,
            stage,
            stored,
            lanes: Vec::new(),
            folders: Vec::new(),
            records: 0,
            is_spoilt: false,
        };
        append.lane_for(dataset.structure.serializer.schema()).map(|_| append)
    }

    fn lane_for(&mut self, schema: &Schema) -> Result<usize> {
        if let Some(lane) = self.lanes.iter().position(|lane| lane.schema == *schema) {
            return Ok(lane);
        }
        let structure = &self.dataset.structure;
        self.stored.admit(schema)?;
        self.lanes.push(Lane::new(schema, structure.bind(schema)?, &structure.file)?);
        Ok(self.lanes.len() - 1)
    }

    /// Adds a record. If it cannot be encoded or given a folder, the append can go on without it.
    #[inline]
    pub fn write(&mut self, record: &S::Record) -> Result<()> {
        let (structure, lane) = (&self.dataset.structure, &mut self.lanes[0]);
        let start = lane.arrivals.len();
        let mut route = || {
            structure.serializer.encode(record, &mut lane.arrivals)?;
            let empty_items = lane.admit(&lane.arrivals[start..])?;
            let file = match &structure.partitioning {
                Partitioning::Own(_, Some(partitioner)) => {
                    let partition = partitioner.partition(record)?;
                    structure.check_partition(&partition)?;
                    lane.file_of(partition, &mut self.folders)
                }
                _ => lane.file_by_levels(start, &mut self.folders),
            };
            file.map(|file| (file, empty_items))
        };
        let (file, empty_items) = route().inspect_err(|_| lane.arrivals.truncate(start))?;
        self.records += 1;
        lane.add(file, start, empty_items, &self.stage.folder)
            .inspect_err(|_| self.is_spoilt = true)
    }

    /// Adds the records of an Avro file, under its own schema. After an error in the file, the append
    /// cannot be committed.
    pub fn write_file(&mut self, source: impl Read) -> Result<()> {
        if self.dataset.structure.levels().is_none() {
            return Err(Error::invalid("a partitioner of your own takes records, not files"));
        }
        let mut reader = Reader::<Value>::new(source)?;
        let (index, was_spoilt) = (self.lane_for(reader.schema())?, self.is_spoilt);
        let lane = &mut self.lanes[index];
        self.is_spoilt = true;
        while let Some(record) = reader.next_encoded()? {
            let (empty_items, start) = (lane.admit(record)?, lane.arrivals.len());
            lane.arrivals.extend_from_slice(record);
            let file = lane.file_by_levels(start, &mut self.folders)?;
            lane.add(file, start, empty_items, &self.stage.folder)?;
            self.records += 1;
        }
        self.is_spoilt = was_spoilt;
        Ok(())
    }

    /// Makes the records part of the dataset, and says how many there were. After an error, none are.
    pub fn commit(mut self) -> Result<u64> {
        self.flush()?;
        let store = &self.dataset.store;
        self.commit_to(store)
    }

    /// Commits the records to the dataset at `root` instead, which is made only now if it is missing.
    pub(super) fn commit_at(mut self, root: &Path) -> Result<u64> {
        self.flush()?;
        let stored = Stored::of(&self.dataset.structure);
        Store::create(root, &stored)?;
        let store = Store::new(root)?;
        // Another process may have made it first.
        store.view()?.stored.check_same(&stored).at(root)?;
        let stage = store.stage()?;
        for name in (0..self.folders.len()).map(|number| number.to_string()) {
            fs::rename(self.stage.folder.join(&name), stage.folder.join(&name)).at(root)?;
        }
        self.stage = stage;
        self.commit_to(&store)
    }

    fn flush(&mut self) -> Result<()> {
        if self.is_spoilt {
            return Err(Error::invalid(
                "the append cannot be committed, because a part of it failed",
            ));
        }
        self.lanes.iter_mut().try_for_each(|lane| lane.flush(&self.stage.folder))
    }

    fn commit_to(self, store: &Store) -> Result<u64> {
        let schemas: Vec<_> = self.lanes.into_iter().map(|lane| lane.schema).collect();
        let added = new_paths(&self.dataset.structure.prefix, self.folders.iter());
        Commit::run(store, self.stage, &schemas, added, Vec::new()).map(|()| self.records)
    }
}

impl<S: Serializer> fmt::Debug for Append<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Append").field("records", &self.records).finish_non_exhaustive()
    }
}
