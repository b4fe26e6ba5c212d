//! Decides what it means when several cases fail together, and each part of them passes.
//!
//! Mostly the program carries state from one case to the next. But where a limit is for one case,
//! many cases may just add up to more than that, which is no failure.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;

use super::input::InputRun;
use super::{Kind, Outcome, Reason, Trial};

impl InputRun<'_, '_> {
    /// Gives the cases their outcome after a failure that no piece of the input shows. The subject took so long on the
    /// pieces that it `cleared`.
    pub(super) fn settle_together(
        &mut self,
        range: Range<usize>,
        seen: Trial,
        cleared: Duration,
    ) -> Result<()> {
        let programs = self.run.programs;
        let is_cleared =
            self.all(&range, |outcome| outcome != Outcome::Uncompared(Reason::Unsplit));
        let had_whole_limit = seen.options.request.limit == self.run.shared.plan.request.limit;
        let known_failures = self.run.findings.failures.len();
        let is_output_sum = seen.failure().is_some_and(|failure| failure.kind == Kind::OutputLimit)
            && seen.truth().is_none_or(|truth| 4 * truth.len() as u64 > programs.output_limit);
        if seen.has_timed_out() {
            // The limit is for one case. Many that are only slow end in about the time of their pieces.
            let is_slow =
                cleared >= seen.options.request.limit.unwrap_or(programs.time_limit()) / 2;
            let may_hang =
                if is_slow { had_whole_limit && is_cleared } else { had_whole_limit || is_cleared };
            if may_hang {
                self.confirm(range.clone(), seen, 2 * cleared)?;
            }
            if is_slow {
                self.note_too_many(&range);
            }
            if is_slow
                && had_whole_limit
                && self.all(&range, |outcome| outcome != Outcome::Failed(()))
            {
                let why = match is_cleared {
                    true => "but was only slow: the limit is for one case",
                    false => {
                        "and its first cases alone take that long. The others were not run again"
                    }
                };
                self.run
                    .findings
                    .warnings
                    .push(format!("an input of many cases timed out once, {why}"));
            }
        } else if is_output_sum && is_cleared {
            let warning = "an input of many cases broke the output limit, which each keeps alone; their answers add up to that";
            self.run.findings.warnings.push(warning.into());
            self.unconfirmed = None;
        } else {
            self.confirm(range, seen, Duration::ZERO)?;
        }
        for failure in &mut self.run.findings.failures[known_failures..] {
            failure.carried_state |= is_cleared && !failure.flaky;
        }
        Ok(())
    }
}
