//! Asks a package's other accepted submissions about a wrong answer.
//!
//! A solution that is checked against a package is compared with one accepted submission. That
//! submission has passed only the package's tests, so on a new input it may be the one that is wrong.

use anyhow::Result;
use gridcheck_engine::{Failure, HelperRole, Outcome, TrialOptions};

use super::Roles;

/// The most submissions that are asked. Each must be built first, which delays the report, and
/// three accepted submissions seldom give the same wrong answer.
const MOST_OPINIONS: usize = 2;

/// Returns the name of an accepted submission that would have passed the failing program on this
/// input, if it had been the reference.
pub(super) fn dissenting_submission(roles: &Roles, failure: &Failure) -> Result<Option<String>> {
    let Some(package) = &roles.problem.package else { return Ok(None) };
    if !roles.problem.rests_on_accepted_submission(failure) {
        return Ok(None);
    }
    let _activity = roles.app.session.activity("asking the other accepted submissions");
    let input = roles.problem.read(&failure.input.text)?;
    let mut problem = roles.problem.clone();
    let mut opinions = 0;
    for submission in &package.other_accepted {
        problem.helpers.insert(HelperRole::Reference, submission.spec.clone());
        // A submission that does not build here has no opinion.
        let Ok(other_roles) = Roles::new(roles.app, &problem, &roles.options) else { continue };
        let other_roles = other_roles.for_failure(failure);
        if other_roles.programs().trial(&input, TrialOptions::FRESH)?.outcome == Outcome::Compared {
            return Ok(Some(submission.name.clone()));
        }
        opinions += 1;
        if opinions == MOST_OPINIONS {
            break;
        }
    }
    Ok(None)
}
