//! Finding the cheapest path to a hex and, among the cheapest, the one that provokes least.

use std::{cmp::Reverse, collections::BinaryHeap};

use super::{hex::Hex, steps::Walker};
use crate::engine::primitives::Effort;

/// The most movement that a search covers, which bounds its time and memory.
const MAX_BUDGET: i32 = 250;

#[derive(Clone, Copy, Default)]
struct Visit {
    /// Movement used and attacks provoked on the best way here; `None` until one is found.
    best: Option<(u16, u16)>,
    from: Hex,
}

/// Yields each hex in which a move can end, with the movement that it takes, cheapest first.
pub struct Search<'a> {
    walker: &'a Walker<'a>,
    effort: Effort<'a>,
    budget: i32,
    /// Hexes nearer this one come sooner, so that a search for it looks at fewer.
    toward: Option<Hex>,
    /// The square of `budget` hexes around the start, row by row.
    visits: Vec<Visit>,
    frontier: BinaryHeap<Reverse<(i32, u16, u16, Hex)>>,
}

impl<'a> Search<'a> {
    /// The first step is allowed whatever it costs.
    pub fn new(walker: &'a Walker<'a>, budget: i32, effort: Effort<'a>) -> Self {
        let budget = budget.clamp(1, MAX_BUDGET);
        let visits = vec![Visit::default(); (2 * budget as usize + 1).pow(2)];
        effort.spend(visits.len() / 8);
        Self {
            walker,
            effort,
            budget,
            toward: None,
            visits,
            frontier: BinaryHeap::from([Reverse((0, 0, 0, walker.start))]),
        }
    }

    pub fn toward(self, goal: Hex) -> Self {
        Self { toward: Some(goal), ..self }
    }

    fn index(&self, hex: Hex) -> Option<usize> {
        let offset = hex.axial() - self.walker.start.axial();
        let index = (offset.x + self.budget) * (2 * self.budget + 1) + offset.y + self.budget;
        usize::try_from(index).ok().filter(|_| offset.length() <= self.budget)
    }

    fn visit(&self, hex: Hex) -> Option<&Visit> {
        self.visits.get(self.index(hex)?).filter(|visit| visit.best.is_some())
    }

    /// The hexes entered on the way to one that the search has yielded.
    pub fn path_to(&self, end: Hex) -> Vec<Hex> {
        let back = std::iter::successors(Some(end), |hex| self.visit(*hex).map(|visit| visit.from));
        let mut path: Vec<_> = back.take_while(|hex| *hex != self.walker.start).collect();
        path.reverse();
        path
    }

    fn expand(&mut self, from: Hex, used: u16, provoked: u16) {
        let start = self.walker.start;
        for to in from.neighbors().into_iter().filter(|to| *to != start) {
            let Some(index) = self.index(to) else { continue };
            let best = self.visits.get(index).and_then(|visit| visit.best);
            if best.is_some_and(|(least, _)| least <= used) {
                continue;
            }
            let Ok(cost) = self.walker.step(from, to).map(|cost| cost + i32::from(used)) else {
                continue;
            };
            let way = (
                cost as u16,
                provoked.saturating_add(self.walker.provoked(from, to).count() as u16),
            );
            let better =
                (cost <= self.budget || from == start) && best.is_none_or(|best| way < best);
            if let Some(visit) = self.visits.get_mut(index).filter(|_| better) {
                *visit = Visit { best: Some(way), from };
                let estimate = cost + self.toward.map_or(0, |goal| to.distance(goal));
                self.frontier.push(Reverse((estimate, way.1, way.0, to)));
            }
        }
    }
}

impl Iterator for Search<'_> {
    type Item = (Hex, i32);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.effort.charge(self.walker.effort()).ok()?;
            let Reverse((_, provoked, used, hex)) = self.frontier.pop()?;
            if hex == self.walker.start {
                self.expand(hex, used, provoked);
            } else if self.visit(hex).is_some_and(|visit| visit.best == Some((used, provoked))) {
                self.expand(hex, used, provoked);
                if self.walker.may_stop_at(hex) {
                    return Some((hex, used.into()));
                }
            }
        }
    }
}
