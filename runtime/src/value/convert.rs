//! Rust's types as values.

use std::collections::{BTreeMap, HashMap};

use super::{Fixed, Record, Symbol, Value};

macro_rules! from {
    ($($rust:ty => $variant:ident),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from! {
    bool => Boolean, i32 => Int, i64 => Long, f32 => Float, f64 => Double,
    Vec<u8> => Bytes, &[u8] => Bytes, String => String, &str => String,
    Fixed => Fixed, Symbol => Enum, Record => Record
}

impl From<()> for Value {
    fn from((): ()) -> Self {
        Self::Null
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}

impl<T: Into<Value>> From<Vec<T>> for Value {
    fn from(items: Vec<T>) -> Self {
        items.into_iter().collect()
    }
}

/// Collects an array.
impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }
}

impl<K: Into<String>, T: Into<Value>> From<BTreeMap<K, T>> for Value {
    fn from(entries: BTreeMap<K, T>) -> Self {
        map(entries)
    }
}

impl<K: Into<String>, T: Into<Value>, H> From<HashMap<K, T, H>> for Value {
    fn from(entries: HashMap<K, T, H>) -> Self {
        map(entries)
    }
}

fn map(entries: impl IntoIterator<Item = (impl Into<String>, impl Into<Value>)>) -> Value {
    Value::Map(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
}
