//! A dataset's serializer and partitioner, as a program states them.

use std::fmt;
use std::path::Path;

use avro_runtime::__private::data::mismatch;
use avro_runtime::container::WriteOptions;
use avro_runtime::{AvroSchema, DecodeOwned, Encode, Error, Resolver, Result, Schema, Value};

use super::level::Level;
use super::store::Store;
use super::stored::Stored;
use super::widen::with_null_defaults;
use super::{Avro, By, Dataset, Partition, Partitioner, Serializer};
use crate::paths::{At, is_hidden};

/// How a dataset's records are written, and which folders they go to. See the [module](super) for
/// an example.
#[must_use]
pub struct Structure<S: Serializer> {
    pub(super) serializer: S,
    pub(super) partitioning: Partitioning<S::Record>,
    pub(super) prefix: String,
    pub(super) file: WriteOptions,
}

pub(super) enum Partitioning<R> {
    Levels(Vec<By>),
    /// With its name. A dataset that is opened by what it has stored has only that.
    Own(String, Option<Box<dyn Partitioner<R>>>),
}

impl Structure<Avro<Value>> {
    /// Avro files of a generated or derived type.
    pub fn of<T: AvroSchema + Encode + DecodeOwned + 'static>() -> Structure<Avro<T>> {
        Structure::new(Avro::new(T::schema()))
    }

    /// Avro files of [`Value`]s.
    pub fn of_schema(schema: &Schema) -> Self {
        Self::new(Avro::new(schema))
    }
}

impl<S: Serializer> Structure<S> {
    /// Files of [`RawBytes`](super::RawBytes), or of your own serializer.
    pub fn new(serializer: S) -> Self {
        let (prefix, file) = ("part-".into(), WriteOptions::new());
        Self { serializer, partitioning: Partitioning::Levels(Vec::new()), prefix, file }
    }

    /// The levels of folders, from the root down. By default there are none.
    pub fn partition_by(self, levels: impl IntoIterator<Item = By>) -> Self {
        Self { partitioning: Partitioning::Levels(levels.into_iter().collect()), ..self }
    }

    /// Your own rule for folders, in place of levels.
    pub fn partitioner(self, partitioner: impl Partitioner<S::Record>) -> Self {
        let name = partitioner.name().into();
        Self { partitioning: Partitioning::Own(name, Some(Box::new(partitioner))), ..self }
    }

    /// What the names of new files start with. Default: `part-`.
    pub fn prefix(self, prefix: &str) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    /// The codec, level, block size, limits and metadata of new files.
    pub fn file(self, file: WriteOptions) -> Self {
        Self { file, ..self }
    }

    /// The levels of folders, unless it has a partitioner of its own.
    pub fn levels(&self) -> Option<&[By]> {
        if let Partitioning::Levels(levels) = &self.partitioning { Some(levels) } else { None }
    }

    /// For the levels by branch, each path of branches that the schema has, such as
    /// `PersonProperty.Age`, with the selection that reads just its folder.
    pub fn properties(&self) -> Result<Vec<(String, Partition)>> {
        let mut folders = vec![Default::default()];
        for by in self.levels().into_iter().flatten().filter(|by| by.is_branch()) {
            let level = Level::new(by, self.serializer.schema())?;
            folders = folders.iter().flat_map(|above| level.folders(above)).collect();
        }
        let named = |(partition, _): (Partition, _)| {
            let names: Vec<_> =
                partition.iter().map(|level| level.1).filter(|name| !name.is_empty()).collect();
            (!names.is_empty()).then(|| names.join(".")).map(|path| (path, partition))
        };
        let mut properties: Vec<_> = folders.into_iter().filter_map(named).collect();
        properties.sort();
        properties.dedup();
        Ok(properties)
    }

