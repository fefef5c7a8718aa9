//! Commands on partitioned datasets.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use avro_data::dataset::{By, Dataset, Partition, Structure};
use avro_runtime::container::{Header, WriteOptions};
use clap::{Args, Subcommand};
use indicatif::HumanBytes;

use crate::failure::{Failure, InFile, Result, note, one_line, usage};
use crate::input::{Input, Rereadable};
use crate::listing::{check_folder_columns, expand};
use crate::options::{Compression, JsonOutput, threads_for, with_lossy_hint};
use crate::output::{Output, write_text};
use crate::paths::dash;
use crate::progress::Progress;
use crate::stream::Content;

/// Adds to, reads and tidies a partitioned folder of Avro files
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools dataset add tweets --partition-by user tweets.avro")]
pub(crate) struct DatasetCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Adds the records of Avro files, all or none, and makes the dataset if there is none
    Add(Add),
    /// Prints records as JSON, one on each line
    Cat {
        #[command(flatten)]
        part: Part,
        #[command(flatten)]
        json: JsonOutput,
    },
    /// Shows the partitions as a tree, with counts and sizes
    Ls(Part),
    /// Joins each partition's small files
    Consolidate {
        /// The dataset
        dir: PathBuf,
        /// The largest file to make
        #[arg(long, value_name = "MIB", default_value_t = 128)]
        size: u32,
    },
    /// Moves all records of another dataset into this one
    Absorb {
        /// The dataset
        dir: PathBuf,
        /// The dataset that is left empty
        other: PathBuf,
    },
    /// Makes a new dataset of the records that this one has now
    Snapshot {
        /// The dataset
        dir: PathBuf,
        /// The folder to make
        new: PathBuf,
    },
}

#[derive(Args)]
struct Add {
    /// The dataset
    dir: PathBuf,
    /// A level of folders: a field's path, day(PATH) or branch(PATH). An existing dataset has its own
    #[arg(long, value_name = "FIELD", value_delimiter = ',')]
    partition_by: Vec<By>,
    /// What the names of new files start with
    #[arg(long, default_value = "part-")]
    prefix: String,
    /// Adds files from Hive's key=value folders even if their records lack those columns
    #[arg(long)]
    ignore_folders: bool,
    #[command(flatten)]
    compression: Compression,
    /// Avro files, folders or globs
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

#[derive(Args)]
struct Part {
    /// The dataset
    dir: PathBuf,
    /// Only the partitions with this value. A key that is repeated may have any of its values
    #[arg(long = "where", value_name = "KEY=VALUE")]
    selections: Vec<Partition>,
}

impl DatasetCommand {
    pub(super) fn run(self) -> Result {
        match self.action {
            Action::Add(add) => return add.run(),
            Action::Cat { part, json } => return part.print(&json),
            Action::Ls(part) => return part.list(),
            Action::Consolidate { dir, size } => {
                let done = Dataset::open(dir)?.consolidate(u64::from(size) << 20)?;
                note(format_args!("files replaced: {}; made: {}", done.replaced, done.made));
            }
            Action::Absorb { dir, other } => {
                note(format_args!(
                    "files moved: {}",
                    Dataset::open(dir)?.absorb(&Dataset::open(other)?)?
                ));
            }
            Action::Snapshot { dir, new } => Dataset::open(dir)?.snapshot(new)?,
        }
        Ok(())
    }
}

impl Add {
    fn run(self) -> Result {
        let check = |path| Dataset::check_source(&self.dir, path).map_err(usage);
        self.files.iter().try_for_each(check)?;
        let paths = expand(&self.files, None)?;
        paths.iter().try_for_each(check)?;
        for path in paths.iter().filter(|_| !self.ignore_folders) {
            check_folder_columns(path, "set --ignore-folders to add the records without it")?;
        }
        let (first, rest) =
            paths.split_first().ok_or(Failure::Data("there are no files to add".into()))?;
        let mut input = Rereadable::new(first);
        let header = Header::read(input.first()?).in_file(first)?;
        let levels = match self.partition_by.is_empty() && Dataset::exists(&self.dir) {
            true => Dataset::open(&self.dir)?.structure().levels().unwrap_or_default().to_vec(),
            false => self.partition_by,
        };
        let structure =
            Structure::of_schema(header.schema()).partition_by(levels).prefix(&self.prefix);
        let structure = structure.file(self.compression.apply(WriteOptions::new())?);
        let records = structure.append_to(&self.dir, |append| {
            append.write_file(input.last()?).in_file(first)?;
            let progress = Progress::of_files(rest);
            rest.iter().try_for_each(|path| {
                append.write_file(Input::with_progress(path, progress.clone())?).in_file(path)
            })
        })?;
        note(format_args!("records added: {records}"));
        Ok(())
    }
}

impl Part {
    fn files(&self) -> Result<avro_data::dataset::Files> {
        Ok(Dataset::open(&self.dir)?
            .files(&self.selections.iter().flat_map(Partition::iter).collect())?)
    }

    fn print(&self, json: &JsonOutput) -> Result {
        let (files, mut output) = (self.files()?, Output::create(dash(), Content::Text, &[])?);
        for file in files.iter() {
            let path = self.dir.join(file.path());
            let printer = json.printer().threads(threads_for(path.metadata().ok()));
            files
                .reader(file)
                .and_then(|reader| printer.print_file(reader, &mut output))
                .map_err(with_lossy_hint)
                .in_file(&path)?;
        }
        output.commit()
    }

    fn list(&self) -> Result {
        let files = self.files()?;
        // Records, files and bytes, by the names of the folders that lead to them.
        let mut tree = BTreeMap::from([(Vec::new(), [0; 3])]);
        for file in files.iter() {
            let source = file.open()?;
            let (size, path) = (source.metadata()?.len(), Path::new(file.path()));
            let records =
                avro_data::records::count(source).in_file(path)?.try_into().unwrap_or(u64::MAX);
            let names: Vec<_> = file.path().split('/').collect();
            for depth in 0..names.len() {
                let totals = tree.entry(names[..depth].to_vec()).or_insert([0_u64; 3]).iter_mut();
                totals
                    .zip([records, 1, size])
                    .for_each(|(total, more)| *total = total.saturating_add(more));
            }
        }
        let root = self.dir.display().to_string();
        write_text(dash(), &[], |out| {
            writeln!(out, "{:>12} {:>7} {:>11}", "records", "files", "size")?;
            tree.iter().try_for_each(|(names, [records, files, size])| {
                let (indent, name) =
                    ("  ".repeat(names.len()), one_line(names.last().unwrap_or(&&*root)));
                writeln!(
                    out,
                    "{records:>12} {files:>7} {:>11}  {indent}{name}",
                    HumanBytes(*size).to_string()
                )
            })
        })
    }
}
