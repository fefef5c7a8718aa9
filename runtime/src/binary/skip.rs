//! Moves past values without building them.

use super::{Decoder, Hop, Order, RawSource, Width, each_field, each_item};
use crate::schema::{Layout, Node, NodeId};
use crate::{Limits, Result, Schema};

impl<'de> Decoder<'de> {
    /// Moves past one value of `schema`, and gives its bytes.
    #[inline]
    pub(crate) fn take_value<const CHECK_TEXT: bool>(
        &mut self,
        schema: &Schema,
    ) -> Result<&'de [u8]> {
        let (before, layout) = (self.input.rest(), schema.layout());
        self.skip::<CHECK_TEXT>(layout, layout.root)?;
        Ok(&before[..before.len() - self.input.remaining()])
    }

    /// Counts the items of a value that take no bytes, as readers do. If it `IS_FOREIGN`, it is also
    /// checked.
    pub(crate) fn count_empty_items<const IS_FOREIGN: bool>(
        bytes: &'de [u8],
        layout: &Layout,
        limits: &Limits,
    ) -> Result<u64> {
        // Passing over fields counts as memory, which a type that reads them may not need.
        let limits = if IS_FOREIGN { *limits } else { limits.record_memory(usize::MAX) };
        Self::whole(bytes, &limits, |decoder| {
            decoder
                .skip::<IS_FOREIGN>(layout, layout.root)
                .map(|()| limits.empty_items - decoder.empty_items_left)
        })
    }

    /// Moves past one value. Its strings are checked only if `CHECK_TEXT`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn skip<const CHECK_TEXT: bool>(
        &mut self,
        layout: &Layout,
        node: NodeId,
    ) -> Result<()> {
        match layout.hop(node) {
            Some(hop) if !(CHECK_TEXT && hop.width == Width::Stated) && self.input.hop(hop) => {
                Ok(())
            }
            _ if CHECK_TEXT && matches!(layout[node], Node::String) => self.skip_text::<true>(),
            _ => self.skip_slowly::<CHECK_TEXT>(layout, &layout[node]),
        }
    }

    #[inline]
    fn skip_text<const CHECK_TEXT: bool>(&mut self) -> Result<()> {
        if CHECK_TEXT { self.input.str().map(drop) } else { self.input.bytes().map(drop) }
    }

    /// Moves past an array's first run, if that is of floats or doubles and is all there.
    #[inline]
    fn skip_floats(&mut self, item: Option<Hop>) {
        let Some(Hop { width: Width::Fixed(size), null: None }) = item else { return };
        let mut ahead = self.input;
        if let Ok(count @ 1..=0xfff_ffff) = ahead.long()
            && ahead.take(count as usize * usize::from(size)).is_ok()
        {
            self.input = ahead;
        }
    }

    #[inline(never)]
    fn skip_slowly<const CHECK_TEXT: bool>(&mut self, layout: &Layout, node: &Node) -> Result<()> {
        match node {
            Node::Null => Ok(()),
            Node::Boolean => self.boolean().map(drop),
            Node::Int => self.int().map(drop),
            Node::Long => self.long().map(drop),
            Node::Float => self.float().map(drop),
            Node::Double => self.double().map(drop),
            Node::Bytes => self.input.bytes().map(drop),
            Node::String => self.skip_text::<CHECK_TEXT>(),
            Node::Fixed(_, size) => self.input.take(*size).map(drop),
            Node::Enum(outline, _) => self.symbol(outline.members().len() as u32).map(drop),
            Node::Union(branches) => {
                let branch = self.branch(branches.len() as u32)?;
                self.skip::<CHECK_TEXT>(layout, branches[branch as usize].node)
            }
            Node::Array(item) => {
                self.skip_floats(layout.hop(*item));
                each_item(self, 0, |decoder, index| {
                    decoder.skip::<CHECK_TEXT>(layout, *item).map_err(|error| error.at_index(index))
                })
            }
            Node::Map(item) => each_item(self, 0, |decoder, index| {
                let entry = decoder
                    .skip_text::<CHECK_TEXT>()
                    .and_then(|()| decoder.skip::<CHECK_TEXT>(layout, *item));
                entry.map_err(|error| error.at_index(index))
            }),
            Node::Record(outline, fields) => {
                self.pass_fields(fields.len())?;
                each_field(self, outline, Order::Schema, |decoder, (), index| {
                    decoder.skip::<CHECK_TEXT>(layout, fields[index].node)
                })
            }
        }
    }
}
