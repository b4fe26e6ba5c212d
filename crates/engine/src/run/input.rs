//! Tracks the outcomes of one input's cases. The input may be split into *pieces* that run again, and a case's later
//! outcome then replaces its earlier one. The ledger is updated only at the end, so it counts every case once.

use std::ops::Range;
use std::sync::atomic::Ordering;
use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::Pool;

use super::plan::Origin;
use super::state::BatchRun;
use super::{
    AssumedReach, Failure, Fault, Input, KeptInput, Kind, Outcome, Reason, Reply, Rerun, Slowest,
    Trial, TrialOptions,
};

/// The time for splitting and confirming one input, as a multiple of the time limit. Trials that fail or are out of the
/// reference's reach are charged to it, and so is every trial after the run's deadline. Without a budget, halving an
/// input of many slow cases could cost a time limit for each piece.
const BUDGET: u32 = 4;

/// A shorter time limit is raised to this before it is multiplied by [`BUDGET`]. A tiny limit would leave no time even
/// to start the processes for the pieces.
const MIN_BUDGET_UNIT: Duration = Duration::from_secs(2);
/// A longer time limit is lowered to this before it is multiplied by [`BUDGET`]. A program may have no limit at all,
/// and its budget must still end.
const MAX_BUDGET_UNIT: Duration = Duration::from_secs(60);

/// A stored test of more cells than this is taken for one of the contest's full tests and not for a sample, so it may
/// well be too large for a brute force.
const SAMPLE_CELLS: usize = 100;

/// Cases that go to one process together, if they can.
pub(super) struct CaseGroup<'a> {
    pub cases: &'a [Case],
    pub origins: &'a [Origin],
    /// The output that was stored with the cases.
    pub recorded: Option<&'a str>,
    /// Whether the reference is asked. If not, the cases run only to find crashes and broken limits.
    pub asks_reference: bool,
    /// How many of the last cases also get a process of their own. That exposes a program that is right only after an
    /// earlier case has initialized some state.
    pub alone: usize,
}

impl<'a> CaseGroup<'a> {
    pub fn new(cases: &'a [Case], origins: &'a [Origin]) -> Self {
        Self { cases, origins, recorded: None, asks_reference: true, alone: 0 }
    }
}

/// What is known so far about one case of an input.
#[derive(Clone, Copy)]
pub(super) struct CaseState {
    outcome: Outcome<()>,
    /// Whether [`InputRun::note_answers`] has seen the case, which must happen only once.
    is_answered: bool,
    /// Whether the case has had a process of its own.
    pub is_alone: bool,
}

/// One input while its cases are run and judged. The methods take ranges of indices into the group's cases.
pub(super) struct InputRun<'a, 'b> {
    pub run: &'b mut BatchRun<'a>,
    pub group: CaseGroup<'b>,
    /// The state of each case of the group.
    pub states: Vec<CaseState>,
    /// What is left of the time that [`BUDGET`] allows.
    pub budget: Duration,
    /// The subject's total time on the pieces of the input that did not fail.
    pub time_on_passed_pieces: Duration,
    /// The fewest cases that were too slow in one input, though quick enough in several.
    pub too_slow_case_count: usize,
    /// The last failure that was seen, until it is confirmed or shown to be none.
    pub unconfirmed: Option<(Range<usize>, Failure)>,
}

impl<'a, 'b> InputRun<'a, 'b> {
    pub fn new(run: &'b mut BatchRun<'a>, group: CaseGroup<'b>) -> Self {
        let unrun = CaseState {
            outcome: Outcome::Uncompared(Reason::Invalid),
            is_answered: false,
            is_alone: false,
        };
        let limit = run.programs.time_limit().clamp(MIN_BUDGET_UNIT, MAX_BUDGET_UNIT);
        let states = vec![unrun; group.cases.len()];
        Self {
            run,
            group,
            states,
            budget: BUDGET * limit,
            time_on_passed_pieces: Duration::ZERO,
            too_slow_case_count: usize::MAX,
            unconfirmed: None,
        }
    }

