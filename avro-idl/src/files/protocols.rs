//! Gives each protocol the types and messages that it imports.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::imports::Files;
use crate::diagnostic::{Diagnostic, Report};
use crate::link::merge_protocols;
use crate::parse::Document;
use crate::{Message, Protocol, Type, TypeKind};

/// The types that each file defines, in order.
pub(super) fn declared_types(documents: &[Document]) -> Vec<Vec<Type>> {
    let declared = |document: &Document| {
        let definitions = document.definitions.iter();
        definitions.map(|one| Type::new(TypeKind::Named(one.name.clone()), one.span)).collect()
    };
    documents.iter().map(declared).collect()
}

/// The protocols of the input files. Those that share a name become one.
pub(super) fn assemble(
    files: &Files,
    declared: &[Vec<Type>],
    report: &mut Report,
) -> Vec<Protocol> {
    let mut protocols = BTreeMap::new();
    for (file, document) in files.documents.iter().enumerate().take(files.inputs) {
        let Some(own) = &document.protocol else { continue };
        let (types, messages) = with_imports(file, files, declared);
        let protocol =
            Protocol { types, messages: last_of_each_name(messages, report), ..own.clone() };
        match protocols.entry(own.name.clone()) {
            Entry::Vacant(entry) => _ = entry.insert(protocol),
            Entry::Occupied(mut entry) => {
                report.errors.extend(
                    merge_protocols(entry.get_mut(), protocol).err().map(|problem| *problem),
                );
            }
        }
    }
    protocols.into_values().collect()
}

/// Lists everything in the order in which Java meets it: each import where it stands.
fn with_imports<'a>(
    root: usize,
    files: &'a Files,
    declared: &[Vec<Type>],
) -> (Vec<Type>, Vec<&'a Message>) {
    let (mut types, mut messages) = (Vec::new(), Vec::new());
    let mut visited = HashSet::from([root]);
    // A file, how many of its imports are done, and whether only protocols lead to it.
    let mut stack = vec![(root, 0_usize, true)];
    while let Some((file, done, gives_messages)) = stack.pop() {
        let protocol = files.documents[file].protocol.as_ref();
        let own_messages = protocol.map_or(&[][..], |protocol| &protocol.messages);
        let imports = &files.imports[file];
        let from = done.checked_sub(1).map_or((0, 0), |last| imports[last].0.after);
        let to = imports
            .get(done)
            .map_or((declared[file].len(), own_messages.len()), |next| next.0.after);
        types.extend_from_slice(&declared[file][from.0..to.0]);
        let gives_messages = gives_messages && protocol.is_some();
        if gives_messages {
            messages.extend(&own_messages[from.1..to.1]);
        }
        if let Some((_, target)) = imports.get(done) {
            stack.push((file, done + 1, gives_messages));
            stack.extend(
                target.filter(|&next| visited.insert(next)).map(|next| (next, 0, gives_messages)),
            );
        }
    }
    (types, messages)
}

/// Avro has no overloading. In Java a later message replaces an earlier one of its name.
fn last_of_each_name(messages: Vec<&Message>, report: &mut Report) -> Vec<Message> {
    let mut unique: Vec<Message> = Vec::new();
    let mut positions = HashMap::new();
    for message in messages {
        let position = *positions.entry(&message.name).or_insert(unique.len());
        match unique.get_mut(position) {
            None => unique.push(message.clone()),
            Some(earlier) if earlier == message => {}
            Some(earlier) => {
                let text =
                    format!("this message replaces an earlier one called `{}`", message.name);
                report.warnings.push(Diagnostic::at(message.span, text));
                *earlier = message.clone();
            }
        }
    }
    unique
}
