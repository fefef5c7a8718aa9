//! The derive on hand-written types.

use std::collections::HashMap;

use avro_runtime::adapter::{Map, NullAt};
use avro_runtime::{AvroSchema, from_slice, to_vec};

/// One click.
#[derive(AvroSchema, Debug, PartialEq)]
#[avro(namespace = "com.example")]
struct Click {
    /// Unique.
    id: i64,
    #[avro(rename = "pageUrl")]
    page: String,
    referrer: Option<String>,
    r#type: Button,
}

#[derive(AvroSchema, Debug, PartialEq)]
#[avro(name = "ui.Key", symbols)]
enum Button {
    Left = 5,
    #[avro(rename = "RIGHT")]
    Right = 1,
}

#[test]
fn a_struct_is_a_record() {
    let expected = concat!(
        r#"{"type":"record","name":"Click","namespace":"com.example","doc":"One click.","fields":["#,
        r#"{"name":"id","type":"long","doc":"Unique."},{"name":"pageUrl","type":"string"},"#,
        r#"{"name":"referrer","type":["null","string"],"default":null},"#,
        r#"{"name":"type","type":{"type":"enum","name":"Key","namespace":"ui","symbols":["Left","RIGHT"]}}]}"#,
    );
    assert_eq!(Click::schema().to_string(), expected);
    let click =
        Click { id: -1, page: "/".into(), referrer: Some("a".into()), r#type: Button::Right };
    assert_eq!(to_vec(&click).unwrap(), [1, 2, b'/', 2, 2, b'a', 2]);
    assert_eq!(from_slice::<Click>(&[1, 2, b'/', 2, 2, b'a', 2]).unwrap(), click);
    assert_eq!(Button::ALL.map(|button| button.as_str()), ["Left", "RIGHT"]);
}

#[derive(AvroSchema, Debug, PartialEq)]
struct Marker;

#[derive(AvroSchema, Debug, PartialEq)]
struct Tag([u8; 2]);

#[derive(AvroSchema, Debug, PartialEq)]
enum Cell {
    Number(f32),
    Marker(Marker),
    Tag(Tag),
    #[avro(with = Map<NullAt<1>>)]
    Table(HashMap<String, Option<bool>>),
}

#[test]
fn an_enum_with_data_is_a_union_that_an_option_joins() {
    let branches = concat!(
        r#""float",{"name":"Marker","type":"record","fields":[]},{"name":"Tag","type":"fixed","size":2},"#,
        r#"{"type":"map","values":["boolean","null"]}"#,
    );
    assert_eq!(Cell::schema().canonical_form(), format!("[{branches}]"));
    assert_eq!(<Option<Box<Cell>>>::schema().canonical_form(), format!(r#"["null",{branches}]"#));
    assert_eq!(to_vec(&Cell::Tag(Tag([8, 9]))).unwrap(), [4, 8, 9]);
    assert_eq!(to_vec(&Some(Box::new(Cell::Marker(Marker)))).unwrap(), [4]);
    assert_eq!(
        from_slice::<Option<Box<Cell>>>(&[6, 8, 9]).unwrap(),
        Some(Box::new(Cell::Tag(Tag([8, 9]))))
    );
}

#[test]
fn a_struct_can_borrow_from_its_input() {
    #[derive(AvroSchema, Debug, PartialEq)]
    struct Line<'a, 'b> {
        words: Vec<&'a str>,
        raw: &'b [u8],
    }
    let bytes = [2, 2, b'a', 0, 2, 7];
    let line: Line<'_, '_> = from_slice(&bytes).unwrap();
    assert_eq!(line, Line { words: vec!["a"], raw: &[7] });
    assert_eq!(line.raw.as_ptr(), bytes[5..].as_ptr());
}

#[test]
fn instances_of_a_generic_type_have_schemas_of_their_own() {
    assert_eq!(<Vec<i32>>::schema().to_string(), r#"{"type":"array","items":"int"}"#);
    assert_eq!(<Vec<i64>>::schema().to_string(), r#"{"type":"array","items":"long"}"#);
    assert_eq!(<Vec<u8>>::schema().to_string(), r#""bytes""#);
}

#[test]
#[should_panic(expected = "`Marker` has two different definitions")]
fn two_types_cannot_share_a_name() {
    #[derive(AvroSchema)]
    #[avro(name = "Marker")]
    struct Other {
        first: Marker,
    }
    Other::schema();
}

/// Past 128 fields the derive writes other code, which is quicker to compile.
#[test]
fn a_very_wide_record_is_read_whole_and_names_a_bad_field() {
    macro_rules! wide {
        ($($name:ident)*) => {
            #[derive(AvroSchema, Debug, Default, PartialEq)]
            struct Wide {
                $($name: String,)*
            }
            let record = Wide { $($name: stringify!($name).into()),* };
            let mut bytes = concat!($("\x04", stringify!($name)),*).as_bytes().to_vec();
            assert_eq!(from_slice::<Wide>(&bytes).unwrap(), record);
            let mut place = Wide::default();
            avro_runtime::decode_into(&bytes, &mut place).unwrap();
            assert_eq!(place, record);
            bytes[3 * 46 + 1] = 0xff;
            assert_eq!(from_slice::<Wide>(&bytes).unwrap_err().field_path(), "ga");
        };
    }
    wide! {
        ba bb bc bd be bf bg bh bi bj bk bl bm bn bo bp bq br bs bt bu bv bw
        ca cb cc cd ce cf cg ch ci cj ck cl cm cn co cp cq cr cs ct cu cv cw
        ga gb gc gd ge gf gg gh gi gj gk gl gm gn go gp gq gr gs gt gu gv gw
        ha hb hc hd he hf hg hh hi hj hk hl hm hn ho hp hq hr hs ht hu hv hw
        ja jb jc jd je jf jg jh ji jj jk jl jm jn jo jp jq jr js jt ju jv jw
        ka kb kc kd ke kf kg kh ki kj kk kl km kn ko kp kq kr ks kt ku kv kw
    }
}
