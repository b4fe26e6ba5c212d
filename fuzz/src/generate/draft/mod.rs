//! Draws a case from its description alone, a field at a time, so that it keeps the rules.
//!
//! A number is moved to the nearest value that its rules allow, and a table is repaired. Only when
//! that fails is the case drawn again.

mod canvas;
mod fills;
mod mixes;
mod numbers;
mod numeric;
mod room;
mod rounds;
mod shares;
mod sizes;
mod style;
mod tables;
mod wishes;

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail};
use rand::prelude::*;

use super::repair::Repair;
use super::{
    Dice, Drawn, FIRST_LARGEST, Families, GENERATOR, Generator, Lane, MUTATION, NoInput, SizeClass,
    Space, graphs,
};
use crate::puzzle::{Breach, Case, Cause, Context, Description, Round, Stop};
use rounds::{Key, OpenRepeat};
use shares::Allowance;
use style::Style;
use wishes::Wishes;

/// The draws of a case share this much work for each that is allowed, in cells and rounds.
const WORK_PER_DRAW: usize = 20_000;

/// So many draws have the size that was wished for.
const WISHED_DRAWS: usize = 3;

/// The strategy that makes a table from an earlier one, and aims coordinates.
const RELATED: &str = "related";

/// The strategy that puts every size and number at a bound.
const EXTREME: &str = "extreme";

/// The families that any description has.
pub struct GeneralFamilies;

impl Families for GeneralFamilies {
    fn names(&self) -> Vec<&'static str> {
        names(fills::ALL, graphs::SHAPES, mixes::ALL)
    }

    fn fitting_names(&self, description: &Description) -> Vec<&'static str> {
        names(
            if description.has_grid() { fills::ALL } else { fills::FOR_LISTS },
            if description.graphs.is_empty() {
                &[]
            } else {
                graphs::shapes_for(description.has_only_trees())
            },
            if description.blocks.len() > 1 { mixes::ALL } else { &[] },
        )
    }

    fn are_steered(&self) -> bool {
        true
    }

    fn max_side(&self, _: &Description, wish: Option<usize>) -> Result<usize> {
        Ok(wish.unwrap_or(usize::MAX))
    }

    fn case(&self, generator: &Generator, space: Space, index: u64) -> Result<Drawn> {
        let size = match generator.lane(index, false) {
            Lane::Blind(_) if index == FIRST_LARGEST => SizeClass::Utmost,
            Lane::Blind(size) => size,
            _ => SizeClass::Small,
        };
        draw(generator, space.description, size, &mut generator.dice(index))
    }

    fn largest(&self, generator: &Generator, space: Space, dice: &mut Dice) -> Result<Drawn> {
        let mut one = || draw(generator, space.description, SizeClass::Largest, dice);
        // Some sizes are put at their least, which is large only under a product bound.
        Ok(std::cmp::max_by_key(one()?, one()?, |drawn| drawn.0.cells()))
    }
}

fn names(
    fills: &[fills::Fill],
    shapes: &[graphs::GraphShape],
    mixes: &[mixes::Mix],
) -> Vec<&'static str> {
    // Each kind begins with `uniform`.
    let others =
        shapes.iter().map(|it| it.name).skip(1).chain(mixes.iter().map(|it| it.name).skip(1));
    fills
        .iter()
        .map(|it| it.name)
        .chain(others)
        .chain([RELATED, EXTREME, MUTATION, GENERATOR])
        .collect()
}

pub(super) fn draw(
    generator: &Generator,
    description: &Description,
    size: SizeClass,
    dice: &mut Dice,
) -> Result<Drawn> {
    let (mut obstacles, mut work) = (BTreeMap::new(), 0);
    let mut tries = 0;
    while tries < generator.max_draws {
        let style = Style::draw(generator, description, fallback(size, tries), dice);
        let mut draft = Draft::new(description, style, dice);
        let result = draft.fill();
        work += draft.work + draft.repair.work;
        match result {
            Ok(()) if generator.scope.admits(description, &draft.case) => {
                return Ok((draft.case, style.name));
            }
            Ok(()) | Err(Obstacle::Scope) => *obstacles.entry(None).or_insert(0) += 1,
            Err(Obstacle::Breach(breach)) => match breach.mistake(description) {
                Some(mistake) => return Err(mistake.into()),
                None => *obstacles.entry(Some(breach.span)).or_insert(0) += 1,
            },
        }
        // What a large size has used up is no reason to refuse the small ones.
        (tries, work) = match work > max_work(generator) {
            false => (tries + 1, work),
            true if tries < WISHED_DRAWS && size > SizeClass::Small => (WISHED_DRAWS, 0),
            true => break,
        };
    }
    let draws: usize = obstacles.values().sum();
    match obstacles.into_iter().max_by_key(|(_, count)| *count) {
        Some((Some(span), _)) => {
            let cause = format!(
                "no input could be made that keeps `{}`, in {draws} tries. If some input does, give a generator, or state the promise by bounds or simpler rules",
                description.quote(span)
            );
            bail!(NoInput(description.mistake(span, cause).to_string()))
        }
        _ if description.has_grid() => bail!(NoInput::new(
            description,
            format!(
                "no input fits both the description and --min-side, --max-side and the limit of {} cells",
                generator.scope.max_cells
            )
        )),
        _ => bail!(NoInput::new(
            description,
            format!(
                "every input that keeps the description is past the limit of {} items",
                generator.scope.max_cells
            )
        )),
    }
}

