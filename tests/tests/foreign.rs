//! Other crates' types convert exactly or not at all, except that a time is cut to its unit.

use std::fmt::Debug;
use std::str::FromStr;
use std::time::{Duration, SystemTime};

use avro_runtime::adapter::Convert;
use avro_runtime::logical::*;
use avro_tests::assert_mentions;

fn parse<T: FromStr<Err: Debug>>(text: &str) -> T {
    text.parse().unwrap()
}

/// Each library's own parser says what the text means.
#[track_caller]
fn agree<T, W>(text: &str)
where
    T: Convert<W> + FromStr<Err: Debug> + PartialEq + Debug,
    W: FromStr<Err: Debug> + PartialEq + Debug,
{
    assert_eq!(parse::<T>(text).to_avro().unwrap(), parse::<W>(text));
    assert_eq!(T::from_avro(parse(text)).unwrap(), parse(text));
}

#[track_caller]
fn refused<T: Convert<W> + FromStr<Err: Debug>, W: Debug>(text: &str, cause: &str) {
    assert_mentions(parse::<T>(text).to_avro().unwrap_err(), &[cause]);
}

type Utc = chrono::DateTime<chrono::Utc>;

#[test]
fn times_agree_on_both_sides_of_1970() {
    for (day, time) in [("1969-12-31", "23:59:59.999"), ("2024-02-29", "00:00:00.001")] {
        let local = format!("{day}T{time}");
        agree::<chrono::NaiveDate, Date>(day);
        agree::<jiff::civil::Date, Date>(day);
        agree::<chrono::NaiveTime, TimeMillis>(time);
        agree::<jiff::civil::Time, TimeMicros>(time);
        agree::<chrono::NaiveDateTime, LocalTimestampNanos>(&local);
        agree::<jiff::civil::DateTime, LocalTimestampMillis>(&local);
        agree::<Utc, TimestampMicros>(&format!("{local}Z"));
        agree::<jiff::Timestamp, TimestampMillis>(&format!("{local}Z"));
    }
    let before = SystemTime::UNIX_EPOCH - Duration::from_millis(1500);
    assert_eq!(Convert::<TimestampMillis>::to_avro(&before).unwrap(), TimestampMillis(-1500));
    assert_eq!(SystemTime::from_avro(TimestampMillis(-1500)).unwrap(), before);
}

#[test]
fn a_time_that_does_not_fit_is_an_error() {
    refused::<jiff::Timestamp, TimestampNanos>("3000-01-01T00:00:00Z", "outside the range");
    refused::<chrono::NaiveTime, TimeMillis>("23:59:60", "outside the range");
    for extreme in [i64::MIN, i64::MAX] {
        assert!(Utc::from_avro(TimestampMillis(extreme)).is_err());
        assert!(jiff::Timestamp::from_avro(TimestampMicros(extreme)).is_err());
        assert!(jiff::civil::DateTime::from_avro(LocalTimestampMillis(extreme)).is_err());
    }
    for outside in [-1, 86_400_000] {
        assert!(chrono::NaiveTime::from_avro(TimeMillis(outside)).is_err());
        assert!(jiff::civil::Time::from_avro(TimeMillis(outside)).is_err());
    }
    assert!(chrono::NaiveDate::from_avro(Date(i32::MAX)).is_err());
    assert!(jiff::civil::Date::from_avro(Date(i32::MIN)).is_err());
}

#[test]
fn decimals_are_never_rounded() {
    for text in ["0", "-12.5", "9999999.99", "1.2000"] {
        agree::<rust_decimal::Decimal, Decimal<9, 2>>(text);
        agree::<rust_decimal::Decimal, Decimal<60, 40>>(text);
        agree::<bigdecimal::BigDecimal, Decimal<9, 2>>(text);
        agree::<bigdecimal::BigDecimal, BigDecimal>(text);
    }
    for (text, cause) in
        [("0.001", "more than 2 digits after"), ("10000000", "does not fit in decimal(9, 2)")]
    {
        refused::<rust_decimal::Decimal, Decimal<9, 2>>(text, cause);
        refused::<bigdecimal::BigDecimal, Decimal<9, 2>>(text, cause);
    }
    refused::<bigdecimal::BigDecimal, Decimal<9, 2>>("1e999999999", "1e999999999");
    assert_mentions(
        Convert::<Decimal<2, 0>>::to_avro(&vec![100_u8]).unwrap_err(),
        &["100 does not fit"],
    );
    let wide: Decimal<40, 2> = parse("1234567890123456789012345678901.25");
    assert_mentions(rust_decimal::Decimal::from_avro(wide).unwrap_err(), &["more digits"]);
    agree::<uuid::Uuid, Uuid>("7d1c0a44-0000-4000-8000-00000000beef");
}

