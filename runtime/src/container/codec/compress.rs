use sirocco::Format;
use sirocco::deflate::Level;

use super::Codec;
use crate::{Error, Result};

/// A codec's state and buffer, kept from block to block.
pub(crate) struct Compressor {
    state: State,
    stored: Vec<u8>,
}

enum State {
    Null,
    Deflate(Level),
    Snappy(Box<snap::raw::Encoder>),
    #[cfg(feature = "bzip2")]
    Bzip2(bzip2::Compression),
    #[cfg(feature = "xz")]
    Xz(u32),
    #[cfg(feature = "zstandard")]
    Zstandard(zstd::bulk::Compressor<'static>),
}

impl Compressor {
    pub(crate) fn new(codec: Codec, level: Option<i32>) -> Result<Self> {
        codec.check_enabled()?;
        let level = codec.level(level)?;
        let state = match codec {
            Codec::Deflate => State::Deflate(Level::new(level as u8)),
            Codec::Snappy => State::Snappy(Box::new(snap::raw::Encoder::new())),
            #[cfg(feature = "bzip2")]
            Codec::Bzip2 => State::Bzip2(bzip2::Compression::new(level as u32)),
            #[cfg(feature = "xz")]
            Codec::Xz => State::Xz(level as u32),
            #[cfg(feature = "zstandard")]
            Codec::Zstandard => State::Zstandard(zstd::bulk::Compressor::new(level)?),
            _ => State::Null,
        };
        Ok(Self { state, stored: Vec::new() })
    }

    /// The stored form of `data`.
    pub(crate) fn compress<'a>(&'a mut self, data: &'a [u8]) -> Result<&'a [u8]> {
        let stored = &mut self.stored;
        stored.clear();
        match &mut self.state {
            State::Null => return Ok(data),
            State::Deflate(level) => *stored = sirocco::compress(Format::Deflate, *level, data),
            State::Snappy(state) => {
                stored.resize(snap::raw::max_compress_len(data.len()), 0);
                let length = state.compress(data, stored).map_err(Error::invalid)?;
                stored.truncate(length);
                stored.extend_from_slice(&crc32fast::hash(data).to_be_bytes());
            }
            #[cfg(feature = "bzip2")]
            State::Bzip2(level) => {
                _ = std::io::copy(&mut bzip2::bufread::BzEncoder::new(data, *level), stored)?
            }
            #[cfg(feature = "xz")]
            State::Xz(level) => {
                _ = std::io::copy(&mut xz(data, *level).map_err(Error::invalid)?, stored)?
            }
            #[cfg(feature = "zstandard")]
            State::Zstandard(state) => {
                stored.reserve(zstd::zstd_safe::compress_bound(data.len()));
                state.compress_to_buffer(data, stored)?;
            }
        }
        Ok(stored)
    }
}

/// A level's dictionary is megabytes, which each block would have to set up and could not use.
#[cfg(feature = "xz")]
fn xz(data: &[u8], level: u32) -> Result<impl std::io::Read, liblzma::stream::Error> {
    use liblzma::stream::{Check, Filters, LzmaOptions, Stream};
    let mut options = LzmaOptions::new_preset(level)?;
    if data.len() < 256 << 10 {
        options.dict_size((data.len() as u32).max(4096));
    }
    let stream = Stream::new_stream_encoder(Filters::new().lzma2(&options), Check::Crc64)?;
    Ok(liblzma::bufread::XzEncoder::new_stream(data, stream))
}
