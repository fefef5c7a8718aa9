//! The local runner, against the same computation on a `BTreeMap`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use avro_data::dataset::{By, Partition, Structure};
use avro_data::mapreduce::{Combine, Emitter, Job, Output, Pair, Runner};
use avro_runtime::container::{Codec, Reader, WriteOptions};
use avro_runtime::{AvroSchema, DecodeOwned, Error, Result, Viewable};

#[derive(AvroSchema, Clone)]
struct Sale {
    shop: i32,
    item: String,
}

#[derive(AvroSchema)]
#[avro(name = "Sale")]
struct SaleRef<'a> {
    shop: i32,
    item: &'a str,
}

impl Viewable for Sale {
    type View<'a> = SaleRef<'a>;
}

fn sales(count: usize) -> Vec<Sale> {
    let mut random = fastrand::Rng::with_seed(3);
    let mut sale = || {
        let start =
            random.choice(["", "a", "a\0", "é", "a name that is longer than a rank "]).unwrap();
        Sale {
            shop: random.i32(-200..200),
            item: format!("{start}{:.1$}", random.u32(..).to_string(), random.usize(..4)),
        }
    };
    (0..count).map(|_| sale()).collect()
}

fn write(path: &Path, sales: &[Sale]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut writer =
        WriteOptions::new().block_size(2000).codec(Codec::Snappy).create(path).unwrap();
    sales.iter().for_each(|sale| writer.write(sale).unwrap());
    writer.finish().unwrap();
}

/// Checks that each part is sorted, and that no key is in two.
fn output<K: DecodeOwned + Ord, V: DecodeOwned>(folder: &Path, parts: u32) -> BTreeMap<K, V> {
    assert_eq!(fs::read_dir(folder).unwrap().count(), parts as usize + 1);
    assert!(folder.join("_SUCCESS").exists());
    let mut all = BTreeMap::new();
    for part in 0..parts {
        let reader =
            Reader::<Pair<K, V>>::open(folder.join(format!("part-{part:05}.avro"))).unwrap();
        let pairs: Vec<_> = reader.map(Result::unwrap).collect();
        assert!(pairs.is_sorted_by_key(|pair| &pair.key));
        pairs.into_iter().for_each(|pair| assert!(all.insert(pair.key, pair.value).is_none()));
    }
    all
}

struct Count;

impl Job for Count {
    type Input = Sale;
    type Key = String;
    type Value = i32;
    type Output = i32;

    const COMBINE: Combine<i32> = Some(|total, more| *total += more);

    fn map(&self, sale: &SaleRef<'_>, out: &mut Emitter<Self>) -> Result<()> {
        match sale.item {
            "fail" => Err(Error::invalid("the mapper failed")),
            "panic" => panic!("the mapper panicked"),
            item => out.emit(item, 1),
        }
    }

    fn reduce(
        &self,
        item: &String,
        counts: impl Iterator<Item = i32>,
        out: &mut Output<Self>,
    ) -> Result<()> {
        if item == "fail later" {
            Err(Error::invalid("the reducer failed"))
        } else {
            out.emit(&counts.sum())
        }
    }
}

/// Its values own memory, and grow as they are combined.
struct Items;

impl Job for Items {
    type Input = Sale;
    type Key = i32;
    type Value = Vec<String>;
    type Output = Vec<String>;

    const COMBINE: Combine<Vec<String>> = Some(|all, more| all.extend(more));

    fn map(&self, sale: &SaleRef<'_>, out: &mut Emitter<Self>) -> Result<()> {
        out.emit(&sale.shop, vec![sale.item.into()])
    }

    fn reduce(
        &self,
        _: &i32,
        lists: impl Iterator<Item = Vec<String>>,
        out: &mut Output<Self>,
    ) -> Result<()> {
        let mut all: Vec<_> = lists.flatten().collect();
        all.sort();
        out.emit(&all)
    }
}

#[derive(AvroSchema, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Both {
    shop: i32,
    item: String,
}

/// It has no combiner, and takes only the first of each key's values.
struct Distinct;

impl Job for Distinct {
    type Input = Sale;
    type Key = Both;
    type Value = ();
    type Output = ();

    fn map(&self, sale: &SaleRef<'_>, out: &mut Emitter<Self>) -> Result<()> {
        out.emit(&Both { shop: sale.shop, item: sale.item.into() }, ())
    }

    fn reduce(
        &self,
        _: &Both,
        mut values: impl Iterator<Item = ()>,
        out: &mut Output<Self>,
    ) -> Result<()> {
        values.next().map_or(Ok(()), |()| out.emit(&()))
    }
}

