//! Shrinks a failure, by giving the shrinker the predicate "the input still fails in the same way".

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::CaseSource;

use super::{Predicate, Proof, Search, Shrinker};
use crate::run::{
    AssumedReach, CaseIsolation, Confirmation, Culprit, Deadline, Failure, Kind, Outcome, Plan,
    Programs, Protocol, Reason, Request, Rerun, TrialOptions,
};

/// The shortest time limit that a candidate gets. With less, a slow start or a busy machine would pass for a time-out.
const LEAST_LIMIT: Duration = Duration::from_millis(200);

/// The most intermediate failures that are kept, to fall back on if the smallest is not confirmed. A long shrink has
/// very many steps, and the latest ones are the smallest and so the most useful.
const KEPT_FAILURES: usize = 32;
/// An intermediate failure is kept only if its input has fewer bytes than this. Keeping dozens of full-size inputs
/// would take too much memory.
const KEPT_BYTES: usize = 1 << 20;

/// How hard to shrink.
#[derive(Clone, Copy)]
pub struct ShrinkOptions<'a> {
    /// When shrinking must end. Only the run that confirms the result may go past it.
    pub deadline: Deadline<'a>,
    /// Whether to spend seconds on proving the result smallest.
    pub prove: bool,
    /// Whether a smaller input must fail with the same symptom, and not only with the same verdict, so that a rare bug
    /// does not turn into a common one.
    pub keep_symptom: bool,
    /// A callback that gets the number of cells of each smaller failure.
    pub progress: &'a (dyn Fn(usize) + Sync),
}

impl<'a> ShrinkOptions<'a> {
    /// Shrinks until the deadline, with no proof and no progress, and lets the symptom change.
    pub fn until(deadline: Deadline<'a>) -> Self {
        Self { deadline, prove: false, keep_symptom: false, progress: &drop }
    }
}

/// Shrinks the failure of this input, and confirms the result. Even after an error, `failure` holds the smallest input
/// so far that is known to fail. Returns what was proven about still smaller inputs.
pub fn shrink_failure(
    programs: &Programs,
    failure: &mut Failure,
    input: Vec<Case>,
    shrink_options: ShrinkOptions,
) -> Result<Option<Proof>> {
    let _span = tracing::debug_span!("shrink").entered();
    shrink_with(programs, failure, input, shrink_options, Request::default())
}

/// Shrinks with candidates that are started as `request` says, or in fresh processes if only those show the failure.
fn shrink_with(
    programs: &Programs,
    failure: &mut Failure,
    input: Vec<Case>,
    shrink_options: ShrinkOptions,
    request: Request,
) -> Result<Option<Proof>> {
    // Reserve time for the confirmation. A time-out takes the whole limit, and telling a flaky failure takes several
    // runs.
    let is_timeout = failure.kind == Kind::Timeout;
    let budget = shrink_options.deadline.left();
    let reserve = if is_timeout {
        programs.time_limit().saturating_mul(2).min(budget / 3 * 2)
    } else {
        (budget / 10).min(Duration::from_secs(1))
    };
    let deadline = shrink_options.deadline.within(budget - reserve);
    let Some(mut fails) =
        StillFails::new(programs, failure, &input, ShrinkOptions { deadline, ..shrink_options })?
    else {
        return Ok(None);
    };
    fails.request.fresh |= request.fresh;
    let mut shrinker = Shrinker::new(programs.space, input, &mut fails, deadline);
    let proof = shrinker.run(shrink_options.prove);
    let input = shrinker.best;
    let original = failure.clone();
    let carry_over = |smaller: Failure| Failure {
        origin: original.origin.clone(),
        flaky: original.flaky || smaller.flaky,
        ..smaller
    };
    let is_smaller = fails.best.input.text != original.input.text;
    // A candidate that timed out did so under a shortened limit, so it is not reported until it is confirmed.
    if is_smaller && !is_timeout {
        *failure = carry_over(fails.best.clone());
    }
    let mut proof = proof?;
    let mut cases = input.len();
    match fails.confirm(&input, shrink_options.deadline, is_smaller)? {
        Some(confirmed) if is_smaller => *failure = carry_over(confirmed),
        Some(confirmed) => failure.flaky |= confirmed.flaky,
        // The smallest input does not fail in a fresh process. Either it was only too slow for the shortened limit, or
        // it fails only in a warm run. Fall back on a larger input.
        None => {
            let Some((confirmed, count)) = fails.confirm_earlier(shrink_options.deadline)? else {
                *failure = Failure { flaky: original.flaky || !is_smaller, ..original };
                if is_timeout
                    || !is_smaller
                    || fails.request.fresh
                    || shrink_options.deadline.has_passed()
                {
                    return Ok(None);
                }
                // Shrink again with fresh processes only. A program that reads past an array finds other bytes there in
                // a warm run, and so gives wrong answers on other inputs.
                let input = programs.space.description.read(&failure.input.text)?;
                return shrink_with(programs, failure, input, shrink_options, Request::FRESH);
            };
            *failure = carry_over(confirmed);
            proof = None;
            cases = count;
        }
    }
    // A failure that needs extra cases suggests state carried between them, unless their times may simply add up to a
    // time-out.
    let may_add_up = failure.kind == Kind::Timeout && !programs.limit_is_per_case;
    failure.carried_state =
        !failure.flaky && !may_add_up && cases > *programs.space.description.case_counts().start();
    Ok(proof.filter(|_| !failure.flaky))
}

