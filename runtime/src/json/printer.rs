//! Many records as JSON text.

use std::io::{BufWriter, Read, Write};
use std::sync::Arc;

use super::{Form, Print, Style, indent};
use crate::binary::{Decoder, Task};
use crate::container::Reader;
use crate::inbox::{Inbox, Parsed};
use crate::{Error, Limits, Result, Schema};

/// How much JSON is gathered before it is written.
const BATCH_SIZE: usize = 128 << 10;

/// Prints every record of a file or stream as JSON, with a line break after each.
///
/// After an error in the data, the records before it have been printed, and no part of it.
///
/// ```no_run
/// use avro_runtime::json::{Form, Printer};
/// use avro_runtime::{Value, container::Reader};
///
/// let reader = Reader::<Value>::open("tweets.avro")?;
/// Printer::new(Form::Plain).threads(0).print_file(reader, std::io::stdout())?;
/// # Ok::<(), avro_runtime::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Printer {
    style: Style,
    is_pretty: bool,
    head: Option<u64>,
    threads: usize,
}

impl Printer {
    /// Prints all records, each on one line, on the caller's thread.
    pub fn new(form: Form) -> Self {
        Self { style: form.into(), is_pretty: false, head: None, threads: 1 }
    }

    /// Whether to [`indent`] the records.
    pub fn pretty(self, is_pretty: bool) -> Self {
        Self { is_pretty, ..self }
    }

    /// Whether to print U+FFFD for the bytes of a string that are not UTF-8, as Java does. By
    /// default such a string is an [error](Error::is_not_utf8).
    #[must_use]
    pub fn lossy(mut self, is_lossy: bool) -> Self {
        self.style.is_lossy = is_lossy;
        self
    }

    /// Stops after this many records.
    pub fn head(self, records: u64) -> Self {
        Self { head: Some(records), ..self }
    }

    /// Converts a whole file's blocks on this many threads, or on one for each core if it is 0.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Prints a container file's remaining records, and says how many there were.
    pub fn print_file<T: 'static, R: Read>(
        &self,
        mut reader: Reader<T, R>,
        out: impl Write,
    ) -> Result<u64> {
        self.run(out, |page| {
            if self.threads == 1 || self.head.is_some() {
                return page.fill(|json| reader.print(self.style, json));
            }
            let (mut left_over, spare) = (reader.block_reader()?, Arc::default());
            for block in reader.print_blocks(self.threads, self.style, Arc::clone(&spare))? {
                match block? {
                    Ok((json, records)) => {
                        page.records += records;
                        page.send(&json)?;
                        _ = spare.lock().map(|mut spare| spare.push(json));
                    }
                    Err(parcel) => {
                        left_over.load(parcel)?;
                        page.fill(|json| left_over.print(self.style, json))?;
                    }
                }
            }
            Ok(())
        })
    }

    /// Prints values that are encoded end to end with no header, and says how many there were.
    pub fn print_encoded(
        &self,
        schema: &Schema,
        mut source: impl Read,
        out: impl Write,
    ) -> Result<u64> {
        let (mut inbox, mut number) = (Inbox::default(), 0);
        self.run(out, |page| {
            page.fill(|json| {
                number += 1;
                let printed = inbox.drive(&mut source, |inbox| self.next(schema, inbox, json));
                printed.map_err(|error| error.in_record(number))
            })
        })
    }

    /// Says whether there was another value.
    fn next(&self, schema: &Schema, inbox: &mut Inbox, json: &mut Vec<u8>) -> Parsed<bool> {
        let (limits, start, waiting) = (Limits::new(), json.len(), inbox.unread().len());
        if waiting == 0 {
            return Ok(inbox.is_closed.then_some(false));
        }
        let length = inbox.try_value(&limits, |bytes| {
            let mut decoder = Decoder::new(bytes, &limits);
            let printed = Print::new(schema, self.style, &limits, json).run(&mut decoder);
            printed.map(|()| waiting - decoder.input.remaining())
        })?;
        if length == Some(0) {
            json.truncate(start);
            return Err(Error::invalid("the schema's values take no bytes, yet there are some"));
        }
        Ok(length.map(|length| inbox.consume(length)).map(|()| true))
    }

    fn run<W: Write>(
        &self,
        out: W,
        print: impl FnOnce(&mut Page<'_, W>) -> Result<()>,
    ) -> Result<u64> {
        let out = BufWriter::with_capacity(if self.is_pretty { BATCH_SIZE } else { 0 }, out);
        let mut page = Page { printer: self, out, records: 0 };
        let printed = print(&mut page);
        printed.and(page.out.flush().map_err(Error::from)).map(|()| page.records)
    }
}

/// One run's output.
struct Page<'a, W: Write> {
    printer: &'a Printer,
    out: BufWriter<W>,
    records: u64,
}

impl<W: Write> Page<'_, W> {
    /// Prints the records that `next` adds, until it says that there are no more.
    fn fill(&mut self, mut next: impl FnMut(&mut Vec<u8>) -> Result<bool>) -> Result<()> {
        let (mut json, mut outcome) = (Vec::new(), Ok(true));
        while Some(self.records) != self.printer.head {
            outcome = next(&mut json);
            let Ok(true) = outcome else { break };
            json.push(b'\n');
            self.records += 1;
            if json.len() >= BATCH_SIZE {
                self.send(&json)?;
                json.clear();
            }
        }
        self.send(&json).and(outcome.map(drop))
    }

    fn send(&mut self, lines: &[u8]) -> Result<()> {
        match self.printer.is_pretty {
            true => Ok(indent(lines, &mut self.out)?),
            false => Ok(self.out.write_all(lines)?),
        }
    }
}
