//! Words, annotations and doc comments, and finding a place to go on after a mistake.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Parser, doc};
use crate::Span;
use crate::diagnostic::Diagnostic;
use crate::json::Syntax;
use crate::parse::Attributes;

/// An identifier or keyword as written, with any back quotes.
#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub(super) raw: &'a str,
    pub(super) span: Span,
}

impl Word<'_> {
    pub(super) fn text(self) -> String {
        self.raw.replace('`', "")
    }
}

/// The doc comment before a type that one or more fields have.
pub(super) struct SharedDoc {
    text: Option<String>,
    /// Its place, until a field takes it.
    unused: Option<Span>,
}

impl SharedDoc {
    pub(super) fn take(&mut self) -> Option<String> {
        self.unused = None;
        self.text.clone()
    }
}

/// The length of the identifier at the start of `text`: parts joined by dots or dashes.
fn word_length(text: &str) -> usize {
    let part = |text: &str| {
        let bare = text.trim_prefix('`');
        let rest =
            bare.strip_prefix(|c| c == '_' || is_xid_start(c))?.trim_start_matches(is_xid_continue);
        let rest = if text.starts_with('`') { rest.strip_prefix('`')? } else { rest };
        Some(text.len() - rest.len())
    };
    let Some(mut length) = part(text) else { return 0 };
    while let Some(more) = text[length..].strip_prefix(['.', '-']).and_then(part) {
        length += 1 + more;
    }
    length
}

