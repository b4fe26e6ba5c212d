//! Decides whether an edit can be offered as a *repair*, which users see as a suggested fix.
//!
//! A candidate is an edit that fixes all the failing examples, the small inputs on which the search tried it. The
//! edited source is built in the same way as the *subject*, the solution under test, and must then pass several
//! *plans*. A plan is a set of inputs for the engine to run, such as the stored inputs or new random cases.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{
    Culprit, Deadline, Failure, Kind, MemoryFill, Plan, Program, Programs, Sanitized,
};
use gridcheck_exec::SanitizedBuilds;
use gridcheck_generate::{CaseSource, Entry, Generator};

use super::edits::{Mistake, SourceEdit};
use super::examples::Example;
use super::search::EditSearch;
use super::source::ParsedSource;
use crate::subject::Subject;

/// The most new cases that a repair is checked on. That is far more than the examples that the edit was chosen on, and
/// still lets the check of a quick program end early.
const MOST_NEW_CASES: u64 = 3000;
/// The most time for one plan of a check, so that a slow program leaves time for the other plans and candidates.
const MOST_TIME_PER_PLAN: Duration = Duration::from_secs(2);

/// A check is undecided if one of its plans gets less time than this. A right edit could run out of so short a time,
/// and a wrong one would hardly be tested.
const LEAST_TIME: Duration = Duration::from_millis(500);
/// A check is undecided if fewer new cases than this are compared, since a wrong edit survives a few cases too easily.
const LEAST_CASES: u64 = 100;

/// The time for the worst-case inputs, which are at the problem's limits. They are slow to run and the reference
/// solution seldom answers them, so they get less time than the other plans.
const TIME_FOR_WORST_CASES: Duration = Duration::from_secs(1);

/// Tests the edits that fix every failing input, until one passes the check.
pub(super) struct RepairCheck<'a> {
    subject: Subject<'a>,
    source: &'a ParsedSource,
    /// The input of the failure.
    failing_input: Entry,
    /// Whether the failure shows only in a sanitized build.
    needs_sanitizers: bool,
    /// The numbers of the edits that have failed the check.
    refuted: Vec<usize>,
    pub outcome: RepairOutcome,
}

/// The result of the checks so far.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RepairOutcome {
    /// The edit with this number has passed its check.
    Found(usize),
    /// No edit is left that fixes every failing input.
    NoCandidate,
    /// An edit fixes every failing input, but there is no time to test it.
    NoTime,
    /// An edit fixes every failing input, but too few new cases could be compared.
    TooFewCases,
}

impl RepairOutcome {
    pub fn edit(self) -> Option<usize> {
        if let Self::Found(edit) = self { Some(edit) } else { None }
    }

    /// Why a promising edit is not offered as a repair.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::NoTime => Some(
                "no fix is suggested, since there was no time to test the best edit on new inputs; raise --locate-time",
            ),
            Self::TooFewCases => {
                Some("no fix is suggested, since the best edit could not be tested enough")
            }
            Self::Found(_) | Self::NoCandidate => None,
        }
    }
}

/// The result of checking one edit.
enum CheckResult {
    Passed,
    /// The edited program has this failure. `None` means that it does not compile with the subject's flags.
    Failed(Option<Box<Failure>>),
    /// The check could not be completed, for this reason.
    Undecided(RepairOutcome),
}

impl<'a> RepairCheck<'a> {
    pub fn new(
        subject: Subject<'a>,
        source: &'a ParsedSource,
        failure: &Failure,
        failing_input: Entry,
    ) -> Self {
        let needs_sanitizers = failure.undefined_behaviour.is_some();
        Self {
            subject,
            source,
            failing_input,
            needs_sanitizers,
            refuted: Vec::new(),
            outcome: RepairOutcome::NoCandidate,
        }
    }

    /// Tests candidates until one passes or the deadline comes. An input on which one candidate fails may rule out
    /// other candidates too, so that input is added to the search's examples.
    pub fn run(&mut self, search: &mut EditSearch, deadline: Deadline) -> Result<()> {
        while let Some(edit) = self.best_candidate(search) {
            match self.check(&search.edit(edit).applied(self.source), deadline)? {
                CheckResult::Passed => self.outcome = RepairOutcome::Found(edit),
                CheckResult::Undecided(outcome) => self.outcome = outcome,
                CheckResult::Failed(failure) => {
                    self.refuted.push(edit);
                    let example_deadline = deadline.within(deadline.left() / 4);
                    // An input that is too slow to become an example has still ruled this edit out.
                    let example = failure.map(|failure| {
                        Example::of_failure(
                            &self.subject.programs,
                            &failure,
                            example_deadline.left() / 2,
                        )
                    });
                    if let Some(Ok(example)) = example {
                        search.add_example(example, example_deadline)?;
                    }
                    continue;
                }
            }
            return Ok(());
        }
        self.outcome = RepairOutcome::NoCandidate;
        Ok(())
    }

