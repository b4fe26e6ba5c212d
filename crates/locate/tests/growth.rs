//! Tests that `measure_growth` finds how running time grows with each size of an input, such as `n` or a string's
//! length. The programs are fakes whose time is given by a formula.

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Description;
use gridcheck_engine::{
    Clock, Deadline, Problem, Program, Programs, Question, Reply, Request, Response, Slowest,
};
use gridcheck_locate::{Growth, measure_growth};

/// A clock that stands still, so that no deadline passes.
struct StoppedClock;

impl Clock for StoppedClock {
    fn now(&self) -> Duration {
        Duration::ZERO
    }
}

/// A fake program whose reported seconds are a function of the words of its input.
struct FormulaTimed(fn(&[&str]) -> f64);

impl Program for FormulaTimed {
    fn ask(&self, question: Question, _: Request) -> Result<Reply> {
        let words = Vec::from_iter(question.to_solve()?.text().split_whitespace());
        Ok(Reply::new(
            Response::Output(String::new().into()),
            Duration::from_secs_f64(self.0(&words)),
        ))
    }
}

/// Measures the growth of a fake program whose time is `seconds` of the input's words. `description` gives the input
/// format in the `.puzzle` language, and `slowest_input` is the input whose sizes are varied.
fn growth(description: &str, slowest_input: &str, seconds: fn(&[&str]) -> f64) -> Growth {
    let problem =
        Problem::described("growth".into(), None, Description::parse(description).unwrap());
    let programs = Programs {
        subject: Some(&FormulaTimed(seconds)),
        ..Programs::new(problem.statement_space(), problem.matching())
    };
    let slowest = Slowest { seconds: 1.0, subject: 0, input: slowest_input.into() };
    measure_growth(&programs, &slowest, Deadline::after(&StoppedClock, Duration::from_secs(100)))
        .unwrap()
}

fn number(word: &str) -> f64 {
    word.parse().unwrap()
}

#[test]
fn each_size_that_matters_gets_its_exponent_and_lengths_come_first() {
    let input = format!("1000 500\n{}\n", "a".repeat(1000));
    let found = growth("k: 1..1000  unused: 1..500\ns: word(1..1000, \"ab\")", &input, |words| {
        number(words[0]) * (words[2].len() as f64).powi(2) / 1e9
    });
    assert_eq!(Vec::from_iter(found.exponents.keys()), ["k", "len(s)"]);
    assert!((found.exponents["k"] - 1.0).abs() < 0.05, "{:?}", found.exponents);
    assert!((found.exponents["len(s)"] - 2.0).abs() < 0.05, "{:?}", found.exponents);
    assert_eq!(found.laws, ["time grows as about len(s)²", "time grows as about k"]);
}

#[test]
fn an_exponential_time_and_a_constant_one_get_no_exponent() {
    let doubling = growth("n: 1..30", "30\n", |words| number(words[0]).exp2() / 1e9);
    assert!(doubling.exponents.is_empty());
    assert_eq!(doubling.laws, ["time grows with n, but not like a power of n"]);

    let constant = growth("n: 1..30", "30\n", |_| 1.0);
    assert!(constant.exponents.is_empty());
    assert_eq!(
        constant.laws,
        [
            "the growth of the time is not known: no single size changes the time by enough to measure"
        ]
    );
}
