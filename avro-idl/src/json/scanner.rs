//! Reads JSON values, comments and all. The IDL parser reads its literals here too.

use super::{Json, JsonValue};
use crate::Span;
use crate::diagnostic::{Diagnostic, abridged};

/// How deeply arrays and objects may nest. Java has the same limit.
const MAX_NESTING: usize = 1000;

/// The outcome of reading something that a mistake stops.
pub(crate) type Syntax<T> = Result<T, Box<Diagnostic>>;

/// How literals are spelled.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// Turns a bare word into a number, or the string that stands for a non-finite one.
    pub(crate) number: fn(&str) -> Option<JsonValue>,
    /// Whether strings take Java's octal and `\'` escapes.
    pub(crate) java_escapes: bool,
}

impl Dialect {
    pub(crate) const JSON: Self = Self { number: json_number, java_escapes: false };
}

fn json_number(word: &str) -> Option<JsonValue> {
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let unsigned = word.trim_prefix('-');
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let valid = digits(whole)
        && (whole == "0" || !whole.starts_with('0'))
        && digits(fraction)
        && digits(exponent.trim_prefix(['+', '-']));
    valid.then(|| JsonValue::Number(word.to_owned()))
}

/// An array or object whose end is still to come.
enum Open {
    Array(usize, Vec<Json>),
    Object(usize, Vec<(String, Json)>, String),
}

pub(crate) struct Scanner<'a> {
    pub(crate) text: &'a str,
    pub(crate) position: usize,
    /// Every `/** */` comment passed so far.
    pub(crate) doc_comments: Vec<Span>,
    file: usize,
    dialect: Dialect,
}

impl<'a> Scanner<'a> {
    pub(crate) fn new(text: &'a str, file: usize, dialect: Dialect) -> Self {
        let position = text.len() - text.trim_start_matches('\u{feff}').len();
        Self { text, position, doc_comments: Vec::new(), file, dialect }
    }

    pub(crate) fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    pub(crate) fn span(&self, start: usize, end: usize) -> Span {
        Span { file: self.file, start, end }
    }

