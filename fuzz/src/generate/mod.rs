//! Where inputs come from: families, mutation, enumeration and fuzz bytes.
//!
//! A blind case is a pure function of a seed and an index. Nothing here knows a solver, since a
//! broken one would steer away from its own bug.

pub mod boards;
mod draft;
mod enumerate;
mod graphs;
mod limits;
mod mutate;
pub mod order;
mod periodic;
mod pool;
mod refit;
mod repair;
mod reshape;
mod scope;
pub mod simplify;
mod solve;
mod supply;

use anyhow::{Result, bail, ensure};
use rand::prelude::*;
use serde::{Deserialize, Serialize};

pub use draft::GeneralFamilies;
pub use enumerate::{Enumeration, MAX_CELLS, Values};
pub use limits::at_limits;
pub use mutate::mutate;
pub use pool::Pool;
pub use scope::{Scope, SizeClass};
pub use supply::{Entry, Shard, Supply};

use crate::puzzle::{Case, Description};

/// The source of all randomness in a case.
pub type Dice = rand_chacha::ChaCha8Rng;

/// The strategy that changes samples and earlier cases.
pub const MUTATION: &str = "mutation";
/// The strategy that keeps the cases with rare answers, for mutation.
pub const STEERING: &str = "steering";
/// The strategy that bisects a number to where the answer flips.
pub const THRESHOLD: &str = "threshold";
/// The family of the user's own generator.
pub const GENERATOR: &str = "generator";

/// The index of the first case of the largest size. It is the most extreme, since a slow subject may
/// get no second.
const FIRST_LARGEST: u64 = 40;

/// No valid input could be found, for this reason.
#[derive(Debug)]
pub struct NoInput(String);

impl NoInput {
    /// For a reason that lies with no one line of the description.
    pub fn new(description: &Description, why: impl std::fmt::Display) -> Self {
        Self(
            description
                .file
                .as_ref()
                .map_or_else(|| why.to_string(), |file| format!("{file}: {why}")),
        )
    }
}

impl std::fmt::Display for NoInput {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for NoInput {}

/// The inputs that a subject may be given.
#[derive(Clone, Copy)]
pub struct Space<'a> {
    /// What they must keep.
    pub description: &'a Description,
    /// What makes them.
    pub families: &'static dyn Families,
    /// Whether families, stored files and enumerations go further than the description allows.
    pub is_narrowed: bool,
    /// Whether each free number counts the steps of a walk, so that values past twice the cells
    /// change no answer.
    pub numbers_count_steps: bool,
}

impl Space<'_> {
    /// Whether a case that was read, drawn or enumerated is one of these.
    pub fn admits(&self, case: &Case) -> bool {
        !self.is_narrowed || self.description.check_case(case).is_ok()
    }
}

/// A puzzle's ways to make a case from nothing.
pub trait Families: Sync {
    /// The names that `--family` takes.
    fn names(&self) -> Vec<&'static str>;

    /// Those of them that make a difference for this description.
    fn fitting_names(&self, _: &Description) -> Vec<&'static str> {
        self.names()
    }

    /// Whether some cases are left to mutation and to the user's generator. If not, every case is a
    /// function of the seed and its index.
    fn are_steered(&self) -> bool;

    /// The longest side to make, if the user wishes for this one or for none.
    fn max_side(&self, description: &Description, wish: Option<usize>) -> Result<usize>;

    /// The case at `index`.
    fn case(&self, generator: &Generator, space: Space, index: u64) -> Result<Drawn>;

    /// One of the largest cases.
    fn largest(&self, generator: &Generator, space: Space, dice: &mut Dice) -> Result<Drawn>;
}

/// An endless sequence of one puzzle's cases.
#[derive(Clone, Serialize, Deserialize)]
pub struct Generator {
    /// Picks the sequence.
    pub seed: u64,
    /// Bounds the cases.
    pub scope: Scope,
    /// How often a case is drawn before its rules count as impossible to meet.
    pub max_draws: usize,
    family: Option<String>,
    without: Vec<String>,
    is_steered: bool,
}

/// What a case is made of. Under a time budget, each lane gets its share of the time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lane {
    /// Drawn from nothing.
    Blind(SizeClass),
    /// A change to a sample or an earlier case.
    Steered,
    /// From the user's own generator.
    Outside,
}

