//! Reads and parses the input files, and then every file that they import, each once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::Span;
use crate::diagnostic::{Diagnostic, Report, Source};
use crate::idl::{self, Import, Language};
use crate::link::nearest;
use crate::parse::{self, Document, Rules};

/// Parsed files. One index serves for all the lists, and for the report's sources.
#[derive(Default)]
pub(super) struct Files {
    pub(super) paths: Vec<PathBuf>,
    pub(super) documents: Vec<Document>,
    /// Each file's imports, with the file that each one found.
    pub(super) imports: Vec<Vec<(Import, Option<usize>)>>,
    /// The files before this index are inputs; the rest are only imported.
    pub(super) inputs: usize,
    known: HashMap<(PathBuf, Language), usize>,
}

impl Files {
    pub(super) fn read(
        mut inputs: Vec<(PathBuf, Language)>,
        roots: &[PathBuf],
        report: &mut Report,
    ) -> Self {
        // However the inputs were spelled and ordered, they are read in the same order.
        inputs.sort_by_cached_key(|(path, _)| (path.canonicalize().ok(), path.clone()));
        let mut files = Self::default();
        for (path, language) in inputs {
            if let Err(error) = files.add(&path, language, report) {
                report
                    .errors
                    .push(Diagnostic::new(format!("cannot read {}: {error}", path.display())));
            }
        }
        files.with_imports(roots, report)
    }

    /// Takes the files so far as the inputs, and adds all that they import.
    pub(super) fn with_imports(mut self, roots: &[PathBuf], report: &mut Report) -> Self {
        self.inputs = self.paths.len();
        let mut file = 0;
        while file < self.paths.len() {
            let folder = self.paths[file].parent().unwrap_or(Path::new("")).to_owned();
            let mut imports = std::mem::take(&mut self.imports[file]);
            for (import, found) in &mut imports {
                match self.import(import, &folder, roots, report) {
                    Ok(index) => *found = Some(index),
                    Err(problem) => {
                        report.errors.push(*problem);
                        self.documents[file].is_partial = true;
                    }
                }
            }
            self.imports[file] = imports;
            file += 1;
        }
        self
    }

    fn import(
        &mut self,
        import: &Import,
        folder: &Path,
        roots: &[PathBuf],
        report: &mut Report,
    ) -> Result<usize, Box<Diagnostic>> {
        let on_class_path = import.path.trim_start_matches("classpath:").trim_start_matches('/');
        let beside = folder.join(&import.path);
        let mut candidates =
            [beside.clone()].into_iter().chain(roots.iter().map(|root| root.join(on_class_path)));
        let Some(path) = candidates.find(|path| path.is_file()) else {
            let message =
                format!("cannot find `{}` beside this file or in an import folder", import.path);
            let help = similar_file(&beside).map(|near| format!("did you mean `{near}`?"));
            return Err(Diagnostic { help, ..Diagnostic::at(import.span, message) }.into());
        };
        self.add(&path, import.language, report).map_err(|error| {
            Diagnostic::at(import.span, format!("cannot read {}: {error}", path.display())).into()
        })
    }

    fn add(&mut self, path: &Path, language: Language, report: &mut Report) -> io::Result<usize> {
        match self.known.get(&(path.canonicalize()?, language)) {
            Some(&index) => Ok(index),
            None => Ok(self.add_content(path, &fs::read(path)?, language, report)),
        }
    }

    pub(super) fn add_content(
        &mut self,
        path: &Path,
        content: &[u8],
        language: Language,
        report: &mut Report,
    ) -> usize {
        let file = self.paths.len();
        let text = decode(content, file, report);
        let (document, imports) = match language {
            Language::Schema => (parse::schema(&text, file, Rules::Strict, report), Vec::new()),
            Language::Protocol => (parse::protocol(&text, file, report), Vec::new()),
            Language::Idl => idl::parse(&text, file, report),
        };
        report.sources.push(Source { path: path.display().to_string(), text });
        self.known.extend(path.canonicalize().map(|path| ((path, language), file)));
        self.paths.push(path.to_owned());
        self.documents.push(document);
        self.imports.push(imports.into_iter().map(|import| (import, None)).collect());
        file
    }
}

/// Line ends become `\n`, so that a checkout on Windows gives the same docs.
fn decode(bytes: &[u8], file: usize, report: &mut Report) -> String {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if let Some(start) = text.find(char::REPLACEMENT_CHARACTER).filter(|_| is_malformed) {
        let span = Span { file, start, end: start + char::REPLACEMENT_CHARACTER.len_utf8() };
        let message = "this is not UTF-8, so it reads as U+FFFD, as it does in Java";
        report.warnings.push(Diagnostic::at(span, message).help("save the file as UTF-8"));
    }
    text
}

fn similar_file(missing: &Path) -> Option<String> {
    let entries = fs::read_dir(Path::new(".").join(missing.parent()?)).ok()?;
    let mut names: Vec<_> =
        entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    nearest(missing.file_name()?.to_str()?, names.iter().map(String::as_str)).map(str::to_owned)
}
