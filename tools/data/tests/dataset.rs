//! Datasets: their folders, their schemas, and changes that are cut short.

use std::fs;
use std::path::Path;

use avro_data::dataset::{
    Avro, By, Dataset, Partition, Partitioner, RawBytes, Serializer, Structure,
};
use avro_runtime::container::{ReadOptions, WriteOptions};
use avro_runtime::logical::TimestampMillis;
use avro_runtime::value::Record;
use avro_runtime::{AvroSchema, Limits, Result, Schema, Value};

#[derive(AvroSchema, Clone, Debug, PartialEq)]
struct Visit {
    id: i32,
    city: Option<String>,
    at: TimestampMillis,
}

fn visit(id: i32, city: &str) -> Visit {
    Visit { id, city: Some(city.into()), at: TimestampMillis(0) }
}

fn visits(root: &Path) -> Dataset<Avro<Visit>> {
    Structure::of::<Visit>().partition_by([By::field("city")]).create(root).unwrap()
}

fn add<S: Serializer>(dataset: &Dataset<S>, records: impl IntoIterator<Item = S::Record>) {
    let mut append = dataset.append().unwrap();
    records.into_iter().for_each(|record| append.write(&record).unwrap());
    append.commit().unwrap();
}

fn read<S: Serializer>(dataset: &Dataset<S>, part: &Partition) -> Vec<S::Record> {
    dataset.read(part).unwrap().collect::<Result<_>>().unwrap()
}

fn ids(root: &Path) -> Vec<i32> {
    let mut ids: Vec<_> =
        read(&visits(root), &Partition::new()).iter().map(|visit| visit.id).collect();
    ids.sort_unstable();
    ids
}

