//! Binary to JSON under a schema.

use super::text;
use crate::Result;
use crate::binary::{Decoder, RawSource};
use crate::schema::{Layout, Node, NodeId};

pub(super) fn value(
    layout: &Layout,
    node: NodeId,
    decoder: &mut Decoder<'_>,
    out: &mut Vec<u8>,
) -> Result<()> {
    match &layout[node] {
        Node::Null => out.extend_from_slice(b"null"),
        Node::Boolean => out.extend_from_slice(if decoder.boolean()? { b"true" } else { b"false" }),
        Node::Int => text::integer(decoder.int()?, out),
        Node::Long => text::integer(decoder.long()?, out),
        Node::Float => text::double(decoder.float()?.into(), out),
        Node::Double => text::double(decoder.double()?, out),
        Node::Bytes => text::bytes(decoder.input.bytes()?, out),
        Node::String => text::string(decoder.input.str()?, out),
        Node::Fixed(size) => text::bytes(decoder.input.take(*size)?, out),
        Node::Enum(symbols) => {
            out.extend_from_slice(
                symbols[decoder.symbol(symbols.len() as u32)? as usize].as_bytes(),
            );
        }
        Node::Array(item) => items(*b"[]", decoder, out, |index, decoder, out| {
            value(layout, *item, decoder, out).map_err(|error| error.at_index(index))
        })?,
        Node::Map(item) => items(*b"{}", decoder, out, |_, decoder, out| {
            let key = decoder.input.str()?;
            text::string(key, out);
            out.push(b':');
            value(layout, *item, decoder, out).map_err(|error| error.at_key(key))
        })?,
        Node::Union(branches) => {
            let branch = &branches[decoder.branch(branches.len() as u32)? as usize];
            if let Node::Null = layout[branch.node] {
                return value(layout, branch.node, decoder, out);
            }
            out.extend_from_slice(branch.json_key.as_bytes());
            value(layout, branch.node, decoder, out)?;
            out.push(b'}');
        }
        Node::Record(fields) => {
            decoder.depth.enter()?;
            for field in fields {
                out.extend_from_slice(field.json_key.as_bytes());
                value(layout, field.node, decoder, out)
                    .map_err(|error| error.in_field(&field.name))?;
            }
            out.extend_from_slice(if fields.is_empty() { b"{}" } else { b"}" });
            decoder.depth.leave();
        }
    }
    Ok(())
}

fn items<'de>(
    [open, close]: [u8; 2],
    decoder: &mut Decoder<'de>,
    out: &mut Vec<u8>,
    mut item: impl FnMut(usize, &mut Decoder<'de>, &mut Vec<u8>) -> Result<()>,
) -> Result<()> {
    out.push(open);
    let mut index = 0;
    loop {
        let run = decoder.begin_run(0)?;
        if run.count == 0 {
            out.push(close);
            return Ok(());
        }
        for _ in 0..run.count {
            if index > 0 {
                out.push(b',');
            }
            item(index, decoder, out)?;
            index += 1;
        }
        decoder.end_run(run)?;
    }
}