    /// Whether the cases are larger than the reference is known to cope with, so that its crash on them is excused.
    pub fn is_beyond_known_reach(&self, range: &Range<usize>) -> bool {
        let cases = &self.group.cases[range.clone()];
        let is_large_stored_test = self.group.recorded.is_some()
            && cases.iter().map(Case::cells).sum::<usize>() > SAMPLE_CELLS;
        let is_assumed = match self.run.shared.plan.assumed_reach {
            AssumedReach::Everything => true,
            AssumedReach::FirstInput => self.run.batch.number == 0 && !is_large_stored_test,
            AssumedReach::Nothing => false,
        };
        self.run.programs.has_users_reference()
            && !is_assumed
            && !self.run.shared.reach().covers(cases)
    }

    /// Runs some cases as one input, while other threads may run theirs.
    pub fn trial(&mut self, range: Range<usize>, options: TrialOptions) -> Result<Trial> {
        let _shared_machine = self.run.shared.machine.read();
        self.unlocked_trial(range, options)
    }

    /// Runs some cases as one input. The caller must hold the lock `shared.machine`, which lets a trial exclude all
    /// others.
    pub fn unlocked_trial(&mut self, range: Range<usize>, options: TrialOptions) -> Result<Trial> {
        let programs = self.run.programs;
        let cases = &self.group.cases[range.clone()];
        let description = programs.space.description;
        if !description.are_valid_together(&Input::new(description, cases).cases) {
            return Ok(Trial::invalid());
        }
        let started = programs.clock.now();
        let mut trial = programs.trial_against(cases, self.record_of(&range), options)?;
        let has_passed =
            !matches!(trial.outcome, Outcome::Failed(_) | Outcome::Uncompared(Reason::OutOfReach));
        if !has_passed || self.run.shared.deadline.has_passed() {
            self.budget = self.budget.saturating_sub(programs.clock.now() - started);
        }
        self.note(range, &mut trial);
        Ok(trial)
    }

    /// Adds the first run of some cases to what the batch has cost.
    pub fn note_cost(&mut self, range: &Range<usize>, trial: &Trial) {
        if trial.outcome == Outcome::Uncompared(Reason::Invalid) {
            return;
        }
        let time = |reply: Option<&Reply>| reply.map_or(Duration::ZERO, |reply| reply.time);
        let skips_reference =
            trial.options.reference_wait == Some(Duration::ZERO) && trial.reference().is_some();
        let cost = &mut self.run.feedback.cost;
        cost.cases += range.len() as u64;
        cost.inputs += 1;
        cost.total +=
            trial.subjects().chain(trial.reference()).map(|reply| reply.time).sum::<Duration>();
        cost.reference += time(trial.reference());
        cost.has_skipped_reference |= skips_reference;
        cost.started_server |=
            trial.subjects().chain(trial.reference()).any(|reply| reply.started_server);
        cost.exceeded_reach |= !skips_reference && trial.reference_gave_up();
    }

    /// Warns of a crash beyond the reference's known reach, and keeps the input for a later recheck.
    fn note_excused_crash(&mut self, range: &Range<usize>, crash: &Fault) {
        let origin = self.group.origins[range.start];
        // Only generated and enumerated cases are rechecked. Stored inputs run in a fixed order, and each only once.
        let inputs = if matches!(origin, Origin::Generated { .. } | Origin::Enumerated) {
            self.run.shared.reach().note_excused(&self.group.cases[range.clone()], origin);
            "inputs that are larger than any it has answered"
        } else {
            // A stage of stored inputs does not know what the reference has answered in other stages.
            "inputs that may be too large for it"
        };
        self.run.findings.warnings.push(format!(
            "the reference crashes on {inputs} ({}), so the answers to those are not compared",
            crash.symptom
        ));
    }

