//! Reads the verdict of a checker, validator or interactor from how it ends, by testlib's or
//! Kattis's conventions.
//!
//! A validator judges an input, a checker judges a solution's output, and an interactor talks with a solution and
//! judges its messages. testlib is the library with which Codeforces problems write these programs. A *refusal* is the
//! verdict "invalid" or "wrong", as opposed to a crash of the judging program itself.

use std::os::unix::process::ExitStatusExt;

use gridcheck_engine::{Fault, Output, Response};
use signal_hook::consts::SIGABRT;

use super::process::End;
use super::workspace::Execution;
use super::{Finished, Limits, faults};

/// Text with which Python, Java, Node and Go report a missing file or an uncaught error. Their exit
/// status is then 1 or 2, which would otherwise look like a refusal.
const UNCAUGHT_ERROR_MARKERS: [&str; 7] = [
    ": can't open file '",
    "Could not find or load main class",
    "Traceback (most recent call last)",
    "\nSyntaxError: ",
    "Exception in thread",
    "\n    at ",
    "\ngoroutine ",
];

/// Text that shows that a failed assertion is in the C or C++ library, and not in the program.
const LIBRARY_ASSERTION_MARKERS: [&str; 3] = ["malloc.c:", "glibc", "/include/c++/"];

/// The verdict of a validator. Exit status 42 means valid, and so does 0 outside Kattis's
/// convention.
pub(super) fn of_validator(finished: &Finished, is_kattis: bool, limits: Limits) -> Response {
    // Kattis treats every exit but 42 as "invalid". Otherwise an error status or a failed assertion (SIGABRT) means
    // "invalid", unless the validator died of an uncaught error.
    let is_refusal = match finished.end {
        End::Exited(_) if is_kattis => true,
        End::Exited(status) => {
            (status.code().is_some() || status.signal() == Some(SIGABRT))
                && !has_uncaught_error(finished)
        }
        _ => false,
    };
    match (finished.code(), is_kattis) {
        (Some(42), _) | (Some(0), false) => Response::Output(Output::default()),
        (Some(0), true) => Response::Refusal(format!(
            "it exited with 0, but in this package only 42 means valid\n{}",
            message(finished)
        )),
        _ if is_refusal => Response::Refusal(message(finished)),
        _ => match failure_without_verdict(finished, limits) {
            Response::Fault(fault) if has_uncaught_error(finished) => Response::Fault(fault.with_detail(
                "An uncaught exception is not a verdict. To reject an input, call `exit(1)` or let an `assert` fail.\n",
            )),
            other => other,
        },
    }
}

/// The verdict of a checker. The message consists of the feedback file that it wrote, if any, and what it printed.
pub(super) fn of_checker(
    Execution { finished, result, .. }: &Execution,
    is_kattis: bool,
    limits: Limits,
) -> Response {
    let explanation =
        format!("The checker says: {}{}", result.as_deref().unwrap_or_default(), message(finished));
    of_checker_or_interactor(finished, explanation, is_kattis, limits)
}

/// The verdict of an interactor, which uses a checker's exit statuses. `result` is the text of the file that the
/// interactor wrote. Under Kattis's convention that text is a message, and under testlib's it is the output that the
/// checker will judge.
pub(super) fn of_interactor(
    Execution { finished, result, .. }: Execution,
    is_kattis: bool,
    limits: Limits,
) -> Response {
    let result = result.unwrap_or_default();
    let mut feedback = String::new();
    let mut output = String::new();
    if is_kattis {
        feedback = result;
    } else {
        output = result;
    }
    let full_message = feedback + &message(&finished);
    let explanation = if full_message.is_empty() {
        full_message
    } else {
        format!("The interactor says: {full_message}\n")
    };
    match of_checker_or_interactor(&finished, explanation, is_kattis, limits) {
        Response::Points(..=0.0, explanation) => Response::Refusal(explanation),
        Response::Output(_) => Response::Output(output.into()),
        other => other,
    }
}

/// The verdict of a checker or an interactor, from its exit status. `explanation` is the message to attach to it.
fn of_checker_or_interactor(
    finished: &Finished,
    explanation: String,
    is_kattis: bool,
    limits: Limits,
) -> Response {
    let line_after =
        |prefix: &str| finished.stderr.lines().rev().find_map(|line| line.strip_prefix(prefix));
    let points = line_after("points ").and_then(|rest| rest.split(' ').next()?.parse().ok());
    let has_failed_own_assertion = matches!(finished.end, End::Exited(status) if status.signal() == Some(SIGABRT))
        && finished.stderr.contains("Assertion")
        && !LIBRARY_ASSERTION_MARKERS.iter().any(|marker| finished.stderr.contains(marker));
    match (is_kattis, finished.code(), points) {
        // Kattis uses 42 to accept and 43 to reject.
        (true, Some(42), _) => Response::Output(Output::default()),
        (true, Some(43), _) => Response::Refusal(explanation),
        (true, ..) => failure_without_verdict(finished, limits),
        // testlib's "partially correct" verdict `_pc(k)` exits with status k, which may equal the status of any other
        // verdict. So it is recognized by its message.
        (_, Some(_), _) if line_after("partially correct (").is_some() => {
            Response::Refusal(explanation)
        }
        (_, Some(0), _) => Response::Output(Output::default()),
        (_, Some(7), Some(points)) => Response::Points(points, explanation),
        // Status 3 is testlib's `_fail`: the jury's answer or the checker itself is wrong.
        (_, Some(3), _) => Response::Objection(explanation),
        // In testlib, 1 is a wrong answer, 2 a presentation error, 4 extra output, 7 points (here without a number),
        // and 8 an unexpected end of file.
        (_, Some(1 | 2 | 4 | 7 | 8), _) if !has_uncaught_error(finished) => {
            Response::Refusal(explanation)
        }
        _ if has_failed_own_assertion => Response::Refusal(explanation),
        _ => failure_without_verdict(finished, limits),
    }
}

/// The response for a checker, validator or interactor that failed and gave no verdict.
fn failure_without_verdict(finished: &Finished, limits: Limits) -> Response {
    let no_verdict = || {
        Fault::crash(
            "exit status 0, but Kattis's convention requires 42 to accept or 43 to reject".into(),
            "",
        )
    };
    Response::Fault(faults::fault(finished, limits).unwrap_or_else(no_verdict))
}

/// Whether the program died of an uncaught error. A failed assertion does not count, since it is
/// meant as a refusal.
fn has_uncaught_error(finished: &Finished) -> bool {
    UNCAUGHT_ERROR_MARKERS.iter().any(|marker| finished.stderr.contains(marker))
        && !finished.stderr.contains("AssertionError")
}

/// What the program printed on both streams, cut to a length that fits in a report.
fn message(finished: &Finished) -> String {
    gridcheck_engine::clip(format!("{}{}", finished.stdout, finished.stderr).trim(), 1000)
}
