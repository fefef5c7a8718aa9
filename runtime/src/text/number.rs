//! Numbers in text.

use std::fmt::LowerExp;

use fast_float2::FastFloat;

use crate::logical::Decimal;
use crate::schema::Node;
use crate::{Encode, Encoder, Error, Result};

/// Java writes the first three, and reads all five.
pub(crate) fn is_non_finite(text: &str) -> bool {
    matches!(text, "NaN" | "Infinity" | "-Infinity" | "INF" | "-INF")
}

pub(super) fn out_of_range() -> Error {
    Error::invalid("it is out of range")
}

/// False for most fractions, which spares parsing them.
#[inline]
pub(super) fn may_be_whole(text: &str) -> bool {
    text.ends_with(['0', '.']) || !text.contains('.') || text.contains(['e', 'E'])
}

/// A whole number, which may also be spelled `12.0` or `1e3`.
#[inline]
pub(crate) fn whole(text: &str) -> Option<i128> {
    let starts_as_number = text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c));
    (starts_as_number && may_be_whole(text)).then_some(())?;
    text.parse().ok().or_else(|| text.parse::<Decimal<38, 0>>().ok()?.unscaled())
}

/// Writes an int or a long, and says whether the number is in its range.
#[inline]
pub(crate) fn integer(node: &Node, number: i128, out: &mut Encoder<'_>) -> bool {
    match (node, i32::try_from(number), i64::try_from(number)) {
        (Node::Int, Ok(int), _) => out.output.int(int),
        (Node::Long, _, Ok(long)) => out.output.long(long),
        _ => return false,
    }
    true
}

/// A spreadsheet saves 4006381333931 as `4.00638E+12`. The zeros that this stands for are made up,
/// so no exact type may take them.
#[inline]
pub(super) fn refuse_cut(text: &str, is_json: bool) -> Result<()> {
    // No exponent that a spreadsheet writes is longer.
    match text.as_bytes() {
        [.., b'+', _] | [.., b'+', _, _] | [.., b'+', _, _, _] => refuse_cut_closely(text, is_json),
        _ => Ok(()),
    }
}

#[cold]
fn refuse_cut_closely(text: &str, is_json: bool) -> Result<()> {
    let Some((mantissa, exponent)) = text.split_once("E+").or_else(|| text.split_once("e+")) else {
        return Ok(());
    };
    let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
    // Spreadsheets write a capital and two digits. Other programs keep their spelling from 12 digits up.
    // JSON comes from programs, which write exact numbers such as 1e+16, so it takes the very spelling.
    let is_a_spreadsheets = |power| match (is_json, text.contains('E') && exponent.len() > 1) {
        (true, is_spelled_so) => is_spelled_so && (1..=5).contains(&places),
        (false, is_spelled_so) => is_spelled_so || power > 10,
    };
    match exponent.parse::<usize>() {
        Ok(power) if power > places && is_a_spreadsheets(power) => Err(Error::invalid(
            "a spreadsheet has cut off its last digits; save the column as text, or with all its digits",
        )),
        _ => Ok(()),
    }
}

/// Writes a float or a double, unless it `must_be_exact` and would lose a digit.
#[inline]
pub(crate) fn float(
    node: &Node,
    text: &str,
    must_be_exact: bool,
    out: &mut Encoder<'_>,
) -> Result<bool> {
    fn write<F>(
        text: &str,
        sure_digits: usize,
        must_be_exact: bool,
        out: &mut Encoder<'_>,
    ) -> Result<bool>
    where
        F: FastFloat + Encode + zmij::Float + LowerExp + Into<f64>,
    {
        let Ok(number) = fast_float2::parse::<F, _>(text) else { return Ok(false) };
        let wide: f64 = number.into();
        if wide.is_infinite() && text.contains(|c: char| c.is_ascii_digit()) {
            return Err(out_of_range());
        }
        let is_sure =
            || !wide.is_finite() || (text.len() <= sure_digits && !text.contains(['e', 'E']));
        if must_be_exact && !is_sure() && !has_digits_of(number, text) {
            return Ok(false);
        }
        number.encode(out).map(|()| true)
    }
    match node {
        Node::Float => write::<f32>(text, f32::DIGITS as usize, must_be_exact, out),
        _ => write::<f64>(text, f64::DIGITS as usize, must_be_exact, out),
    }
}

/// Whether `text` is the shortest spelling of `number`, or is `number` rounded to as many digits.
fn has_digits_of(number: impl zmij::Float + LowerExp, text: &str) -> bool {
    fn digits(text: &str) -> impl Iterator<Item = u8> + Clone {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.trim_matches(['+', '-', '0', '.']).bytes().filter(|&byte| byte != b'.')
    }
    let is_spelled = |ours: &str| digits(ours).eq(digits(text));
    is_spelled(zmij::Buffer::new().format_finite(number))
        || matches!(digits(text).count(), count @ 1..=17 if is_spelled(&format!("{number:.*e}", count - 1)))
}