    /// The stored output for these cases, if there is one and it can be cut to them.
    pub fn record_of(&self, range: &Range<usize>) -> Option<String> {
        match self.group.recorded? {
            whole if range.len() == self.states.len() => Some(whole.into()),
            whole => self.run.programs.matching.part(whole, range.clone()),
        }
    }

    /// Records all that a trial shows apart from its outcome: sizes, times, answers and the reference's reach.
    fn note(&mut self, range: Range<usize>, trial: &mut Trial) {
        let programs = self.run.programs;
        let shared = self.run.shared;
        let cases = &self.group.cases[range.clone()];
        let findings = &mut self.run.findings;
        let options = trial.options;
        if programs.validator.is_some()
            && cases.len() == 1
            && !options.is_validated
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
        if programs.is_built_in() {
            // A built-in puzzle's statement does not bound the number of cases. So do not mark that number as a size,
            // or the run would seem to have stayed far below its limit.
            if let Some(count) =
                findings.ledger.reached.get_mut(input.description.case_count_name())
            {
                count.is_size = false;
            }
        }
        findings.excused = findings.excused.take().or(trial.excused.take().map(|failure| *failure));
        self.states[range.start].is_alone |= cases.len() == 1;
        if let Some(reply) = trial.reference()
            && programs.has_users_reference()
            && options.reference_wait != Some(Duration::ZERO)
        {
            shared.reach().learn(cases, reply);
            if shared.reach().is_first_hang(cases, reply) {
                findings.warnings.push(format!(
                    "the reference was stopped after {:.1} s on this input, although it has answered larger ones. It may just be slow here. If it never finishes, it has a bug, or the input breaks a guarantee that the description lacks:\n{}",
                    reply.time.as_secs_f64(),
                    input.text().trim_end()
                ));
            }
        }
        if let Some(reply) = trial.subject()
            && let Some(output) = reply.output()
        {
            let (cases, time) = output
                .slowest
                .map_or((cases, reply.time), |(index, time)| (&input.cases[index..=index], time));
            if findings.slowest.as_ref().is_none_or(|slowest| time.as_secs_f64() > slowest.seconds)
            {
                let input = Input::new(input.description, cases).text().into();
                let subject =
                    trial.subjects().position(|other| other.time == reply.time).unwrap_or(0);
                findings.slowest = Some(Slowest { seconds: time.as_secs_f64(), subject, input });
            }
        }
        if let Some(crash) = &trial.excused_crash {
            self.note_excused_crash(&range, crash);
        }
        // A time-out under the shortened limit of a piece is no evidence of a failure.
        let had_whole_limit = options.request.limit == shared.plan.request.limit;
        if let Some(failure) =
            trial.failure().filter(|failure| had_whole_limit || failure.kind != Kind::Timeout)
        {
            self.unconfirmed = Some((range.clone(), failure.clone()));
        }
        let is_truth_settled = trial.truth().is_some() || programs.reference.is_none();
        if is_truth_settled && !self.states[range.clone()].iter().any(|state| state.is_answered) {
            self.states[range].iter_mut().for_each(|state| state.is_answered = true);
            self.note_answers(cases, input.cases.len(), trial);
        }
    }

    /// Counts the true answer of each case in the ledger, whatever the subject answered. Also passes small cases with
    /// their answers to the schedule, which picks cases to mutate from them. `answered` is the number of cases in the
    /// input as it ran, including copies that were added to reach the least allowed number.
    fn note_answers(&mut self, cases: &[Case], answered: usize, trial: &Trial) {
        let programs = self.run.programs;
        let ledger = &mut self.run.findings.ledger;
        if let Some(expected) = trial.expected() {
            ledger.reference_cases += cases.len() as u64;
            ledger.oracle_cases += expected.oracle_answers;
            ledger.certificate_cases += expected.certified_answers;
        }
        // The copies of a few cases in a worst-case input would swamp the count of each answer.
        if matches!(self.group.origins[0], Origin::Worst { .. }) {
            return;
        }
        let steers = programs.space.strategies.are_steered_by_answers
            && !matches!(self.group.origins[0], Origin::Enumerated);
        let mut answers = vec![String::new(); if steers { cases.len() } else { 0 }];
        if let Some(truth) = trial.truth() {
            programs.matching.each_answer(
                truth,
                trial.subject().and_then(Reply::output),
                answered,
                |index, answer| {
                    if index < cases.len() {
                        ledger.add_answer(answer, 1);
                        if let Some(slot) = answers.get_mut(index) {
                            *slot = answer.into();
                        }
                    }
                },
            );
        }
        let small = cases.iter().zip(answers).filter(|(case, _)| case.cells() <= Pool::MAX_CELLS);
        self.run.feedback.answered.extend(small.map(|(case, answer)| (case.clone(), answer)));
    }

