//! `Value`, JSON, messages and the generator.

mod alone;
mod compiler;
mod forms;
mod values;

use std::process::ExitCode;

use avro_benchmarks::{Shape, Table, data, extremes, with_other_shapes};

fn main() -> ExitCode {
    let table = &mut Table::from_arguments();
    let (tweets, numbers, orders, rows) = data::usual_shapes();

    table.heading(&["apache-avro"]);
    values::both_ways(table, Some(2.0), &tweets);
    values::both_ways(table, Some(2.0), &numbers);
    values::both_ways(table, Some(2.0), &orders);
    values::both_ways(table, Some(2.0), &rows);
    with_other_shapes!(values::both_ways, table, None);

    table.heading(&["serde_avro_fast"]);
    forms::json(table, &tweets);
    forms::json(table, &numbers);
    forms::json(table, &orders);
    forms::json(table, &rows);
    with_other_shapes!(forms::json, table);
    forms::messages(table, &tweets);
    forms::messages(table, &orders);
    forms::messages(table, &Shape::new("tiny", data::records(100_000, extremes::tick)));

    table.heading(&[]);
    alone::json(table, &tweets);
    alone::json(table, &orders);
    alone::calls(table, &tweets.records);
    compiler::generation(table);
    table.finish()
}
