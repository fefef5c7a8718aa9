//! The pieces of JSON data, read in place.

use std::borrow::Cow;

use fast_float2::FastFloat;

use super::text::needs_escape;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Tokens<'a> {
    bytes: &'a [u8],
    pub(super) position: usize,
    /// Whether nothing can follow `bytes`. If more can, a word that reaches their end is cut off.
    is_all: bool,
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, 0..=b' ' | b',' | b':' | b'[' | b']' | b'{' | b'}' | b'"')
}

#[cold]
fn cut_off() -> Error {
    Error::truncated("the JSON ends inside a value")
}

impl<'a> Tokens<'a> {
    pub(super) fn new(bytes: &'a [u8], is_all: bool) -> Self {
        Self { bytes, position: 0, is_all }
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        &self.bytes[self.position..]
    }

    /// Moves past spaces, and gives the byte that follows.
    #[inline]
    pub(super) fn upcoming(&mut self) -> Option<u8> {
        loop {
            match *self.bytes.get(self.position)? {
                b' ' | b'\n' | b'\r' | b'\t' => self.position += 1,
                byte => return Some(byte),
            }
        }
    }

    #[inline]
    pub(super) fn peek(&mut self) -> Result<u8> {
        self.upcoming().ok_or_else(cut_off)
    }

    #[inline]
    pub(super) fn eat(&mut self, symbol: u8) -> Result<bool> {
        let found = self.peek()? == symbol;
        self.position += usize::from(found);
        Ok(found)
    }

    /// Moves past `text` if just that comes next.
    #[inline]
    pub(super) fn eat_exactly(&mut self, text: &[u8]) -> bool {
        let found = self.rest().starts_with(text);
        self.position += if found { text.len() } else { 0 };
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, symbol: u8) -> Result<()> {
        if self.eat(symbol)? {
            Ok(())
        } else {
            Err(self.expected(format_args!("`{}`", symbol as char)))
        }
    }

    /// Before each item of an array or object: reads any comma, or else the `close`.
    #[inline]
    pub(super) fn has_item(&mut self, is_first: bool, close: u8) -> Result<bool> {
        match self.eat(close)? {
            true => Ok(false),
            false if is_first || self.eat(b',')? => Ok(true),
            false => Err(self.expected(format_args!("`,` or `{}`", close as char))),
        }
    }

    /// Reports that what comes next is not `wanted`.
    #[cold]
    pub(super) fn expected(mut self, wanted: impl std::fmt::Display) -> Error {
        let found = match self.peek() {
            Ok(b'{') => Ok("an object".to_owned()),
            Ok(b'[') => Ok("an array".to_owned()),
            Ok(b'"') => self.string().map(|text| format!("{:?}", format!("{text:.60}"))),
            Ok(byte) if ends_word(byte) => Ok(format!("`{}`", byte.escape_ascii())),
            _ => self.word().map(|word| format!("`{:.60}`", String::from_utf8_lossy(word))),
        };
        found.map_or_else(
            |error| error,
            |found| Error::invalid(format_args!("expected {wanted}, found {found}")),
        )
    }