    /// Sets the outcome of each case in the range.
    pub fn mark(&mut self, range: &Range<usize>, outcome: Outcome<()>) {
        self.states[range.clone()].iter_mut().for_each(|state| state.outcome = outcome);
    }

    /// Whether the outcome of every case in the range satisfies `holds`.
    pub fn all(&self, range: &Range<usize>, holds: impl Fn(Outcome<()>) -> bool) -> bool {
        self.states[range.clone()].iter().all(|state| holds(state.outcome))
    }

    /// Notes that so many cases are too slow for one input, and limits later inputs to half as many. Two are always
    /// allowed, to show state that is carried from one case to the next.
    pub fn note_too_many_cases(&mut self, range: &Range<usize>) {
        self.run.shared.max_cases_per_input.fetch_min((range.len() / 2).max(2), Ordering::Relaxed);
        self.too_slow_case_count = self.too_slow_case_count.min(range.len());
    }

    /// Gives the cases the outcome of a trial that did not fail.
    pub fn mark_passed(&mut self, range: &Range<usize>, trial: &Trial) {
        let outcome = match trial.outcome {
            Outcome::Compared => Outcome::Compared,
            Outcome::Uncompared(Reason::Invalid) | Outcome::Failed(_) => return,
            Outcome::Uncompared(reason) => Outcome::Uncompared(reason),
        };
        self.mark(range, outcome);
        self.time_on_passed_pieces += trial.subject().map_or(Duration::ZERO, |reply| reply.time);
        let answer = trial.truth();
        if self.run.shared.plan.keeps_inputs {
            let input =
                Input::new(self.run.programs.space.description, &self.group.cases[range.clone()]);
            self.run
                .findings
                .kept
                .push(KeptInput { cases: input.cases.into(), answer: answer.map(Into::into) });
        }
    }

    /// Marks the cases as failed, and reports the failure with its origin.
    pub fn fail(&mut self, range: Range<usize>, failure: Failure) {
        let origin = self.group.origins[range.end - 1];
        let name = origin.name(self.run.shared.plan);
        let is_whole_input = range.len() == self.states.len() || failure.contradicts_record;
        let is_stored = is_whole_input && matches!(origin, Origin::Stored(_));
        let rerun = if is_stored { Rerun::StoredInput } else { Rerun::Input };
        self.mark(&range, Outcome::Failed(()));
        self.unconfirmed = None;
        self.run.add_failure(Failure { origin: name, rerun, ..failure });
    }

    /// Counts the cases in the ledger, however the work ended, and returns `result`. After an error, a failure that was
    /// seen is reported as unconfirmed.
    pub fn finish(mut self, result: Result<()>) -> Result<()> {
        if let Some((range, failure)) =
            self.unconfirmed.take().filter(|_| result.is_err() && !canary!(UnconfirmedFailureLost))
        {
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
                let size_class =
                    (case.cells().max(1).ilog10() as usize).min(ledger.sizes.len() - 1);
                ledger.sizes[size_class] += 1;
                if let Origin::Generated { family, .. } | Origin::Worst { family, .. } = origin {
                    ledger.add_family(family);
                }
            }
        }
        result
    }
}
