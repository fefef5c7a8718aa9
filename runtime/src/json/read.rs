//! JSON to binary under a schema.

use std::borrow::Cow;
use std::ops::Range;

use super::Form;
use super::tokens::Tokens;
use crate::binary::{Decoder, out_of_memory};
use crate::schema::{Branch, Field, Layout, Node, NodeId, Outline};
use crate::text::{self, Rules};
use crate::{Encode, Encoder, Error, Limits, Result};

pub(super) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub(super) form: Form,
    pub(super) limits: Limits,
    pub(super) ignores_unknown: bool,
    pub(super) takes_any_count: bool,
}

impl Settings {
    #[inline]
    pub(super) fn new(form: Form) -> Self {
        Self { form, limits: Limits::new(), ignores_unknown: false, takes_any_count: false }
    }
}

/// Adds the one value that takes up `json` to `binary`.
pub(super) fn whole(
    layout: &Layout,
    settings: &Settings,
    json: &[u8],
    binary: &mut Vec<u8>,
) -> Result<()> {
    let (mut tokens, start) = (Tokens::new(json, true), binary.len());
    tokens.eat_exactly(BYTE_ORDER_MARK);
    let converted = next(layout, layout.root, settings, &mut tokens, binary).and_then(|()| {
        match tokens.upcoming() {
            Some(_) => Err(tokens.expected("the end of the JSON")),
            None => Ok(()),
        }
    });
    converted.map_err(|error| {
        binary.truncate(start);
        error.on_line(1 + line_breaks(&json[..tokens.position]))
    })
}

pub(super) fn line_breaks(text: &[u8]) -> u64 {
    // Sums that fit a byte are done many at a time.
    let count = |part: &[u8]| part.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.chunks(192).map(|part| u64::from(count(part))).sum()
}

/// Adds the next value to `binary`. After an error, `tokens` is at the fault.
pub(super) fn next(
    layout: &Layout,
    node: NodeId,
    settings: &Settings,
    tokens: &mut Tokens<'_>,
    binary: &mut Vec<u8>,
) -> Result<()> {
    let (start, limits) = (binary.len(), &settings.limits);
    let ceiling = start.saturating_add(limits.record_memory);
    Encoder::append(binary, limits, |out| {
        let mut parser = Parser {
            layout,
            is_plain: settings.form == Form::Plain,
            ignores_unknown: settings.ignores_unknown,
            rules: Rules {
                is_json: true,
                is_number: false,
                takes_any_count: settings.takes_any_count,
            },
            tokens: *tokens,
            ceiling,
            trial_bytes: 0,
            furthest: 0,
            is_ambiguous: false,
        };
        let converted = parser.value(node, out);
        tokens.position = parser.tokens.position;
        converted?;
        if layout.may_have_empty_items && node == layout.root {
            Decoder::count_empty_items::<false>(&out.output.written()[start..], layout, limits)?;
        }
        parser.check_size(out)
    })
}

pub(super) struct Parser<'a> {
    pub(super) layout: &'a Layout,
    is_plain: bool,
    pub(super) ignores_unknown: bool,
    rules: Rules,
    pub(super) tokens: Tokens<'a>,
    /// The length that the output may reach.
    ceiling: usize,
    /// How much JSON was read on trial, and how far those trials got.
    pub(super) trial_bytes: usize,
    pub(super) furthest: usize,
    /// Whether a value fitted two branches, which no trial around it may pass over.
    pub(super) is_ambiguous: bool,
}

