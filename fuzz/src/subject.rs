//! What is under test: the built-in solver, a planted bug or an outside program.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::failure::{Fault, Kind};
use crate::{Answer, Case, Puzzle};

/// Anything that answers cases.
pub trait Subject: Sync {
    /// Answers `cases` as one input. An `Err` is trouble in the harness, not in the subject.
    fn run(&self, cases: &[Case]) -> Result<Outcome>;

    /// Whether an input may hold more than one case.
    fn takes_many(&self) -> bool {
        true
    }
}

/// A reply for every case of an input, or the reason why there is not.
pub type Outcome = Result<Vec<Reply>, Fault>;

/// A subject's answer to one case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// What it would print.
    pub answer: Answer,
    /// Why its witness was rejected, if it has one and it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flaw: Option<String>,
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        Self { answer, flaw: None }
    }
}

/// The built-in solver or a planted bug, called in this process.
#[derive(Clone, Copy)]
pub struct Native<'a> {
    puzzle: &'a dyn Puzzle,
    mutant: Option<fn(&Case) -> Reply>,
}

impl<'a> Native<'a> {
    /// The puzzle's solver, or its planted bug of that name.
    pub fn new(puzzle: &'a dyn Puzzle, mutant: Option<&str>) -> Result<Self> {
        let find = |name| {
            let mutant = puzzle.mutants().iter().find(|mutant| mutant.name == name);
            mutant.with_context(|| format!("{} has no planted bug {name:?}", puzzle.name()))
        };
        Ok(Self { puzzle, mutant: mutant.map(find).transpose()?.map(|mutant| mutant.solve) })
    }

    /// Answers one case, and lets a panic through.
    pub fn solve(&self, case: &Case) -> Reply {
        self.mutant.map_or_else(|| self.puzzle.solve(case), |solve| solve(case))
    }
}

impl Subject for Native<'_> {
    fn run(&self, cases: &[Case]) -> Result<Outcome> {
        Ok(catch_panic(|| cases.iter().map(|case| self.solve(case)).collect()))
    }
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static CAUGHT: Cell<Option<Fault>> = const { Cell::new(None) };
}

/// Only a hook learns where a panic happened. It also keeps expected panics off the terminal.
fn catch_panic(work: impl FnOnce() -> Vec<Reply>) -> Outcome {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            Some(place) if CATCHING.get() => {
                let fault = Fault::new(Kind::Crash, format!("panicked at {place}"));
                CAUGHT.set(Some(Fault { detail: info.to_string(), ..fault }));
            }
            _ => usual(info),
        }));
    });
    CATCHING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(false);
    result.map_err(|_| CAUGHT.take().unwrap_or_else(|| Fault::new(Kind::Crash, "panicked")))
}
