//! Inputs that were slow early in a run. They wait to be decided while smaller ones go on, since a
//! wrong answer is more use to know of than a time-out, and quicker to find.

use std::time::Duration;

use gridcheck_description::Case;
use gridcheck_generate::{Lane, SizeClass};

use super::plan::Origin;
use super::{Failure, Findings, Outcome, Plan, Reason, Trial};

/// They wait for at most so many time limits.
const PATIENCE: u32 = 4;

/// A case that timed out, and is yet to be decided.
pub(super) struct SlowCase {
    pub case: Case,
    pub origin: Origin,
    pub lane: Lane,
    /// Its trial, if that had the whole limit.
    pub seen: Option<Trial>,
}

pub(super) struct Postponed {
    /// The subject's.
    limit: Duration,
    /// After this long a case is postponed.
    pub first_limit: Duration,
    inputs: Vec<SlowCase>,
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

    /// Whether a lane's cases would likely be as slow as one that waits.
    pub fn holds_up(&self, lane: Lane) -> bool {
        let least = |it: &SlowCase| it.lane.size().clamp(SizeClass::Small, SizeClass::Medium);
        self.inputs.iter().any(|it| lane.size() >= least(it))
    }

    pub fn add(&mut self, cases: &mut Vec<SlowCase>) {
        self.inputs.append(cases);
    }

    /// Whether any has waited long enough.
    pub fn is_due(&mut self, elapsed: Duration, is_opening: bool) -> bool {
        self.since = self.since.or(Some(elapsed)).filter(|_| !self.inputs.is_empty());
        self.since.is_some_and(|since| {
            !is_opening || elapsed.saturating_sub(since) >= self.limit.saturating_mul(PATIENCE)
        })
    }

    pub fn take(&mut self) -> Option<SlowCase> {
        self.inputs.pop()
    }

    /// Accounts for those that still wait, in the findings with which the run ends.
    pub fn abandon(&mut self, plan: &Plan, findings: &mut Findings) {
        for SlowCase { origin, seen, .. } in self.inputs.drain(..) {
            if let Origin::Generated { family, .. } = origin {
                findings.ledger.add_family(family);
            }
            let origin = origin.name(plan);
            match seen.and_then(Trial::into_failure).filter(|_| findings.failures.is_empty()) {
                Some(failure) => {
                    findings.ledger.count(Outcome::Failed(()), 1);
                    findings.failures.push(Failure { origin, unconfirmed: true, ..failure });
                }
                None => {
                    findings.ledger.count(Outcome::Uncompared(Reason::Unsplit), 1);
                    findings.warnings.push(format!(
                        "{origin} may break the time limit; the run ended before that was decided"
                    ));
                }
            }
        }
    }
}
