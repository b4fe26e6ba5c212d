//! The features that one case has. Drawing these first, as swarm testing does, makes cases that are
//! extreme in one way, where drawing each value alone would make them all average.

use rand::prelude::*;

use super::fills::{self, Fill};
use super::mixes::{self, Mix};
use super::numbers::Magnitude;
use super::strategies::{RELATED, SPECIAL};
use crate::graphs::{self, GraphShape};
use crate::strategy::Attempt;
use crate::{Caps, Dice, EXTREME, Generator, LITERALS, Scope, SizeClass, UNIFORM};

#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub attempt: &'a Attempt<'a>,
    pub size: SizeClass,
    pub caps: Caps,
    /// The side that grids aim at.
    pub side: usize,
    pub fill: &'static Fill,
    pub shape: &'static GraphShape,
    /// Whether pairs that only look like edges get that shape too.
    pub favours_shape: bool,
    pub mix: &'static Mix,
    pub first_branch: usize,
    pub magnitude: Magnitude,
    /// Whether nothing is favoured, as in a naive loop.
    pub is_uniform: bool,
    pub is_extreme: bool,
    /// Whether early rounds may use up a sum that all must share.
    pub is_greedy: bool,
    pub relates: bool,
    pub has_special: bool,
    pub has_literals: bool,
}

impl<'a> Style<'a> {
    pub fn draw(attempt: &'a Attempt<'a>, dice: &mut Dice) -> Self {
        let Attempt { generator, description, strategy, size, .. } = *attempt;
        let is_uniform = strategy == UNIFORM;
        let is_alone = is_uniform || generator.only_drawn().is_some();
        let mut has = |name, percent| {
            name == strategy || !is_alone && generator.uses(name) && dice.random_ratio(percent, 100)
        };
        let is_extreme = has(EXTREME, if size == SizeClass::Largest { 42 } else { 3 });
        let size = if strategy == EXTREME { size } else { size.min(SizeClass::Full) };
        let caps = generator.affordable(attempt.caps);
        let [relates, has_special, has_literals] =
            [(RELATED, 50), (SPECIAL, 5), (LITERALS, 8)].map(|(name, percent)| has(name, percent));
        let (is_utmost, table) = (size == SizeClass::Utmost, fills::first_table(description));
        let side = dice.random_range(match size {
            SizeClass::Tiny => 2..=4,
            SizeClass::Small => 4..=10,
            SizeClass::Medium => 11..=40,
            SizeClass::Capped => caps.side..=caps.side,
            _ => 41..=300,
        });
        let shape = if is_utmost { graphs::PATH } else { graphs::choose(attempt, dice) };
        let favours_shape = match () {
            // Beside a real graph they are queries, which cost most when they span it.
            () if is_utmost => description.graphs.iter().all(|it| it.rules.is_empty()),
            () if strategy == shape.name => !is_uniform,
            () => !is_alone && dice.random_ratio(1, 3),
        };
        Self {
            attempt,
            size,
            caps,
            side,
            fill: fills::choose(attempt, table, dice),
            shape,
            favours_shape,
            mix: if is_utmost { mixes::UTMOST } else { mixes::choose(attempt, dice) },
            first_branch: dice.random_range(0..60),
            magnitude: if is_uniform { Magnitude::Any } else { Magnitude::draw(size, dice) },
            is_uniform,
            is_extreme,
            is_greedy: is_utmost || dice.random(),
            relates,
            has_special,
            has_literals,
        }
    }

    pub fn generator(&self) -> &'a Generator {
        self.attempt.generator
    }

    pub fn scope(&self) -> Scope {
        self.attempt.scope
    }
}
