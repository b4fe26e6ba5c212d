//! Draws one case of the Compare stage. The case is drawn again until the validator accepts it. If every case needs a
//! process of its own, a case that the programs have already had is drawn again too. The subject's behaviour never
//! influences the choice.
//!
//! A batch's [`Source`] says whether its cases are new ones of some level, or mutants of earlier cases. The *quick
//! levels* are those on which the reference has proved fast.

use anyhow::{Result, bail};
use gridcheck_description::Case;
use gridcheck_generate::{
    self as generate, Caps, Drawn, ENLARGED, Fingerprint, Level, MUTATION, NoInput, Rng, SizeClass,
    Space,
};
use rand::prelude::*;

use super::plan::Origin;
use super::probe::probe;
use super::schedule::{Drawing, Source};
use super::state::BatchRun;

/// How many inputs in a row the validator may refuse. A strict validator may accept only a rare input, but one that
/// accepts none must end the run with an error.
const MAX_REFUSALS: usize = 2000;

/// A case that the programs have already had is redrawn this many times from the batch's source, and then as many times
/// on random quick levels. A low level has few cases, so more draws there would only find more repeats.
const REDRAWS: usize = 6;

/// How often a mutant that is too large for the reference is drawn again. Mutants of large parents may never be small
/// enough, so a new case soon takes their place.
const MUTANTS: usize = 4;

/// Draws the case for this index. Returns `None` if the validator fails, or the time runs out.
pub(super) fn valid_case(
    run: &mut BatchRun,
    drawing: &Drawing,
    index: u64,
) -> Result<Option<(Case, Origin)>> {
    let space = run.programs.space;
    let rng = &mut drawing.generator.rng(index);
    let Some(mut drawn) = unseen_case(run, drawing, rng)? else { return Ok(None) };
    let mut why = String::new();
    for refusals in 0..MAX_REFUSALS {
        let origin = Origin::Generated { index, family: drawn.1, is_validated: true };
        if run.programs.validator.is_none() {
            return Ok(Some((drawn.0, origin)));
        }
        let cases = std::slice::from_ref(&drawn.0);
        let Some(trial) = probe(run, cases, origin, |run| run.programs.validate(cases))? else {
            return Ok(None);
        };
        run.findings.ledger.screened += 1;
        let Some(refusal) = trial.refusal() else {
            if refusals > 0 {
                run.feedback.drawn.push(Fingerprint::from(&drawn.0));
            }
            return Ok(Some((drawn.0, origin)));
        };
        run.findings.ledger.refused += 1;
        why = refusal.into();
        let Some(another) = run.until_deadline(|| drawing.after_refusals(space, refusals + 1, rng))
        else {
            return Ok(None);
        };
        drawn = another?;
    }
    let advice = match run.programs.generator {
        Some(_) => {
            "Those were gridcheck's own, so add --family generator to use only your generator's inputs"
        }
        None => {
            "Add its conditions to the description as `require` lines, or give samples to start from, or use a program of your own with --generator FILE --family generator"
        }
    };
    bail!(NoInput::new(
        space.description,
        format!(
            "the validator rejected {MAX_REFUSALS} generated inputs in a row. {advice}.\n{why}"
        )
    ))
}

/// Draws a case that the programs have not had, or a repeat if no new one is found. Returns `None` if the time runs
/// out.
fn unseen_case(run: &mut BatchRun, drawing: &Drawing, rng: &mut Rng) -> Result<Option<Drawn>> {
    let space = run.programs.space;
    let Some(first) = run.until_deadline(|| drawing.case(space, rng)).transpose()? else {
        return Ok(None);
    };
    // If many cases share a process, running a repeated case is cheaper than checking for repeats.
    if run.programs.allows_many_cases() {
        return Ok(Some(first));
    }
    let history = drawing.history.read().expect("no panic while it is held");
    let had_in_batch = run.feedback.drawn.clone();
    let is_new = |(case, _): &Drawn| {
        let case = Fingerprint::from(case);
        !history.has(case) && !had_in_batch.contains(&case)
    };
    let redraw = |count| {
        if count < REDRAWS || !drawing.generator.draws_from_scratch() {
            return drawing.case(space, rng).ok();
        }
        // Take the higher of two random levels, since a higher level has more cases that are still new.
        let mut random_index = || rng.random_range(0..drawing.quick_levels.len());
        let level = drawing.quick_levels[random_index().max(random_index())];
        drawing.new_case(space, level, rng).ok()
    };
    let mut drawn = first;
    if !is_new(&drawn) && !history.is_exhausted() {
        let other =
            run.until_deadline(|| (0..2 * REDRAWS).filter_map(redraw).find(is_new)).flatten();
        run.findings.ledger.spared += u64::from(other.is_some());
        drawn = other.unwrap_or(drawn);
    }
    run.feedback.drawn.push(Fingerprint::from(&drawn.0));
    Ok(Some(drawn))
}

