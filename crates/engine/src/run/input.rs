//! Keeps the account of one input. Each of its cases has one place for its outcome, and what is learnt
//! later replaces what was there. The ledger is told at the end, so it counts every case once.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::{Lane, Pool, SizeClass, Supply};

use super::plan::Origin;
use super::reach::Asking;
use super::state::BatchRun;
use super::{Failure, Input, Kept, Outcome, Reason, Rerun, Slowest, Trial, TrialOptions};

/// The budget of one input, in time limits. It pays for the runs that clear no case, and once the
/// run's time is up for all.
const BUDGET: u32 = 4;

/// Cases that go to one process together, if they can.
pub(super) struct Together<'a> {
    pub cases: &'a [Case],
    pub origins: &'a [Origin],
    /// The output that was stored with them.
    pub recorded: Option<&'a str>,
    pub asking: Asking,
    /// So many of the last also get a process of their own, where state that a program sets up only
    /// after its first case cannot help it.
    pub alone: usize,
}

impl<'a> Together<'a> {
    pub fn new(cases: &'a [Case], origins: &'a [Origin]) -> Self {
        Self { cases, origins, recorded: None, asking: Asking::Fully, alone: 0 }
    }
}

/// Why some cases are run apart from others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Apart {
    /// They are new, or make no valid input with those.
    Unrelated,
    OutOfReach,
    TimeOut,
    Failure,
}

#[derive(Clone, Copy)]
pub(super) struct CaseState {
    outcome: Outcome<()>,
    /// Whether its true answer, or the lack of any, has been noted.
    is_answered: bool,
    pub is_alone: bool,
}

pub(super) struct InputRun<'a, 'b> {
    pub run: &'b mut BatchRun<'a>,
    pub group: Together<'b>,
    pub states: Vec<CaseState>,
    /// What is left of the budget.
    pub budget: Duration,
    /// The subject's time on the pieces that it got through.
    pub cleared: Duration,
    /// What that was when the input that is being pinned timed out.
    pub cleared_at_time_out: Option<Duration>,
    /// The last failure that was seen, until it is confirmed or shown to be none.
    pub unconfirmed: Option<(Range<usize>, Failure)>,
}

impl<'a, 'b> InputRun<'a, 'b> {
    pub fn new(run: &'b mut BatchRun<'a>, group: Together<'b>) -> Self {
        let unrun = CaseState {
            outcome: Outcome::Uncompared(Reason::Invalid),
            is_answered: false,
            is_alone: false,
        };
        let limit =
            run.programs.time_limit().clamp(Duration::from_secs(2), Duration::from_secs(60));
        let states = vec![unrun; group.cases.len()];
        Self {
            run,
            group,
            states,
            budget: BUDGET * limit,
            cleared: Duration::ZERO,
            cleared_at_time_out: None,
            unconfirmed: None,
        }
    }

    /// A slow reference must not keep a time-out from being pinned. A postponed case may be none.
    pub fn asking(&self, cause: Apart, is_single: bool) -> Asking {
        match cause {
            Apart::TimeOut
                if self.run.shared.deadline.has_passed() && !self.run.batch.is_postponed =>
            {
                Asking::Never
            }
            Apart::OutOfReach if !is_single => Asking::OfPiece,
            _ => self.group.asking,
        }
    }

    pub fn trial(&mut self, range: Range<usize>, options: TrialOptions) -> Result<Trial> {
        let _beside_others = self.run.shared.machine.read();
        self.unlocked_trial(range, options)
    }

    pub fn unlocked_trial(&mut self, range: Range<usize>, options: TrialOptions) -> Result<Trial> {
        let (programs, cases) = (self.run.programs, &self.group.cases[range.clone()]);
        let description = programs.space.description;
        let is_too_many = !options.request.fresh
            && self.run.feedback.too_many.is_some_and(|it| range.len() >= it);
        if is_too_many || !description.fit_together(&Input::new(description, cases).cases) {
            return Ok(Trial::invalid());
        }
        let started = programs.clock.now();
        let mut trial = programs.trial_against(cases, self.record_of(&range), options)?;
        let is_cleared =
            !matches!(trial.outcome, Outcome::Failed(_) | Outcome::Uncompared(Reason::OutOfReach));
        if !is_cleared || self.run.shared.deadline.has_passed() {
            self.budget = self.budget.saturating_sub(programs.clock.now() - started);
        }
        if !self.is_postponed(&trial) {
            self.note(range, &mut trial);
        }
        Ok(trial)
    }

    /// The lane of a lone case that may be postponed, since there are smaller ones.
    pub fn postponable(&self) -> Option<Lane> {
        let Supply::Generated { generator, .. } = &self.run.shared.plan.supply else { return None };
        let (&[Origin::Generated { index, .. }], Some(_)) =
            (self.group.origins, self.run.batch.first_limit)
        else {
            return None;
        };
        Some(generator.lane(index, self.run.programs.generator.is_some()))
            .filter(|it| it.size() > SizeClass::Tiny)
    }

    /// Whether it timed out in its first run, and so waits to be decided.
    pub fn is_postponed(&self, trial: &Trial) -> bool {
        trial.has_timed_out() && !trial.options.request.fresh && self.postponable().is_some()
    }

    pub fn record_of(&self, range: &Range<usize>) -> Option<String> {
        match self.group.recorded? {
            whole if range.len() == self.states.len() => Some(whole.into()),
            whole => self.run.programs.matching.part(whole, range.clone()),
        }
    }

