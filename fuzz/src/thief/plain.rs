//! A thief solver as a contestant would write it, with a hook wherever one might slip.

use std::collections::VecDeque;

use gridcheck_description::{Case, Grid};

use super::{LEGEND, board};
use crate::Solved;
use crate::boards::Board;

pub(super) struct PlainThief {
    pub in_time: fn(minutes: u64, limit: u64) -> bool,
    pub step: fn(&Grid, usize, (isize, isize)) -> Option<usize>,
    pub can_enter: fn(symbol: u8, has_jewel: bool) -> bool,
    /// Which of the two visited arrays a state belongs in.
    pub layer: fn(has_jewel: bool) -> usize,
    pub can_seal: fn(&Grid, usize) -> bool,
    /// How many cells of a route are tried as the next seal.
    pub branches: usize,
    /// Whether so many disjoint routes prove that so many seals cannot do.
    pub hopeless: fn(routes: usize, seals: usize) -> bool,
    /// The length that the search gives when there is no route.
    pub infinity: Option<u64>,
    pub max_seals: usize,
    pub route_capacity: usize,
    pub queue_capacity: usize,
}

pub(super) const CORRECT: PlainThief = PlainThief {
    in_time: |minutes, limit| minutes <= limit,
    step: Grid::step,
    can_enter: |symbol, _| symbol != b'#',
    layer: usize::from,
    can_seal: |grid, cell| matches!(grid[cell], b'.' | b'J'),
    branches: usize::MAX,
    hopeless: |routes, seals| routes > seals,
    infinity: None,
    max_seals: 6,
    route_capacity: 128,
    queue_capacity: 128,
};

impl PlainThief {
    pub fn solve(&self, case: &Case) -> Solved {
        let fewest = (0..self.max_seals).find(|&seals| self.can_stop(board(case), 0, seals));
        Solved::from(fewest.unwrap_or(self.max_seals) as i64)
    }

    /// Whether `seals` more walls, none on a `spared` cell, can stop him.
    fn can_stop(&self, case: Board, mut spared: u64, seals: usize) -> bool {
        let routes = self.disjoint_routes(case.clone(), spared);
        let Some(route) = routes.first() else {
            return !self.infinity.is_some_and(|minutes| (self.in_time)(minutes, case.limit));
        };
        if seals == 0 || (self.hopeless)(routes.len(), seals) {
            return false;
        }
        route.iter().take(self.branches).any(|&cell| {
            let mut sealed = case.clone();
            sealed.grid[cell] = b'#';
            spared |= 1 << cell;
            self.can_stop(sealed, spared, seals - 1)
        })
    }

    /// The sealable cells of each route found by walling up the one before. A route with none
    /// repeats, up to one more than any answer.
    pub fn disjoint_routes(&self, mut case: Board, spared: u64) -> Vec<Vec<usize>> {
        let next = || {
            let mut route = self.route(&case)?;
            route.retain(|&cell| spared >> cell & 1 == 0 && (self.can_seal)(&case.grid, cell));
            route.iter().for_each(|&cell| case.grid[cell] = b'#');
            Some(route)
        };
        std::iter::from_fn(next).take(7).collect()
    }

    /// The cells of a shortest route, from the exit back.
    pub fn route(&self, Board { grid, limit }: &Board) -> Option<Vec<usize>> {
        let entrance = grid.find(b'S').next()?;
        let mut came_from = [[None; 64]; 2];
        came_from[0][entrance] = Some((0, entrance));
        let mut queue = VecDeque::from([(entrance, false, 0)]);
        let mut pushed = 1;
        while let Some((cell, has_jewel, minutes)) = queue.pop_front() {
            let state = ((self.layer)(has_jewel), cell);
            if grid[cell] == b'E' && has_jewel {
                assert!(minutes < self.route_capacity, "the route overflows its buffer");
                let states =
                    std::iter::successors(Some(state), |&(layer, cell)| came_from[layer][cell]);
                return Some(states.take(minutes).map(|(_, cell)| cell).collect());
            }
            if !(self.in_time)(minutes as u64 + 1, *limit) {
                continue;
            }
            for next in LEGEND.moves.iter().filter_map(|&step| (self.step)(grid, cell, step)) {
                let has_jewel = has_jewel || grid[next] == b'J';
                let seen = &mut came_from[(self.layer)(has_jewel)][next];
                if seen.is_none() && (self.can_enter)(grid[next], has_jewel) {
                    *seen = Some(state);
                    pushed += 1;
                    assert!(pushed <= self.queue_capacity, "the queue overflows its buffer");
                    queue.push_back((next, has_jewel, minutes + 1));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use gridcheck_generate::Generator;

    use super::CORRECT;
    use crate::thief::THIEF;

    #[test]
    fn it_is_right_until_a_bug_is_planted() {
        let puzzle = THIEF.problem();
        let (space, generator) = (puzzle.tolerated(), Generator::new(puzzle.tolerated(), 1));
        for (case, _) in (0..3000).map(|index| generator.case(space, index).unwrap()) {
            assert_eq!(CORRECT.solve(&case), (THIEF.solve)(&case), "{case:?}");
        }
    }
}
