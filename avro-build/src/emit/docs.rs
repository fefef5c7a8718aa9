//! A schema's docs as rustdoc comments that stay text: no doctests, links, tags or warnings.
//!
//! Paragraphs, lists, code spans and code blocks keep their meaning. All other markup is escaped.

use proc_macro2::TokenStream;
use quote::quote;

/// The doc attributes for `doc`, or for the Markdown of `fallback` if it says nothing.
pub(super) fn docs(doc: Option<&str>, fallback: impl FnOnce() -> String) -> TokenStream {
    let lines =
        doc.map(markdown).filter(|lines| !lines.is_empty()).unwrap_or_else(|| vec![fallback()]);
    let lines =
        lines.iter().map(|line| if line.is_empty() { String::new() } else { format!(" {line}") });
    quote!(#(#[doc = #lines])*)
}

/// A name as a code span.
pub(super) fn code(name: &str) -> String {
    format!("`{}`", name.replace(|c| c == '`' || is_invisible(c), " "))
}

/// Controls, and the marks that rustc and Clippy refuse in source because they can mislead.
pub(super) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn markdown(doc: &str) -> Vec<String> {
    let text = doc.replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    ");
    let text = text.replace(|c| c != '\n' && is_invisible(c), "");
    let mut input = without_margin(text.trim()).into_iter();
    let mut lines: Vec<String> = Vec::new();
    // The width of the open list item's marker.
    let mut hanging = 0;
    while let Some(line) = input.next() {
        let content = line.trim_start();
        if let Some(fence) = ["```", "~~~"].into_iter().find(|fence| opens_block(content, fence)) {
            let block = input.by_ref().take_while(|line| !line.trim_start().starts_with(fence));
            code_block(&block.collect::<Vec<_>>(), &mut lines);
            hanging = 0;
        } else if content.is_empty() {
            lines.push(String::new());
            hanging = 0;
        } else if let Some((marker, item)) = list_item(content) {
            // Only some lists can break into a paragraph, so each starts after an empty line.
            if hanging == 0 && lines.last().is_some_and(|last| !last.is_empty()) {
                lines.push(String::new());
            }
            lines.push(format!("{marker} {}", inline(item)));
            hanging = marker.len() + 1;
        } else {
            lines.push(format!("{:hanging$}{}", "", inline(content)));
        }
    }
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    lines
}

/// Java leaves the stars of a doc comment in place when its first line has none.
fn without_margin(text: &str) -> Vec<&str> {
    let lines: Vec<_> = text.lines().map(str::trim_end).collect();
    let starred = lines.iter().skip(1).map(|line| line.trim_start().strip_prefix('*'));
    match starred.collect::<Option<Vec<_>>>() {
        Some(rest)
            if !text
                .lines()
                .next()
                .is_some_and(|first| first.ends_with(':') || first.starts_with('*')) =>
        {
            lines.iter().copied().take(1).chain(rest).collect()
        }
        _ => lines,
    }
}

fn opens_block(line: &str, fence: &str) -> bool {
    line.strip_prefix(fence)
        .is_some_and(|rest| !rest.trim_start_matches(['`', '~']).contains(['`', '~']))
}

fn code_block(block: &[&str], lines: &mut Vec<String>) {
    let longest_run = block.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max();
    let fence = "`".repeat(longest_run.unwrap_or(0).max(2) + 1);
    lines.push(format!("{fence}text"));
    lines.extend(block.iter().map(|line| (*line).to_owned()));
    lines.push(fence);
}

fn list_item(line: &str) -> Option<(&str, &str)> {
    let (marker, item) = line.split_once(' ')?;
    let is_number = |digits: &str| {
        (1..4).contains(&digits.len()) && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_marker =
        matches!(marker, "-" | "*" | "+") || marker.strip_suffix(['.', ')']).is_some_and(is_number);
    is_marker.then(|| (marker, item.trim_start()))
}

fn inline(line: &str) -> String {
    let mut out = String::with_capacity(line.len());
    let mut rest = line;
    // At the start of a line these would open a heading, a rule, a list or a table.
    let digits = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let opens_list =
        digits > 0 && matches!(&line.as_bytes()[digits..], [b'.' | b')'] | [b'.' | b')', b' ', ..]);
    if opens_list || line.starts_with(['#', '-', '+', '=', '_', ':']) {
        out.extend([&line[..digits], "\\"]);
        out.push(line.as_bytes()[digits] as char);
        rest = &line[digits + 1..];
    }
    while let Some(c) = rest.chars().next() {
        let length = if let Some(span) = code_span(rest).filter(|_| !out.ends_with('`')) {
            out.push_str(span);
            span.len()
        } else if let Some(url) = url(rest) {
            out.extend(["<", url, ">"]);
            url.len()
        } else {
            if matches!(c, '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '~' | '&') {
                out.push('\\');
            }
            out.push(c);
            c.len_utf8()
        };
        rest = &rest[length..];
    }
    out
}

fn code_span(text: &str) -> Option<&str> {
    let length = text.strip_prefix('`')?.find('`').filter(|&length| length > 0)?;
    (!text[length + 2..].starts_with('`')).then(|| &text[..length + 2])
}

fn url(text: &str) -> Option<&str> {
    let address = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    let length =
        address.find(|c: char| c.is_whitespace() || "<>\"`".contains(c)).unwrap_or(address.len());
    let address_length =
        address[..length].trim_end_matches(['.', ',', ';', ':', ')', ']', '\'']).len();
    Some(&text[..text.len() - address.len() + address_length])
}

#[cfg(test)]
mod tests {
    use super::markdown;

    #[test]
    fn code_blocks_are_closed_and_never_rust() {
        assert_eq!(markdown("Use:\n```rust\npanic!()"), ["Use:", "```text", "panic!()", "```"]);
        assert_eq!(markdown("~~~\n```\n~~~\nafter"), ["````text", "```", "````", "after"]);
        assert_eq!(markdown("Sample:\n\n    a := b"), ["Sample:", "", "a := b"]);
    }

    #[test]
    fn markup_stays_text() {
        assert_eq!(markdown("<b> [x] `a<b>` `open"), [r"\<b\> \[x\] `a<b>` \`open"]);
        assert_eq!(markdown("# not a title\n==="), [r"\# not a title", r"\==="]);
        assert_eq!(markdown("a\u{202e}b\rc"), ["ab", "c"]);
    }

    #[test]
    fn addresses_become_links() {
        assert_eq!(
            markdown("(see https://example.org/a_b)."),
            ["(see <https://example.org/a_b>)."]
        );
    }

    #[test]
    fn list_items_keep_their_later_lines() {
        assert_eq!(
            markdown("Kinds:\n - one\nmore\n10. ten\n  more"),
            ["Kinds:", "", "- one", "  more", "10. ten", "    more"]
        );
    }
}
