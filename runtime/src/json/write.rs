//! Binary to JSON under a schema.

use super::read::{self, Settings};
use super::tokens::Tokens;
use super::{Form, text};
use crate::binary::{Decoder, Order, RawSource, Task, each_field, each_item, out_of_memory};
use crate::schema::{Branch, Field, Layout, Node, NodeId, Outline};
use crate::text::print_logical;
use crate::{Limits, Result, Schema, Source};

/// How values are printed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub(super) form: Form,
    /// Whether a string that is not UTF-8 is printed with U+FFFD, in place of an error.
    pub(super) is_lossy: bool,
}

impl From<Form> for Style {
    #[inline]
    fn from(form: Form) -> Self {
        Self { form, is_lossy: false }
    }
}

/// The task of printing one whole value. An error leaves the output as it was.
pub(crate) struct Print<'a>(Walker<'a>);

impl<'a> Print<'a> {
    #[inline]
    pub(crate) fn new(
        schema: &'a Schema,
        Style { form, is_lossy }: Style,
        limits: &Limits,
        out: &'a mut Vec<u8>,
    ) -> Self {
        let ceiling = out.len().saturating_add(limits.record_memory);
        Self(Walker {
            layout: schema.layout(),
            is_plain: form == Form::Plain,
            is_lossy,
            ceiling,
            out,
        })
    }
}

impl<'de> Task<'de> for Print<'_> {
    type Output = ();

    #[inline]
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<()> {
        let Self(mut printer) = self;
        let start = printer.out.len();
        let printed =
            printer.value(printer.layout.root, source).and_then(|()| printer.check_size());
        printed.inspect_err(|_| printer.out.truncate(start))
    }
}

struct Walker<'a> {
    layout: &'a Layout,
    is_plain: bool,
    is_lossy: bool,
    /// The length that the output may reach.
    ceiling: usize,
    out: &'a mut Vec<u8>,
}

/// The task of printing a field or an item.
struct Part<'p, 'a>(&'p mut Walker<'a>, NodeId);

impl<'de> Task<'de> for Part<'_, '_> {
    type Output = ();

    #[inline]
    fn run<S: Source<'de>>(self, source: &mut S) -> Result<()> {
        self.0.value(self.1, source)
    }
}