    /// Opens the dataset at `root`. It is an error if that has another serializer or partitioner, or
    /// a schema that does not resolve to this one.
    pub fn open(self, root: impl AsRef<Path>) -> Result<Dataset<S>> {
        self.check_prefix()?;
        let store = Store::new(root.as_ref())?;
        let (mut stored, schema) = (store.view()?.stored, self.serializer.schema());
        stored.check_same(&Stored::of(&self)).at(&store.root)?;
        // A program that only reads or only appends needs only its own direction.
        let reading =
            Resolver::<Value>::with_any_root_name(stored.newest(), &with_null_defaults(schema))
                .map(drop);
        reading.or_else(|_| stored.admit(schema).map(drop)).at(&store.root)?;
        Ok(Dataset { store, structure: self })
    }

    /// Makes a dataset in a folder that is missing or empty, or else opens the one that is there.
    pub fn create(self, root: impl AsRef<Path>) -> Result<Dataset<S>> {
        self.check_prefix()?;
        self.bind(self.serializer.schema())?;
        Store::create(root.as_ref(), &Stored::of(&self))?;
        self.open(root)
    }

    pub(super) fn bind(&self, schema: &Schema) -> Result<Vec<Level>> {
        let levels = self.levels().unwrap_or_default();
        let is_repeated =
            |(index, by): &(usize, &By)| levels[..*index].iter().any(|it| it.key() == by.key());
        if let Some((_, by)) = levels.iter().enumerate().find(is_repeated) {
            return Err(Error::invalid(format_args!("two levels have the key {}", by.key())));
        }
        levels.iter().map(|by| Level::new(by, schema)).collect()
    }

    fn check_prefix(&self) -> Result<()> {
        let is_plain = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        match self.prefix.chars().all(is_plain)
            && !is_hidden(&self.prefix)
            && self.prefix.len() <= 100
        {
            true => Ok(()),
            false => Err(Error::invalid(format_args!(
                "the prefix {:?} may have up to 100 letters, digits, `-`, `_` and `.`, but not the last two first",
                self.prefix
            ))),
        }
    }

    /// The selection with each value spelled as folders spell it. A key that is misspelt, or a value
    /// that no folder can have, is an error, since it would select nothing without a word.
    pub(crate) fn selection(&self, part: &Partition, schemas: &[Schema]) -> Result<Partition> {
        let Some(levels) = self.levels() else { return Ok(part.clone()) };
        let mut selection = Partition::new();
        for (key, value) in part.iter() {
            let by = levels.iter().find(|by| by.key() == key).ok_or_else(|| {
                let keys = levels.iter().map(By::key).collect::<Vec<_>>().join(", ");
                Error::invalid(format_args!(
                    "the dataset is not partitioned by {key}; its keys are [{keys}]"
                ))
            })?;
            let spell = |schema| Level::new(by, schema)?.spellings(value);
            let (found, faults): (Vec<_>, Vec<_>) =
                schemas.iter().rev().map(spell).partition(Result::is_ok);
            if let Some(Err(cause)) = faults.first().filter(|_| found.is_empty()) {
                return Err(Error::invalid(format_args!(
                    "no folder can be {key}={value:.60}: {cause}"
                )));
            }
            selection =
                found.into_iter().flatten().flatten().fold(selection, |all, it| all.with(key, it));
        }
        Ok(selection)
    }

    pub(super) fn check_partition(&self, partition: &Partition) -> Result<()> {
        let is_valid = match &self.partitioning {
            Partitioning::Levels(levels) => {
                partition.iter().map(|level| level.0).eq(levels.iter().map(By::key))
            }
            Partitioning::Own(_, partitioner) => {
                partitioner.as_ref().is_none_or(|it| it.is_valid(partition))
            }
        };
        is_valid.then_some(()).ok_or_else(|| {
            mismatch(format_args!("the dataset cannot have files in the folder \"{partition}\""))
        })
    }
}

impl<S: Serializer> fmt::Debug for Structure<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Structure")
            .field("serializer", &self.serializer.name())
            .field("levels", &self.levels())
            .finish()
    }
}
