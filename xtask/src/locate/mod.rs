//! Shows the lines of a source that are likely wrong, and why a program is slow.
//!
//! The reference gives as many passing and failing inputs as we like. A line is suspect if a small
//! edit there turns failing ones into passing ones, or if mostly the failing ones reach it.

mod edits;
mod examples;
mod harness;
mod rank;
mod reach;
mod repair;
mod search;
pub mod slow;
mod source;

use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_fuzz::generate::Entry;
use gridcheck_fuzz::run::{Culprit, Deadline, Failure};

use crate::interrupt::{self, InterruptibleClock};
use crate::options::SubjectOptions;
use crate::program;
use crate::stages::{Roles, Spinner};
use harness::Harness;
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

/// The command that locates the line of a failure, if there is one.
pub fn offer(subject: &SubjectOptions, failure: &Failure) -> Option<String> {
    (failure.culprit == Culprit::Subject && Source::is_supported(subject)).then_some(())?;
    let (program, rest) = failure.command.as_ref()?.split_once(" replay ")?;
    Some(format!("{program} locate {rest}"))
}

/// Gives the subject's failures their suspects, and their repair if one holds. They share the time.
pub fn locate(
    roles: &Roles,
    samples: &[Entry],
    failures: &mut [Failure],
    time: Duration,
) -> Result<()> {
    let own = Vec::from_iter(failures.iter_mut().filter(|it| it.culprit == Culprit::Subject));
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
    let (source, spinner) = (Source::read(&roles.options)?, Spinner::new("locating"));
    let share = |part: f64| deadline.within(deadline.left().mul_f64(part));
    let reports = [&failure.detail].into_iter().chain(&failure.notes);
    let stop = { reports }.find_map(|text| program::stop_line(&source.name, text));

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
    failure.repair = repair::find(roles, samples, &source, &mut search, deadline)?;
    let ranking = rank::lines(&source, &search, stop);
    failure.notes.extend(outside.map(|what| {
        format!("no edits were tried, since the program uses `{what}`, which may reach files, processes or sockets")
    }));
    failure.notes.extend(
        ranking.doubt.map(|doubt| format!("the evidence for these lines is weak: {doubt}")),
    );
    failure.suspects = ranking.suspects;
    Ok(())
}
