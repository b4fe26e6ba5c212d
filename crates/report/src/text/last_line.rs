//! The last line of a run, which gives its verdict and names whatever the run has not checked.
//!
//! The counts come from a `Ledger`, which records what became of the test cases. A case is *compared* if its output was
//! checked against a true answer. A *stage* is one part of the run, and a *gap* is something that the run left
//! unchecked.

use gridcheck_engine::{Culprit, Ledger, Reached, Reason, Verdict};
use indicatif::HumanCount;

use super::{audit, refusals};
use crate::console::count;
use crate::report::{Report, SANITIZE_STAGE, Status};
use crate::summary;
use crate::warnings::were_most_refused;

/// States the run's verdict in one line. Returns `None` if an error ended the run before any failure was found.
pub fn last_line(report: &Report) -> Option<String> {
    let ledger = report.ledger();
    let line = match report.verdict() {
        _ if report.interrupted && report.incomplete.is_empty() => "interrupted".into(),
        Verdict::Failed
            if report.failures.iter().all(|failure| failure.culprit == Culprit::Interactor)
                && !report.failures.is_empty() =>
        {
            "the interactor failed, so the solution has no verdict".into()
        }
        Verdict::Failed => {
            let certain = report.failures.iter().filter(|failure| !failure.inconclusive);
            count(certain.count() as u64, "failure")
        }
        _ if !report.incomplete.is_empty() => "no failure, but the run is incomplete".into(),
        _ if report.error.is_some() => return None,
        Verdict::Inconclusive => {
            let found = match report.failures.len() {
                0 if ledger.uncompared_cases > 0 => partly_compared(&ledger),
                0 => format!("no failure in {}", count(ledger.cases, "case")),
                failures => count(failures as u64, "possible failure"),
            };
            let questions = count(report.open_questions.len() as u64, "open question");
            let line = format!("inconclusive: {found}, with {questions}");
            if report.failures.is_empty() { with_gaps(line, "; ", report, &ledger) } else { line }
        }
        Verdict::AllAgree => {
            let has_only_package_stages = report
                .stages
                .iter()
                .all(|stage| stage.is_of_package() || stage.status == Status::Skipped);
            let pass = if has_only_package_stages {
                "every verdict is as expected".into()
            } else if report.stages.iter().any(|stage| stage.interactive) {
                format!("no failure: the interactor accepted {}", count(ledger.cases, "case"))
            } else {
                "all agree".into()
            };
            with_gaps(pass, ", but ", report, &ledger)
        }
        _ => with_gaps(partly_compared(&ledger), "; ", report, &ledger),
    };
    Some(line)
}

/// Describes a run with no failure in which some cases had no expected output.
fn partly_compared(ledger: &Ledger) -> String {
    let cases = count(ledger.cases, "case");
    let uncompared = summary::why_uncompared(ledger);
    match ledger.compared_cases {
        0 if ledger.uncompared.contains_key(&Reason::CheckerOnly) => {
            format!("no failure in {cases}: {uncompared}")
        }
        0 if ledger.uncompared.keys().eq([&Reason::NoReference]) => {
            format!("no crash and no exceeded limit in {cases}, but no answer was compared")
        }
        0 => format!(
            "no crash and no exceeded limit in {cases}, but no answer was compared: {uncompared}"
        ),
        compared => format!(
            "no failure in {cases}: {} with the right answer, {uncompared}",
            HumanCount(compared)
        ),
    }
}

/// Appends to `line`, after the `separator`, all that the run has left unchecked.
fn with_gaps(line: String, separator: &str, report: &Report, ledger: &Ledger) -> String {
    let mut gaps = Vec::new();
    // Only a run with the stage `check` (the random tests) tries to reach the problem's limits. In other runs, small
    // sizes are not worth a mention.
    if report.stages.iter().any(|stage| stage.name == "check") {
        let sizes = Vec::from_iter(
            ledger.reached.iter().filter_map(|(name, reached)| gap_of_size(name, reached)),
        );
        // The sizes of a package's own tests are not counted here. Another warning is about those.
        let scope = if report.packages.is_empty() { "" } else { "in the new inputs " };
        gaps.extend((!sizes.is_empty()).then(|| format!("{scope}{}", sizes.join(", and "))));
    }
    let mut random_stages = report.stages.iter().filter(|stage| stage.name == "check");
    if let Some(stage) = random_stages.find(|stage| were_most_refused(&stage.ledger)) {
        gaps.push(refusals(&stage.ledger));
    }
    gaps.extend(gap_of_sanitizers(report));
    gaps.extend(audit::skipped_steps(report).iter().map(|step| step.what.into()));
    gaps.extend(audit::count_of_skipped_parts(report));
    if gaps.is_empty() { line } else { format!("{line}{separator}{}", gaps.join("; ")) }
}

/// Returns a phrase such as `n reached only 12 of 200,000`, if a size stayed below half of its limit.
fn gap_of_size(name: &str, reached: &Reached) -> Option<String> {
    let largest_run = reached.run.unwrap_or(0);
    let limit = reached.limit?;
    let name = summary::size_name(name, reached);
    let [largest_text, limit_text] = [largest_run, limit].map(|size| HumanCount(size as u64));
    (reached.is_size && 2 * largest_run < limit)
        .then(|| format!("{name} reached only {largest_text} of {limit_text}"))
}

/// Says what the sanitizers have missed, if they were skipped or did not finish every input.
fn gap_of_sanitizers(report: &Report) -> Option<String> {
    let mut stages = report.stages.iter().filter(|stage| stage.name == SANITIZE_STAGE);
    stages.find_map(|stage| match stage.status {
        Status::Skipped => {
            Some("the sanitizers did not run, so undefined behaviour was not looked for".into())
        }
        _ => stage.coverage.clone(),
    })
}
