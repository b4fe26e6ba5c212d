//! What a run found, as plain data, and its three forms: text, JSON and JUnit.

pub mod json;
pub mod junit;
pub mod text;

use std::time::Duration;

use gridcheck_fuzz::Answer;
use gridcheck_fuzz::failure::{Culprit, Kind};
use gridcheck_fuzz::tally::Tally;

#[derive(Default)]
pub struct Report {
    pub seed: Option<u64>,
    pub stages: Vec<Stage>,
    pub warnings: Vec<String>,
    pub findings: Vec<Finding>,
    pub interrupted: bool,
    /// Why the run could not be completed.
    pub error: Option<String>,
}

impl Report {
    /// The counts of the stages that `include` picks, and their time.
    pub fn total(&self, include: impl Fn(&Stage) -> bool) -> (Tally, Duration) {
        let mut total = (Tally::default(), Duration::ZERO);
        for stage in self.stages.iter().filter(|stage| include(stage)) {
            total.0.absorb(&stage.tally);
            total.1 += stage.time;
        }
        total
    }
}

/// One campaign, or one fuzz target's run.
pub struct Stage {
    pub name: &'static str,
    /// The puzzle, or the fuzz target. It is empty if the whole stage was skipped.
    pub puzzle: &'static str,
    pub status: Status,
    pub tally: Tally,
    /// Inputs that libFuzzer tried. It does not tell us their answers.
    pub fuzz_runs: u64,
    pub time: Duration,
}

impl Stage {
    pub fn new(name: &'static str, puzzle: &'static str, status: Status) -> Self {
        Self { name, puzzle, status, tally: Tally::default(), fuzz_runs: 0, time: Duration::ZERO }
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.name, self.puzzle).trim_end().into()
    }
}

#[derive(Clone, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    /// Cut short by a signal, or by trouble in the harness.
    Stopped,
    Skipped(String),
}

impl Status {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Stopped => "stopped",
            Self::Skipped(_) => "skipped",
        }
    }
}

/// A failure, ready to be shown.
pub struct Finding {
    pub puzzle: &'static str,
    pub kind: Kind,
    pub culprit: Culprit,
    /// In the puzzle's text format.
    pub input: String,
    /// The rows and columns of the input's last case, if it is a grid.
    pub shape: Option<(usize, usize)>,
    /// The input needs more than one case to fail.
    pub carried_state: bool,
    /// The true answer of the input's last case.
    pub expected: Option<Answer>,
    pub actual: String,
    pub detail: String,
    /// The oracle's witness, drawn on the grid.
    pub picture: Option<String>,
    pub smallest: bool,
    pub flaky: bool,
    pub origin: String,
    pub file: Option<String>,
    pub command: Option<String>,
}

impl Finding {
    /// A crash on input that is no grid.
    pub fn raw_crash(puzzle: &'static str, input: String, origin: String) -> Self {
        Self {
            puzzle,
            kind: Kind::Crash,
            culprit: Culprit::Subject,
            input,
            shape: None,
            carried_state: false,
            expected: None,
            actual: "the fuzz target crashed".into(),
            detail: String::new(),
            picture: None,
            smallest: false,
            flaky: false,
            origin,
            file: None,
            command: None,
        }
    }
}
