//! Files, folders, globs and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Result, named};
use crate::paths::{dash, name, stdout_file};
use crate::progress::Progress;

pub(crate) struct Input {
    source: Box<dyn Read>,
    name: PathBuf,
    progress: Progress,
}

impl Input {
    /// Opens a command's only input.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        Self::with_progress(path, Progress::of_files(&[path]))
    }

    pub(crate) fn with_progress(path: &Path, progress: Progress) -> Result<Self> {
        let (source, is_typed): (Box<dyn Read>, _) = match path == dash() {
            true => (Box::new(io::stdin().lock()), io::stdin().is_terminal()),
            false => (Box::new(File::open(path).map_err(|error| not_opened(path, error))?), false),
        };
        Ok(Self { source, name: name(path).into(), progress: progress.unless(is_typed) })
    }

    /// As UTF-8, if a byte-order mark says that it is UTF-16.
    pub(crate) fn text(self) -> io::Result<Box<dyn Read>> {
        let name = self.name.clone();
        crate::text::as_utf8(self, name)
    }

    /// Shows no progress if the output is text that may reach the screen.
    pub(crate) fn printed_to(self, output: &Path) -> Self {
        let is_file = || stdout_file().is_some();
        Self { progress: self.progress.unless(output == dash() && !is_file()), ..self }
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer).map_err(|error| named(&self.name, error))?;
        self.progress.advance(length as u64);
        Ok(length)
    }
}

/// An input that may have to be read twice, which a pipe cannot be without a copy.
pub(crate) struct Rereadable<'a> {
    pub(crate) path: &'a Path,
    copy: Option<File>,
}

impl<'a> Rereadable<'a> {
    pub(crate) fn new(path: &'a Path) -> Self {
        Self { path, copy: None }
    }

    /// Opens it for a reading that another will follow.
    pub(crate) fn first(&mut self) -> Result<Input> {
        if self.path == dash() || !self.path.is_file() {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut Input::open(self.path)?, &mut copy)?;
            self.copy = Some(copy);
        }
        self.open()
    }

    pub(crate) fn last(self) -> Result<Input> {
        self.open()
    }

    fn open(&self) -> Result<Input> {
        let Some(mut copy) = self.copy.as_ref() else { return Input::open(self.path) };
        copy.rewind()?;
        let (name, progress) = (name(self.path).into(), Progress::none());
        Ok(Input { source: Box::new(copy.try_clone()?), name, progress })
    }
}

pub(crate) fn not_opened(path: &Path, error: io::Error) -> Failure {
    match path.to_string_lossy().contains("://") {
        true => Failure::at(path, "this is a URL, and only local paths are read; pipe it to `-`"),
        false => Failure::at(path, error),
    }
}

/// All of a small input.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    const LARGEST: u64 = 64 << 20;
    let mut content = Vec::new();
    Input::with_progress(path, Progress::none())?.take(LARGEST + 1).read_to_end(&mut content)?;
    match content.len() as u64 {
        ..=LARGEST => Ok(content),
        _ => Err(Failure::at(path, "it is larger than the limit of 64 MiB for a schema")),
    }
}
