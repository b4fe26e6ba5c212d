//! The report of a run. Its JSON form is public: add fields, but never change one.
//!
//! A run is made of *stages*, such as the samples or the random tests. Each stage has a *ledger*, which counts what
//! became of its test cases. A *puzzle* is a problem under test, and its *description* is the `.puzzle` file that
//! states the input format. A *package* is a Kattis or Polygon problem package.

use gridcheck_engine::{Ledger, Outcome, Verdict};
use serde::{Deserialize, Serialize};

use crate::failure::FailureReport;
use crate::slowest::SlowestReport;
use crate::submissions::SubmissionTable;

/// The name of the stage that looks for undefined behaviour. If it is skipped, the verdict line says so.
pub const SANITIZE_STAGE: &str = "sanitize";

/// The name of the stage that validates a package's tests.
pub const TESTS_STAGE: &str = "tests";
/// The name of the stage that judges a package's submissions on its tests.
pub const SUBMISSIONS_STAGE: &str = "submissions";

/// The name of the stage that runs a user's solution on a package's samples and smallest tests.
pub const SMALL_TESTS_STAGE: &str = "small-tests";
/// The name of the stage that runs a user's solution on the rest of a package's tests.
pub const OTHER_TESTS_STAGE: &str = "other-tests";

/// All that a run found. A field has a serde default if the reports of some release lack it.
#[derive(Default, Serialize, Deserialize)]
pub struct Report {
    /// The version of gridcheck.
    #[serde(default)]
    pub version: Option<String>,
    /// The commit that gridcheck was built from.
    #[serde(default)]
    pub commit: Option<String>,
    /// Which part of a larger run this is, as `K/N`.
    #[serde(default)]
    pub shard: Option<String>,
    /// An identifier that is the same in all shards of one run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub run: Option<String>,
    /// The seed of the generated cases.
    pub seed: Option<u64>,
    /// The cases of all stages.
    pub cases: u64,
    /// The cases whose true answer came from an oracle, the exhaustive solver of a built-in puzzle.
    pub oracle_cases: u64,
    /// The cases whose true answer came from a built-in solver, with a proof (a certificate) that was checked.
    pub certificate_cases: u64,
    /// The cases that were left out for being outside the statement's limits.
    pub skipped: u64,
    /// The text of each open question, which is a part of the problem's statement that the description does not yet
    /// capture.
    #[serde(default)]
    pub open_questions: Vec<String>,
    /// For each open question, a description line that shows the syntax which may settle it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub example_answers: Vec<String>,
    /// The stages, in the order in which they ran.
    pub stages: Vec<Stage>,
    /// The table of verdicts of each package that was judged.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<SubmissionTable>,
    /// The parts of the packages, other than submissions, that were not verified, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// The warnings, as sentences for the user.
    pub warnings: Vec<String>,
    /// The failures.
    pub failures: Vec<FailureReport>,
    /// The input on which the solution under test took longest.
    #[serde(default)]
    pub slowest: Option<SlowestReport>,
    /// Whether a signal ended the run.
    pub interrupted: bool,
    /// Why the run could not be completed.
    pub error: Option<String>,
    /// In a merged report: the runs and shards that are missing, or did not end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub incomplete: Vec<String>,
}

impl Report {
    /// Adds a stage, and its cases to the totals.
    pub fn add_stage(&mut self, stage: Stage) {
        self.cases += stage.ledger.cases;
        self.oracle_cases += stage.ledger.oracle_cases;
        self.certificate_cases += stage.ledger.certificate_cases;
        self.skipped += stage.ledger.skipped;
        self.stages.push(stage);
    }

    /// Keeps an input as the slowest, unless a slower one is known.
    pub(crate) fn add_slowest(&mut self, slowest: SlowestReport) {
        if self.slowest.as_ref().is_none_or(|known| known.seconds <= slowest.seconds) {
            self.slowest = Some(slowest);
        }
    }

    /// Adds up the ledgers of all stages. Each input that libFuzzer ran counts as a compared case.
    pub(crate) fn ledger(&self) -> Ledger {
        let mut all = Ledger::default();
        for stage in &self.stages {
            all.merge(&stage.ledger);
            all.count(Outcome::Compared, stage.fuzz_runs);
        }
        all
    }