fn folders<S: Serializer>(dataset: &Dataset<S>) -> Vec<String> {
    let files = dataset.files(&Partition::new()).unwrap();
    files.iter().map(|file| file.path().rsplit_once('/').unwrap().0.into()).collect()
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T>, cause: &str) {
    let error = outcome.map(drop).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn values_become_folders_as_in_hive() {
    let root = tempfile::tempdir().unwrap();
    let structure = Structure::of::<Visit>().partition_by([By::day("at"), By::field("city")]);
    let dataset = structure.prefix("v-").create(&root).unwrap();
    let cities = ["../../x", "a=b%2F:\n", "Tromsø 1", "__HIVE_DEFAULT_PARTITION__"];
    add(&dataset, cities.map(|city| visit(0, city)));
    add(&dataset, [Visit { id: 1, city: None, at: TimestampMillis(-1) }]);
    assert_eq!(
        folders(&dataset),
        [
            "at_day=1969-12-31/city=__HIVE_DEFAULT_PARTITION__",
            "at_day=1970-01-01/city=..%2F..%2Fx",
            "at_day=1970-01-01/city=Tromsø 1",
            "at_day=1970-01-01/city=%5F_HIVE_DEFAULT_PARTITION__",
            "at_day=1970-01-01/city=a%3Db%252F%3A%0A",
        ]
    );
    // A file that is not selected is not touched.
    fs::write(root.path().join(&folders(&dataset)[0]).join("torn.avro"), "Obj").unwrap();
    for city in cities {
        let part = Partition::new().with("city", city);
        assert_eq!(read(&dataset, &part), [visit(0, city)]);
        let files = dataset.files(&part).unwrap();
        assert!(files[0].path().contains("/v-"));
        assert_eq!(apache_avro::Reader::new(files[0].open().unwrap()).unwrap().count(), 1);
    }
    assert_refused(dataset.files(&Partition::new().with("town", "x")), "at_day, city");
    assert_refused(dataset.append().unwrap().write(&visit(0, &"x".repeat(300))), "255 bytes");
}

#[derive(AvroSchema, Debug, PartialEq)]
enum Unit {
    Person(Person),
    Friendship(Friendship),
}

#[derive(AvroSchema, Debug, PartialEq)]
struct Person {
    id: i64,
    property: Property,
}

#[derive(AvroSchema, Debug, PartialEq)]
struct Friendship {
    ids: Vec<i64>,
}

#[derive(AvroSchema, Debug, PartialEq)]
enum Property {
    Age(i32),
    Name(String),
}

#[test]
fn a_graphs_properties_map_to_folders() {
    let root = tempfile::tempdir().unwrap();
    let structure = Structure::of::<Unit>().partition_by([By::branch(""), By::branch("property")]);
    let dataset = structure.create(&root).unwrap();
    let person = |property| Unit::Person(Person { id: 1, property });
    let units = || {
        [
            Unit::Friendship(Friendship { ids: vec![1, 2] }),
            person(Property::Age(3)),
            person(Property::Name("Ada".into())),
        ]
    };
    add(&dataset, units());
    let properties = dataset.structure().properties().unwrap();
    let paths: Vec<_> = properties.iter().map(|(path, _)| path).collect();
    assert_eq!(paths, ["Friendship", "Person.int", "Person.string"]);
    assert_eq!(properties[1].1.to_string(), "type=Person/property_type=int");
    for ((_, partition), unit) in properties.iter().zip(units()) {
        assert_eq!(read(&dataset, partition), [unit]);
    }
}

struct Decimal;

impl Serializer for Decimal {
    type Record = u32;

    fn name(&self) -> &str {
        "decimal"
    }

    fn serialize(&self, record: &u32, out: &mut Vec<u8>) -> Result<()> {
        out.extend(record.to_string().bytes());
        Ok(())
    }

    fn deserialize(&self, bytes: &[u8]) -> Result<u32> {
        String::from_utf8_lossy(bytes).parse().map_err(avro_runtime::Error::invalid)
    }
}

struct Tens;

impl Partitioner<u32> for Tens {
    fn name(&self) -> &str {
        "tens"
    }

    fn partition(&self, record: &u32) -> Result<Partition> {
        Ok(Partition::new().with("tens", record / 10))
    }

    fn is_valid(&self, partition: &Partition) -> bool {
        partition.get("tens").is_some_and(|tens| tens.len() == 1)
    }
}

#[test]
fn the_structure_is_stored_and_checked() {
    let root = tempfile::tempdir().unwrap();
    let dataset = Structure::new(Decimal).partitioner(Tens).create(&root).unwrap();
    add(&dataset, [7, 12, 15]);
    assert_eq!(read(&dataset, &Partition::new().with("tens", 1)), [12, 15]);
    assert_refused(dataset.append().unwrap().write(&100), "tens=10");

    let generic = Dataset::open(&root).unwrap();
    assert_eq!(read(&generic, &Partition::new())[0], Value::Bytes(b"7".into()));
    assert_refused(generic.append(), "tens");
    assert_refused(Structure::new(Decimal).open(&root), "partitioner is \"tens\"");
    assert_refused(Structure::new(RawBytes).open(&root), "serializer is decimal");
    assert_refused(Structure::new(RawBytes).create(root.path().join("tens=1")), "not empty");
    for (by, cause) in [
        (By::field("town"), "id, city, at"),
        (By::day("id"), "timestamp"),
        (By::branch("id"), "union"),
    ] {
        assert_refused(
            Structure::of::<Visit>().partition_by([by]).create(root.path().join("new")),
            cause,
        );
    }
    assert_refused(
        Structure::new(RawBytes).prefix("../").create(root.path().join("new")),
        "prefix",
    );

    let path = root.path().join("_dataset/structure.json");
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"format\": 1", "\"format\": 2"))
        .unwrap();
    assert_refused(Dataset::open(&root), "format 2");
}

