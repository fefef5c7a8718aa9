//! How one column spells its values. It has one spelling, so a cell that can be read only one way
//! settles those that could be read two ways, and a cell in another spelling is a fault.

use super::{DateOrder, DecimalMark, Fault};

/// A currency's sign, such as `€` or `R$`, padded with zeros.
pub(super) type Currency = [u8; 6];

/// What a column's cells have shown so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Style {
    pub(super) mark: Option<DecimalMark>,
    /// Whether a number such as `1.234` has been read as it usually is, with no proof.
    pub(super) assumes_point: bool,
    pub(super) order: Option<DateOrder>,
    pub(super) currency: Option<Currency>,
    /// For times that are counted from 1970.
    pub(super) nanos_in_unit: Option<i64>,
}

/// What a cell needs to know of its column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Question {
    DecimalMark,
    DateOrder,
    /// Whether its times are counted from 1970.
    IsCounted,
}

impl Question {
    pub(super) fn advice(self) -> &'static str {
        match self {
            Self::DecimalMark => {
                "its mark may be a decimal one or may group thousands; set --decimal-mark"
            }
            Self::DateOrder => "the day or the month may come first; set --date-order",
            Self::IsCounted => {
                "it may be a date and an hour, or seconds since 1970; set --date-format"
            }
        }
    }
}

impl Style {
    pub(super) fn answers(&self, question: Question) -> bool {
        match question {
            Question::DecimalMark => self.mark.is_some(),
            Question::DateOrder => self.order.is_some(),
            Question::IsCounted => self.nanos_in_unit.is_some(),
        }
    }

    /// Whether a number of digits with a point, and so many `places` after it, shows nothing new.
    #[inline(always)]
    pub(super) fn knows_point(&self, places: usize) -> bool {
        places == 0 || self.mark == Some(DecimalMark::Point) || (self.assumes_point && places == 3)
    }

    /// Adds what `other` shows, unless the two disagree.
    pub(super) fn learn(&mut self, other: Self) -> Result<(), Fault> {
        fn join<T: PartialEq>(
            a: Option<T>,
            b: Option<T>,
            cause: &'static str,
        ) -> Result<Option<T>, Fault> {
            match (a, b) {
                (Some(a), Some(b)) if a != b => Err(Fault::because(cause)),
                (a, b) => Ok(a.or(b)),
            }
        }
        const MARKS: &str =
            "other numbers in its column have the other decimal mark; set --decimal-mark";
        const ORDERS: &str =
            "other dates in its column have the day and the month the other way round";
        let joined = Self {
            mark: join(self.mark, other.mark, MARKS)?,
            assumes_point: self.assumes_point || other.assumes_point,
            order: join(self.order, other.order, ORDERS)?,
            currency: join(self.currency, other.currency, "its column has another currency too")?,
            nanos_in_unit: join(
                self.nanos_in_unit,
                other.nanos_in_unit,
                "other times in its column count another unit",
            )?,
        };
        join(joined.mark, joined.assumes_point.then_some(DecimalMark::Point), MARKS)?;
        *self = joined;
        Ok(())
    }
}

/// Joins the styles of each column, unless any two disagree.
pub(super) fn joined(known: &[Style], more: impl Iterator<Item = Style>) -> Option<Vec<Style>> {
    known
        .iter()
        .copied()
        .zip(more)
        .map(|(mut known, more)| known.learn(more).ok().map(|()| known))
        .collect()
}
