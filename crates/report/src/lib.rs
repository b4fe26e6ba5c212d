//! What a run found, as plain data, and its forms: text, JSON, JUnit, HTML and Markdown.

mod graph;
mod html;
mod junit;
mod markdown;
mod merge;
pub mod pictures;
mod reporter;
mod summary;
mod svg;
pub mod text;
pub mod warnings;

use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::run::{Failure, Ledger, Outcome, Slowest, Verdict};
use gridcheck_generate::Shard;
pub use merge::merge;
pub use reporter::Reporter;
use serde::{Deserialize, Serialize};

/// It is the JSON report, so these fields are public: add to them, but never change one. Those with
/// a default are missing from the reports of some release.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    #[serde(default)]
    pub version: Option<String>,
    #[serde(default)]
    pub commit: Option<String>,
    /// As `K/N`.
    #[serde(default)]
    pub shard: Option<String>,
    /// The same in all shards of one run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    pub seed: Option<u64>,
    pub cases: u64,
    pub oracle_cases: u64,
    pub certificate_cases: u64,
    pub skipped: u64,
    pub stages: Vec<Stage>,
    pub warnings: Vec<String>,
    pub failures: Vec<Failure>,
    #[serde(default)]
    pub slowest: Option<Slowest>,
    pub interrupted: bool,
    /// Why the run could not be completed.
    pub error: Option<String>,
    /// In a merged report: the runs and shards that are missing, or did not end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub incomplete: Vec<String>,
}

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const COMMIT: &str = env!("GRIDCHECK_COMMIT");

impl Report {
    pub fn new(seed: Option<u64>) -> Self {
        Self { version: Some(VERSION.into()), commit: Some(COMMIT.into()), seed, ..Self::default() }
    }

    /// `choices` are the programs and the flags that decide the cases, beside the seed and the puzzles.
    pub fn set_shard(&mut self, shard: Option<Shard>, puzzles: &[&Puzzle], choices: &str) {
        let words = puzzles
            .iter()
            .flat_map(|it| it.description.source().split_whitespace().chain([it.name.as_str()]));
        let run = Vec::from_iter(words.chain([choices])).join(" ");
        self.shard = shard.map(|Shard { number, count }| format!("{number}/{count}"));
        self.run = shard.map(|_| crate::store::name_for("run", run.as_bytes()));
    }

    /// The ledger of all stages. libFuzzer compares each input that it runs.
    fn ledger(&self) -> Ledger {
        let mut all = Ledger::default();
        for stage in &self.stages {
            all.absorb(&stage.ledger);
            all.count(Outcome::Compared, stage.fuzz_runs);
        }
        all
    }

    /// libFuzzer's finds, and the failures of earlier releases, are in no ledger.
    fn verdict(&self) -> Verdict {
        if self.failures.is_empty() { Verdict::of(&self.ledger()) } else { Verdict::Failed }
    }

    /// One stage for each label, in their first order.
    fn joined_stages(&self) -> Vec<Stage> {
        self.joined_by(Stage::clone)
    }

    /// The same after renaming them.
    pub fn joined_by(&self, rename: impl Fn(&Stage) -> Stage) -> Vec<Stage> {
        let mut joined = Vec::<Stage>::new();
        for stage in self.stages.iter().map(rename) {
            match joined.iter_mut().find(|known| known.label() == stage.label()) {
                Some(known) => known.absorb(&stage),
                None => joined.push(stage),
            }
        }
        joined
    }
}

/// One plan, or one fuzz target's run.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    pub name: String,
    /// The puzzle, or the fuzz target. There is none if the whole stage was skipped.
    pub puzzle: Option<String>,
    pub status: Status,
    /// Why it was skipped.
    pub reason: Option<String>,
    /// What its passing proves.
    #[serde(default)]
    pub coverage: Option<String>,
    /// Inputs that libFuzzer tried. It does not tell us their answers.
    pub fuzz_runs: u64,
    pub seconds: f64,
    #[serde(flatten)]
    pub ledger: Ledger,
}

impl Stage {
    pub fn new(name: &str, puzzle: &str, status: Status) -> Self {
        let puzzle = (!puzzle.is_empty()).then(|| puzzle.into());
        Self {
            name: name.into(),
            puzzle,
            status,
            reason: None,
            coverage: None,
            fuzz_runs: 0,
            seconds: 0.0,
            ledger: Ledger::default(),
        }
    }

    pub fn label(&self) -> String {
        format!("{} {}", self.name, self.puzzle.as_deref().unwrap_or_default()).trim_end().into()
    }

    fn absorb(&mut self, other: &Self) {
        self.status = self.status.max(other.status);
        self.reason = self.reason.take().filter(|_| self.status == Status::Skipped);
        self.fuzz_runs += other.fuzz_runs;
        self.seconds += other.seconds;
        self.ledger.absorb(&other.ledger);
    }
}

/// Of two runs of a stage, the later status here says more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Skipped,
    Passed,
    /// Cut short by a signal, or by trouble in the harness.
    Stopped,
    Failed,
}

impl Status {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