    /// A number, `true`, `false` or `null`, unchecked. Anything else gives no bytes.
    #[inline]
    pub(super) fn word(&mut self) -> Result<&'a [u8]> {
        self.peek()?;
        let rest = self.rest();
        let length = rest
            .iter()
            .position(|&byte| ends_word(byte))
            .or(self.is_all.then_some(rest.len()))
            .ok_or_else(cut_off)?;
        self.position += length;
        Ok(&rest[..length])
    }

    /// Moves past the next word if it is `null`, and is not the last.
    #[inline]
    pub(super) fn eat_null(&mut self) -> bool {
        let found = matches!(self.rest(), [b'n', b'u', b'l', b'l', next, ..] if ends_word(*next));
        self.position += 4 * usize::from(found);
        found
    }

    /// Moves past the next word if it is only digits and a sign, and is no larger than `most`.
    #[inline]
    pub(super) fn plain_integer(&mut self, most: i64) -> Option<i64> {
        let sign = usize::from(self.rest().first() == Some(&b'-'));
        let mut number = 0;
        // One digit more could overflow.
        for (length, &byte) in self.rest()[sign..].iter().take(19).enumerate() {
            if !byte.is_ascii_digit() {
                (length > 0 && number <= most as u64 && ends_word(byte)).then_some(())?;
                self.position += sign + length;
                return Some(number as i64 * (1 - 2 * sign as i64));
            }
            number = number * 10 + u64::from(byte - b'0');
        }
        None
    }

    /// Moves past the next word if it is a number within the range of `F`, and is not the last.
    #[inline]
    pub(super) fn plain_float<F: FastFloat + Into<f64>>(&mut self) -> Option<F> {
        let rest = self.rest();
        rest.trim_prefix(b"-").first().filter(|first| first.is_ascii_digit())?;
        let (number, length) = fast_float2::parse_partial::<F, _>(rest).ok()?;
        (ends_word(*rest.get(length)?) && number.into().is_finite()).then_some(())?;
        self.position += length;
        Some(number)
    }

    /// Moves past the string whose opening quote comes next, if it is sound and has no escapes.
    #[inline(never)]
    pub(super) fn plain_string(&mut self) -> Option<&'a str> {
        let content = &self.rest()[1..];
        let length = plain_length(content);
        content.get(length).filter(|&&next| next == b'"')?;
        crate::binary::utf8(&content[..length]).inspect(|_| self.position += length + 2)
    }

    /// The string whose opening quote comes next.
    #[inline]
    pub(super) fn string(&mut self) -> Result<Cow<'a, str>> {
        match self.plain_string() {
            Some(text) => Ok(Cow::Borrowed(text)),
            None => self.escaped_string().map(Cow::Owned),
        }
    }

    /// A string and the colon after it.
    #[inline]
    pub(super) fn key(&mut self) -> Result<Cow<'a, str>> {
        if self.peek()? != b'"' {
            return Err(self.expected("a key in quotes"));
        }
        let key = self.string()?;
        self.expect(b':').map(|()| key)
    }

    fn escaped_string(&mut self) -> Result<String> {
        let (mut text, mut rest) = (String::new(), &self.rest()[1..]);
        loop {
            let (plain, after) = rest.split_at(plain_length(rest));
            let (&stop, after) = after.split_first().ok_or_else(cut_off)?;
            text.push_str(utf8(plain)?);
            rest = after;
            match stop {
                b'"' => break,
                b'\\' => text.push(escape(&mut rest)?),
                _ => {
                    return Err(Error::invalid(
                        "a string holds a line break or control character that is not escaped",
                    ));
                }
            }
        }
        self.position = self.bytes.len() - rest.len();
        Ok(text)
    }

    /// Moves past one value, checking only that its brackets and quotes pair up.
    pub(super) fn skip_value(&mut self) -> Result<()> {
        let mut depth = 0_usize;
        loop {
            match self.peek()? {
                b'"' => _ = self.string()?,
                b'[' | b'{' => (depth, self.position) = (depth + 1, self.position + 1),
                b']' | b'}' if depth > 0 => (depth, self.position) = (depth - 1, self.position + 1),
                b',' | b':' if depth > 0 => self.position += 1,
                _ if self.word()?.is_empty() => return Err(self.expected("a value")),
                _ => {}
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }
}

/// How many bytes come before the first quote, backslash or control character.
#[inline]
pub(super) fn plain_length(bytes: &[u8]) -> usize {
    const PIECE: usize = 32;
    let (near, far) = bytes.split_at(bytes.len().min(4 * PIECE));
    let length = plain_length_by_words(near);
    if length < 4 * PIECE {
        return length;
    }
    // With no branch inside, a piece is tested in vector registers.
    let is_plain =
        |piece: &&[u8; PIECE]| !piece.iter().fold(false, |any, &byte| any | needs_escape(byte));
    let length = length + PIECE * far.as_chunks().0.iter().take_while(is_plain).count();
    length + plain_length_by_words(&bytes[length..])
}

#[inline]
fn plain_length_by_words(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, word) in words.iter().map(|word| u64::from_le_bytes(*word)).enumerate() {
        // Subtracting sets the top bit of the first byte that is less than what is taken away.
        let below = |word: u64, bound: u8| word.wrapping_sub(ONES * u64::from(bound)) & !word;
        let equal = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        let stops = (below(word, b' ') | equal(b'"') | equal(b'\\')) & (ONES << 7);
        if stops != 0 {
            return 8 * index + stops.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + tail.iter().take_while(|&&byte| !needs_escape(byte)).count()
}

#[inline]
fn utf8(bytes: &[u8]) -> Result<&str> {
    crate::binary::utf8(bytes).ok_or_else(|| Error::invalid("a string is not UTF-8"))
}

/// Reads what follows a backslash.
fn escape(rest: &mut &[u8]) -> Result<char> {
    let invalid = || Error::invalid("a string has an invalid escape");
    let unit = |rest: &mut &[u8]| {
        let digits = rest.split_off(..4).ok_or_else(cut_off)?;
        digits
            .iter()
            .try_fold(0, |unit, &digit| Some(unit << 4 | char::from(digit).to_digit(16)? as u16))
            .ok_or_else(invalid)
    };
    Ok(match *rest.split_off_first().ok_or_else(cut_off)? {
        byte @ (b'"' | b'\\' | b'/') => byte.into(),
        b'b' => '\x08',
        b'f' => '\x0c',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => {
            let first = unit(rest)?;
            let is_pair = (0xd800..0xdc00).contains(&first)
                && rest.split_off(..2).ok_or_else(cut_off)? == b"\\u";
            let second = if is_pair { unit(rest)? } else { 0 };
            let decoded = char::decode_utf16([first, second]).next().and_then(Result::ok);
            decoded.ok_or_else(|| Error::invalid("a string has half of a surrogate pair"))?
        }
        _ => return Err(invalid()),
    })
}
