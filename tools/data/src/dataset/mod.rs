//! A folder of Avro files that jobs append to and scan, partitioned as Hive does it.
//!
//! ```
//! use avro_data::dataset::{By, Partition, Structure};
//!
//! #[derive(avro_runtime::AvroSchema, Debug, PartialEq)]
//! struct Visit {
//!     country: String,
//!     page: String,
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! let visits = Structure::of::<Visit>().partition_by([By::field("country")]).create(&folder)?;
//! let mut append = visits.append()?;
//! append.write(&Visit { country: "NO".into(), page: "/".into() })?;
//! append.write(&Visit { country: "PT".into(), page: "/map".into() })?;
//! append.commit()?;
//!
//! let portuguese = visits.read(&Partition::new().with("country", "PT"))?;
//! assert_eq!(portuguese.map(|visit| visit.unwrap().page).collect::<Vec<_>>(), ["/map"]);
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod add;
mod append;
mod by;
mod files;
mod folders;
mod journal;
mod lane;
mod level;
mod maintain;
mod partition;
mod serializer;
mod signature;
mod store;
mod stored;
mod structure;
mod walk;
mod widen;

use std::fmt;
use std::path::Path;

pub use append::Append;
use avro_runtime::{Result, Schema, Value};
pub use by::By;
pub use files::{DataFile, Files};
pub use maintain::Consolidated;
pub use partition::{Partition, Partitioner};
pub use serializer::{Avro, RawBytes, Serializer};
use store::Store;
#[cfg(feature = "mapreduce")]
pub(crate) use store::{OWN_FOLDER, new_folder_outside, root_of};
pub use structure::Structure;
#[cfg(feature = "mapreduce")]
pub(crate) use widen::with_null_defaults;

/// An open dataset. Any number of threads and processes may use one folder at once.
pub struct Dataset<S: Serializer = Avro<Value>> {
    store: Store,
    structure: Structure<S>,
}

impl Dataset {
    /// Opens any dataset by the structure that it has stored. Records are [`Value`]s of its newest schema,
    /// or of their own where the newest would lose anything. Those of a serializer other than Avro are
    /// bytes. [`Structure::open`] gives types.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        let store = Store::new(root.as_ref())?;
        Ok(Self { structure: store.view()?.stored.structure(), store })
    }

    /// Whether there is a dataset at `root`.
    pub fn exists(root: impl AsRef<Path>) -> bool {
        Store::exists(root.as_ref())
    }
}

impl<S: Serializer> Dataset<S> {
    /// The structure that it was opened with.
    pub fn structure(&self) -> &Structure<S> {
        &self.structure
    }

    /// Its newest schema, which can read all of its files.
    pub fn schema(&self) -> Result<Schema> {
        Ok(self.store.view()?.stored.newest().clone())
    }

    /// Starts to add records, which readers see all at once after [`Append::commit`].
    pub fn append(&self) -> Result<Append<'_, S>> {
        Append::new(self)
    }

    /// The files of the partitions that `part` selects, as they are now. `Partition::new()` selects all.
    ///
    /// # Errors
    ///
    /// If `part` has a key that is no level's, or a value that cannot be of its level's type.
    pub fn files(&self, part: &Partition) -> Result<Files> {
        Files::list(&self.store, &self.selection(part)?, |partition| {
            self.structure.check_partition(partition)
        })
    }

    /// `part` with its values spelled as folders spell them.
    pub(crate) fn selection(&self, part: &Partition) -> Result<Partition> {
        if part.iter().len() == 0 {
            return Ok(Partition::new());
        }
        let mut schemas = self.store.view()?.stored.schemas;
        schemas.push(self.structure.serializer.schema().clone());
        self.structure.selection(part, &schemas)
    }

    /// The records of those files, with one file open at a time.
    pub fn read(
        &self,
        part: &Partition,
    ) -> Result<impl Iterator<Item = Result<S::Record>> + use<'_, S>> {
        let files = self.files(part)?;
        let count = files.len();
        let records = move |index: usize| {
            let (file, path) = (&files[index], self.store.root.join(files[index].path()));
            let records = file.open().and_then(|file| self.structure.serializer.read(file));
            let records = records.unwrap_or_else(|error| Box::new(std::iter::once(Err(error))));
            records.map(move |record| crate::paths::At::at(record, &path))
        };
        Ok((0..count).flat_map(records))
    }
}

impl<S: Serializer> fmt::Debug for Dataset<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Dataset").field(&self.store.root).finish()
    }
}
