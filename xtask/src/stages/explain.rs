//! Adds to a failure what helps to find its cause. Nothing here changes the verdict.

mod causes;
mod graph;
mod matters;
mod outputs;
mod pattern;

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_fuzz::builtin::Wrong;
use gridcheck_fuzz::run::{
    Culprit, Deadline, Failure, Input, Kind, Program, Question, Request, Response,
};
use gridcheck_statement::{self as statement, NEEDS_CHECKER, NOT_UNDERSTOOD};

use super::Roles;
use crate::options::SubjectOptions;
use crate::program;

/// The most time for trying other values.
pub const MOST_TIME: Duration = Duration::from_secs(3);

/// Even reading and drawing a longer input would overrun a budget.
const LARGE_INPUT: usize = 4 << 20;

/// No program of the user's is run again after the deadline.
pub(super) fn explain(roles: &Roles, failure: &mut Failure, deadline: Deadline) -> Result<()> {
    failure.notes.extend(reminders(roles, failure));
    outputs::explain(failure, &roles.programs());
    if deadline.has_passed() && failure.input.len() > LARGE_INPUT {
        return Ok(());
    }
    let Ok(input) = roles.puzzle.read(&failure.input) else { return Ok(()) };
    if failure.culprit == Culprit::Generator || input.is_empty() {
        return Ok(());
    }
    failure.graph = graph::picture(&roles.puzzle.description, &input[input.len() - 1]);
    if let Some((worker, _)) = &roles.own {
        let wrong = match (failure.kind, failure.actual.parse()) {
            (Kind::WrongAnswer, Ok(answer)) if !failure.contradicts_record => Wrong::Answer(answer),
            (Kind::BadWitness, _)
                if roles.options.mutant.is_none() || failure.culprit == Culprit::Solver =>
            {
                Wrong::Witness
            }
            _ => Wrong::Silence,
        };
        failure
            .pictures
            .extend(worker.explain(&roles.puzzle.write(&input[input.len() - 1..]), wrong)?);
    }
    if deadline.has_passed() || failure.contradicts_record {
        return Ok(());
    }
    if !failure.flaky && failure.kind != Kind::Timeout {
        let cause = pattern::confirmed_cause(
            &roles.programs(),
            failure,
            &input,
            deadline.within((deadline.left() / 2).min(MOST_TIME / 2)),
        )?;
        failure.notes.splice(0..0, cause);
        let pictures =
            matters::pictures(&roles.programs(), failure, &input, deadline.within(MOST_TIME))?;
        failure.pictures.extend(pictures);
    }
    failure.notes.extend(sanitizers_report(roles, failure, &input, deadline));
    Ok(())
}

/// What the description's own comments say that could make a right program fail.
fn reminders(roles: &Roles, failure: &Failure) -> Vec<String> {
    let comments = |start| statement::comments(roles.puzzle.description.source(), start);
    let unknown = comments(NOT_UNDERSTOOD).filter(|_| !failure.contradicts_record).map(|(line, text)| {
        format!("the input may break what line {line} of the description has as not understood: {text}")
    });
    let is_unchecked = failure.kind == Kind::WrongAnswer && roles.programs().checker.is_none();
    let several = comments(NEEDS_CHECKER).filter(|_| is_unchecked).map(|(line, text)| {
        format!("both answers may be right, since line {line} of the description asks for a checker: {text}")
    });
    several.chain(unknown).collect()
}

/// Undefined behaviour is the most common hidden cause of a wrong answer in C and C++.
fn sanitizers_report(
    roles: &Roles,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
) -> Option<String> {
    let source = roles
        .options
        .source
        .as_ref()
        .filter(|_| failure.culprit == Culprit::Subject && !roles.options.sanitize)?;
    (matches!(failure.kind, Kind::WrongAnswer | Kind::BadOutput | Kind::Crash)
        && !deadline.has_passed())
    .then_some(())?;
    let sanitized =
        super::subject(roles.puzzle, &SubjectOptions { sanitize: true, ..roles.options.clone() })
            .ok()??;
    let request = Request {
        fresh: true,
        limit: Some(deadline.left().max(Duration::from_millis(200)).min(sanitized.time_limit())),
    };
    let reply =
        sanitized.ask(Question::Solve(&Input::new(&roles.puzzle.description, input)), request);
    let Response::Fault(fault) = reply.ok()?.response else { return None };
    let name = source.display().to_string();
    let (what, place) =
        (program::sanitizers_cause(&fault.detail)?, program::stop_line(&name, &fault.detail));
    let place = place.map_or(String::new(), |line| format!(" at {name}:{line}"));
    Some(format!("built with sanitizers, it stops{place}: {what}"))
}
