//! Binary to [`Value`].

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Fixed, Record, Symbol, Value};
use crate::binary::{Order, Task, each_field, each_item};
use crate::schema::{Field, Layout, Node, NodeId, Outline};
use crate::{Datum, Decode, Readable, Result, Schema, Source};

impl Datum for Value {
    fn own_schema() -> Option<&'static Schema> {
        None
    }
}

impl<'de> Readable<'de> for Value {
    fn read<S: Source<'de>>(source: &mut S, schema: &Schema) -> Result<Self> {
        let mut value = Self::Null;
        value.read_into(source, schema).map(|()| value)
    }

    fn read_into<S: Source<'de>>(&mut self, source: &mut S, schema: &Schema) -> Result<()> {
        let layout = schema.layout();
        Fill { layout, node: layout.root, place: self }.run(source)
    }
}

/// Reads a value where it is to stay, which spares moving it and reuses what was there.
struct Fill<'a> {
    layout: &'a Layout,
    node: NodeId,
    place: &'a mut Value,
}

/// Dropping is a call, which the usual null does not need.
#[inline]
fn put(place: &mut Value, value: Value) {
    if place.is_null() { std::mem::forget(std::mem::replace(place, value)) } else { *place = value }
}

impl<'de> Task<'de> for Fill<'_> {
    type Output = ();

    #[inline]
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<()> {
        let Self { layout, node, place } = self;
        let mut node = &layout[node];
        if let Node::Union(branches) = node {
            node = &layout[branches[source.branch(branches.len() as u32)? as usize].node];
        }
        match (node, &mut *place) {
            (Node::Null, _) => put(place, Value::Null),
            (Node::Boolean, _) => put(place, Value::Boolean(source.boolean()?)),
            (Node::Int, _) => put(place, Value::Int(source.int()?)),
            (Node::Long, _) => put(place, Value::Long(source.long()?)),
            (Node::Float, _) => put(place, Value::Float(source.float()?)),
            (Node::Double, _) => put(place, Value::Double(source.double()?)),
            (Node::String, Value::String(old)) => old.decode_into(source)?,
            (Node::String, _) => {
                put(place, Value::String(source.decoder().text_to_copy()?.to_owned()?))
            }
            _ => return complex(layout, node, place, source),
        }
        Ok(())
    }
}

#[inline(never)]
fn complex<'de, S: Source<'de>>(
    layout: &Layout,
    node: &Node,
    place: &mut Value,
    source: &mut S,
) -> Result<()> {
    match node {
        Node::Record(outline, fields) => record(layout, outline, fields, place, source),
        Node::Array(item) => match layout[*item] {
            Node::Int if S::IS_DIRECT => numbers(source, place, Value::Int),
            Node::Long if S::IS_DIRECT => numbers(source, place, Value::Long),
            Node::Float if S::IS_DIRECT => numbers(source, place, Value::Float),
            Node::Double if S::IS_DIRECT => numbers(source, place, Value::Double),
            _ => array(layout, *item, place, source),
        },
        Node::Map(item) => map(layout, *item, place, source),
        _ => leaf(node, source).map(|value| put(place, value)),
    }
}

fn leaf<'de, S: Source<'de>>(node: &Node, source: &mut S) -> Result<Value> {
    Ok(match node {
        Node::Enum(outline, _) => {
            let index = source.symbol(outline.members().len() as u32)? as usize;
            Value::Enum(Symbol { outline: Arc::clone(outline), index })
        }
        Node::Fixed(name, size) => {
            let bytes = source.decoder().input.take(*size)?;
            source.decoder().allocate(size_of::<Fixed>() + size)?;
            Fixed { name: name.clone(), bytes: bytes.into() }.into()
        }
        _ => Value::Bytes(Decode::decode(source)?),
    })
}

fn record<'de, S: Source<'de>>(
    layout: &Layout,
    outline: &Arc<Outline>,
    fields: &[Field],
    place: &mut Value,
    source: &mut S,
) -> Result<()> {
    source.decoder().allocate(fields.len() * size_of::<Value>())?;
    if !matches!(place, Value::Record(old) if Arc::ptr_eq(&old.outline, outline)) {
        let values = fields.iter().map(|_| Value::Null).collect();
        put(place, Value::Record(Record { outline: Arc::clone(outline), values }));
    }
    let Value::Record(Record { values, .. }) = place else { return Ok(()) };
    each_field(source, outline, Order::Any, |source, record, index| {
        source.field(record, Fill { layout, node: fields[index].node, place: &mut values[index] })
    })
}

#[inline(never)]
fn numbers<'de, S: Source<'de>, T: Decode<'de>>(
    source: &mut S,
    place: &mut Value,
    wrap: impl Fn(T) -> Value,
) -> Result<()> {
    let mut items = if let Value::Array(old) = place { std::mem::take(old) } else { Vec::new() };
    items.clear();
    each_item(source, size_of::<Value>(), |source, index| {
        T::decode(source)
            .map(|number| items.push(wrap(number)))
            .map_err(|error| error.at_index(index))
    })?;
    put(place, Value::Array(items));
    Ok(())
}

fn array<'de, S: Source<'de>>(
    layout: &Layout,
    node: NodeId,
    place: &mut Value,
    source: &mut S,
) -> Result<()> {
    let mut items = if let Value::Array(old) = place { std::mem::take(old) } else { Vec::new() };
    let (how, mut length) = (source.begin_items(), 0);
    each_item(source, size_of::<Value>(), |source, index| {
        length = index + 1;
        if items.len() < length {
            items.push(Value::Null);
        }
        source
            .item(how, Fill { layout, node, place: &mut items[index] })
            .map_err(|error| error.at_index(index))
    })?;
    items.truncate(length);
    put(place, Value::Array(items));
    Ok(())
}

fn map<'de, S: Source<'de>>(
    layout: &Layout,
    node: NodeId,
    place: &mut Value,
    source: &mut S,
) -> Result<()> {
    const ENTRY: usize = size_of::<(String, Value)>();
    let mut entries = BTreeMap::new();
    let how = source.begin_items();
    // A tree's nodes have room for eleven entries, and are at least half full.
    each_item(source, 2 * ENTRY, |source, index| {
        source.decoder().allocate(if index == 0 { 10 * ENTRY } else { 0 })?;
        let key = source.decoder().input.str()?;
        source.decoder().allocate(key.len())?;
        let place = entries.entry(key.to_owned()).or_default();
        source.item(how, Fill { layout, node, place }).map_err(|error| error.at_key(key))
    })?;
    put(place, Value::Map(entries));
    Ok(())
}
