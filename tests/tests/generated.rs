//! The types that awkward schemas become.

use std::collections::HashMap;
use std::hash::Hash;

use avro_runtime::logical::{BigDecimal, Date, Decimal, Duration, Uuid};
use avro_runtime::{AvroSchema, Schema, from_slice, json, to_vec};
use avro_tests::crate_::r#type::self_::{self as words, Words};
use avro_tests::defaults::*;
use avro_tests::unions::{self, Closed, List, Negate, Probe, Term, TermOp, Tree};
use avro_tests::{all_schemas, assert_mentions, library, on_small_stack};

#[test]
fn defaults_of_every_type_hold() {
    let expected = Pot {
        nothing: (),
        fired: true,
        least: i32::MIN,
        odd: 9_007_199_254_740_993,
        whole: 3.0,
        pi: "3.14".parse().unwrap(),
        negative_zero: 0.0,
        low: f32::NEG_INFINITY,
        text: "say \"hi\"\né\u{202e}".into(),
        raw: vec![0, 0xff, b'1'],
        seal: Seal([0xfe, 0, b'A']),
        glaze: Glaze::Gloss,
        grid: vec![vec![1, 2], vec![]],
        by_name: HashMap::from([("k".into(), vec![vec![0xe9]])]),
        size: Size { width: 2, height: 8 },
        grams: Some(800),
        wide: Some(PotWide::Long(1 << 40)),
        price: "-1.50".parse().unwrap(),
        mass: "128.5".parse::<Decimal<9, 3>>().unwrap().try_into().unwrap(),
        day: Date::from_ymd(1969, 12, 31).unwrap(),
        id: Uuid::from(0x7d1c0a44_9e0b_4f6a_8b52_13c5e6f7a809),
        amount: BigDecimal::new(123, 2),
    };
    assert_eq!(Pot::default(), expected);
    assert!(Pot::default().negative_zero.is_sign_negative());
    assert!(Unknown::default().value.is_nan() && Unknown::default().maybe.unwrap().is_nan());
    assert_eq!(Zeros::default(), Zeros { count: 0, name: String::new(), note: None });
    assert_eq!(
        Chain::default(),
        Chain { id: 1, next: Some(Box::new(Chain { id: 1, next: None })) }
    );
    assert_eq!(Size::new(5), Size { width: 5, height: 8 });
    assert_eq!(Glaze::default(), Glaze::Raw);
}