/// A case, and the family that made it.
pub type Drawn = (Case, &'static str);

impl Generator {
    /// The default mix of all families.
    pub fn new(space: Space, seed: u64) -> Self {
        let max_side = space.families.max_side(space.description, None).unwrap_or(usize::MAX);
        let (scope, is_steered) = (Scope { max_side, ..Scope::ANY }, space.families.are_steered());
        Self { seed, scope, max_draws: 2000, family: None, without: Vec::new(), is_steered }
    }

    /// Uses only the family of this name.
    pub fn only(self, space: Space, name: &str) -> Result<Self> {
        let fitting = || space.families.fitting_names(space.description).join(", ");
        ensure!(
            space.families.names().contains(&name),
            "there is no family {name:?}; it has {}",
            fitting()
        );
        Ok(Self { family: Some(name.into()), ..self })
    }

    /// Leaves out the family or strategy of this name.
    pub fn without(mut self, space: Space, name: &str) -> Result<Self> {
        let optional = |mut names: Vec<&'static str>| {
            names.extend([STEERING, THRESHOLD].into_iter().filter(|_| self.is_steered));
            names.retain(|&name| name != "uniform");
            names
        };
        if !optional(space.families.names()).contains(&name) {
            let fitting = optional(space.families.fitting_names(space.description));
            bail!("there is no strategy {name:?} to leave out; it has {}", fitting.join(", "));
        }
        self.without.push(name.into());
        Ok(self)
    }

    /// Whether any of its cases are drawn from nothing, so that their size can be chosen.
    pub fn is_drawn(&self) -> bool {
        !matches!(self.family.as_deref(), Some(MUTATION | GENERATOR))
    }

    /// Whether a family or strategy is in use.
    pub fn uses(&self, name: &str) -> bool {
        !self.without.iter().any(|it| it == name)
    }

    /// The family that was asked for if it is among these, or else one of those in use, by weight.
    /// One of them is `uniform`.
    fn choose<T>(
        &self,
        all: &'static [T],
        name_and_weight: impl Fn(&T) -> (&'static str, u32),
        dice: &mut Dice,
    ) -> &'static T {
        let only = all.iter().find(|it| self.family.as_deref() == Some(name_and_weight(it).0));
        let weight =
            |it: &T| Some(name_and_weight(it)).filter(|it| self.uses(it.0)).map_or(0, |it| it.1);
        only.unwrap_or_else(|| {
            all.choose_weighted(dice, weight).expect("`uniform` is always in use")
        })
    }

    /// The ChaCha stream of the case at `index`.
    pub fn dice(&self, index: u64) -> Dice {
        let mut dice = Dice::seed_from_u64(self.seed);
        dice.set_stream(index);
        dice
    }

    /// The lanes that have cases.
    pub fn lanes(&self, has_generator: bool) -> Vec<Lane> {
        let mut lanes = Vec::new();
        for lane in (0..2000).map(|index| self.lane(index, has_generator)) {
            if !lanes.contains(&lane) {
                lanes.push(lane);
            }
        }
        lanes
    }

    /// The run begins small and plain, so that easy bugs fall at once, and soon tries each size.
    pub fn lane(&self, index: u64, has_generator: bool) -> Lane {
        if !self.is_steered {
            return Lane::Blind(SizeClass::Small);
        }
        let [kind, size, ..] = xxhash_rust::xxh3::xxh3_64(&index.to_le_bytes()).to_le_bytes();
        let size = match (index, size) {
            (..8, _) => SizeClass::Tiny,
            (16, _) => SizeClass::Medium,
            (24, _) => SizeClass::Large,
            (FIRST_LARGEST, _) => SizeClass::Largest,
            (_, ..100) => SizeClass::Tiny,
            (_, 100..222) => SizeClass::Small,
            (_, 222..246) => SizeClass::Medium,
            (_, 246..252) if index > 24 => SizeClass::Large,
            _ if index > FIRST_LARGEST => SizeClass::Largest,
            _ => SizeClass::Small,
        };
        let is_free = index >= 4 && size <= SizeClass::Small;
        match (self.family.as_deref(), kind) {
            (Some(MUTATION), _) => Lane::Steered,
            (Some(GENERATOR), _) => Lane::Outside,
            (None, ..120) if is_free && self.uses(MUTATION) => Lane::Steered,
            (None, 200..) if is_free && has_generator && self.uses(GENERATOR) => Lane::Outside,
            _ => Lane::Blind(size),
        }
    }

    /// The blind case at `index`.
    pub fn case(&self, space: Space, index: u64) -> Result<Drawn> {
        space.families.case(self, space, index)
    }

    /// One of the largest cases, of any family.
    pub fn largest(&self, space: Space, dice: &mut Dice) -> Result<Drawn> {
        space.families.largest(self, space, dice)
    }

    /// A case of about this size, by the description alone.
    pub fn draft(&self, space: Space, size: SizeClass, dice: &mut Dice) -> Result<Drawn> {
        draft::draw(self, space.description, size, dice)
    }
}
