//! Draws the case at an index with the help of the user's programs: the validator screens it, the
//! reference's answers steer it, and the generator may write it. The subject has no part.

use anyhow::{Context, Result, bail};
use gridcheck_description::Case;
use gridcheck_generate::{
    self as generate, Dice, Drawn, Fingerprint, Generator, Lane, NoInput, Pool, SizeClass, Space,
};
use rand::prelude::*;

use super::plan::Origin;
use super::probe::probe;
use super::state::BatchRun;
use super::threshold::threshold;
use super::{
    Culprit, FailingInput, Failure, Fault, Kind, Outcome, Output, Question, Reply, Request, Rerun,
    Response,
};

/// How many inputs in a row the validator may refuse.
const MAX_REFUSALS: usize = 2000;

/// How often a case that the programs have had is drawn again: first in its own lane, then by a walk
/// through the domain, and then as any small case.
const REDRAWS: usize = 8;

/// Marks the stream of a case that is drawn again.
const REDRAWN: u64 = 1 << 62;

pub(super) struct Steering<'a> {
    generator: &'a Generator,
    pool: &'a Pool,
    /// The other side of the last threshold, which takes the next steered index.
    spare: Option<Case>,
}

impl<'a> Steering<'a> {
    pub fn new(generator: &'a Generator, pool: &'a Pool) -> Self {
        Self { generator, pool, spare: None }
    }

    /// A case that the validator accepts. There is none if that fails, or the time runs out.
    pub fn draw(&mut self, run: &mut BatchRun, index: u64) -> Result<Option<(Case, Origin)>> {
        let (space, lane) = (run.programs.space, self.generator.lane(index, false));
        let drawn = match lane {
            Lane::Steered => self.steered(run, index)?,
            Lane::Enlarged => self.enlarged(space, index)?,
            _ => self.generator.case(space, index)?,
        };
        let (mut case, mut family) = self.unseen(run, index, drawn)?;
        if run.programs.validator.is_none() {
            return Ok(Some((case, screened(index, family))));
        }
        let (mut dice, mut why) = (self.generator.dice(!index), String::new());
        for refusals in 1..=MAX_REFUSALS {
            let (cases, origin) = (std::slice::from_ref(&case), screened(index, family));
            let Some(trial) = probe(run, cases, origin, |run| run.programs.screen(cases))? else {
                return Ok(None);
            };
            run.findings.ledger.screened += 1;
            let Some(refusal) = trial.refusal() else {
                run.feedback.drawn.extend((refusals > 1).then(|| Fingerprint::from(&case)));
                return Ok(Some((case, origin)));
            };
            run.findings.ledger.refused += 1;
            why = refusal.into();
            // What it has accepted is the best guide to what it will.
            (case, family) = match lane {
                Lane::Blind(size) if refusals < 3 => {
                    self.generator.draft(space, size, &mut dice)?
                }
                _ if refusals % 3 > 0 && self.generator.uses(generate::MUTATION) => {
                    self.mutant(space, &mut dice)?
                }
                _ if dice.random() => self.generator.draft(space, SizeClass::Tiny, &mut dice)?,
                _ => self.generator.draft(space, SizeClass::Small, &mut dice)?,
            };
        }
        bail!(NoInput::new(
            space.description,
            format!(
                "the validator refused {MAX_REFUSALS} inputs in a row. Give samples to start from, or state more of its promises as rules.\n{why}"
            )
        ))
    }

    /// The case that was drawn or, if the programs have had that, another. Where a process takes many
    /// cases, a repeat costs less than looking for one.
    fn unseen(&self, run: &mut BatchRun, index: u64, mut drawn: Drawn) -> Result<Drawn> {
        let (space, generator, batch) = (run.programs.space, self.generator, run.batch);
        if !space.strategies.are_steered || run.programs.takes_many() {
            return Ok(drawn);
        }
        let history = batch.history.read().expect("no panic while it is held");
        let is_new = |case: &Case| {
            let case = Fingerprint::from(case);
            !history.has(case) && !run.feedback.drawn.contains(&case)
        };
        if !is_new(&drawn.0) && !history.is_exhausted() {
            let dice = &mut generator.dice(index ^ REDRAWN);
            let lane = generator.lane(index, false);

            let redraw = |count| match lane {
                _ if count == REDRAWS / 2
                    && generator.is_mixed()
                    && generator.uses(generate::WALK) =>
                {
                    Some((
                        history.walk(space.description, generator.scope, index, is_new)?,
                        generate::WALK,
                    ))
                }
                Lane::Steered => self.mutant(space, dice).ok(),
                _ if count > REDRAWS / 2 => generator.draft(space, SizeClass::Small, dice).ok(),
                _ => generator.case_with(space, index, dice).ok(),
            };
            let other = (0..REDRAWS).filter_map(redraw).find(|it| is_new(&it.0));
            run.findings.ledger.spared += u64::from(other.is_some());
            drawn = other.unwrap_or(drawn);
        }
        run.feedback.drawn.push(Fingerprint::from(&drawn.0));
        Ok(drawn)
    }

