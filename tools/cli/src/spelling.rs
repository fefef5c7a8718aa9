//! Spellings of options that Java's tools take and clap does not.

use std::ffi::OsString;

use clap::{Arg, Command};

/// Turns `-pretty` and `--pre` into `--pretty`, `--head 5` into `--head=5`, and a `file:` URL into
/// its path. Any other word after `--head` is the file.
pub(crate) fn standardize(cli: &Command, words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words = words.peekable();
    let mut standard: Vec<_> = words.by_ref().take(2).collect();
    let command = standard.get(1).and_then(|name| cli.find_subcommand(name));
    while let Some(mut word) = words.next_if(|word| word != "--") {
        let text = word.to_str().unwrap_or_default();
        let (name, value) = text.split_at(text.find('=').unwrap_or(text.len()));
        let is_help =
            text == "-help" || (text == "-h" && standard.len() == 2 && words.peek().is_none());
        if is_help {
            word = "--help".into();
        } else if let Some(option) = command.and_then(|command| option_named(command, name)) {
            let takes_count = option.is_require_equals_set() && value.is_empty();
            word = format!("--{}{value}", option.get_long().unwrap_or_default()).into();
            let is_count =
                |next: &OsString| next.to_str().is_some_and(|n| n.parse::<i128>().is_ok());
            if let Some(count) = words.next_if(|next| takes_count && is_count(next)) {
                word.extend(["=".into(), count]);
            }
        } else if let Some(path) = text.strip_prefix("file:").filter(|path| path.starts_with('/')) {
            word = path.trim_prefix("//").into();
        }
        standard.push(word);
    }
    standard.extend(words);
    standard
}

/// Options that Java lacks on its commands, and that must not make its abbreviations ambiguous.
const OUR_OWN: [&str; 4] = ["plain", "lossy", "ignore-unknown", "epoch-numbers"];

/// The option of that name, or else the only one of Java's that starts with it.
fn option_named<'a>(command: &'a Command, word: &str) -> Option<&'a Arg> {
    let name =
        word.strip_prefix("--").or(word.strip_prefix('-')).filter(|name| !name.is_empty())?;
    let options =
        || command.get_arguments().filter_map(|option| Some((option.get_long()?, option)));
    let mut longer =
        options().filter(|(long, _)| long.starts_with(name) && !OUR_OWN.contains(long));
    let only = longer.next().filter(|_| longer.next().is_none());
    options().find(|(long, _)| *long == name).or(only).map(|(_, option)| option)
}