/// The predicate that runs a candidate input, to see whether it fails in the same way as a known failure.
pub struct StillFails<'a> {
    programs: Programs<'a>,
    /// The failure of the last input for which the predicate held.
    best: Failure,
    /// The most recent larger failures, in case a fresh process does not show `best`.
    earlier: Vec<Failure>,
    shrink_options: ShrinkOptions<'a>,
    /// How candidates are run. One that hangs must not use up the budget, so each gets a fraction of the limit.
    request: Request,
}

impl<'a> StillFails<'a> {
    /// Learns from the failing input how candidates should be run. Returns `None` if there is no time for that, or
    /// nothing could judge the candidates.
    pub(crate) fn new(
        programs: &Programs<'a>,
        failure: &Failure,
        input: &[Case],
        shrink_options: ShrinkOptions<'a>,
    ) -> Result<Option<Self>> {
        // The interactor may need an answer file. Without a reference there is only the stored test's, which suits no
        // smaller input.
        if programs.protocol.needs_answer_first()
            && programs.reference.is_none()
            && failure.expected.is_some()
        {
            return Ok(None);
        }
        let programs = match failure.culprit {
            Culprit::Validator => programs.without_subject().without_answer_check(),
            Culprit::Reference if !failure.carried_state || failure.kind != Kind::WrongAnswer => {
                programs.without_subject()
            }
            _ => Programs { strict: programs.strict || failure.excuse.is_some(), ..*programs },
        };
        let whole_limit = programs.time_limit();
        let started = shrink_options.deadline.now();
        let mut fails = Self {
            programs,
            best: failure.clone(),
            earlier: Vec::new(),
            shrink_options,
            request: Request::default(),
        };
        // A hang shows under any limit, so a small part of it is enough. For other failures, a candidate gets a few
        // times what the failing input takes.
        let limit = match failure.kind {
            Kind::Timeout if failure.culprit == Culprit::Subject => whole_limit / 20,
            Kind::Timeout => LEAST_LIMIT,
            _ => {
                let again = fails.run_candidate(input)?;
                if let Outcome::Uncompared(_) = again {
                    return Ok(None);
                }
                let fails_again = matches!(&again, Outcome::Failed(again) if fails.accepts(again));
                // In a vote, the subjects may all give the same wrong answer, or split evenly. Then only the stored
                // answer shows the failure, and a smaller input has no stored answer.
                let needs_stored_answer = matches!(programs.protocol, Protocol::Vote { .. })
                    && failure.rerun == Rerun::StoredInput
                    && failure.kind == Kind::WrongAnswer;
                if needs_stored_answer && !fails_again {
                    return Ok(None);
                }
                // If a warm run does not show a failure that is not flaky, run all candidates in fresh processes.
                fails.request.fresh = !failure.flaky && !fails_again;
                5 * (shrink_options.deadline.now() - started)
            }
        };
        fails.request.limit = Some(limit.max(LEAST_LIMIT).min(whole_limit));
        Ok(Some(fails))
    }

    /// Whether the true answer is needed to see the failure. A crash or a broken limit shows without the reference,
    /// which may be far slower than the subject.
    fn needs_truth(&self) -> bool {
        match self.best.culprit {
            Culprit::Validator => false,
            _ if self.programs.protocol.needs_answer_first() => true,
            Culprit::Subject => {
                matches!(self.best.kind, Kind::WrongAnswer | Kind::BadOutput | Kind::BadWitness)
            }
            _ => true,
        }
    }

    /// Whether cases that were uncompared for this reason are known not to fail in this way.
    fn rules_out_failure(&self, reason: Reason) -> bool {
        match reason {
            Reason::NoSubject | Reason::CheckerOnly => true,
            Reason::NotAsked | Reason::NoReference => !self.needs_truth(),
            _ => false,
        }
    }

