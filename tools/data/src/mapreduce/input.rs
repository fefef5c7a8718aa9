//! A job's input, cut into splits.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use avro_runtime::container::ReadOptions;
use avro_runtime::{AvroSchema, Error, Result};
use serde::{Deserialize, Serialize};

use super::{Emitter, Job};
use crate::dataset::{Dataset, Files, OWN_FOLDER, Partition, root_of, with_null_defaults};
use crate::paths::{At, find_moved, is_hidden};

/// The blocks of one file that start within a range of its bytes.
#[derive(Deserialize, Serialize)]
pub(super) struct Split {
    /// Where the file may be, since a dataset's files can be moved while they are read.
    pub(super) places: Vec<PathBuf>,
    pub(super) range: Range<u64>,
    origin: Origin,
}

#[derive(Clone, Deserialize, Serialize)]
enum Origin {
    /// There a nullable field that a file lacks is null.
    Dataset,
    /// With the path that it was found by, whose folders may stand for columns.
    Found(PathBuf),
}

#[derive(Default)]
pub(super) struct Inputs {
    /// Each as one split.
    files: Vec<Split>,
    seen: HashSet<PathBuf>,
    /// They keep their datasets' files from being deleted.
    listings: Vec<Files>,
}

impl Inputs {
    /// A file that is named twice is read once.
    pub(super) fn add(&mut self, path: &Path, part: &Partition) -> Result<()> {
        // A shell's `DATASET/*` names it.
        if path.ends_with(OWN_FOLDER) {
            return Ok(());
        }
        if let Some((root, folder)) = root_of(path).filter(|_| path.is_dir()) {
            let dataset = Dataset::open(&root)?;
            let part = dataset.selection(part)?;
            let files =
                dataset.files(&if folder.iter().len() == 0 { part.clone() } else { folder })?;
            for file in files.iter().filter(|file| part.selects(file.partition())) {
                self.add_file(
                    root.join(file.path()),
                    file.places.clone(),
                    Origin::Dataset,
                    &file.open()?,
                )?;
            }
            self.listings.push(files);
            return Ok(());
        }
        if part.iter().len() > 0 {
            return Err(Error::invalid("only a dataset has partitions to select")).at(path);
        }
        let mut walk =
            walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let mut has_files = false;
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(io::Error::from)?;
            let (name, is_found, place) =
                (entry.file_name().to_string_lossy(), entry.depth() > 0, entry.path());
            let is_passed = is_found && is_hidden(&name);
            if entry.file_type().is_dir() && (is_passed || Dataset::exists(place)) {
                walk.skip_current_dir();
                if !is_passed {
                    self.add(place, part)?;
                    has_files = true;
                }
            } else if !entry.file_type().is_dir() && !is_passed {
                if !entry.file_type().is_file() {
                    return Err(Error::invalid("a job reads files, not pipes or devices"))
                        .at(place);
                }
                let (mut file, mut magic) = (File::open(place).at(place)?, Vec::new());
                (&mut file).take(4).read_to_end(&mut magic).at(place)?;
                if !is_found || name.ends_with(".avro") || magic == b"Obj\x01" {
                    let full = place.canonicalize().at(place)?;
                    self.add_file(full.clone(), vec![full], Origin::Found(place.into()), &file)?;
                    has_files = true;
                }
            }
        }
        if has_files {
            Ok(())
        } else {
            Err(Error::invalid("the folder has no Avro files")).at(path)
        }
    }

    fn add_file(
        &mut self,
        identity: PathBuf,
        places: Vec<PathBuf>,
        origin: Origin,
        file: &File,
    ) -> Result<()> {
        // Even an empty file has a split, which reports it.
        let range = 0..file.metadata().at(&identity)?.len().max(1);
        if self.seen.insert(identity) {
            self.files.push(Split { places, range, origin });
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.range.end).sum()
    }

    pub(super) fn splits(&self, split_bytes: u64) -> Vec<Split> {
        let cut = |Split { places, range, origin }: &Split| {
            let starts = range.clone().step_by(split_bytes as usize);
            starts
                .map(|start| Split {
                    places: places.clone(),
                    range: start..range.end.min(start + split_bytes),
                    origin: origin.clone(),
                })
                .collect::<Vec<_>>()
        };
        self.files.iter().flat_map(cut).collect()
    }
}

impl Split {
    /// Gives the number of records.
    pub(super) fn map<J: Job>(&self, job: &J, out: &mut Emitter<J>) -> Result<u64> {
        let (file, path) =
            find_moved(&self.places, |place| File::open(place)).at(&self.places[0])?;
        let (wanted, mut records) = (J::Input::schema(), 0);
        let options = match self.origin {
            Origin::Dataset => ReadOptions::new().schema(&with_null_defaults(wanted)),
            Origin::Found(_) => ReadOptions::new(),
        };
        let mut reader = options.range_reader::<J::Input, _>(file, self.range.clone()).at(path)?;
        if let Origin::Found(found) = &self.origin {
            let folders = Partition::of_file(found);
            let is_wanted = |key: &&str| folders.keys_not_in(wanted).all(|other| other != *key);
            if let Some(key) = folders.keys_not_in(reader.header().schema()).find(is_wanted) {
                return Err(Error::invalid(format_args!(
                    "the job's field {key} is only in the name of this file's folder, so it would be read as its default"
                )))
                .at(path);
            }
        }
        reader.for_each_view(|record| job.map(record, out).map(|()| records += 1)).at(path)?;
        Ok(records)
    }
}
