//! Makes an input as small as it can while a predicate holds. Only [`reduce`] knows of programs.
//!
//! Greedy edits go first. They can end in a dead end, so three searches look below it: among small
//! cases in its style, among generated cases of fewer cells, and among all smaller cases. Only the last, run to its end,
//! proves anything. Every step is strictly simpler, so it all terminates.

mod greedy;
mod predicate;
mod search;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::{Space, Supply};
pub use predicate::{Effort, StillFails, reduce};

use crate::run::Deadline;

/// Any longer time is as good as this, which is safe to multiply.
const LONGEST: Duration = Duration::from_secs(1 << 30);

/// What must stay true of the input. It is given only valid ones.
trait Predicate {
    /// Whether it holds for the input.
    fn holds(&mut self, input: &[Case]) -> Result<bool>;

    /// Whether many cases can be ruled out at once for about the price of one.
    fn is_quicker_in_bulk(&self) -> bool;

    /// If not, it holds for none of these cases, each as an input of its own.
    fn may_hold_for_any(&mut self, cases: &[Case]) -> Result<bool>;

    /// Looks for the first case of a supply for which it holds.
    fn search(&mut self, supply: Supply, time: Duration) -> Result<Search>;
}

enum Search {
    Found(Vec<Case>),
    /// It holds for none.
    Clean,
    Unfinished,
}

/// What a search has shown: none of the smaller inputs that it tried fails in the same way.
pub struct Proof {
    /// Which smaller inputs were tried, in words.
    pub tried: String,
    /// Whether those are all the smaller inputs that there are.
    pub is_complete: bool,
}

struct Shrinker<'a> {
    space: Space<'a>,
    /// The last input for which the predicate held.
    best: Vec<Case>,
    predicate: &'a mut dyn Predicate,
    deadline: Deadline<'a>,
    /// Hashes of the candidates for which it did not.
    tried: HashSet<u64>,
}

impl<'a> Shrinker<'a> {
    fn new(
        space: Space<'a>,
        input: Vec<Case>,
        predicate: &'a mut dyn Predicate,
        deadline: Deadline<'a>,
    ) -> Self {
        Self { space, best: input, predicate, deadline, tried: HashSet::new() }
    }

    /// Gives a step so much of the time that is left.
    fn within(&mut self, share: f64, step: fn(&mut Self) -> Result<()>) -> Result<()> {
        let deadline = self.deadline;
        self.deadline = deadline.within(deadline.left().min(LONGEST).mul_f64(share));
        let result = step(self);
        self.deadline = deadline;
        result
    }

    /// `prove` allows seconds for a proof.
    fn run(&mut self, prove: bool) -> Result<Option<Proof>> {
        // On a large input the edits may never end, and would leave the searches no time.
        self.within(0.4, Self::edit_quickly)?;
        self.within(0.4, Self::search_small)?;
        self.edit_quickly()?;
        self.within(0.75, Self::edit_greedily)?;
        if self.best.len() > *self.space.description.case_counts().start() {
            return self.edit_greedily().map(|()| None);
        }
        self.search_generated()?;
        let proof = self.search_exhaustively(prove)?;
        self.edit_greedily()?;
        Ok(proof)
    }
}
