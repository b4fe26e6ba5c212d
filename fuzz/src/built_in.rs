//! What a puzzle that is compiled in consists of.

use anyhow::{Context, Result};
use gridcheck_description::{Case, Description, Stream};
use gridcheck_engine::{BuiltInFormat, Method, Problem, ProblemLimits};

use crate::boards::{BoardFamilies, bytes};
use crate::diagram::Diagram;

/// A puzzle whose answer is one whole number, with its solver, its oracle and its planted bugs.
pub struct BuiltInPuzzle {
    /// Its name on the command line, and its folder in a corpus.
    pub name: &'static str,
    /// The text of its `.puzzle` file: the statement's limits.
    pub description: &'static str,
    /// The same layout, with the wider limits of the reader and the solver.
    pub tolerated: fn() -> Description,
    /// Reads its text format, leniently. Nothing follows an error.
    pub read: for<'a> fn(&'a str) -> Stream<'a, Result<Case>>,
    /// Its own families, in place of the general ones.
    pub families: Option<&'static BoardFamilies>,
    /// The fast solver's answer, with its witness checked.
    pub solve: fn(&Case) -> Solved,
    /// The fast solver's answers to a text, as quickly as it can give them.
    pub answers: for<'a> fn(&'a str) -> Stream<'a, Result<i64>>,
    /// The source of a closure that gives the answer through the solver crate's public interface,
    /// with which `bench` can time any commit.
    pub answer_in_rust: &'static str,
    /// The true answer, or `None` past the oracle's reach. There the witness must prove the answer.
    pub oracle: fn(&Case) -> Result<Option<i64>>,
    /// The fast solver's answer, if its witness proves that more quickly than the oracle would find it.
    pub proven: fn(&Case) -> Option<i64>,
    /// Its planted bugs.
    pub mutants: &'static [Mutant],
    /// Why the judge may accept the second answer for the first, if it may.
    pub excuse: fn(i64, i64) -> Option<&'static str>,
    /// Draws the witness of an answer.
    pub draw: fn(&Case, Witness) -> Result<Option<Diagram>>,
    /// Draws why the true answer is what it is, and not the given one. It may call the solver.
    pub explain: fn(&Case, Wrong) -> Result<Vec<Diagram>>,
    /// The method that the judge calls on the rows, if it calls one.
    pub method: Option<Method>,
}

impl BuiltInPuzzle {
    /// The puzzle as the engine sees it.
    pub fn problem(&self) -> Problem {
        let format = BuiltInFormat {
            tolerated: (self.tolerated)(),
            strategies: self.families.map(BoardFamilies::strategies),
            read: self.read,
            excuse: self.excuse,
            // The readers stream millions of cases, and each answer is one number.
            limits: ProblemLimits { time: None, memory: None, input: 1 << 30, output: 16 << 20 },
        };
        let description = Description::parse(self.description).expect("a test has parsed it");
        let mut problem = Problem::built_in(self.name, description, format);
        problem.method = self.method;
        problem
    }

    /// The case that libFuzzer's bytes stand for.
    pub fn decode(&self, fuzz_input: &[u8]) -> Result<Case> {
        let families =
            self.families.with_context(|| format!("{} has no fuzz target", self.name))?;
        Ok(bytes::decode(families, fuzz_input))
    }

    /// Bytes that stand for the case, unless it is larger than the statement allows.
    pub fn encode(&self, case: &Case) -> Option<Vec<u8>> {
        bytes::encode(self.families?, case)
    }
}

/// A compiled-in solver's answer to one case.
#[derive(Clone, Debug, PartialEq)]
pub struct Solved {
    /// What it would print.
    pub answer: i64,
    /// Why its witness was rejected, if it has one and it was.
    pub flaw: Option<String>,
}

impl From<i64> for Solved {
    fn from(answer: i64) -> Self {
        Self { answer, flaw: None }
    }
}

/// Whose witness to draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Witness {
    /// The built-in solver's, which may hang.
    Solver,
    /// The exhaustive oracle's.
    Oracle,
}

/// What there is to explain about a failure.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub enum Wrong {
    /// The subject gave this answer.
    Answer(i64),
    /// The built-in solver's witness does not hold.
    Witness,
    /// The subject gave no answer.
    Silence,
}

/// A solver with a planted bug.
pub struct Mutant {
    /// Its name for `--mutant`, unique among all puzzles.
    pub name: &'static str,
    /// Whether it hangs or kills its process. Those test the harness's guard, and are not scored.
    pub fatal: bool,
    /// The faulty solver.
    pub solve: fn(&Case) -> Solved,
}

impl Mutant {
    /// A bug that gives wrong answers or panics.
    pub const fn new(name: &'static str, solve: fn(&Case) -> Solved) -> Self {
        Self { name, fatal: false, solve }
    }

    /// A bug that no `catch_unwind` can stop.
    pub const fn fatal(name: &'static str, solve: fn(&Case) -> Solved) -> Self {
        Self { name, fatal: true, solve }
    }
}
