//! The mixes of a `repeat`: which kinds of query follow each other, and how alike they are.

use rand::prelude::*;

use crate::Dice;
use crate::strategy::Attempt;

pub(super) struct Mix {
    pub name: &'static str,
    pub weight: u32,
    /// Picks the branch for a round.
    pub branch: fn(Turn, &mut Dice) -> usize,
    /// How many rounds in a hundred copy an earlier one.
    pub copies: u32,
    /// How many have pairs of pointers that span all.
    pub spans: u32,
}

/// A round that is to take a branch.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    pub branches: usize,
    pub round: usize,
    pub rounds: usize,
    /// It is the same for the whole case, and says which branch comes first.
    pub offset: usize,
}

const fn mix(name: &'static str, weight: u32, branch: fn(Turn, &mut Dice) -> usize) -> Mix {
    Mix { name, weight, branch, copies: 0, spans: 0 }
}

pub(super) fn any_branch(turn: Turn, dice: &mut Dice) -> usize {
    dice.random_range(0..turn.branches)
}

/// Every kind of query, and mostly the costliest of each.
pub(super) const UTMOST: &Mix = &Mix { spans: 80, ..ALL[1] };

pub(super) const ALL: &[Mix] = &[
    mix("uniform", 36, any_branch),
    mix("alternating", 14, |turn, _| (turn.offset + turn.round) % turn.branches),
    // The last round is free, since a program often prints nothing for the others.
    mix("one-kind", 10, |turn, dice| match turn.round + 1 == turn.rounds {
        true => any_branch(turn, dice),
        false => turn.offset % turn.branches,
    }),
    // Which kind is the update is not known, so each may come first.
    mix("phases", 12, |turn, _| {
        (turn.offset + turn.round * turn.branches / turn.rounds) % turn.branches
    }),
    Mix { copies: 50, ..mix("repeated", 18, any_branch) },
    Mix { spans: 80, ..mix("whole-range", 10, any_branch) },
];

pub(super) fn choose(attempt: &Attempt, dice: &mut Dice) -> &'static Mix {
    attempt.choose(ALL, |mix| (mix.name, mix.weight), dice)
}
