//! Shrinks a failure to a small one of the same kind, and then confirms it.
//!
//! Greedy edits go first. They can end in a dead end, so two searches then look below it: among
//! generated grids of fewer cells, and among all grids of fewer cells. Only the last, run to its
//! end, proves a failure smallest. Every step is strictly simpler, so it all terminates.

mod greedy;
mod search;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use gridcheck_fuzz::failure::{Failure, Kind};

use crate::rig::Rig;

/// The best failure so far. It is up to date even if shrinking is interrupted.
pub struct Shrunk {
    pub failure: Failure,
    /// Every grid of fewer cells was tried.
    pub smallest: bool,
    /// It does not fail every time.
    pub flaky: bool,
}

impl From<Failure> for Shrunk {
    fn from(failure: Failure) -> Self {
        Self { failure, smallest: false, flaky: false }
    }
}

#[derive(Clone, Copy)]
pub struct Effort {
    /// The budget. Confirming the result comes on top.
    pub time: Duration,
    /// Whether to spend seconds on proving the result smallest.
    pub prove: bool,
    /// Whether to keep the symptom too, so that a rare bug does not turn into a common one.
    pub keep_symptom: bool,
}

pub fn shrink(rig: &Rig, shrunk: &mut Shrunk, effort: Effort) -> Result<()> {
    let original = shrunk.failure.clone();
    let is_timeout = original.fault.kind == Kind::Timeout;
    let started = Instant::now();
    // A candidate that hangs must not eat the budget, so candidates get a fraction of the limit.
    let patience = if is_timeout {
        rig.program.limits.time / 20
    } else {
        shrunk.flaky = rig.referee().trial(&original.input)?.is_none();
        5 * started.elapsed()
    };
    let hurried = rig.hurried(patience.max(Duration::from_millis(200)));
    let exact = if is_timeout { &hurried } else { rig };
    let best = &mut shrunk.failure;
    let smallest =
        Shrinker { hurried: &hurried, exact, best, effort, started, tried: HashSet::new() }
            .run()?;

    match confirm(rig, &shrunk.failure)? {
        Some(confirmed) => {
            (shrunk.failure, shrunk.smallest) = (confirmed, smallest && !shrunk.flaky)
        }
        // It was only slow, which the short limit mistook for a hang.
        None if is_timeout => {
            shrunk.failure = original;
            shrunk.flaky = confirm(rig, &shrunk.failure)?.is_none();
        }
        None => shrunk.flaky = true,
    }
    Ok(())
}

/// The failure afresh under the real limits, if it repeats eight times or for a second.
fn confirm(rig: &Rig, failure: &Failure) -> Result<Option<Failure>> {
    let started = Instant::now();
    let mut again = None;
    for _ in 0..8 {
        again = rig.referee().trial(&failure.input)?;
        again = again.filter(|again| again.is_same_kind(failure) && again.input == failure.input);
        if again.is_none() || started.elapsed() > Duration::from_secs(1) {
            break;
        }
    }
    Ok(again)
}

struct Shrinker<'a> {
    hurried: &'a Rig,
    /// For proofs, where a grid that was cut short has not been tried.
    exact: &'a Rig,
    best: &'a mut Failure,
    effort: Effort,
    started: Instant,
    /// Hashes of the candidates that did not fail.
    tried: HashSet<u64>,
}

impl Shrinker<'_> {
    /// Says whether the result is proven smallest.
    fn run(&mut self) -> Result<bool> {
        self.edit_greedily()?;
        if self.best.input.len() > 1 {
            return Ok(false);
        }
        self.search_generated()?;
        self.search_exhaustively()
    }

    fn time_left(&self) -> Duration {
        self.effort.time.saturating_sub(self.started.elapsed())
    }

    fn accepts(&self, candidate: &Failure) -> bool {
        // Past the oracle's reach a wrong answer can show only as a bad witness.
        let is_plainer =
            (self.best.fault.kind, candidate.fault.kind) == (Kind::BadWitness, Kind::WrongAnswer);
        is_plainer
            || if self.effort.keep_symptom {
                self.best.is_same_symptom(candidate)
            } else {
                self.best.is_same_kind(candidate)
            }
    }
}
