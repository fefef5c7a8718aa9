//! The command that writes out log events.

use std::path::{Path, PathBuf};

use avro_data::events::{self, Csv, Event, Json, Native, Serializer, Store};
use avro_runtime::container::{Reader, WriteOptions};
use avro_runtime::rpc::ServerOptions;
use clap::{Args, ValueEnum};
use tokio::sync::mpsc;

use crate::failure::{Failure, InFile, Result, note, usage};
use crate::input::Rereadable;
use crate::listen::{block_on, interrupted};
use crate::options::{Compression, delimiter};
use crate::output::Output;
use crate::paths::{is_stdout, stdout_file};
use crate::stream::{Content, MainStdout};

/// Writes Flume's log events as text, CSV or JSON lines, from a file or live from agents
#[derive(Args)]
#[command(
    after_help = "Example:\n  avro-tools events --format csv --columns timestamp,host events.avro\n  avro-tools events --format avro --listen 127.0.0.1:4141 --output events.avro"
)]
pub(crate) struct Events {
    /// How to write each event
    #[arg(long, default_value = "native", ignore_case = true)]
    format: Format,
    /// The headers to write, in order, with commas or else spaces between them. By default all are
    #[arg(long, value_name = "A,B")]
    columns: Option<Vec<String>>,
    /// For csv: what stands between cells; \t is a tab
    #[arg(long, value_name = "CHARACTER", default_value = ",", value_parser = delimiter)]
    delimiter: char,
    /// For json: the key of the body
    #[arg(long, value_name = "KEY", default_value = "body")]
    body: String,
    /// Writes no line end after an event
    #[arg(long)]
    no_line_end: bool,
    /// Writes the exact bytes, though they may break a line or be a spreadsheet formula
    #[arg(long)]
    verbatim: bool,
    /// Takes events from Flume's Avro sinks at this address, until interrupted
    #[arg(long, value_name = "HOST:PORT")]
    listen: Option<String>,
    /// Where to write. With --listen, a file is added to
    #[arg(long, value_name = "FILE", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    compression: Compression,
    /// An Avro file of events
    #[arg(required_unless_present = "listen", conflicts_with = "listen")]
    input: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// {timestamp=1, host=a} body
    Native,
    /// The values of the headers, and then the body
    Csv,
    /// One object on each line
    Json,
    /// An Avro file
    Avro,
}

impl Events {
    pub(super) fn run(self) -> Result {
        let columns = self.columns.as_ref().map(|names| {
            // Flume's own settings have spaces. With commas, a name may hold a space.
            let names = names.iter().flat_map(|list| {
                let has_commas = list.contains(',');
                list.split(move |c: char| if has_commas { c == ',' } else { c.is_whitespace() })
            });
            names.map(str::trim).filter(|name| !name.is_empty()).collect::<Vec<_>>()
        });
        let (input, line_end) = (self.input.as_deref().map(Rereadable::new), !self.no_line_end);
        match self.format {
            Format::Native => {
                let mut native = Native::new().line_end(line_end).verbatim(self.verbatim);
                if let Some(columns) = columns {
                    native = native.columns(columns);
                }
                self.print(native, input)
            }
            Format::Json => {
                let mut json = Json::new().line_end(line_end).body_key(&self.body);
                if let Some(columns) = columns {
                    json = json.columns(columns);
                }
                self.print(json, input)
            }
            Format::Csv => self.print_csv(columns, input),
            Format::Avro if columns.is_some() => {
                Err(usage("--format avro stores whole events, with no --columns"))
            }
            Format::Avro => self.write_avro(input),
        }
    }

    fn print_csv(&self, columns: Option<Vec<&str>>, mut input: Option<Rereadable<'_>>) -> Result {
        let csv = Csv::new().line_end(!self.no_line_end).verbatim(self.verbatim);
        let csv = csv.delimiter(self.delimiter).map_err(usage)?;
        let csv = match (columns, &mut input) {
            (Some(columns), _) => csv.columns(columns),
            (None, Some(input)) => csv.columns(
                Reader::new(input.first()?).and_then(events::header_names).in_file(input.path)?,
            ),
            (None, None)
                if self.output.metadata().is_ok_and(|file| file.is_file() && file.len() > 0) =>
            {
                return Err(usage(
                    "adding to a CSV file needs --columns, so that they keep their places",
                ));
            }
            (None, None) => csv,
        };
        let printed = self.print(csv.clone(), input);
        if let Some(names) = csv.column_names().filter(|_| self.columns.is_none()) {
            note(format_args!(
                "the columns are: {:.1000}",
                [names, &["body".into()]].concat().join(", ")
            ));
        }
        if let count @ 1.. = csv.escaped_bodies() {
            note(format_args!("bodies that are not UTF-8, and have \\xFF escapes: {count}"));
        }
        printed
    }

    fn print(&self, serializer: impl Serializer, input: Option<Rereadable<'_>>) -> Result {
        if let Some(input) = input {
            let (path, mut output) =
                (input.path, Output::create(&self.output, Content::Text, &[input.path])?);
            let reader = Reader::new(input.last()?.printed_to(&self.output)).in_file(path)?;
            events::print_file(reader, serializer, &mut output).in_file(path)?;
            return output.commit();
        }
        if is_stdout(&self.output) {
            return self.serve(synced_to_stdout(Store::text(serializer, MainStdout)));
        }
        self.serve(Store::append_text(serializer, &self.output, !self.no_line_end)?)
    }

    fn write_avro(&self, input: Option<Rereadable<'_>>) -> Result {
        let options = self.compression.apply(WriteOptions::new())?;
        match input {
            Some(input) => {
                let path = input.path;
                let output = Output::create(&self.output, Content::Container, &[path])?;
                let mut writer = options.writer::<Event<'_>, _>(output)?;
                let mut reader = Reader::<Event<'_>>::new(input.last()?).in_file(path)?;
                reader
                    .for_each_view(|event| writer.write_encoded(&avro_runtime::to_vec(event)?))
                    .in_file(path)?;
                writer.finish()?.commit()
            }
            None if is_stdout(&self.output) => {
                self.serve(synced_to_stdout(Store::avro(&options, MainStdout)?))
            }
            None => self.serve(Store::append_avro(&options, &self.output)?),
        }
    }

    fn serve(&self, mut store: Store) -> Result {
        let (failed, mut failures) = mpsc::unbounded_channel();
        let service = events::service(move |events| {
            let Err(error) = store.write(events) else { return true };
            if store.has_failed() {
                _ = failed.send(Failure::from(error));
            } else {
                note(format_args!("a batch is refused: {error}"));
            }
            false
        });
        let server = ServerOptions::new().max_calls_per_connection(1).server(service);
        let address = self.listen.as_deref().unwrap_or_default();
        block_on(async {
            let interrupted = interrupted()?;
            let bound = server
                .listen_netty(address)
                .await
                .map_err(|error| Failure::at(Path::new(address), error))?;
            note(format_args!("listening on {bound}"));
            let failure = tokio::select! {
                () = interrupted => None,
                failure = failures.recv() => failure,
            };
            server.shutdown().await;
            failure.or_else(|| failures.try_recv().ok()).map_or(Ok(()), Err)
        })?
    }
}

fn synced_to_stdout(store: Store) -> Store {
    match stdout_file() {
        Some(file) => store.syncing(file),
        None => store,
    }
}