    /// Runs a candidate within the time that is left. The outcome is uncompared if the run tells nothing.
    pub fn run_candidate(&self, input: &[Case]) -> Result<Outcome<Failure>> {
        self.run_as(self.request, input)
    }

    /// Does what [`Self::run_candidate`] does, with the start and the time limit of `request`.
    fn run_as(&self, request: Request, input: &[Case]) -> Result<Outcome<Failure>> {
        let limit = request.limit.unwrap_or(self.programs.time_limit());
        let left = self.shrink_options.deadline.left();
        if left.is_zero() {
            return Ok(Outcome::Uncompared(Reason::NotAsked));
        }
        let wait = request.limit.map_or(left, |limit| limit.min(left));
        let options = TrialOptions {
            request: Request { limit: Some(limit.min(left)), ..request },
            reference_wait: Some(if self.needs_truth() { wait } else { Duration::ZERO }),
            ..TrialOptions::default()
        };
        let trial = self.programs.trial(input, options)?;
        Ok(match trial.outcome {
            Outcome::Failed(ref failure) if failure.kind == Kind::Timeout && left < limit => {
                Outcome::Uncompared(Reason::OutOfReach)
            }
            Outcome::Uncompared(reason) if !self.rules_out_failure(reason) => {
                Outcome::Uncompared(reason)
            }
            // `blame` takes extra runs to tell which program carries state between cases. If the subject is the
            // culprit, only the final input gets those runs.
            _ if self.best.culprit == Culprit::Subject => {
                trial.into_failure().map_or(Outcome::Compared, Outcome::Failed)
            }
            _ => self.programs.blame(input, trial)?.map_or(Outcome::Compared, Outcome::Failed),
        })
    }

    /// Whether a candidate fails in the same way in a fresh process, under the whole time limit.
    fn fails_in_fresh_process(&self, input: &[Case]) -> Result<bool> {
        let outcome = self.run_as(Request::FRESH, input)?;
        Ok(matches!(outcome, Outcome::Failed(failure) if self.accepts(&failure)))
    }

    /// Whether a candidate's failure is of the same kind as the one that is being shrunk.
    pub fn accepts(&self, candidate: &Failure) -> bool {
        // On a case too large for the oracle, a built-in solver's wrong answer shows only in that its witness, the
        // evidence for the answer, fails its check. On a smaller case the same bug shows as a wrong answer.
        let is_witness_bug_exposed =
            (self.best.kind, candidate.kind) == (Kind::BadWitness, Kind::WrongAnswer);
        let keeps_symptom =
            !self.shrink_options.keep_symptom || self.best.is_same_symptom(candidate);
        is_witness_bug_exposed || (self.best.is_same_kind(candidate) && keeps_symptom)
    }

    /// Reruns the input in fresh processes, up to eight times or for a second, and returns the failure that they show.
    /// It is flaky if some run passes. `is_new` says that shrinking has changed the input. An unchanged input has been
    /// confirmed before, so it is not rerun if it timed out or the deadline has passed.
    fn confirm(&self, input: &[Case], deadline: Deadline, is_new: bool) -> Result<Option<Failure>> {
        let kind = self.best.kind;
        if !is_new && (kind == Kind::Timeout || deadline.has_passed()) {
            return Ok(Some(self.best.clone()));
        }
        let whole_limit = self.programs.time_limit();
        let limit = match self.programs.limit_is_per_case {
            _ if kind != Kind::Timeout || self.best.culprit != Culprit::Subject => None,
            // The limit applies to each case, so give several cases twice the time. Their total must not be mistaken
            // for a hang.
            true => (input.len() > 1).then(|| whole_limit.saturating_mul(2)),
            // A smaller input must stay clearly over the limit, or it would pass on a quicker machine.
            false => Some(whole_limit.saturating_add(whole_limit / 2)),
        };
        let options = TrialOptions {
            request: Request { fresh: true, limit },
            reference_wait: (!self.needs_truth()).then_some(Duration::from_secs(1)),
            is_validated: false,
            excuses_crash: !self.needs_truth(),
            rotates_reported_subject: false,
        };
        let repeat_until = deadline.within(Duration::from_secs(1));
        // If the failure does not show, most of the remaining time is kept for going back to an earlier input.
        let confirmation = Confirmation {
            reproduce_until: repeat_until.within(repeat_until.left() / 4),
            repeat_until,
        };
        let shown = confirmation.run(kind, || {
            let again = self.programs.blame(input, self.programs.trial(input, options)?)?;
            Ok(again.filter(|again| again.is_same_kind(&self.best)))
        })?;
        Ok(shown.or_else(|| (!is_new).then(|| Failure { flaky: true, ..self.best.clone() })))
    }

