//! The JSON of a schema.

use std::collections::HashSet;

use super::{Attributes, Document, MAX_TYPE_NESTING, too_deep};
use crate::diagnostic::{Diagnostic, Report};
use crate::{Definition, DefinitionKind, Field, Json, JsonValue, Name, Span, Type, TypeKind};

/// Every method that gives `None` has reported why.
pub(super) struct JsonParser<'a> {
    pub(super) document: Document,
    pub(super) report: &'a mut Report,
    defined: HashSet<Name>,
}

impl<'a> JsonParser<'a> {
    pub(super) fn new(report: &'a mut Report) -> Self {
        Self { document: Document::default(), report, defined: HashSet::new() }
    }

    pub(super) fn ty(&mut self, json: Json, namespace: &str, depth: usize) -> Option<Type> {
        if depth > MAX_TYPE_NESTING {
            self.report.errors.push(too_deep(Span { end: json.span.start + 1, ..json.span }));
            return None;
        }
        match json.value {
            JsonValue::String(name) => Some(self.reference(&name, namespace, json.span)),
            JsonValue::Array(branches) => self.union(branches, json.span, namespace, depth),
            JsonValue::Object(rest) => {
                self.object(Attributes { rest, owner: "a type", span: json.span }, namespace, depth)
            }
            JsonValue::Null => self.report.unexpected(&json, "a type, such as \"null\" in quotes"),
            _ => self.report.unexpected(&json, "a type"),
        }
    }

    fn reference(&mut self, text: &str, namespace: &str, span: Span) -> Type {
        let kind = TypeKind::primitive(text).unwrap_or_else(|| {
            let name = Name::new(text, namespace);
            if text.contains('.') || self.defined.contains(&name) {
                return TypeKind::Named(name);
            }
            self.document.short_references.insert(span.place());
            TypeKind::Named(self.defined.get(text).cloned().unwrap_or(name))
        });
        Type::new(kind, span)
    }

    fn union(
        &mut self,
        list: Vec<Json>,
        span: Span,
        namespace: &str,
        depth: usize,
    ) -> Option<Type> {
        let mut branches = Vec::new();
        for branch in list {
            branches.push(self.ty(branch, namespace, depth + 1));
        }
        Some(Type::new(TypeKind::Union(branches.into_iter().collect::<Option<_>>()?), span))
    }

    fn object(&mut self, mut object: Attributes, namespace: &str, depth: usize) -> Option<Type> {
        let (keyword, keyword_span) = self.keyword(&mut object)?;
        match keyword.as_str() {
            "record" | "error" | "enum" | "fixed" => self.named(&keyword, object, namespace),
            "array" | "map" => self.collection(keyword == "array", object, namespace, depth),
            _ => Some(self.annotated(&keyword, keyword_span, object, namespace)),
        }
    }

    fn keyword(&mut self, object: &mut Attributes) -> Option<(String, Span)> {
        if object.rest.get("type").is_none() && object.rest.get("protocol").is_some() {
            let brace = Span { end: object.span.start + 1, ..object.span };
            let problem = Diagnostic::at(brace, "expected a schema, found a protocol");
            self.report.errors.push(problem.help("protocols go in .avpr files"));
            return None;
        }
        let json = object.required("type", self.report)?;
        let span = json.span;
        Some((self.report.text(json, "the name of a type")?, span))
    }

    /// A primitive with properties, or a name, whose properties Java drops.
    fn annotated(&mut self, name: &str, span: Span, object: Attributes, namespace: &str) -> Type {
        let ty = self.reference(name, namespace, span);
        match ty.kind {
            TypeKind::Named(_) => ty,
            kind => Type { kind, properties: object.rest, span: object.span },
        }
    }

    fn collection(
        &mut self,
        is_array: bool,
        mut object: Attributes,
        namespace: &str,
        depth: usize,
    ) -> Option<Type> {
        object.owner = if is_array { "an array" } else { "a map" };
        let inner = object.required(if is_array { "items" } else { "values" }, self.report)?;
        let inner = Box::new(self.ty(inner, namespace, depth + 1)?);
        let kind = if is_array { TypeKind::Array(inner) } else { TypeKind::Map(inner) };
        Some(Type { kind, properties: object.rest, span: object.span })
    }

    fn named(&mut self, keyword: &str, mut object: Attributes, enclosing: &str) -> Option<Type> {
        let (name, span) = self.declare(keyword, &mut object, enclosing)?;
        let kind = match keyword {
            "enum" => self.enumeration(&mut object)?,
            "fixed" => self.fixed(&mut object)?,
            _ => {
                let list = object.required("fields", self.report)?;
                let fields = self.fields(list, name.namespace())?;
                DefinitionKind::Record { fields, is_error: keyword == "error" }
            }
        };
        Some(self.define(name, span, kind, object))
    }

    fn declare(
        &mut self,
        keyword: &str,
        object: &mut Attributes,
        enclosing: &str,
    ) -> Option<(Name, Span)> {
        object.owner = match keyword {
            "enum" => "an enum",
            "fixed" => "a fixed",
            _ => "a record",
        };
        let (name, span) = object.name("name", self.report)?;
        let name = object.qualify(&name, enclosing);
        self.defined.insert(name.clone());
        Some((name, span))
    }

    fn define(
        &mut self,
        name: Name,
        span: Span,
        kind: DefinitionKind,
        mut object: Attributes,
    ) -> Type {
        self.document.definitions.push(Definition {
            doc: object.optional_text("doc"),
            aliases: object.type_aliases(&name, self.report),
            name: name.clone(),
            kind,
            properties: object.rest,
            span,
        });
        Type::new(TypeKind::Named(name), span)
    }

    fn enumeration(&mut self, object: &mut Attributes) -> Option<DefinitionKind> {
        let list = object.required("symbols", self.report)?;
        let mut symbols = Vec::new();
        for symbol in self.report.list(list, "a list of symbols")? {
            let span = symbol.span;
            symbols.push((self.report.text(symbol, "a symbol in quotes")?, span));
        }
        let span = object.rest.get("default").map(|json| json.span);
        let default = object.optional_text("default").zip(span);
        Some(self.document.enumeration(symbols, default))
    }

    fn fixed(&mut self, object: &mut Attributes) -> Option<DefinitionKind> {
        let size = object.required("size", self.report)?;
        Some(DefinitionKind::Fixed { size: self.report.count(&size, "a size in bytes")? })
    }

    pub(super) fn fields(&mut self, json: Json, namespace: &str) -> Option<Vec<Field>> {
        let mut fields = Vec::new();
        for json in self.report.list(json, "a list of fields")? {
            let Some(mut object) = self.report.object(json, "a field") else { continue };
            let Some(ty) = object.required("type", self.report) else { continue };
            let Some(ty) = self.ty(ty, namespace, 0) else { continue };
            self.add_field(&mut fields, ty, object);
        }
        Some(fields)
    }

    fn add_field(&mut self, fields: &mut Vec<Field>, ty: Type, mut object: Attributes) {
        let Some((name, span)) = object.name("name", self.report) else { return };
        fields.push(Field {
            name,
            ty,
            doc: object.optional_text("doc"),
            default: object.rest.remove("default"),
            order: object.order(self.report),
            aliases: object.aliases(self.report),
            properties: object.rest,
            span,
        });
    }
}