impl Parser<'_> {
    fn check_size(&self, out: &Encoder<'_>) -> Result<()> {
        if out.output.len() > self.ceiling { Err(out_of_memory()) } else { Ok(()) }
    }

    #[cold]
    pub(super) fn unfit(&self, node: NodeId) -> Error {
        self.tokens.expected(self.layout.describe(node))
    }

    pub(super) fn value(&mut self, node: NodeId, out: &mut Encoder<'_>) -> Result<()> {
        let layout = self.layout;
        match (&layout[node], self.tokens.peek()?) {
            (Node::Union(branches), _) if self.is_plain => self.bare_union(node, branches, out),
            (Node::Union(branches), _) => self.wrapped_union(node, branches, out),
            (Node::Record(outline, fields), b'{') => self.record(outline, fields, out),
            (Node::Array(item), b'[') => self.items(*item, false, out),
            (Node::Map(item), b'{') => self.items(*item, true, out),
            (_, first) if self.usual_leaf(node, first, out).is_some() => Ok(()),
            (_, first) => self.leaf(node, first, out),
        }
    }

    /// The usual cases of [`leaf`](Self::leaf), at about twice its speed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn usual_leaf(
        &mut self,
        node: NodeId,
        first: u8,
        out: &mut Encoder<'_>,
    ) -> Option<()> {
        let tokens = &mut self.tokens;
        let written = match self.layout[node] {
            Node::Null => return tokens.eat_null().then_some(()),
            Node::Int | Node::Long if self.is_plain && self.layout.logical(node).is_some() => {
                return None;
            }
            Node::Int => tokens.plain_integer(i32::MAX.into())?.encode(out),
            Node::Long => tokens.plain_integer(i64::MAX)?.encode(out),
            Node::Float => tokens.plain_float::<f32>()?.encode(out),
            Node::Double => tokens.plain_float::<f64>()?.encode(out),
            Node::String if first == b'"' && self.layout.logical(node).is_none() => {
                tokens.plain_string()?.encode(out)
            }
            _ => return None,
        };
        written.ok()
    }

    /// Reads a value that holds no others. In the plain form, `node` may be a union.
    pub(super) fn leaf(&mut self, node: NodeId, first: u8, out: &mut Encoder<'_>) -> Result<()> {
        let (start, is_quoted) = (self.tokens.position, first == b'"');
        let text = if is_quoted {
            Some(self.tokens.string()?)
        } else {
            crate::binary::utf8(self.tokens.word()?)
                .filter(|word| is_json_word(word))
                .map(Cow::from)
        };
        let outcome = match (text.as_deref(), &self.layout[node]) {
            (None, _) => Ok(false),
            (Some("null"), wanted) if !is_quoted => Ok(matches!(wanted, Node::Null)),
            (Some(text), _) if self.is_plain => {
                let ranking = self.layout.ranking(node);
                let attempts = if is_quoted { &ranking.quoted } else { &ranking.unquoted };
                let rules = Rules { is_number: !is_quoted, ..self.rules };
                rules.read(self.layout, attempts, |_| Some(text.into()), out)
            }
            (Some(text), wanted) => Ok(self.base_type(wanted, text, is_quoted, out)),
        };
        if let Ok(true) = outcome {
            return Ok(());
        }
        self.tokens.position = start;
        Err(match outcome {
            Err(reason) if reason.is_over_limit() => reason,
            Err(reason) => Error::invalid(format_args!("{}: {reason}", self.unfit(node))),
            Ok(_) => self.unfit(node),
        })
    }

    /// Says whether the text is the type in the Avro form, where logical types make no difference.
    fn base_type(&self, node: &Node, text: &str, is_quoted: bool, out: &mut Encoder<'_>) -> bool {
        match node {
            Node::Float | Node::Double if !is_quoted || text::is_non_finite(text) => {
                text::float(node, text, false, out).unwrap_or(false)
            }
            _ if is_quoted => self.rules.string(node, text, out),
            Node::Boolean => text.parse::<bool>().is_ok_and(|value| value.encode(out).is_ok()),
            _ => text::whole(text).is_some_and(|number| text::integer(node, number, out)),
        }
    }

    pub(super) fn wrapped_union(
        &mut self,
        union: NodeId,
        branches: &[Branch],
        out: &mut Encoder<'_>,
    ) -> Result<()> {
        let layout = self.layout;
        let labelled =
            |label: &str| branches.iter().position(|branch| layout.label(branch.node) == label);
        let is_wrapped = self.tokens.peek()? == b'{';
        let index = if !is_wrapped {
            labelled("null")
                .filter(|_| self.tokens.peek().is_ok_and(|first| first == b'n'))
                .ok_or_else(|| {
                    self.tokens.expected(format_args!(
                        "an object that names a branch of {}",
                        layout.describe(union)
                    ))
                })?
        } else if let Some(index) =
            branches.iter().position(|branch| self.tokens.eat_exactly(branch.json_key.as_bytes()))
        {
            index
        } else {
            self.tokens.position += 1;
            let label = self.tokens.key()?;
            labelled(&label).ok_or_else(|| {
                Error::invalid(format_args!("{} has no branch {label:.60}", layout.describe(union)))
            })?
        };
        out.output.count(index);
        self.value(branches[index].node, out)?;
        if is_wrapped { self.tokens.expect(b'}') } else { Ok(()) }
    }

    fn items(&mut self, item: NodeId, is_map: bool, out: &mut Encoder<'_>) -> Result<()> {
        self.tokens.position += 1;
        // One byte is kept for the count, and most counts fit it.
        out.output.raw(&[0]);
        let (start, mut count) = (out.output.len(), 0);
        while self.tokens.has_item(count == 0, if is_map { b'}' } else { b']' })? {
            if is_map {
                let key = self.tokens.key()?;
                key.encode(out)?;
                self.value(item, out).map_err(|error| error.at_key(&key))?;
            } else {
                self.value(item, out).map_err(|error| error.at_index(count))?;
            }
            count += 1;
            self.check_size(out)?;
        }
        match count {
            0 => return Ok(()),
            1..64 => out.output.written()[start - 1] = (count as u8) << 1,
            _ => {
                let items = out.output.written()[start..].to_vec();
                out.output.truncate(start - 1);
                out.output.count(count);
                out.output.raw(&items);
            }
        }
        out.output.raw(&[0]);
        Ok(())
    }

    fn record(&mut self, outline: &Outline, fields: &[Field], out: &mut Encoder<'_>) -> Result<()> {
        out.depth.enter()?;
        let mut done = 0;
        for (field, name) in fields.iter().zip(outline.members()) {
            if !self.tokens.eat_exactly(field.json_key.as_bytes())
                && !self.eat_key(done == 0, name)?
            {
                break;
            }
            self.value(field.node, out).map_err(|error| error.in_field(name))?;
            done += 1;
        }
        if done == 0 {
            self.tokens.position += 1;
        }
        if done < fields.len() || !self.tokens.eat(b'}')? {
            self.other_fields(outline, fields, done, out)?;
        }
        out.depth.leave();
        Ok(())
    }

    /// Moves past a brace or comma and a key, however they are spaced, if the key is `name`.
    fn eat_key(&mut self, is_first: bool, name: &str) -> Result<bool> {
        let mut ahead = self.tokens;
        let found = ahead.eat(if is_first { b'{' } else { b',' })?
            && ahead.peek()? == b'"'
            && ahead.key().is_ok_and(|key| key == name);
        if found {
            self.tokens = ahead;
        }
        Ok(found)
    }

    /// Reads the fields that follow the first `done` in any order, and then puts them in order.
    fn other_fields(
        &mut self,
        outline: &Outline,
        fields: &[Field],
        done: usize,
        out: &mut Encoder<'_>,
    ) -> Result<()> {
        let start = out.output.len();
        let mut places: Vec<Option<Range<usize>>> = vec![None; fields.len()];
        let mut is_first = done == 0;
        while self.tokens.has_item(std::mem::take(&mut is_first), b'}')? {
            let key = self.tokens.key()?;
            let fault = |text: std::fmt::Arguments<'_>| {
                Error::invalid(text).in_field(&format!("{key:.60}"))
            };
            let Some(index) = Self::field_index(outline, fields, &key) else {
                if self.ignores_unknown {
                    self.tokens.skip_value()?;
                    continue;
                }
                let record = &outline.name;
                return Err(fault(format_args!(
                    "record {record} has no such field; set --ignore-unknown to leave it out"
                )));
            };
            if index < done || places[index].is_some() {
                return Err(fault(format_args!("it is given twice")));
            }
            let from = out.output.len() - start;
            self.value(fields[index].node, out).map_err(|error| error.in_field(&key))?;
            places[index] = Some(from..out.output.len() - start);
        }
        let unordered = out.output.written()[start..].to_vec();
        out.output.truncate(start);
        for (index, place) in places.into_iter().enumerate().skip(done) {
            match (place, self.implied_null(outline, fields, index)) {
                (Some(place), _) => out.output.raw(&unordered[place]),
                (None, Some(null)) => out.output.count(null),
                (None, None) => {
                    let default = self.layout.write_default(outline, fields, index, out);
                    default.map_err(|error| error.in_field(&outline.members()[index]))?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn field_index(outline: &Outline, fields: &[Field], key: &str) -> Option<usize> {
        let by_alias =
            || fields.iter().position(|field| field.aliases.iter().any(|alias| alias == key));
        outline.position(key).or_else(by_alias)
    }

    /// Ordinary JSON leaves out nulls, so a field that can be null and has no default is then null.
    pub(super) fn implied_null(
        &self,
        outline: &Outline,
        fields: &[Field],
        index: usize,
    ) -> Option<usize> {
        let Node::Union(branches) = &self.layout[fields[index].node] else { return None };
        let null =
            branches.iter().position(|branch| matches!(self.layout[branch.node], Node::Null));
        null.filter(|_| self.is_plain && self.layout.default(outline, fields, index).is_none())
    }
}

/// Parsing does the rest of a number's checking.
fn is_json_word(word: &str) -> bool {
    word.trim_prefix('-').starts_with(|c: char| c.is_ascii_digit())
        || matches!(word, "true" | "false" | "null")
        || text::is_non_finite(word)
}
