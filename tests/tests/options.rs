//! The options that shape generated code.

use avro_build::Config;
use avro_runtime::{AvroSchema, from_slice, to_vec};
use avro_tests::assert_mentions;
use serde_json::json;

#[allow(missing_docs)]
pub mod theirs {
    include!(concat!(env!("OUT_DIR"), "/theirs.rs"));
}
#[allow(missing_docs)]
pub mod ours {
    include!(concat!(env!("OUT_DIR"), "/options.rs"));
}
#[allow(missing_docs)]
pub mod every_type {
    include!(concat!(env!("OUT_DIR"), "/every_type.rs"));
}
#[allow(missing_docs)]
pub mod in_place {
    avro_runtime::compile!("options/shop.avdl");
}

use ours::shop::{Card, Order, OrderRef, Payment};

fn order() -> Order {
    let mut order = Order::new(uuid::Uuid::from_u128(7), Some("12.5".parse().unwrap()));
    order.paid_with = Some(Payment::Bytes(bytes::Bytes::from_static(b"cash")));
    order.tag = Some(theirs::lone::Tag([1; 40]));
    order
}

#[test]
fn other_types_change_neither_the_schema_nor_the_bytes() {
    let bytes = to_vec(&order()).unwrap();
    assert_eq!(Order::schema(), in_place::shop::Order::schema());
    let plain: in_place::shop::Order = from_slice(&bytes).unwrap();
    assert_eq!(
        plain,
        in_place::shop::Order {
            paid_with: plain.paid_with.clone(),
            tag: plain.tag,
            ..in_place::shop::Order::new(7.into(), Some("12.50".parse().unwrap()))
        }
    );
    assert_eq!(from_slice::<OrderRef<'_>>(&bytes).unwrap().into_owned(), order());
    assert_eq!(order().day, chrono::NaiveDate::from_ymd_opt(2024, 2, 29).unwrap());
    assert_eq!(order().price, theirs::common::money::Price::new(5));
    assert!(Card::new("1".into()) < Card::new("2".into()));
    assert!(ours::all_schemas().iter().all(|schema| schema.name().unwrap().starts_with("shop.")));
    assert!(
        every_type::all_schemas().iter().all(|schema| avro_tests::all_schemas().contains(schema))
    );
}

#[test]
fn serde_has_avros_names_and_defaults() {
    let json = serde_json::to_value(order()).unwrap();
    assert_eq!(
        (&json["state"], &json["paidWith"]),
        (&json!("PAID_UP"), &json!({"bytes": b"cash"}))
    );
    assert_eq!(serde_json::from_value::<Order>(json.clone()).unwrap(), order());
    let least: Order = serde_json::from_value(json!({"orderId": json["orderId"]})).unwrap();
    assert_eq!(least, Order::new(order().order_id, None));
    assert_eq!(serde_json::from_value::<Card>(json!({"pan": "4"})).unwrap().number, "4");
    assert!(serde_json::from_value::<Card>(json!({"number": "4", "pin": 1})).is_err());
}

#[test]
fn a_slip_in_an_option_is_an_error() {
    for (config, cause) in [
        (Config::new().derive("sho", "Ord"), "no type or namespace at `sho`"),
        (Config::new().derive("shop", "Ord)] fn x() {}"), "is not a path"),
        (Config::new().field_attribute("shop.Card.pin", "#[a]"), "no field at"),
        (Config::new().type_attribute(".", "non_exhaustive"), "is not an attribute"),
        (Config::new().union_name("shop.Order.total", "Total"), "no field with a union"),
        (Config::new().union_name("shop.Order.due", "Card"), "is taken"),
        (Config::new().logical_type("timestamp", "i64"), "not a logical type"),
    ] {
        assert_mentions(config.generate(["options"]).unwrap_err(), &[cause]);
    }
}