#[test]
fn any_budget_splits_and_parts_give_the_same_pairs() {
    let (folder, sales) = (tempfile::tempdir().unwrap(), sales(20_000));
    let input = folder.path().join("in");
    write(&input.join("a.avro"), &sales[..15_000]);
    write(&input.join("below/b"), &sales[15_000..]);
    write(&input.join("_hidden/c.avro"), &sales);
    fs::write(input.join("README"), "not data").unwrap();
    let (mut counts, mut items, mut distinct) =
        (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for Sale { shop, item } in sales {
        *counts.entry(item.clone()).or_insert(0) += 1;
        items.entry(shop).or_default().push(item.clone());
        distinct.insert(Both { shop, item }, ());
    }
    items.values_mut().for_each(|items| items.sort());

    for (index, (memory, split_bytes, parts)) in
        [(256 << 20, 1 << 20, 1), (100_000, 777, 3), (32 << 20, 5000, 7)].into_iter().enumerate()
    {
        let runner = Runner::new().input(&input).input(input.join("a.avro")).threads(3);
        let runner = runner.memory(memory).split_bytes(split_bytes).parts(parts);
        let [a, b, c] = ["a", "b", "c"].map(|name| folder.path().join(format!("{index}/{name}")));
        let totals = runner.run(&Count, &a).unwrap();
        assert_eq!((totals.records, totals.pairs), (20_000, counts.len() as u64));
        runner.run(&Items, &b).and_then(|_| runner.run(&Distinct, &c)).unwrap();
        assert!(
            output(&a, parts) == counts
                && output(&b, parts) == items
                && output(&c, parts) == distinct
        );
    }
}

#[test]
fn the_output_has_hadoops_schema() {
    let theirs = r#"{"type":"record","name":"Pair","namespace":"org.apache.avro.mapred","fields":[{"name":"key","type":"string","doc":""},{"name":"value","type":"int","doc":"","order":"ignore"}]}"#;
    assert_eq!(Pair::<String, i32>::schema().to_string(), theirs);
}

#[test]
fn a_job_reads_part_of_a_dataset() {
    let (folder, sales) = (tempfile::tempdir().unwrap(), sales(2000));
    let [root, a, b] = ["sales", "a", "b"].map(|name| folder.path().join(name));
    let dataset = Structure::of::<Sale>().partition_by([By::field("shop")]).create(&root).unwrap();
    let mut append = dataset.append().unwrap();
    sales.iter().for_each(|sale| append.write(sale).unwrap());
    append.commit().unwrap();
    Runner::new()
        .input_part(&root, Partition::new().with("shop", -1).with("shop", 2))
        .run(&Items, &a)
        .unwrap();
    Runner::new().input(root.join("shop=-1")).input(root.join("shop=2")).run(&Items, &b).unwrap();
    let misspelt = Runner::new().input_part(root.join("shop=2"), Partition::new().with("shp", 2));
    assert!(misspelt.run(&Items, folder.path().join("c")).is_err());
    assert!(Runner::new().input(&root).run(&Items, root.join("out")).is_err());
    let globbed = fs::read_dir(&root)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .fold(Runner::new(), Runner::input);
    assert_eq!(globbed.run(&Count, folder.path().join("d")).unwrap().records, 2000);
    let items = output::<i32, Vec<String>>(&a, 1);
    assert!(items.keys().eq(&[-1, 2]) && output(&b, 1) == items);
    assert_eq!(items[&2].len(), sales.iter().filter(|sale| sale.shop == 2).count());
}

#[test]
fn a_failed_job_leaves_no_output_and_an_existing_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let (input, out) = (folder.path().join("in.avro"), folder.path().join("out"));
    let runner = Runner::new().input(&input).split_bytes(1000).parts(2);
    for (item, cause) in [
        ("fail", "in.avro: the mapper failed"),
        ("fail later", "the reducer failed"),
        ("panic", "panic"),
    ] {
        write(&input, &[sales(3000), vec![Sale { shop: 0, item: item.into() }]].concat());
        let outcome =
            std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| runner.run(&Count, &out)));
        let error = outcome.map_or("panic".into(), |outcome| outcome.unwrap_err().to_string());
        assert!(error.ends_with(cause), "{error}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
    write(&input, &sales(3000));
    let whole = fs::read(&input).unwrap();
    fs::write(&input, &whole[..whole.len() - 5]).unwrap();
    assert!(runner.run(&Count, &out).is_err());

    fs::create_dir(&out).unwrap();
    assert!(runner.run(&Count, &out).unwrap_err().to_string().contains("exists already"));
}

/// The task protocol, with this test binary as the program and a script in Spark's place.
#[cfg(unix)]
mod spark {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    use serde_json::{Value as Json, json};

    use super::*;

    /// Emits its number for each record.
    struct Weigh(i64);

