//! Plays thousands of seeded runs against scripted programs on a fake clock, and holds each to the
//! invariants. What the programs were asked is the truth that the ledger is checked against.

mod invariants;
mod scenario;
mod script;

use std::cell::Cell;

use scenario::Scenario;

const SEEDS: u64 = 5000;

/// A fault that a test puts into the run, to see that the simulation notices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Canary {
    UncomparedCountsAsCompared,
    MergingLosesFailures,
    SecondHalfTakenAsCompared,
    UnpinnedFailureDropped,
    WarmFailureBelieved,
    SizeRulesOut,
    DeadlineIgnored,
}

thread_local!(static CANARY: Cell<Option<Canary>> = const { Cell::new(None) });

impl Canary {
    pub fn is_on(self) -> bool {
        CANARY.get() == Some(self)
    }
}

/// The first scenario that breaks an invariant, and how.
fn first_breach(canary: Option<Canary>) -> Option<String> {
    // With one thread, a run is a function of its seed.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        CANARY.set(canary);
        (0..SEEDS).map(Scenario::draw).find_map(|scenario| {
            let breach = invariants::check(&scenario, &scenario.play()).err()?;
            Some(format!("{breach}\n{scenario:?}"))
        })
    })
}

#[test]
fn every_run_keeps_the_invariants() {
    if let Some(breach) = first_breach(None) {
        panic!("{breach}");
    }
}

#[test]
fn each_canary_is_caught_by_its_invariant() {
    use Canary::*;
    for (canary, invariants) in [
        (UncomparedCountsAsCompared, &["a claim"][..]),
        (MergingLosesFailures, &["accounted"]),
        (SecondHalfTakenAsCompared, &["accounted", "a claim"]),
        (UnpinnedFailureDropped, &["seen"]),
        (WarmFailureBelieved, &["fresh", "blame"]),
        (SizeRulesOut, &["reach"]),
        (DeadlineIgnored, &["budget"]),
    ] {
        let breach = first_breach(Some(canary)).unwrap_or_else(|| panic!("{canary:?} survived"));
        assert!(invariants.iter().any(|it| breach.starts_with(it)), "{canary:?}: {breach}");
    }
}

#[test]
fn the_subject_does_not_steer() {
    for seed in 0..100 {
        let base = Scenario::draw(seed).steady();
        let answers = |subject| Scenario { subject, ..base.clone() }.play().ledger.answers;
        assert_eq!(answers(script::Habit::Right), answers(script::Habit::WrongOnSome), "{base:#?}");
    }
}
