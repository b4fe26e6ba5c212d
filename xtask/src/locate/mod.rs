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
use gridcheck_fuzz::generate::Entry;
use gridcheck_fuzz::run::{Culprit, Deadline, Failure, Kind};

use crate::interrupt::{self, InterruptibleClock};
use crate::options::{SubjectOptions, path_word};
use crate::stages::{Roles, Spinner};
use crate::{checkout, program};
use harness::Harness;
use rank::Stop;
use search::Search;
use source::Source;

pub const DEFAULT_TIME: &str = "20s";

/// Refuses a subject whose lines we cannot tell apart.
pub fn require_language(subject: &SubjectOptions) -> Result<()> {
    ensure!(
        Source::is_supported(subject),
        "locating a line is not for this language: it needs a Python, C or C++ file, given with --source"
    );
    Ok(())
}

/// Gives each failure the command that locates its line, if there is one.
pub fn offer(roles: &Roles, failures: &mut [Failure]) {
    let puzzle = roles.puzzle.path.as_deref().map_or(roles.puzzle.name.clone(), path_word);
    for failure in
        failures.iter_mut().filter(|it| is_own(roles, it) && Source::is_supported(&roles.options))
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
pub fn locate(
    roles: &Roles,
    samples: &[Entry],
    failures: &mut [Failure],
    time: Duration,
) -> Result<()> {
    let own = Vec::from_iter(failures.iter_mut().filter(|it| is_own(roles, it)));
    let time = time / own.len().max(1) as u32;
    for failure in own {
        failure.locate = None;
        let located =
            locate_one(roles, samples, failure, Deadline::after(&InterruptibleClock, time));
        interrupt::check()?;
        // The failure stands, whatever becomes of the search for its line.
        failure.notes.extend(located.err().map(|why| format!("no line was located: {why:#}")));
    }
    Ok(())
}

fn locate_one(
    roles: &Roles,
    samples: &[Entry],
    failure: &mut Failure,
    deadline: Deadline,
) -> Result<()> {
    let (source, spinner) = (Source::read(roles)?, Spinner::new("locating"));
    let share = |part: f64| deadline.within(deadline.left().mul_f64(part));
    let stop = stop(roles, &source, failure, share(0.05))?;

    spinner.show("gathering inputs");
    let examples =
        examples::gather(&roles.programs(), failure, samples, roles.literals(), share(0.15))?;
    let outside = reach::outside(&source);
    let edits = if outside.is_none() { edits::all(&source, &examples) } else { Vec::new() };

    spinner.show(&format!("trying {} edits", edits.len()));
    let harness = Harness::build(roles, &source, &edits, share(0.6))?;
    let mut search = Search::start(roles.programs(), &harness, examples, share(0.3))?;
    search.try_edits(share(0.7))?;

    spinner.show("checking a repair");
    let repair = repair::find(roles, samples, &source, &mut search, deadline)?;
    if repair.is_none() && !search.untried.is_empty() {
        spinner.show(&format!("trying {} more edits", search.untried.len()));
        search.try_edits(deadline)?;
    }

    failure.suspects = rank::suspects(&source, &search, stop, repair);
    failure.repair = repair.map(|edit| edits[edit].change(&source));
    failure.notes.extend(outside.map(|what| {
        format!("no edits were tried, since the program uses `{what}`, which may reach files, processes or sockets")
    }));
    failure.notes.extend(
        rank::doubt(&search).map(|doubt| format!("the evidence for these lines is weak: {doubt}")),
    );
    if failure.kind == Kind::Timeout {
        failure.notes.push(format!(
            "for these lines, an input fails if it takes over {:?}",
            examples::QUICK
        ));
    }

    Ok(())
}

/// The line at which the program crashes, or on which it spends its time if it hangs.
fn stop(
    roles: &Roles,
    source: &Source,
    failure: &Failure,
    deadline: Deadline,
) -> Result<Option<Stop>> {
    if failure.kind == Kind::Timeout {
        let hottest = slow::hot::lines(roles, source, &failure.input, deadline)?.into_iter().next();
        return Ok(hottest.map(|it| Stop {
            line: it.line,
            how: format!("{:.0}% of the time is spent here", 100.0 * it.share),
        }));
    }
    let mut reports = [&failure.detail].into_iter().chain(&failure.notes);
    let line = reports.find_map(|text| program::stop_line(&source.name, text));
    Ok(line.map(|line| Stop { line, how: "the program stops here".into() }))
}
