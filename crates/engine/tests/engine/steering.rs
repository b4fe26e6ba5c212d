//! What the reference's answers and its reach do to the cases of a run.

use std::sync::Mutex;
use std::time::Duration;

use gridcheck_engine::{Culprit, Failure, Fault, Findings, Input, Kind, Plan, Response};
use gridcheck_generate::{Generator, Supply};

use crate::common::*;

#[test]
fn steering_gives_a_rare_answer_its_share_on_any_number_of_threads() {
    let puzzle = described("n: 4..8\na: list(n, 1..50)");
    let reference =
        script(|input, _| says(if numbers(input)[1..3] == [2, 1] { "Yes" } else { "No" }));
    let both = programs(&puzzle, None, &reference);
    let on_threads = |threads, without| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| small_run(&both, 3000, without))
    };
    let (steered, unsteered) = (on_threads(1, &[]), on_threads(1, &["steering"]));
    assert!(
        steered.ledger.answers["Yes"] > 2 * unsteered.ledger.answers["Yes"],
        "{:?} {:?}",
        steered.ledger.answers,
        unsteered.ledger.answers
    );
    let inputs = |findings: Findings| Vec::from_iter(findings.kept.into_iter().map(|it| it.cases));
    assert_eq!(inputs(steered), inputs(on_threads(5, &[])));
}

#[test]
fn a_threshold_is_tried_from_both_sides() {
    let puzzle = described("a: list(3, 10^5..10^6)\nbudget: 1..10^9");
    let fits = |strictly| {
        script(move |input, _| {
            says(17 * numbers(input)[..3].iter().sum::<i64>() + 5 + strictly <= numbers(input)[3])
        })
    };
    let (reference, subject) = (fits(0), fits(1));
    let both = programs(&puzzle, Some(&subject), &reference);
    assert!(!small_run(&both, 300, &[]).failures.is_empty());
    assert!(small_run(&both, 300, &["threshold"]).failures.is_empty());
}

#[test]
fn a_reference_is_soon_spared_the_sizes_that_it_cannot_do() {
    for layout in ["", "cases T: 1..99"] {
        let (puzzle, time_outs) = (
            described(&format!("{layout}\nn: 1..100  m: 1..100\ng: grid(n, m, \".#\")")),
            Mutex::new(0),
        );
        let ones = |input: &Input| says("1\n".repeat(input.cases.len()));
        let reference =
            script(|input, _| match input.cases.iter().all(|case| case.cells() <= 30) {
                true => ones(input),
                false => {
                    *time_outs.lock().unwrap() += 1;
                    Response::OutOfReach
                }
            });
        let subject = script(|input, _| ones(input));
        let programs = programs(&puzzle, Some(&subject), &reference);
        let plan = Plan {
            keeps_inputs: true,
            ..Plan::new(Supply::generated(Generator::new(programs.space, 1), 1000))
        };
        let Findings { ledger, failures, kept, .. } = run(&programs, &plan);
        assert_eq!((failures.len(), ledger.largest.cells), (0, 10_000));
        // Once the reference has given up, what it is asked depends on the order of the threads.
        assert!((24..=30).contains(&ledger.largest_compared.cells), "{ledger:?}");
        let within = kept.iter().flat_map(|it| &it.cases).filter(|case| case.cells() <= 30);
        assert!(100 * ledger.compared_cases >= 97 * within.count() as u64, "{ledger:?}");
        assert!(*time_outs.lock().unwrap() < 40 && ledger.uncompared_cases > 100, "{time_outs:?}");
    }
}

#[test]
fn a_reference_that_crashes_only_while_a_threshold_is_sought_is_reported() {
    let puzzle = described("k: 1..10^9");
    let reference = script(|input, request| match request.limit {
        Some(limit) if limit < Duration::from_secs(1) => {
            Response::Fault(Fault::new(Kind::Crash, ""))
        }
        _ => says(input.text()),
    });
    let found = small_run(&programs(&puzzle, None, &reference), 300, &[]).failures;
    assert!(
        matches!(found[..], [Failure { culprit: Culprit::Reference, flaky: true, .. }]),
        "{found:?}"
    );
}
