//! Shows the lines of a source that are likely wrong, and why a program is slow.
//!
//! The reference gives as many passing and failing inputs as we like. A line is suspect if a small
//! edit there turns failing ones into passing ones, or if mostly the failing ones reach it.

mod edits;
mod effect;
mod examples;
mod harness;
mod rank;
mod reach;
mod repair;
mod search;
pub mod slow;
mod source;
mod toolchain;

use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_fuzz::run::{Culprit, Deadline, Failure, Kind};
use gridcheck_generate::Entry;
use harness::Harness;
use rank::StopLine;
use repair::RepairCheck;
use search::EditSearch;
use source::ParsedSource;

use crate::interrupt::{self, InterruptibleClock};
use crate::options::{SubjectOptions, path_word};
use crate::stages::{Roles, Spinner, Stages};
use crate::{checkout, program};

pub const DEFAULT_TIME: &str = "20s";

/// Refuses a subject whose lines we cannot tell apart.
pub fn require_language(subject: &SubjectOptions) -> Result<()> {
    ensure!(
        ParsedSource::is_supported(subject),
        "locating a line is not for this language, or for a command: it needs a Python, C or C++ file, given with --source"
    );
    Ok(())
}

/// Gives each failure the command that locates its line, if there is one.
pub fn offer(roles: &Roles, failures: &mut [Failure]) {
    let puzzle = roles.puzzle.path.as_deref().map_or(roles.puzzle.name.clone(), path_word);
    for failure in failures
        .iter_mut()
        .filter(|it| is_own(roles, it) && ParsedSource::is_supported(&roles.options))
    {
        failure.locate = failure.file.as_ref().map(|file| {
            let words =
                [puzzle.clone(), path_word(file.as_ref())].into_iter().chain(roles.options.words());
            format!("{} locate {}", checkout::our_name(), shell_words::join(words))
        });
    }
}

fn is_own(roles: &Roles, failure: &Failure) -> bool {
    failure.culprit == Culprit::Subject && failure.puzzle == roles.puzzle.name
}

/// Gives the subject's failures their suspects, and their repair if one holds. They share the time.
pub fn locate(stages: &mut Stages, roles: &Roles, samples: &[Entry], time: Duration) -> Result<()> {
    let count = stages.reporter.report.failures.iter().filter(|it| is_own(roles, it)).count();
    if count == 0 {
        return Ok(());
    }
    let stored = stages.stored_inputs(roles, samples, true)?;
    let stored = Vec::from_iter(stored.into_iter().flat_map(|it| it.1));
    for failure in stages.reporter.report.failures.iter_mut().filter(|it| is_own(roles, it)) {
        let deadline = Deadline::after(&InterruptibleClock, time / count as u32);
        let located = locate_one(roles, samples, &stored, failure, deadline);
        interrupt::check()?;
        // The failure stands, whatever becomes of the search for its line.
        failure.notes.extend(
            located.err().map(|why| format!("the search for the line ended early: {why:#}")),
        );
        failure.locate = None;
    }
    Ok(())
}

/// Each step leaves what it has found in the failure, in case a later one fails.
fn locate_one(
    roles: &Roles,
    samples: &[Entry],
    stored: &[Entry],
    failure: &mut Failure,
    deadline: Deadline,
) -> Result<()> {
    let (source, spinner) = (ParsedSource::read(roles)?, Spinner::new("locating"));
    let share = |part: f64| deadline.within(deadline.left().mul_f64(part));
    let stop = stop(roles, &source, failure, share(0.25));
    failure.suspects =
        Vec::from_iter(stop.clone().map(|it| rank::suspect(&source, it.line, it.how)));

    spinner.show("gathering inputs");
    let examples =
        examples::gather(&roles.programs(), failure, samples, roles.literals(), share(0.15))?;
    let outside = reach::outside(&source);
    let edits =
        if outside.is_none() { edits::all(&source, &examples, share(0.1)) } else { Vec::new() };
    failure.notes.extend(outside.map(|what| {
        format!("no edits are tried, since the program uses `{what}`, which may reach files, processes or sockets")
    }));

    spinner.show(&format!("trying {} edits", edits.len()));
    let (first, started) = (examples[0].entry(), deadline.now());
    let harness = Harness::build(roles, &source, &edits, share(0.6))?;
    let check = RepairCheck {
        roles,
        source: &source,
        samples,
        stored,
        first,
        build_time: deadline.now() - started,
        spinner: &spinner,
    };
    let mut search = EditSearch::start(roles.programs(), &harness, examples, share(0.3))?;
    search.try_edits(share(0.7))?;
    failure.suspects = rank::suspects(&source, &search, stop.clone(), None);

    let repair = check.find(&mut search, deadline)?;
    if repair.is_none() && !search.untried.is_empty() {
        spinner.show(&format!("trying {} more edits", search.untried.len()));
        search.try_edits(deadline)?;
    }
    failure.suspects = rank::suspects(&source, &search, stop, repair);
    failure.repair = repair.map(|edit| edits[edit].change(&source));
    failure.notes.extend(
        rank::doubt(&search).map(|it| format!("the evidence for these lines is weak: {it}")),
    );
    failure.notes.extend((failure.kind == Kind::Timeout).then(|| {
        format!("for these lines, an input fails if it takes over {:?}, and an edit must make it far quicker", examples::QUICK)
    }));
    Ok(())
}

/// The line at which the program crashes, or on which it spends its time if it hangs.
fn stop(
    roles: &Roles,
    source: &ParsedSource,
    failure: &Failure,
    deadline: Deadline,
) -> Option<StopLine> {
    if failure.kind == Kind::Timeout {
        let hottest =
            slow::hot::lines(roles, source, &failure.input, deadline).ok()?.into_iter().next()?;
        return Some(StopLine {
            line: hottest.line,
            how: format!("{:.0}% of the time is spent here", 100.0 * hottest.share),
        });
    }
    let stop = |text: &String, how: &str| {
        Some(StopLine { line: program::stop_line(&source.name, text)?, how: how.into() })
    };
    let sanitized =
        failure.notes.iter().find_map(|note| stop(note, "a sanitized build stops here"));
    stop(&failure.detail, "the program stops here").or(sanitized)
}
