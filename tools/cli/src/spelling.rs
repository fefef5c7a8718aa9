//! Spellings of options that Java's tools take and clap does not.

use std::ffi::OsString;

use clap::Command;

/// Turns `-pretty` into `--pretty`, and `--head 5` into `--head=5`. Any other word after `--head`
/// is the file.
pub(crate) fn standardize(cli: &Command, words: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut words = words.peekable();
    let mut standard: Vec<_> = words.by_ref().take(2).collect();
    let command = standard.get(1).and_then(|name| cli.find_subcommand(name));
    let option_named = |word: &str| {
        let name = word.strip_prefix("--").or(word.strip_prefix('-'))?.split('=').next()?;
        let mut options = command.filter(|_| name.len() > 1)?.get_arguments();
        options.find(|option| option.get_long().is_some_and(|long| long.starts_with(name)))
    };
    while let Some(mut word) = words.next_if(|word| word != "--") {
        if let Some(text) = word.to_str()
            && let Some(option) = option_named(text)
        {
            let takes_count = option.is_require_equals_set() && !text.contains('=');
            word = format!("--{}", text.trim_start_matches('-')).into();
            let is_count =
                |next: &OsString| next.to_str().is_some_and(|n| n.parse::<i128>().is_ok());
            if let Some(count) = words.next_if(|next| takes_count && is_count(next)) {
                word.extend(["=".into(), count]);
            }
        } else if word == "-help" {
            word = "--help".into();
        }
        standard.push(word);
    }
    standard.extend(words);
    standard
}