    /// Makes a failure the best so far, and keeps the previous one to fall back on.
    fn keep(&mut self, failure: Failure) {
        (self.shrink_options.progress)(failure.input.cells);
        let before = std::mem::replace(&mut self.best, failure);
        if before.input.cells > self.best.input.cells && before.input.text.len() < KEPT_BYTES {
            self.earlier.drain(..self.earlier.len().saturating_sub(KEPT_FAILURES - 1));
            // A dialogue may be huge, and an earlier input is run again before it is reported.
            self.earlier.push(Failure { transcript: None, ..before });
        }
    }

    /// Goes back through the earlier failures in ever longer strides, while there is time, and returns the first that
    /// is confirmed, with its number of cases. The last steps of shrinking may have gone too far: a warm run may give another
    /// answer than a fresh one, and under a shortened limit a slow run looks like a hang.
    fn confirm_earlier(&self, deadline: Deadline) -> Result<Option<(Failure, usize)>> {
        let strides = std::iter::successors(Some(1), |stride| Some(2 * stride));
        let indices = strides.map_while(|stride| self.earlier.len().checked_sub(stride));
        for index in indices.take_while(|_| !deadline.has_passed()) {
            let input = self
                .programs
                .space
                .description
                .read(&self.earlier[index].input.text)
                .unwrap_or_default();
            // A budget of zero gives each earlier input one run, with no repeats.
            if !input.is_empty()
                && let Some(confirmed) =
                    self.confirm(&input, deadline.within(Duration::ZERO), true)?
            {
                return Ok(Some((confirmed, input.len())));
            }
        }
        Ok(None)
    }
}

impl Predicate for StillFails<'_> {
    fn holds(&mut self, input: &[Case]) -> Result<bool> {
        let Outcome::Failed(failure) = self.run_candidate(input)? else { return Ok(false) };
        // A warm run has a little less stack than a fresh one. The smallest input that overflows the stack in a warm
        // run would therefore pass in a fresh one. A stack overflow often looks like any other crash, so all crashes
        // are confirmed.
        let needs_fresh_run =
            failure.kind == Kind::Crash && !self.request.fresh && !self.best.flaky;
        let is_accepted =
            self.accepts(&failure) && (!needs_fresh_run || self.fails_in_fresh_process(input)?);
        if is_accepted {
            self.keep(failure);
        }
        Ok(is_accepted)
    }

    fn may_hold_for_any(&mut self, cases: &[Case]) -> Result<bool> {
        Ok(!self.programs.space.description.are_valid_together(cases)
            || self.run_candidate(cases)? != Outcome::Compared)
    }

    fn is_quicker_in_bulk(&self) -> bool {
        self.programs.allows_many_cases()
            && self.best.kind != Kind::Timeout
            && self.programs.alone != CaseIsolation::Always
    }

    fn search(&mut self, source: CaseSource, time: Duration) -> Result<Search> {
        let mut items_left = source.items();
        let mut is_sound = true;
        let mut found = None;
        let wait = self
            .request
            .limit
            .filter(|_| self.needs_truth())
            .map_or(Duration::ZERO, |limit| limit.saturating_mul(5));
        let plan = Plan {
            time: Some(time),
            request: self.request,
            reference_wait: Some(wait.min(time)),
            keep_going: true,
            assumed_reach: AssumedReach::Nothing,
            ..Plan::new(source)
        };
        let best = &self.best;
        // The search is for one case, so every failure must be narrowed down to a single case.
        let programs = Programs { generator: None, limit_is_per_case: true, ..self.programs };
        programs.run(&plan, |findings| {
            // Some failures may hide whether a case fails in the way that we look for: state carried from another case,
            // a failure of another program, or a time-out. After one of those, finding nothing proves nothing.
            let hides = |failure: &Failure| {
                failure.carried_state
                    || failure.culprit != best.culprit
                    || (failure.kind == Kind::Timeout && best.kind != failure.kind)
            };
            is_sound &= !findings.failures.iter().any(hides)
                && findings.ledger.uncompared.keys().all(|&reason| self.rules_out_failure(reason));
            items_left -= findings.items;
            found = findings.failures.into_iter().find(|failure| {
                !failure.carried_state
                    && failure.input.cells <= best.input.cells
                    && self.accepts(failure)
            });
            found.is_none()
        })?;
        let Some(failure) = found else {
            return Ok(if is_sound && items_left == 0 {
                Search::Clean
            } else {
                Search::Unfinished
            });
        };
        let input = programs.space.description.read(&failure.input.text)?;
        if input.len() > *programs.space.description.case_counts().start() {
            return Ok(Search::Unfinished);
        }
        self.keep(failure);
        Ok(Search::Found(input))
    }
}
