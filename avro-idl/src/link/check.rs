//! The specification's rules, as far as Java enforces them.

use std::collections::HashMap;

use super::nearest;
use crate::default::Gravity;
use crate::diagnostic::{Diagnostic, Report, abridged};
use crate::parse::{Document, Rules};
use crate::{
    Definition, DefinitionKind, Definitions, Field, Json, LogicalType, Message, Span, Type,
    TypeKind,
};

pub(super) struct Checker<'a> {
    pub(super) rules: Rules,
    pub(super) report: &'a mut Report,
}

impl Checker<'_> {
    fn error(&mut self, problem: Diagnostic) {
        self.report.errors.push(problem);
    }

    /// Checks what needs no other document.
    pub(super) fn document(&mut self, document: &Document) {
        for (index, definition) in document.definitions.iter().enumerate() {
            let spans = document.symbol_spans.get(&index).map_or(&[][..], Vec::as_slice);
            self.definition(definition, spans);
        }
        if let Some(main) = &document.main {
            self.ty(main, &|| "the schema".into());
        }
        for message in document.protocol.iter().flat_map(|protocol| &protocol.messages) {
            self.message(message);
        }
    }

    fn definition(&mut self, definition: &Definition, symbol_spans: &[Span]) {
        let Definition { name, kind, span, .. } = definition;
        let owner = || format!("{} `{name}`", kind.keyword());
        for part in name.full().split('.') {
            self.spelling(part, *span, &|| format!("the name of {}", owner()));
        }
        if TypeKind::primitive(name.full()).is_some() {
            self.error(Diagnostic::at(*span, format!("{} has the name of a primitive", owner())));
        }
        self.logical_type(LogicalType::judge_definition(definition), *span, &owner);
        self.fields(definition.fields(), "field", name.full());
        let DefinitionKind::Enum { symbols, default } = kind else { return };
        let span_of = |index: usize| symbol_spans.get(index).copied().unwrap_or(*span);
        let listed = symbols.iter().enumerate().map(|(index, symbol)| (symbol, span_of(index)));
        self.names(listed, "symbol", name.full());
        if let Some(default) = default.as_ref().filter(|default| !symbols.contains(default)) {
            let message = format!("the default `{default}` is not a symbol of {}", owner());
            let near = nearest(default, symbols.iter().map(String::as_str));
            let help = near.map(|near| format!("did you mean `{near}`?"));
            self.error(Diagnostic { help, ..Diagnostic::at(span_of(symbols.len()), message) });
        }
    }

    fn message(&mut self, message: &Message) {
        let place = || format!("message `{}`", message.name);
        self.fields(&message.request, "parameter", &message.name);
        self.ty(&message.response, &place);
        self.distinct_branches(&message.errors, &|| format!("the errors of {}", place()));
        if message.one_way
            && (message.response.kind != TypeKind::Null || !message.errors.is_empty())
        {
            let text = format!("one-way {} can have neither a response nor errors", place());
            self.error(Diagnostic::at(message.span, text));
        }
    }

    fn fields(&mut self, fields: &[Field], noun: &str, owner: &str) {
        self.names(fields.iter().map(|field| (&field.name, field.span)), noun, owner);
        for field in fields {
            let place = || format!("{noun} `{}` of `{owner}`", field.name);
            self.ty(&field.ty, &place);
            if let Some(misplaced) = field.properties.get("logicalType")
                && field.ty.walk().all(|ty| ty.properties.get("logicalType").is_none())
            {
                let message = format!("the logical type on {} is ignored", place());
                let problem = Diagnostic::at(misplaced.span, message);
                self.report.warnings.push(problem.help("put it on the field's type"));
            }
        }
    }

    fn names<'n>(
        &mut self,
        names: impl Iterator<Item = (&'n String, Span)>,
        noun: &str,
        owner: &str,
    ) {
        let mut seen = HashMap::new();
        for (name, span) in names {
            self.spelling(name, span, &|| format!("{noun} `{}` of `{owner}`", abridged(name)));
            if let Some(first) = seen.insert(name, span) {
                let message = format!("`{owner}` has two {noun}s called `{name}`");
                self.error(
                    Diagnostic::new(message).label(span, "again here").label(first, "first here"),
                );
            }
        }
    }

    fn spelling(&mut self, name: &str, span: Span, subject: &dyn Fn() -> String) {
        let fault = match name.chars().find(|&c| !c.is_alphanumeric() && c != '_') {
            _ if self.rules == Rules::Lenient => return,
            Some(illegal) => format!("has the illegal character `{}`", illegal.escape_debug()),
            None if name.is_empty() => "is empty, or has an empty part".to_owned(),
            None if name.starts_with(char::is_numeric) => "has a leading digit".to_owned(),
            None => return,
        };
        let help = "a name is a letter or `_`, and then letters, digits and `_`";
        self.error(Diagnostic::at(span, format!("{} {fault}", subject())).help(help));
    }

    fn ty(&mut self, ty: &Type, place: &dyn Fn() -> String) {
        for ty in ty.walk() {
            self.logical_type(LogicalType::judge_type(ty), ty.span, place);
            if let TypeKind::Union(branches) = &ty.kind {
                self.distinct_branches(branches, place);
            }
        }
    }

    fn distinct_branches(&mut self, branches: &[Type], place: &dyn Fn() -> String) {
        let mut seen = HashMap::new();
        for branch in branches {
            let label = branch.kind.label();
            if let TypeKind::Union(_) = branch.kind {
                let message = format!("a union may not directly contain a union, in {}", place());
                self.error(
                    Diagnostic::at(branch.span, message).help("list its branches in the outer one"),
                );
            } else if let Some(first) = seen.insert(label, branch.span) {
                let message = format!("a union has two branches of type `{label}`, in {}", place());
                self.error(Diagnostic::at(branch.span, message).label(first, "first here"));
            }
        }
    }

    fn logical_type<T>(
        &mut self,
        verdict: Result<T, String>,
        span: Span,
        place: &dyn Fn() -> String,
    ) {
        if let Err(reason) = verdict {
            let message = format!("the logical type in {} is ignored: {reason}", place());
            self.report.warnings.push(Diagnostic::at(span, message));
        }
    }

    /// Checks what needs the types behind names.
    pub(super) fn linked(&mut self, documents: &[Document], definitions: &Definitions) {
        let protocols = documents.iter().filter_map(|document| document.protocol.as_ref());
        for message in protocols.flat_map(|protocol| &protocol.messages) {
            self.defaults(&message.request, "parameter", &message.name, definitions);
            for thrown in &message.errors {
                let kind =
                    thrown.name().map(|name| definitions.get(name.full()).map(|one| &one.kind));
                if !matches!(kind, Some(None | Some(DefinitionKind::Record { is_error: true, .. })))
                {
                    let text = format!(
                        "message `{}` throws `{thrown}`, which is not an error",
                        message.name
                    );
                    self.error(Diagnostic::at(thrown.span, text).help("declare it as an `error`"));
                }
            }
        }
        for definition in definitions.iter() {
            self.defaults(definition.fields(), "field", definition.name.full(), definitions);
        }
    }

    fn defaults(&mut self, fields: &[Field], noun: &str, owner: &str, definitions: &Definitions) {
        if self.rules == Rules::Lenient {
            return;
        }
        for field in fields {
            let Some(Err(fault)) = definitions.default_of(field) else { continue };
            let place = format!("{noun} `{}` of `{owner}`", field.name);
            match fault.gravity {
                Gravity::Refused => {
                    let problem =
                        Diagnostic::at(fault.span, format!("invalid default for {place}: {fault}"));
                    let help = field.default.as_ref().and_then(unquoted);
                    self.error(Diagnostic { help, ..problem });
                }
                Gravity::Ignored => {
                    let message = format!("the default of {place} is ignored: {fault}");
                    self.report.warnings.push(Diagnostic::at(fault.span, message));
                }
                Gravity::UnknownType => {}
            }
        }
    }
}

fn unquoted(default: &Json) -> Option<String> {
    let is_literal = |text: &&str| {
        matches!(*text, "null" | "true" | "false" | "[]" | "{}") || text.parse::<i64>().is_ok()
    };
    default.as_str().filter(is_literal).map(|text| format!("write {text} without quotes"))
}
