//! Creates a file without harming one that is already there.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A new file that takes the place of an old one when it is complete. Dropping it removes it.
pub(super) struct Replacement {
    file: File,
    temporary: TempPath,
    target: PathBuf,
}

impl Replacement {
    pub(super) fn commit(self) -> io::Result<()> {
        self.file.sync_all()?;
        Ok(self.temporary.persist(self.target)?)
    }
}

/// Opens `path` for writing if nothing would be lost, and otherwise a replacement beside it.
pub(super) fn create(path: &Path) -> io::Result<(File, Option<Replacement>)> {
    // Opening without truncating also checks the permission to write.
    let existing = File::options().write(true).create(true).truncate(false).open(path)?;
    let metadata = existing.metadata()?;
    if !metadata.is_file() || metadata.len() == 0 {
        return Ok((existing, None));
    }
    let target = fs::canonicalize(path)?;
    let folder = target.parent().unwrap_or(&target);
    // Hadoop and Spark skip files whose names start with a dot.
    let (file, temporary) =
        tempfile::Builder::new().prefix(".avro-").suffix(".tmp").tempfile_in(folder)?.into_parts();
    file.set_permissions(metadata.permissions())?;
    Ok((file.try_clone()?, Some(Replacement { file, temporary, target })))
}
