//! The report for people.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gridcheck_fuzz::Answer;
use gridcheck_fuzz::failure::{Culprit, Kind};
use gridcheck_fuzz::tally::Tally;
use indicatif::HumanCount;

use super::{Finding, Report, Stage, Status};
use crate::console::{count, indent};

pub fn stage(stage: &Stage) -> String {
    let details = match &stage.status {
        Status::Skipped(why) => why.clone(),
        _ if stage.fuzz_runs > 0 => {
            format!("{} in {:.1} s", count(stage.fuzz_runs, "run"), stage.time.as_secs_f64())
        }
        _ => cases(&stage.tally, stage.time),
    };
    format!("{:<14} {:<8} {details}", stage.label(), stage.status.name())
}

fn cases(tally: &Tally, time: Duration) -> String {
    let mut text = format!("{} in {:.1} s", count(tally.cases(), "case"), time.as_secs_f64());
    if tally.skipped > 0 {
        text += &format!(
            ", and {} skipped as outside the statement's limits",
            HumanCount(tally.skipped)
        );
    }
    text
}

pub fn headline(finding: &Finding) -> String {
    let mut headline = format!("{}: {}", finding.puzzle, finding.kind);
    if let Some((rows, columns)) = finding.shape {
        headline += &format!(" on a {rows}x{columns} grid");
    }
    let remarks = [
        (finding.smallest, "smallest possible"),
        (finding.flaky, "flaky: it does not fail every time"),
        (finding.carried_state, "state carried between cases: it needs them all in one input"),
        (finding.culprit == Culprit::Solver, "in the built-in solver, not in the subject"),
        (finding.culprit == Culprit::Record, "the oracle contradicts the recorded answer"),
    ];
    for (_, remark) in remarks.into_iter().filter(|(applies, _)| *applies) {
        headline += &format!(" ({remark})");
    }
    headline
}

pub fn finding(finding: &Finding) -> String {
    let mut text = format!("{}\n\n{}\n", headline(finding), indent(&finding.input));
    let field = |name: &str, value: Option<&str>| {
        value.map_or(String::new(), |value| format!("  {name:<9} {value}\n"))
    };
    let actual = match finding.kind {
        Kind::BadOutput => format!("{:?}", finding.actual),
        _ => finding.actual.clone(),
    };
    text += &field("expected", finding.expected.map(|answer| answer.to_string()).as_deref());
    text += &field("actual", Some(&actual));
    for block in [Some(&finding.detail), finding.picture.as_ref()].into_iter().flatten() {
        if !block.is_empty() {
            text += &format!("\n{}", indent(block));
        }
    }
    text += "\n";
    text += &field("found in", Some(&finding.origin));
    text += &field("saved as", finding.file.as_deref());
    text + &field("reproduce", finding.command.as_deref())
}

/// The statistics of each puzzle that has enough cases for any.
pub fn summary(report: &Report) -> Option<String> {
    let stages = report.stages.iter().filter(|stage| stage.tally.cases() > 1);
    let puzzles = BTreeSet::from_iter(stages.map(|stage| stage.puzzle));
    let parts = Vec::from_iter(puzzles.into_iter().map(|puzzle| statistics(report, puzzle)));
    // A failure's text already ends with a blank line.
    let gap = if report.findings.is_empty() { "\n" } else { "" };
    (!parts.is_empty()).then(|| format!("{gap}{}", parts.join("\n")))
}

/// A puzzle's cases, their rate, and a histogram of their answers.
fn statistics(report: &Report, puzzle: &str) -> String {
    let (tally, time) = report.total(|stage| stage.puzzle == puzzle && stage.fuzz_runs == 0);
    let rate = HumanCount((tally.cases() as f64 / time.as_secs_f64()) as u64);
    let mut text = format!("{puzzle}: {}, {rate} a second", count(tally.cases(), "case"));
    if tally.by_certificate > 0 {
        text += &format!(
            "; {} by oracle, {} by certificate",
            HumanCount(tally.by_oracle),
            HumanCount(tally.by_certificate)
        );
    }
    let mut bins = BTreeMap::new();
    for (&answer, count) in &tally.answers {
        *bins.entry(bin(answer)).or_insert(0) += count;
    }
    for ((low, high), count) in bins {
        let label = if low == high { low.to_string() } else { format!("{low}-{high}") };
        let share = count as f64 / tally.cases() as f64;
        let bar = "#".repeat((share * 50.0).ceil() as usize);
        text += &format!(
            "\n  {label:>9} {:>13} {:>5.1}% {bar}",
            HumanCount(count).to_string(),
            100.0 * share
        );
    }
    text + "\n"
}

/// Small answers stand alone. Larger ones share a bin with those of as many digits.
fn bin(answer: Answer) -> (Answer, Answer) {
    if answer < 10 {
        return (answer, answer);
    }
    let low = 10i64.pow(answer.ilog10());
    (low, low.saturating_mul(10) - 1)
}
