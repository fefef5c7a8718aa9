use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io, panic, thread};

use avro_idl::{Finding, Loader, SchemaSet};

use crate::check::{Direction, Level, Lint, breaking_changes};
use crate::options::Options;
use crate::plan::Plan;
use crate::{Error, cargo, emit};

/// Options for compiling schemas.
///
/// ```no_run
/// fn main() -> Result<(), avro_build::Error> {
///     avro_build::Config::new()
///         .out_file("orders.rs")
///         .import_dir("../common/idl")
///         .exclude("drafts/**")
///         .compile(["schemas/orders"])
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Config {
    loader: Loader,
    out_file: Option<PathBuf>,
    pub(crate) options: Options,
    gates: Vec<(PathBuf, Direction)>,
    lints: BTreeMap<Lint, Level>,
}

/// The outcome of [`Config::generate`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Generated {
    /// The Rust source.
    pub code: String,
    /// What is allowed but probably a mistake, each as `file:line:column: message`.
    pub warnings: Vec<String>,
    /// The files that were read and the folders that were searched.
    pub inputs: Vec<PathBuf>,
}

/// The outcome of [`Config::check`]. Each entry is `file:line:column: message (fix)`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// What the lints at [`Level::Warn`] found.
    pub warnings: Vec<String>,
    /// The breaking changes, and what the lints at [`Level::Deny`] found.
    pub errors: Vec<String>,
}

impl Config {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    /// The file to write, in place of `avro.rs`. A relative path starts in `OUT_DIR`.
    pub fn out_file(self, path: impl Into<PathBuf>) -> Self {
        Self { out_file: Some(path.into()), ..self }
    }

    /// Adds a folder in which to look for an IDL import that is not beside the importing file.
    pub fn import_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { loader: self.loader.import_dir(folder), ..self }
    }

    /// Leaves out the files and folders that match a glob, such as `**/*_old.avsc`. It is matched
    /// against the path within each input folder, and against the path with that folder in front.
    pub fn exclude(self, glob: impl Into<String>) -> Self {
        Self { loader: self.loader.exclude(glob), ..self }
    }

    /// Fails the build unless the schemas can read all data of a released version, which is a file
    /// or a folder. Call it for each version, or name a folder that has an entry for each.
    ///
    /// ```no_run
    /// avro_build::Config::new().backward_compatible_with("released").compile(["schemas"])?;
    /// # Ok::<(), avro_build::Error>(())
    /// ```
    pub fn backward_compatible_with(mut self, released: impl Into<PathBuf>) -> Self {
        self.gates.push((released.into(), Direction::Backward));
        self
    }

    /// Fails the build unless a released version can read all data of the schemas.
    pub fn forward_compatible_with(mut self, released: impl Into<PathBuf>) -> Self {
        self.gates.push((released.into(), Direction::Forward));
        self
    }

    /// Both [backward](Self::backward_compatible_with) and [forward](Self::forward_compatible_with).
    pub fn fully_compatible_with(self, released: impl Into<PathBuf>) -> Self {
        let released = released.into();
        self.backward_compatible_with(&released).forward_compatible_with(released)
    }

    /// Sets what one lint does. All are off by default.
    pub fn lint(mut self, lint: Lint, level: Level) -> Self {
        self.lints.insert(lint, level);
        self
    }

    /// Sets what every lint does. Later calls of [`lint`](Self::lint) make exceptions.
    pub fn lints(self, level: Level) -> Self {
        Self { lints: Lint::ALL.iter().map(|&lint| (lint, level)).collect(), ..self }
    }

    /// Runs just the compatibility gate and the lints. Only a schema that is not valid is an error.
    pub fn check(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Verdict, Error> {
        let set = self.loader.load(inputs)?;
        let errors = describe(&set, self.faults(&set, &mut Vec::new())?);
        Ok(Verdict { warnings: describe(&set, self.linted(&set, Level::Warn)), errors })
    }

    fn linted(&self, set: &SchemaSet, level: Level) -> Vec<Finding> {
        self.lints
            .iter()
            .filter(|(_, given)| **given == level)
            .flat_map(|(lint, _)| lint.find(set))
            .collect()
    }

    fn faults(&self, set: &SchemaSet, watched: &mut Vec<PathBuf>) -> Result<Vec<Finding>, Error> {
        let mut faults = breaking_changes(set, &self.gates, &self.loader, watched)?;
        faults.extend(self.linted(set, Level::Deny));
        Ok(faults)
    }

    /// Compiles these files and folders, writes the result if it has changed, and tells Cargo the
    /// warnings and when to run again.
    pub fn compile(&self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<(), Error> {
        let generated = self.generate(inputs)?;
        generated.inputs.iter().for_each(|path| cargo::rerun_if_changed(path));
        generated.warnings.iter().for_each(|warning| cargo::warn(warning));
        let path = self.out_path()?;
        write_if_changed(&path, &generated.code)
            .map_err(|error| Error::new(format_args!("cannot write {}: {error}", path.display())))
    }

    /// Compiles these files and folders, and neither writes nor prints anything.
    pub fn generate(
        &self,
        inputs: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Generated, Error> {
        // Unoptimised, as in a build script, the Rust parser needs a lot of stack for each level.
        const STACK_SIZE: usize = 64 << 20;
        let inputs: Vec<PathBuf> = inputs.into_iter().map(|path| path.as_ref().into()).collect();
        thread::scope(|scope| {
            let worker = thread::Builder::new()
                .stack_size(STACK_SIZE)
                .spawn_scoped(scope, || self.generate_here(&inputs));
            let worker = worker
                .map_err(|error| Error::new(format_args!("cannot start a thread: {error}")))?;
            worker.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
        })
    }

    fn generate_here(&self, inputs: &[PathBuf]) -> Result<Generated, Error> {
        let set = self.loader.load(inputs)?;
        let mut inputs = set.paths().map(Path::to_owned).collect();
        set.refuse(&self.faults(&set, &mut inputs)?)?;
        let plan = Plan::new(&set, &self.options)?;
        let mut warnings = set.warnings();
        warnings.extend(
            describe(&set, self.linted(&set, Level::Warn)).into_iter().chain(plan.warning()),
        );
        Ok(Generated { code: emit::file(&plan)?, warnings, inputs })
    }

    fn out_path(&self) -> Result<PathBuf, Error> {
        let file = self.out_file.as_deref().unwrap_or(Path::new("avro.rs"));
        match env::var_os("OUT_DIR") {
            Some(folder) => Ok(Path::new(&folder).join(file)),
            None if file.is_absolute() => Ok(file.into()),
            None => Err(Error::new(
                "OUT_DIR is not set: call this from build.rs, or give `out_file` an absolute path",
            )),
        }
    }
}

fn describe(set: &SchemaSet, mut findings: Vec<Finding>) -> Vec<String> {
    findings.sort_by_key(Finding::place);
    findings.iter().map(|finding| set.describe(finding)).collect()
}

/// An untouched file spares the crate a rebuild.
fn write_if_changed(path: &Path, code: &str) -> io::Result<()> {
    if fs::read(path).is_ok_and(|old| old == code.as_bytes()) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, code)
}
