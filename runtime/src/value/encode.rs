//! [`Value`] to binary.

use std::sync::Arc;

use super::{Record, Value};
use crate::logical::Uuid;
use crate::schema::{Branch, Field, Layout, Node, NodeId, Outline, Reading};
use crate::{Encode, Encoder, Error, Result, Schema, Writable};

impl Writable for Value {
    fn write(&self, out: &mut Encoder<'_>, schema: &Schema) -> Result<()> {
        let layout = schema.layout();
        value(layout, layout.root, self, out)
    }
}

#[inline]
fn value(layout: &Layout, mut node: NodeId, value: &Value, out: &mut Encoder<'_>) -> Result<()> {
    if let Node::Union(branches) = &layout[node] {
        let own = branches.iter().position(|branch| is_own_type(&layout[branch.node], value));
        let index = own.map_or_else(|| other_branch(layout, node, branches, value), Ok)?;
        out.output.count(index);
        node = branches[index].node;
    }
    match (&layout[node], value) {
        (Node::Null, Value::Null) => Ok(()),
        (Node::Boolean, Value::Boolean(value)) => value.encode(out),
        (Node::Int, Value::Int(number)) => number.encode(out),
        (Node::Long, Value::Long(number)) => number.encode(out),
        (Node::Float, Value::Float(number)) => number.encode(out),
        (Node::Double, Value::Double(number)) => number.encode(out),
        (Node::String, Value::String(text)) if layout.logical(node).is_none() => text.encode(out),
        _ => complex(layout, node, value, out),
    }
}

#[inline(never)]
fn complex(layout: &Layout, node: NodeId, given: &Value, out: &mut Encoder<'_>) -> Result<()> {
    match (&layout[node], given) {
        (Node::Record(outline, fields), Value::Record(given)) => {
            record(layout, outline, fields, given, out)
        }
        (Node::Array(item), Value::Array(items)) => array(layout, *item, items, out),
        (Node::Map(item), Value::Map(entries)) => out.items(entries.iter(), |out, (key, given)| {
            key.encode(out)?;
            value(layout, *item, given, out).map_err(|error| error.at_key(key))
        }),
        (Node::String, Value::String(uuid)) => uuid.parse::<Uuid>()?.encode(out),
        (wanted, _) => {
            Leaf::of(wanted, given).ok_or_else(|| unfit(layout, node, given, ""))?.encode(out)
        }
    }
}

#[inline(never)]
fn array(layout: &Layout, item: NodeId, items: &[Value], out: &mut Encoder<'_>) -> Result<()> {
    let node = &layout[item];
    out.items(items.iter().enumerate(), |out, (index, given)| match (node, given) {
        // Long arrays are of numbers, which are spared a call each.
        (Node::Int, Value::Int(number)) => number.encode(out),
        (Node::Long, Value::Long(number)) => number.encode(out),
        (Node::Float, Value::Float(number)) => number.encode(out),
        (Node::Double, Value::Double(number)) => number.encode(out),
        _ => value(layout, item, given, out).map_err(|error| error.at_index(index)),
    })
}

/// A value that holds no others, in the form that some type wants.
enum Leaf<'a> {
    Integer(i64),
    Float(f32),
    Double(f64),
    Counted(&'a [u8]),
    Raw(&'a [u8]),
}

impl<'a> Leaf<'a> {
    fn of(wanted: &Node, value: &'a Value) -> Option<Self> {
        let whole = || value.as_i64().filter(|&number| number as f64 as i128 == number.into());
        let number = || value.as_f64().or(whole().map(|number| number as f64));
        match (wanted, value) {
            (Node::Enum(outline, _), Value::Enum(symbol))
                if Arc::ptr_eq(outline, &symbol.outline) =>
            {
                Some(Self::Integer(symbol.index as i64))
            }
            (Node::Enum(outline, _), _) => {
                Some(Self::Integer(outline.position(value.as_str()?)? as i64))
            }
            (Node::Int, _) => {
                value.as_i64().filter(|&number| i32::try_from(number).is_ok()).map(Self::Integer)
            }
            (Node::Long, _) => value.as_i64().map(Self::Integer),
            (Node::Float, _) => {
                let (wide, narrow) = number().map(|number| (number, number as f32))?;
                // A double may lose digits, but not its size. A whole number loses nothing.
                let is_kept = match value.as_i64() {
                    Some(_) => f64::from(narrow) == wide,
                    None => (narrow.is_finite(), narrow == 0.0) == (wide.is_finite(), wide == 0.0),
                };
                is_kept.then_some(Self::Float(narrow))
            }
            (Node::Double, _) => number().map(Self::Double),
            (Node::Bytes, _) => value.as_bytes().map(Self::Counted),
            (Node::Fixed(_, size), _) => {
                value.as_bytes().filter(|bytes| bytes.len() == *size).map(Self::Raw)
            }
            _ => None,
        }
    }

    fn encode(self, out: &mut Encoder<'_>) -> Result<()> {
        match self {
            Self::Integer(number) => number.encode(out),
            Self::Float(number) => number.encode(out),
            Self::Double(number) => number.encode(out),
            Self::Counted(bytes) => bytes.encode(out),
            Self::Raw(bytes) => out.raw(bytes),
        }
    }
}

fn record(
    layout: &Layout,
    outline: &Arc<Outline>,
    fields: &[Field],
    given: &Record,
    out: &mut Encoder<'_>,
) -> Result<()> {
    out.depth.enter()?;
    let is_in_order =
        Arc::ptr_eq(outline, &given.outline) || outline.members() == given.outline.members();
    if !is_in_order && let Some(name) = unknown_field(outline, given) {
        return Err(Error::invalid(format_args!("record {} has no such field", outline.name))
            .in_field(name));
    }
    for (index, name) in outline.members().iter().enumerate() {
        let written = match if is_in_order { given.values.get(index) } else { given.get(name) } {
            Some(given) => value(layout, fields[index].node, given, out),
            None => layout.write_default(outline, fields, index, out),
        };
        written.map_err(|error| error.in_field(name))?;
    }
    out.depth.leave();
    Ok(())
}

fn unknown_field<'a>(outline: &Outline, given: &'a Record) -> Option<&'a str> {
    given.fields().map(|field| field.0).find(|name| outline.position(name).is_none())
}

