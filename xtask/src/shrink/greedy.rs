//! Takes the first simpler candidate that still fails, until none does.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use anyhow::Result;
use gridcheck_fuzz::failure::{Failure, Kind};
use gridcheck_fuzz::puzzle::Stream;
use gridcheck_fuzz::{Case, Puzzle, edits};

use super::Shrinker;
use crate::interrupt;

type Input = Vec<Case>;

/// The most cells to put in one run.
const WINDOW_CELLS: usize = 50_000;

impl Shrinker<'_> {
    pub(super) fn edit_greedily(&mut self) -> Result<()> {
        // After a success the candidates before it mostly fail as before, so go on from there, and
        // come back to them in another pass.
        let mut skip = 0;
        loop {
            match self.first_failing(skip)? {
                Some((position, failure)) => (skip, *self.best) = (position, failure),
                None if skip > 0 => skip = 0,
                None => return Ok(()),
            }
        }
    }

    /// Tries one candidate, then two in one run, then four: a success wastes at most half the work.
    fn first_failing(&mut self, skip: usize) -> Result<Option<(usize, Failure)>> {
        let (puzzle, input) = (self.hurried.puzzle, self.best.input.clone());
        let complexity = |input: &[Case]| {
            (
                input.len(),
                Vec::from_iter(input.iter().map(|case| edits::complexity(puzzle.legend(), case))),
            )
        };
        let bar = complexity(&input);
        let can_share = input.len() == 1
            && self.best.fault.kind != Kind::Timeout
            && self.hurried.referee().subject.takes_many();
        let widest =
            if can_share { WINDOW_CELLS.div_ceil(input[0].grid.len()).min(256) } else { 1 };

        let mut candidates = candidates(puzzle, &input).enumerate().skip(skip);
        let mut width = 1;
        loop {
            let mut window = Vec::new();
            while window.len() < width
                && !self.time_left().is_zero()
                && let Some((position, candidate)) = candidates.next()
            {
                interrupt::check()?;
                let is_allowed = !self.hurried.legal_only()
                    || candidate.iter().all(|case| puzzle.is_legal(case));
                if is_allowed
                    && complexity(&candidate) < bar
                    && !self.tried.contains(&hash(&candidate))
                {
                    window.push((position, candidate));
                }
            }
            if window.is_empty() {
                return Ok(None);
            }
            let found = self.try_window(&window)?;
            let missed = found.as_ref().map_or(window.len(), |(index, _)| *index);
            self.tried.extend(window[..missed].iter().map(|(_, candidate)| hash(candidate)));
            if let Some((index, failure)) = found {
                return Ok(Some((window[index].0, failure)));
            }
            width = widest.min(2 * width);
        }
    }

    /// The first of the window that fails. A window of several has only inputs of one case.
    fn try_window(&self, window: &[(usize, Input)]) -> Result<Option<(usize, Failure)>> {
        let referee = self.hurried.referee();
        if let [(_, input)] = window {
            return Ok(referee
                .trial(input)?
                .filter(|failure| self.accepts(failure))
                .map(|failure| (0, failure)));
        }
        let cases = Vec::from_iter(window.iter().map(|(_, input)| input[0].clone()));
        let is_wanted = |failure: &Failure| failure.input.len() == 1 && self.accepts(failure);
        let enough =
            |failures: &[Failure]| failures.iter().any(is_wanted) || self.time_left().is_zero();
        let failures = referee.compare(&cases, &[], &enough)?.failures;
        Ok(failures.into_iter().find(is_wanted).map(|failure| (failure.offset, failure)))
    }
}

/// Fewer cases, and then each case made smaller.
fn candidates<'a>(puzzle: &'a dyn Puzzle, input: &'a [Case]) -> Stream<'a, Input> {
    let fewer =
        edits::spans(input.len()).map(|gone| [&input[..gone.start], &input[gone.end..]].concat());
    let smaller = input.iter().enumerate().flat_map(move |(at, case)| {
        puzzle
            .smaller(case)
            .map(move |smaller| [&input[..at], &[smaller], &input[at + 1..]].concat())
    });
    Box::new(fewer.chain(smaller))
}

fn hash(input: &[Case]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(input)
}