    pub(crate) fn span_from(&self, start: usize) -> Span {
        self.span(start, self.position)
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.position).copied()
    }

    /// Moves past spaces and comments, and gives the byte that follows.
    pub(crate) fn peek(&mut self) -> Syntax<Option<u8>> {
        let bytes = self.text.as_bytes();
        while self.position < bytes.len() {
            match bytes[self.position] {
                b' ' | b'\t' | b'\n' | b'\r' | 0x0c => self.position += 1,
                b'/' if self.rest().starts_with("//") => {
                    self.position += self.rest().find(['\n', '\r']).unwrap_or(self.rest().len());
                }
                b'/' if self.rest().starts_with("/*") => self.block_comment()?,
                byte => return Ok(Some(byte)),
            }
        }
        Ok(None)
    }

    fn block_comment(&mut self) -> Syntax<()> {
        let start = self.position;
        let Some(length) = self.rest()[2..].find("*/") else {
            self.position = self.text.len();
            return Err(Diagnostic::at(self.span(start, start + 2), "this comment has no end")
                .help("close it with `*/`")
                .into());
        };
        self.position += length + 4;
        if length > 0 && self.text[start..].starts_with("/**") {
            self.doc_comments.push(self.span_from(start));
        }
        Ok(())
    }

    pub(crate) fn eat(&mut self, symbol: u8) -> Syntax<bool> {
        let found = self.peek()? == Some(symbol);
        self.position += usize::from(found);
        Ok(found)
    }

    pub(crate) fn expect(&mut self, symbol: u8) -> Syntax<()> {
        if self.eat(symbol)? {
            Ok(())
        } else {
            Err(self.expected(&format!("`{}`", symbol as char)))
        }
    }

    fn bare_word(&self) -> &'a str {
        let rest = self.rest();
        let ends_word = |c: char| !(c.is_alphanumeric() || matches!(c, '_' | '.' | '+' | '-'));
        &rest[..rest.find(ends_word).unwrap_or(rest.len())]
    }

    /// Reports that what comes next is not `wanted`.
    pub(crate) fn expected(&self, wanted: &str) -> Box<Diagnostic> {
        let first = self.rest().chars().next();
        let length = self.bare_word().len().max(first.map_or(0, char::len_utf8));
        let found = match first {
            None => "the end of the text".to_owned(),
            Some('"') => "a string".to_owned(),
            Some(c) if c.is_control() || c.is_whitespace() => format!("`{}`", c.escape_unicode()),
            Some(_) => format!("`{}`", abridged(&self.rest()[..length])),
        };
        let problem = Diagnostic::new(format!("expected {wanted}, found {found}"))
            .label(self.span(self.position, self.position + length), format!("expected {wanted}"));
        Box::new(match first {
            Some('\'' | '“' | '”' | '‘' | '’') => {
                problem.help("strings take plain double quotes")
            }
            _ => problem,
        })
    }

    fn too_deep(&self) -> Box<Diagnostic> {
        let message = format!("this JSON is nested more than {MAX_NESTING} levels deep");
        Diagnostic::at(self.span_from(self.position), message).into()
    }

    /// Reads one value. It keeps its own stack, so that nesting costs none of the thread's.
    pub(crate) fn value(&mut self) -> Syntax<Json> {
        let mut open: Vec<Open> = Vec::new();
        loop {
            let first = self.peek()?;
            let mut start = self.position;
            let mut value = match first {
                Some(b'[' | b'{') if open.len() == MAX_NESTING => return Err(self.too_deep()),
                Some(b'[') => {
                    self.position += 1;
                    if !self.eat(b']')? {
                        open.push(Open::Array(start, Vec::new()));
                        continue;
                    }
                    JsonValue::Array(Vec::new())
                }
                Some(b'{') => {
                    self.position += 1;
                    if !self.eat(b'}')? {
                        open.push(Open::Object(start, Vec::new(), self.key()?));
                        continue;
                    }
                    JsonValue::Object(Default::default())
                }
                Some(b'"') => JsonValue::String(self.string()?),
                _ => self.word()?,
            };
            loop {
                let json = Json { value, span: self.span_from(start) };
                (start, value) = match open.pop() {
                    None => return Ok(json),
                    Some(Open::Array(start, mut items)) => {
                        items.push(json);
                        if self.continues(b']')? {
                            open.push(Open::Array(start, items));
                            break;
                        }
                        (start, JsonValue::Array(items))
                    }
                    Some(Open::Object(start, mut members, key)) => {
                        members.push((key, json));
                        if self.continues(b'}')? {
                            open.push(Open::Object(start, members, self.key()?));
                            break;
                        }
                        (start, JsonValue::Object(members.into_iter().collect()))
                    }
                };
            }
        }
    }

    /// After an item of a list: reads a comma and says that more follows, or reads the `close`.
    pub(crate) fn continues(&mut self, close: u8) -> Syntax<bool> {
        if self.eat(b',')? {
            let comma = self.span_from(self.position - 1);
            if self.peek()? == Some(close) {
                let message = format!("a comma cannot come before `{}`", close as char);
                return Err(Diagnostic::at(comma, message).help("remove the comma").into());
            }
            return Ok(true);
        }
        if self.eat(close)? {
            return Ok(false);
        }
        Err(self.expected(&format!("`,` or `{}`", close as char)))
    }

    fn key(&mut self) -> Syntax<String> {
        if self.peek()? != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let key = self.string()?;
        self.expect(b':')?;
        Ok(key)
    }

    fn word(&mut self) -> Syntax<JsonValue> {
        let word = self.bare_word();
        let value = match word {
            "null" => JsonValue::Null,
            "true" => JsonValue::Bool(true),
            "false" => JsonValue::Bool(false),
            _ => (self.dialect.number)(word).ok_or_else(|| {
                let mut problem = self.expected("a JSON value");
                if word.starts_with(char::is_alphabetic) {
                    problem.help = Some(format!("text goes in quotes: \"{}\"", abridged(word)));
                }
                problem
            })?,
        };
        self.position += word.len();
        Ok(value)
    }

    /// Reads the string whose opening quote is next.
    pub(crate) fn string(&mut self) -> Syntax<String> {
        let (bytes, start) = (self.text.as_bytes(), self.position);
        self.position += 1;
        let mut text = String::new();
        loop {
            let run = self.position;
            while self.position < bytes.len()
                && !matches!(bytes[self.position], b'"' | b'\\' | b'\n' | b'\r')
            {
                self.position += 1;
            }
            text.push_str(&self.text[run..self.position]);
            match self.byte() {
                Some(b'"') => break,
                Some(b'\\') => self.escapes(&mut text)?,
                _ => {
                    let message = "this string does not end on its line";
                    return Err(Diagnostic::at(self.span_from(start), message)
                        .help("close it with `\"`, or write a line break as `\\n`")
                        .into());
                }
            }
        }
        self.position += 1;
        Ok(text)
    }

    /// Reads a run of escapes together, since two of them can make up one character.
    fn escapes(&mut self, text: &mut String) -> Syntax<()> {
        let mut units = Vec::new();
        while self.byte() == Some(b'\\') {
            let start = self.position;
            let Some((unit, length)) = self.escape(&self.rest()[1..]) else {
                self.position += self.rest().chars().take(2).map(char::len_utf8).sum::<usize>();
                return Err(Diagnostic::at(self.span_from(start), "this is not a valid escape")
                    .help("write a backslash as `\\\\`")
                    .into());
            };
            units.push(unit);
            self.position += 1 + length;
        }
        text.push_str(&String::from_utf16_lossy(&units));
        Ok(())
    }

    /// The UTF-16 unit that follows a backslash, and the length of its spelling.
    fn escape(&self, text: &str) -> Option<(u16, usize)> {
        let byte = match text.bytes().next()? {
            byte @ (b'"' | b'\\' | b'/') => byte,
            b'b' => 0x08,
            b'f' => 0x0c,
            b'n' => b'\n',
            b'r' => b'\r',
            b't' => b'\t',
            b'u' => {
                let digits = text.get(1..5).filter(|digits| !digits.starts_with('+'))?;
                return Some((u16::from_str_radix(digits, 16).ok()?, 5));
            }
            b'\'' if self.dialect.java_escapes => b'\'',
            first @ b'0'..=b'7' if self.dialect.java_escapes => {
                let most = if first <= b'3' { 3 } else { 2 };
                let length =
                    text.bytes().take(most).take_while(|b| matches!(b, b'0'..=b'7')).count();
                return Some((u16::from_str_radix(&text[..length], 8).ok()?, length));
            }
            _ => return None,
        };
        Some((byte.into(), 1))
    }
}
