//! Criterion benchmarks of the solvers, the oracles, the readers and a whole run.
//!
//! The two built-in puzzles are *thief*, whose cases are called museums, and *wind*, whose cases
//! are called deserts. Each has a fast solver and an *oracle*, which is a brute force. A *witness*
//! is an answer with the evidence that proves it.

mod common;

use std::hint::black_box;

use common::{THIEF_HARD, THIEF_SLOWEST, deserts, for_oracle, museums};
use criterion::{Criterion, Throughput};
use gridcheck_description::Case;
use gridcheck_engine::{Findings, Plan, Programs};
use gridcheck_fuzz::{InProcessSolver, Oracle, WIND};
use gridcheck_generate::{CaseSource, Generator};
use gridcheck_oracle::thief::Engine;
use gridcheck_solver::{thief, wind};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    solvers(&mut criterion);
    oracles(&mut criterion);
    readers(&mut criterion);
    runs(&mut criterion);
    criterion.final_summary();
}

fn generated_deserts(max_side: usize) -> Vec<Case> {
    let wind = WIND.problem();
    let mut generator = Generator::new(wind.readable_space(), 1);
    generator.scope = generator.scope.within(max_side);
    (0..500).map(|index| generator.case(wind.readable_space(), index).unwrap().0).collect()
}

fn solvers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("solver");
    for (name, museums) in [("hard", museums(THIEF_HARD)), ("slowest", museums(THIEF_SLOWEST))] {
        group.throughput(Throughput::Elements(museums.len() as u64));
        group.bench_function(format!("thief/{name}"), |bencher| {
            bencher.iter(|| {
                museums.iter().map(|museum| thief::solve(black_box(museum)).count()).sum::<usize>()
            });
        });
    }
    for side in [50, 500] {
        group.throughput(Throughput::Elements((side * side) as u64));
        for (name, desert) in deserts(side) {
            let name = format!("wind/{name}/{side}");
            group.bench_function(format!("{name}/answer"), |bencher| {
                bencher.iter(|| wind::days_needed(black_box(&desert)))
            });
            group.bench_function(format!("{name}/witness"), |bencher| {
                bencher.iter(|| wind::solve(black_box(&desert)))
            });
        }
    }
}

fn oracles(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("oracle");
    group.sample_size(10);
    // An `Engine` is one implementation of the thief's oracle. Only the first few museums are used,
    // since the engine without SIMD needs seconds for all of them.
    let hard = Vec::from_iter(museums(THIEF_HARD).iter().take(4).map(for_oracle));
    let small = for_oracle(&thief::Museum::new(&["SJ.", "J#J", ".JE"], 4).unwrap());
    for engine in Engine::available() {
        group.bench_function(format!("thief/hard/{}", engine.name()), |bencher| {
            bencher.iter(|| {
                Vec::from_iter(hard.iter().map(|museum| museum.fewest_seals_with(engine)))
            });
        });
        group.bench_function(format!("thief/small/{}", engine.name()), |bencher| {
            bencher.iter(|| small.fewest_seals_with(engine))
        });
    }
    let cases = generated_deserts(8);
    group.bench_function("wind/game tree", |bencher| {
        bencher.iter(|| Vec::from_iter(cases.iter().map(WIND.oracle)))
    });
    // A desert of this size is too large for the brute force, so the oracle checks a certificate
    // instead: the solver's number of days for each cell.
    let [(_, desert), ..] = deserts(50);
    let days = Vec::from_iter(wind::solve(&desert).days());
    let desert =
        gridcheck_oracle::wind::Desert::new(&Vec::from_iter(desert.to_string().lines().skip(1)))
            .unwrap();
    group.bench_function("wind/certificate", |bencher| {
        bencher.iter(|| desert.check_days(black_box(&days)))
    });
}

fn readers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("reader");
    group.throughput(Throughput::Bytes(THIEF_HARD.len() as u64));
    group.bench_function("thief", |bencher| {
        bencher.iter(|| thief::read(black_box(THIEF_HARD)).count())
    });
    let text = WIND.problem().write(&generated_deserts(50));
    group.throughput(Throughput::Bytes(text.len() as u64));
    group.bench_function("wind", |bencher| bencher.iter(|| wind::read(black_box(&text)).count()));
}

fn runs(criterion: &mut Criterion) {
    const CASES: u64 = 2000;
    let mut group = criterion.benchmark_group("run");
    group.sample_size(20).throughput(Throughput::Elements(CASES));
    for &built_in in gridcheck_fuzz::PUZZLES {
        let puzzle = built_in.problem();
        let subject = InProcessSolver::new(built_in, None).unwrap();
        // The oracle needs the solver's proof for a case that is too large for its own search.
        let certifier = InProcessSolver::new(built_in, None).unwrap();
        let oracle = Oracle::new(built_in, Some(Box::new(certifier)));
        let programs = Programs {
            subject: Some(&subject),
            reference: Some(&oracle),
            ..Programs::new(puzzle.readable_space(), puzzle.matching())
        };
        let plan = Plan::new(CaseSource::generated(Generator::new(programs.space, 1), CASES));
        // A run that ended early would look very quick.
        let mut cases_run = 0;
        let count_cases = |findings: Findings| {
            assert!(findings.failures.is_empty(), "{:?}", findings.failures[0].actual);
            cases_run += findings.ledger.cases;
            true
        };
        programs.run(&plan, count_cases).unwrap();
        assert_eq!(cases_run, CASES);
        group.bench_function(built_in.name, |bencher| {
            bencher.iter(|| programs.run(&plan, |_| true).unwrap())
        });
    }
}
