//! Inputs that were slow early in a run. They wait to be decided while smaller ones go on, since a
//! wrong answer is more use to know of than a time-out, and quicker to find.

use std::time::Duration;

use super::plan::Origin;
use crate::generate::{Lane, SizeClass};
use crate::puzzle::Case;

/// Once so many wait, only tiny cases go on. Each may cost the whole limit after the run's time is up.
const MOST: usize = 2;

/// They wait for at most so many time limits.
const PATIENCE: u32 = 4;

pub(super) struct Postponed {
    /// The subject's.
    limit: Duration,
    inputs: Vec<(Lane, Case, Origin)>,
    /// When the first of them was seen to be waiting.
    since: Option<Duration>,
}

impl Postponed {
    pub fn new(limit: Duration) -> Self {
        Self { limit, inputs: Vec::new(), since: None }
    }

    /// The time after which a case of this lane is postponed, if it may be. That is less than the
    /// limit only in a run against the clock, and if it saves seconds.
    pub fn first_limit(&self, lane: Lane, is_timed: bool) -> Option<Duration> {
        let short = Some(self.limit / 4).filter(|it| is_timed && it.as_secs() > 0);
        (lane.size() > SizeClass::Tiny)
            .then(|| short.unwrap_or(self.limit))
    }

    /// Whether a lane's cases would likely be as slow as one that waits.
    pub fn holds_up(&self, lane: Lane) -> bool {
        match lane.size() {
            SizeClass::Tiny => false,
            SizeClass::Small => self.inputs.len() >= MOST || self.inputs.iter().any(|it| it.0 == lane),
            _ => !self.inputs.is_empty(),
        }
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
