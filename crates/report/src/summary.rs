//! Summarizes what a run has covered: how many cases ran, how large they were, and which answers they had.
//!
//! The numbers come from *ledgers*, which count what became of the cases of each *stage*, or part of the run. A case is
//! *compared* if its output was checked against a true answer. That answer usually comes from the *reference*, a
//! solution that is taken to be right but may be too slow for large cases. A [`Reached`] holds the greatest values of
//! one input variable that were run, compared and allowed.

use std::collections::BTreeMap;

use gridcheck_engine::{Ledger, Reached, Reason};
use indexmap::IndexMap;
use indicatif::HumanCount;

use crate::console::count;
use crate::report::Report;

/// The most histogram bars for answers that are not numbers.
const MOST_WORD_BARS: usize = 8;

/// The width of a histogram bar that stands for 100% of the answers. With its label it fits a terminal of 80 columns.
const FULL_BAR_COLUMNS: f64 = 50.0;

/// The combined counts and time of all stages of one puzzle.
pub(super) struct Coverage {
    pub puzzle: String,
    pub ledger: Ledger,
    seconds: f64,
}

/// Returns the coverage of each puzzle that has had more than one case. Fuzzing and a package's own tests are left
/// out.
pub(super) fn coverage_by_puzzle(report: &Report) -> Vec<Coverage> {
    let mut all = BTreeMap::<&str, (Ledger, f64)>::new();
    for stage in report.stages.iter().filter(|stage| stage.fuzz_runs == 0 && !stage.is_of_package())
    {
        let (ledger, seconds) = all.entry(stage.puzzle.as_deref().unwrap_or_default()).or_default();
        ledger.merge(&stage.ledger);
        *seconds += stage.seconds;
    }
    let all = all.into_iter().filter(|(_, (ledger, _))| ledger.cases > 1);
    all.map(|(puzzle, (ledger, seconds))| Coverage { puzzle: puzzle.into(), ledger, seconds })
        .collect()
}

/// Says how many cases were not compared for each reason, as in `7 with no known answer`.
pub(super) fn why_uncompared(ledger: &Ledger) -> String {
    let mut counts = IndexMap::<&str, u64>::new();
    for (reason, cases) in &ledger.uncompared {
        let why = match reason {
            Reason::NoReference => "with no reference to compare with",
            Reason::CheckerOnly => "accepted by the checker without a reference answer",
            Reason::NoSubject => "run on the reference alone",
            Reason::OutOfReach | Reason::NotAsked => "too large or slow for the reference",
            Reason::Unsplit => "in an input that failed or was too slow as a whole",
            Reason::Invalid | Reason::Unknown => "with no known answer",
        };
        *counts.entry(why).or_default() += cases;
    }
    let phrases = counts.into_iter().map(|(why, cases)| format!("{} {why}", HumanCount(cases)));
    Vec::from_iter(phrases).join(", ")
}

/// Names a variable or a size for use in a sentence. The ledger records the length of a word or list `s` under the name
/// `s`, which becomes "the length of s".
pub(super) fn size_name(name: &str, reached: &Reached) -> String {
    match name.strip_prefix("items of ") {
        // The ledger's `items of a` is the greatest value in `a`, which could be misread as a count.
        Some(list) => format!("{list}[i]"),
        None if reached.is_length => format!("the length of {name}"),
        None => name.into(),
    }
}

/// Formats a number that may be negative, with commas between its thousands.
fn with_commas(value: i128) -> String {
    format!("{}{}", if value < 0 { "-" } else { "" }, HumanCount(value.unsigned_abs() as u64))
}

/// Says up to which sizes answers were compared, if some cases were too large for the reference. A size is named only
/// if it was compared up to less than half of its greatest value that was run.
fn compared_sizes_note(ledger: &Ledger) -> Option<String> {
    let bound = |(name, reached): (&String, &Reached)| {
        let compared =
            reached.compared.filter(|&compared| 2 * compared.max(0) < reached.run.unwrap_or(0))?;
        let limit = reached.limit.map(|limit| format!(" (of {})", with_commas(limit)));
        Some(format!(
            "{} = {}{}",
            size_name(name, reached),
            with_commas(compared),
            limit.unwrap_or_default()
        ))
    };
    let bounds = Vec::from_iter(ledger.reached.iter().filter_map(bound));
    (ledger.has_cases_out_of_reach() && !bounds.is_empty()).then(|| {
        format!(
            "answers were compared up to {}; larger inputs were checked only for crashes and limits",
            bounds.join(", ")
        )
    })
}

/// Says how large one number or size became, as in `N up to 200,000; compared up to 12`.
fn extent_phrase(name: &str, reached: &Reached) -> Option<String> {
    let run = reached.run?;
    let mut text = format!(
        "{name} up to {}{}",
        with_commas(run),
        if reached.is_length { " long" } else { "" }
    );
    match reached.compared {
        None => text += "; never compared",
        Some(compared) if compared < run => {
            text += &format!("; compared up to {}", with_commas(compared))
        }
        Some(_) => {}
    }
    let limit = reached.limit.filter(|&limit| limit > run);
    Some(
        text + &limit
            .map_or(String::new(), |limit| format!(" (the limit is {})", with_commas(limit))),
    )
}

