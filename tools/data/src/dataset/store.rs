//! The folder `_dataset`, with the locks and the staging area that keep a dataset's users apart.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use avro_runtime::{Error, Result};

use super::journal::Journal;
use super::stored::Stored;
use crate::paths::{At, NewFolder, if_found, is_hidden, unique_name};

pub(crate) const OWN_FOLDER: &str = "_dataset";
pub(super) const STRUCTURE: &str = "structure.json";

/// Each is a file. The system lets go of its lock when the process ends, however that is.
#[derive(Clone, Copy)]
pub(super) enum Lock {
    /// Exclusive while files are moved, and shared while they are listed.
    Commit,
    /// Shared by all who may still open a listed file. The trash is emptied only under it.
    Readers,
    /// Exclusive for work that removes files.
    Maintenance,
}

const LOCKS: [&str; 3] = ["commit.lock", "readers.lock", "maintenance.lock"];

pub(super) struct Store {
    pub(super) root: PathBuf,
}

/// The dataset as it is, for as long as this is held.
pub(super) struct View {
    pub(super) stored: Stored,
    /// A change that has been committed, but that a killed process left half done.
    pub(super) pending: Option<Journal>,
    _lock: File,
}

/// Where one change's files wait. Dropping it removes them, unless they have been committed.
pub(super) struct Stage {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    pub(super) is_committed: bool,
    _alive: File,
}

impl Drop for Stage {
    fn drop(&mut self) {
        if !self.is_committed {
            _ = fs::remove_dir_all(&self.folder);
        }
    }
}

/// The dataset that `path` is the root or a partition of, and that partition.
pub(crate) fn root_of(path: &Path) -> Option<(PathBuf, super::Partition)> {
    let (mut root, mut partition) = (path.canonicalize().ok()?, super::Partition::new());
    while !Store::exists(&root) {
        partition.0.insert(0, super::Partition::parse_level(root.file_name()?.to_str()?)?);
        root.pop();
    }
    Some((root, partition))
}

/// A new folder within a dataset would be taken for its data.
pub(crate) fn new_folder_outside(path: &Path) -> Result<NewFolder> {
    let folder = NewFolder::new(path)?;
    match folder.path().canonicalize().at(path)?.ancestors().any(Store::exists) {
        true => Err(Error::invalid("this cannot be made within a dataset")).at(path),
        false => Ok(folder),
    }
}

impl Store {
    pub(super) fn exists(root: &Path) -> bool {
        root.join(OWN_FOLDER).is_dir()
    }

    pub(super) fn new(root: &Path) -> Result<Self> {
        let absolute = root.canonicalize().at(root)?;
        let missing = || {
            Err(Error::invalid(format_args!("this is not a dataset, since it has no {OWN_FOLDER}")))
                .at(root)
        };
        if Self::exists(root) { Ok(Self { root: absolute }) } else { missing() }
    }

    /// A folder that has other files is not made a dataset.
    pub(super) fn check_vacant(root: &Path) -> Result<()> {
        for entry in fs::read_dir(root)? {
            if !is_hidden(&entry?.file_name().to_string_lossy()) && !Self::exists(root) {
                return Err(Error::invalid("the folder is not empty, and is not a dataset"));
            }
        }
        Ok(())
    }

    /// Of several that try at once, one succeeds and the others find its dataset.
    pub(super) fn create(root: &Path, stored: &Stored) -> Result<()> {
        let create = || {
            fs::create_dir_all(root)?;
            Self::check_vacant(root)?;
            let own = NewFolder::new(&root.join(OWN_FOLDER))?;
            LOCKS.iter().try_for_each(|name| fs::write(own.path().join(name), ""))?;
            fs::create_dir(own.path().join("staging"))?;
            write_synced(&own.path().join(STRUCTURE), &stored.to_json())?;
            own.finish()
        };
        create().or_else(|error| if Self::exists(root) { Ok(()) } else { Err(error) }).at(root)
    }

    pub(super) fn own(&self, name: &str) -> PathBuf {
        self.root.join(OWN_FOLDER).join(name)
    }

    pub(super) fn staged(&self, stage: &str, name: impl ToString) -> PathBuf {
        self.own("staging").join(stage).join(name.to_string())
    }

    /// Where a file goes that is removed. Its name then no longer ends in `.avro`.
    pub(super) fn trashed(&self, file: &str) -> PathBuf {
        self.own("trash").join(format!("{file}.old"))
    }

    pub(super) fn share(&self, lock: Lock) -> Result<File> {
        let path = self.own(LOCKS[lock as usize]);
        File::open(&path).and_then(|file| file.lock_shared().map(|()| file)).at(&path)
    }

    pub(super) fn lock(&self, lock: Lock) -> Result<File> {
        let path = self.own(LOCKS[lock as usize]);
        File::options()
            .write(true)
            .open(&path)
            .and_then(|file| file.lock().map(|()| file))
            .at(&path)
    }

    /// It writes nothing, so a dataset can be read without the right to change it.
    pub(super) fn view(&self) -> Result<View> {
        let (_lock, pending) = (self.share(Lock::Commit)?, Journal::pending(self)?);
        let staged = pending.as_ref().map(|journal| self.staged(&journal.stage, STRUCTURE));
        let stored = self
            .read_structure(&staged.filter(|path| path.exists()).unwrap_or(self.own(STRUCTURE)))?;
        Ok(View { stored, pending, _lock })
    }

    pub(super) fn read_structure(&self, path: &Path) -> Result<Stored> {
        Stored::parse(&fs::read(path).at(path)?).at(path)
    }

    pub(super) fn stage(&self) -> Result<Stage> {
        // No commit may take the folder for a dead one before it is locked.
        let (_commits_wait, name) = (self.share(Lock::Commit)?, unique_name());
        let folder = self.own("staging").join(&name);
        let alive = fs::create_dir_all(&folder).and_then(|()| File::create(folder.join("alive")));
        let _alive = alive.and_then(|file| file.lock().map(|()| file)).at(&folder)?;
        Ok(Stage { name, folder, is_committed: false, _alive })
    }

    /// Removes what killed processes staged, and the trash if nobody is reading. It needs the commit
    /// lock, and no journal. What it cannot remove now, a later commit will.
    pub(super) fn tidy(&self) {
        let is_free = |lock: &Path| {
            if_found(File::options().write(true).open(lock))
                .is_ok_and(|file| file.is_none_or(|it| it.try_lock().is_ok()))
        };
        let stages = fs::read_dir(self.own("staging"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        stages
            .filter(|stage| is_free(&stage.join("alive")))
            .for_each(|stage| _ = fs::remove_dir_all(stage));
        // A reader that starts after this look lists only once the commit is done, and needs no trash.
        if is_free(&self.own(LOCKS[Lock::Readers as usize])) {
            _ = fs::remove_dir_all(self.own("trash"));
        }
    }
}

pub(super) fn write_synced(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create(path)?;
    io::Write::write_all(&mut file, text.as_bytes()).and_then(|()| file.sync_all())
}
