//! The Avro IDL of `.avdl` files.

mod declarations;
mod doc;
mod number;
mod tokens;
mod types;

use crate::Span;
use crate::diagnostic::Report;
use crate::json::{Dialect, Scanner};
use crate::parse::Document;

/// The three languages that a file can be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Language {
    Schema,
    Protocol,
    Idl,
}

pub(crate) struct Import {
    pub(crate) language: Language,
    pub(crate) path: String,
    pub(crate) span: Span,
    /// How many definitions and messages of the importing file come before it.
    pub(crate) after: (usize, usize),
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    report: &'a mut Report,
    document: Document,
    imports: Vec<Import>,
}

pub(crate) fn parse(text: &str, file: usize, report: &mut Report) -> (Document, Vec<Import>) {
    let errors_before = report.errors.len();
    let dialect = Dialect { number: number::java_number, java_escapes: true };
    let scanner = Scanner::new(text, file, dialect);
    let mut parser = Parser { scanner, report, document: Document::default(), imports: Vec::new() };
    match parser.file() {
        Ok(()) => parser.drop_doc_comments(),
        Err(problem) => parser.report.errors.push(*problem),
    }
    parser.document.is_partial = parser.report.errors.len() > errors_before;
    (parser.document, parser.imports)
}