impl Coverage {
    /// Describes the coverage: a line of counts, and then a line for each number or size.
    pub fn sentences(&self) -> String {
        let Self { puzzle, ledger, seconds } = self;
        let mut text = format!(
            "{puzzle}: {}, {} a second",
            count(ledger.cases, "case"),
            HumanCount((ledger.cases as f64 / seconds) as u64)
        );
        if ledger.certificate_cases > 0 {
            text += &format!(
                "; {} answered by the oracle, {} proved by a certificate",
                HumanCount(ledger.oracle_cases),
                HumanCount(ledger.certificate_cases)
            );
        }
        text.extend(
            ledger.reached.iter().filter_map(|(name, reached)| {
                Some(format!("\n  {}", extent_phrase(name, reached)?))
            }),
        );
        if ledger.uncompared_cases > 0 {
            text += &format!("\n  not compared: {}", why_uncompared(ledger));
        }
        text
    }
}

/// Returns the bars of the histogram of answers, each with its label and its count. A number from -1 to 9 has its own
/// bar, and larger numbers are grouped by their number of digits. Of the answers that are not numbers, only the
/// commonest have their own bars.
pub(super) fn answer_bars(ledger: &Ledger) -> Vec<(String, u64)> {
    let mut bins = BTreeMap::new();
    let mut words = Vec::new();
    for (answer, &count) in &ledger.answers {
        // An answer such as `0110` is a word of digits, and not a number.
        match answer.parse::<i64>().ok().filter(|number| number.to_string() == *answer) {
            Some(number) => *bins.entry(bar_range(number)).or_insert(0) += count,
            None => words.push((answer.clone(), count)),
        }
    }
    words.sort_by_key(|(answer, count)| (answer == Ledger::OTHERS, std::cmp::Reverse(*count)));
    let others = words.split_off(words.len().min(MOST_WORD_BARS));
    if !others.is_empty() {
        words.push((Ledger::OTHERS.into(), others.iter().map(|(_, count)| count).sum()));
    }
    let label = |(low, high)| match (low, high) {
        _ if low == high => format!("{low}"),
        (i64::MIN, _) => format!("below {}", high + 1),
        (_, i64::MAX) => format!("{low}+"),
        _ => format!("{low}-{high}"),
    };
    bins.into_iter().map(|(bin, count)| (label(bin), count)).chain(words).collect()
}

/// Draws the histogram of answers as lines of text, each of which starts with a line break.
pub(super) fn histogram(ledger: &Ledger) -> String {
    let bars = answer_bars(ledger);
    let total: u64 = ledger.answers.values().sum();
    let Some(longest_label) = bars.iter().map(|(label, _)| label.chars().count()).max() else {
        return String::new();
    };
    let width = longest_label.max("answer".len());
    let line = |(label, count): &(String, u64)| {
        let share = *count as f64 / total as f64;
        let bar = "#".repeat((share * FULL_BAR_COLUMNS).ceil() as usize);
        let count = HumanCount(*count).to_string();
        format!("\n  {label:>width$} {count:>13} {:>5.1}% {bar}", 100.0 * share)
    };
    let heading = format!("\n  {:>width$} {:>13} {:>6}", "answer", "cases", "share");
    heading + &String::from_iter(bars.iter().map(line))
}

/// The least and the greatest number of the histogram's bar that holds this answer. -1 has its own bar, since it
/// often means "impossible".
fn bar_range(answer: i64) -> (i64, i64) {
    match answer {
        ..-1 => (i64::MIN, -2),
        -1..10 => (answer, answer),
        100_000.. => (100_000, i64::MAX),
        _ => (10i64.pow(answer.ilog10()), 10i64.pow(answer.ilog10() + 1) - 1),
    }
}

/// Describes the slowest input in one sentence, if the report has one.
pub(super) fn slowest(report: &Report) -> Option<String> {
    let slowest = report.slowest.as_ref()?;
    let first = gridcheck_engine::clip(slowest.input.lines().next().unwrap_or_default(), 30);
    let time = std::time::Duration::try_from_secs_f64(slowest.seconds).ok()?;
    Some(format!(
        "the slowest input took {time:.1?}; its size is {:.0}, and its first line is {first:?}",
        bytesize::ByteSize(slowest.input.len() as u64)
    ))
}

/// Returns lines that say how the time grows and where it goes, if that was measured.
pub(super) fn why_slow(report: &Report) -> Vec<String> {
    let Some(slowest) = &report.slowest else { return Vec::new() };
    let hot = slowest.hot_lines.iter().map(|hot_line| {
        format!(
            "{:>3.0}% of the time is in line {}: {}",
            100.0 * hot_line.share,
            hot_line.line,
            gridcheck_engine::clip(&hot_line.source, 100)
        )
    });
    slowest.laws.iter().cloned().chain(hot).collect()
}

/// Renders the summary that a terminal shows by default. It says up to which sizes answers were compared, since a pass
/// could otherwise mislead, and what the `slowest` command has measured.
pub fn short(report: &Report) -> Vec<String> {
    let coverages = coverage_by_puzzle(report);
    let compared_sizes =
        coverages.iter().filter_map(|coverage| compared_sizes_note(&coverage.ledger));
    let why_slow = why_slow(report);
    let slowest = slowest(report).filter(|_| !why_slow.is_empty());
    compared_sizes.filter(|_| report.failures.is_empty()).chain(slowest).chain(why_slow).collect()
}

/// Renders the statistics that `-v` adds: the sizes, the histogram of answers, and the slowest input.
pub fn statistics(report: &Report) -> Vec<String> {
    // After the command `slowest`, the short summary has this line already.
    let slowest = slowest(report).filter(|_| why_slow(report).is_empty());
    let of_puzzle = |coverage: Coverage| coverage.sentences() + &histogram(&coverage.ledger);
    coverage_by_puzzle(report).into_iter().map(of_puzzle).chain(slowest).collect()
}
