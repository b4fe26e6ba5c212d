//! A lane's share of a run's time, and what it has spent.

use std::time::Duration;

use gridcheck_generate::{Lane, SizeClass};

use super::Ledger;

/// So many tiny cases come before any other, since the next may take seconds.
const HEAD_START: u64 = 8;

/// Cases of so few cells that take so long on average are slow for their numbers. Tiny ones, whose
/// numbers are small too, then get more of the time.
const FEW_CELLS: usize = 200;
const SLOW: Duration = Duration::from_millis(15);

/// A batch is costly if it takes this long, and so many times as long as a tiny case.
const COSTLY: (Duration, u32) = (Duration::from_millis(200), 20);

/// In a run that is slow going, larger cases wait for this much more of the opening.
const DELAY: f64 = 0.25;

pub(super) struct Account {
    pub lane: Lane,
    /// The first place in the shard that it has not looked at.
    pub next: u64,
    cases: u64,
    most_cells: usize,
    spent: Duration,
    /// The time of the last batch, which is the guess for the next.
    last: Duration,
    /// Whether the reference answered its last batch. It is not known until one has ended.
    is_answered: Option<bool>,
}

impl Account {
    pub fn new(lane: Lane) -> Self {
        let (spent, last) = (Duration::ZERO, Duration::from_millis(1));
        Self { lane, next: 0, cases: 0, most_cells: 0, spent, last, is_answered: None }
    }

    /// The lane for which this is least goes next, when so much of the run's opening has passed.
    /// `is_slow_going` says that few cases have run, or that some batch has been costly.
    pub fn urgency(&self, is_dull: bool, is_slow_going: bool, opened: f64) -> impl Ord + use<> {
        let (share, opens) = self.share(is_dull);
        let goes_first = self.is_tiny() && self.cases < HEAD_START && opened < 0.1;
        let progress = ((self.spent + self.last / 2).as_nanos() as f64 / share) as u64;
        let delay = if is_slow_going && opens > 0.0 { DELAY } else { 0.0 };
        (!goes_first, opens + delay > opened, progress)
    }

    /// Its share of the time, and the part of the opening that passes before it gets any. Large
    /// cases wait, since an easy bug should fall before one of them can take seconds. If most
    /// answers are alike, mutation gets more.
    fn share(&self, is_dull: bool) -> (f64, f64) {
        let (share, opens) = match self.lane {
            Lane::Steered => (if is_dull { 80.0 } else { 32.0 }, 0.0),
            Lane::Outside | Lane::Uniform(SizeClass::Small) => (28.0, 0.0),
            Lane::Blind(SizeClass::Tiny) => (18.0, 0.0),
            Lane::Blind(SizeClass::Small) => (24.0, 0.0),
            Lane::Blind(SizeClass::Medium) => (9.0, 0.02),
            Lane::Blind(SizeClass::Large) => (6.0, 0.12),
            Lane::Blind(_) => (10.0, 0.2),
            Lane::Uniform(_) => (3.0, 0.2),
            Lane::Enlarged => (4.0, 0.2),
        };
        let is_slow = !self.is_tiny()
            && self.most_cells <= FEW_CELLS
            && self.spent > SLOW.mul_f64(self.cases as f64);
        (if is_slow || self.is_answered == Some(false) { share / 4.0 } else { share }, opens)
    }

    fn is_tiny(&self) -> bool {
        self.lane.size() == SizeClass::Tiny
    }

    /// Whether this is the lane of tiny cases, and a batch of that `time` is costly beside them.
    pub fn finds_costly(&self, time: Duration) -> bool {
        let usual = self.spent.div_f64(self.cases.max(1) as f64);
        self.is_tiny() && time > COSTLY.0.max(COSTLY.1 * usual)
    }

    /// Whether its cases are large, and the cost of the first is not yet known.
    pub fn is_being_costed(&self) -> bool {
        self.lane.size() >= SizeClass::Medium && self.cases > 0 && self.is_answered.is_none()
    }

    /// Batches grow only where a process takes many cases. Elsewhere a slow lane gives way after each.
    pub fn batch_size(&self, takes_many: bool) -> u64 {
        match () {
            () if self.lane == Lane::Outside || self.lane.size() >= SizeClass::Large => 1,
            () if takes_many => (self.cases / 8).max(2),
            () if self.cases == 0 || self.last > 2 * SLOW => 1,
            () => 2,
        }
    }

    /// Charges a guess for a batch of so many cases, and gives that.
    pub fn book(&mut self, cases: usize) -> Duration {
        self.cases += cases as u64;
        self.spent += self.last;
        self.last
    }

    /// Replaces what was `booked` with what the batch took.
    pub fn settle(&mut self, booked: Duration, time: Duration, ledger: &Ledger) {
        self.spent = (self.spent + time).saturating_sub(booked);
        self.most_cells = self.most_cells.max(ledger.largest.cells);
        (self.last, self.is_answered) = (time, Some(!ledger.has_missed_reference()));
    }
}