#[inline]
fn is_own_type(node: &Node, value: &Value) -> bool {
    match (node, value) {
        (Node::Null, Value::Null)
        | (Node::Boolean, Value::Boolean(_))
        | (Node::Int, Value::Int(_))
        | (Node::Long, Value::Long(_))
        | (Node::Float, Value::Float(_))
        | (Node::Double, Value::Double(_))
        | (Node::Bytes, Value::Bytes(_))
        | (Node::String, Value::String(_))
        | (Node::Array(_), Value::Array(_))
        | (Node::Map(_), Value::Map(_)) => true,
        (Node::Fixed(name, _), Value::Fixed(fixed)) => *name == fixed.name,
        (Node::Enum(outline, _), Value::Enum(symbol)) => outline.name == symbol.outline.name,
        (Node::Record(outline, _), Value::Record(record)) => outline.name == record.outline.name,
        _ => false,
    }
}

/// The branch for a value whose own type the union lacks. Named types that tie are an error.
fn other_branch(
    layout: &Layout,
    union: NodeId,
    branches: &[Branch],
    value: &Value,
) -> Result<usize> {
    let takes = |node: &Node| match (node, value) {
        (Node::Record(outline, fields), Value::Record(given)) if given.name().is_empty() => {
            let is_filled = |(index, name): (usize, &String)| {
                given.get(name).is_some() || layout.default(outline, fields, index).is_some()
            };
            let is_only_record = branches
                .iter()
                .filter(|branch| matches!(layout[branch.node], Node::Record(..)))
                .count()
                == 1;
            is_only_record
                || (unknown_field(outline, given).is_none()
                    && outline.members().iter().enumerate().all(is_filled))
        }
        (_, Value::Enum(_) | Value::Fixed(_)) => false,
        _ => Leaf::of(node, value).is_some(),
    };
    let mut takers: Vec<_> = branches
        .iter()
        .map(|branch| &layout[branch.node])
        .zip(0..)
        .filter(|taker| takes(taker.0))
        .collect();
    // A value is of a logical type's base type, so that is what is ranked.
    takers.sort_by_key(|(node, _)| Reading::all_of(node, None).first());
    match takers[..] {
        [] => Err(unfit(layout, union, value, "")),
        [(first, _), _, ..] if first.name().is_some() => {
            Err(unfit(layout, union, value, " in just one way; give it its type's name"))
        }
        [(_, index), ..] => Ok(index),
    }
}

#[cold]
fn unfit(layout: &Layout, node: NodeId, value: &Value, detail: &str) -> Error {
    let found = match value {
        Value::Array(_) => "an array".to_owned(),
        Value::Map(_) => "a map".to_owned(),
        Value::Record(record) => format!("a record {}", record.name()).trim_end().to_owned(),
        Value::Bytes(bytes) => format!("{} bytes", bytes.len()),
        Value::Fixed(fixed) => format!("a fixed {} of {} bytes", fixed.name, fixed.bytes.len()),
        other => format!("{:.80}", format!("{other:?}")),
    };
    Error::invalid(format_args!("{found} does not fit {}{detail}", layout.describe(node)))
}
