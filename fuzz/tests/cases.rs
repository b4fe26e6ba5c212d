//! Generators, enumeration, fuzz bytes and shrinking candidates: valid, complete and repeatable.

use std::collections::{BTreeMap, HashSet};

use gridcheck_fuzz::enumerate::Enumeration;
use gridcheck_fuzz::generate::{Generator, Scope};
use gridcheck_fuzz::{Answer, Case, PUZZLES, Puzzle, bytes, targets, thief::Thief, wind::Wind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn cases(puzzle: &dyn Puzzle, generator: &Generator, count: u64) -> Vec<Case> {
    (0..count).map(|index| generator.case(puzzle, index)).collect()
}

fn assert_valid(puzzle: &dyn Puzzle, cases: &[Case]) {
    let read = puzzle.read(&puzzle.write(cases)).collect::<Result<Vec<_>, _>>().unwrap();
    assert_eq!(read, cases);
}

fn histogram(puzzle: &dyn Puzzle, count: u64) -> BTreeMap<Answer, u64> {
    let mut histogram = BTreeMap::new();
    for case in cases(puzzle, &Generator::new(puzzle, 1), count) {
        *histogram.entry(puzzle.solve(&case).answer).or_default() += 1;
    }
    histogram
}

#[test]
fn a_case_depends_only_on_seed_and_index() {
    for &puzzle in PUZZLES {
        let forwards = cases(puzzle, &Generator::new(puzzle, 7), 200);
        let backwards = (0..200).rev().map(|index| Generator::new(puzzle, 7).case(puzzle, index));
        assert!(backwards.eq(forwards.iter().rev().cloned()));
        assert_ne!(forwards, cases(puzzle, &Generator::new(puzzle, 8), 200));
    }
}

#[test]
fn every_family_keeps_to_every_scope() {
    let scopes =
        [(2, 4, true), (2, 4, false), (3, 8, true), (8, 9, true), (8, 40, true), (8, 64, false)];
    for &puzzle in PUZZLES {
        for (max_side, max_cells, legal) in scopes {
            for family in puzzle.families() {
                let mut generator = Generator::new(puzzle, 3).only(puzzle, family.name).unwrap();
                generator.scope = Scope { max_side, max_cells, legal };
                let cases = cases(puzzle, &generator, 150);
                assert_valid(puzzle, &cases);
                assert!(
                    cases.iter().all(|it| it.grid.side() <= max_side && it.grid.len() <= max_cells)
                );
                assert!(!legal || cases.iter().all(|case| puzzle.is_legal(case)));
            }
        }
    }
}

#[test]
fn every_thief_answer_is_at_least_one_percent() {
    let histogram = histogram(&Thief, 10_000);
    assert!((0..=6).all(|answer| histogram[&answer] >= 100), "{histogram:?}");
}

#[test]
fn wind_answers_reach_the_thousands() {
    let histogram = histogram(&Wind, 2000);
    assert!(
        histogram.contains_key(&-1) && histogram.range(3600..).next().is_some(),
        "{histogram:?}"
    );
}

/// Shapes, times places for the markers, times fillings, times limits.
fn closed_formula(cells: u64, max_side: u64, markers: u32, limits: fn(u64) -> u64) -> u64 {
    let sides = || 1..=max_side.min(cells);
    let shapes = sides().flat_map(|rows| sides().map(move |columns| rows * columns));
    let places = |n: u64| (0..markers.into()).map(|taken| n - taken).product::<u64>();
    let count = |n: u64| places(n) * 3u64.pow(n as u32 - markers) * limits(n);
    shapes.filter(|n| (markers.into()..=cells).contains(n)).map(count).sum()
}

#[test]
fn enumeration_has_the_count_of_the_closed_formula() {
    let count = |puzzle, cells| Enumeration::new(puzzle, 1..=cells as usize, None).count();
    for cells in 1..=24 {
        assert_eq!(
            count(&Thief as &dyn Puzzle, cells),
            closed_formula(cells, 8, 2, |n| 2 * (n - 1) + 1)
        );
        assert_eq!(count(&Wind, cells), closed_formula(cells, 4096, 1, |_| 1));
    }
    assert_eq!((count(&Thief, 12) / 1_000_000, count(&Wind, 12) / 1_000_000), (745, 15));
}

#[test]
fn enumerated_cases_are_valid_and_distinct() {
    for &puzzle in PUZZLES {
        let all = Enumeration::new(puzzle, 1..=6, None);
        let cases = Vec::from_iter((0..all.count()).map(|index| all.case(puzzle.legend(), index)));
        assert_valid(puzzle, &cases);
        assert_eq!(HashSet::<&Case>::from_iter(&cases).len(), cases.len());
    }
}

#[test]
fn every_candidate_for_shrinking_is_valid() {
    for &puzzle in PUZZLES {
        let mut generator = Generator::new(puzzle, 5);
        generator.scope = generator.scope.within(8);
        for case in cases(puzzle, &generator, 120) {
            assert_valid(puzzle, &Vec::from_iter(puzzle.smaller(&case)));
        }
    }
}

#[test]
fn every_case_has_fuzz_bytes() {
    for &puzzle in PUZZLES {
        for case in cases(puzzle, &Generator::new(puzzle, 9), 2000) {
            assert_eq!(bytes::decode(puzzle, &bytes::encode(puzzle, &case).unwrap()), case);
        }
    }
}

#[test]
fn planted_bugs_have_names_of_their_own() {
    let mutants = PUZZLES.iter().flat_map(|puzzle| puzzle.mutants());
    let names = Vec::from_iter(mutants.map(|mutant| mutant.name));
    assert_eq!(HashSet::<&&str>::from_iter(&names).len(), names.len());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_pass_every_fuzz_target(bytes in prop::collection::vec(any::<u8>(), 0..100)) {
        targets::assert_round_trip(&bytes);
        for &puzzle in PUZZLES {
            let case = bytes::decode(puzzle, &bytes);
            assert_valid(puzzle, std::slice::from_ref(&case));
            targets::assert_agreement(puzzle, &case);
        }
    }

    #[test]
    fn one_changed_byte_changes_little(
        mut bytes in prop::collection::vec(any::<u8>(), 80),
        (at, to) in (2..80usize, any::<u8>()),
    ) {
        let before = bytes::decode(&Thief, &bytes).grid;
        bytes[at] = to;
        let after = bytes::decode(&Thief, &bytes).grid;
        prop_assert!(before.iter().zip(after.iter()).filter(|(a, b)| a != b).count() <= 3);
    }
}
