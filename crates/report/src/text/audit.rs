//! The list that ends the *audit* of a package, which is a run of a Kattis or Polygon package's own submissions.
//!
//! An audit's skipped parts and warnings are printed as they come up, between a table and many stages. A problem setter
//! needs them in one place.

use gridcheck_engine::clip;
use indexmap::IndexMap;

use crate::console::count;
use crate::report::{Report, Status, TESTS_STAGE};
use crate::submissions::SubmissionRow;

/// The most bytes of a warning that the list repeats. The whole warning has been printed already.
const MOST_WARNING_BYTES: usize = 300;

/// Lists an audit's failures, open questions, unchecked parts and warnings. Returns `None` if there is nothing to list.
pub fn needs_attention(report: &Report) -> Option<String> {
    let on_one_line = |warning: &String| {
        let lines = Vec::from_iter(warning.lines().map(str::trim));
        let text = match lines.split_first() {
            Some((heading, items)) if !items.is_empty() => {
                let whole = format!("{heading} {}", items.join("; "));
                match whole.len() <= MOST_WARNING_BYTES {
                    true => whole,
                    false => format!("{heading} see above"),
                }
            }
            _ => warning.clone(),
        };
        clip(&text, MOST_WARNING_BYTES)
    };
    let failures = report.failures.iter().map(|failure| match failure.inconclusive {
        true => format!("{}. Check first whether its input is valid", failure.headline()),
        false => failure.headline(),
    });
    let questions = report
        .open_questions
        .iter()
        .map(|question| on_one_line(&format!("an open question: {question}")));
    let items = failures
        .chain(questions)
        .chain(
            skipped_steps(report)
                .into_iter()
                .map(|SkippedStep { what, why }| format!("{what}: {why}")),
        )
        .chain(skipped_parts(report))
        .chain(report.warnings.iter().map(on_one_line));
    let list = String::from_iter(items.map(|item| format!("\n  - {item}")));
    let is_wanted = !report.packages.is_empty() && !list.is_empty();
    is_wanted.then(|| format!("What needs your attention:{list}"))
}

/// A step of an audit that has not run at all.
pub(super) struct SkippedStep<'a> {
    /// What is lacking as a result, such as "no new input was tried".
    pub what: &'static str,
    why: &'a str,
}

/// The steps of an audit that were skipped in every round of its search.
pub(super) fn skipped_steps(report: &Report) -> Vec<SkippedStep<'_>> {
    let steps = [
        (TESTS_STAGE, "no input validator has checked the tests"),
        ("check", "no new input was tried"),
    ];
    let if_skipped = |(name, what)| {
        let stages = Vec::from_iter(report.stages.iter().filter(|stage| stage.name == name));
        let why = stages.first()?.reason.as_deref()?;
        let is_skipped = stages.iter().all(|stage| stage.status == Status::Skipped);
        (is_skipped && !report.packages.is_empty()).then_some(SkippedStep { what, why })
    };
    steps.into_iter().filter_map(if_skipped).collect()
}

/// The submissions of a package that could not run.
fn skipped_submissions(report: &Report) -> impl Iterator<Item = &SubmissionRow> {
    let rows = report.packages.iter().flat_map(|table| &table.submissions);
    rows.filter(|row| row.status == Status::Skipped)
}

/// Says how many submissions and other parts of a package the run has left out, if there are any.
pub(super) fn count_of_skipped_parts(report: &Report) -> Option<String> {
    let submissions = skipped_submissions(report).count();
    let part = if submissions > 0 { "other part" } else { "part" };
    let counts = [(submissions, "submission"), (report.left_out.len(), part)];
    let phrases = Vec::from_iter(
        counts
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|&(number, noun)| count(number as u64, noun)),
    );
    let verb =
        if counts.iter().map(|(number, _)| number).sum::<usize>() == 1 { "was" } else { "were" };
    (!phrases.is_empty())
        .then(|| format!("{} of the package {verb} skipped", phrases.join(" and ")))
}

/// Names the submissions and other parts of a package that the run has left out, with the reasons.
fn skipped_parts(report: &Report) -> Vec<String> {
    let mut names_by_reason = IndexMap::<&str, Vec<&str>>::new();
    for row in skipped_submissions(report) {
        let reason = row.reason.as_deref().unwrap_or_default();
        names_by_reason.entry(reason).or_default().push(&row.name);
    }
    let submissions =
        names_by_reason.iter().map(|(why, names)| format!("{}: {why}", names.join(", ")));
    report
        .left_out
        .iter()
        .cloned()
        .chain(submissions)
        .map(|part| format!("skipped {part}"))
        .collect()
}
