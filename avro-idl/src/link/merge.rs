//! Makes one definition of two that differ only in docs and aliases.

use std::collections::BTreeMap;
use std::fmt::Display;

use crate::diagnostic::{Diagnostic, abridged};
use crate::{Definition, DefinitionKind, Field, Json, Properties, Span, Type};

/// The first thing in which two definitions differ, as each of them has it.
struct Difference {
    subject: String,
    sides: [(Span, String); 2],
}

type Compared = Result<(), Box<Difference>>;

fn differ(subject: impl Into<String>, sides: [(Span, &dyn Display); 2]) -> Compared {
    let sides = sides.map(|(span, text)| (span, abridged(text)));
    Err(Box::new(Difference { subject: subject.into(), sides }))
}

impl Difference {
    fn conflict(self, name: &dyn Display) -> Box<Diagnostic> {
        let Self { subject, sides: [(first_span, first), (second_span, second)] } = self;
        let message = format!(
            "`{name}` has two different definitions: {subject} is `{second}` in one and `{first}` in the other"
        );
        Diagnostic::new(message)
            .label(second_span, format!("`{second}` here"))
            .label(first_span, format!("`{first}` here"))
            .help("make them the same, or define it once and use its name elsewhere")
            .into()
    }
}

/// The outcome is the same whichever of the two comes first.
pub(super) fn merge(kept: &mut Definition, mut other: Definition) -> Result<(), Box<Diagnostic>> {
    compare(kept, &other).map_err(|difference| difference.conflict(&kept.name))?;
    merge_fields(kept.fields_mut(), other.fields_mut());
    merge_docs(&mut kept.doc, other.doc);
    merge_aliases(&mut kept.aliases, other.aliases);
    Ok(())
}

/// Gives `kept` the messages and types of another protocol of its name.
#[cfg(feature = "files")]
pub(crate) fn merge_protocols(
    kept: &mut crate::Protocol,
    other: crate::Protocol,
) -> Result<(), Box<Diagnostic>> {
    // A protocol that only holds types is often named alike in many files, with anything on it.
    if kept.messages.is_empty() {
        (kept.properties, kept.span) = (other.properties.clone(), other.span);
    } else if !other.messages.is_empty() {
        compare_properties("", [kept.span, other.span], &kept.properties, &other.properties)
            .map_err(|difference| difference.conflict(&kept.name))?;
    }
    for mut message in other.messages {
        let Some(known) = kept.messages.iter_mut().find(|known| known.name == message.name) else {
            kept.messages.push(message);
            continue;
        };
        let signature = |message: &crate::Message| {
            let errors = message.errors.iter().map(|error| format!(" throws {error}"));
            let one_way = if message.one_way { " oneway" } else { "" };
            format!("{}{}{one_way}", message.response, errors.collect::<String>())
        };
        let (spans, signatures) =
            ([known.span, message.span], [signature(known), signature(&message)]);
        compare_fields(&known.request, &message.request, spans)
            .and_then(|()| compare_text("its result", spans, signatures))
            .and_then(|()| compare_properties("", spans, &known.properties, &message.properties))
            .map_err(|difference| {
                difference.conflict(&format!("{}.{}", kept.name, message.name))
            })?;
        merge_fields(&mut known.request, &mut message.request);
        merge_docs(&mut known.doc, message.doc);
    }
    kept.types.extend(other.types);
    merge_docs(&mut kept.doc, other.doc);
    Ok(())
}

fn merge_fields(kept: &mut [Field], others: &mut [Field]) {
    for (kept, other) in kept.iter_mut().zip(others) {
        merge_docs(&mut kept.doc, other.doc.take());
        merge_aliases(&mut kept.aliases, std::mem::take(&mut other.aliases));
    }
}

fn merge_docs(kept: &mut Option<String>, other: Option<String>) {
    *kept = [kept.take(), other].into_iter().flatten().max_by_key(|doc| (doc.len(), doc.clone()));
}

fn merge_aliases<T: Ord>(kept: &mut Vec<T>, others: Vec<T>) {
    if *kept != others {
        kept.extend(others);
        kept.sort();
        kept.dedup();
    }
}

