//! What the tests share: the generated types, random data, and folders of files.

pub mod random_schema;
pub mod random_value;

use std::fs;
use std::path::Path;

use avro_idl::{Loader, SchemaSet};
use tempfile::TempDir;

include!(concat!(env!("OUT_DIR"), "/avro.rs"));

/// A temporary folder that holds these paths and contents.
pub fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Loads these files. An error comes back rendered, with paths relative to their folder.
pub fn load(files: &[(&str, &str)]) -> Result<SchemaSet, String> {
    let folder = folder(files);
    Loader::new()
        .load([folder.path()])
        .map_err(|error| without_folder(&error.render(), folder.path()))
}

/// The text with `folder` taken off the front of each path.
pub fn without_folder(text: &str, folder: &Path) -> String {
    text.replace(&format!("{}{}", folder.display(), std::path::MAIN_SEPARATOR), "")
}

/// Runs `work` on a thread with the default 2 MiB of stack, whatever the test runner gives.
pub fn on_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(2 << 20)
            .spawn_scoped(scope, work)
            .unwrap()
            .join()
            .unwrap()
    })
}

/// Asserts that some text has each of these parts.
#[track_caller]
pub fn assert_mentions(text: impl ToString, parts: &[&str]) {
    let text = text.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is missing from:\n{text}");
    }
}