    /// Picks the next edit to check, among those that fix every failing input and are not yet refuted.
    fn best_candidate(&self, search: &EditSearch) -> Option<usize> {
        // A probe only forces a condition to true or false, and a repair is shown as a change to one line.
        let can_be_repair = |edit: &SourceEdit| {
            edit.mistake != Mistake::Probe && !self.source.text[edit.range.clone()].contains('\n')
        };
        // If both `n` and `n * 1` fix `n + 1`, a person would write `n`, so removing a term is preferred.
        let removes_term =
            |edit: &SourceEdit| edit.mistake == Mistake::Term && edit.new.len() < edit.range.len();
        let perfect = search
            .effects()
            .into_iter()
            .filter(|(_, effect)| effect.is_perfect())
            .map(|(edit, _)| edit);
        let candidates = perfect
            .filter(|edit| !self.refuted.contains(edit) && can_be_repair(search.edit(*edit)));
        candidates.min_by_key(|&edit| (!removes_term(search.edit(edit)), search.edit(edit).mistake))
    }

    /// Builds the text as the subject was built, and checks it.
    fn check(&self, text: &str, deadline: Deadline) -> Result<CheckResult> {
        let no_time = Ok(CheckResult::Undecided(RepairOutcome::NoTime));
        if deadline.left() < 2 * LEAST_TIME {
            return no_time;
        }
        let Subject { session, programs, .. } = self.subject;
        let source = self.subject.source.with_text(text.into());
        let builds =
            SanitizedBuilds::new(session, &source).filter(|_| self.needs_sanitizers).map(Arc::new);
        builds.iter().for_each(|builds| builds.start(MemoryFill::Pattern));
        let built = source.build_until(session, deadline);
        let sanitized_builds_are_ready =
            builds.iter().all(|builds| builds.wait(MemoryFill::Pattern, deadline).is_ok());
        let edited = match built {
            Ok(edited) if sanitized_builds_are_ready => Arc::new(edited),
            _ if deadline.has_passed() => return no_time,
            _ => return Ok(CheckResult::Failed(None)),
        };
        match builds {
            Some(builds) => self.check_program(
                &Sanitized::new(edited, builds, programs.matching),
                text,
                deadline,
            ),
            None => self.check_program(&*edited, text, deadline),
        }
    }

    /// Runs an edited program on the failure, the stored inputs, new cases and the worst-case inputs.
    fn check_program(
        &self,
        edited: &dyn Program,
        text: &str,
        deadline: Deadline,
    ) -> Result<CheckResult> {
        let Subject { tests, literals, .. } = self.subject;
        let programs = Programs { subject: Some(edited), ..self.subject.programs };
        let mut generator =
            Generator::new(programs.space, xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
        generator.literals = literals.clone();
        let stored = |entries| Plan::new(CaseSource::Stored(entries));
        // Each plan comes with the number of cases that it must compare.
        let plans = [
            (stored(vec![self.failing_input.clone()]), self.failing_input.cases.len() as u64),
            (stored(tests.all().cloned().collect()), 0),
            (
                Plan::generated(
                    programs.space,
                    generator.clone(),
                    &tests.samples,
                    Some(MOST_NEW_CASES),
                ),
                LEAST_CASES,
            ),
            (Plan::limits(&programs, generator, None), 0),
        ];
        for (plan, least_cases) in plans {
            // A plan gets half of the time that is left, since its last case must end within the budget too.
            let time = (deadline.left() / 2).min(MOST_TIME_PER_PLAN);
            let mut compared = 0;
            let mut failures = Vec::new();
            if time < LEAST_TIME {
                return Ok(CheckResult::Undecided(RepairOutcome::NoTime));
            }
            let is_worst_case = matches!(plan.source, CaseSource::Worst(_));
            let time = if is_worst_case { time.min(TIME_FOR_WORST_CASES) } else { time };
            let mut plan = Plan {
                time: Some(time),
                reference_wait: Some(time / 4),
                keep_going: is_worst_case,
                ..plan
            };
            plan.request.limit = Some(programs.time_limit().min(time));
            let has_full_time_limit = time >= programs.time_limit();
            programs.run(&plan, |findings| {
                compared += findings.ledger.compared_cases;
                failures.extend(findings.failures);
                true
            })?;
            // A time-out on a worst-case input proves nothing if the run got less than the problem's time limit.
            failures.retain(|failure| {
                has_full_time_limit || !is_worst_case || failure.kind != Kind::Timeout
            });
            match failures.into_iter().next() {
                Some(failure) if failure.culprit == Culprit::Subject => {
                    return Ok(CheckResult::Failed(Some(failure.into())));
                }
                None if compared >= least_cases => {}
                _ => return Ok(CheckResult::Undecided(RepairOutcome::TooFewCases)),
            }
        }
        Ok(CheckResult::Passed)
    }
}
