//! What a build script tells Cargo. Cargo reads it by lines, so no text may start one of its own.

use std::path::Path;

pub(crate) fn warn(warning: &str) {
    println!("cargo::warning={}", warning.replace(char::is_control, " "));
}

/// Cargo watches all that is in a folder, so a path that cannot be printed is covered from above.
pub(crate) fn rerun_if_changed(path: &Path) {
    let mut printable = path.ancestors().filter_map(Path::to_str);
    if let Some(path) =
        printable.find(|path| !path.contains(char::is_control) && path.trim() == *path)
    {
        println!("cargo::rerun-if-changed={}", if path.is_empty() { "." } else { path });
    }
}