    fn enlarged(&self, space: Space, index: u64) -> Result<Drawn> {
        let (scope, dice) = (self.generator.scope, &mut self.generator.dice(index));
        match self.pool.greatest() {
            Some(case) => {
                Ok((generate::enlarge(space.description, scope, case, dice), generate::ENLARGED))
            }
            None => self.generator.draft(space, SizeClass::Largest, dice),
        }
    }

    fn steered(&mut self, run: &mut BatchRun, index: u64) -> Result<Drawn> {
        if let Some(case) = self.spare.take() {
            return Ok((case, generate::THRESHOLD));
        }
        let dice = &mut self.generator.dice(index);
        let drawn = self.mutant(run.programs.space, dice)?;
        if self.generator.uses(generate::THRESHOLD)
            && dice.random_ratio(1, 6)
            && let Some([below, above]) =
                threshold(run, &drawn.0, screened(index, generate::THRESHOLD), dice)?
        {
            self.spare = Some(above);
            return Ok((below, generate::THRESHOLD));
        }
        Ok(drawn)
    }

    fn mutant(&self, space: Space, dice: &mut Dice) -> Result<Drawn> {
        let parents = self.pool.pick(dice).zip(self.pool.pick(dice));
        match parents.and_then(|(one, other)| {
            generate::mutate(space.description, self.generator.scope, one, other, dice)
        }) {
            Some(case) => Ok((case, generate::MUTATION)),
            None => self.generator.draft(space, SizeClass::Small, dice),
        }
    }

    /// The cases that the user's generator writes for this index. There are none if it fails.
    pub fn write_outside(&self, run: &mut BatchRun, index: u64) -> Result<(Vec<Case>, Origin)> {
        let program = run.programs.generator.context("the family `generator` needs a generator")?;
        // It fits an `int`, and differs from index to index.
        let seed = self.generator.dice(0).next_u32().wrapping_add(index as u32) % (1 << 31);
        let (question, origin) = (Question::Generate(seed), screened(index, generate::GENERATOR));
        let reply = program.ask(question, Request::default())?;
        let mut written = vet(run, &reply, origin)?;
        if let Err(seen) = written {
            written = match vet(run, &program.ask(question, Request::FRESH)?, origin)? {
                Ok(_)
                    if seen.kind != Kind::Timeout
                        && !program.retracts(question, Request::default(), &reply)? =>
                {
                    Err(Failure { flaky: true, ..*seen }.into())
                }
                fresh => fresh,
            };
        }
        let cases = written.unwrap_or_else(|failure| {
            let origin =
                format!("{}, from the generator's seed {seed}", origin.name(run.shared.plan));
            run.findings.ledger.count(Outcome::Failed(()), 1);
            run.add_failure(Failure {
                origin,
                rerun: Rerun::Generator { seed: self.generator.seed, index },
                ..*failure
            });
            Vec::new()
        });
        Ok((cases, Origin::Generated { index, family: generate::GENERATOR, is_screened: false }))
    }
}

fn screened(index: u64, family: &'static str) -> Origin {
    Origin::Generated { index, family, is_screened: true }
}

/// The cases that the generator wrote, or its failure.
fn vet(
    run: &mut BatchRun,
    reply: &Reply,
    origin: Origin,
) -> Result<Result<Vec<Case>, Box<Failure>>> {
    let blame = |fault, input: &str| {
        let input = FailingInput { text: input.into(), ..FailingInput::default() };
        Ok(Err(Failure { input, ..Failure::new(Culprit::Generator, fault) }.into()))
    };
    let invalid = |why: &str, text| {
        blame(Fault::new(Kind::BadOutput, "an invalid input").with_detail(why), text)
    };
    let text = match &reply.response {
        Response::Fault(fault) | Response::Output(Output { mishap: Some(fault), .. }) => {
            return blame(fault.clone(), "");
        }
        Response::Output(output) => &output.text,
        _ => return Ok(Ok(Vec::new())),
    };
    let cases = match run.programs.space.description.read(text) {
        Ok(cases) if !cases.is_empty() => cases,
        Ok(none) => return Ok(Ok(none)),
        Err(error) => return invalid(&error.to_string(), text),
    };
    match probe(run, &cases, origin, |run| run.programs.screen(&cases))? {
        Some(trial) => trial.refusal().map_or(Ok(Ok(cases)), |why| {
            invalid(&format!("the validator refuses it\n{why}"), text)
        }),
        None => Ok(Ok(Vec::new())),
    }
}