#[test]
fn a_compatible_schema_may_append() {
    let root = tempfile::tempdir().unwrap();
    let with = |fields: &str| {
        let set = avro_idl::Loader::new()
            .load_idl("r.avdl".as_ref(), format!("record R {{ {fields} }}").as_bytes());
        Structure::of_schema(&Schema::from(set.unwrap().named_schema("R").unwrap())).create(&root)
    };
    let record = |id: i32| Record::new().with("id", id);
    add(&with("int id; int a = 1;").unwrap(), [record(1).into()]);
    add(&with("long id; int a = 1; int b = 2;").unwrap(), [record(2).with("b", 9).into()]);
    // An older program goes on, and does not hide the newer fields.
    add(&with("int id;").unwrap(), [record(3).into()]);
    for fields in ["string id;", "long id; int required;"] {
        assert!(with(fields).and_then(|dataset| dataset.append().map(drop)).is_err(), "{fields}");
    }
    let dataset = Dataset::open(&root).unwrap();
    assert_eq!(dataset.consolidate(1 << 20).unwrap().replaced, 0);
    let seen = |record: &Value| ["id", "b"].map(|name| record.get(name).unwrap().as_i64().unwrap());
    assert_eq!(
        read(&dataset, &Partition::new()).iter().map(seen).collect::<Vec<_>>(),
        [[1, 2], [2, 9], [3, 2]]
    );
}

#[test]
fn readers_see_whole_appends_while_others_write_and_consolidate() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path();
    std::thread::scope(|scope| {
        for writer in 0..3 {
            scope.spawn(move || {
                for first in (writer * 100..writer * 100 + 100).step_by(10) {
                    add(
                        &visits(root),
                        (first..first + 10).map(|id| visit(id, &(id % 5).to_string())),
                    );
                }
            });
        }
        scope.spawn(|| (0..10).for_each(|_| _ = visits(root).consolidate(1 << 20).unwrap()));
        for _ in 0..30 {
            let seen = ids(root);
            assert!(
                seen.chunks(10).all(|ten| ten.iter().copied().eq(ten[0]..ten[0] + 10)),
                "{seen:?}"
            );
        }
    });
    let dataset = visits(root);
    let mut dropped = dataset.append().unwrap();
    dropped.write(&visit(999, "x")).unwrap();
    drop(dropped);
    let earlier = dataset.read(&Partition::new()).unwrap();
    add(&dataset, (300..305).map(|id| visit(id, &(id % 5).to_string())));
    dataset.consolidate(1 << 20).unwrap();
    assert_eq!((earlier.map(Result::unwrap).count(), folders(&dataset).len()), (300, 5));
    assert!(ids(root).into_iter().eq(0..305));
}

#[test]
fn a_snapshot_stays_as_it_was_and_absorbing_moves_records() {
    let root = tempfile::tempdir().unwrap();
    let [a, b, copy] = ["a", "b", "copy"].map(|name| root.path().join(name));
    add(&visits(&a), [visit(1, "x")]);
    add(&visits(&b), [visit(2, "x"), visit(3, "y")]);
    visits(&a).snapshot(&copy).unwrap();
    for moved in [2, 0] {
        assert_eq!(visits(&a).absorb(&visits(&b)).unwrap(), moved);
    }
    visits(&a).consolidate(1 << 20).unwrap();
    assert_eq!([ids(&a), ids(&b), ids(&copy)], [vec![1, 2, 3], vec![], vec![1]]);
    assert_refused(visits(&a).snapshot(&copy), "exists");
    assert_refused(visits(&a).snapshot(a.join("inner")), "within");
    assert_refused(visits(&a).absorb(&visits(&a)), "itself");
    let flat = Structure::of::<Visit>().create(root.path().join("flat")).unwrap();
    assert_refused(flat.absorb(&visits(&a)), "partitioner");
}

#[test]
fn a_commit_that_stops_part_way_is_whole_to_readers_and_finished_by_the_next() {
    let root = tempfile::tempdir().unwrap();
    let dataset = visits(root.path());
    // A file in a folder's place stops the moves there.
    let obstacle = root.path().join("city=b");
    fs::write(&obstacle, "").unwrap();
    add(&dataset, [visit(1, "a"), visit(2, "b"), visit(3, "c")]);
    let files_in_c = || fs::read_dir(root.path().join("city=c")).unwrap().count();
    assert_eq!(files_in_c(), 0);
    fs::remove_file(obstacle).unwrap();
    assert_eq!(ids(root.path()), [1, 2, 3]);
    assert_eq!(read(&dataset, &Partition::new().with("city", "c")), [visit(3, "c")]);
    add(&dataset, []);
    assert!(files_in_c() == 1 && ids(root.path()) == [1, 2, 3]);
}

