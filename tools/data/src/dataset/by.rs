//! The built-in partitioners, as a program or a command line names them.

use std::fmt;
use std::str::FromStr;

/// One level of folders. It parses from and displays as `user.country`, `day(at)` or `branch(unit)`.
///
/// A path has the names of fields, with dots between them. It passes through unions, and a record
/// whose branch lacks the next field has null there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct By {
    pub(super) path: String,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Field,
    Day,
    Branch,
}

impl By {
    /// A string, whole number, boolean, enum or logical type. The key is the path.
    pub fn field(path: &str) -> Self {
        Self { path: path.into(), kind: Kind::Field }
    }

    /// The day of a timestamp, in UTC unless it is a local one. The key is the path and `_day`.
    pub fn day(path: &str) -> Self {
        Self { path: path.into(), kind: Kind::Day }
    }

    /// The branch of a union, by its type's name. The key is the path and `_type`. The empty path is
    /// the record itself, and has the key `type`.
    ///
    /// Graph-style data has two levels, such as `branch("unit")` and `branch("unit.property")`.
    pub fn branch(path: &str) -> Self {
        Self { path: path.into(), kind: Kind::Branch }
    }

    /// The key in its folders' names.
    pub fn key(&self) -> String {
        let suffix = match self.kind {
            Kind::Field => "",
            Kind::Day => "day",
            Kind::Branch => "type",
        };
        let is_joined = !self.path.is_empty() && !suffix.is_empty();
        format!("{}{}{suffix}", self.path, if is_joined { "_" } else { "" })
    }

    pub(super) fn is_branch(&self) -> bool {
        self.kind == Kind::Branch
    }
}

impl FromStr for By {
    type Err = !;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(match text.trim().strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some(("day", path)) => Self::day(path.trim()),
            Some(("branch", path)) => Self::branch(path.trim()),
            _ => Self::field(text.trim()),
        })
    }
}

impl fmt::Display for By {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Field => f.write_str(&self.path),
            Kind::Day => write!(f, "day({})", self.path),
            Kind::Branch => write!(f, "branch({})", self.path),
        }
    }
}
