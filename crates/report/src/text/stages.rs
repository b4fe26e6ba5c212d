//! The progress lines that are printed during a run: one for each *stage*, which is a part of the run such as the
//! samples or the random tests. When stored tests are replayed, each test gets a line too.

use gridcheck_engine::{Culprit, Findings, Ledger};
use indicatif::HumanCount;

use super::SCREEN_COLUMNS;
use crate::console::count;
use crate::report::{
    OTHER_TESTS_STAGE, SANITIZE_STAGE, SMALL_TESTS_STAGE, SUBMISSIONS_STAGE, Stage, Status,
    TESTS_STAGE,
};

/// Pairs of a stage's name and the title that is shown for it. The names cannot be made friendlier, since they are
/// public in the JSON and JUnit reports.
const TITLES: [(&str, &str); 17] = [
    (SMALL_TESTS_STAGE, "small tests"),
    (OTHER_TESTS_STAGE, "other tests"),
    ("saved", "earlier failures"),
    ("disputed", "disputed input"),
    ("corpus", "regression tests"),
    ("replay", "stored tests"),
    ("shrink", "given input"),
    ("check", "random tests"),
    ("limits", "maximum tests"),
    ("largest", "maximum tests"),
    (SANITIZE_STAGE, "sanitizers"),
    ("exhaust", "all small inputs"),
    ("climb", "slow inputs"),
    ("growth", "timed inputs"),
    ("checked", "overflow checks"),
    ("fuzz", "fuzzing"),
    (TESTS_STAGE, "test validation"),
];

/// The width of the longest title.
const TITLE_WIDTH: usize = 16;

/// Names a stage for people, as in `rooms: random tests`.
pub fn stage_title(stage: &Stage) -> String {
    let title = TITLES.iter().find(|(name, _)| *name == stage.name);
    let title = title.map_or(stage.name.as_str(), |(_, title)| title);
    match &stage.puzzle {
        Some(puzzle) => format!("{puzzle}: {title}"),
        None => title.into(),
    }
}

/// Renders the line for one stage: its title, its status and its details.
pub fn stage(stage: &Stage) -> String {
    // The lines of the built-in puzzles, thief and wind, are printed together. A puzzle's name is padded to the length
    // of "thief", so that their columns line up.
    let name_width = stage.puzzle.as_ref().map_or(0, |name| name.chars().count());
    let width = name_width.clamp("thief".len(), SCREEN_COLUMNS) + ": ".len() + TITLE_WIDTH;
    format!("{:<width$}  {:<7}  {}", stage_title(stage), stage.status.name(), stage_details(stage))
}

/// Says how much a stage ran and how long it took, or why it was skipped.
pub(crate) fn stage_details(stage: &Stage) -> String {
    let Stage { name, status, reason, coverage, fuzz_runs, seconds, ledger, .. } = stage;
    let amount = match status {
        Status::Skipped => return reason.clone().unwrap_or_default(),
        _ if *fuzz_runs > 0 => count(*fuzz_runs, "run"),
        _ if name == TESTS_STAGE => count(ledger.cases, "test"),
        _ if name == SUBMISSIONS_STAGE => count(ledger.cases, "run"),
        _ => count(ledger.cases, "case"),
    };
    // "failed  38 cases" would read as 38 failures.
    let lead = if *status == Status::Failed { "after " } else { "" };
    let mut text = format!("{lead}{amount} in {seconds:.1} s");
    // A brute force rarely answers the maximum tests, and "passed" alone would suggest that it has.
    if name == "limits" && *status == Status::Passed && ledger.uncompared_cases > 0 {
        text += &format!(
            "; {} checked only for crashes and limits",
            HumanCount(ledger.uncompared_cases)
        );
    }
    if ledger.skipped > 0 {
        text += &format!(
            ", and {} skipped as outside the statement's limits",
            HumanCount(ledger.skipped)
        );
    }
    if ledger.refused > 0 {
        text += &format!("; {}; those were not used", refusals(ledger));
    }
    text.extend(coverage.iter().map(|coverage| format!("; {coverage}")));
    text
}

/// Says what share of the inputs the validator rejected, from the counts in a stage's `ledger`.
pub fn refusals(ledger: &Ledger) -> String {
    let share = 100.0 * ledger.refused as f64 / ledger.screened.max(1) as f64;
    format!("the validator rejected {share:.0}% of {}", count(ledger.screened, "input"))
}

/// Renders the line for one stored test, from the findings of its run.
pub fn test_line(name: &str, findings: &Findings) -> String {
    let result = match findings.failures.first() {
        Some(failure) if failure.culprit == Culprit::Undecided => "no majority".into(),
        Some(failure) if failure.culprit == Culprit::Subject => failure.kind.verdict().into(),
        Some(failure) => format!("{} in {}", failure.kind.verdict(), failure.culprit.phrase()),
        None if findings.ledger.cases == 0 => "skipped".into(),
        None if findings.ledger.uncompared_cases > 0 => "not compared".into(),
        None => "ok".into(),
    };
    let slowest = findings.slowest.as_ref().filter(|_| findings.failures.is_empty());
    let time = slowest.map_or(String::new(), |slowest| format!("{:.2} s", slowest.seconds));
    format!("  {result:<21} {time:>7}  {name}")
}
