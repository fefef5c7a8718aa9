//! Finds the schema files among the inputs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use crate::diagnostic::{Diagnostic, Report};
use crate::idl::Language;

pub(super) fn schema_files(
    inputs: &BTreeSet<PathBuf>,
    excludes: &[String],
    report: &mut Report,
) -> Vec<(PathBuf, Language)> {
    let mut fail = |message: String| report.errors.push(Diagnostic::new(message));
    let mut patterns = Vec::new();
    for glob in excludes {
        // Shells negate a class with `^`, and the library only with `!`.
        match Pattern::new(&glob.trim_start_matches("./").trim_end_matches('/').replace("[^", "[!"))
        {
            Ok(pattern) => patterns.push(pattern),
            Err(error) => fail(format!("the exclude `{glob}` is not a valid glob: {error}")),
        }
    }
    let mut files = Vec::new();
    for input in inputs {
        if input.is_file() {
            if !is_excluded(input, &patterns) {
                files.push((input.clone(), language(input).unwrap_or(Language::Schema)));
            }
            continue;
        }
        let wanted = |path: &Path| {
            let within = path.strip_prefix(input).unwrap_or(path);
            path == input
                || !(is_litter(path)
                    || is_excluded(path, &patterns)
                    || is_excluded(within, &patterns))
        };
        for entry in WalkDir::new(input)
            .follow_links(true)
            .into_iter()
            .filter_entry(|entry| wanted(entry.path()))
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() => {
                    files.extend(
                        language(entry.path()).map(|language| (entry.into_path(), language)),
                    );
                }
                Ok(_) => {}
                // A link back to a folder above adds nothing, and a dead link is no schema
                // unless it is named like one.
                Err(error) if error.loop_ancestor().is_some() => {}
                Err(error)
                    if error.depth() > 0
                        && error.path().is_some_and(|path| !wanted(path) || is_dead_link(path)) => {
                }
                Err(error) => {
                    let path = error.path().unwrap_or(input).display();
                    let cause =
                        error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
                    fail(format!("cannot read {path}: {cause}"));
                }
            }
        }
    }
    if files.is_empty() && report.errors.is_empty() {
        let inputs: Vec<_> = inputs.iter().map(|input| input.display().to_string()).collect();
        let message = format!("found no .avsc, .avpr or .avdl file in [{}]", inputs.join(", "));
        report.errors.push(Diagnostic::new(message));
    }
    files
}

fn language(path: &Path) -> Option<Language> {
    match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
        "avsc" => Some(Language::Schema),
        "avpr" | "avr" => Some(Language::Protocol),
        "avdl" => Some(Language::Idl),
        _ => None,
    }
}

fn is_excluded(path: &Path, patterns: &[Pattern]) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let path = path.strip_prefix(".").unwrap_or(path);
    patterns.iter().any(|pattern| pattern.matches_path_with(path, options))
}

/// What version control, editors and macOS leave in a folder. Maven skips these too.
fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("._") || name.starts_with(".#") || matches!(&*name, ".git" | ".hg" | ".svn")
}

fn is_dead_link(path: &Path) -> bool {
    path.is_symlink() && !path.exists() && language(path).is_none()
}
