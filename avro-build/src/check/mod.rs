//! Rules beyond what makes a schema valid: the compatibility gate, the lints, and the options' own.

mod compare;
mod gate;
mod java;
mod lints;
mod lookup;
mod options;

pub(crate) use gate::{Direction, breaking_changes};
pub use lints::{Level, Lint};
