//! The state that the threads of a run share, and the state of each thread's own batch.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, RwLock};
use std::time::Duration;

use gridcheck_description::CaseSize;

use super::reach::Reach;
use super::schedule::{Batch, Feedback};
use super::{Deadline, Failure, Findings, Plan, Programs};

/// The least time that [`BatchRun::until_firm_deadline`] allows for drawing the first input of a run. A million
/// items usually take a fraction of a second.
const FIRST_DRAW_TIME: Duration = Duration::from_secs(3);

/// The state that the threads of one run share.
pub(super) struct RunState<'a> {
    pub programs: &'a Programs<'a>,
    pub plan: &'a Plan,
    /// The numbers and sizes of the description whose greatest values the ledger records.
    pub case_sizes: Vec<CaseSize>,
    pub deadline: Deadline<'a>,
    /// Only batches with a number below this bound are still wanted.
    pub first_unwanted_batch: AtomicU64,
    /// Lets a trial run while no other does, as is needed to confirm a time-out. Such a trial holds this lock for
    /// writing, and every other trial holds it for reading.
    pub machine: RwLock<()>,
    /// What is known about the inputs that the reference can answer.
    pub reach: Mutex<Reach>,
    /// The most cases to put in one input. The bound falls once some cases prove too slow in one input, though quick
    /// enough in several.
    pub max_cases_per_input: AtomicUsize,
}

impl RunState<'_> {
    pub fn max_cases_per_input(&self) -> usize {
        self.max_cases_per_input.load(Ordering::Relaxed)
    }

    pub fn reach(&self) -> MutexGuard<'_, Reach> {
        self.reach.lock().expect("no panic while it is held")
    }
}

/// One batch while a thread runs it.
pub(super) struct BatchRun<'a> {
    pub shared: &'a RunState<'a>,
    pub programs: &'a Programs<'a>,
    pub batch: &'a Batch<'a>,
    pub findings: Findings,
    pub feedback: Feedback,
    /// The number of failures so far, including those that look like the same bug as an earlier one.
    pub failure_count: usize,
    /// Whether any solution has had an input.
    pub has_run: bool,
    /// Whether the batch has stopped before its last item.
    pub is_cut_short: bool,
}

impl<'a> BatchRun<'a> {
    pub fn new(shared: &'a RunState<'a>, batch: &'a Batch<'a>) -> Self {
        let findings = Findings { batch: batch.number, ..Findings::default() };
        let programs = shared.programs;
        Self {
            shared,
            programs,
            batch,
            findings,
            feedback: Feedback::default(),
            failure_count: 0,
            has_run: false,
            is_cut_short: false,
        }
    }

    /// Whether the run still has a use for anything that this batch could find.
    pub fn is_wanted(&self) -> bool {
        let has_found_enough = self.failure_count > 0
            && (!self.shared.plan.keep_going || self.shared.deadline.has_passed());
        !has_found_enough
            && self.batch.number < self.shared.first_unwanted_batch.load(Ordering::Relaxed)
    }

    /// Whether a new case may start. If not, the batch is marked as cut short.
    pub fn may_start(&mut self) -> bool {
        self.is_cut_short |=
            !self.is_wanted() || (self.deadline().has_passed() && !canary!(DeadlineIgnored));
        !self.is_cut_short
    }

    /// The result of drawing a case, unless the deadline or a signal cuts that short.
    pub fn until_deadline<T>(&mut self, draw: impl FnOnce() -> T) -> Option<T> {
        self.draw_until(self.deadline(), draw)
    }

    /// Draws as [`Self::until_deadline`] does, but gives even the run's first input a limited time. A rule that is slow
    /// to test can otherwise make a large input take minutes to draw.
    pub fn until_firm_deadline<T>(&mut self, draw: impl FnOnce() -> T) -> Option<T> {
        let time = self.shared.deadline.left().max(FIRST_DRAW_TIME);
        self.draw_until(self.deadline().within(time), draw)
    }

    /// Runs `draw`, and marks the batch as cut short if the deadline interrupts the drawing.
    fn draw_until<T>(&mut self, deadline: Deadline, draw: impl FnOnce() -> T) -> Option<T> {
        let result = deadline.guard(draw);
        self.is_cut_short |= result.is_none();
        result
    }

    /// The deadline for this batch. There is none for the run's very first case, nor for a batch that is run again
    /// because its worker process hung or died.
    fn deadline(&self) -> Deadline<'a> {
        let is_first = self.batch.number == 0 && !self.has_run;
        if is_first || self.shared.plan.resumed.contains(&self.batch.number) {
            return Deadline::after(self.programs.clock, Duration::MAX);
        }
        self.shared.deadline
    }

    /// Records a failure, unless the batch has one with the same symptom. Cancels the later batches if the plan stops
    /// at the first failure.
    pub fn add_failure(&mut self, failure: Failure) {
        self.failure_count += 1;
        if !self.shared.plan.keep_going {
            self.shared.first_unwanted_batch.fetch_min(self.batch.number + 1, Ordering::Relaxed);
        }
        if !self.findings.failures.iter().any(|known| known.is_same_symptom(&failure)) {
            self.findings.failures.push(failure);
        }
    }
}
