//! Generators: each case is a pure function of a seed and an index.
//!
//! They aim at the corners that uniform grids miss, and know nothing of solvers or oracles. In the
//! manner of swarm testing, each case first draws which features it has at all, then their density.

mod sketch;
mod terrain;

use anyhow::{Result, bail};
use rand::prelude::*;
use serde::{Deserialize, Serialize};

pub use sketch::Sketch;

use crate::{Case, Puzzle};

/// The source of all randomness in a case.
pub type Dice = rand_chacha::ChaCha8Rng;

/// The side up to which most cases stay, since an oracle can answer those.
const SMALL_SIDE: usize = 8;

/// Bounds on the cases to generate.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Scope {
    /// The longest side, at least 2.
    pub max_side: usize,
    /// The most cells, at least 4.
    pub max_cells: usize,
    /// Whether cases keep to the statement's limits.
    pub legal: bool,
}

impl Scope {
    /// Rows and columns, with the extremes far more likely than by chance.
    pub fn shape(self, dice: &mut Dice) -> (usize, usize) {
        if self.max_cells < self.max_side.pow(2) {
            return self.nearly_full_shape(dice);
        }
        let side = match dice.random_range(0..100) {
            ..80 => SMALL_SIDE,
            80..90 => 2 * SMALL_SIDE,
            _ => self.max_side,
        };
        let side = side.min(self.max_side);
        let mut any_side = || dice.random_range(2..=side);
        let (rows, columns) = (any_side(), any_side());
        match dice.random_range(0..100) {
            ..30 => (side, side),
            30..45 => (side, columns),
            45..48 => (1, columns),
            48..52 => (2, side),
            _ => (rows, columns),
        }
    }

    /// The shrinker bounds the cells to look just below a known failure, so most shapes use them up.
    fn nearly_full_shape(self, dice: &mut Dice) -> (usize, usize) {
        let draws = dice.random_range(1..=8);
        let rows =
            (0..draws).map(|_| dice.random_range(1..=self.max_side.min(self.max_cells.isqrt())));
        let shapes = rows.map(|rows| (rows, self.max_side.min(self.max_cells / rows)));
        shapes.max_by_key(|(rows, columns)| rows * columns).expect("there is a draw")
    }

    /// The same scope with sides of at most `side`.
    pub fn within(self, side: usize) -> Self {
        Self { max_side: self.max_side.min(side), ..self }
    }

    fn admits(self, puzzle: &dyn Puzzle, case: &Case) -> bool {
        let fits = case.grid.side() <= self.max_side && case.grid.len() <= self.max_cells;
        fits && (!self.legal || puzzle.is_legal(case))
    }
}

/// An endless sequence of one puzzle's cases.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generator {
    /// Picks the sequence.
    pub seed: u64,
    /// Bounds the cases.
    pub scope: Scope,
    /// The place of the only family to use among the puzzle's.
    family: Option<usize>,
}

impl Generator {
    /// The default mix of all families, up to the statement's size.
    pub fn new(puzzle: &dyn Puzzle, seed: u64) -> Self {
        let max_side = puzzle.legend().statement_side;
        Self { seed, scope: Scope { max_side, max_cells: usize::MAX, legal: false }, family: None }
    }

    /// Uses only the family of this name.
    pub fn only(self, puzzle: &dyn Puzzle, name: &str) -> Result<Self> {
        let names = Vec::from_iter(puzzle.families().iter().map(|family| family.name));
        match names.iter().position(|&known| known == name) {
            None => bail!("{} has no family {name:?}; it has {}", puzzle.name(), names.join(", ")),
            family => Ok(Self { family, ..self }),
        }
    }

    /// The case at `index`, from a ChaCha stream of its own.
    pub fn case(&self, puzzle: &dyn Puzzle, index: u64) -> Case {
        let mut dice = Dice::seed_from_u64(self.seed);
        dice.set_stream(index);
        let families = puzzle.families();
        let (family, scope) = match self.family {
            Some(only) => (&families[only], self.scope),
            None => {
                let family = families.choose_weighted(&mut dice, |family| family.weight);
                // The mix starts small, so that a slow subject meets its first failure early.
                let side = if index < 64 { 3 + index as usize / 12 } else { usize::MAX };
                (family.expect("a puzzle has families"), self.scope.within(side))
            }
        };
        loop {
            let mut case = (family.build)(&mut dice, scope);
            case.grid = case.grid.turned(dice.random_range(0..8));
            if scope.admits(puzzle, &case) {
                return case;
            }
        }
    }
}
