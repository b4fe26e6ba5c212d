//! The referee and campaigns: faults land on the right case and the right culprit.

use std::sync::Mutex;

use anyhow::Result;
use gridcheck_fuzz::campaign::Campaign;
use gridcheck_fuzz::enumerate::Enumeration;
use gridcheck_fuzz::failure::{Culprit, Failure, Fault, Kind};
use gridcheck_fuzz::generate::Generator;
use gridcheck_fuzz::referee::Referee;
use gridcheck_fuzz::source::{Shard, Source};
use gridcheck_fuzz::subject::{Native, Outcome, Reply, Subject};
use gridcheck_fuzz::{Case, PUZZLES, Puzzle, thief::Thief, wind::Wind};

/// A subject that does whatever the closure says.
struct Script<F>(F);

impl<F: Fn(&[Case]) -> Outcome + Sync> Subject for Script<F> {
    fn run(&self, cases: &[Case]) -> Result<Outcome> {
        Ok(self.0(cases))
    }
}

fn right(puzzle: &dyn Puzzle, cases: &[Case]) -> Outcome {
    Ok(cases.iter().map(|case| puzzle.solve(case)).collect())
}

fn museums() -> Vec<Case> {
    (0..100).map(|index| Generator::new(&Thief, 1).case(&Thief, index)).collect()
}

/// The failures of a subject that has a fault of this kind on some inputs.
fn failures(kind: Kind, is_fatal: impl Fn(&[Case]) -> bool + Sync) -> Vec<Failure> {
    let subject =
        Script(
            |cases: &[Case]| {
                if is_fatal(cases) { Err(Fault::new(kind, "")) } else { right(&Thief, cases) }
            },
        );
    let referee = Referee { puzzle: &Thief, subject: &subject, certifier: None };
    referee.compare(&museums(), &[], &|_| false).unwrap().failures
}

#[test]
fn a_fault_in_a_batch_is_pinned_on_its_case() {
    let guilty = &museums()[77];
    for kind in [Kind::Crash, Kind::Timeout, Kind::MemoryLimit, Kind::BadOutput] {
        let found = failures(kind, |cases| cases.contains(guilty));
        let found =
            Vec::from_iter(found.iter().map(|it| (it.offset, it.input.len(), it.fault.kind)));
        assert_eq!(found, [(77, 1, kind)]);
    }
}

#[test]
fn the_size_of_a_batch_breaks_no_limit_but_can_show_a_crash() {
    for kind in [Kind::Timeout, Kind::MemoryLimit, Kind::OutputLimit] {
        assert_eq!(failures(kind, |cases| cases.len() > 20), []);
    }
    assert_eq!(failures(Kind::Crash, |cases| cases.len() > 20).len(), 1);
}

#[test]
fn a_rejected_certificate_is_charged_to_the_solver() {
    let large = Wind.read(&format!("@{}*", "-".repeat(70))).collect::<Result<Vec<_>>>().unwrap();
    let verdict = |subject: &dyn Subject, certifier: &dyn Subject| {
        let referee = Referee { puzzle: &Wind, subject, certifier: Some(certifier) };
        let failure = referee.trial(&large).unwrap().unwrap();
        (failure.culprit, failure.fault.kind, failure.answer())
    };
    let honest = Script(|cases: &[Case]| right(&Wind, cases));
    let liar = Script(|_: &[Case]| Ok(vec![Reply { answer: 5, flaw: Some("forged".into()) }]));
    assert_eq!(verdict(&honest, &liar), (Culprit::Solver, Kind::BadWitness, None));
    assert_eq!(verdict(&liar, &honest), (Culprit::Subject, Kind::WrongAnswer, Some(213)));
}

#[test]
fn every_planted_bug_falls_within_ten_thousand_cases() {
    for &puzzle in PUZZLES {
        let solver = Native::new(puzzle, None).unwrap();
        for mutant in puzzle.mutants().iter().filter(|mutant| !mutant.fatal) {
            let subject = Native::new(puzzle, Some(mutant.name)).unwrap();
            let referee = Referee { puzzle, subject: &subject, certifier: Some(&solver) };
            let mut cases = (0..10_000).map(|index| Generator::new(puzzle, 1).case(puzzle, index));
            assert!(cases.any(|case| referee.trial(&[case]).unwrap().is_some()), "{}", mutant.name);
        }
    }
}

#[test]
fn shards_together_cover_exactly_the_whole_run() {
    let seen_by = |source: &Source, shards: &[Shard]| {
        let seen = Mutex::new(Vec::new());
        let subject = Script(|cases: &[Case]| {
            seen.lock().unwrap().extend(cases.iter().map(|case| Thief.show(case)));
            right(&Thief, cases)
        });
        let referee = Referee { puzzle: &Thief, subject: &subject, certifier: None };
        for &shard in shards {
            Campaign { shard, ..Campaign::new(source.clone()) }.run(&referee, |_| true).unwrap();
        }
        let mut seen = seen.into_inner().unwrap();
        seen.sort();
        seen
    };
    let generated = Source::Generated(Generator::new(&Thief, 4), 1000);
    for source in [generated, Source::Exhaustive(Enumeration::new(&Thief, 1..=4, None))] {
        let whole = seen_by(&source, &[Shard::WHOLE]);
        assert_eq!(whole.len() as u64, source.items());
        for count in [2, 7, 1003] {
            let shards = (1..=count).map(|number| format!("{number}/{count}").parse().unwrap());
            assert_eq!(seen_by(&source, &Vec::from_iter(shards)), whole);
        }
    }
}
