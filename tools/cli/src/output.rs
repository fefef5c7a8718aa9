//! Outputs that appear whole or not at all.

use std::fs::{File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::failure::{Failure, Result, named};
use crate::input::dash;

/// How much binary output a pipe is spared if the command fails.
const HELD_BACK: usize = 1 << 20;

/// What is written takes effect with [`commit`](Self::commit).
pub(crate) struct Output {
    target: Target,
    name: PathBuf,
}

enum Target {
    /// With the file that it replaces, locked against this project's other writers.
    Replacement(AtomicWriteFile, Option<File>),
    /// Whole lines are of use even if an error follows.
    Lines(Box<dyn Write>),
    Binary(BinaryStream),
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Content {
    Text,
    Binary,
}

impl Output {
    /// Refuses a path that is one of the `inputs`, which the output would destroy.
    pub(crate) fn create(path: &Path, content: Content, inputs: &[&Path]) -> Result<Self> {
        if let Some(input) = inputs.iter().find(|input| is_same_file(input, path)) {
            let input = crate::failure::name(input).display();
            return Err(Failure::Usage(format!("{input} is both an input and the output")));
        }
        let name = if path == dash() { Path::new("standard output") } else { path };
        let target = Target::open(path, content).map_err(|error| named(name, error))?;
        Ok(Self { target, name: name.into() })
    }

    /// For an Avro file made of Avro files, which may take the place of one of them.
    pub(crate) fn create_over(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let written_as_read = inputs.iter().filter(|_| is_stdout(path));
        Self::create(
            path,
            Content::Binary,
            &written_as_read.map(PathBuf::as_path).collect::<Vec<_>>(),
        )
    }

    pub(crate) fn commit(self) -> Result {
        let committed = match self.target {
            Target::Replacement(file, _lock) => file.commit(),
            Target::Lines(mut sink) => sink.flush(),
            Target::Binary(mut stream) => stream.commit(),
        };
        Ok(committed.map_err(|error| named(&self.name, error))?)
    }
}

impl Target {
    fn open(path: &Path, content: Content) -> io::Result<Self> {
        let stream = |sink: Box<dyn Write>, file| match content {
            Content::Text => Self::Lines(sink),
            Content::Binary => Self::Binary(BinaryStream { sink, file, held: Vec::new(), sent: 0 }),
        };
        if is_stdout(path) {
            // A pipe of the usual size makes both ends wait for each other all the time.
            #[cfg(target_os = "linux")]
            let _ = rustix::pipe::fcntl_setpipe_size(io::stdout(), 1 << 20);
            let file = stdout_file().and_then(|file| Some((file.metadata().ok()?.len(), file)));
            return Ok(stream(Box::new(io::stdout().lock()), file));
        }
        // Opening without truncating also checks the permission to write.
        let old = match File::options().write(true).open(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self::Replacement(AtomicWriteFile::open(path)?, None));
            }
            opened => opened?,
        };
        if !old.metadata()?.is_file() {
            return Ok(stream(Box::new(old), None));
        }
        if let Err(TryLockError::WouldBlock) = old.try_lock() {
            return Err(io::Error::other("another writer has this file open"));
        }
        Ok(Self::Replacement(AtomicWriteFile::open(path.canonicalize()?)?, Some(old)))
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.target {
            Target::Replacement(file, _) => file.write_all(bytes),
            Target::Lines(sink) => sink.write_all(bytes),
            Target::Binary(stream) => stream.add(bytes),
        };
        written.map(|()| bytes.len()).map_err(|error| named(&self.name, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Binary data on a stream. The last byte is always held back, so that what a failed command has
/// sent is torn, and no reader takes it for a whole file.
struct BinaryStream {
    sink: Box<dyn Write>,
    /// If the stream is a file, its length at the start and the file.
    file: Option<(u64, File)>,
    held: Vec<u8>,
    sent: u64,
}

impl BinaryStream {
    fn add(&mut self, bytes: &[u8]) -> io::Result<()> {
        match bytes.split_last() {
            Some((last, most)) if self.sent > 0 || self.held.len() + most.len() > HELD_BACK => {
                let held = std::mem::replace(&mut self.held, vec![*last]);
                self.send(&held).and_then(|()| self.send(most))
            }
            _ => self.held.write_all(bytes),
        }
    }

    fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.sent += bytes.len() as u64;
        self.sink.write_all(bytes)
    }

    fn commit(&mut self) -> io::Result<()> {
        let held = std::mem::take(&mut self.held);
        self.send(&held).and_then(|()| self.sink.flush()).map(|()| self.file = None)
    }
}

/// Takes back what went to a file, unless something else has written there too.
impl Drop for BinaryStream {
    fn drop(&mut self) {
        if let Some((start, file)) = &mut self.file {
            _ = self.sink.flush();
            if file.metadata().is_ok_and(|now| (*start..=*start + self.sent).contains(&now.len())) {
                _ = file.set_len(*start).and_then(|()| file.seek(SeekFrom::Start(*start)));
            }
        }
    }
}

/// Writes a whole text output.
pub(crate) fn write_text(
    path: &Path,
    inputs: &[&Path],
    write: impl FnOnce(&mut BufWriter<&mut Output>) -> io::Result<()>,
) -> Result {
    let mut output = Output::create(path, Content::Text, inputs)?;
    let mut buffered = BufWriter::with_capacity(64 << 10, &mut output);
    write(&mut buffered).and_then(|()| buffered.flush())?;
    drop(buffered);
    output.commit()
}

/// Finds out whether a file could be written, before the first of several is.
pub(crate) fn check_writable(path: &Path) -> Result {
    Output::create(path, Content::Text, &[]).map(drop)
}

pub(crate) fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1"].iter().any(|name| path == Path::new(name))
}

/// Standard output, if it goes to a regular file.
pub(crate) fn stdout_file() -> Option<File> {
    Handle::stdout().ok().filter(is_regular)?.as_file().try_clone().ok()
}

pub(crate) fn is_same_file(input: &Path, output: &Path) -> bool {
    // Opening a named pipe would wait, or take its data.
    let open = |path: &Path, standard: fn() -> io::Result<Handle>| match path == dash() {
        true => standard().ok().filter(is_regular),
        false => path.is_file().then(|| Handle::from_path(path).ok())?,
    };
    open(output, Handle::stdout).is_some_and(|output| open(input, Handle::stdin) == Some(output))
}

fn is_regular(handle: &Handle) -> bool {
    handle.as_file().metadata().is_ok_and(|metadata| metadata.is_file())
}
