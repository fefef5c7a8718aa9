//! `avro-tools`: arguments, progress and printing around the Avro libraries.
#![forbid(unsafe_code)]

mod commands;
mod failure;
mod input;
mod listen;
mod listing;
mod options;
mod output;
mod paths;
mod place;
mod progress;
mod schema_source;
mod spelling;
mod stream;
mod text;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use commands::Command;

/// Inspects and converts Apache Avro files, with the commands of Java's avro-tools.jar.
#[derive(Parser)]
#[command(
    name = "avro-tools",
    version,
    args_override_self = true,
    max_term_width = 100,
    after_help = "A path of `-` is standard input or output. The exit status is 1 for bad data and 2 for bad usage."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

fn main() -> ExitCode {
    let cli = Cli::parse_from(spelling::standardize(&Cli::command(), std::env::args_os()));
    cli.command.run().map_or_else(failure::Failure::report, |()| ExitCode::SUCCESS)
}