fn compare(a: &Definition, b: &Definition) -> Compared {
    use DefinitionKind::{Enum, Fixed};
    let spans = [a.span, b.span];
    compare_text("its kind", spans, [a, b].map(|one| one.kind.keyword().to_owned()))?;
    match (&a.kind, &b.kind) {
        (Enum { symbols: ours, default: our_default }, Enum { symbols, default }) => {
            compare_lists("symbol", spans, [ours, symbols].map(|all| all.iter().collect()))?;
            compare_text("its default", spans, [our_default, default].map(or_absent))?;
        }
        (Fixed { size: ours }, Fixed { size }) => {
            compare_text("its size", spans, [ours, size].map(usize::to_string))?;
        }
        _ => compare_fields(a.fields(), b.fields(), spans)?,
    }
    compare_properties("", spans, &a.properties, &b.properties)
}

fn compare_fields(a: &[Field], b: &[Field], spans: [Span; 2]) -> Compared {
    compare_lists("field", spans, [a, b].map(|all| all.iter().map(|field| &field.name).collect()))?;
    for (a, b) in a.iter().zip(b) {
        let (field, spans) = (format!("field `{}`", a.name), [a.span, b.span]);
        compare_types(&field, &a.ty, &b.ty)?;
        if a.default != b.default {
            let [ours, theirs] = [&a.default, &b.default].map(or_absent);
            return differ(format!("the default of {field}"), [(a.span, &ours), (b.span, &theirs)]);
        }
        let orders = [a, b].map(|one| one.order.keyword().to_owned());
        compare_text(&format!("the order of {field}"), spans, orders)?;
        compare_properties(&format!(" of {field}"), spans, &a.properties, &b.properties)?;
    }
    Ok(())
}

fn compare_types(field: &str, a: &Type, b: &Type) -> Compared {
    let owner = format!(" of the type of {field}");
    let spans = [a.span, b.span];
    compare_text(field, spans, [a, b].map(Type::to_string))?;
    for (a, b) in a.walk().zip(b.walk()) {
        if a.name() != b.name() {
            return differ(field, [(a.span, &"one type"), (b.span, &"another of that name")]);
        }
        compare_properties(&owner, [a.span, b.span], &a.properties, &b.properties)?;
    }
    Ok(())
}

fn compare_lists(noun: &str, spans: [Span; 2], [a, b]: [Vec<&String>; 2]) -> Compared {
    match (0..a.len().max(b.len())).find(|&index| a.get(index) != b.get(index)) {
        None => Ok(()),
        Some(index) => {
            let [ours, theirs] = [a.get(index), b.get(index)].map(|item| or_absent(&item));
            differ(format!("{noun} {}", index + 1), [(spans[0], &ours), (spans[1], &theirs)])
        }
    }
}

fn compare_properties(owner: &str, spans: [Span; 2], a: &Properties, b: &Properties) -> Compared {
    if a == b {
        return Ok(());
    }
    // Java drops these where they have no meaning, such as on a primitive.
    let counts = |key: &&str| !matches!(*key, "doc" | "aliases" | "name" | "namespace");
    // The IDL spells out a scale of 0, which is the same as none.
    let is_said = |(key, value): &(&str, &Json)| *key != "scale" || value.as_i64() != Some(0);
    let [a, b] = [a, b].map(|all| all.iter().filter(is_said).collect::<BTreeMap<_, _>>());
    let mut keys = a.keys().chain(b.keys()).copied().filter(counts);
    let Some(key) = keys.find(|key| a.get(key) != b.get(key)) else { return Ok(()) };
    let [ours, theirs] = [a.get(key), b.get(key)].map(|value| or_absent(&value));
    differ(format!("property \"{key}\"{owner}"), [(spans[0], &ours), (spans[1], &theirs)])
}

fn compare_text(subject: &str, spans: [Span; 2], [a, b]: [String; 2]) -> Compared {
    if a == b { Ok(()) } else { differ(subject, [(spans[0], &a), (spans[1], &b)]) }
}

fn or_absent(value: &Option<impl Display>) -> String {
    value.as_ref().map_or_else(|| "(absent)".to_owned(), ToString::to_string)
}
