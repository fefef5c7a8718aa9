//! Source text to a [`Document`], whose names are not yet linked.

mod attributes;
mod protocol;
mod schema;

use std::collections::{HashMap, HashSet};

use crate::diagnostic::{Diagnostic, Report};
use crate::json::{Dialect, Scanner};
use crate::{Definition, DefinitionKind, Json, Protocol, Span, Type};
pub(crate) use attributes::Attributes;
use schema::JsonParser;

/// How deeply arrays, maps and unions may nest within one field.
pub(crate) const MAX_TYPE_NESTING: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Rules {
    /// What Java asks of a source file.
    Strict,
    /// What Java asks of a data file's header: names and defaults go unchecked.
    Lenient,
}

/// What one file says.
#[derive(Default)]
pub(crate) struct Document {
    /// Every definition, nested ones too, each after those inside it.
    pub(crate) definitions: Vec<Definition>,
    pub(crate) main: Option<Type>,
    pub(crate) protocol: Option<Protocol>,
    /// Where names stand without a dot, and so may mean a type with no namespace.
    pub(crate) short_references: HashSet<(usize, usize)>,
    /// Where the symbols of each enum stand, and then its default, by its index in `definitions`.
    pub(crate) symbol_spans: HashMap<usize, Vec<Span>>,
    /// Whether a mistake may have hidden some of its definitions.
    pub(crate) is_partial: bool,
}

impl Document {
    /// Makes the content of the enum that is defined next.
    pub(crate) fn enumeration(
        &mut self,
        symbols: Vec<(String, Span)>,
        default: Option<(String, Span)>,
    ) -> DefinitionKind {
        let spans = symbols.iter().chain(&default).map(|symbol| symbol.1).collect();
        self.symbol_spans.insert(self.definitions.len(), spans);
        let symbols = symbols.into_iter().map(|symbol| symbol.0).collect();
        DefinitionKind::Enum { symbols, default: default.map(|symbol| symbol.0) }
    }
}

pub(crate) fn schema(text: &str, file: usize, rules: Rules, report: &mut Report) -> Document {
    document(text, file, rules == Rules::Strict, report, |parser, json| {
        parser.document.main = parser.ty(json, "", 0);
    })
}

pub(crate) fn protocol(text: &str, file: usize, report: &mut Report) -> Document {
    document(text, file, false, report, |parser, json| {
        parser.document.protocol = parser.protocol(json);
    })
}

fn document(
    text: &str,
    file: usize,
    must_end: bool,
    report: &mut Report,
    read: impl FnOnce(&mut JsonParser<'_>, Json),
) -> Document {
    let errors_before = report.errors.len();
    let mut scanner = Scanner::new(text, file, Dialect::JSON);
    let mut parser = JsonParser::new(report);
    match scanner.value() {
        Ok(json) => {
            read(&mut parser, json);
            if !matches!(scanner.peek(), Ok(None)) {
                let Report { errors, warnings, .. } = parser.report;
                let problems = if must_end { errors } else { warnings };
                problems.push(*scanner.expected("the end of the text"));
            }
        }
        Err(problem) => parser.report.errors.push(*problem),
    }
    Document { is_partial: parser.report.errors.len() > errors_before, ..parser.document }
}

pub(crate) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::at(
        span,
        format!("arrays, maps and unions are nested more than {MAX_TYPE_NESTING} levels deep"),
    )
}
