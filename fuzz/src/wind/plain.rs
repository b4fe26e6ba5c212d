//! A wind solver as a contestant would write it, with a hook wherever one might slip.

use gridcheck_description::{Case, Grid};

use super::LEGEND;
use crate::Solved;

pub(super) struct PlainWind {
    pub step: fn(&Grid, usize, (isize, isize)) -> Option<usize>,
    /// How many oases are noticed.
    pub oases: usize,
    /// Whether the second best may equal the best.
    pub ties: bool,
    pub combine: fn(best: u32, second_best: u32) -> u32,
    pub infinity: u32,
    pub max_sweeps: usize,
}

pub(super) const CORRECT: PlainWind = PlainWind {
    step: Grid::step,
    oases: usize::MAX,
    ties: true,
    combine: |best, second_best| (best + 3).min(second_best + 1),
    infinity: 1 << 30,
    max_sweeps: usize::MAX,
};

impl PlainWind {
    /// Sweeps the grid in reading order until nothing improves.
    pub fn solve(&self, case: &Case) -> Solved {
        let grid = super::grid(case);
        let mut days = vec![self.infinity; grid.len()];
        grid.find(b'*').take(self.oases).for_each(|oasis| days[oasis] = 0);
        let open = (0..grid.len()).filter(|&cell| grid[cell] != b'X');
        let open = Vec::from_iter(open.map(|cell| (cell, self.neighbours(grid, cell))));
        for _ in 0..self.max_sweeps {
            let mut improved = false;
            for (cell, neighbours) in &open {
                let offer = self.offer(neighbours.iter().map(|&next| days[next]));
                improved |= offer < days[*cell];
                days[*cell] = days[*cell].min(offer);
            }
            if !improved {
                break;
            }
        }
        let days = grid.find(b'@').map(|start| days[start]).find(|&days| days < self.infinity);
        Solved::from(days.map_or(-1, i64::from))
    }

    fn neighbours(&self, grid: &Grid, cell: usize) -> Vec<usize> {
        let around = LEGEND.moves.iter().filter_map(|&step| (self.step)(grid, cell, step));
        around.filter(|&next| grid[next] != b'X').collect()
    }

    fn offer(&self, neighbours: impl Iterator<Item = u32>) -> u32 {
        let (mut best, mut second_best) = (self.infinity, self.infinity);
        for days in neighbours {
            if self.ties || days != best {
                (best, second_best) = (best.min(days), second_best.min(best.max(days)));
            }
        }
        (self.combine)(best, second_best)
    }
}

#[cfg(test)]
mod tests {
    use gridcheck_generate::Generator;

    use super::CORRECT;
    use crate::wind::WIND;

    #[test]
    fn it_is_right_until_a_bug_is_planted() {
        let puzzle = WIND.problem();
        let (space, generator) = (puzzle.tolerated(), Generator::new(puzzle.tolerated(), 1));
        for (case, _) in (0..1000).map(|index| generator.case(space, index).unwrap()) {
            assert_eq!(CORRECT.solve(&case), (WIND.solve)(&case), "{case:?}");
        }
    }
}
