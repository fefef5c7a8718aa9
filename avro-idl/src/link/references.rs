//! Finds the type that each name refers to.

use std::collections::{BTreeSet, HashSet};

use crate::diagnostic::{Diagnostic, MAX_SHOWN, Report};
use crate::parse::Document;
use crate::{Field, Name, Span, Type, TypeKind};

pub(super) fn resolve(documents: &mut [Document], report: &mut Report) {
    let all = documents.iter().flat_map(|document| &document.definitions);
    let known = all.map(|definition| definition.name.clone()).collect();
    let partial = (0..documents.len()).filter(|&file| documents[file].is_partial).collect();
    let mut resolver = Resolver { known, partial, short_references: HashSet::new(), report };
    for document in documents {
        resolver.short_references = std::mem::take(&mut document.short_references);
        for definition in &mut document.definitions {
            let owner = definition.name.clone();
            resolver.fields(definition.fields_mut(), "field", owner.full());
        }
        if let Some(main) = &mut document.main {
            resolver.ty(main, &|| "the schema".into());
        }
        let Some(protocol) = &mut document.protocol else { continue };
        for ty in &mut protocol.types {
            resolver.ty(ty, &|| format!("protocol `{}`", protocol.name));
        }
        for message in &mut protocol.messages {
            resolver.fields(&mut message.request, "parameter", &message.name);
            for ty in message.errors.iter_mut().chain([&mut message.response]) {
                resolver.ty(ty, &|| format!("message `{}`", message.name));
            }
        }
    }
}

struct Resolver<'a> {
    known: BTreeSet<Name>,
    /// The files that could not be read whole.
    partial: Vec<usize>,
    short_references: HashSet<(usize, usize)>,
    report: &'a mut Report,
}

impl Resolver<'_> {
    fn fields(&mut self, fields: &mut [Field], noun: &str, owner: &str) {
        for Field { name, ty, .. } in fields {
            self.ty(ty, &|| format!("{noun} `{name}` of `{owner}`"));
        }
    }

    fn ty(&mut self, ty: &mut Type, place: &dyn Fn() -> String) {
        if let TypeKind::Named(name) = &mut ty.kind
            && !self.known.contains(name)
        {
            match self.known.get(name.simple()) {
                Some(bare) if self.short_references.contains(&ty.span.place()) => {
                    *name = bare.clone()
                }
                _ => self.unknown(name, ty.span, &place()),
            }
        }
        ty.children_mut().iter_mut().for_each(|child| self.ty(child, place));
    }

    fn unknown(&mut self, name: &Name, span: Span, place: &str) {
        let mut problem = Diagnostic::new(format!("unknown type `{name}` in {place}"))
            .label(span, "not defined in any file");
        if self.report.errors.len() < MAX_SHOWN {
            // A file with a mistake in it may well define the name. That mistake is reported.
            let mentions = |&file: &usize| {
                let text = &self.report.sources[file].text;
                text.match_indices(name.simple())
                    .any(|(at, _)| file != span.file || !(span.start..span.end).contains(&at))
            };
            if self.partial.iter().any(mentions) {
                return;
            }
            problem.help = self.suggestion(name).map(|near| format!("did you mean `{near}`?"));
        }
        self.report.errors.push(problem);
    }

    fn suggestion(&self, name: &Name) -> Option<String> {
        let simple = name.simple();
        let from_other_languages = match simple.to_ascii_lowercase().as_str() {
            "bool" => Some("boolean"),
            "integer" | "int32" | "i32" | "short" => Some("int"),
            "int64" | "i64" | "bigint" => Some("long"),
            "str" | "text" | "varchar" => Some("string"),
            _ => None,
        };
        let primitives = TypeKind::PRIMITIVES;
        let keywords = primitives.iter().map(TypeKind::label).chain(["record", "enum", "fixed"]);
        let simple_names = self.known.iter().map(Name::simple);
        let near = nearest(simple, simple_names.chain(keywords)).or(from_other_languages)?;
        let namesakes = self.known.iter().filter(|known| known.simple() == near);
        let best = namesakes.min_by_key(|known| known.namespace() != name.namespace());
        Some(best.map_or(near, Name::full).to_owned())
    }
}

/// The candidate that `word` is most likely a misspelling of.
pub(crate) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerance = (word.len() / 3).clamp(1, 4);
    let candidates = candidates.filter(|other| other.len().abs_diff(word.len()) <= tolerance);
    let scored = candidates.map(|other| (distance(&word, &other.to_lowercase()), other));
    scored.filter(|scored| scored.0 <= tolerance).min_by_key(|scored| scored.0).map(|best| best.1)
}

/// Edit distance takes quadratic time, so long words, like all words in a build without the
/// `files` feature, are only told equal or not.
fn distance(a: &str, b: &str) -> usize {
    #[cfg(feature = "files")]
    if a.len() <= 100 {
        return strsim::osa_distance(a, b);
    }
    if a == b { 0 } else { usize::MAX }
}
