//! Builds the defaults of generated types, which were checked when the schema was compiled.

use super::Literal;
use crate::AvroSchema;
use crate::adapter::{Adapter, As, Convert};
use crate::logical::{BigDecimal, Uuid};

pub fn uuid(text: &str) -> Uuid {
    text.parse().expect("the default was checked")
}

pub fn big_decimal(bytes: &[u8]) -> BigDecimal {
    BigDecimal::from_wire(bytes).expect("the default was checked")
}

/// For a [`FieldPart`](super::FieldPart). A closure for each field would be slower to compile.
pub fn always() -> bool {
    true
}

pub fn never() -> bool {
    false
}

/// A default of serde's. The derive sees only how a type is spelled, so it is left to the
/// compiler's choice of method to tell whether this is an `Option`.
pub struct SerdeValue<'a, T>(pub &'a T);

pub struct NotAnOption;

impl<T> SerdeValue<'_, Option<T>> {
    pub fn allows_null_default(&self) -> bool {
        self.0.is_none()
    }
}

impl<T> std::ops::Deref for SerdeValue<'_, T> {
    type Target = NotAnOption;

    fn deref(&self) -> &NotAnOption {
        &NotAnOption
    }
}

impl NotAnOption {
    pub fn allows_null_default(&self) -> bool {
        true
    }
}

/// Whether [`converted`] takes this default, as far as `T` states its range.
pub const fn holds<W: AvroSchema, T: Convert<W>>(default: &Literal) -> bool {
    <As<W> as Adapter<T>>::Schema::SHAPE.takes(default)
}

/// A default of a field whose logical type has another Rust type.
pub fn converted<W, T: Convert<W>>(default: W) -> T {
    T::from_avro(default).expect("`from_avro` should take every default within `Convert::RANGE`")
}

/// A default of a type that another crate has generated.
pub fn decoded<T: crate::DecodeOwned>(default: &[u8]) -> T {
    crate::from_slice(default).expect("the other crate's type should have the same schema, and field types that hold this default")
}
