//! Avro's logical types, as thin wrappers that hold every value that the wire can.
//!
//! ```
//! use avro_runtime::logical::{Date, Decimal, TimestampMillis};
//!
//! let price: Decimal<9, 2> = "19.90".parse()?;
//! assert_eq!(price.unscaled(), Some(1990));
//! assert_eq!(Date::from_ymd(1970, 1, 2)?, Date(1));
//! assert_eq!(TimestampMillis(1_500).to_string(), "1970-01-01T00:00:01.500Z");
//! # Ok::<(), avro_runtime::Error>(())
//! ```

mod calendar;
mod decimal;
mod duration;
mod iso;
mod time;
mod unscaled;
mod uuid;

use avro_idl::{LogicalType, Type, TypeKind};
pub use decimal::{BigDecimal, Decimal};
pub use duration::Duration;
pub use time::{
    Date, LocalTimestampMicros, LocalTimestampMillis, LocalTimestampNanos, TimeMicros, TimeMillis,
    TimestampMicros, TimestampMillis, TimestampNanos,
};
pub(crate) use unscaled::{DecimalText, encode_decimal};
pub use uuid::Uuid;

fn annotated(base: TypeKind, logical: LogicalType) -> Type {
    let mut ty = Type::from(base);
    ty.properties = logical.properties();
    ty
}

/// Builds the defaults of generated types, which were checked when the schema was compiled.
pub(crate) mod defaults {
    use super::{BigDecimal, Uuid};

    /// A UUID from its text.
    pub fn uuid(text: &str) -> Uuid {
        text.parse().expect("the default was checked")
    }

    /// A big-decimal from its bytes.
    pub fn big_decimal(bytes: &[u8]) -> BigDecimal {
        BigDecimal::from_wire(bytes).expect("the default was checked")
    }
}
