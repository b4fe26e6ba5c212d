//! Holds a cause that may be mere chance to other failing inputs.

use std::collections::HashSet;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_fuzz::run::{Deadline, Failure, Kind, Outcome, Programs};
use gridcheck_fuzz::shrink::{Effort, StillFails};
use gridcheck_generate::{self as generate, Generator, SizeClass};

use super::causes::{self, Suggestion};

const MAX_TRIES: u64 = 400;

/// The search ends with so many other failures.
const ENOUGH: usize = 12;

/// They must have so many different true answers, since between 0 and 1 every slip is by one.
const ANSWERS: usize = 4;

/// The failure's cause, if every other failure that is found suggests it too.
pub(super) fn confirmed_cause(
    programs: &Programs,
    failure: &Failure,
    input: &[Case],
    deadline: Deadline,
) -> Result<Option<String>> {
    let suggest = |failure: &Failure| {
        let expected = failure
            .expected
            .as_ref()
            .filter(|_| failure.kind == Kind::WrongAnswer && programs.checker.is_none())?;
        causes::suggest(&expected.to_string(), &failure.actual, programs.matching)
    };
    let Some(Suggestion { text, coincidence: Some(cause) }) = suggest(failure) else {
        return Ok(None);
    };
    let effort = Effort { deadline, prove: false, keep_symptom: false, progress: &drop };
    let Some(fails) = StillFails::new(programs, failure, input, effort)? else { return Ok(None) };
    let (space, generator) = (programs.space, Generator::new(programs.space, 0));
    let (mut parent, mut inputs, mut answers) =
        (input[input.len() - 1].clone(), HashSet::new(), HashSet::new());
    for index in (0..MAX_TRIES).take_while(|_| !deadline.has_passed()) {
        // New cases differ more, but a rare failure is found again only near itself.
        let dice = &mut generator.dice(index);
        let case = match index % 3 {
            0 => generator.draft(space, SizeClass::Medium, dice).ok().map(|it| it.0),
            1 => generator.draft(space, SizeClass::Small, dice).ok().map(|it| it.0),
            _ => generate::mutate(space.description, generator.scope, &parent, &parent, dice),
        };
        let Some(case) = case.filter(|it| space.admits(it)) else { continue };
        let other = match fails.try_out(std::slice::from_ref(&case))? {
            Outcome::Failed(other) if fails.accepts(&other) && other.input != failure.input => {
                other
            }
            _ => continue,
        };
        if suggest(&other).is_none_or(|it| it.coincidence != Some(cause)) {
            return Ok(None);
        }
        answers.extend(other.expected.map(|it| it.to_string()));
        inputs.insert(other.input);
        if inputs.len() >= ENOUGH && answers.len() >= ANSWERS {
            break;
        }
        parent = case;
    }
    Ok((answers.len() >= ANSWERS)
        .then(|| format!("{text} (so it is on {} other failing inputs)", inputs.len())))
}
