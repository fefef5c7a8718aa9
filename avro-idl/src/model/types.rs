use std::fmt;

use crate::{LogicalType, Name, Properties, Span};

/// A type as a field uses it. Named types appear by name; [`Definitions`](crate::Definitions)
/// holds what they are. It displays in the manner of the IDL, such as `array<int>`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Type {
    /// Which type it is.
    pub kind: TypeKind,
    /// Every other attribute, `logicalType` among them. Unions and names have none.
    pub properties: Properties,
    /// Its place in the source.
    pub span: Span,
}

/// The kinds of [`Type`].
#[derive(Clone, Debug, PartialEq)]
pub enum TypeKind {
    /// No value.
    Null,
    /// True or false.
    Boolean,
    /// A 32-bit signed integer.
    Int,
    /// A 64-bit signed integer.
    Long,
    /// A 32-bit floating-point number.
    Float,
    /// A 64-bit floating-point number.
    Double,
    /// Any number of bytes.
    Bytes,
    /// Unicode text.
    String,
    /// A list of items.
    Array(Box<Type>),
    /// Values under string keys.
    Map(Box<Type>),
    /// One of several branches.
    Union(Vec<Type>),
    /// A record, enum or fixed.
    Named(Name),
}

impl TypeKind {
    pub(crate) const PRIMITIVES: [Self; 8] = {
        use TypeKind::*;
        [Null, Boolean, Int, Long, Float, Double, Bytes, String]
    };

    pub(crate) fn primitive(name: &str) -> Option<Self> {
        Self::PRIMITIVES.into_iter().find(|kind| kind.label() == name)
    }

    /// The type's keyword, or its full name. Avro's JSON encoding labels a union branch with it.
    pub fn label(&self) -> &str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Int => "int",
            Self::Long => "long",
            Self::Float => "float",
            Self::Double => "double",
            Self::Bytes => "bytes",
            Self::String => "string",
            Self::Array(_) => "array",
            Self::Map(_) => "map",
            Self::Union(_) => "union",
            Self::Named(name) => name.full(),
        }
    }
}

impl Type {
    pub(crate) fn new(kind: TypeKind, span: Span) -> Self {
        Self { kind, properties: Properties::default(), span }
    }

    /// The types directly inside this one: items, values or branches.
    pub fn children(&self) -> &[Type] {
        match &self.kind {
            TypeKind::Array(inner) | TypeKind::Map(inner) => std::slice::from_ref(inner),
            TypeKind::Union(branches) => branches,
            _ => &[],
        }
    }

    pub(crate) fn children_mut(&mut self) -> &mut [Type] {
        match &mut self.kind {
            TypeKind::Array(inner) | TypeKind::Map(inner) => std::slice::from_mut(inner),
            TypeKind::Union(branches) => branches,
            _ => &mut [],
        }
    }

    /// This type and every type inside it, outermost first. It does not look behind names.
    pub fn walk(&self) -> impl Iterator<Item = &Type> {
        let (mut next, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let ty = next.take().or_else(|| pending.pop())?;
            pending.extend(ty.children().iter().rev());
            Some(ty)
        })
    }

    /// The name, if this is a named type.
    pub fn name(&self) -> Option<&Name> {
        match &self.kind {
            TypeKind::Named(name) => Some(name),
            _ => None,
        }
    }
}

impl From<TypeKind> for Type {
    fn from(kind: TypeKind) -> Self {
        Self::new(kind, Span::default())
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            TypeKind::Array(inner) | TypeKind::Map(inner) => {
                write!(f, "{}<{inner}>", self.kind.label())
            }
            TypeKind::Union(branches) => {
                let branches: Vec<_> = branches.iter().map(Type::to_string).collect();
                write!(f, "union {{{}}}", branches.join(", "))
            }
            kind => match LogicalType::of(self) {
                Some(logical) => logical.fmt(f),
                None => f.write_str(kind.label()),
            },
        }
    }
}
