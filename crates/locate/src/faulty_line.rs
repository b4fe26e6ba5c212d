//! The steps from a failure to its suspect lines.

use anyhow::Result;
use gridcheck_engine::{Deadline, Failure, Kind};
use gridcheck_exec::stop_line;

use crate::harness::Harness;
use crate::location::Location;
use crate::rank::{self, StopLine};
use crate::repair::RepairCheck;
use crate::search::EditSearch;
use crate::source::ParsedSource;
use crate::subject::Subject;
use crate::{edits, examples, reach, slow};

/// Finds the suspect lines for a failure of the subject, and a repair if one holds. `sanitizer_line` is
/// where a sanitized build stops on the failure's input, if the caller knows that.
///
/// The failure stands whatever becomes of the search, so an error here is only a note in the result.
pub fn locate(
    subject: Subject,
    failure: &Failure,
    sanitizer_line: Option<usize>,
    deadline: Deadline,
) -> Location {
    let mut location = Location::default();
    if let Err(why) = search(subject, failure, sanitizer_line, deadline, &mut location) {
        location.notes.push(format!("the search for the line ended early: {why:#}"));
    }
    location
}

/// Each step leaves what it has found in `location`, in case a later one fails.
fn search(
    subject: Subject,
    failure: &Failure,
    sanitizer_line: Option<usize>,
    deadline: Deadline,
    location: &mut Location,
) -> Result<()> {
    let source = subject.parse()?;
    let activity = subject.session.activity("locating");
    let share = |part: f64| deadline.within(deadline.left().mul_f64(part));

    let stop = match failure.kind {
        Kind::Timeout => hottest_line(subject, failure, share(0.25)),
        _ => crash_line(&source, failure, sanitizer_line),
    };
    location.suspects =
        Vec::from_iter(stop.clone().map(|stop| rank::suspect(&source, stop.line, stop.how)));

    activity.step("gathering inputs");
    let examples = examples::gather(
        &subject.programs,
        failure,
        &subject.tests.samples,
        subject.literals.clone(),
        share(0.15),
    )?;
    let edits = match reach::outside(&source) {
        None => edits::all(&source, &examples, share(0.1)),
        Some(what) => {
            location.notes.push(format!(
                "no edits are tried, since the program uses `{what}`, which may reach files, processes or sockets"
            ));
            Vec::new()
        }
    };

    activity.step(&format!("trying {} edits", edits.len()));
    let first = examples[0].entry();
    let build_started = deadline.now();
    let harness = Harness::build(subject, &source, &edits, share(0.6))?;
    let check = RepairCheck {
        subject,
        source: &source,
        first,
        build_time: deadline.now() - build_started,
        activity: &activity,
    };
    let mut search = EditSearch::start(subject.programs, &harness, examples, share(0.3))?;
    search.try_edits(share(0.7))?;
    location.suspects = rank::suspects(&source, &search, stop.clone(), None);

    let repair = check.find(&mut search, deadline)?;
    if repair.is_none() && !search.untried.is_empty() {
        activity.step(&format!("trying {} more edits", search.untried.len()));
        search.try_edits(deadline)?;
    }
    location.suspects = rank::suspects(&source, &search, stop, repair);
    location.repair = repair.map(|edit| edits[edit].change(&source));
    if let Some(why) = rank::doubt(&search) {
        location.notes.push(format!("the evidence for these lines is weak: {why}"));
    }
    if failure.kind == Kind::Timeout {
        location.notes.push(format!(
            "for these lines, an input fails if it takes over {:?}, and an edit must make it far quicker",
            examples::QUICK
        ));
    }
    Ok(())
}

/// The line on which a program that timed out spends most of its time.
fn hottest_line(subject: Subject, failure: &Failure, deadline: Deadline) -> Option<StopLine> {
    let hottest =
        slow::hot_lines(subject, &failure.input.text, deadline).ok()?.into_iter().next()?;
    Some(StopLine {
        line: hottest.line,
        how: format!("{:.0}% of the time is spent here", 100.0 * hottest.share),
    })
}

/// The line at which the program crashes, or else the one at which a sanitizer stops it.
fn crash_line(
    source: &ParsedSource,
    failure: &Failure,
    sanitizer_line: Option<usize>,
) -> Option<StopLine> {
    let stop_at = |line: Option<usize>, how: &str| Some(StopLine { line: line?, how: how.into() });
    let name = source.path().display().to_string();
    stop_at(stop_line(&name, &failure.detail), "the program stops here")
        .or(stop_at(sanitizer_line, "a sanitized build stops here"))
}
