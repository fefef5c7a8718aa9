//! How blocks are compressed.

use std::fmt;
use std::str::FromStr;

use flate2::{Compress, Compression, Decompress, FlushCompress, FlushDecompress, Status};

use crate::{Error, Result};

/// How a file's blocks are compressed. It displays and parses as its name in a file's header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// No compression.
    #[default]
    Null,
    /// Deflate, which every implementation reads.
    Deflate,
    /// Snappy, with a checksum.
    Snappy,
}

impl Codec {
    const ALL: [Self; 3] = [Self::Null, Self::Deflate, Self::Snappy];

    /// Its name in a file's header.
    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Deflate => "deflate",
            Self::Snappy => "snappy",
        }
    }
}

impl FromStr for Codec {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|codec| codec.name() == name);
        known.ok_or_else(|| {
            Error::invalid(format_args!("unknown codec `{:.60}`", name.escape_debug().to_string()))
        })
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A codec's state, kept from block to block.
pub(super) enum Compressor {
    Null,
    Deflate(Compress),
    Snappy(Box<snap::raw::Encoder>),
}

impl Compressor {
    pub(super) fn new(codec: Codec) -> Self {
        match codec {
            Codec::Null => Self::Null,
            Codec::Deflate => Self::Deflate(Compress::new(Compression::default(), false)),
            Codec::Snappy => Self::Snappy(Box::new(snap::raw::Encoder::new())),
        }
    }

    /// The stored form of `data`, which may be in `scratch`.
    pub(super) fn compress<'a>(
        &mut self,
        data: &'a [u8],
        scratch: &'a mut Vec<u8>,
    ) -> Result<&'a [u8]> {
        match self {
            Self::Null => return Ok(data),
            Self::Deflate(state) => {
                state.reset();
                scratch.clear();
                loop {
                    scratch.reserve(data.len() / 2 + 64);
                    let rest = &data[state.total_in() as usize..];
                    if state
                        .compress_vec(rest, scratch, FlushCompress::Finish)
                        .map_err(Error::invalid)?
                        == Status::StreamEnd
                    {
                        break;
                    }
                }
            }
            Self::Snappy(state) => {
                scratch.resize(snap::raw::max_compress_len(data.len()), 0);
                let length = state.compress(data, scratch).map_err(Error::invalid)?;
                scratch.truncate(length);
                scratch.extend_from_slice(&crc32fast::hash(data).to_be_bytes());
            }
        }
        Ok(scratch)
    }
}

pub(super) enum Decompressor {
    Deflate(Decompress),
    Snappy,
}

impl Decompressor {
    /// Gives none for the codec whose blocks are read where they lie.
    pub(super) fn new(codec: Codec) -> Option<Self> {
        match codec {
            Codec::Null => None,
            Codec::Deflate => Some(Self::Deflate(Decompress::new(false))),
            Codec::Snappy => Some(Self::Snappy),
        }
    }

    /// Replaces the content of `out`, which never grows much past `limit`.
    pub(super) fn decompress(
        &mut self,
        stored: &[u8],
        out: &mut Vec<u8>,
        limit: usize,
    ) -> Result<()> {
        match self {
            Self::Deflate(state) => inflate(state, stored, out, limit),
            Self::Snappy => unsnap(stored, out, limit),
        }
    }
}

/// Bytes after the end of the stream are ignored: Python's `avro` leaves some there.
fn inflate(state: &mut Decompress, stored: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<()> {
    state.reset(false);
    out.clear();
    loop {
        if out.len() == out.capacity() {
            out.reserve_exact(out.len().max(64 << 10).min((limit - out.len()).saturating_add(1)));
        }
        let before = (state.total_in(), state.total_out());
        let status = state.decompress_vec(&stored[before.0 as usize..], out, FlushDecompress::None);
        match status.map_err(|error| damaged(Codec::Deflate, error))? {
            _ if out.len() > limit => return Err(inflates_too_far(limit)),
            Status::StreamEnd => return Ok(()),
            _ if before == (state.total_in(), state.total_out()) => {
                return Err(damaged(Codec::Deflate, "it ends too soon"));
            }
            _ => {}
        }
    }
}

fn unsnap(stored: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<()> {
    /// Snappy's best is 64 bytes from 3.
    const MOST_GROWTH: usize = 22;
    let (data, checksum) =
        stored.split_last_chunk().ok_or_else(|| damaged(Codec::Snappy, "it has no checksum"))?;
    let length = snap::raw::decompress_len(data).map_err(|error| damaged(Codec::Snappy, error))?;
    if length > limit {
        return Err(inflates_too_far(limit));
    }
    if length / MOST_GROWTH > data.len() {
        return Err(damaged(Codec::Snappy, "it states more bytes than it can hold"));
    }
    out.resize(length, 0);
    snap::raw::Decoder::new()
        .decompress(data, out)
        .map_err(|error| damaged(Codec::Snappy, error))?;
    if crc32fast::hash(out) != u32::from_be_bytes(*checksum) {
        return Err(damaged(Codec::Snappy, "its checksum is wrong"));
    }
    Ok(())
}

fn damaged(codec: Codec, cause: impl fmt::Display) -> Error {
    Error::invalid(format_args!("a {codec} block is damaged: {cause}"))
}

fn inflates_too_far(limit: usize) -> Error {
    Error::over_limit(format_args!("a block inflates past the limit of {limit} bytes"))
}
