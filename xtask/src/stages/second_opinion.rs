//! Asks a package's other accepted submissions about a wrong answer.
//!
//! A solution that is checked against a package is compared with one accepted submission, the
//! *reference*. That submission has passed only the package's tests, so on a new input it may be the
//! one that is wrong. A *dissenter* is another accepted submission that agrees with the solution.

use anyhow::Result;
use gridcheck_engine::{Failure, HelperRole, Outcome, Solution, TrialOptions};

use super::build::Builder;
use super::{Finding, Roles, Stages};

/// The most submissions that are asked. Each must be built first, which delays the report, and
/// three accepted submissions seldom give the same wrong answer.
const MOST_OPINIONS: usize = 2;

impl Stages<'_> {
    /// Makes a finding inconclusive if there is a dissenter on its input.
    pub(super) fn ask_for_second_opinion(
        &mut self,
        roles: &Roles,
        finding: &mut Finding,
    ) -> Result<()> {
        finding.dissenter = find_dissenter(roles, &finding.failure)?.cloned();
        if let Some(dissenter) = &finding.dissenter {
            finding.is_inconclusive = true;
            self.reporter.add_question(format!(
                "which accepted submission is right, since {} disagrees with the reference and agrees with {}. Name the right one with --reference",
                dissenter.name,
                roles.subject_name()
            ));
        }
        Ok(())
    }
}

impl Roles<'_> {
    /// Builds an accepted submission, and copies these roles with it as the reference.
    pub(super) fn with_submission_as_reference(&self, submission: &Solution) -> Result<Self> {
        let role = HelperRole::Reference;
        let builder = Builder::for_helper(self.app, self.problem, role, self.options.cold);
        Ok(self.clone().with_built_reference(builder.build(&submission.spec)?))
    }
}

/// Returns an accepted submission that would have passed the failing program on this input, if it
/// had been the reference.
fn find_dissenter<'a>(roles: &Roles<'a>, failure: &Failure) -> Result<Option<&'a Solution>> {
    let problem = roles.problem;
    // A flaky program may pass the next run whatever the reference is.
    let is_in_doubt = problem.rests_on_accepted_submission(failure) && !failure.flaky;
    let Some(package) = problem.package.as_ref().filter(|_| is_in_doubt) else { return Ok(None) };

    let _activity = roles.app.session.activity("asking the other accepted submissions");
    let input = problem.read(&failure.input.text)?;
    let mut opinions = 0;
    for submission in &package.other_accepted {
        // A submission has no opinion if it does not build here, or gives no answer to this input.
        let Ok(other_roles) = roles.with_submission_as_reference(submission) else {
            roles.app.session.check_cancelled()?;
            continue;
        };
        match other_roles.programs().trial(&input, TrialOptions::FRESH)?.outcome {
            Outcome::Compared => return Ok(Some(submission)),
            Outcome::Failed(again) if again.culprit == failure.culprit => opinions += 1,
            _ => {}
        }
        if opinions == MOST_OPINIONS {
            break;
        }
    }
    Ok(None)
}
