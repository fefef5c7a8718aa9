//! Which `logicalType` attributes count.

use std::fmt;

use crate::{Definition, DefinitionKind, Json, JsonValue, Properties, Type, TypeKind};

/// A logical type of the specification, on a base type that can carry it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LogicalType {
    /// An exact number, as an integer times a fixed power of ten.
    Decimal {
        /// The most digits that a value has.
        precision: u32,
        /// How many of them follow the point.
        scale: u32,
    },
    /// An exact number that carries its own scale.
    BigDecimal,
    /// A universally unique identifier.
    Uuid,
    /// Days since 1970-01-01.
    Date,
    /// Milliseconds since midnight.
    TimeMillis,
    /// Microseconds since midnight.
    TimeMicros,
    /// Milliseconds since 1970 in UTC.
    TimestampMillis,
    /// Microseconds since 1970 in UTC.
    TimestampMicros,
    /// Nanoseconds since 1970 in UTC.
    TimestampNanos,
    /// Milliseconds since 1970 on a local clock.
    LocalTimestampMillis,
    /// Microseconds since 1970 on a local clock.
    LocalTimestampMicros,
    /// Nanoseconds since 1970 on a local clock.
    LocalTimestampNanos,
    /// Months, days and milliseconds.
    Duration,
}

use LogicalType::*;

const ALL: [LogicalType; 13] = [
    Decimal { precision: 0, scale: 0 },
    BigDecimal,
    Uuid,
    Date,
    TimeMillis,
    TimeMicros,
    TimestampMillis,
    TimestampMicros,
    TimestampNanos,
    LocalTimestampMillis,
    LocalTimestampMicros,
    LocalTimestampNanos,
    Duration,
];

/// The attribute counts, is absent or unknown, or is ignored for the reason given.
type Verdict = Result<Option<LogicalType>, String>;

impl LogicalType {
    /// The logical type of an unnamed type. One that is unknown or invalid is ignored.
    pub fn of(ty: &Type) -> Option<Self> {
        Self::judge_type(ty).unwrap_or(None)
    }

    /// The logical type of a fixed. One that is unknown or invalid is ignored.
    pub fn of_definition(definition: &Definition) -> Option<Self> {
        Self::judge_definition(definition).unwrap_or(None)
    }

    /// The one with this `logicalType`. A decimal has a precision and scale of 0.
    pub fn from_keyword(keyword: &str) -> Option<Self> {
        ALL.into_iter().find(|known| known.keyword() == keyword)
    }

    /// The value of the `logicalType` attribute.
    pub const fn keyword(self) -> &'static str {
        match self {
            Decimal { .. } => "decimal",
            BigDecimal => "big-decimal",
            Uuid => "uuid",
            Date => "date",
            TimeMillis => "time-millis",
            TimeMicros => "time-micros",
            TimestampMillis => "timestamp-millis",
            TimestampMicros => "timestamp-micros",
            TimestampNanos => "timestamp-nanos",
            LocalTimestampMillis => "local-timestamp-millis",
            LocalTimestampMicros => "local-timestamp-micros",
            LocalTimestampNanos => "local-timestamp-nanos",
            Duration => "duration",
        }
    }

    /// The attributes that declare it.
    pub fn properties(self) -> Properties {
        let mut members = vec![("logicalType", JsonValue::String(self.keyword().into()))];
        if let Decimal { precision, scale } = self {
            members.push(("precision", JsonValue::Number(precision.to_string())));
            members.push(("scale", JsonValue::Number(scale.to_string())));
        }
        members.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect()
    }

    pub(crate) fn judge_type(ty: &Type) -> Verdict {
        let base = if let TypeKind::Named(_) = ty.kind { "" } else { ty.kind.label() };
        judge(&ty.properties, base, None)
    }

    pub(crate) fn judge_definition(definition: &Definition) -> Verdict {
        let size = match definition.kind {
            DefinitionKind::Fixed { size } => Some(size),
            _ => None,
        };
        judge(&definition.properties, definition.kind.keyword(), size)
    }
}

fn judge(properties: &Properties, base: &str, size: Option<usize>) -> Verdict {
    let keyword = properties.get("logicalType").and_then(Json::as_str);
    let Some(logical) = keyword.and_then(LogicalType::from_keyword) else {
        return Ok(None);
    };
    let (fits, wanted) = match logical {
        Decimal { .. } => (base == "bytes" || size.is_some(), "bytes or a fixed"),
        BigDecimal => (base == "bytes", "bytes"),
        Uuid => (base == "string" || size == Some(16), "a string or a fixed of size 16"),
        Duration => (size == Some(12), "a fixed of size 12"),
        Date | TimeMillis => (base == "int", "an int"),
        _ => (base == "long", "a long"),
    };
    match logical {
        _ if !fits => Err(format!("`{}` goes on {wanted}", logical.keyword())),
        Decimal { .. } => decimal(properties, size).map(Some),
        _ => Ok(Some(logical)),
    }
}

fn decimal(properties: &Properties, size: Option<usize>) -> Result<LogicalType, String> {
    let number = |json: &Json| u32::try_from(i32::try_from(json.as_i64()?).ok()?).ok();
    let precision = properties.get("precision").and_then(number).filter(|&digits| digits > 0);
    let precision = precision.ok_or("a decimal needs a positive integer `precision`")?;
    let scale = properties.get("scale").map_or(Some(0), number).filter(|&scale| scale <= precision);
    let scale = scale.ok_or("a decimal's `scale` is an integer from 0 to its precision")?;
    if let Some(size) = size {
        let most = (std::f64::consts::LOG10_2 * (8.0 * size as f64 - 1.0)) as u32;
        if precision > most {
            return Err(format!("a fixed of size {size} holds at most {most} digits"));
        }
    }
    Ok(Decimal { precision, scale })
}

impl fmt::Display for LogicalType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Decimal { precision, scale } => write!(f, "decimal({precision}, {scale})"),
            _ => f.write_str(self.keyword()),
        }
    }
}
