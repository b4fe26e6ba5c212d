//! A puzzle's own families, for one whose case is a grid of walls, floor, targets and markers, with
//! at most one number beside it.
//!
//! They aim at the corners that uniform grids miss. In the manner of swarm testing, each case first
//! draws which features it has at all, then their density.

pub mod bytes;
mod legend;
mod shape;
mod sketch;
mod terrain;

use std::sync::OnceLock;

use gridcheck_description::{Case, Grid};
use gridcheck_generate::{Aim, Dice, Generator, Scope, SizeClass, Strategies, Strategy};
pub use legend::Legend;
use rand::prelude::*;
pub use sketch::Sketch;
pub use terrain::Terrain;

/// A batch of larger grids would break the bound on a run's memory.
const MAX_SIDE: usize = 200;

const VAST: &str = "vast";

/// How many cases open the default mix.
const OPENING: u64 = 64;

/// A case as families and fuzz bytes see it.
#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    /// The map.
    pub grid: Grid,
    /// The number that comes with it, such as a time limit. It is 0 in a puzzle without one.
    pub limit: u64,
}

/// What a puzzle knows about making its own cases.
pub struct BoardFamilies {
    /// What its grids are made of.
    pub legend: Legend,
    /// The mix.
    pub families: &'static [Family],
    /// Puts markers and targets on a finished terrain.
    pub furnish: fn(&mut Sketch),
    /// Picks the number for a finished grid, in a puzzle that has one.
    pub limit: Option<fn(&mut Dice, &Grid) -> u64>,
    /// The board as a value for each field of the puzzle's description.
    pub case: fn(Board) -> Case,
    /// The way back.
    pub board: fn(&Case) -> Board,
    /// They are made when they are first needed.
    pub(crate) strategies: OnceLock<Strategies>,
}

/// A named generator.
pub struct Family {
    name: &'static str,
    /// Its share of the default mix.
    weight: u32,
    recipe: Recipe,
}

/// How a family makes its grids.
#[derive(Clone, Copy)]
pub enum Recipe {
    /// Every shape, symbol and place is equally likely.
    Uniform,
    /// This terrain with sides of at most so many cells, furnished.
    Furnished(Terrain, usize),
    /// Walls or targets in a regular pattern, and the markers anywhere.
    Periodic,
    /// The largest shape, bare, with its markers and one target far apart.
    Vast,
    /// All its own work, on an empty floor.
    Own(fn(&mut Sketch)),
    /// The same on one of the largest shapes.
    OwnLarge(fn(&mut Sketch)),
}

impl Family {
    /// A family with this share of the default mix.
    pub const fn new(name: &'static str, weight: u32, recipe: Recipe) -> Self {
        Self { name, weight, recipe }
    }

    /// The family of a terrain that every puzzle has.
    pub const fn of(terrain: Terrain, weight: u32) -> Self {
        Self::new(terrain.name(), weight, Recipe::Furnished(terrain, usize::MAX))
    }
}

/// The mix starts small, so that a slow subject meets its first failure early. Yet every fourth of
/// those cases is as large as can be, so that a short run reaches that too.
fn aim(generator: &Generator, index: u64) -> Aim {
    let any = Aim::from(SizeClass::Small);
    match index {
        _ if index >= OPENING || !generator.is_mixed() => any,
        _ if index % 4 == 3 && generator.uses(VAST) => Aim { strategy: Some(VAST), ..any },
        _ => Aim { max_side: 3 + index as usize / 12, ..any },
    }
}

impl BoardFamilies {
    /// Each family as a strategy.
    pub fn strategies(&'static self) -> &'static Strategies {
        let strategy = |&Family { name, weight, recipe }| Strategy {
            name,
            weight: Box::new(move |_| Some(weight)),
            shape_rank: Some(0),
            draw: Box::new(move |attempt, dice| {
                let mut scope = attempt.scope;
                if attempt.size >= SizeClass::Largest {
                    scope.min_side = scope.max_side;
                }
                Ok((self.case)(self.build(recipe, dice, scope)))
            }),
        };
        self.strategies.get_or_init(|| {
            let all = self.families.iter().map(strategy).collect();
            Strategies::for_grids(all, aim, self.legend.statement_side, MAX_SIDE)
        })
    }

    fn build(&self, recipe: Recipe, dice: &mut Dice, scope: Scope) -> Board {
        let shape = match recipe {
            Recipe::Uniform => return self.uniform(dice, scope),
            Recipe::Furnished(_, side) => shape::any(scope.within(side), dice),
            Recipe::Own(_) => shape::any(scope, dice),
            Recipe::Periodic if dice.random() => shape::any(scope, dice),
            Recipe::Periodic | Recipe::Vast | Recipe::OwnLarge(_) => shape::large(scope, dice),
        };
        let mut sketch = Sketch::new(self.legend, dice, shape);
        match recipe {
            Recipe::Furnished(terrain, _) => {
                sketch.lay(terrain);
                (self.furnish)(&mut sketch);
            }
            Recipe::Own(build) | Recipe::OwnLarge(build) => build(&mut sketch),
            Recipe::Periodic => sketch.periodic(),
            Recipe::Vast | Recipe::Uniform => sketch.far_apart(),
        }
        let grid = sketch.grid.turned(sketch.dice.random_range(0..8));
        Board { limit: self.limit.map_or(0, |limit| limit(dice, &grid)), grid }
    }

    fn uniform(&self, dice: &mut Dice, scope: Scope) -> Board {
        let mut side = || dice.random_range(scope.min_side.max(2)..=scope.max_side);
        let shape = (side(), side());
        let mut sketch = Sketch::new(self.legend, dice, shape);
        sketch.noise();
        let grid = sketch.grid;
        Board {
            limit: self.limit.map_or(0, |_| dice.random_range(1..=2 * grid.len() as u64)),
            grid,
        }
    }
}
