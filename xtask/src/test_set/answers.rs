//! Answers that a setter should look at before shipping them.

use anyhow::Result;
use gridcheck_engine::{Culprit, Kept, Programs, UNKNOWN};

/// What is odd about the answer, if anything. An output's layout may explain it, so it is no failure.
pub(super) fn doubt(
    programs: &Programs,
    Kept { cases, answer }: &Kept,
) -> Result<Option<&'static str>> {
    let Some(answer) =
        answer.as_deref().filter(|_| programs.reference_culprit == Culprit::Reference)
    else {
        return Ok(None);
    };
    Ok(match () {
        () if answer.trim() == UNKNOWN => Some(
            "is `?`, which `replay` takes for no answer, unless the folder is given as --samples",
        ),
        () if programs.protocol.checker().is_some() => None,
        () if programs.matching.first_difference(answer, answer).is_some() => {
            Some("holds a `nan`, which no output matches")
        }
        () if programs.is_other_apart(cases, answer)? => Some(
            "changes when its cases come in inputs of their own. Does the reference carry state between cases?",
        ),
        () => None,
    })
}
