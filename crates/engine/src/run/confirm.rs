//! A failure counts only as fresh processes show it, unless it is called flaky.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

use super::input::{Apart, InputRun};
use super::{Failure, Kind, Outcome, Reason, Request, Trial, TrialOptions};

/// How many fresh runs a failure gets to show itself again, while the budget lasts.
const CHANCES: usize = 6;

impl InputRun<'_, '_> {
    /// Gives the cases of a trial that failed their outcome.
    pub fn confirm(&mut self, range: Range<usize>, seen: Trial) -> Result<()> {
        let _why = tracing::debug_span!("confirm").entered();
        let Some(failure) = seen.failure() else { return Ok(()) };
        let is_known = self.run.findings.failures.iter().any(|it| it.is_same_symptom(failure));
        if failure.kind == Kind::Timeout && self.run.shared.plan.confirms {
            return self.decide_time_out(range, Some(seen), Duration::ZERO);
        } else if is_known || !self.run.shared.plan.confirms || canary!(WarmFailureBelieved) {
            self.fail(range, failure.clone());
            return Ok(());
        }
        for chance in 1.. {
            let again = self.trial(range.clone(), fresh(Some(&seen), None))?;
            match again.failure() {
                Some(it) if it.kind == Kind::Timeout => {
                    return self.decide_time_out(range, Some(seen), Duration::ZERO);
                }
                Some(_) => return self.blame(range, again, chance > 1),
                None if chance < CHANCES && !self.budget.is_zero() => {
                    self.budget = self
                        .budget
                        .saturating_sub(again.subject().map_or(Duration::ZERO, |it| it.time));
                }
                None if self.run.programs.retracts(&self.group.cases[range.clone()], &seen)? => {
                    self.unconfirmed = None;
                    return self.settle(range, again);
                }
                None => break,
            }
        }
        self.blame(range, seen, true)
    }

    /// The same where no piece of the input failed. The subject took so long on those that it `cleared`.
    pub fn confirm_together(
        &mut self,
        range: Range<usize>,
        seen: Trial,
        cleared: Duration,
    ) -> Result<()> {
        let is_cleared = self.all(&range, |it| it != Outcome::Uncompared(Reason::Unsplit));
        let had_whole_limit = seen.options.request.limit.is_none();
        let (programs, failures) = (self.run.programs, self.run.findings.failures.len());
        match seen.failure().map(|failure| failure.kind) {
            Some(Kind::Timeout) if seen.has_timed_out() && self.run.shared.plan.confirms => {
                // The limit is for one case. Many that are only slow end in about the time of their pieces.
                let limit = seen.options.request.limit.unwrap_or(programs.time_limit());
                let is_slow = cleared >= limit / 2;
                if if is_slow {
                    had_whole_limit && is_cleared
                } else {
                    had_whole_limit || is_cleared
                } {
                    self.decide_time_out(range.clone(), Some(seen), 2 * cleared)?;
                }
                if is_slow {
                    self.note_too_many(&range);
                }
                if had_whole_limit && self.all(&range, |it| it != Outcome::Failed(())) {
                    let why = match (is_slow, is_cleared) {
                        (false, _) => "but not when it ran again with nothing beside it",
                        (true, true) => "but was only slow: the limit is for one case",
                        (true, false) => {
                            "and its first cases alone take that long. The others were not run again"
                        }
                    };
                    let warning = format!("an input of many cases timed out once, {why}");
                    self.run.findings.warnings.push(warning);
                }
            }
            Some(Kind::OutputLimit)
                if is_cleared
                    && seen
                        .truth()
                        .is_none_or(|it| 4 * it.len() as u64 > programs.output_limit) =>
            {
                let warning = "an input of many cases broke the output limit, which each keeps alone; their answers add up to that";
                self.run.findings.warnings.push(warning.into());
                self.unconfirmed = None;
            }
            _ => self.confirm(range, seen)?,
        }
        for failure in &mut self.run.findings.failures[failures..] {
            failure.carried_state |= is_cleared && !failure.flaky;
        }
        Ok(())
    }

    /// Other jobs can slow a program in ways that no clock leaves out, so a time-out is decided by a
    /// fresh run with none beside it, under the whole limit and so much `more`.
    pub fn decide_time_out(
        &mut self,
        range: Range<usize>,
        seen: Option<Trial>,
        more: Duration,
    ) -> Result<()> {
        let (programs, shared) = (self.run.programs, self.run.shared);
        let _alone = shared.machine.write();
        if !self.run.is_wanted() {
            return Ok(());
        }
        let limit = Some(programs.time_limit().saturating_add(more))
            .filter(|_| !more.is_zero() || range.len() > 1);
        let mut options = fresh(seen.as_ref(), limit);
        if seen.is_none() {
            options.reference_wait = shared.reach().wait(self.asking(Apart::TimeOut, true));
        }
        let again = self.unlocked_trial(range.clone(), options)?;
        if again.failure().is_some() {
            return self.blame(range, again, false);
        }
        if let Some(seen) = seen
            && !programs.retracts(&self.group.cases[range.clone()], &seen)?
        {
            if seen.failure().is_some_and(|it| it.kind != Kind::Timeout) {
                return self.blame(range, seen, true);
            } else if range.len() == 1 {
                let origin = self.group.origins[range.start].name(self.run.shared.plan);
                self.run.findings.warnings.push(format!(
                    "{origin} timed out once, but not when it ran again with nothing beside it"
                ));
            }
        }
        // The pieces of many cases may have been compared where the whole is not.
        if range.len() == 1 || again.outcome == Outcome::Compared {
            self.settle(range, again)
        } else {
            Ok(())
        }
    }

    fn blame(&mut self, range: Range<usize>, trial: Trial, flaky: bool) -> Result<()> {
        if let Some(failure) = self.run.programs.blame(&self.group.cases[range.clone()], trial)? {
            self.fail(range, Failure { flaky, ..failure });
        }
        Ok(())
    }
}

/// A reference that gave no answer before is not waited for again.
fn fresh(seen: Option<&Trial>, limit: Option<Duration>) -> TrialOptions {
    let has_given_up = |seen: &Trial| {
        seen.reference().is_some_and(|it| matches!(it.response, super::Response::OutOfReach))
    };
    let reference_wait = seen.is_some_and(has_given_up).then_some(Duration::ZERO);
    TrialOptions { request: Request { fresh: true, limit }, reference_wait, is_screened: false }
}
