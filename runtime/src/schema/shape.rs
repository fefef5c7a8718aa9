//! What the compiler knows of a type's schema: enough to refuse an illegal union, a default of the
//! wrong type, and a field that differs from a schema file.

use std::ops::RangeInclusive;

use avro_idl::LogicalType;

use super::decimal_size::has_size;

/// A type's schema, down to the named types in it.
#[derive(Clone, Copy)]
pub struct Shape {
    /// A bit for each unnamed type that it is or holds as a branch.
    kinds: u16,
    is_union: bool,
    pub(crate) branches: u32,
    form: Form,
}

/// A named type has the stamp of the definition that it was generated from or is bound to, or 0.
#[derive(Clone, Copy)]
enum Form {
    Primitive {
        logical: Option<LogicalType>,
        least: i64,
        most: i64,
        /// The most bits and places of a decimal.
        decimal_size: Option<(u32, u32)>,
    },
    Holding(&'static Shape),
    Union(&'static [Shape]),
    Nullable(u32, &'static Shape),
    Record(u64),
    Enum(u64, &'static [&'static str]),
    Fixed(u64, usize),
}

/// A default, as far as its type depends on it.
pub enum Literal {
    Null,
    Boolean,
    Integer(i64),
    Number,
    /// With its length as bytes, if every character is one.
    Text(&'static str, Option<usize>),
    Array(&'static [Literal]),
    Object(&'static [Literal]),
}

impl Shape {
    pub const NULL: Self = Self::primitive(0);
    pub const BOOLEAN: Self = Self::primitive(1);
    pub const INT: Self = Self::primitive(2).within(i32::MIN as i64, i32::MAX as i64);
    pub const LONG: Self = Self::primitive(3);
    pub const FLOAT: Self = Self::primitive(4);
    pub const DOUBLE: Self = Self::primitive(5);
    pub const BYTES: Self = Self::primitive(6);
    pub const STRING: Self = Self::primitive(7);
    const ARRAY_BIT: u16 = 1 << 8;
    const MAP_BIT: u16 = 1 << 9;

    const fn single(kinds: u16, form: Form) -> Self {
        Self { kinds, is_union: false, branches: 1, form }
    }

    const fn primitive(bit: u32) -> Self {
        Self::single(
            1 << bit,
            Form::Primitive { logical: None, least: i64::MIN, most: i64::MAX, decimal_size: None },
        )
    }

    pub(crate) const fn within(self, least: i64, most: i64) -> Self {
        self.narrowed(least..=most, None)
    }

    /// The same schema, of a Rust type that holds only some of its values.
    pub(crate) const fn narrowed(
        mut self,
        range: RangeInclusive<i64>,
        size: Option<(u32, u32)>,
    ) -> Self {
        if let Form::Primitive { least, most, decimal_size, .. } = &mut self.form {
            if *least < *range.start() {
                *least = *range.start();
            }
            if *most > *range.end() {
                *most = *range.end();
            }
            *decimal_size = size;
        }
        self
    }

    pub const fn meaning(mut self, meaning: LogicalType) -> Self {
        if let Form::Primitive { logical, .. } = &mut self.form {
            *logical = Some(meaning);
        }
        self
    }

    pub const fn record(stamp: u64) -> Self {
        Self::single(0, Form::Record(stamp))
    }

    pub const fn enumeration(stamp: u64, symbols: &'static [&'static str]) -> Self {
        Self::single(0, Form::Enum(stamp, symbols))
    }

    pub const fn fixed(stamp: u64, size: usize) -> Self {
        Self::single(0, Form::Fixed(stamp, size))
    }

    /// Taking its items' shape makes a union that holds itself with no record between, which Avro
    /// cannot express, a cycle that the compiler reports.
    pub const fn array(items: &'static Self) -> Self {
        Self::single(Self::ARRAY_BIT, Form::Holding(items))
    }

    pub const fn map(values: &'static Self) -> Self {
        Self::single(Self::MAP_BIT, Form::Holding(values))
    }

    pub const fn union(branches: &'static [Self]) -> Self {
        let (mut kinds, mut index) = (0, 0);
        while index < branches.len() {
            let branch = branches[index];
            assert!(
                !branch.is_union,
                "an Avro union cannot directly hold an `Option` or another union"
            );
            assert!(
                kinds & branch.kinds == 0,
                "an Avro union cannot have two branches of one unnamed type"
            );
            kinds |= branch.kinds;
            index += 1;
        }
        Self { kinds, is_union: true, branches: branches.len() as u32, form: Form::Union(branches) }
    }

    pub(crate) const fn with_null_at(&'static self, index: u32) -> Self {
        assert!(
            self.kinds & Self::NULL.kinds == 0,
            "Avro has no `Option` of a type that can be null"
        );
        assert!(index <= self.branches, "the index in `NullAt` is past the union's last branch");
        let (kinds, form) = (self.kinds | Self::NULL.kinds, Form::Nullable(index, self));
        Self { kinds, is_union: true, branches: self.branches + 1, form }
    }

    pub(crate) const fn assert_string(self) {
        assert!(
            self.kinds == Self::STRING.kinds && !self.is_union,
            "the keys of an Avro map are strings"
        );
    }

    pub(crate) const fn assert_single(self) {
        assert!(!self.is_union, "an adapter whose schema is a union cannot go inside `NullAt`");
    }

    const fn branch(&self, index: u32) -> &Self {
        match self.form {
            Form::Union(branches) => &branches[index as usize],
            Form::Nullable(null, _) if index == null => &Self::NULL,
            Form::Nullable(null, content) => content.branch(index - (index > null) as u32),
            _ => self,
        }
    }

    /// Whether the two have the same schema.
    pub const fn is(&self, other: &Self) -> bool {
        if self.kinds != other.kinds
            || self.is_union != other.is_union
            || self.branches != other.branches
        {
            return false;
        }
        if self.is_union {
            let mut index = 0;
            while index < self.branches && self.branch(index).is(other.branch(index)) {
                index += 1;
            }
            return index == self.branches;
        }
        match (self.form, other.form) {
            (Form::Primitive { logical: ours, .. }, Form::Primitive { logical, .. }) => {
                code(ours) == code(logical)
            }
            (Form::Holding(ours), Form::Holding(theirs)) => ours.is(theirs),
            (Form::Record(ours), Form::Record(theirs))
            | (Form::Enum(ours, _), Form::Enum(theirs, _)) => ours == theirs,
            (Form::Fixed(ours, length), Form::Fixed(theirs, size)) => {
                ours == theirs && length == size
            }
            _ => false,
        }
    }

    /// Whether this can be a default. A record's fields are checked when the schema is built.
    pub const fn takes(&self, literal: &Literal) -> bool {
        const FLOATING: u16 = Shape::FLOAT.kinds | Shape::DOUBLE.kinds;
        if self.is_union {
            let mut index = 0;
            while index < self.branches && !self.branch(index).takes(literal) {
                index += 1;
            }
            return index < self.branches;
        }
        let kinds = match (self.form, literal) {
            (Form::Record(_), Literal::Object(_)) => return true,
            (Form::Fixed(_, size), Literal::Text(_, Some(length))) => return size == *length,
            (Form::Enum(_, symbols), Literal::Text(text, _)) => return contains(symbols, text),
            (Form::Holding(items), Literal::Array(all)) if items.takes_all(all) => Self::ARRAY_BIT,
            (Form::Holding(values), Literal::Object(all)) if values.takes_all(all) => Self::MAP_BIT,
            (Form::Primitive { least, most, .. }, Literal::Integer(number))
                if least <= *number && *number <= most =>
            {
                Self::INT.kinds | Self::LONG.kinds | FLOATING
            }
            (
                Form::Primitive {
                    logical: Some(LogicalType::Decimal { scale, .. }),
                    decimal_size: Some(size),
                    ..
                },
                Literal::Text(bytes, length),
            ) => return length.is_some() && has_size(bytes, scale, size),
            (_, Literal::Null) => Self::NULL.kinds,
            (_, Literal::Boolean) => Self::BOOLEAN.kinds,
            (_, Literal::Number) => FLOATING,
            (_, Literal::Text(text, _)) if contains(&["NaN", "Infinity", "-Infinity"], text) => {
                Self::STRING.kinds | Self::BYTES.kinds | FLOATING
            }
            (_, Literal::Text(_, Some(_))) => Self::STRING.kinds | Self::BYTES.kinds,
            (_, Literal::Text(_, None)) => Self::STRING.kinds,
            _ => 0,
        };
        self.kinds & kinds != 0
    }

    const fn takes_all(&self, mut literals: &[Literal]) -> bool {
        while let [first, rest @ ..] = literals
            && self.takes(first)
        {
            literals = rest;
        }
        literals.is_empty()
    }
}

/// Equal for equal logical types on one base type, which `==` cannot tell in a constant.
const fn code(logical: Option<LogicalType>) -> u128 {
    match logical {
        None => 0,
        Some(LogicalType::Decimal { precision, scale }) => {
            (precision as u128) << 32 | scale as u128
        }
        Some(other) => {
            let (mut keyword, mut code) = (other.keyword().as_bytes(), 0_u128);
            while let [first, rest @ ..] = keyword {
                (keyword, code) = (rest, code.wrapping_mul(31).wrapping_add(*first as u128));
            }
            code | 1 << 127
        }
    }
}

const fn contains(mut all: &[&str], wanted: &str) -> bool {
    while let [first, rest @ ..] = all {
        let (mut ours, mut theirs) = (first.as_bytes(), wanted.as_bytes());
        while let ([a, more @ ..], [b, others @ ..]) = (ours, theirs)
            && *a == *b
        {
            (ours, theirs) = (more, others);
        }
        if ours.is_empty() && theirs.is_empty() {
            return true;
        }
        all = rest;
    }
    false
}