#[test]
fn the_bridge_makes_an_error_a_record_and_changes_nothing_else() {
    let fields = r#"[{"name":"a","type":{"type":"map","values":"string"},"default":{"type":"error","name":"x"}}]"#;
    let json = |kind| format!(r#"{{"type":"{kind}","name":"E","fields":{fields}}}"#);
    let ours: avro_runtime::Schema = json("error").parse().unwrap();
    let [bridged, expected] =
        [(&ours).try_into().unwrap(), apache_avro::Schema::parse_str(&json("record")).unwrap()];
    assert_eq!(serde_json::to_value(bridged).unwrap(), serde_json::to_value(expected).unwrap());
}

#[test]
fn a_time_is_cut_down_to_the_unit() {
    fn cut<T: Convert<W> + FromStr<Err: Debug>, W: ToString>(text: &str) -> String {
        parse::<T>(text).to_avro().unwrap().to_string()
    }
    for day in ["1969-12-31", "2026-03-04"] {
        let [fine, millis] = ["59.999999999Z", "59.999Z"].map(|end| format!("{day}T23:59:{end}"));
        assert_eq!(cut::<Utc, TimestampMillis>(&fine), millis);
        assert_eq!(cut::<jiff::Timestamp, TimestampMillis>(&fine), millis);
    }
    assert_eq!(cut::<chrono::NaiveTime, TimeMicros>("23:59:59.9999999"), "23:59:59.999999");
    let before = SystemTime::UNIX_EPOCH - Duration::from_nanos(1);
    assert_eq!(Convert::<TimestampMillis>::to_avro(&before).unwrap(), TimestampMillis(-1));
}

#[test]
fn each_stated_range_is_what_the_type_takes() {
    #[track_caller]
    fn check<T: Convert<W>, W>(wire: fn(i64) -> W) {
        for (edge, outward) in [(*T::RANGE.start(), -1), (*T::RANGE.end(), 1)] {
            assert!(T::from_avro(wire(edge)).is_ok(), "{edge}");
            assert!(edge.checked_add(outward).is_none_or(|it| T::from_avro(wire(it)).is_err()));
        }
    }
    check::<Utc, _>(TimestampMillis);
    check::<Utc, _>(TimestampNanos);
    check::<chrono::NaiveDateTime, _>(LocalTimestampMicros);
    check::<chrono::NaiveTime, _>(TimeMicros);
    check::<chrono::NaiveDate, _>(|days| Date(days as i32));
    check::<jiff::Timestamp, _>(TimestampMillis);
    check::<jiff::civil::DateTime, _>(LocalTimestampMicros);
    check::<jiff::civil::Time, _>(TimeMicros);
    check::<jiff::civil::Date, _>(|days| Date(days as i32));
    check::<SystemTime, _>(TimestampMillis);
}

#[test]
fn the_build_knows_which_decimal_defaults_fit() {
    use avro_runtime::__private::{Literal, holds};
    type Wide = Decimal<80, 40>;
    let most = "79228162514264337593543950335";
    let texts = ["0", "1", "-1.28", "0.0000000000000000000000000001", most];
    let beyond = ["0.00000000000000000000000000001", "79228162514264337593543950336"];
    for (text, fits) in texts.map(|it| (it, true)).into_iter().chain(beyond.map(|it| (it, false))) {
        for text in [text.to_owned(), format!("-{}", text.trim_prefix('-'))] {
            let number: Wide = parse(&text);
            let bytes: String = number.as_be_bytes().iter().copied().map(char::from).collect();
            let default = Literal::Text(bytes.leak(), Some(number.as_be_bytes().len()));
            assert_eq!(holds::<Wide, rust_decimal::Decimal>(&default), fits, "{text}");
            assert_eq!(rust_decimal::Decimal::from_avro(number).is_ok(), fits, "{text}");
        }
    }
}
