//! Rules beyond what makes a schema valid: the compatibility gate and the lints.

mod compare;
mod gate;
mod lints;

pub(crate) use gate::{Direction, breaking_changes};
pub use lints::{Level, Lint};
