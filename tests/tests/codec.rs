//! The binary encoding: exact bytes, bad bytes and limits.

use std::collections::HashMap;

use apache_avro::Schema;
use apache_avro::types::Value;
use apache_avro::writer::datum::GenericDatumWriter;
use avro_runtime::{AvroSchema, DecodeOwned, encode_into, from_slice, json, to_vec};
use avro_tests::unions::{List, Probe, Tree};
use avro_tests::{assert_mentions, on_small_stack};

fn theirs(schema: &Schema, value: Value) -> Vec<u8> {
    GenericDatumWriter::builder(schema).build().unwrap().write_value_to_vec(value).unwrap()
}

fn refusal<T: DecodeOwned>(bytes: &[u8]) -> avro_runtime::Error {
    from_slice::<T>(bytes).err().expect("the bytes were accepted")
}

/// Puts a value at every distance from both ends of the input, which decides how it is read.
#[derive(AvroSchema, Debug, PartialEq)]
struct Padded {
    before: Vec<u8>,
    long: i64,
    text: String,
    int: i32,
    after: Vec<u8>,
}

#[test]
fn numbers_at_every_boundary_match_apache_avro() {
    for power in (0..64).map(|bit| 1_i64 << bit) {
        for long in [power.wrapping_sub(1), power, power.wrapping_neg(), !power] {
            let (int, bytes) = (long as i32, theirs(&Schema::Long, Value::Long(long)));
            assert_eq!(to_vec(&long).unwrap(), bytes);
            assert_eq!(from_slice::<i64>(&bytes).unwrap(), long);
            assert_eq!(from_slice::<i32>(&bytes).ok(), i32::try_from(long).ok());
            assert_eq!(to_vec(&int).unwrap(), theirs(&Schema::Int, Value::Int(int)));
            for pad in 0..10 {
                let padded = Padded {
                    before: vec![0xff; 9 - pad],
                    long,
                    text: String::new(),
                    int,
                    after: vec![0xff; pad],
                };
                assert_eq!(from_slice::<Padded>(&to_vec(&padded).unwrap()).unwrap(), padded);
            }
        }
    }
}

#[test]
fn strings_of_every_length_are_checked_at_every_byte() {
    for length in (0..200).chain([8191, 8192]) {
        let text: String = (0..length).map(|index| char::from(b'a' + (index % 26) as u8)).collect();
        assert_eq!(to_vec(&text).unwrap(), theirs(&Schema::String, Value::String(text.clone())));
        for (before, after) in [(0, 0), (0, 20), (20, 0), (7, 7)] {
            let padded = Padded {
                before: vec![0xff; before],
                long: 0,
                text: text.clone(),
                int: -100,
                after: vec![0xff; after],
            };
            let bytes = to_vec(&padded).unwrap();
            assert_eq!(from_slice::<Padded>(&bytes).unwrap(), padded);
            let start = bytes.len() - after - 3 - length;
            for at in 0..length.min(200) {
                let mut damaged = bytes.clone();
                damaged[start + at] = 0x80;
                assert_eq!(
                    refusal::<Padded>(&damaged).to_string(),
                    format!("field text: a string is not UTF-8 at its byte {at}")
                );
            }
        }
    }
}

#[test]
fn bad_bytes_are_refused_with_their_cause() {
    let ten = |last: u8| [[0x80; 9].as_slice(), &[last]].concat();
    assert_mentions(refusal::<bool>(&[2]), &["boolean is 2"]);
    assert_mentions(refusal::<i32>(&[0x80, 0x80, 0x80, 0x80, 0x10]), &["does not fit in an int"]);
    assert_mentions(
        refusal::<i32>(&[0x80, 0x80, 0x80, 0x80, 0x80, 0]),
        &["does not fit in an int"],
    );
    assert_mentions(refusal::<i64>(&ten(2)), &["does not fit in a long"]);
    assert_mentions(refusal::<i64>(&[ten(0x80), vec![0]].concat()), &["does not fit in a long"]);
    assert_mentions(refusal::<String>(&[1, 0]), &["length is negative"]);
    assert_mentions(refusal::<String>(&[8, b'a']), &["length of 4", "1 bytes left"]);
    assert_mentions(refusal::<Option<i32>>(&[4]), &["union index 2", "2 branches"]);
    assert_mentions(refusal::<Option<i32>>(&[1]), &["union index -1"]);
    assert_mentions(refusal::<i32>(&[0, 0]), &["1 bytes are left over"]);
    assert_mentions(refusal::<Vec<i32>>(&[1, 4, 2, 0]), &["states 2 bytes and has 1"]);
    assert!((0..10).all(|length| refusal::<i64>(&ten(1)[..length]).is_truncated()));
    assert!(refusal::<f64>(&[0; 7]).is_truncated());
}

