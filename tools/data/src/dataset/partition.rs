//! Folders of the form `key=value`.

use std::fmt;
use std::path::Path;

use avro_runtime::{Error, Result, Schema};
use percent_encoding::percent_decode_str;

/// Hive's spelling of null, and of the empty string.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";
const LONGEST_NAME: usize = 255;

/// Keys and their values, which name a folder or select some. It displays as the folder's path.
///
/// As a selection, each key must have one of the values given for it. As in Hive, null and the empty
/// string are the same value.
///
/// ```
/// let partition = avro_data::dataset::Partition::new().with("city", "A/B").with("year", 2026);
/// assert_eq!(partition.to_string(), "city=A%2FB/year=2026");
/// assert_eq!(partition.get("city"), Some("A/B"));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partition(pub(super) Vec<(String, String)>);

/// Your own rule for which folder a record goes to.
///
/// ```
/// use avro_data::dataset::{Partition, Partitioner};
///
/// struct ByLength;
///
/// impl Partitioner<Vec<u8>> for ByLength {
///     fn name(&self) -> &str {
///         "length"
///     }
///
///     fn partition(&self, record: &Vec<u8>) -> avro_runtime::Result<Partition> {
///         Ok(Partition::new().with("length", record.len()))
///     }
/// }
/// ```
pub trait Partitioner<R>: Send + Sync + 'static {
    /// What the dataset stores, to check that later programs use the same rule.
    fn name(&self) -> &str;

    /// The folder of `record`.
    fn partition(&self, record: &R) -> Result<Partition>;

    /// Whether files may be in this folder. Writing to one that is not valid is an error, and so is
    /// finding a file there.
    fn is_valid(&self, _partition: &Partition) -> bool {
        true
    }
}

impl Partition {
    /// The root, which selects everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a level.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl ToString) -> Self {
        self.0.push((key.into(), value.to_string()));
        self
    }

    /// The value of `key`, which is empty for null.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.iter().find(|level| level.0 == key).map(|level| level.1)
    }

    /// Each key and value, from the root down.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.0.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// The `key=value` folders on the way to a file, which Hive and Spark read as columns of it.
    /// Those of a dataset are not among them, since its records have all their fields.
    pub fn of_file(path: &Path) -> Self {
        let folder = path.parent().unwrap_or(path);
        let levels = folder.iter().filter_map(|name| Self::parse_level(name.to_str()?));
        let levels: Vec<_> = levels.filter(|(key, _)| !key.is_empty()).collect();
        if levels.is_empty() || super::store::root_of(folder).is_some() {
            Self::new()
        } else {
            Self(levels)
        }
    }

    /// Its keys that `schema` has no field for. As in Hive, letter case makes no difference.
    pub fn keys_not_in<'a>(&'a self, schema: &'a Schema) -> impl Iterator<Item = &'a str> {
        let model = schema.model();
        let fields = model.root().name().map_or(&[][..], |name| model.definitions()[name].fields());
        let is_field = |key: &str| {
            let mut names =
                fields.iter().flat_map(|field| field.aliases.iter().chain([&field.name]));
            names.any(|name| name.eq_ignore_ascii_case(key))
        };
        self.iter().map(|(key, _)| key).filter(move |key| !is_field(key))
    }

    /// The level that a folder's name stands for.
    pub(crate) fn parse_level(name: &str) -> Option<(String, String)> {
        let (key, value) = name.split_once('=')?;
        let unescape = |text| percent_decode_str(text).decode_utf8().ok().map(String::from);
        Some((unescape(key)?, unescape(if value == NO_VALUE { "" } else { value })?))
    }

    /// Whether, as a selection, it lets in folders that have this level.
    pub(super) fn admits(&self, key: &str, value: &str) -> bool {
        self.get(key).is_none() || self.iter().any(|level| level == (key, value))
    }

    /// Whether, as a selection, it takes the files of `partition`.
    pub(crate) fn selects(&self, partition: &Self) -> bool {
        self.iter().all(|(key, _)| partition.get(key).is_some_and(|value| self.admits(key, value)))
    }

    /// Its path, if a file system can have that.
    pub(super) fn folder(&self) -> Result<String> {
        let folder = self.to_string();
        match folder.split('/').find(|name| name.len() > LONGEST_NAME || name.starts_with('=')) {
            Some(name) => Err(Error::invalid(format_args!(
                "the folder {name:.60} needs a key, and a name of at most {LONGEST_NAME} bytes"
            ))),
            None => Ok(folder),
        }
    }
}

/// One `key=value`, as it is typed: with no escapes.
impl std::str::FromStr for Partition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (key, value) =
            text.split_once('=').ok_or_else(|| Error::invalid("it must be KEY=VALUE"))?;
        Ok(Self::new().with(key.trim(), if value == NO_VALUE { "" } else { value }))
    }
}

impl<K: Into<String>, V: ToString> FromIterator<(K, V)> for Partition {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(levels: I) -> Self {
        levels.into_iter().fold(Self::new(), |above, (key, value)| above.with(key, value))
    }
}

/// As Hive does, and also a first character that would hide the folder or make it null.
fn escape(text: &str, escapes_first: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let special = if cfg!(windows) { "\"#%'*/:=?\\{[]^ <>|" } else { "\"#%'*/:=?\\{[]^" };
    text.char_indices().try_for_each(|(index, c)| {
        match c.is_ascii_control() || special.contains(c) || (index == 0 && escapes_first) {
            true => write!(f, "%{:02X}", c as u8),
            false => write!(f, "{c}"),
        }
    })
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (key, value)) in self.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "/" })?;
            escape(key, key.starts_with('.'), f)?;
            f.write_str("=")?;
            escape(if value.is_empty() { NO_VALUE } else { value }, value == NO_VALUE, f)?;
        }
        Ok(())
    }
}
