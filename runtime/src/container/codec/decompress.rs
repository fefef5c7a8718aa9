use std::fmt;

use sirocco::inflate::Decoder as Inflater;
#[cfg(feature = "zstandard")]
use zstd::zstd_safe;

use super::Codec;
use crate::{Error, Result};

/// A codec's state, kept from block to block.
pub(crate) enum Decompressor {
    Deflate(Box<Inflater>),
    Snappy,
    #[cfg(feature = "bzip2")]
    Bzip2,
    #[cfg(feature = "xz")]
    Xz,
    #[cfg(feature = "zstandard")]
    Zstandard(zstd_safe::DCtx<'static>),
}

impl Decompressor {
    /// Gives none for the codec whose blocks are read where they lie.
    pub(crate) fn new(codec: Codec) -> Result<Option<Self>> {
        codec.check_enabled()?;
        Ok(match codec {
            Codec::Deflate => {
                Some(Self::Deflate(Box::new(Inflater::new(sirocco::Format::Deflate))))
            }
            Codec::Snappy => Some(Self::Snappy),
            #[cfg(feature = "bzip2")]
            Codec::Bzip2 => Some(Self::Bzip2),
            #[cfg(feature = "xz")]
            Codec::Xz => Some(Self::Xz),
            #[cfg(feature = "zstandard")]
            Codec::Zstandard => Some(Self::Zstandard(Default::default())),
            _ => None,
        })
    }

    /// Replaces the content of `out`, which never grows much past `limit`.
    pub(crate) fn decompress(
        &mut self,
        stored: &[u8],
        out: &mut Vec<u8>,
        limit: usize,
    ) -> Result<()> {
        match self {
            Self::Deflate(state) => inflate(state, stored, out, limit),
            Self::Snappy => unsnap(stored, out, limit),
            #[cfg(feature = "bzip2")]
            Self::Bzip2 => {
                read_all(Codec::Bzip2, bzip2::bufread::MultiBzDecoder::new(stored), out, limit)
            }
            #[cfg(feature = "xz")]
            Self::Xz => {
                // The stream states how much memory it wants. The highest level needs 65 MiB.
                let stream = liblzma::stream::Stream::new_stream_decoder(
                    limit.max(128 << 20) as u64,
                    liblzma::stream::CONCATENATED,
                );
                let stream = stream.map_err(|error| damaged(Codec::Xz, error))?;
                read_all(
                    Codec::Xz,
                    liblzma::bufread::XzDecoder::new_stream(stored, stream),
                    out,
                    limit,
                )
            }
            #[cfg(feature = "zstandard")]
            Self::Zstandard(context) => unzstd(context, stored, out, limit),
        }
    }
}

/// The room doubles, up to one byte more than the limit.
#[cfg(any(feature = "bzip2", feature = "xz", feature = "zstandard"))]
fn make_room(out: &mut Vec<u8>, limit: usize) {
    if out.capacity() - out.len() < 64 << 10 {
        out.reserve_exact(out.len().max(128 << 10).min((limit - out.len()).saturating_add(1)));
    }
}

/// Given room for all of a frame, the library needs no buffer between, which its `Read` would have.
#[cfg(feature = "zstandard")]
fn unzstd(
    context: &mut zstd_safe::DCtx<'_>,
    stored: &[u8],
    out: &mut Vec<u8>,
    limit: usize,
) -> Result<()> {
    _ = context.reset(zstd_safe::ResetDirective::SessionOnly);
    out.clear();
    let mut input = zstd_safe::InBuffer::around(stored);
    loop {
        make_room(out, limit);
        let length = out.len();
        let wanted = context
            .decompress_stream(&mut zstd_safe::OutBuffer::around_pos(out, length), &mut input);
        match wanted.map_err(|code| damaged(Codec::Zstandard, zstd_safe::get_error_name(code)))? {
            _ if out.len() > limit => return Err(inflates_too_far(limit)),
            _ if input.pos() < stored.len() => {}
            0 => return Ok(()),
            _ if out.len() < out.capacity() => {
                return Err(damaged(Codec::Zstandard, "it ends inside a frame"));
            }
            _ => {}
        }
    }
}

#[cfg(any(feature = "bzip2", feature = "xz"))]
fn read_all(
    codec: Codec,
    mut stream: impl std::io::Read,
    out: &mut Vec<u8>,
    limit: usize,
) -> Result<()> {
    use std::io::Read;
    out.clear();
    loop {
        make_room(out, limit);
        let room = out.capacity() - out.len();
        let length = (&mut stream)
            .take(room as u64)
            .read_to_end(out)
            .map_err(|error| damaged(codec, error))?;
        if out.len() > limit {
            return Err(inflates_too_far(limit));
        }
        if length < room {
            return Ok(());
        }
    }
}

/// Bytes after the end of the stream are ignored: Python's `avro` leaves some there.
///
/// As in Java, the stream need not be finished, and may have no bytes at all: some writers only
/// flush. A block that is really cut short still fails, because its records are not all there.
fn inflate(state: &mut Inflater, mut stored: &[u8], out: &mut Vec<u8>, limit: usize) -> Result<()> {
    state.reset();
    // Blocks of one file tend to be alike.
    let mut size = (out.len() + out.len() / 8).max(80 << 10);
    loop {
        size = size.min(limit.saturating_add(1));
        out.reserve_exact(size.saturating_sub(out.len()));
        out.resize(size, 0);
        let progress =
            state.decompress(stored, out, false).map_err(|error| damaged(Codec::Deflate, error))?;
        stored = &stored[progress.consumed..];
        let is_done = progress.done || (stored.is_empty() && !progress.full);
        match state.total_out() as usize {
            length if is_done && length <= limit => {
                out.truncate(length);
                return Ok(());
            }
            _ if size > limit => return Err(inflates_too_far(limit)),
            _ => size = size.saturating_mul(2),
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