#[test]
fn a_newer_schema_hides_nothing_of_older_files() {
    let with = |root: &Path, fields: &str| {
        let idl = format!("record R {{ {fields} }}");
        let set = avro_idl::Loader::new().load_idl("r.avdl".as_ref(), idl.as_bytes()).unwrap();
        Structure::of_schema(&set.named_schema("R").unwrap().into()).create(root)
    };
    let old = || {
        Value::from(
            Record::named("R").with("a", 1_700_000_000_000_001_i64).with("b", vec![0xff_u8]),
        )
    };
    for newer in ["float a; bytes b;", "long a; string b;"] {
        let root = tempfile::tempdir().unwrap();
        add(&with(root.path(), "long a; bytes b;").unwrap(), [old()]);
        let appended = with(root.path(), newer).and_then(|dataset| dataset.append()?.commit());
        assert!(appended.is_ok());
        assert_eq!(read(&Dataset::open(&root).unwrap(), &Partition::new()), [old()], "{newer}");
    }
}

#[test]
fn the_newest_schema_keeps_every_field_and_takes_nullable_ones() {
    let root = tempfile::tempdir().unwrap();
    let structure = |fields: &str| {
        let idl = format!("record In {{ int x; }} record R {{ int id; {fields} }}");
        let set = avro_idl::Loader::new().load_idl("r.avdl".as_ref(), idl.as_bytes()).unwrap();
        Structure::of_schema(&set.named_schema("R").unwrap().into())
    };
    let append = |fields: &str, record: Record| {
        structure(fields).append_to(&root, |append| append.write(&record.with("id", 1).into()))
    };
    let sale = || Record::new().with("cents", 5_i64);
    append("long cents; In place = {\"x\": 3};", sale()).unwrap();
    assert_refused(append("", Record::new()), "field cents");
    assert_refused(append("string? note;", Record::new().with("note", "a")), "field cents");
    append("long cents; string? note;", sale().with("note", "a")).unwrap();
    append("long cents; union { int, null } n;", sale().with("n", 2)).unwrap();

    let whole = read(&Dataset::open(&root).unwrap(), &Partition::new());
    let field = |records: &[Value], name| {
        records.iter().map(|it| it.get(name).unwrap().clone()).collect::<Vec<_>>()
    };
    assert_eq!(field(&whole, "note"), [Value::Null, "a".into(), Value::Null]);
    assert_eq!(field(&whole, "n"), [Value::Null, Value::Null, 2.into()]);
    assert!(field(&whole, "place").iter().all(|it| it.get("x") == Some(&3.into())));
    let chosen = read(&structure("string? note;").open(&root).unwrap(), &Partition::new());
    assert_eq!(field(&chosen, "note"), field(&whole, "note"));
}

#[test]
fn a_selection_is_read_by_its_levels_type() {
    let root = tempfile::tempdir().unwrap();
    let levels = [By::field("id"), By::day("at"), By::field("at"), By::branch("city")];
    let dataset = Structure::of::<Visit>().partition_by(levels).create(&root).unwrap();
    add(&dataset, [visit(7, "a"), visit(8, "b")]);
    let select = |key, value| dataset.files(&Partition::new().with(key, value)).map(|it| it.len());
    for (key, value, files) in [
        ("id", "007", 1),
        ("id", "9", 0),
        ("id", "", 0),
        ("at_day", "1970-01-01", 2),
        ("at", "1970-01-01 01:00+01:00", 2),
        ("city_type", "string", 2),
    ] {
        assert_eq!(select(key, value).unwrap(), files, "{key}={value}");
    }
    for key in ["id", "at_day", "at", "city_type"] {
        assert_refused(select(key, "banana"), &format!("{key}=banana"));
    }
}