    impl Job for Weigh {
        type Input = Sale;
        type Key = i32;
        type Value = i64;
        type Output = i64;

        fn map(&self, _: &SaleRef<'_>, out: &mut Emitter<Self>) -> Result<()> {
            out.emit(&0, self.0)
        }

        fn reduce(
            &self,
            _: &i32,
            weights: impl Iterator<Item = i64>,
            out: &mut Output<Self>,
        ) -> Result<()> {
            out.emit(&weights.sum())
        }
    }

    /// Its last job is built from the first's totals, and has the same type.
    fn program() {
        let runner = Runner::new().input("sales.avro");
        let totals = runner.run(&Weigh(1), "first").unwrap();
        assert!(runner.run(&Count, "first").unwrap_err().to_string().contains("exists"));
        let error = runner.spark("local").run(&Weigh(totals.records as i64), "last").unwrap_err();
        assert!(error.to_string().contains("spark-submit ended"), "{error}");
    }

    #[test]
    fn a_task_replays_the_earlier_jobs_and_does_its_own() {
        if std::env::var_os("AVRO_TEST_IS_PROGRAM").is_some() {
            return program();
        }
        let folder = tempfile::tempdir().unwrap();
        let path = |name: &str| folder.path().join(name);
        let read = |name| serde_json::from_slice::<Json>(&fs::read(path(name)).unwrap()).unwrap();
        let start = |variable: &str| {
            let mut command = Command::new(std::env::current_exe().unwrap());
            command
                .arg("a_task_replays")
                .env("AVRO_TEST_IS_PROGRAM", "1")
                .env(variable, folder.path());
            let output = command.current_dir(&folder).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
        };
        let task = |task: Json| {
            fs::write(path("task.json"), task.to_string()).unwrap();
            start("AVRO_SPARK_TASK");
            read("result.json")
        };
        write(&path("sales.avro"), &sales(7));
        fs::create_dir(path("bin")).unwrap();
        fs::write(path("bin/spark-submit"), "#!/bin/sh\ncp \"$3/plan.json\" .\n").unwrap();
        fs::set_permissions(path("bin/spark-submit"), fs::Permissions::from_mode(0o755)).unwrap();
        start("SPARK_HOME");

        let plan = read("plan.json");
        let mut job = plan["job"].clone();
        assert_eq!(task(json!({"job": job, "map": plan["tasks"][0]})), json!({"count": 7}));
        assert_eq!(task(json!({"job": job, "reduce": "part.avro"})), json!({"count": 1}));
        let mut pairs = Reader::<Pair<i32, i64>>::open(path("part.avro")).unwrap();
        assert_eq!(pairs.next().unwrap().unwrap(), Pair { key: 0, value: 49 });

        job["earlier"].as_array_mut().unwrap().pop();
        assert!(task(json!({"job": job, "map": []}))["error"].to_string().contains("same order"));
    }
}

#[test]
fn a_field_that_files_lack_is_null_in_a_dataset_and_never_a_folders() {
    #[derive(AvroSchema)]
    #[avro(name = "Sale")]
    struct Placed {
        shop: i32,
        #[avro(default = false)]
        note: Option<i32>,
    }
    #[derive(AvroSchema)]
    #[avro(name = "Sale")]
    struct Dated {
        shop: i32,
        year: Option<i32>,
    }
    macro_rules! counting {
        ($job:ident, $input:ident, $field:ident) => {
            impl Viewable for $input {
                type View<'a> = Self;
            }
            struct $job;
            impl Job for $job {
                type Input = $input;
                type Key = bool;
                type Value = i32;
                type Output = i32;

                fn map(&self, sale: &$input, out: &mut Emitter<Self>) -> Result<()> {
                    out.emit(&sale.$field.is_some(), 1)
                }

                fn reduce(
                    &self,
                    _: &bool,
                    values: impl Iterator<Item = i32>,
                    out: &mut Output<Self>,
                ) -> Result<()> {
                    out.emit(&values.sum())
                }
            }
        };
    }
    counting!(Notes, Placed, note);
    counting!(Years, Dated, year);
    let folder = tempfile::tempdir().unwrap();
    let [set, hive, out] = ["set", "hive", "out"].map(|name| folder.path().join(name));
    Structure::of::<Sale>().append_to(&set, |it| it.write(&sales(1)[0])).unwrap();
    write(&hive.join("year=2026/a.avro"), &sales(1));
    let error = Runner::new().input(&hive).run(&Years, &out).unwrap_err().to_string();
    assert!(error.contains("field year is only in the name"), "{error}");
    Runner::new().input(&set).parts(1).run(&Notes, &out).unwrap();
    assert_eq!(output::<bool, i32>(&out, 1), [(false, 1)].into());
}
