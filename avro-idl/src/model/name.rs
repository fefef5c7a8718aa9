use std::borrow::Borrow;
use std::fmt;
use std::sync::Arc;

/// The full name of a record, enum, fixed or protocol.
///
/// ```
/// let name = avro_idl::Name::new("Tweet", "edu.harvard");
/// assert_eq!((name.namespace(), name.simple()), ("edu.harvard", "Tweet"));
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(Arc<str>);

impl Name {
    /// Puts `name` in `namespace`, unless it has a dot and so names its own.
    pub fn new(name: &str, namespace: &str) -> Self {
        match name.rsplit_once('.').unwrap_or((namespace, name)) {
            ("", simple) => Self(simple.into()),
            (namespace, simple) => Self([namespace, simple].join(".").into()),
        }
    }

    /// The namespace and the simple name, joined by a dot.
    pub fn full(&self) -> &str {
        &self.0
    }

    /// The part before the last dot, or `""`.
    pub fn namespace(&self) -> &str {
        self.0.rsplit_once('.').map_or("", |parts| parts.0)
    }

    /// The part after the last dot.
    pub fn simple(&self) -> &str {
        self.0.rsplit_once('.').map_or(&self.0, |parts| parts.1)
    }
}

impl Borrow<str> for Name {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