impl Drawing<'_> {
    /// A case from the batch's source.
    fn case(&self, space: Space, rng: &mut Rng) -> Result<Drawn> {
        match self.source {
            Source::New(level) => self.new_case(space, level, rng),
            Source::OneField { caps, .. } => self.generator.draw_within(space, caps, rng),
            Source::Mutation | Source::UsersGenerator => self.mutant(space, rng),
        }
    }

    /// Draws a new case on a level. On the top level, one case in three is made by taking the small case with the
    /// greatest answer so far, and enlarging it to full size.
    fn new_case(&self, space: Space, level: Level, rng: &mut Rng) -> Result<Drawn> {
        let generator = self.generator;
        let may_enlarge = level == self.levels.top()
            && level.size > 0
            && generator.is_mixed()
            && generator.uses(ENLARGED);
        match self.pool.greatest() {
            Some(small) if may_enlarge && rng.random_ratio(1, 3) => {
                Ok((generate::enlarge(space.description, generator.scope, small, rng), ENLARGED))
            }
            _ => {
                // A length of special interest, such as a literal in a program's source, may exceed this level's cap.
                // It may be as great as on any quick level whose values are at least as large.
                let quick = self.quick_levels.iter().filter(|quick| quick.values >= level.values);
                let notable_length =
                    quick.map(|&quick| self.levels.caps(quick).length).max().unwrap_or(0);
                generator.draw_within(
                    space,
                    Caps { notable_length, ..self.levels.caps(level) },
                    rng,
                )
            }
        }
    }

    /// Draws a mutant of an earlier case that stays on the quick levels, or else a new case on one of them.
    fn mutant(&self, space: Space, rng: &mut Rng) -> Result<Drawn> {
        // If mutation is the only source, no level's time is ever measured, so every mutant is accepted.
        let is_quick = |case: &Case| {
            !self.generator.draws_from_scratch()
                || self.quick_levels.contains(&self.levels.of(space.description, case))
        };
        let mutate = |_| {
            let (parent, donor) = self.pool.pick(rng).zip(self.pool.pick(rng))?;
            generate::mutate(space.description, self.generator.scope, parent, donor, rng)
        };
        match (0..MUTANTS).map_while(mutate).find(is_quick) {
            Some(case) => Ok((case, MUTATION)),
            None if !self.generator.draws_from_scratch() => {
                self.generator.draw_of_size(space, SizeClass::Small, rng)
            }
            None => {
                let is_small =
                    |level: &&Level| self.levels.items(**level) <= generate::Pool::MAX_CELLS as f64;
                let level = self
                    .quick_levels
                    .iter()
                    .filter(is_small)
                    .choose(rng)
                    .copied()
                    .unwrap_or_default();
                self.generator.draw_within(space, self.levels.caps(level), rng)
            }
        }
    }

    /// Draws again after the validator has refused so many cases. The first retries use the batch's source. After that,
    /// two in three are mutants, since accepted cases are the best guide to what the validator accepts, and the rest
    /// are tiny or small.
    fn after_refusals(&self, space: Space, refusals: usize, rng: &mut Rng) -> Result<Drawn> {
        let generator = self.generator;
        match refusals {
            ..3 => self.case(space, rng),
            _ if !refusals.is_multiple_of(3)
                && generator.uses(MUTATION)
                && !self.pool.is_empty() =>
            {
                self.mutant(space, rng)
            }
            _ if rng.random() => generator.draw_of_size(space, SizeClass::Tiny, rng),
            _ => generator.draw_of_size(space, SizeClass::Small, rng),
        }
    }
}
