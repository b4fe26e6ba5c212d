//! Explains a failure with notes, pictures and sanitizer reports, within a time budget.
//!
//! The *subject* is the solution under test, and a failure's *culprit* is the program that is
//! blamed. A *sanitized build* is a build of a C or C++ subject that detects undefined behaviour.

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_engine::{
    Culprit, Deadline, Failure, Input, Kind, MemoryFill, Program, Question, Request, Response,
    UndefinedBehaviour, UndefinedKind,
};
use gridcheck_exec::CompilerWarning;
use gridcheck_fuzz::WhatIsWrong;

use super::{Finding, Roles};

/// Once the deadline has passed, an input of more bytes than this is not explained, since even
/// reading and drawing it takes too long.
const LARGE_INPUT_BYTES: usize = 4 << 20;

/// The most compiler warnings that an explanation shows. The warnings are only hints, and a long
/// list would bury the failure.
const SHOWN_WARNINGS: usize = 3;

/// Adds notes and pictures to a finding. None of the user's programs is run after the deadline.
pub(super) fn explain(roles: &Roles, finding: &mut Finding, deadline: Deadline) -> Result<()> {
    let Finding { failure, explanation, .. } = finding;
    finding.undefined_behaviour = failure.undefined_behaviour.as_deref().cloned();

    let breaks_limit = matches!(failure.kind, Kind::Timeout | Kind::MemoryLimit);
    let is_too_large_to_explain =
        deadline.has_passed() && failure.input.text.len() > LARGE_INPUT_BYTES;
    if failure.culprit == Culprit::Generator || (is_too_large_to_explain && !breaks_limit) {
        return Ok(());
    }
    let Ok(input) = roles.problem.read(&failure.input.text) else { return Ok(()) };
    let Some(last_case) = input.last() else { return Ok(()) };
    if breaks_limit {
        explanation.add_what_is_large(&roles.problem.description, &input);
    }
    explanation.add_graph(&roles.problem.description, last_case);
    if let Some(built_in) = &roles.built_in {
        let text = roles.problem.write(std::slice::from_ref(last_case));
        explanation.pictures.extend(built_in.solver.explain(&text, what_is_wrong(roles, failure))?);
    }
    // The remaining steps run the user's programs. They cannot explain why the reference solution
    // disagrees with a stored answer.
    if deadline.has_passed() || failure.contradicts_record {
        return Ok(());
    }
    // The experiments run changed copies of the input, to see which values the failure needs. They
    // are left out for an interactor, whose own message says more.
    if !failure.flaky && failure.kind != Kind::Timeout && failure.culprit != Culprit::Interactor {
        explanation.add_experiments(&roles.programs_for(failure), failure, &input, deadline)?;
    }
    if finding.undefined_behaviour.is_none()
        && let Some((note, behaviour)) =
            hidden_undefined_behaviour(roles, failure, &input, deadline)
    {
        explanation.notes.push(note);
        finding.undefined_behaviour = behaviour;
    }
    if let Some(behaviour) = finding
        .undefined_behaviour
        .as_mut()
        .filter(|behaviour| behaviour.kind == UndefinedKind::UninitializedRead)
    {
        let warnings = uninitialized_reads(roles, deadline);
        behaviour.line = warnings.first().map(|warning| warning.line);
        let note = |warning: &CompilerWarning| {
            format!(
                "the compiler warns at {}:{}: {}",
                roles.subject_name(),
                warning.line,
                warning.text
            )
        };
        explanation.notes.extend(warnings.iter().take(SHOWN_WARNINGS).map(note));
    }
    Ok(())
}

/// Tells a built-in puzzle what went wrong, so that it can draw the right diagram.
fn what_is_wrong(roles: &Roles, failure: &Failure) -> WhatIsWrong {
    // A witness is the built-in solver's proof of its answer, such as a route. Only the real
    // solver's witness can be drawn, and not that of a planted bug (a mutant).
    let blames_solver = roles.options.mutant.is_none() || failure.culprit == Culprit::Solver;
    match (failure.kind, failure.actual.parse()) {
        (Kind::WrongAnswer, Ok(answer)) if !failure.contradicts_record => {
            WhatIsWrong::Answer(answer)
        }
        (Kind::BadWitness, _) if blames_solver => WhatIsWrong::Witness,
        _ => WhatIsWrong::NoAnswer,
    }
}

/// Runs the input through a sanitized build, since undefined behaviour is the most common hidden
/// cause of a wrong answer in C and C++. Returns a note with what the build finds, or a note that
/// there was no time to run it.
fn hidden_undefined_behaviour(
    roles: &Roles,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
) -> Option<(String, Option<UndefinedBehaviour>)> {
    let may_be_undefined =
        matches!(failure.kind, Kind::WrongAnswer | Kind::BadOutput | Kind::Crash);
    let is_wanted = !roles.options.no_sanitize && failure.culprit == Culprit::Subject;
    let sanitizer = roles.sanitizer().filter(|_| may_be_undefined && is_wanted)?;
    if sanitizer.builds.wait(MemoryFill::Pattern, deadline).is_err() {
        let note = "there was no time to run this input with sanitizers; raise --shrink-time";
        return deadline.has_passed().then(|| (note.into(), None));
    }

    let input = Input::new(&roles.problem.description, input);
    let reply = sanitizer.program.ask(Question::Solve(&input), Request::FRESH).ok()?;
    let fault = match reply.response {
        Response::Fault(fault) => fault,
        Response::Output(output) => output.overflows.into_iter().next()?,
        _ => return None,
    };
    let behaviour = *fault.undefined_behaviour?;
    let note = format!("the sanitizers report {}\n{}", fault.actual, fault.detail);
    Some((note.trim_end().into(), Some(behaviour)))
}

/// The compiler's warnings about uninitialized reads. No sanitizer here can say where such a read
/// is, but the compiler often can.
fn uninitialized_reads(roles: &Roles, deadline: Deadline) -> Vec<CompilerWarning> {
    let warnings = roles
        .subject_source()
        .map(|source| source.uninitialized_reads(&roles.app.session, deadline));
    warnings.and_then(Result::ok).unwrap_or_default()
}
