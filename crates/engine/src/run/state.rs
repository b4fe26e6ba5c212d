//! What the threads of a run have in common, and what each knows of its own batch.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, RwLock};
use std::time::Duration;

use gridcheck_description::CaseSize;

use super::reach::Reach;
use super::schedule::{Batch, Feedback};
use super::{Deadline, Failure, Findings, Plan, Programs};

/// What the threads of one run have in common.
pub(super) struct RunState<'a> {
    pub programs: &'a Programs<'a>,
    pub plan: &'a Plan,
    pub case_sizes: Vec<CaseSize>,
    pub deadline: Deadline<'a>,
    /// Only batches with a number below this are still wanted.
    pub wanted: AtomicU64,
    /// Held by every trial, and for writing by one that must have the machine to itself.
    pub machine: RwLock<()>,
    pub reach: Mutex<Reach>,
    /// The most cases to put in one input. It falls once some are too slow together, though fine apart.
    pub most_together: AtomicUsize,
}

impl RunState<'_> {
    pub fn most_together(&self) -> usize {
        self.most_together.load(Ordering::Relaxed)
    }

    pub fn reach(&self) -> MutexGuard<'_, Reach> {
        self.reach.lock().expect("no panic while it is held")
    }
}

pub(super) struct BatchRun<'a> {
    pub shared: &'a RunState<'a>,
    pub programs: &'a Programs<'a>,
    pub batch: &'a Batch<'a>,
    pub findings: Findings,
    pub feedback: Feedback,
    /// Every failure met, including those that repeat a symptom.
    pub failures_met: usize,
    /// Whether any solution has had an input.
    pub has_run: bool,
    pub is_cut_short: bool,
}

impl<'a> BatchRun<'a> {
    pub fn new(shared: &'a RunState<'a>, batch: &'a Batch<'a>) -> Self {
        let findings = Findings { batch: batch.number, ..Findings::default() };
        let (programs, feedback) = (shared.programs, Feedback::default());
        Self {
            shared,
            programs,
            batch,
            findings,
            feedback,
            failures_met: 0,
            has_run: false,
            is_cut_short: false,
        }
    }

    /// Whether anything that it could still find would be heard.
    pub fn is_wanted(&self) -> bool {
        let is_satisfied = self.failures_met > 0
            && (!self.shared.plan.keep_going || self.shared.deadline.has_passed());
        !is_satisfied && self.batch.number < self.shared.wanted.load(Ordering::Relaxed)
    }

    /// Whether a new case may start.
    pub fn may_start(&mut self) -> bool {
        self.is_cut_short |=
            !self.is_wanted() || (self.deadline().has_passed() && !canary!(DeadlineIgnored));
        !self.is_cut_short
    }

    /// The result of drawing a case, unless the deadline or a signal cuts that short.
    pub fn until_deadline<T>(&mut self, draw: impl FnOnce() -> T) -> Option<T> {
        let result = self.deadline().guard(draw);
        self.is_cut_short |= result.is_none();
        result
    }

    /// The run's deadline. Its very first case starts however late it is, and so do those that were cut off.
    fn deadline(&self) -> Deadline<'a> {
        let is_first = self.batch.number == 0 && !self.has_run;
        if is_first || self.shared.plan.resumed.contains(&self.batch.number) {
            return Deadline::after(self.programs.clock, Duration::MAX);
        }
        self.shared.deadline
    }

    pub fn add_failure(&mut self, failure: Failure) {
        self.failures_met += 1;
        if !self.shared.plan.keep_going {
            self.shared.wanted.fetch_min(self.batch.number + 1, Ordering::Relaxed);
        }
        if !self.findings.failures.iter().any(|known| known.is_same_symptom(&failure)) {
            self.findings.failures.push(failure);
        }
    }
}
