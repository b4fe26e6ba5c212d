//! Gathers a failure's explanation from all that can add to it, within a budget.

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_engine::{Culprit, Deadline, Failure, Input, Kind, Question, Request, Response};
use gridcheck_exec::{sanitizers_cause, stop_line};
use gridcheck_fuzz::Wrong;
use gridcheck_report::Explanation;

use super::{Finding, Roles};

/// Even reading and drawing a longer input would overrun a budget.
const LARGE_INPUT: usize = 4 << 20;

/// No program of the user's is run again after the deadline.
pub(super) fn explain(roles: &Roles, finding: &mut Finding, deadline: Deadline) -> Result<()> {
    let Finding { failure, explanation, .. } = finding;
    *explanation = Explanation::new(roles.problem, &roles.programs(), failure);
    let breaks_limit = matches!(failure.kind, Kind::Timeout | Kind::MemoryLimit);
    let is_too_long = deadline.has_passed() && failure.input.text.len() > LARGE_INPUT;
    if failure.culprit == Culprit::Generator || (is_too_long && !breaks_limit) {
        return Ok(());
    }
    let Ok(input) = roles.problem.read(&failure.input.text) else { return Ok(()) };
    let Some(last_case) = input.last() else { return Ok(()) };
    if breaks_limit {
        explanation.add_what_is_large(&roles.problem.description, &input);
    }
    explanation.add_graph(&roles.problem.description, last_case);
    if let Some(own) = &roles.own {
        let text = roles.problem.write(std::slice::from_ref(last_case));
        explanation.pictures.extend(own.solver.explain(&text, what_is_wrong(roles, failure))?);
    }
    if deadline.has_passed() || failure.contradicts_record {
        return Ok(());
    }
    if !failure.flaky && failure.kind != Kind::Timeout {
        explanation.add_experiments(&roles.programs(), failure, &input, deadline)?;
    }
    if let Some(stop) = sanitizer_stop(roles, failure, &input, deadline) {
        let place =
            stop.line.map_or(String::new(), |line| format!(" at {}:{line}", roles.options.name()));
        explanation.notes.push(format!("built with sanitizers, it stops{place}: {}", stop.cause));
        finding.sanitizer_line = stop.line;
    }
    Ok(())
}

/// What a built-in puzzle is asked to draw.
fn what_is_wrong(roles: &Roles, failure: &Failure) -> Wrong {
    let is_solvers = roles.options.mutant.is_none() || failure.culprit == Culprit::Solver;
    match (failure.kind, failure.actual.parse()) {
        (Kind::WrongAnswer, Ok(answer)) if !failure.contradicts_record => Wrong::Answer(answer),
        (Kind::BadWitness, _) if is_solvers => Wrong::Witness,
        _ => Wrong::Silence,
    }
}

/// Why and where a sanitizer stops the subject.
struct SanitizerStop {
    cause: String,
    line: Option<usize>,
}

/// Undefined behaviour is the most common hidden cause of a wrong answer in C and C++.
fn sanitizer_stop(
    roles: &Roles,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
) -> Option<SanitizerStop> {
    let may_be_undefined =
        matches!(failure.kind, Kind::WrongAnswer | Kind::BadOutput | Kind::Crash);
    if failure.culprit != Culprit::Subject || !may_be_undefined || deadline.has_passed() {
        return None;
    }
    let sanitized = roles.sanitized_subject()?;
    let limit = deadline.left().max(Duration::from_millis(200)).min(sanitized.time_limit());
    let input = Input::new(&roles.problem.description, input);
    let reply = sanitized.ask(Question::Solve(&input), Request { fresh: true, limit: Some(limit) });
    let Response::Fault(fault) = reply.ok()?.response else { return None };
    Some(SanitizerStop {
        cause: sanitizers_cause(&fault.detail)?.into(),
        line: stop_line(&roles.options.name(), &fault.detail),
    })
}
