//! A stream of text, cut between rows for threads to work on.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use avro_runtime::__private::data::Pipeline;
use avro_runtime::{Error, Result};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use super::head::DELIMITERS;
use super::quotes::{Syntax, whole_rows};
use super::rows::Rows;
use super::{Options, Treatment, on_line};

const CHUNK_BYTES: usize = 256 << 10;
const LONGEST_ROW: usize = 64 << 20;

pub(super) struct Chunks<'a> {
    source: Box<dyn Read + 'a>,
    /// With the encoding that this stream really has.
    pub(super) options: Options,
    size: usize,
    /// What has been read and not yet handed out.
    pub(super) waiting: Vec<u8>,
    pub(super) has_ended: bool,
    /// Whether the last row that has anything in it is left out.
    drops_last_row: bool,
}

/// gzip reports bad data as a failure to read, though it is the text's fault.
fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof | io::ErrorKind::InvalidInput => {
            Error::invalid(format_args!("it is damaged or cut short: {error}"))
        }
        _ => error.into(),
    }
}

/// The first bytes of `source`, and all of it again.
fn peek<'a>(mut source: impl Read + 'a) -> Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    (&mut source).take(3).read_to_end(&mut start).map_err(unreadable)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

impl<'a> Chunks<'a> {
    /// For rows that have been read once already, and so are UTF-8 with no header.
    pub(super) fn of_rows(source: impl Read + 'a, options: &Options) -> Self {
        let (source, options) = (Box::new(source), options.clone());
        Self {
            source,
            options,
            size: CHUNK_BYTES,
            waiting: Vec::new(),
            has_ended: false,
            drops_last_row: false,
        }
    }

    /// Reads enough of `source` to find its header in.
    pub(super) fn open(source: impl Read + 'a, options: &Options) -> Result<Self> {
        let (mut start, mut source) = peek(source)?;
        if start.starts_with(b"\x1f\x8b") {
            (start, source) = peek(MultiGzDecoder::new(source))?;
        }
        let encoding = match Encoding::for_bom(&start) {
            Some((marked, _)) => Some(marked).filter(|&it| it != encoding_rs::UTF_8),
            None => options.encoding,
        };
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        let mut chunks = Self::of_rows(builder.build(source), options);
        chunks.options.encoding = encoding;
        chunks.drops_last_row = options.last_row == Some(Treatment::Skip);
        let has_lines = |text: &[u8]| {
            let syntaxes =
                options.delimiter.into_iter().chain(DELIMITERS).map(|it| options.syntax(it));
            let whole = &text[..syntaxes.map(|it| whole_rows(text, it)).min().unwrap_or(0)];
            memchr::memchr2_iter(b'\n', b'\r', whole).nth(40).is_some()
        };
        while !chunks.has_ended
            && !has_lines(&chunks.waiting)
            && chunks.waiting.len() <= LONGEST_ROW
        {
            chunks.read_more()?;
        }
        Ok(chunks)
    }

    /// No block spans two chunks, so large blocks need larger chunks.
    pub(super) fn make_room_for(&mut self, block_size: usize) -> Result<()> {
        self.size = block_size.saturating_mul(4).clamp(CHUNK_BYTES, LONGEST_ROW / 4);
        if self.size > CHUNK_BYTES && !self.has_ended {
            self.read_more()?;
        }
        Ok(())
    }

    /// At least doubles what is waiting, so that a long row is not searched again and again.
    fn read_more(&mut self) -> Result<()> {
        let wanted = self.waiting.len().max(self.size);
        self.waiting.reserve(wanted);
        let length = (&mut self.source)
            .take(wanted as u64)
            .read_to_end(&mut self.waiting)
            .map_err(unreadable)?;
        self.has_ended = length < wanted;
        Ok(())
    }

    /// Gives an empty chunk for a row that is too long.
    fn next(&mut self, syntax: Syntax) -> Result<Option<Vec<u8>>> {
        loop {
            let mut length =
                if self.has_ended { self.waiting.len() } else { whole_rows(&self.waiting, syntax) };
            if self.drops_last_row {
                length = last_filled_row(&self.waiting[..length], syntax).unwrap_or(length);
            }
            if self.has_ended {
                self.waiting.truncate(length);
                return Ok(Some(std::mem::take(&mut self.waiting)).filter(|rest| !rest.is_empty()));
            }
            if length > 0 || self.waiting.len() > LONGEST_ROW {
                let rest = self.waiting.split_off(length);
                return Ok(Some(std::mem::replace(&mut self.waiting, rest)));
            }
            self.read_more()?;
        }
    }

    /// Runs `work` on each chunk, which gives a result and its count of lines. `take` gets the
    /// results in order, each with its chunk and the number of that chunk's first line.
    pub(super) fn process<U: Send + 'static>(
        mut self,
        (syntax, mut line): (Syntax, u64),
        work: impl Fn(&[u8]) -> (U, u64) + Send + Sync + 'static,
        mut take: impl FnMut(U, &[u8], u64) -> Result<()>,
    ) -> Result<()> {
        let work =
            Arc::new(move |chunk: Vec<u8>| (!chunk.is_empty()).then(|| (work(&chunk), chunk)));
        let mut take = |done: Option<((U, u64), Vec<u8>)>| {
            let too_long = "the row is longer than the limit of 64 MiB, or a quote is never closed";
            let ((result, lines), chunk) = done.ok_or_else(|| on_line(line, too_long))?;
            take(result, &chunk, line).map(|()| line += lines)
        };
        let threads = self.options.thread_count();
        if threads == 1 || self.has_ended {
            while let Some(chunk) = self.next(syntax)? {
                take(work(chunk))?;
            }
            return Ok(());
        }
        let mut pipeline = Pipeline::new(threads, || {
            let work = Arc::clone(&work);
            Ok(move |chunk| work(chunk))
        })?;
        while let Some(chunk) = self.next(syntax)? {
            while pipeline.is_full() {
                pipeline.finish_next().map(&mut take).transpose()?;
            }
            let size = chunk.len();
            pipeline.start(chunk, size);
            if size == 0 {
                break;
            }
        }
        std::iter::from_fn(|| pipeline.finish_next()).try_for_each(take)
    }
}

/// Where the last row that has anything in it starts.
fn last_filled_row(text: &[u8], syntax: Syntax) -> Option<usize> {
    let (mut rows, mut last) = (Rows::new(text, syntax), None);
    while let Some(row) = rows.next() {
        last = if row.is_empty() { last } else { Some(row.start) };
    }
    last
}
