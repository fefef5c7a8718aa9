//! Types, and the fields and parameters that have them.

use super::Parser;
use super::tokens::{SharedDoc, Word};
use crate::diagnostic::Diagnostic;
use crate::json::Syntax;
use crate::parse::{MAX_TYPE_NESTING, too_deep};
use crate::{Field, JsonValue, LogicalType, Name, Properties, Type, TypeKind};

pub(super) const TYPE_ATTRIBUTES: [&str; 10] =
    ["doc", "fields", "items", "name", "namespace", "size", "symbols", "values", "type", "aliases"];
const FIELD_ATTRIBUTES: [&str; 4] = ["default", "doc", "name", "type"];

/// A type, and whether a `?` follows it. The default decides where the null of a `T?` goes.
#[derive(Clone)]
pub(super) struct Written {
    ty: Type,
    is_optional: bool,
}

impl Written {
    pub(super) fn into_type(self, null_first: bool) -> Type {
        if !self.is_optional {
            return self.ty;
        }
        let span = self.ty.span;
        let null = Type::new(TypeKind::Null, span);
        let branches = if null_first { vec![null, self.ty] } else { vec![self.ty, null] };
        Type::new(TypeKind::Union(branches), span)
    }
}

/// Java spells out the scale of a decimal that annotations declare.
pub(super) fn complete(properties: &mut Properties, logical: Option<LogicalType>) {
    if let Some(logical) = logical {
        let given = std::mem::take(properties).into_members();
        *properties = given.into_iter().chain(logical.properties().into_members()).collect();
    }
}

impl Parser<'_> {
    pub(super) fn annotated_type(&mut self, namespace: &str, depth: usize) -> Syntax<Written> {
        let annotations = self.annotations("a type")?;
        let mut written = self.plain_type(namespace, depth)?;
        if !annotations.rest.is_empty() {
            self.annotate(&mut written.ty, annotations);
        }
        Ok(written)
    }

    fn annotate(&mut self, ty: &mut Type, annotations: crate::parse::Attributes) {
        let problem = |message| {
            Diagnostic::at(annotations.span, message)
                .help("to annotate a field, put this before its name")
        };
        match ty.kind {
            TypeKind::Named(_) => {
                self.report.errors.push(problem("the name of a type cannot be annotated"))
            }
            TypeKind::Union(_) => {
                self.report.warnings.push(problem("annotations on a union are ignored"))
            }
            _ => {
                let own = std::mem::take(&mut ty.properties).into_members();
                let added = self.properties(annotations, &TYPE_ATTRIBUTES).into_members();
                ty.properties = own.into_iter().chain(added).collect();
                let logical = LogicalType::of(ty);
                complete(&mut ty.properties, logical);
            }
        }
    }

    pub(super) fn plain_type(&mut self, namespace: &str, depth: usize) -> Syntax<Written> {
        let word = self.word("a type")?;
        if depth > MAX_TYPE_NESTING {
            return Err(too_deep(word.span).into());
        }
        let kind = match (word.raw, self.scanner.peek()?) {
            ("array", Some(b'<')) => TypeKind::Array(self.type_argument(namespace, depth)?),
            ("map", Some(b'<')) => TypeKind::Map(self.type_argument(namespace, depth)?),
            ("union", Some(b'{')) => TypeKind::Union(self.branches(namespace, depth)?),
            _ => return self.simple_type(word, namespace),
        };
        let ty = Type::new(kind, self.scanner.span_from(word.span.start));
        if self.scanner.peek()? == Some(b'?') {
            return Err(self.misplaced_question_mark(&ty));
        }
        Ok(Written { ty, is_optional: false })
    }

    fn misplaced_question_mark(&self, ty: &Type) -> Box<Diagnostic> {
        let span = self.scanner.span(self.scanner.position, self.scanner.position + 1);
        let message = "`?` cannot follow an array, a map or a union";
        Diagnostic::at(span, message).help(format!("write `union {{null, {ty}}}`")).into()
    }

    fn type_argument(&mut self, namespace: &str, depth: usize) -> Syntax<Box<Type>> {
        self.scanner.expect(b'<')?;
        let inner = self.annotated_type(namespace, depth + 1)?.into_type(true);
        self.scanner.expect(b'>')?;
        Ok(Box::new(inner))
    }

    fn branches(&mut self, namespace: &str, depth: usize) -> Syntax<Vec<Type>> {
        self.scanner.expect(b'{')?;
        let mut branches = Vec::new();
        loop {
            branches.push(self.annotated_type(namespace, depth + 1)?.into_type(true));
            if !self.scanner.continues(b'}')? {
                return Ok(branches);
            }
        }
    }

    fn simple_type(&mut self, word: Word<'_>, namespace: &str) -> Syntax<Written> {
        let logical = match word.raw {
            "date" => Some((TypeKind::Int, LogicalType::Date)),
            "time_ms" => Some((TypeKind::Int, LogicalType::TimeMillis)),
            "timestamp_ms" => Some((TypeKind::Long, LogicalType::TimestampMillis)),
            "local_timestamp_ms" => Some((TypeKind::Long, LogicalType::LocalTimestampMillis)),
            "uuid" => Some((TypeKind::String, LogicalType::Uuid)),
            "decimal" if self.scanner.eat(b'(')? => Some((TypeKind::Bytes, self.decimal()?)),
            _ => None,
        };
        let ty = match (logical, TypeKind::primitive(word.raw)) {
            (Some((kind, logical)), _) => {
                Type { kind, properties: logical.properties(), span: word.span }
            }
            (None, Some(kind)) => Type::new(kind, word.span),
            (None, None) => self.reference(word, namespace),
        };
        Ok(Written { ty, is_optional: self.scanner.eat(b'?')? })
    }

    fn decimal(&mut self) -> Syntax<LogicalType> {
        let precision = self.count("a precision")? as u32;
        let scale = if self.scanner.eat(b',')? { self.count("a scale")? as u32 } else { 0 };
        self.scanner.expect(b')')?;
        Ok(LogicalType::Decimal { precision, scale })
    }

    pub(super) fn count(&mut self, wanted: &str) -> Syntax<usize> {
        let json = self.scanner.value()?;
        Ok(self.report.count(&json, wanted).unwrap_or(1))
    }

    pub(super) fn reference(&mut self, word: Word<'_>, namespace: &str) -> Type {
        if !word.raw.contains('.') {
            self.document.short_references.insert(word.span.place());
        }
        Type::new(TypeKind::Named(Name::new(&word.text(), namespace)), word.span)
    }

    /// Reads the name, annotations and default that follow a type.
    ///
    /// `shared_doc` stood before the type, and is for each name that has no doc of its own.
    pub(super) fn variable(&mut self, ty: Written, shared_doc: &mut SharedDoc) -> Syntax<Field> {
        let doc = self.doc()?.or_else(|| shared_doc.take());
        let mut annotations = self.annotations("a field")?;
        let name = self.word("a name")?;
        let default = if self.scanner.eat(b'=')? { Some(self.scanner.value()?) } else { None };
        let null_first = default.as_ref().is_none_or(|json| json.value == JsonValue::Null);
        Ok(Field {
            name: name.text(),
            ty: ty.into_type(null_first),
            doc,
            default,
            order: annotations.order(self.report),
            aliases: annotations.aliases(self.report),
            properties: self.properties(annotations, &FIELD_ATTRIBUTES),
            span: name.span,
        })
    }
}
