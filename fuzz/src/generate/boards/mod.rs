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

use anyhow::{Result, bail, ensure};
use rand::prelude::*;

pub use legend::Legend;
pub use sketch::Sketch;
pub use terrain::Terrain;

use super::{Dice, Drawn, Families, Generator, NoInput, Scope, Space};
use crate::puzzle::{Case, Description, Grid};

/// How often a family may miss the scope before we give up.
const MAX_DRAWS: usize = 10_000;

/// A batch of larger grids would break the bound on a run's memory.
const MAX_SIDE: usize = 200;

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

impl Families for BoardFamilies {
    fn names(&self) -> Vec<&'static str> {
        self.families.iter().map(|family| family.name).collect()
    }

    fn are_steered(&self) -> bool {
        false
    }

    fn max_side(&self, description: &Description, wish: Option<usize>) -> Result<usize> {
        let side = wish.unwrap_or(self.legend.statement_side);
        ensure!((2..=MAX_SIDE).contains(&side), "--max-side {side} is not in 2..={MAX_SIDE}");
        let sizes = description.fields.iter().filter(|field| field.is_size());
        Ok(sizes
            .filter_map(|field| field.extremes)
            .fold(side, |side, ends| side.min(ends.1 as usize)))
    }

    fn largest(&self, generator: &Generator, space: Space, dice: &mut Dice) -> Result<Drawn> {
        let scope = Scope { min_side: generator.scope.max_side, ..generator.scope };
        self.case(&Generator { scope, ..generator.clone() }, space, dice.random::<u64>() | 1 << 32)
    }

    fn case(&self, generator: &Generator, space: Space, index: u64) -> Result<Drawn> {
        let dice = &mut generator.dice(index);
        let (family, scope) = self.choose(generator, index, dice);
        for _ in 0..MAX_DRAWS {
            let case = (self.case)(self.build(family.recipe, dice, scope));
            if scope.admits(space.description, &case) && space.admits(&case) {
                return Ok((case, family.name));
            }
        }
        let Scope { min_side, max_side, .. } = scope;
        bail!(NoInput::new(
            space.description,
            format!(
                "the family {} makes no case with sides of {min_side} to {max_side}",
                family.name
            )
        ))
    }
}

impl BoardFamilies {
    /// The mix starts small, so that a slow subject meets its first failure early. Yet every fourth
    /// of those cases is as large as can be, so that a short run reaches that too.
    fn choose(&self, generator: &Generator, index: u64, dice: &mut Dice) -> (&Family, Scope) {
        let is_vast =
            |family: &&Family| matches!(family.recipe, Recipe::Vast) && generator.uses(family.name);
        let forced = match &generator.family {
            Some(only) => self.families.iter().find(|family| family.name == only),
            None => {
                self.families.iter().find(is_vast).filter(|_| index < OPENING && index % 4 == 3)
            }
        };
        if let Some(family) = forced {
            return (family, generator.scope);
        }
        let weight = |family: &Family| family.weight * u32::from(generator.uses(family.name));
        let family =
            self.families.choose_weighted(dice, weight).expect("`uniform` is always in use");
        let side = if index < OPENING { 3 + index as usize / 12 } else { usize::MAX };
        (family, generator.scope.within(side))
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
