//! Finds routes on which the thief succeeds, by breadth-first search on bitboards.

use arrayvec::ArrayVec;

use super::Museum;
use super::board::{Bitboard, first, neighbours};

/// A shortest route enters each cell at most twice: once without a jewel, and once with one.
const MAX_MINUTES: usize = 128;

/// How many routes are remembered. Scanning more would take longer than a search.
const REMEMBERED: usize = 32;

/// Where the thief can be within some number of minutes.
#[derive(Clone, Copy)]
struct Frontier {
    anyhow: Bitboard,
    with_jewel: Bitboard,
}

/// The frontier of each minute.
type Trail = ArrayVec<Frontier, MAX_MINUTES>;

pub(super) struct Router {
    open: Bitboard,
    jewels: Bitboard,
    from: Bitboard,
    to: Bitboard,
    time_limit: u64,
    remembered: [Bitboard; REMEMBERED],
    found: usize,
}

impl Router {
    pub fn new(museum: &Museum) -> Self {
        let Museum { open, jewels, entrance, exit, time_limit, .. } = *museum;
        // When the doors touch, he does best to walk from either to a jewel, come back the same
        // way, and spend one minute between them. The way out is then all that we need.
        let (from, to, time_limit) = if museum.doors_touch() {
            (entrance | exit, jewels, time_limit.saturating_sub(1) / 2)
        } else {
            (entrance, exit, time_limit)
        };
        Self { open, jewels, from, to, time_limit, remembered: [0; REMEMBERED], found: 0 }
    }

    /// The `candidates` on some successful route that avoids `sealed`, if there is such a route.
    /// It tries to make them few.
    pub fn route(&mut self, sealed: Bitboard, candidates: Bitboard) -> Option<Bitboard> {
        let remembered = self.remembered.iter().take(self.found);
        let usable =
            remembered.filter(|&route| route & sealed == 0).map(|route| route & candidates);
        usable.min_by_key(|cells| cells.count_ones()).or_else(|| {
            let mut trail = Trail::new();
            let arrival = self.spread(self.open & !sealed, &mut trail)?;
            let route = self.retrace(&trail, arrival, candidates);
            self.remembered[self.found % REMEMBERED] = route;
            self.found += 1;
            Some(route & candidates)
        })
    }

    /// Fills the trail with the minutes before he arrives with a jewel, and returns where he does.
    fn spread(&self, open: Bitboard, trail: &mut Trail) -> Option<Bitboard> {
        let mut now = Frontier { anyhow: self.from, with_jewel: 0 };
        while now.with_jewel & self.to == 0 {
            let anyhow = now.anyhow | (neighbours(now.anyhow) & open);
            let with_jewel = (neighbours(now.with_jewel) & open) | (anyhow & self.jewels);
            let stuck = anyhow == now.anyhow && with_jewel == now.with_jewel;
            if stuck || trail.len() as u64 == self.time_limit {
                return None;
            }
            trail.try_push(now).ok()?;
            now = Frontier { anyhow, with_jewel };
        }
        Some(first(now.with_jewel & self.to))
    }

    /// Walks the trail backwards, keeping off new `candidates` where there is a choice.
    fn retrace(&self, trail: &Trail, mut here: Bitboard, candidates: Bitboard) -> Bitboard {
        let mut route = here;
        let mut carrying = true;
        for reach in trail.iter().rev() {
            carrying &= here & self.jewels == 0;
            let steps = neighbours(here) & if carrying { reach.with_jewel } else { reach.anyhow };
            let free = steps & (route | !candidates);
            here = first(if free == 0 { steps } else { free });
            route |= here;
        }
        route
    }
}