impl Walker<'_> {
    #[inline]
    fn check_size(&self) -> Result<()> {
        if self.out.len() > self.ceiling { Err(out_of_memory()) } else { Ok(()) }
    }

    fn value<'de, S: Source<'de>>(&mut self, node: NodeId, source: &mut S) -> Result<()> {
        let layout = self.layout;
        if self.is_plain
            && let Some(logical) = layout.logical(node)
            && !matches!(layout[node], Node::String)
        {
            return print_logical(logical, &layout[node], source, self.out);
        }
        match &layout[node] {
            Node::Union(branches) => self.union(node, branches, source),
            Node::Record(outline, fields) => self.record(outline, fields, source),
            Node::Array(item) => self.items(*item, false, source),
            Node::Map(item) => self.items(*item, true, source),
            leaf => self.leaf(leaf, source),
        }
    }

    #[inline]
    fn leaf<'de, S: Source<'de>>(&mut self, node: &Node, source: &mut S) -> Result<()> {
        match node {
            Node::Boolean => {
                self.out.extend_from_slice(if source.boolean()? { b"true" } else { b"false" })
            }
            Node::Int => text::integer(source.int()?, self.out),
            Node::Long => text::integer(source.long()?, self.out),
            Node::Float if self.is_plain => text::shortest(source.float()?, self.out),
            Node::Double if self.is_plain => text::shortest(source.double()?, self.out),
            Node::Float => text::as_java(source.float()?, self.out),
            Node::Double => text::as_java(source.double()?, self.out),
            Node::Bytes => self.bytes(source.decoder().input.bytes()?)?,
            Node::Fixed(_, size) => self.bytes(source.decoder().input.take(*size)?)?,
            Node::String => _ = self.string(source)?,
            Node::Enum(_, symbols) => {
                self.out.extend_from_slice(
                    symbols[source.symbol(symbols.len() as u32)? as usize].as_bytes(),
                );
            }
            _ => self.out.extend_from_slice(b"null"),
        }
        Ok(())
    }

    #[inline]
    fn string<'de, S: Source<'de>>(&mut self, source: &mut S) -> Result<&'de str> {
        let input = &mut source.decoder().input;
        if self.is_lossy {
            return self.lossy_string(input.bytes()?);
        }
        let (before, string) = (input.rest(), input.str()?);
        let onward = &before[before.len() - input.remaining() - string.len()..];
        if self.out.len() + string.len() <= self.ceiling
            && text::plain_string(onward, string.len(), self.out)
        {
            return Ok(string);
        }
        text::string(string, self.out, self.ceiling).ok_or_else(out_of_memory).map(|()| string)
    }

    /// Gives the start of the string that is UTF-8.
    #[inline(never)]
    fn lossy_string<'de>(&mut self, bytes: &'de [u8]) -> Result<&'de str> {
        text::string(&String::from_utf8_lossy(bytes), self.out, self.ceiling)
            .ok_or_else(out_of_memory)?;
        Ok(bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()))
    }

    fn bytes(&mut self, bytes: &[u8]) -> Result<()> {
        text::bytes(bytes, self.out, self.ceiling).ok_or_else(out_of_memory)
    }

    fn union<'de, S: Source<'de>>(
        &mut self,
        union: NodeId,
        branches: &[Branch],
        source: &mut S,
    ) -> Result<()> {
        let index = source.branch(branches.len() as u32)? as usize;
        let (branch, start) = (&branches[index], self.out.len());
        if self.is_plain && branch.has_lookalike {
            self.value(branch.node, source)?;
            if !self.reads_back(union, branches, index, start) {
                self.out.splice(start..start, branch.json_key.bytes());
                self.out.push(b'}');
            }
            return Ok(());
        }
        if self.is_plain || matches!(self.layout[branch.node], Node::Null) {
            return self.value(branch.node, source);
        }
        self.out.extend_from_slice(branch.json_key.as_bytes());
        self.value(branch.node, source)?;
        self.out.push(b'}');
        Ok(())
    }

    /// Whether the JSON from `start` on is read as the branch `index`, or as another's equal text.
    #[inline(never)]
    fn reads_back(&self, union: NodeId, branches: &[Branch], index: usize, start: usize) -> bool {
        let (json, settings, mut binary) =
            (&self.out[start..], Settings::new(Form::Plain), Vec::new());
        // NaN and the infinities are in quotes, and would be read as text.
        let is_float =
            |index: usize| matches!(self.layout[branches[index].node], Node::Float | Node::Double);
        if is_float(index) {
            return !json.starts_with(b"\"");
        }
        if read::next(self.layout, union, &settings, &mut Tokens::new(json, true), &mut binary)
            .is_err()
        {
            return false;
        }
        let (mut decoder, mut again) = (Decoder::new(&binary, &settings.limits), Vec::new());
        match decoder.branch(branches.len() as u32).map(|read| read as usize) {
            Ok(read) if read == index => true,
            Ok(read) if json.starts_with(b"\"") && !is_float(read) => {
                let mut walker = Walker { out: &mut again, ceiling: usize::MAX, ..*self };
                walker.value(branches[read].node, &mut decoder).is_ok() && again == json
            }
            _ => false,
        }
    }

    fn record<'de, S: Source<'de>>(
        &mut self,
        outline: &Outline,
        fields: &[Field],
        source: &mut S,
    ) -> Result<()> {
        each_field(source, outline, Order::Schema, |source, record, index| {
            self.out.extend_from_slice(fields[index].json_key.as_bytes());
            source.field(record, Part(self, fields[index].node))
        })?;
        if fields.is_empty() {
            self.out.push(b'{');
        }
        self.out.push(b'}');
        self.check_size()
    }

    fn items<'de, S: Source<'de>>(
        &mut self,
        node: NodeId,
        is_map: bool,
        source: &mut S,
    ) -> Result<()> {
        self.out.push(if is_map { b'{' } else { b'[' });
        let how = source.begin_items();
        each_item(source, 0, |source, index| {
            self.check_size()?;
            if index > 0 {
                self.out.push(b',');
            }
            if !is_map {
                return source.item(how, Part(self, node)).map_err(|error| error.at_index(index));
            }
            let key = self.string(source)?;
            self.out.push(b':');
            source.item(how, Part(self, node)).map_err(|error| error.at_key(key))
        })?;
        self.out.push(if is_map { b'}' } else { b']' });
        Ok(())
    }
}
