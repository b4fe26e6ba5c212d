//! Time is a parameter, so that a test can play an hour's run in a millisecond.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use gridcheck_description::interrupt::{self, Alarm};

/// What every budget is measured on.
pub trait Clock: Sync {
    /// The time since some moment before the run.
    fn now(&self) -> Duration;

    /// Whether the user has asked us to stop, which ends every budget.
    fn is_interrupted(&self) -> bool {
        false
    }

    /// Rings from the time `at` on, or once the user has asked us to stop. It is polled during long
    /// computations, so a clock that only programs move needs none.
    fn alarm(&self, _at: Duration) -> Alarm {
        Box::new(|| false)
    }
}

/// Real time.
pub struct WallClock;

impl Clock for WallClock {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }

    fn alarm(&self, at: Duration) -> Alarm {
        Box::new(move || Self.now() >= at)
    }
}

/// The end of a budget.
#[derive(Clone, Copy)]
pub struct Deadline<'a> {
    clock: &'a dyn Clock,
    at: Duration,
}

impl<'a> Deadline<'a> {
    /// So long from now.
    pub fn after(clock: &'a dyn Clock, budget: Duration) -> Self {
        Self { clock, at: clock.now().saturating_add(budget) }
    }

    /// The same, or so long from now if that is sooner.
    pub fn within(self, budget: Duration) -> Self {
        Self::after(self.clock, budget.min(self.left()))
    }

    /// What is left of the budget.
    pub fn left(self) -> Duration {
        if self.clock.is_interrupted() {
            Duration::ZERO
        } else {
            self.at.saturating_sub(self.clock.now())
        }
    }

    /// Whether nothing is.
    pub fn has_passed(self) -> bool {
        self.left().is_zero()
    }

    /// The result of work that tests or mends cases, unless the deadline passes before that ends.
    pub fn guard<T>(self, work: impl FnOnce() -> T) -> Option<T> {
        interrupt::until_alarm(self.clock.alarm(self.at), work)
    }

    /// The time on its clock.
    pub fn now(self) -> Duration {
        self.clock.now()
    }
}
