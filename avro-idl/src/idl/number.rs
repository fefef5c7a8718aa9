//! Java's number literals, which the IDL takes in place of JSON's.

use crate::JsonValue;

pub(super) fn java_number(word: &str) -> Option<JsonValue> {
    let unsigned = word.trim_prefix(['+', '-']);
    let sign = if word.starts_with('-') { "-" } else { "" };
    if let Some(magnitude) = integer(unsigned) {
        let sign = if magnitude == 0 { "" } else { sign };
        return Some(JsonValue::Number(format!("{sign}{magnitude}")));
    }
    let magnitude = float(unsigned)?;
    // JSON has no spelling for the non-finite numbers, so Java writes them as strings.
    Some(match magnitude {
        f64::INFINITY => JsonValue::String(format!("{sign}Infinity")),
        _ if magnitude.is_nan() => JsonValue::String("NaN".into()),
        _ => JsonValue::Number(format!("{sign}{magnitude:?}")),
    })
}

fn integer(word: &str) -> Option<u64> {
    let word = word.trim_suffix(['l', 'L']);
    let (digits, radix) = match word.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&word[2..], 16),
        [b'0', ..] => (word, 8),
        _ => (word, 10),
    };
    u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))
}

fn float(word: &str) -> Option<f64> {
    let bare = word.trim_suffix(['f', 'F', 'd', 'D']);
    match word.as_bytes() {
        b"NaN" => Some(f64::NAN),
        b"Infinity" => Some(f64::INFINITY),
        [b'0', b'x' | b'X', ..] => hexf_parse::parse_hexf64(bare, false).ok(),
        // Digits alone are an integer that is too large, or a wrong octal one.
        _ if word.bytes().all(|byte| byte.is_ascii_digit()) => None,
        [b'0'..=b'9' | b'.', ..] => bare.parse().ok(),
        _ => None,
    }
}
