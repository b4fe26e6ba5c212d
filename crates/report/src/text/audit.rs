//! The list that ends the *audit* of a package, which is a run of a Kattis or Polygon package's own submissions.
//!
//! An audit's skipped parts and warnings are printed as they come up, between a table and many stages. A problem setter
//! needs them in one place.

use gridcheck_engine::clip;
use indexmap::IndexMap;

use crate::report::{Report, Status, TESTS_STAGE};

/// The most bytes of a warning that the list repeats. The whole warning has been printed already.
const MOST_WARNING_BYTES: usize = 300;

/// Lists an audit's failures, open questions, unchecked parts and warnings. Returns `None` if there is nothing to list.
pub fn needs_attention(report: &Report) -> Option<String> {
    let on_one_line = |warning: &String| {
        let lines = Vec::from_iter(warning.lines().map(str::trim));
        let text = match lines.split_first() {
            Some((heading, items)) if !items.is_empty() => {
                format!("{heading} {}", items.join("; "))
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
        .map(|question| on_one_line(&format!("answer this open question: {question}")));
    let items = failures
        .chain(questions)
        .chain(unchecked_parts(report))
        .chain(report.warnings.iter().map(on_one_line));
    let list = String::from_iter(items.map(|item| format!("\n  - {item}")));
    let is_wanted = !report.packages.is_empty() && !list.is_empty();
    is_wanted.then(|| format!("What needs your attention:{list}"))
}

/// Returns a phrase for each part of a package that the run has left out.
pub(super) fn unchecked_parts(report: &Report) -> Vec<String> {
    let why_skipped = |name| {
        let mut stages = report.stages.iter().filter(|_| !report.packages.is_empty());
        stages.find(|stage| stage.name == name && stage.status == Status::Skipped)?.reason.as_ref()
    };
    let mut skipped_submissions = IndexMap::<&str, Vec<&str>>::new();
    for row in report.packages.iter().flat_map(|table| &table.submissions) {
        if row.status == Status::Skipped {
            let reason = row.reason.as_deref().unwrap_or_default();
            skipped_submissions.entry(reason).or_default().push(&row.name);
        }
    }

    let mut parts = Vec::new();
    parts.extend(
        why_skipped(TESTS_STAGE)
            .map(|why| format!("no input validator has checked the tests: {why}")),
    );
    parts.extend(report.left_out.iter().map(|omission| format!("skipped {omission}")));
    parts.extend(
        skipped_submissions
            .iter()
            .map(|(why, names)| format!("skipped {}: {why}", names.join(", "))),
    );
    parts.extend(why_skipped("check").map(|why| format!("no new input was tried: {why}")));
    parts
}
