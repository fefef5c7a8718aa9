//! The data files of folders and globs.

use std::collections::{BTreeMap, HashSet};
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
    Ok(list(paths, output)?.into_iter().map(|(file, _)| file).collect())
}

/// How a file came to be an input.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    /// By its name or a glob.
    Named,
    InFolder,
}

/// What one input stands for.
#[derive(Default)]
struct Listing {
    files: BTreeMap<PathBuf, Found>,
    /// Real paths, so that a link such as `latest` does not add a folder again.
    folders: HashSet<PathBuf>,
}

fn list(paths: &[PathBuf], output: Option<&Path>) -> Result<Vec<(PathBuf, Found)>> {
    let mut files = Vec::new();
    for path in paths {
        let pattern = path.to_str().filter(|text| text.contains(['*', '?', '[']) && !path.exists());
        let mut listing = Listing::default();
        if let Some(pattern) = pattern {
            // Shells and Hadoop negate a class with `^`, and the library only with `!`.
            let matches = glob::glob(&pattern.replace("[^", "[!"))
                .map_err(|error| Failure::at(path, error))?;
            let matches: Result<_, _> = matches.collect();
            let matches = matches.map_err(|error| Failure::at(path, io::Error::from(error)))?;
            listing.add_entries(matches, Found::Named)?;
            if listing.files.is_empty() {
                return Err(Failure::at(path, "no file matches this"));
            }
        } else if path != dash() && path.is_dir() {
            listing.add_folder(path)?;
        } else {
            if path != dash() {
                path.metadata().map_err(|error| not_opened(path, error))?;
            }
            files.push((path.clone(), Found::Named));
        }
        if output.is_some_and(|output| listing.files.keys().any(|file| is_same_file(file, output)))
        {
            return Err(Failure::Usage(format!(
                "the output is among the files of {}",
                path.display()
            )));
        }
        files.extend(listing.files);
    }
    Ok(files)
}

impl Listing {
    fn add_folder(&mut self, folder: &Path) -> Result {
        if !self.folders.insert(folder.canonicalize().map_err(|error| Failure::at(folder, error))?)
        {
            return Ok(());
        }
        if Dataset::exists(folder) {
            let files = Dataset::open(folder)?.files(&Partition::new())?;
            self.files.extend(files.iter().map(|file| (folder.join(file.path()), Found::InFolder)));
            return Ok(());
        }
        let entries: io::Result<Vec<_>> = fs::read_dir(folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        self.add_entries(entries.map_err(|error| Failure::at(folder, error))?, Found::InFolder)
    }

    fn has_file_in(&self, folder: &Path) -> bool {
        self.files
            .range(folder.to_owned()..)
            .next()
            .is_some_and(|(file, _)| file.starts_with(folder))
    }

    /// Partitions are data. Other folders may be copies or older data, so they count only if there
    /// is nothing else, as with `2026/03/04`.
    fn add_entries(&mut self, entries: Vec<PathBuf>, found: Found) -> Result {
        let (mut folders, files): (Vec<_>, Vec<_>) =
            entries.into_iter().filter(|it| !is_marker(it)).partition(|it| it.is_dir());
        folders.sort_by_cached_key(|it| (it.is_symlink(), it.clone()));
        let has_own_data = !files.is_empty() || folders.iter().any(|it| is_partition(it));
        self.files.extend(files.into_iter().map(|file| (file, found)));
        for inner in folders {
            if is_partition(&inner) || !has_own_data {
                self.add_folder(&inner)?;
            } else if !self.has_file_in(&inner) {
                note(format_args!(
                    "the folder {} is passed over; name it to include it",
                    inner.display()
                ));
            }
        }
        Ok(())
    }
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
    // The working folder may itself be a partition.
    let whole = std::path::absolute(file).ok().filter(|it| it.parent().is_some_and(is_partition));
    check_columns(file, &Partition::of_file(whole.as_deref().unwrap_or(file)), remedy)
}

fn check_columns(file: &Path, folders: &Partition, remedy: &str) -> Result {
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
    let files = list(inputs, Some(output))?;
    // Whoever names the same partition in every input knows its value.
    let is_shared =
        |folder: &&Path| folder.is_dir() && inputs.iter().all(|it| it.starts_with(folder));
    let shared = inputs.first().and_then(|first| first.ancestors().find(is_shared));
    let known = shared.map_or(0, |folder| Partition::of_file(&folder.join("file")).iter().len());
    for (file, _) in files.iter().filter(|(_, found)| *found == Found::InFolder) {
        let levels = Partition::of_file(file);
        let below = levels
            .iter()
            .skip(known)
            .fold(Partition::new(), |all, (key, value)| all.with(key, value));
        check_columns(file, &below, "name the files themselves to join them without it")?;
    }
    Ok(files.into_iter().map(|(file, _)| file).collect())
}
