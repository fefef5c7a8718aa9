use std::io::Read;

use super::Converter;
use super::read::{self, BYTE_ORDER_MARK, line_breaks};
use super::tokens::Tokens;
use crate::inbox::{Inbox, Parsed};
use crate::{Error, Result};

/// Below this size an unfinished value is tried again whenever bytes come, so that a live stream
/// never waits. Above it, only when they have doubled, so that time stays linear.
const RETRIED_AT_ONCE: usize = 256 << 10;

/// Turns a stream of JSON values, with any spacing between them, into encoded values.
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
    lines_passed: u64,
    /// How many bytes there were when the value last turned out unfinished.
    too_few: usize,
}

impl<R: Read> Reader<R> {
    pub(super) fn new(converter: Converter, source: R) -> Self {
        let state = State { converter, encoded: Vec::new(), lines_passed: 0, too_few: 0 };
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
    fn pass(&mut self, inbox: &mut Inbox, length: usize) {
        self.lines_passed += line_breaks(&inbox.unread()[..length]);
        inbox.consume(length);
    }

    /// Says whether there was another value.
    fn parse(&mut self, inbox: &mut Inbox) -> Parsed<bool> {
        if inbox.offset == 0 && inbox.unread().starts_with(BYTE_ORDER_MARK) {
            inbox.consume(BYTE_ORDER_MARK.len());
        }
        self.pass(inbox, inbox.unread().len() - inbox.unread().trim_ascii_start().len());
        let (waiting, Converter { schema, form, limits }) = (inbox.unread().len(), &self.converter);
        let is_too_soon = self.too_few > RETRIED_AT_ONCE
            && waiting < 2 * self.too_few
            && waiting <= limits.block_bytes;
        if waiting == 0 || (is_too_soon && !inbox.is_closed) {
            return Ok(inbox.is_closed.then_some(false));
        }
        let mut tokens = Tokens::new(inbox.unread(), inbox.is_closed);
        self.encoded.clear();
        let converted = read::next(schema.layout(), *form, limits, &mut tokens, &mut self.encoded);
        let line = |at| self.lines_passed + 1 + line_breaks(&inbox.unread()[..at]);
        match inbox.unless_more(converted).map_err(|error| error.on_line(line(tokens.position)))? {
            None if waiting > limits.block_bytes => {
                let limit = limits.block_bytes;
                Err(Error::over_limit(format_args!(
                    "a JSON value is longer than the limit of {limit} bytes"
                ))
                .on_line(line(0)))
            }
            None => {
                self.too_few = waiting;
                Ok(None)
            }
            Some(()) => {
                self.too_few = 0;
                self.pass(inbox, tokens.position);
                Ok(Some(true))
            }
        }
    }
}
