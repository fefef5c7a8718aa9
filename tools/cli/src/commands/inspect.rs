//! Commands that describe files without decoding their records.

use std::io::Write;
use std::path::{Path, PathBuf};

use avro_data::dataset::{Dataset, Partition};
use avro_runtime::container::{Header, ReadOptions};
use clap::Args;
use indicatif::{HumanBytes, HumanCount};

use crate::failure::{InFile, Result};
use crate::input::Input;
use crate::listing::expand;
use crate::output::{print_json, write_text};
use crate::paths::dash;
use crate::progress::Progress;

/// Prints the schema of an Avro file, of which only the header is needed
#[derive(Args)]
#[command(after_help = "Example:\n  head -c 10000 tweets.avro | avro-tools getschema -")]
pub(crate) struct GetSchema {
    /// An Avro file
    input: PathBuf,
}

impl GetSchema {
    pub(super) fn run(self) -> Result {
        let schema = header(&self.input)?.schema().to_string();
        print_json(schema.as_bytes(), &[&self.input])
    }
}

fn header(path: &Path) -> Result<Header> {
    Header::read(Input::open(path)?).in_file(path)
}

/// Prints the metadata of an Avro file, a key and a value on each line
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools getmeta --key avro.codec tweets.avro")]
pub(crate) struct GetMeta {
    /// Prints just the value of this key, or nothing if it is missing
    #[arg(long)]
    key: Option<String>,
    /// An Avro file
    input: PathBuf,
}

impl GetMeta {
    pub(super) fn run(self) -> Result {
        let header = header(&self.input)?;
        write_text(dash(), &[&self.input], |out| {
            for (key, value) in header.entries() {
                match &self.key {
                    Some(wanted) if wanted != key => continue,
                    Some(_) => {}
                    None => write!(out, "{}\t", escaped(key))?,
                }
                out.write_all(value).and_then(|()| writeln!(out))?;
            }
            Ok(())
        })
    }
}

fn escaped(key: &str) -> String {
    key.replace('\\', r"\\").replace('\t', r"\t").replace('\n', r"\n").replace('\r', r"\r")
}

/// Counts the records of Avro files without decoding them
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools count tweets.avro archive/")]
pub(crate) struct Count {
    /// Avro files, folders of them, or globs
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
}

impl Count {
    pub(super) fn run(self) -> Result {
        let (datasets, others): (Vec<_>, Vec<_>) =
            self.inputs.into_iter().partition(|it| Dataset::exists(it));
        let files = expand(&others, None)?;
        let (progress, mut records) = (Progress::of_files(&files), 0);
        // Only a dataset itself can open its files while a commit moves them.
        for root in datasets {
            for file in Dataset::open(&root)?.files(&Partition::new())?.iter() {
                records +=
                    avro_data::records::count(file.open()?).in_file(&root.join(file.path()))?;
            }
        }
        for path in &files {
            let input = Input::with_progress(path, progress.clone())?;
            records += avro_data::records::count(input).in_file(path)?;
        }
        drop(progress);
        let files: Vec<_> = files.iter().map(PathBuf::as_path).collect();
        write_text(dash(), &files, |out| writeln!(out, "{records}"))
    }
}

/// Describes an Avro file: its codec, blocks, records, sizes, metadata and schema
#[derive(Args)]
#[command(after_help = "Example:\n  avro-tools info tweets.avro")]
pub(crate) struct Info {
    /// An Avro file
    input: PathBuf,
}

impl Info {
    pub(super) fn run(self) -> Result {
        let path = &self.input;
        let mut file = ReadOptions::new().blocks(Input::open(path)?).in_file(path)?;
        let (header, codec) = (file.header().clone(), file.header().codec().in_file(path)?);
        let (mut blocks, mut records, mut stored, mut encoded) = (0, 0_u64, 0, 0);
        while let Some(mut block) = file.next_block().in_file(path)? {
            (blocks, records) = (blocks + 1, records.saturating_add(block.records()));
            stored += block.stored().len() as u64;
            encoded += block.decompress().in_file(path)?.len() as u64;
        }
        let size = |bytes| match bytes {
            1 => "1 byte".into(),
            ..1024 => format!("{bytes} bytes"),
            _ => format!("{} bytes ({})", HumanCount(bytes), HumanBytes(bytes)),
        };
        let mut rows = vec![
            ("codec", codec.to_string()),
            ("blocks", blocks.to_string()),
            ("records", records.to_string()),
            ("file size", size(file.position())),
            ("stored data", size(stored)),
            ("uncompressed", size(encoded)),
            ("fingerprint", super::schemas::hex(&header.schema().fingerprint().to_le_bytes())),
        ];
        rows.extend(header.user_entries().map(|(key, value)| {
            let value = format!("{:.200}", String::from_utf8_lossy(value));
            ("metadata", format!("{} = {value:?}", key.escape_debug()))
        }));
        drop(file);
        write_text(dash(), &[path], |out| {
            rows.iter().try_for_each(|(label, value)| writeln!(out, "{label:14}{value}"))?;
            write!(out, "\n{}", header.schema().model().tree())
        })
    }
}
