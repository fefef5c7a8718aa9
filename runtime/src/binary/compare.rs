//! The specification's sort order, on encoded data.

use std::cmp::Ordering;

use avro_idl::Order;

use super::decoder::Run;
use super::{Decoder, RawSource};
use crate::schema::{Field, Layout, Node, NodeId, Outline};
use crate::{Error, Limits, Result, Schema};

impl Schema {
    /// Compares two encoded values in the specification's sort order, without decoding them.
    ///
    /// It reads only as far as the first difference. As in Java, `-0.0` is less than `0.0` and NaN
    /// is the greatest number. Reaching a map is an error, unless its field's order is `ignore`.
    ///
    /// ```
    /// use avro_runtime::{AvroSchema, to_vec};
    ///
    /// assert!(i32::schema().compare(&to_vec(&-2)?, &to_vec(&1)?)?.is_lt());
    /// # Ok::<(), avro_runtime::Error>(())
    /// ```
    pub fn compare(&self, a: &[u8], b: &[u8]) -> Result<Ordering> {
        let [a, b] = [a, b].map(|bytes| Decoder::new(bytes, &Limits::new()));
        let layout = self.layout();
        Comparison { layout, a, b }.value(layout.root)
    }
}

struct Comparison<'a> {
    layout: &'a Layout,
    a: Decoder<'a>,
    b: Decoder<'a>,
}

impl Comparison<'_> {
    fn value(&mut self, node: NodeId) -> Result<Ordering> {
        let Self { layout, a, b } = self;
        Ok(match &layout[node] {
            Node::Null => Ordering::Equal,
            Node::Boolean => a.boolean()?.cmp(&b.boolean()?),
            Node::Int => a.int()?.cmp(&b.int()?),
            Node::Long => a.long()?.cmp(&b.long()?),
            Node::Float => numbers(a.float()?.into(), b.float()?.into()),
            Node::Double => numbers(a.double()?, b.double()?),
            Node::Bytes | Node::String => a.input.bytes()?.cmp(b.input.bytes()?),
            Node::Fixed(_, size) => a.input.take(*size)?.cmp(b.input.take(*size)?),
            Node::Enum(_, symbols) => {
                a.symbol(symbols.len() as u32)?.cmp(&b.symbol(symbols.len() as u32)?)
            }
            Node::Union(branches) => {
                match (a.branch(branches.len() as u32)?, b.branch(branches.len() as u32)?) {
                    (ours, theirs) if ours == theirs => {
                        return self.value(branches[ours as usize].node);
                    }
                    (ours, theirs) => ours.cmp(&theirs),
                }
            }
            Node::Array(item) => return self.array(*item),
            Node::Record(outline, fields) => return self.record(outline, fields),
            Node::Map(_) => return Err(Error::invalid("maps have no sort order")),
        })
    }

    fn array(&mut self, item: NodeId) -> Result<Ordering> {
        let (mut ours, mut theirs) = (Items::new(&mut self.a)?, Items::new(&mut self.b)?);
        for index in 0.. {
            match (ours.next(&mut self.a)?, theirs.next(&mut self.b)?) {
                (true, true) => match self.value(item).map_err(|error| error.at_index(index))? {
                    Ordering::Equal => {}
                    decided => return Ok(decided),
                },
                (we_go_on, they_go_on) => return Ok(we_go_on.cmp(&they_go_on)),
            }
        }
        Ok(Ordering::Equal)
    }

    fn record(&mut self, outline: &Outline, fields: &[Field]) -> Result<Ordering> {
        self.a.depth.enter()?;
        let before = self.a.input.remaining();
        for (field, name) in fields.iter().zip(outline.members()) {
            let ordering = match field.order {
                Order::Ascending => self.value(field.node),
                Order::Descending => self.value(field.node).map(Ordering::reverse),
                Order::Ignore => self.ignore(field.node),
            };
            match ordering.map_err(|error| error.in_field(name))? {
                Ordering::Equal => {}
                decided => return Ok(decided),
            }
        }
        self.a.depth.leave();
        self.a.count_empty_record(before, fields.len()).map(|()| Ordering::Equal)
    }

    fn ignore(&mut self, node: NodeId) -> Result<Ordering> {
        self.a.skip::<false>(self.layout, node)?;
        self.b.skip::<false>(self.layout, node).map(|()| Ordering::Equal)
    }
}

/// A place in an array, whose runs need not line up with the other's.
struct Items {
    run: Run,
    left: usize,
}

impl Items {
    fn new(decoder: &mut Decoder<'_>) -> Result<Self> {
        decoder.begin_run(0).map(|run| Self { run, left: run.count })
    }

    /// Whether an item follows.
    fn next(&mut self, decoder: &mut Decoder<'_>) -> Result<bool> {
        if self.left == 0 && self.run.count > 0 {
            decoder.end_run(self.run)?;
            *self = Self::new(decoder)?;
        }
        self.left = self.left.saturating_sub(1);
        Ok(self.run.count > 0)
    }
}

fn numbers(a: f64, b: f64) -> Ordering {
    if a.is_nan() || b.is_nan() { a.is_nan().cmp(&b.is_nan()) } else { a.total_cmp(&b) }
}