#[test]
fn errors_carry_the_field_path() {
    // middle: null; second: null; gaps: empty; gates: {"east": branch 0, with an endless int}
    let bytes = [2, 2, 0, 2, 8, b'e', b'a', b's', b't', 0, 0x80];
    assert_eq!(refusal::<Probe>(&bytes).field_path(), r#"gates["east"].gate"#);
    assert_eq!(refusal::<Probe>(&[2, 2, 4, 2, 6]).field_path(), "gaps[1]");
}

#[test]
fn collections_come_in_any_number_of_runs() {
    assert_eq!(from_slice::<Vec<i32>>(&[3, 4, 2, 4, 2, 6, 0]).unwrap(), [1, 2, 3]);
    let map: HashMap<String, i32> = from_slice(&[1, 6, 2, b'a', 2, 2, 2, b'b', 4, 0]).unwrap();
    assert_eq!(map, HashMap::from([("a".into(), 1), ("b".into(), 2)]));
    assert_eq!(from_slice::<Vec<()>>(&[100, 0]).unwrap().len(), 50);
}

#[test]
fn stated_counts_cost_nothing_until_the_bytes_are_there() {
    let count = |count: i64| [to_vec(&count).unwrap(), vec![0]].concat();
    assert!(refusal::<Vec<i64>>(&count(2_000_000_000)).is_over_limit());
    assert!(refusal::<Vec<i64>>(&count(9_000_000)).is_truncated());
    assert!(refusal::<Vec<()>>(&count(10_000_001)).is_over_limit());
    assert!(refusal::<Vec<()>>(&[to_vec(&i64::MIN).unwrap(), vec![0, 0]].concat()).is_over_limit());
}

fn linked_list(length: usize) -> Vec<u8> {
    [[0, 2].repeat(length - 1), vec![0, 0]].concat()
}

#[test]
fn nesting_is_limited_on_a_small_stack() {
    on_small_stack(|| {
        let list: List = from_slice(&linked_list(256)).unwrap();
        assert_eq!(to_vec(&list).unwrap(), linked_list(256));
        assert_eq!(json::to_string(&list).unwrap().matches("head").count(), 256);
        assert!(refusal::<List>(&linked_list(257)).is_over_limit());
        assert!(refusal::<List>(&linked_list(1_000_000)).to_string().len() < 200);
        assert!(refusal::<Tree>(&[0, 0, 0, 0, 2].repeat(100_000)).is_over_limit());

        let mut buffer = vec![7];
        let too_long = List::new(0, Some(Box::new(list)));
        assert!(encode_into(&too_long, &mut buffer).unwrap_err().is_over_limit());
        assert_eq!(buffer, [7]);
    });
}

#[test]
fn large_frames_are_refused_before_the_stack_ends() {
    #[derive(AvroSchema)]
    struct Page([u8; 4096]);
    #[derive(AvroSchema)]
    struct Book {
        rest: Option<Box<Book>>,
        page: Page,
    }
    assert!(on_small_stack(|| refusal::<Book>(&[2; 1000])).is_over_limit());
}

#[test]
fn json_spells_numbers_as_java_does() {
    let numbers = vec![1.0, 0.001, 1e7, -1.25e-5, -0.0, f64::NAN, f64::NEG_INFINITY];
    assert_eq!(
        json::to_string(&numbers).unwrap(),
        r#"[1.0,0.001,1.0E7,-1.25E-5,-0.0,"NaN","-Infinity"]"#
    );
    let floats = vec![0.1_f32, 0.001, 1e-4, -16_777_216.0];
    assert_eq!(json::to_string(&floats).unwrap(), "[0.1,0.001,1.0E-4,-1.6777216E7]");
    let infinities = json::from_str::<Vec<f32>>(r#"["INF", "-INF"]"#).unwrap();
    assert_eq!(infinities, [f32::INFINITY, f32::NEG_INFINITY]);
    assert_eq!(json::to_string(&vec![0_u8, 0x1f, b'"', 0xff]).unwrap(), r#""\u0000\u001F\"ÿ""#);
}

#[test]
fn long_arrays_of_numbers_are_apache_avros() {
    fn check<T>(numbers: Vec<T>, wrap: fn(T) -> Value)
    where
        T: avro_runtime::Encode + DecodeOwned + Copy + PartialEq + std::fmt::Debug,
    {
        let schema = Schema::parse_str(&<Vec<T>>::schema().to_string()).unwrap();
        let bytes = theirs(&schema, Value::Array(numbers.iter().copied().map(wrap).collect()));
        assert_eq!(to_vec(&numbers).unwrap(), bytes);
        assert_eq!(from_slice::<Vec<T>>(&bytes).unwrap(), numbers);
        let value = avro_runtime::Value::decode(&bytes, <Vec<T>>::schema()).unwrap();
        assert_eq!(value.encode(<Vec<T>>::schema()).unwrap(), bytes);
        let mut writer = avro_runtime::container::Writer::<Vec<T>>::new(Vec::new()).unwrap();
        writer.write_encoded(&bytes).unwrap();
        assert!(writer.write_encoded(&bytes[..bytes.len() - 1]).is_err());
        let last = format!("[{}]", numbers.len() - 1);
        assert_eq!(refusal::<Vec<T>>(&bytes[..bytes.len() - 2]).field_path(), last);
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for length in [1, 15, 16, 17, 100, 1000] {
        check((0..length).map(|_| rng.i32(..) >> rng.u32(..32)).collect(), Value::Int);
        check((0..length).map(|_| rng.i64(..) >> rng.u32(..64)).collect(), Value::Long);
        check((0..length).map(|_| rng.i64(..) >> rng.u32(9..64)).collect(), Value::Long);
        check((0..length).map(|_| rng.f32()).collect(), Value::Float);
        check((0..length).map(|_| rng.f64()).collect(), Value::Double);
    }
    let mut longs = vec![1_i64; 200];
    longs[77] = 1 << 31;
    assert_eq!(refusal::<Vec<i32>>(&to_vec(&longs).unwrap()).field_path(), "[77]");
}

#[test]
fn a_set_refuses_to_drop_an_item() {
    let bytes = to_vec(&vec![1, 2, 1]).unwrap();
    assert!(refusal::<std::collections::BTreeSet<i32>>(&bytes).is_mismatch());
    assert_eq!(from_slice::<std::collections::VecDeque<i32>>(&bytes).unwrap(), [1, 2, 1]);
}