#[test]
fn each_union_keeps_its_own_branch_indexes() {
    let probe = Probe {
        middle: Some(String::from("a").into()),
        second: None,
        gaps: vec![Some(1), None],
        gates: HashMap::from([("g".into(), Closed::new(3).into())]),
        pick: unions::ProbePick::ParkingSlot(unions::parking::Slot::new("b".into())),
        lone: unions::ProbeLone2::Double(0.0),
        spare: None,
    };
    let fields: [&[u8]; 7] = [
        &[4, 2, b'a'],
        &[2],
        &[4, 0, 2, 2, 0],
        &[2, 2, b'g', 2, 6, 0],
        &[2, 2, b'b'],
        &[0; 9],
        &[0],
    ];
    assert_eq!(to_vec(&probe).unwrap(), fields.concat());
    assert_eq!(from_slice::<Probe>(&fields.concat()).unwrap(), probe);
    assert_mentions(
        json::to_string(&probe).unwrap(),
        &[r#""gates":{"g":{"unions.Closed":{"gate":3}}}"#],
    );
}

#[test]
fn invented_names_give_way_to_the_schemas_own() {
    assert_eq!(unions::ProbeLone::Yes.as_str(), "YES");
    assert_eq!(to_vec(&unions::ProbePick::String(unions::String::new(1))).unwrap(), [4, 2]);
    assert_eq!(to_vec(&unions::ProbePick::String2(String::new())).unwrap(), [6, 0]);
}

#[test]
fn only_cycles_are_boxed() {
    let list = List { head: 1, tail: Some(Box::new(List { head: 2, tail: None })) };
    assert_eq!(to_vec(&list).unwrap(), [2, 2, 4, 0]);
    let tree = Tree { weight: 0.0, children: vec![Tree { weight: 0.0, children: vec![] }] };
    assert_eq!(from_slice::<Tree>(&to_vec(&tree).unwrap()).unwrap(), tree);
    let term = Term {
        op: TermOp::Negate(Box::new(Negate {
            of: Term { op: TermOp::Array(vec![Term::new(7.into())]) },
        })),
    };
    assert_eq!(to_vec(&term).unwrap(), [0, 2, 2, 4, 14, 0]);
    assert!(from_slice::<unions::Endless>(&[]).unwrap_err().is_over_limit());
}

#[test]
fn traits_are_derived_where_they_hold() {
    fn same_key<T: Eq + Hash + Clone>(value: T) -> bool {
        HashMap::from([(value.clone(), ())]).contains_key(&value)
    }
    fn copied<T: Copy>(value: T) -> [T; 2] {
        [value, value]
    }
    assert!(
        same_key(List::new(1, None)) && same_key(Term::new(1.into())) && same_key(Seal([1; 3]))
    );
    assert_eq!(copied(Size::new(1)), [Size::new(1); 2]);
    assert_eq!(copied(unions::ProbeLone2::Double(1.0))[1], 1.0.into());
}

#[test]
fn enums_have_their_symbols() {
    assert_eq!(words::Result::SYMBOLS, ["Ok", "Err", "self", "OFF_PEAK", "A_L_L", "_1"]);
    assert_eq!(words::Result::ALL.map(|symbol| symbol.to_string()), words::Result::SYMBOLS);
    assert_eq!("OFF_PEAK".parse::<words::Result>().unwrap(), words::Result::OffPeak);
    assert_mentions("off".parse::<Glaze>().unwrap_err(), &["\"off\"", "defaults.Glaze"]);
}

#[test]
fn avro_names_are_what_goes_on_the_wire() {
    let words: Words = from_slice(&[2, 4, 6, 8, 0, 4, b'x', 0, 0]).unwrap();
    assert_eq!((words.self_2, words.self_, words.r#gen, words.__), (1, 2, 3, 4));
    assert_eq!(
        (words.user_id, words.user_id_2),
        (words::Result::Self_, avro_tests::kit::std::option::Option {})
    );
    assert_mentions(
        json::to_string(&words).unwrap(),
        &[r#"{"self":1,"self_":2,"gen":3,"_":4,"#, r#""userId":{},"user_id":"self""#],
    );
}

#[test]
fn the_embedded_schema_is_the_source() {
    assert_eq!(*Words::schema(), Schema::parse(include_str!("../schemas/names.avsc")).unwrap());
    assert_mentions(
        Words::schema(),
        &[r#""owner":{"team":["a",1,null]}"#, r#""name":"Loose","namespace":"""#],
    );
    let set = avro_idl::Loader::new().load(["schemas", "../schemas"]).unwrap();
    assert_eq!(all_schemas().len(), set.definitions().iter().len());
    for (schema, definition) in all_schemas().into_iter().zip(set.definitions().iter()) {
        assert_eq!(
            schema.to_string(),
            set.named_schema(definition.name.full()).unwrap().to_string()
        );
        assert_eq!(Schema::parse(&schema.to_string()).unwrap(), *schema);
    }
}

#[test]
fn fixeds_convert_to_their_logical_types() {
    let mass = Mass::try_from(Decimal::from_unscaled(-1).unwrap()).unwrap();
    assert_eq!((mass.0, Decimal::from(mass).to_string()), ([0xff; 4], "-0.001".into()));
    assert!(Mass::try_from(Decimal::from_be_bytes(&[1; 5])).is_err());
    assert_eq!(Serial::from(Uuid::from(1)).0[15], 1);
    let lease = Duration { months: 1, days: 2, millis: 256 };
    assert_eq!(Lease::from(lease).0, [1, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0]);
    assert_eq!(Duration::from(Lease::from(lease)), lease);
}

#[test]
fn a_huge_fixed_stays_off_the_stack() {
    let bytes = vec![7; 1_000_000];
    assert_eq!(on_small_stack(|| to_vec(&from_slice::<Huge>(&bytes).unwrap()).unwrap()), bytes);
}

#[test]
fn a_view_borrows_and_converts() {
    let bytes = [&[4, 2, b'a', 0, 2, b'b', 0, 0, 2, 2, b'c'][..], &[0; 10]].concat();
    let view: unions::ProbeRef<'_> = from_slice(&bytes).unwrap();
    assert_eq!((view.middle, view.second), (Some(unions::ProbeMiddleRef::String("a")), Some("b")));
    assert_eq!(view.pick, unions::ProbePickRef::ParkingSlot(unions::parking::SlotRef { bay: "c" }));
    assert_eq!(view.second.unwrap().as_ptr(), bytes[5..].as_ptr());
    assert_eq!(to_vec(&view).unwrap(), bytes);
    assert_eq!(view.into_owned(), from_slice::<Probe>(&bytes).unwrap());
}

#[test]
fn large_fixeds_bloat_neither_unions_nor_frames() {
    assert!(size_of::<Pages>() < 100);
    let bytes = [[vec![0; 70_000], vec![0, 2]].concat().repeat(99), vec![0; 70_002]].concat();
    assert_eq!(on_small_stack(|| to_vec(&from_slice::<Pages>(&bytes).unwrap()).unwrap()), bytes);
}

#[test]
fn errors_are_std_errors() {
    let errors: [Box<dyn std::error::Error>; 2] =
        [library::Error::new(Some("closed".into())).into(), library::OnLoan::new(3).into()];
    assert_eq!(errors.map(|error| error.to_string()), ["Error: closed", "OnLoan { days: 3 }"]);
}
