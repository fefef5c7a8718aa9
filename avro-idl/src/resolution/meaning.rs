//! Changes of logical type and size, which give the same bytes another meaning.

use super::Sides;
use crate::{DefinitionKind, Definitions, LogicalType, Properties, Type, TypeKind};

impl Sides<'_> {
    /// Why two types that correspond would give the same bytes different meanings, if they would.
    pub fn change_of_meaning(&self, written: &Type, wanted: &Type) -> Option<&'static str> {
        use LogicalType::{BigDecimal, Decimal};
        let (ours, theirs) = (Meaning::of(written, self.writer), Meaning::of(wanted, self.reader));
        let claims_differ =
            || ours.claim().zip(theirs.claim()).is_some_and(|(ours, theirs)| ours != theirs);
        match (ours.logical, theirs.logical) {
            _ if ours.size != theirs.size => Some("the sizes differ"),
            (Some(Decimal { scale: ours, .. }), Some(Decimal { scale, .. })) if ours != scale => {
                Some("the scales differ")
            }
            (Some(Decimal { precision: ours, .. }), Some(Decimal { precision, .. })) => {
                (ours > precision).then_some("the reader's precision is less")
            }
            (Some(ours), Some(theirs)) => {
                (ours != theirs).then_some("the units or meanings differ")
            }
            // A logical type that is ignored still shows that the numbers mean something else.
            (Some(valid), None) | (None, Some(valid))
                if valid != LogicalType::Uuid && claims_differ() =>
            {
                Some(
                    "one of them states another logical type or scale, which is unknown or invalid",
                )
            }
            (Some(Decimal { .. } | BigDecimal), None)
            | (None, Some(Decimal { .. } | BigDecimal)) => {
                (!self.have_one_kind(written, wanted)).then_some("a decimal's bytes are not text")
            }
            _ => None,
        }
    }
}

/// What a type says of its bytes.
struct Meaning<'a> {
    logical: Option<LogicalType>,
    size: Option<usize>,
    properties: &'a Properties,
}

impl<'a> Meaning<'a> {
    fn of(ty: &'a Type, definitions: &'a Definitions) -> Self {
        let Some(definition) = ty.name().map(|name| &definitions[name]) else {
            return Self { logical: LogicalType::of(ty), size: None, properties: &ty.properties };
        };
        let size =
            if let DefinitionKind::Fixed { size } = definition.kind { Some(size) } else { None };
        Self {
            logical: LogicalType::of_definition(definition),
            size,
            properties: &definition.properties,
        }
    }

    /// Its `logicalType` and `scale` as they are written, be they valid or not.
    fn claim(&self) -> Option<(String, String)> {
        let keyword = self.properties.get("logicalType")?.as_str()?.to_ascii_lowercase();
        let scale = self.properties.get("scale").filter(|_| keyword == "decimal");
        Some((keyword, scale.map_or("0".into(), |scale| scale.to_string().replace('"', ""))))
    }
}

/// The changes that resolve, and yet fail on some values.
pub fn narrowing(written: &Type, wanted: &Type) -> Option<&'static str> {
    match (&written.kind, &wanted.kind, LogicalType::of(wanted)) {
        (TypeKind::Bytes, TypeKind::String, _) => Some("bytes may not be text"),
        (_, _, Some(LogicalType::Decimal { .. })) => {
            LogicalType::of(written).is_none().then_some("not every value fits its precision")
        }
        (_, _, logical @ Some(LogicalType::Uuid | LogicalType::BigDecimal)) => {
            (LogicalType::of(written) != logical).then_some("not every value is one")
        }
        _ => None,
    }
}
