//! How blocks are compressed.

mod compress;
mod decompress;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

pub(super) use compress::Compressor;
pub(super) use decompress::Decompressor;

use crate::{Error, Result};

/// How a file's blocks are compressed. It displays and parses as its name in a file's header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Codec {
    /// No compression.
    #[default]
    Null,
    /// Deflate, which every implementation reads. Levels 0 to 9; the default is 6.
    Deflate,
    /// Snappy, with a checksum. It has no levels.
    Snappy,
    /// Bzip2, with the feature `bzip2`. Levels 1 to 9; the default is 9.
    Bzip2,
    /// XZ, with the feature `xz`. Levels 0 to 9; the default is 6.
    Xz,
    /// Zstandard, with the feature `zstandard`. Levels -7 to 22; the default is 3.
    Zstandard,
}

impl Codec {
    /// The six codecs of the specification.
    pub const ALL: [Self; 6] =
        [Self::Null, Self::Deflate, Self::Snappy, Self::Bzip2, Self::Xz, Self::Zstandard];

    /// Its name in a file's header.
    pub fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Deflate => "deflate",
            Self::Snappy => "snappy",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zstandard => "zstandard",
        }
    }

    fn check_enabled(self) -> Result<()> {
        let optional = [
            (Self::Bzip2, cfg!(feature = "bzip2")),
            (Self::Xz, cfg!(feature = "xz")),
            (Self::Zstandard, cfg!(feature = "zstandard")),
        ];
        if optional.contains(&(self, false)) {
            return Err(Error::invalid(format_args!(
                "the {self} codec needs the feature `{self}` of avro-runtime"
            )));
        }
        Ok(())
    }

    /// Its levels, if it has any.
    pub fn levels(self) -> Option<RangeInclusive<i32>> {
        match self {
            Self::Null | Self::Snappy => None,
            Self::Deflate | Self::Xz => Some(0..=9),
            Self::Bzip2 => Some(1..=9),
            Self::Zstandard => Some(-7..=22),
        }
    }

    /// The level given, if this codec has it, or else Java's default.
    fn level(self, given: Option<i32>) -> Result<i32> {
        match (given, self.levels()) {
            (None, _) => Ok(match self {
                Self::Bzip2 => 9,
                Self::Zstandard => 3,
                _ => 6,
            }),
            (Some(level), Some(levels)) if levels.contains(&level) => Ok(level),
            (Some(level), Some(levels)) => Err(Error::invalid(format_args!(
                "the {self} codec has levels {} to {}, not {level}",
                levels.start(),
                levels.end()
            ))),
            (Some(_), None) => Err(Error::invalid(format_args!("the {self} codec has no levels"))),
        }
    }
}

impl FromStr for Codec {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let known = Self::ALL.into_iter().find(|codec| codec.name() == name);
        known.ok_or_else(|| {
            Error::invalid(format_args!("unknown codec {:?}", format!("{name:.60}")))
        })
    }
}

impl fmt::Display for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