    /// Takes from a trial all but its outcome.
    fn note(&mut self, range: Range<usize>, trial: &mut Trial) {
        let (programs, shared, cases) =
            (self.run.programs, self.run.shared, &self.group.cases[range.clone()]);
        let (findings, options) = (&mut self.run.findings, trial.options);
        if programs.validator.is_some()
            && cases.len() == 1
            && !options.is_screened
            && !options.request.fresh
        {
            findings.ledger.screened += 1;
            findings.ledger.refused += u64::from(trial.refusal().is_some());
        }
        if trial.refusal().is_some() {
            return;
        }
        self.run.has_run = true;
        let input = Input::new(programs.space.description, cases);
        findings.ledger.measure(
            input.description,
            &shared.case_sizes,
            &input.cases,
            trial.outcome == Outcome::Compared,
        );
        findings.excused = findings.excused.take().or(trial.excused.take().map(|it| *it));
        self.states[range.start].is_alone |= cases.len() == 1;
        if let Some(reply) =
            trial.reference().filter(|_| options.reference_wait != Some(Duration::ZERO))
        {
            shared.reach().learn(cases, reply);
        }
        if let Some((reply, output)) = trial.subject().and_then(|it| Some((it, it.output()?))) {
            let (cases, time) = output
                .slowest
                .map_or((cases, reply.time), |(at, time)| (&input.cases[at..=at], time));
            if findings.slowest.as_ref().is_none_or(|slowest| time.as_secs_f64() > slowest.seconds)
            {
                let input = Input::new(input.description, cases).text().into();
                findings.slowest = Some(Slowest { seconds: time.as_secs_f64(), input });
            }
        }
        let had_own_limit = [None, self.run.batch.first_limit].contains(&options.request.limit);
        if let Some(failure) = trial.failure().filter(|_| had_own_limit) {
            self.unconfirmed = Some((range.clone(), failure.clone()));
        }
        let has_all = trial.truth().is_some() || programs.reference.is_none();
        if has_all && !self.states[range.clone()].iter().any(|it| it.is_answered) {
            self.states[range].iter_mut().for_each(|it| it.is_answered = true);
            self.note_answers(cases, input.cases.len(), trial);
        }
    }

    /// The first true answer of a case is counted and steers, whatever the subject made of it.
    fn note_answers(&mut self, cases: &[Case], answered: usize, trial: &Trial) {
        let (programs, ledger) = (self.run.programs, &mut self.run.findings.ledger);
        if let Some(expected) = trial.expected() {
            ledger.reference_cases += cases.len() as u64;
            ledger.oracle_cases += expected.proven[0];
            ledger.certificate_cases += expected.proven[1];
        }
        let steers = programs.space.strategies.are_steered
            && !matches!(self.group.origins[0], Origin::Enumerated);
        let mut answers = vec![String::new(); if steers { cases.len() } else { 0 }];
        if let Some(truth) = trial.truth() {
            programs.matching.each_answer(
                truth,
                trial.subject().and_then(|it| it.output()),
                answered,
                |at, answer| {
                    if at < cases.len() {
                        ledger.add_answer(answer, 1);
                        answers.get_mut(at).into_iter().for_each(|it| *it = answer.into());
                    }
                },
            );
        }
        let small = cases.iter().zip(answers).filter(|(case, _)| case.cells() <= Pool::MAX_CELLS);
        self.run.feedback.answered.extend(small.map(|(case, answer)| (case.clone(), answer)));
    }

    pub fn mark(&mut self, range: &Range<usize>, outcome: Outcome<()>) {
        self.states[range.clone()].iter_mut().for_each(|state| state.outcome = outcome);
    }

    pub fn all(&self, range: &Range<usize>, holds: impl Fn(Outcome<()>) -> bool) -> bool {
        self.states[range.clone()].iter().all(|state| holds(state.outcome))
    }

    pub fn note_too_many(&mut self, range: &Range<usize>) {
        let too_many = &mut self.run.feedback.too_many;
        *too_many = Some(too_many.map_or(range.len(), |known| known.min(range.len())));
    }

    pub fn keep(&mut self, range: &Range<usize>, answer: Option<&str>) {
        if self.run.shared.plan.keeps_inputs {
            let input =
                Input::new(self.run.programs.space.description, &self.group.cases[range.clone()]);
            self.run
                .findings
                .kept
                .push(Kept { cases: input.cases.into(), answer: answer.map(Into::into) });
        }
    }

    pub fn fail(&mut self, range: Range<usize>, failure: Failure) {
        let origin = self.group.origins[range.end - 1];
        let (name, is_all_of_it) = (
            origin.name(self.run.shared.plan),
            range.len() == self.states.len() || failure.contradicts_record,
        );
        let is_stored = is_all_of_it && matches!(origin, Origin::Stored(_));
        let rerun = if is_stored { Rerun::StoredInput } else { Rerun::Input };
        self.mark(&range, Outcome::Failed(()));
        self.unconfirmed = None;
        self.run.add_failure(Failure { origin: name, rerun, ..failure });
    }

    /// Tells the ledger, however the work ended. A failure that was seen is not lost to an error.
    pub fn finish(mut self, result: Result<()>) -> Result<()> {
        if let Some((range, failure)) = self.unconfirmed.take().filter(|_| result.is_err()) {
            self.fail(range, Failure { unconfirmed: true, ..failure });
        }
        let ledger = &mut self.run.findings.ledger;
        for alike in self.states.chunk_by(|one, next| one.outcome == next.outcome) {
            ledger.count(alike[0].outcome, alike.len() as u64);
        }
        for ((state, case), origin) in
            self.states.iter().zip(self.group.cases).zip(self.group.origins)
        {
            if state.outcome != Outcome::Uncompared(Reason::Invalid) {
                ledger.alone_cases += u64::from(state.is_alone);
                ledger.sizes[(case.cells().max(1).ilog10() as usize).min(8)] += 1;
                if let Origin::Generated { family, .. } = origin {
                    ledger.add_family(family);
                }
            }
        }
        result
    }
}
