//! Prints a table of ratios against other Rust libraries. An argument picks the rows that contain it.

mod alone;
mod compiler;
mod data;
mod datums;
mod files;
mod shape;
mod table;

use std::process::ExitCode;

use avro_runtime::container::Codec;
use shape::Shape;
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
