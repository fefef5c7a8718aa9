use std::io::Read;

use super::Converter;
use super::read::{self, BYTE_ORDER_MARK, line_breaks};
use super::tokens::Tokens;

use crate::inbox::{Inbox, Parsed};
use crate::schema::Node;
use crate::{Error, Result};

/// Turns a stream of JSON values, with any spacing between them, into encoded values.
/// They may also be the items of an array, unless the schema is an array or a union.
/// [`Converter::reader`] makes one. It ends after an error, which names the line.
///
/// ```
/// use avro_runtime::json::{Converter, Form};
///
/// let mut reader = Converter::new(&r#""int""#.parse()?, Form::Avro).reader(&b"1\n2\n"[..]);
/// assert_eq!(reader.next_encoded()?, Some(&[2][..]));
/// assert_eq!(reader.next_encoded()?, Some(&[4][..]));
/// assert_eq!(reader.next_encoded()?, None);
/// # Ok::<(), avro_runtime::Error>(())
/// ```
pub struct Reader<R> {
    source: R,
    inbox: Inbox,
    state: State,
    has_failed: bool,
}

struct State {
    converter: Converter,
    encoded: Vec<u8>,

    /// Among all the bytes received, and how many those are.
    line_breaks: u64,
    received: u64,
    place: Place,
}

/// Where the stream is, with regard to an array around its values.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Outside,
    AfterBracket,
    AfterComma,
    AfterItem,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(converter: Converter, source: R) -> Self {
        let state = State {
            converter,
            encoded: Vec::new(),
            line_breaks: 0,
            received: 0,
            place: Place::Outside,
        };
        Self { source, inbox: Inbox::default(), state, has_failed: false }
    }

    /// The next value's binary encoding, or `None` at the end.
    pub fn next_encoded(&mut self) -> Result<Option<&[u8]>> {
        if self.has_failed {
            return Ok(None);
        }
        let found = self.inbox.drive(&mut self.source, |inbox| self.state.parse(inbox));
        self.has_failed = found.is_err();
        Ok(found?.then_some(&self.state.encoded))
    }
}

impl State {
    /// Says whether there was another value.
    fn parse(&mut self, inbox: &mut Inbox) -> Parsed<bool> {
        let new = &inbox.unread()[(self.received - inbox.offset) as usize..];
        self.line_breaks += line_breaks(new);
        self.received += new.len() as u64;
        if inbox.offset == 0 && inbox.unread().starts_with(BYTE_ORDER_MARK) {
            inbox.consume(BYTE_ORDER_MARK.len());
        }
        let found = self.next_value(inbox);
        found.map_err(|error| error.on_line(1 + self.line_breaks - line_breaks(inbox.unread())))
    }

    /// Moves past spaces and an array's punctuation, and says whether a value follows.
    fn find_value(&mut self, inbox: &mut Inbox) -> Parsed<bool> {
        let layout = self.converter.schema.layout();
        let may_be_array = || matches!(layout[layout.root], Node::Array(_) | Node::Union(_));
        loop {
            inbox.consume(inbox.unread().len() - inbox.unread().trim_ascii_start().len());
            self.place = match (self.place, inbox.unread().first()) {
                (_, None) if !inbox.is_closed => return Ok(None),
                (Place::Outside, None) => return Ok(Some(false)),
                (_, None) => return Err(Error::truncated("the JSON ends inside an array")),
                (Place::Outside, Some(b'[')) if !may_be_array() => Place::AfterBracket,
                (Place::AfterBracket | Place::AfterItem, Some(b']')) => Place::Outside,
                (Place::AfterItem, Some(b',')) => Place::AfterComma,
                (Place::AfterItem, _) => {
                    return Err(Tokens::new(inbox.unread(), true).expected("`,` or `]`"));
                }
                _ => return Ok(Some(true)),
            };
            inbox.consume(1);
        }
    }

    fn next_value(&mut self, inbox: &mut Inbox) -> Parsed<bool> {
        if let none @ (None | Some(false)) = self.find_value(inbox)? {
            return Ok(none);
        }
        let Converter { schema, settings } = &self.converter;
        let (is_closed, mut reached) = (inbox.is_closed, 0);
        let converted = inbox.try_value(&settings.limits, |json| {
            let mut tokens = Tokens::new(json, is_closed);
            self.encoded.clear();
            let converted = read::next(
                schema.layout(),
                schema.layout().root,
                settings,
                &mut tokens,
                &mut self.encoded,
            );
            // A value that never ends is reported where it starts.
            if !converted.as_ref().is_err_and(|error| error.is_truncated()) {
                reached = tokens.position;
            }
            converted
        });
        if !matches!(converted, Ok(None)) {
            inbox.consume(reached);
        }
        if matches!(converted, Ok(Some(()))) && self.place != Place::Outside {
            self.place = Place::AfterItem;
        }
        Ok(converted?.map(|()| true))
    }
}
