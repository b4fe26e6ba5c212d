//! What a run found, as plain data, and its three forms: text, JSON and JUnit.

mod finding;
pub mod json;
pub mod junit;
pub mod text;

use std::time::Duration;

use gridcheck_fuzz::tally::Tally;

pub use finding::Finding;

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
