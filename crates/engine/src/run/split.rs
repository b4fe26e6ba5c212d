//! Halves an input that is not simply compared, to pin that on the fewest cases.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

use super::input::{Apart, InputRun};
use super::plan::Origin;
use super::postponed::SlowCase;
use super::{Failure, Kind, Outcome, Reason, Request, Trial, TrialOptions};

/// A piece of an input that timed out gets this part of the limit, since a hang shows at any.
const PROBE_SHARE: u32 = 8;

impl InputRun<'_, '_> {
    pub fn run(mut self, cause: Apart) -> Result<()> {
        let result = self.split(0..self.states.len(), cause).and_then(|()| {
            self.unconfirmed = None;
            self.run_alone()
        });
        self.finish(result)
    }

    /// The same for cases that have had this trial already.
    pub fn take_over(mut self, trial: Trial) -> Result<()> {
        let result = self.settle(0..self.states.len(), trial);
        self.finish(result)
    }

    /// The same for a case that was postponed.
    pub fn decide(mut self, seen: Option<Trial>) -> Result<()> {
        let result = self.decide_time_out(0..1, seen, Duration::ZERO);
        self.finish(result)
    }

    fn split(&mut self, range: Range<usize>, cause: Apart) -> Result<()> {
        let _why = tracing::debug_span!("cases", ?range, ?cause).entered();
        if range.len() == 1 && cause == Apart::TimeOut && self.run.shared.plan.confirms {
            return self.decide_time_out(range, None, Duration::ZERO);
        }
        let trial = self.trial(range.clone(), self.options(&range, cause))?;
        let own = match &trial.outcome {
            _ if range.len() == 1 => None,
            Outcome::Uncompared(Reason::Invalid) => Some((cause, None)),
            Outcome::Uncompared(Reason::OutOfReach) if cause != Apart::TimeOut => {
                Some((Apart::OutOfReach, Some(Reason::OutOfReach)))
            }
            Outcome::Failed(failure) if self.can_split(failure, &trial) => Some((
                if trial.has_timed_out() { Apart::TimeOut } else { Apart::Failure },
                Some(Reason::Unsplit),
            )),
            _ => None,
        };
        let was_time_out = cause == Apart::TimeOut;
        let Some((cause, meanwhile)) = own else { return self.settle(range, trial) };
        meanwhile.inspect(|&reason| self.mark(&range, Outcome::Uncompared(reason)));
        let (failures, cleared) = (self.run.failures_met, self.cleared);
        if !was_time_out {
            self.cleared_at_time_out = (cause == Apart::TimeOut).then_some(cleared);
        }
        let middle = range.start + range.len().div_ceil(2);
        for half in [range.start..middle, middle..range.end] {
            if canary!(SecondHalfTakenAsCompared) && half.start == middle {
                self.mark(&half, Outcome::Compared);
            } else if self.may_split(cause) {
                self.split(half, cause)?;
            } else if cause == Apart::OutOfReach {
                self.keep(&half, None);
            }
        }
        if self.run.failures_met > failures || !self.run.is_wanted() {
            return Ok(());
        }
        if trial.failure().is_some() && !canary!(UnpinnedFailureDropped) {
            return self.confirm_together(range, trial, self.cleared - cleared);
        }
        if meanwhile == Some(Reason::OutOfReach) && self.all(&range, |it| it == Outcome::Compared) {
            self.note_too_many(&range);
        }
        Ok(())
    }

    /// The parts of a sample have no answers of their own.
    fn can_split(&self, failure: &Failure, trial: &Trial) -> bool {
        let rests_on_record = failure.contradicts_record || trial.expected().is_none();
        !(failure.kind == Kind::WrongAnswer && rests_on_record && self.group.recorded.is_some())
            || self.record_of(&(0..1)).is_some()
    }

    /// Only a failure that was seen is followed past the run's time. A time-out is followed at least
    /// until its pieces have taken long enough to explain it.
    fn may_split(&mut self, cause: Apart) -> bool {
        match cause {
            Apart::Unrelated => self.run.may_start(),
            Apart::TimeOut | Apart::Failure if self.run.shared.plan.confirms => {
                let explaining = self.run.programs.time_limit().saturating_mul(2);
                let is_unexplained = self.run.failures_met == 0
                    && self.cleared_at_time_out.is_some_and(|it| self.cleared - it < explaining);
                self.run.is_wanted() && (is_unexplained || !self.budget.is_zero())
            }
            // One input must not be all that a reference is judged by.
            _ if self.run.batch.number == 0
                && self.run.findings.ledger.reference_cases == 0
                && self.run.shared.plan.confirms =>
            {
                !self.budget.is_zero()
            }
            _ => !self.budget.is_zero() && self.run.may_start(),
        }
    }

    pub fn options(&self, range: &Range<usize>, cause: Apart) -> TrialOptions {
        let (plan, is_single) = (self.run.shared.plan, range.len() == 1);
        let probe = (self.run.programs.time_limit() / PROBE_SHARE).max(Duration::from_millis(250));
        let limit = match cause {
            Apart::TimeOut => Some(probe.min(self.run.programs.time_limit())),
            _ => self.postponable().and(self.run.batch.first_limit),
        };

        TrialOptions {
            request: Request { limit: plan.request.limit.or(limit), ..plan.request },
            reference_wait: self.run.shared.reach().wait(self.asking(cause, is_single)),
            is_screened: is_single
                && !plan.request.fresh
                && matches!(
                    self.group.origins[range.start],
                    Origin::Generated { is_screened: true, .. }
                ),
        }
    }

    fn run_alone(&mut self) -> Result<()> {
        for at in self.states.len().saturating_sub(self.group.alone)..self.states.len() {
            if !self.states[at].is_alone && self.run.may_start() {
                let _why = tracing::debug_span!("alone", at).entered();
                let trial =
                    self.trial(at..at + 1, self.options(&(at..at + 1), Apart::Unrelated))?;
                if trial.failure().is_some() {
                    self.confirm(at..at + 1, trial)?;
                } else if trial.outcome == Outcome::Compared
                    && self.all(&(at..at + 1), |it| it != Outcome::Failed(()))
                {
                    self.mark(&(at..at + 1), Outcome::Compared);
                }
            }
        }
        Ok(())
    }

    fn postpone(&mut self, trial: Trial) -> Result<()> {
        let had_whole_limit =
            trial.options.request.limit.is_none_or(|it| it >= self.run.programs.time_limit());
        let (case, origin, lane) =
            (self.group.cases[0].clone(), self.group.origins[0], self.postponable());
        let seen = had_whole_limit.then_some(trial);
        self.run.feedback.postponed.extend(lane.map(|lane| SlowCase { case, origin, lane, seen }));
        self.group.alone = 0;
        Ok(())
    }

    /// The trial's outcome is that of these cases, once a failure is confirmed.
    pub fn settle(&mut self, range: Range<usize>, trial: Trial) -> Result<()> {
        let outcome = match trial.outcome {
            Outcome::Failed(_) if self.is_postponed(&trial) => return self.postpone(trial),
            Outcome::Failed(_) => return self.confirm(range, trial),
            Outcome::Uncompared(Reason::Invalid) => return Ok(()),
            Outcome::Uncompared(reason) => Outcome::Uncompared(reason),
            Outcome::Compared => Outcome::Compared,
        };
        self.mark(&range, outcome);
        self.cleared += trial.subject().map_or(Duration::ZERO, |reply| reply.time);
        self.keep(&range, trial.truth());
        Ok(())
    }
}
