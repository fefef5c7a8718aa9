//! A schema as an outline for people to read.

use std::collections::HashSet;
use std::fmt::Write;

use crate::diagnostic::abridged;
use crate::{Definition, DefinitionKind, LogicalType, Schema, Type};

/// Lines deeper than this are indented no further, so that the outline grows with the schema.
const DEEPEST: usize = 40;

impl Schema {
    /// An indented outline with a line for each field. Each named type is spelled out under the
    /// first field that uses it.
    ///
    /// ```
    /// let json = r#"{"type": "record", "name": "Link", "fields": [
    ///     {"name": "next", "type": ["null", "Link"], "default": null}]}"#;
    /// let tree = avro_idl::Schema::parse(json)?.tree();
    /// assert_eq!(tree, "record Link\n  next: union {null, Link} = null\n");
    /// # Ok::<(), avro_idl::Error>(())
    /// ```
    pub fn tree(&self) -> String {
        enum Line<'a> {
            Field(&'a crate::Field),
            Definition(&'a Definition),
        }
        let (mut tree, mut shown, mut pending) = (String::new(), HashSet::new(), Vec::new());
        let mut add = |depth: usize, text: String| {
            let indent = 2 * depth.min(DEEPEST);
            let text = text.replace(char::is_control, "\u{fffd}");
            writeln!(tree, "{:indent$}{text}", "").expect("a string takes any text");
        };
        let definitions_in = |ty: &Type, depth: usize| -> Vec<_> {
            let names = ty.walk().filter_map(Type::name);
            names.map(|name| (depth, Line::Definition(&self.definitions[name]))).collect()
        };
        let is_named = self.root.name().is_some();
        if !is_named {
            add(0, self.root.to_string());
        }
        pending.extend(definitions_in(&self.root, usize::from(!is_named)).into_iter().rev());
        while let Some((depth, line)) = pending.pop() {
            match line {
                Line::Definition(definition) if shown.insert(&definition.name) => {
                    add(depth, heading(definition));
                    let fields = definition.fields().iter().rev();
                    pending.extend(fields.map(|field| (depth + 1, Line::Field(field))));
                }
                Line::Definition(_) => {}
                Line::Field(field) => {
                    let default =
                        field.default.as_ref().map(|json| format!(" = {}", abridged(json)));
                    add(
                        depth,
                        format!("{}: {}{}", field.name, field.ty, default.unwrap_or_default()),
                    );
                    pending.extend(definitions_in(&field.ty, depth + 1).into_iter().rev());
                }
            }
        }
        tree
    }
}

fn heading(definition: &Definition) -> String {
    let (keyword, name) = (definition.kind.keyword(), &definition.name);
    match (&definition.kind, LogicalType::of_definition(definition)) {
        (DefinitionKind::Enum { symbols, .. }, _) => {
            format!("{keyword} {name} {{{}}}", symbols.join(", "))
        }
        (DefinitionKind::Fixed { size }, None) => format!("{keyword} {name}({size})"),
        (DefinitionKind::Fixed { size }, Some(logical)) => {
            format!("{keyword} {name}({size}) of {logical}")
        }
        (DefinitionKind::Record { .. }, _) => format!("{keyword} {name}"),
    }
}