impl<'a> Parser<'a> {
    pub(super) fn peek_word(&mut self) -> Syntax<&'a str> {
        self.scanner.peek()?;
        let rest = self.scanner.rest();
        Ok(&rest[..word_length(rest)])
    }

    pub(super) fn word(&mut self, wanted: &str) -> Syntax<Word<'a>> {
        let raw = self.peek_word()?;
        if raw.is_empty() {
            return Err(self.scanner.expected(wanted));
        }
        let start = self.scanner.position;
        self.scanner.position += raw.len();
        Ok(Word { raw, span: self.scanner.span_from(start) })
    }

    pub(super) fn eat_keyword(&mut self, keyword: &str) -> Syntax<bool> {
        let found = self.peek_word()? == keyword;
        if found {
            self.scanner.position += keyword.len();
        }
        Ok(found)
    }

    /// Runs `look` and then goes back to where it started.
    pub(super) fn ahead(&mut self, look: impl FnOnce(&mut Self) -> Syntax<bool>) -> bool {
        let (position, comments) = (self.scanner.position, self.scanner.doc_comments.len());
        let found = look(self).unwrap_or(false);
        self.scanner.position = position;
        self.scanner.doc_comments.truncate(comments);
        found
    }

    /// Takes the doc comment that stands right before the next token.
    pub(super) fn doc(&mut self) -> Syntax<Option<String>> {
        self.scanner.peek()?;
        let Some(&comment) = self.scanner.doc_comments.last() else { return Ok(None) };
        let next_token = self.scanner.position;
        let is_adjacent = self.ahead(|parser| {
            parser.scanner.position = comment.end;
            parser.scanner.peek().map(|_| parser.scanner.position == next_token)
        });
        if is_adjacent {
            self.scanner.doc_comments.pop();
        }
        self.drop_doc_comments();
        let text = || doc::text(&self.scanner.text[comment.start..comment.end]);
        Ok(is_adjacent.then(text))
    }

    pub(super) fn shared_doc(&mut self) -> Syntax<SharedDoc> {
        self.scanner.peek()?;
        let place = self.scanner.doc_comments.last().copied();
        let text = self.doc()?;
        Ok(SharedDoc { unused: place.filter(|_| text.is_some()), text })
    }

    pub(super) fn drop_if_unused(&mut self, doc: SharedDoc) {
        if let Some(comment) = doc.unused {
            self.warn_of_dropped_doc(comment);
        }
    }

    /// Warns of the doc comments that have been passed and not taken.
    pub(super) fn drop_doc_comments(&mut self) {
        for comment in std::mem::take(&mut self.scanner.doc_comments) {
            self.warn_of_dropped_doc(comment);
        }
    }

    fn warn_of_dropped_doc(&mut self, comment: Span) {
        let warning = Diagnostic::at(comment, "this doc comment documents nothing, and is dropped");
        let help = "put it right before a declaration and its annotations, or start it with `/*`";
        self.report.warnings.push(warning.help(help));
    }

    pub(super) fn annotations(&mut self, owner: &'static str) -> Syntax<Attributes> {
        self.scanner.peek()?;
        let start = self.scanner.position;
        let (mut members, mut span) = (Vec::new(), self.scanner.span_from(start));
        while self.scanner.eat(b'@')? {
            let name = self.word("the name of an annotation")?;
            self.scanner.expect(b'(')?;
            members.push((name.text(), self.scanner.value()?));
            self.scanner.expect(b')')?;
            span = self.scanner.span_from(start);
        }
        Ok(Attributes { rest: members.into_iter().collect(), owner, span })
    }

    /// The annotations that are left as custom properties, none of which may be `reserved`.
    pub(super) fn properties(
        &mut self,
        mut annotations: Attributes,
        reserved: &[&str],
    ) -> crate::Properties {
        for key in reserved {
            let Some(value) = annotations.rest.remove(key) else { continue };
            let message = format!("`@{key}` cannot annotate {}", annotations.owner);
            let help = match *key {
                "doc" => Some("write a /** doc comment */".to_owned()),
                "aliases" => Some("a field's aliases go between its type and its name".to_owned()),
                _ => None,
            };
            self.report.errors.push(Diagnostic { help, ..Diagnostic::at(value.span, message) });
        }
        annotations.rest
    }

    /// A missing `;` is reported where it belongs, not at the start of the next line.
    pub(super) fn semicolon(&mut self) -> Syntax<()> {
        if self.scanner.eat(b';')? {
            return Ok(());
        }
        let before = &self.scanner.text[..self.scanner.position];
        let end = before.trim_end().len();
        let mut problem = self.scanner.expected("`;`");
        if !before[end..].contains('\n') {
            return Err(problem);
        }
        problem.labels = vec![(self.scanner.span(end, end), "add `;`".into())];
        self.report.errors.push(*problem);
        Ok(())
    }

    /// Reads one item of a body. After a mistake, reports it and moves to the item's end.
    pub(super) fn recovering(&mut self, read: impl FnOnce(&mut Self) -> Syntax<()>) -> Syntax<()> {
        let start = self.scanner.position;
        let Err(problem) = read(self) else { return Ok(()) };
        let fault = std::mem::replace(&mut self.scanner.position, start);
        let mut depth = 0_usize;
        loop {
            let next = self.scanner.peek();
            let is_past_fault = self.scanner.position >= fault;
            match next {
                Err(_) | Ok(None) => return Err(problem),
                Ok(Some(b'"')) => {
                    _ = self.scanner.string();
                    continue;
                }
                Ok(Some(b'{')) => depth += 1,
                Ok(Some(b'}')) if depth == 0 && self.scanner.position > start => break,
                Ok(Some(b'}')) => {
                    depth = depth.saturating_sub(1);
                    let line = self.scanner.rest()[1..].trim_start_matches([' ', '\t']);
                    if depth == 0 && is_past_fault && line.starts_with('\n') {
                        self.scanner.position += 1;
                        break;
                    }
                }
                Ok(Some(b';')) if depth == 0 && is_past_fault => {
                    self.scanner.position += 1;
                    break;
                }
                Ok(Some(_)) => {}
            }
            self.scanner.position += self.scanner.rest().chars().next().map_or(0, char::len_utf8);
        }
        self.report.errors.push(*problem);
        Ok(())
    }
}
