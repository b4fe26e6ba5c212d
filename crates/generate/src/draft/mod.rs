//! Draws a case from its description alone, a field at a time, so that it keeps the rules.
//!
//! A number is moved to the nearest value that its rules allow, and a table is repaired. Only when
//! that fails is the case drawn again.

mod canvas;
mod composed;
mod fills;
mod mixes;
mod notable;
mod numbers;
mod numeric;
mod room;
mod rounds;
mod shares;
mod sizes;
mod special;
mod strategies;
mod style;
mod tables;
mod wishes;

use std::collections::HashSet;

use gridcheck_description::{Breach, Case, Cause, Context, Description, Round, Stop, interrupt};
use rand::prelude::*;
use rounds::{Key, OpenRepeat};
use shares::Allowance;
pub use strategies::GENERAL;
use style::Style;
use wishes::Wishes;

use super::repair::Repair;
use super::strategy::{Attempt, Obstacle};
use super::{Dice, MAX_RULE_STEPS};

fn draw(attempt: &mut Attempt, dice: &mut Dice) -> Result<Case, Obstacle> {
    let mut draft = Draft::new(attempt.description, Style::draw(attempt, dice), dice);
    let filled = interrupt::within_steps(MAX_RULE_STEPS, || draft.fill());
    let Draft { work, repair, case, .. } = draft;
    attempt.work = work + repair.work;
    let Some(filled) = filled else {
        attempt.generator.note_too_costly(&case);
        return Err(Obstacle::Scope);
    };
    filled.map(|()| case)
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
    /// Whether any size has been drawn.
    has_size: bool,
    last_side: Option<usize>,
    /// A cell of interest, whose row a coordinate has taken.
    aim: Option<(usize, usize)>,
    work: usize,
    /// How often a notable value was searched for.
    searches: usize,
}

impl<'a> Draft<'a> {
    fn new(description: &'a Description, style: Style<'a>, dice: &'a mut Dice) -> Self {
        let mut repair = Repair::new(description);
        repair.leaves_bounds = style.is_uniform || !style.is_extreme && dice.random_ratio(5, 6);
        Self {
            description,
            style,
            dice,
            case: Case::blank(description),
            repair,
            open: Vec::new(),
            allowances: Vec::new(),
            lists: Vec::new(),
            seen: HashSet::new(),
            keys: Vec::new(),
            attempts: vec![0; description.blocks.len()],
            holds: true,
            has_size: false,
            last_side: None,
            aim: None,
            work: 0,
            searches: 0,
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
        self.work + self.repair.work > self.style.generator().max_work()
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