    /// The verdict of the whole run. It depends on the list of failures as well as on the ledgers, since no ledger
    /// counts libFuzzer's failures or those in reports of earlier releases.
    pub fn verdict(&self) -> Verdict {
        if self.failures.iter().any(|failure| !failure.inconclusive) {
            return Verdict::Failed;
        }
        match Verdict::of(&self.ledger()) {
            nothing_checked @ (Verdict::NoAnswer | Verdict::NothingRun)
                if self.failures.is_empty() =>
            {
                nothing_checked
            }
            _ if !self.open_questions.is_empty() => Verdict::Inconclusive,
            verdict => verdict,
        }
    }

    /// Adds an open question with its example, unless the report has it already.
    pub fn add_question(&mut self, question: String, example: String) {
        if !self.open_questions.contains(&question) {
            self.open_questions.push(question);
            self.example_answers.push(example);
        }
    }

    /// Merges the stages that have the same label, in the order in which the labels first appear.
    pub(crate) fn joined_stages(&self) -> Vec<Stage> {
        self.stages_merged_by(Stage::clone)
    }

    /// Applies `rename` to each stage, and then merges the stages that have the same label.
    pub fn stages_merged_by(&self, rename: impl Fn(&Stage) -> Stage) -> Vec<Stage> {
        let mut joined = Vec::<Stage>::new();
        for stage in self.stages.iter().map(rename) {
            match joined.iter_mut().find(|known| known.label() == stage.label()) {
                Some(known) => known.merge(&stage),
                None => joined.push(stage),
            }
        }
        joined
    }
}

/// The result of one part of a run, such as the samples, the random tests or one fuzz target.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    /// The name, such as `samples` or `check`.
    pub name: String,
    /// The puzzle, or the fuzz target. There is none if the whole stage was skipped.
    pub puzzle: Option<String>,
    /// How the stage ended.
    pub status: Status,
    /// Why the stage was skipped, if it was.
    pub reason: Option<String>,
    /// A remark on how much a pass of the stage proves, such as "--time was enough for only 3 of 9 inputs".
    #[serde(default)]
    pub coverage: Option<String>,
    /// Whether an interactor judged the cases.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interactive: bool,
    /// The number of inputs that libFuzzer tried. libFuzzer does not tell us their answers.
    pub fuzz_runs: u64,
    /// How long the stage took.
    pub seconds: f64,
    /// What became of the stage's cases.
    #[serde(flatten, with = "crate::counts::LedgerFields")]
    pub ledger: Ledger,
}

impl Stage {
    /// Makes a stage with no cases yet. An empty `puzzle` stands for all puzzles.
    pub fn new(name: &str, puzzle: &str, status: Status) -> Self {
        let puzzle = (!puzzle.is_empty()).then(|| puzzle.into());
        Self {
            name: name.into(),
            puzzle,
            status,
            reason: None,
            coverage: None,
            interactive: false,
            fuzz_runs: 0,
            seconds: 0.0,
            ledger: Ledger::default(),
        }
    }

    /// Whether the stage runs a package's own tests. Such a stage counts whole test files or runs, and not the cases in
    /// them.
    pub(crate) fn is_of_package(&self) -> bool {
        [TESTS_STAGE, SUBMISSIONS_STAGE].contains(&self.name.as_str())
    }

    /// The name and the puzzle, as in `check thief`.
    pub fn label(&self) -> String {
        format!("{} {}", self.name, self.puzzle.as_deref().unwrap_or_default()).trim_end().into()
    }

    /// Adds the counts and the time of another run of the same stage.
    fn merge(&mut self, other: &Self) {
        self.status = self.status.max(other.status);
        self.reason = self.reason.take().filter(|_| self.status == Status::Skipped);
        self.fuzz_runs += other.fuzz_runs;
        self.seconds += other.seconds;
        self.ledger.merge(&other.ledger);
    }
}

/// How a stage ended. When two runs of a stage are joined, the status that comes later in this list wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The stage did not run.
    Skipped,
    /// No case failed.
    Passed,
    /// A signal, or an error in gridcheck's own work, cut the stage short.
    Stopped,
    /// Some case failed.
    Failed,
}

impl Status {
    pub(crate) fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}
