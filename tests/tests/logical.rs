//! Logical types hold every wire value, and convert without loss.

use std::time::{Duration, SystemTime};

use avro_runtime::logical::*;
use avro_runtime::{from_slice, to_vec};
use avro_tests::assert_mentions;

#[test]
fn dates_follow_the_gregorian_calendar() {
    let (mut year, mut month, mut day) = (1600, 1, 1);
    for days in -135_140..200_000 {
        assert_eq!(Date(days).ymd(), (year, month, day));
        assert_eq!(Date::from_ymd(year, month, day).unwrap(), Date(days));
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let length = [31, 28 + u8::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
            [month as usize - 1];
        (year, month, day) = match (month, day == length) {
            (12, true) => (year + 1, 1, 1),
            (_, true) => (year, month + 1, 1),
            _ => (year, month, day + 1),
        };
    }
    assert!(
        [(1900, 2, 29), (2024, 13, 1), (2024, 0, 1), (2024, 1, 0), (i32::MAX, 1, 1)]
            .iter()
            .all(|&(y, m, d)| Date::from_ymd(y, m, d).is_err())
    );
}

#[test]
fn the_limits_of_each_base_type_display() {
    assert_eq!(
        [Date(i32::MAX), Date(i32::MIN)].map(|date| date.to_string()),
        ["+5881580-07-11", "-5877641-06-23"]
    );
    assert_eq!(TimestampMillis(i64::MAX).to_string(), "+292278994-08-17T07:12:55.807Z");
    assert_eq!(TimestampNanos(i64::MIN).to_string(), "1677-09-21T00:12:43.145224192Z");
    assert_eq!(LocalTimestampMicros(-1).to_string(), "1969-12-31T23:59:59.999999");
    assert_eq!(TimeMillis(86_399_999).to_string(), "23:59:59.999");
}

#[test]
fn times_convert_to_the_standard_librarys() {
    let before = SystemTime::UNIX_EPOCH - Duration::from_micros(1500);
    assert_eq!(TimestampMillis::try_from(before).unwrap(), TimestampMillis(-2));
    assert_eq!(SystemTime::try_from(TimestampMicros(-1500)).unwrap(), before);
    assert!(
        TimestampNanos::try_from(SystemTime::UNIX_EPOCH + Duration::from_secs(10_000_000_000))
            .is_err()
    );
    assert_eq!(Duration::try_from(TimeMicros(1_000_001)).unwrap(), Duration::new(1, 1000));
    assert!(
        TimeMillis::try_from(Duration::from_secs(86_400)).is_err()
            && Duration::try_from(TimeMillis(-1)).is_err()
    );
}

#[test]
fn decimals_match_apache_avros_big_integers() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let digits: String = (0..rng.usize(1..60)).map(|_| rng.digit(10)).collect();
        let theirs: apache_avro::BigDecimal =
            format!("{}{digits}e-4", ["", "-"][rng.usize(..2)]).parse().unwrap();
        let ours: Decimal<60, 4> = theirs.to_string().parse().unwrap();
        assert_eq!(ours.as_be_bytes(), theirs.as_bigint_and_scale().0.to_signed_bytes_be());
        assert_eq!(ours.to_string().parse::<apache_avro::BigDecimal>().unwrap(), theirs);
        assert_eq!(ours.cmp(&Decimal::default()), theirs.cmp(&0.into()));
    }
}

#[test]
fn decimals_never_round() {
    let parse = |text: &str| text.parse::<Decimal<5, 2>>().map(|decimal| decimal.to_string());
    assert_eq!(
        ["999.99", "-.5", "+1.2300", "1e2", "0e99999999999"].map(|text| parse(text).unwrap()),
        ["999.99", "-0.50", "1.23", "100.00", "0.00"]
    );
    assert_mentions(parse("1.234").unwrap_err(), &["more than 2 digits after the point"]);
    assert_mentions(parse("1000").unwrap_err(), &["does not fit in decimal(5, 2)"]);
    assert!(
        ["", ".", "1,5", "1e", "--1", "1e9223372036854775807"]
            .iter()
            .all(|text| parse(text).is_err())
    );
    assert!(Decimal::<2, 0>::from_unscaled(100).is_err());
    assert_eq!(BigDecimal::new(5, i32::MIN).to_string(), "5E2147483648");
}

#[test]
fn padding_and_letter_case_survive_but_do_not_count() {
    let padded: Decimal<5, 2> = from_slice(&[6, 0xff, 0xff, 0x6a]).unwrap();
    assert_eq!(
        (to_vec(&padded).unwrap(), padded),
        (vec![6, 0xff, 0xff, 0x6a], "-1.5".parse().unwrap())
    );
    let text = "C2A7E5D0-31F4-4B88-A6C9-5d0e9f1b2c34";
    let id: Uuid = from_slice(&to_vec(text).unwrap()).unwrap();
    assert_eq!((id.as_str(), id), (text, text.to_lowercase().parse().unwrap()));
    assert_eq!(u128::from(id), apache_avro::Uuid::parse_str(text).unwrap().as_u128());
    assert_mentions(from_slice::<Uuid>(&[2, b'x']).unwrap_err(), &["\"x\" is not a UUID"]);
}
