//! The text of a `/** */` comment, with its margin removed as Java removes it.

pub(super) fn text(comment: &str) -> String {
    let body = comment[3..comment.len() - 2].trim_matches(|c| c <= ' ');
    without_stars(body, "**")
        .or_else(|| without_stars(body, "*"))
        .unwrap_or_else(|| without_indent(body))
}

fn is_space(c: char) -> bool {
    c.is_whitespace() && c != '\n'
}

/// Applies when every line starts with `stars`.
fn without_stars(body: &str, stars: &str) -> Option<String> {
    let lines = body.split('\n').map(|line| {
        let rest = line.trim_start_matches(is_space).strip_prefix(stars)?;
        Some(rest.trim_prefix(is_space))
    });
    Some(lines.collect::<Option<Vec<_>>>()?.join("\n"))
}

/// Removes the indentation that all lines after the first have in common.
fn without_indent(body: &str) -> String {
    let mut later_lines = body.split('\n').skip(1);
    let second = later_lines.next().unwrap_or_default();
    let mut indent = &second[..second.len() - second.trim_start_matches(is_space).len()];
    for line in later_lines {
        let shared = indent.chars().zip(line.chars()).take_while(|(a, b)| a == b);
        indent = &indent[..shared.map(|(c, _)| c.len_utf8()).sum()];
    }
    body.replace(&format!("\n{indent}"), "\n")
}