fn max_work(generator: &Generator) -> usize {
    generator.max_draws * WORK_PER_DRAW
}

/// A size that does not work out gives way to small ones, and now and then to one with more room.
fn fallback(wish: SizeClass, draw: usize) -> SizeClass {
    match draw {
        ..WISHED_DRAWS => wish,
        WISHED_DRAWS..6 if wish > SizeClass::Medium => SizeClass::Medium,
        _ if draw % 256 == 255 => SizeClass::Largest,
        _ if draw % 64 == 63 => SizeClass::Large,
        _ if draw % 8 == 7 => SizeClass::Medium,
        _ if draw.is_multiple_of(2) => SizeClass::Small,
        _ => SizeClass::Tiny,
    }
}

enum Obstacle {
    Breach(Breach),
    /// The case would be larger or smaller than was asked for.
    Scope,
}

impl<T: Into<Breach>> From<T> for Obstacle {
    fn from(breach: T) -> Self {
        Self::Breach(breach.into())
    }
}

struct Draft<'a> {
    description: &'a Description,
    style: Style<'a>,
    dice: &'a mut Dice,
    case: Case,
    repair: Repair<'a>,
    /// The `repeat`s and lists that are being filled, the innermost last.
    open: Vec<OpenRepeat>,
    allowances: Vec<Allowance<'a>>,
    /// The planned ends of edges whose lists are still to come.
    lists: Vec<Wishes>,
    /// The tuples of the rounds that are filled, and of those that are being filled.
    seen: HashSet<u128>,
    keys: Vec<Key>,
    /// How often a round of each block has been begun. It keeps apart the tuples of different rounds.
    attempts: Vec<u64>,
    /// Whether the rules hold so far, in the round that is being filled.
    holds: bool,
    last_side: Option<usize>,
    /// A cell of interest, whose row a coordinate has taken.
    aim: Option<(usize, usize)>,
    work: usize,
}

impl<'a> Draft<'a> {
    fn new(description: &'a Description, style: Style<'a>, dice: &'a mut Dice) -> Self {
        Self {
            description,
            style,
            dice,
            case: Case::blank(description),
            repair: Repair::new(description),
            open: Vec::new(),
            allowances: Vec::new(),
            lists: Vec::new(),
            seen: HashSet::new(),
            keys: Vec::new(),
            attempts: vec![0; description.blocks.len()],
            holds: true,
            last_side: None,
            aim: None,
            work: 0,
        }
    }

    fn fill(&mut self) -> Result<(), Obstacle> {
        self.description.walk(self)?;
        match self.description.check_case(&self.case) {
            Err(Breach { cause: Cause::Unmet, .. }) => {}
            checked => return Ok(checked?),
        }
        self.work += 8 * self.case.cells();
        self.repair.all(&mut self.case, self.dice);
        Ok(self.description.check_case(&self.case)?)
    }

    /// A bound that cannot be worked out is no mistake if a rule that guards it is broken.
    fn obstacle(&self, stop: Stop) -> Obstacle {
        let breach = Breach::from(stop);
        if self.holds {
            self.description.guarded(&self.case, breach)
        } else {
            Breach::unmet(breach.span)
        }
        .into()
    }

    /// Whether wishes have failed, so that values should be spread evenly instead.
    fn is_stuck(&self) -> bool {
        self.open.iter().any(|it| it.draw > 0)
    }

    fn is_spent(&self) -> bool {
        self.work + self.repair.work > max_work(self.style.generator)
    }

    /// The earlier round of a block that its current one copies.
    fn model(&self, block: usize) -> Option<Round> {
        self.open.last()?.model.filter(|it| it.block == block)
    }

    fn chance(&mut self, percent: u32) -> bool {
        self.dice.random_ratio(percent, 100)
    }

    fn context(&self) -> Context<'_> {
        self.description.context(&self.case, &self.repair.memo)
    }
}
