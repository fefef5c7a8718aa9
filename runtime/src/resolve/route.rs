//! The ways through a writer's record that meet a reader's fields.

use super::plan::{DIRECT, Move, Route, StepId, Visit};
use crate::schema::{Field, Layout, Outline};

/// A type goes down its fields again each time that the order turns back. Past so many rounds it
/// is quicker to jump about in the bytes.
const MOST_ROUNDS: usize = 32;

/// The slot of the furthest place reached, while earlier fields are read.
const FURTHEST: usize = 0;

/// One of the reader's fields.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) field: usize,
    /// The writer's field that it is read from.
    pub(super) source: Option<usize>,
    pub(super) step: StepId,
}

/// The writer's record.
pub(super) struct Written<'a> {
    pub(super) layout: &'a Layout,
    pub(super) outline: &'a Outline,
    pub(super) fields: &'a [Field],
}

impl Written<'_> {
    /// The route for each [`Order`](crate::binary::Order). `wanted` is in the reader's.
    pub(super) fn routes(&self, wanted: &[Wanted]) -> [Route; 2] {
        // A default stays beside the field before it, where it costs no round.
        let (mut sorted, mut place) = (Vec::new(), None);
        for &one in wanted {
            place = one.source.or(place);
            sorted.push((place, one));
        }
        sorted.sort_by_key(|&(place, _)| place);
        let sorted: Vec<_> = sorted.into_iter().map(|(_, one)| one).collect();
        let turns = sorted.array_windows().filter(|[a, b]| a.field > b.field).count();
        [wanted, if turns < MOST_ROUNDS { &sorted } else { wanted }].map(|order| self.route(order))
    }

    fn route(&self, order: &[Wanted]) -> Route {
        let mut walk = Walk::new(self, order);
        let end = Wanted { field: usize::MAX, source: Some(self.fields.len()), step: DIRECT };
        let slots = (walk.last_slot > FURTHEST).then_some(walk.last_slot + 1);
        let visit = |(index, &Wanted { field, source, step })| {
            let open = slots.filter(|_| index == 0).map(Move::Open);
            let close = slots.filter(|_| index == order.len()).map(Move::Close);
            let way = source.map_or_else(Vec::new, |source| walk.go_to(source));
            let moves: Vec<_> = open.into_iter().chain(way).chain(close).collect();
            Visit { field, is_plain: moves.is_empty(), moves, step }
        };
        order.iter().chain([&end]).enumerate().map(visit).collect()
    }
}

struct Walk<'a> {
    written: &'a Written<'a>,
    /// By the writer's field: whether it is read at all, and the slot that keeps its place.
    is_read: Vec<bool>,
    slot_of: Vec<Option<usize>>,
    last_slot: usize,
    /// The first of the writer's fields that has not been passed.
    furthest: usize,
    has_gone_back: bool,
}

impl<'a> Walk<'a> {
    fn new(written: &'a Written<'a>, order: &[Wanted]) -> Self {
        let places = written.fields.len() + 1;
        let (mut is_read, mut slot_of) = (vec![false; places], vec![None; places]);
        let (mut last_slot, mut furthest, mut here) = (FURTHEST, 0, 0);
        for source in order.iter().filter_map(|wanted| wanted.source) {
            // Fields that are wanted later, but in their order, share the first one's slot.
            if source < furthest && here != source {
                last_slot += 1;
                slot_of[source] = Some(last_slot);
            }
            (is_read[source], furthest, here) = (true, furthest.max(source + 1), source + 1);
        }
        Self { written, is_read, slot_of, last_slot, furthest: 0, has_gone_back: false }
    }

    fn go_to(&mut self, source: usize) -> Vec<Move> {
        let moves = match self.slot_of[source] {
            Some(slot) => self.back(slot),
            None if source < self.furthest => Vec::new(),
            None => self.forward(source),
        };
        self.furthest = self.furthest.max(source + 1);
        moves
    }

    fn back(&mut self, slot: usize) -> Vec<Move> {
        let is_first = !std::mem::replace(&mut self.has_gone_back, true);
        is_first.then_some(Move::Mark(FURTHEST)).into_iter().chain([Move::ToMark(slot)]).collect()
    }

    fn forward(&mut self, target: usize) -> Vec<Move> {
        let Written { layout, outline, fields } = self.written;
        let resume = std::mem::take(&mut self.has_gone_back).then_some(Move::ToMark(FURTHEST));
        let passed = (self.furthest..target).flat_map(|at| {
            let (name, node) = (outline.members()[at].clone(), fields[at].node);
            let skip =
                Move::Skip { name, node, hop: layout.hop(node), is_read_later: self.is_read[at] };
            self.slot_of[at].map(Move::Mark).into_iter().chain([skip])
        });
        resume.into_iter().chain(passed).collect()
    }
}
