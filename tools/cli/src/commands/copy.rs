//! Commands that make an Avro file out of others.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use avro_data::default_threads;
use avro_data::records::Sample;
use avro_runtime::Value;
use avro_runtime::container::{Keep, ReadOptions, Reader, WriteOptions, Writer};
use clap::{Args, ValueEnum};

use crate::failure::{Failure, InFile, Result, note};
use crate::input::Input;
use crate::listing::expand_to_join;
use crate::options::{Compression, split_output};
use crate::output::{Output, write_text};
use crate::paths::{dash, is_stdout};
use crate::progress::Progress;
use crate::stream::Content;

/// Copies a range or a sample of the records of Avro files that have one schema
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools cat --offset 100 --limit 10 tweets.avro sample.avro"
)]
#[command(override_usage = "avro-tools cat [OPTIONS] <INPUTS>... <OUTPUT>")]
pub(crate) struct Cat {
    /// How many records to pass over first
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    offset: u64,
    /// The most records to write
    #[arg(long, allow_negative_numbers = true)]
    limit: Option<u64>,
    /// The share of the records to keep, evenly spaced, from 0 to 1
    #[arg(long, default_value_t = 1.0, value_parser = share, allow_negative_numbers = true)]
    samplerate: f64,
    /// Avro files, folders of them, or globs, which are read in the order of their names, and last
    /// the file to write, which gets the first one's codec and metadata
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("not a number from 0 to 1")
}

impl Cat {
    pub(super) fn run(self) -> Result {
        let (inputs, output) = split_output(&self.paths)?;
        let mut files = expand_to_join(inputs, output)?;
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        let (first, others) = files.split_first().ok_or_else(|| no_files(inputs))?;
        let progress = Progress::of_files(&files);
        let open = |path: &Path| {
            Reader::<Value>::new(Input::with_progress(path, progress.clone())?).in_file(path)
        };
        let reader = open(first)?;
        let options = WriteOptions::like(reader.header())?.threads(default_threads());
        let mut writer: Writer<Value, _> = options.writer(Output::create_over(output, &files)?)?;
        let mut sample = Sample::new(self.offset, self.samplerate, self.limit);
        sample.copy(reader, &mut writer).in_file(first)?;
        for path in others {
            if sample.is_full() {
                break;
            }
            sample.copy(open(path)?, &mut writer).in_file(path)?;
        }
        drop(progress);
        writer.finish()?.commit()?;
        let listing = files.iter().map(|file| file.display().to_string());
        let lines = ["List of input files:".into()].into_iter().chain(listing);
        tell(Some(output), lines.chain([format!("{} records written.", sample.written())]))
    }
}

fn no_files(inputs: &[PathBuf]) -> Failure {
    Failure::at(&inputs[0], "there are no data files in this folder")
}

/// Prints a report where Java does, unless the data is going there. The work is done by now, so a
/// closed pipe is no failure.
fn tell(output: Option<&Path>, lines: impl IntoIterator<Item = String>) -> Result {
    if output.is_some_and(is_stdout) {
        lines.into_iter().for_each(note);
        return Ok(());
    }
    write_text(dash(), &[], |out| lines.into_iter().try_for_each(|line| writeln!(out, "{line}")))
}

/// Joins Avro files that have one schema, codec and metadata, without decoding them
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools concat monday.avro tuesday.avro week.avro")]
#[command(override_usage = "avro-tools concat <INPUTS>... [OUTPUT]")]
pub(crate) struct Concat {
    /// Avro files, folders of them, or globs, and last the file to write. A single path is copied
    /// to standard output
    #[arg(required = true)]
    paths: Vec<PathBuf>,
}

impl Concat {
    pub(super) fn run(self) -> Result {
        let (inputs, output) = split_output(&self.paths).unwrap_or((&self.paths, dash()));
        let files = expand_to_join(inputs, output)?;
        let (first, others) = files.split_first().ok_or_else(|| no_files(inputs))?;
        let progress = Progress::of_files(&files);
        let open = |path: &Path| {
            ReadOptions::new().blocks(Input::with_progress(path, progress.clone())?).in_file(path)
        };
        let mut blocks = open(first)?;
        let options = WriteOptions::like(blocks.header()).in_file(first)?;
        let mut writer: Writer<Value, _> = options.writer(Output::create_over(output, &files)?)?;
        writer.copy_blocks(&mut blocks).in_file(first)?;
        for path in others {
            writer.copy_blocks(&mut open(path)?).in_file(path)?;
        }
        writer.finish()?.commit()
    }
}

/// Compresses an Avro file with another codec
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools recodec --codec zstandard --level 9 tweets.avro small.avro"
)]
pub(crate) struct Recodec {
    #[command(flatten)]
    compression: Compression,
    /// An Avro file
    #[arg(default_value = "-")]
    input: PathBuf,
    /// The Avro file to write, which may be the input
    #[arg(default_value = "-")]
    output: PathBuf,
}

impl Recodec {
    pub(super) fn run(self) -> Result {
        let path = &self.input;
        let mut blocks = ReadOptions::new().blocks(Input::open(path)?).in_file(path)?;
        let options = self.compression.apply(WriteOptions::like(blocks.header()).in_file(path)?)?;
        let output = Output::create_over(&self.output, std::slice::from_ref(path))?;
        let mut writer: Writer<Value, _> = options.writer(output)?;
        writer.recompress_blocks(&mut blocks).in_file(path)?;
        writer.finish()?.commit()
    }
}

/// Recovers the records of a damaged Avro file
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools repair torn.avro whole.avro")]
pub(crate) struct Repair {
    /// Which records to recover
    #[arg(short = 'o', value_name = "OPTION", default_value = "all", ignore_case = true)]
    mode: Mode,
    /// A damaged Avro file whose header is whole
    input: PathBuf,
    /// The Avro file to write, which `-o report` does not need
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    /// As many as possible
    All,
    /// Those before the first damage
    Prior,
    /// Those after the first damage
    After,
    /// None: only count the good and the damaged
    Report,
}

impl Repair {
    pub(super) fn run(self) -> Result {
        let (path, options) = (&self.input, ReadOptions::new());
        let keep = match self.mode {
            Mode::Prior => Keep::Prior,
            Mode::After => Keep::After,
            Mode::All | Mode::Report => Keep::All,
        };
        let target = self.output.as_deref().filter(|_| self.mode != Mode::Report);
        let report = match target {
            Some(target) => {
                // What is left out might still be recovered by other means, so the input stays.
                let mut output = Output::create(target, Content::Container, &[path])?;
                let report = options.repair(Input::open(path)?, &mut output, keep).in_file(path)?;
                output.commit().map(|()| report)?
            }
            None if self.mode == Mode::Report => {
                options.repair(Input::open(path)?, io::sink(), keep).in_file(path)?
            }
            None => return Err(Failure::Usage("name an output file, or give `-o report`".into())),
        };
        for loss in &report.losses {
            note(format_args!(
                "Corrupt bytes {} to {}: {}",
                loss.bytes.start, loss.bytes.end, loss.cause
            ));
        }
        let tally = |what, found, damaged| {
            format!("  Number of {what}: {found} Number of corrupt {what}: {damaged}")
        };
        let lines = [
            format!("Recovering file: {}", path.display()),
            "File Summary: ".into(),
            tally("blocks", report.blocks_found, report.blocks_damaged),
            tally("records", report.records_found, report.records_damaged),
        ];
        let written = target.map(|_| format!("  Number of records written {}", report.records));
        tell(target, lines.into_iter().chain(written).chain([String::new()]))
    }
}
