//! What the compiler knows of a type's schema: enough to refuse an illegal union.

/// Whether a type is a union, and which unnamed types it is or holds as branches.
#[derive(Clone, Copy)]
pub struct Shape {
    kinds: u16,
    is_union: bool,
    pub(crate) branches: u32,
}

impl Shape {
    /// A record, enum or fixed.
    pub const NAMED: Self = Self::single(0);
    pub(crate) const NULL: Self = Self::single(1);
    pub(crate) const BOOLEAN: Self = Self::single(1 << 1);
    pub(crate) const INT: Self = Self::single(1 << 2);
    pub(crate) const LONG: Self = Self::single(1 << 3);
    pub(crate) const FLOAT: Self = Self::single(1 << 4);
    pub(crate) const DOUBLE: Self = Self::single(1 << 5);
    pub(crate) const BYTES: Self = Self::single(1 << 6);
    pub(crate) const STRING: Self = Self::single(1 << 7);
    pub(crate) const ARRAY: Self = Self::single(1 << 8);
    pub(crate) const MAP: Self = Self::single(1 << 9);

    const fn single(kinds: u16) -> Self {
        Self { kinds, is_union: false, branches: 1 }
    }

    /// A union of `branches`.
    pub const fn union(branches: &[Self]) -> Self {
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
        Self { kinds, is_union: true, branches: branches.len() as u32 }
    }

    /// This shape, for an array or map. Taking its content's makes a union that holds itself with
    /// no record between, which Avro cannot express, a cycle that the compiler reports.
    pub(crate) const fn holding(self, _content: Self) -> Self {
        self
    }

    pub(crate) const fn with_null_at(self, index: u32) -> Self {
        assert!(
            self.kinds & Self::NULL.kinds == 0,
            "Avro has no `Option` of a type that can be null"
        );
        assert!(index <= self.branches, "the index in `NullAt` is past the union's last branch");
        Self { kinds: self.kinds | Self::NULL.kinds, is_union: true, branches: self.branches + 1 }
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
}
