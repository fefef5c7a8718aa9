//! Prints a table of ratios against other Rust libraries. An argument picks the rows that contain it.

mod alone;
mod compiler;
mod data;
mod datums;
mod derived;
mod files;
mod generic;
mod shape;
mod table;

use std::process::ExitCode;

use avro_runtime::container::Codec;
use shape::Shape;
use shapes::{MovedNumbers, NewNumbers};
use table::Table;

include!(concat!(env!("OUT_DIR"), "/with_serde.rs"));

fn main() -> ExitCode {
    let table = &mut Table::new(std::env::args().nth(1).unwrap_or_default());
    let tweets = Shape::new("tweet", data::records(50_000, data::tweet));
    let numbers = Shape::new("ten numbers", data::records(50_000, data::numbers));
    let orders = Shape::new("order", data::records(20_000, data::order));
    let rows = Shape::new("100-field row", data::records(5_000, data::row));

    table.heading(&["serde_avro_fast", "apache-avro"]);
    datums::encode(table, &tweets, Some(2.5));
    datums::decode(table, &tweets, Some(1.7));
    datums::encode(table, &numbers, Some(5.0));
    datums::decode(table, &numbers, Some(5.0));
    datums::encode(table, &orders, Some(2.0));
    datums::decode(table, &orders, Some(2.0));
    datums::encode(table, &rows, Some(2.0));
    datums::decode(table, &rows, Some(2.0));
    for codec in [Codec::Null, Codec::Snappy, Codec::Deflate] {
        files::write_and_read(table, &tweets, usize::MAX, codec);
    }
    files::write_and_read(table, &tweets, 10, Codec::Null);
    files::write_and_read(table, &numbers, usize::MAX, Codec::Null);
    files::write_and_read(table, &orders, usize::MAX, Codec::Null);
    files::write_and_read(table, &rows, usize::MAX, Codec::Null);

    table.heading(&["serde_avro_fast"]);
    datums::evolved::<_, NewNumbers>(table, &numbers, "three fields changed", Some(2.0));
    datums::evolved::<_, MovedNumbers>(table, &numbers, "fields reordered", None);
    datums::views(table, &tweets, Some(3.0));
    datums::views(table, &orders, None);
    datums::views(table, &rows, None);
    datums::reuse(table, &tweets);
    datums::reuse(table, &orders);

    table.heading(&["arrow-avro"]);
    files::scan(table, &tweets, Some(2.0));
    files::scan(table, &numbers, None);
    files::scan(table, &orders, None);
    files::scan(table, &rows, None);

    table.heading(&["apache-avro"]);
    generic::values(table, &tweets, Some(2.0));
    generic::values(table, &numbers, Some(2.0));
    generic::values(table, &orders, Some(2.0));
    generic::values(table, &rows, Some(2.0));
    generic::json(table, &tweets);
    generic::json(table, &orders);
    generic::messages(table, &tweets);
    files::other_codec(
        table,
        &tweets,
        Codec::Zstandard,
        apache_avro::Codec::Zstandard(apache_avro::ZstandardSettings::new(3)),
    );
    files::other_codec(
        table,
        &tweets,
        Codec::Bzip2,
        apache_avro::Codec::Bzip2(apache_avro::Bzip2Settings::new(9)),
    );
    files::other_codec(
        table,
        &tweets,
        Codec::Xz,
        apache_avro::Codec::Xz(apache_avro::XzSettings::new(6)),
    );

    table.heading(&["our plain way"]);
    datums::evolved_against_direct::<_, NewNumbers>(table, &numbers, 1.0 / 1.7);
    derived::against_generated(table, &tweets);
    files::concurrent(table, &tweets);

    table.heading(&[]);
    alone::json(table, &tweets);
    alone::json(table, &orders);
    alone::calls(table, &tweets.records);
    compiler::generation(table);

    if table.missed.is_empty() {
        return ExitCode::SUCCESS;
    }
    println!("\nMissed: {}", table.missed.join("; "));
    ExitCode::FAILURE
}