#[test]
fn the_files_block_size_and_limits_are_used() {
    let (root, limits) = (tempfile::tempdir().unwrap(), Limits::new().block_bytes(5_000));
    let file = WriteOptions::new().block_size(1_000).limits(limits);
    let dataset = Structure::new(RawBytes).file(file).create(&root).unwrap();
    let mut append = dataset.append().unwrap();
    (0..25).for_each(|_| append.write(&vec![0; 98]).unwrap());
    assert_refused(append.write(&vec![0; 4_500]), "too large");
    append.commit().unwrap();
    let file = dataset.files(&Partition::new()).unwrap()[0].open().unwrap();
    let mut blocks = ReadOptions::new().blocks(file).unwrap();
    let counts = std::iter::from_fn(|| blocks.next_block().unwrap().map(|block| block.records()));
    assert_eq!(counts.collect::<Vec<_>>(), [10, 10, 5]);
}

#[cfg(unix)]
#[test]
fn two_partitions_never_share_a_folder() {
    let root = tempfile::tempdir().unwrap();
    let dataset = visits(root.path());
    add(&dataset, [visit(1, "OSLO")]);
    // Where the file system heeds case, a link stands in for one that does not.
    let alias = root.path().join("city=oslo");
    if !alias.exists() {
        std::os::unix::fs::symlink("city=OSLO", &alias).unwrap();
    }
    let mut append = dataset.append().unwrap();
    append.write(&visit(2, "Bergen")).and_then(|()| append.write(&visit(3, "oslo"))).unwrap();
    assert_refused(append.commit(), "city=oslo and city=OSLO");
    assert_eq!(read(&dataset, &Partition::new().with("city", "OSLO")), [visit(1, "OSLO")]);
    assert!(!root.path().join("city=Bergen").exists());
}

#[test]
fn a_first_append_joins_a_dataset_that_was_made_meanwhile() {
    let root = tempfile::tempdir().unwrap();
    let structure = Structure::of::<Visit>().partition_by([By::field("city")]);
    let added = structure.append_to(&root, |append| {
        add(&visits(root.path()), [visit(1, "a")]);
        append.write(&visit(2, "a"))
    });
    assert_eq!((added.unwrap(), ids(root.path())), (1, vec![1, 2]));
}

#[test]
fn a_journal_cannot_lead_out_of_the_root() {
    let root = tempfile::tempdir().unwrap();
    visits(root.path());
    let journal = r#"{"added":[],"receipt":null,"removed":["x"],"stage":"s"}"#;
    for (text, is_valid) in [(journal.into(), true), (journal.replace('x', "../x"), false)] {
        fs::write::<_, String>(root.path().join("_dataset/journal.json"), text).unwrap();
        assert_eq!(Dataset::open(&root).is_ok(), is_valid);
    }
}

#[test]
fn records_of_fields_that_take_no_bytes_stay_within_a_readers_limit() {
    #[derive(AvroSchema, Clone)]
    struct Nothing {
        a: (),
        b: (),
        c: (),
    }
    #[derive(AvroSchema, Clone)]
    struct Marked {
        id: bool,
        rest: Nothing,
    }
    let (root, limits) = (tempfile::tempdir().unwrap(), Limits::new().empty_items(1000));
    let structure = Structure::of::<Marked>().file(WriteOptions::new().limits(limits));
    let record = Marked { id: true, rest: Nothing { a: (), b: (), c: () } };
    add(&structure.create(root.path()).unwrap(), vec![record; 2000]);
    let paths = fs::read_dir(root.path()).unwrap().map(|entry| entry.unwrap().path());
    let file = paths.into_iter().find(|path| path.extension().is_some_and(|it| it == "avro"));
    let reader = ReadOptions::new().limits(limits).open::<Value>(file.unwrap()).unwrap();
    assert_eq!(reader.collect::<Result<Vec<_>>>().unwrap().len(), 2000);
}

#[test]
fn the_datasets_own_limits_decide_what_a_record_may_hold() {
    let append = |limits: Limits, count: usize| {
        let root = tempfile::tempdir().unwrap();
        let structure = Structure::of::<Vec<()>>().file(WriteOptions::new().limits(limits));
        structure.create(root.path()).unwrap().append().unwrap().write(&vec![(); count]).is_ok()
    };
    assert!(!append(Limits::new(), 10_000_001));
    assert!(append(Limits::new().empty_items(20_000_000), 10_000_001));
}
