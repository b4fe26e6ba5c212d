//! Inputs that were slow early in a run. They wait to be decided while smaller ones go on, since a
//! wrong answer is more use to know of than a time-out, and quicker to find.

use std::time::Duration;

use super::plan::Origin;
use crate::generate::{Lane, SizeClass};
use crate::puzzle::Case;

/// They wait for at most so many time limits.
const PATIENCE: u32 = 4;

pub(super) struct Postponed {
    /// The subject's.
    limit: Duration,
    /// After this long a case is postponed.
    first_limit: Duration,
    inputs: Vec<(Lane, Case, Origin)>,
    /// When the first of them was seen to be waiting.
    since: Option<Duration>,
}

impl Postponed {
    /// One input must not take more than half of a run's `time`.
    pub fn new(limit: Duration, time: Option<Duration>) -> Self {
        let first_limit =
            time.map_or(limit, |time| limit.min((time / 2).max(Duration::from_secs(1))));
        Self { limit, first_limit, inputs: Vec::new(), since: None }
    }

    /// The time after which a case of this lane is postponed, if any are smaller.
    pub fn first_limit(&self, lane: Lane) -> Option<Duration> {
        (lane.size() > SizeClass::Tiny).then_some(self.first_limit)
    }

    /// Whether a lane's cases would likely be as slow as one that waits.
    pub fn holds_up(&self, lane: Lane) -> bool {
        let least = |it: &(Lane, _, _)| it.0.size().clamp(SizeClass::Small, SizeClass::Medium);
        self.inputs.iter().any(|it| lane.size() >= least(it))
    }

    pub fn add(&mut self, lane: Lane, case: Case, origin: Origin) {
        self.inputs.push((lane, case, origin));
    }

    /// Whether any has waited long enough.
    pub fn is_due(&mut self, elapsed: Duration, is_opening: bool) -> bool {
        self.since = self.since.or(Some(elapsed)).filter(|_| !self.inputs.is_empty());
        self.since.is_some_and(|since| {
            !is_opening || elapsed.saturating_sub(since) >= self.limit.saturating_mul(PATIENCE)
        })
    }

    pub fn take(&mut self) -> Option<(Case, Origin)> {
        self.inputs.pop().map(|(_, case, origin)| (case, origin))
    }
}
