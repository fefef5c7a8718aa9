//! The data files of folders and globs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use avro_data::dataset::{Dataset, Partition};
use avro_runtime::container::Header;

use crate::failure::{Failure, InFile, Result, note};
use crate::input::not_opened;
use crate::paths::{dash, is_same_file};

/// Replaces each folder and glob with its files, sorted. They must not hold the `output`, whose
/// records a second run would then take twice.
pub(crate) fn expand(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let pattern = path.to_str().filter(|text| text.contains(['*', '?', '[']) && !path.exists());
        let mut found = BTreeSet::new();
        if let Some(pattern) = pattern {
            // Shells and Hadoop negate a class with `^`, and the library only with `!`.
            let matches = glob::glob(&pattern.replace("[^", "[!"))
                .map_err(|error| Failure::at(path, error))?;
            for entry in matches {
                match entry.map_err(|error| Failure::at(path, io::Error::from(error)))? {
                    entry if is_marker(&entry) => {}
                    folder if folder.is_dir() => add_folder(&folder, &mut found)?,
                    file => _ = found.insert(file),
                }
            }
            if found.is_empty() {
                return Err(Failure::at(path, "no file matches this"));
            }
        } else if path != dash() && path.is_dir() {
            add_folder(path, &mut found)?;
        } else {
            if path != dash() {
                path.metadata().map_err(|error| not_opened(path, error))?;
            }
            files.push(path.clone());
        }
        if output.is_some_and(|output| found.iter().any(|file| is_same_file(file, output))) {
            return Err(Failure::Usage(format!(
                "the output is among the files of {}",
                path.display()
            )));
        }
        files.extend(found);
    }
    Ok(files)
}

/// A folder's partitions are part of it. Other folders in it may be copies or older data, so they
/// count only if it has nothing else, as with `2026/03/04`.
fn add_folder(folder: &Path, found: &mut BTreeSet<PathBuf>) -> Result {
    if Dataset::exists(folder) {
        let files = Dataset::open(folder)?.files(&Partition::new())?;
        found.extend(files.iter().map(|file| folder.join(file.path())));
        return Ok(());
    }
    let entries: io::Result<Vec<_>> =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let entries = entries.map_err(|error| Failure::at(folder, error))?.into_iter();
    let (folders, files): (Vec<_>, Vec<_>) =
        entries.filter(|it| !is_marker(it)).partition(|it| it.is_dir());
    let has_own_data = !files.is_empty() || folders.iter().any(|it| is_partition(it));
    found.extend(files);
    for inner in folders {
        if is_partition(&inner) || !has_own_data {
            add_folder(&inner, found)?;
        } else {
            note(format_args!(
                "the folder {} is passed over; name it to include it",
                inner.display()
            ));
        }
    }
    Ok(())
}

fn is_partition(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().contains('=')) && path.is_dir()
}

/// Hadoop and Spark leave such files as `_SUCCESS` and `.part-0.crc` beside their data.
fn is_marker(path: &Path) -> bool {
    let starts_with =
        |first| path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(first));
    starts_with('.') || (starts_with('_') && !is_partition(path))
}

/// Refuses a file that has a column only in its folder's name, where a copy of its records would
/// lose that. `remedy` says how to go on without the column.
pub(crate) fn check_folder_columns(file: &Path, remedy: &str) -> Result {
    let folders = Partition::of_file(file);
    if folders.iter().len() == 0 || !file.is_file() {
        return Ok(());
    }
    let header = Header::read(fs::File::open(file).map_err(|error| not_opened(file, error))?)
        .in_file(file)?;
    match folders.keys_not_in(header.schema()).next() {
        Some(key) => Err(Failure::at(
            file,
            format_args!(
                "the column {key} is only in the folder's name, and would be lost; {remedy}"
            ),
        )),
        None => Ok(()),
    }
}

/// The files of `inputs`, to be joined into one that is in no partition's folder.
pub(crate) fn expand_to_join(inputs: &[PathBuf], output: &Path) -> Result<Vec<PathBuf>> {
    let files = expand(inputs, Some(output))?;
    for input in inputs.iter().filter(|input| input.is_dir()) {
        let is_in_partition = |file: &&PathBuf| {
            file.strip_prefix(input).is_ok_and(|below| Partition::of_file(below).iter().len() > 0)
        };
        for file in files.iter().filter(is_in_partition) {
            check_folder_columns(file, "name the files themselves to join them without it")?;
        }
    }
    Ok(files)
}
