//! A stream of text, cut between rows for threads to work on.

use std::io::{Chain, Cursor, Read};
use std::sync::Arc;

use avro_runtime::__private::data::Pipeline;
use avro_runtime::Result;
use encoding_rs::Encoding;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::head::DELIMITERS;
use super::quotes::whole_rows;
use super::{Options, on_line};

const CHUNK_BYTES: usize = 256 << 10;
const LONGEST_ROW: usize = 64 << 20;

pub(super) struct Chunks<R> {
    source: DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>,
    /// With the encoding that this stream really has.
    pub(super) options: Options,
    size: usize,
    /// What has been read and not yet handed out.
    pub(super) waiting: Vec<u8>,
    pub(super) has_ended: bool,
}

impl<R: Read> Chunks<R> {
    /// Reads enough of `source` to find its header in.
    pub(super) fn open(mut source: R, options: &Options) -> Result<Self> {
        let mut start = Vec::new();
        (&mut source).take(3).read_to_end(&mut start)?;
        let mut options = options.clone();
        if let Some((marked, _)) = Encoding::for_bom(&start) {
            options.encoding = Some(marked).filter(|&it| it != encoding_rs::UTF_8);
        }
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(options.encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
        let delimiter = options.delimiter;
        let mut chunks = Self {
            source: builder.build(Cursor::new(start).chain(source)),
            options,
            size: CHUNK_BYTES,
            waiting: Vec::new(),
            has_ended: false,
        };
        let has_lines = |text: &[u8]| {
            let delimiters = delimiter.into_iter().chain(DELIMITERS);
            let whole = &text[..delimiters.map(|it| whole_rows(text, it)).min().unwrap_or(0)];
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
        let length = (&mut self.source).take(wanted as u64).read_to_end(&mut self.waiting)?;
        self.has_ended = length < wanted;
        Ok(())
    }

    /// Gives an empty chunk for a row that is too long.
    fn next(&mut self, delimiter: u8) -> Result<Option<Vec<u8>>> {
        loop {
            if self.has_ended {
                return Ok(Some(std::mem::take(&mut self.waiting)).filter(|rest| !rest.is_empty()));
            }
            let length = whole_rows(&self.waiting, delimiter);
            if length > 0 || self.waiting.len() > LONGEST_ROW {
                let rest = self.waiting.split_off(length);
                return Ok(Some(std::mem::replace(&mut self.waiting, rest)));
            }
            self.read_more()?;
        }
    }

    /// Runs `work` on each chunk, which gives a result and its count of lines. `take` gets the
    /// results in order, each with the number of its first line.
    pub(super) fn process<U: Send + 'static>(
        mut self,
        (delimiter, mut line): (u8, u64),
        threads: usize,
        work: impl Fn(&[u8]) -> (U, u64) + Send + Sync + 'static,
        mut take: impl FnMut(U, u64) -> Result<()>,
    ) -> Result<()> {
        let work = Arc::new(move |chunk: Vec<u8>| (!chunk.is_empty()).then(|| work(&chunk)));
        let mut take = |done: Option<(U, u64)>| {
            let too_long = "the row is longer than the limit of 64 MiB, or a quote is never closed";
            let (result, lines) = done.ok_or_else(|| on_line(line, too_long))?;
            take(result, line).map(|()| line += lines)
        };
        if threads == 1 || self.has_ended {
            while let Some(chunk) = self.next(delimiter)? {
                take(work(chunk))?;
            }
            return Ok(());
        }
        let mut pipeline = Pipeline::new(threads, || {
            let work = Arc::clone(&work);
            Ok(move |chunk| work(chunk))
        })?;
        while let Some(chunk) = self.next(delimiter)? {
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
