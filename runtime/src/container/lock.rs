//! One writer to a path.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

/// Keeps other writers from a path, until it is dropped.
pub struct Lock(File);

impl Drop for Lock {
    /// Closing is not enough, since the handle has clones.
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

impl Lock {
    /// Where the file system has no locks, only a writer that `needs_one` is refused.
    pub fn take(file: &File, path: &Path, needs_one: bool) -> io::Result<Self> {
        let busy =
            || io::Error::new(io::ErrorKind::ResourceBusy, "another writer has this file open");
        let lock = Self(file.try_clone()?);
        match lock.0.try_lock() {
            Err(TryLockError::WouldBlock) => Err(busy()),
            Err(TryLockError::Error(error)) if needs_one => Err(error),
            // A writer that held the lock until just now may have put another file at the path.
            _ if !is_same_file(&file.metadata()?, &fs::metadata(path)?) => Err(busy()),
            _ => Ok(lock),
        }
    }
}

fn is_same_file(a: &fs::Metadata, b: &fs::Metadata) -> bool {
    cfg_select! {
        unix => {
            use std::os::unix::fs::MetadataExt;
            (a.dev(), a.ino()) == (b.dev(), b.ino())
        }
        _ => (a.len(), a.modified().ok()) == (b.len(), b.modified().ok()),
    }
}
