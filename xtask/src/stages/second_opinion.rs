//! Asks a package's other accepted submissions about a failure.
//!
//! A solution that is checked against a package is compared with one accepted submission, the
//! *reference*. That submission has passed only the package's tests, so on a new input it may be the
//! one that is wrong. A *dissenter* is another accepted submission that makes the failure go away
//! when it is used as the reference.

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_engine::{Culprit, Failure, HelperRole, Kind, Outcome, Solution, TrialOptions};

use super::{Finding, Roles, Stages};
use crate::advice;

/// The most submissions that are asked. Each must be built first, which delays the report, and
/// three accepted submissions seldom make the same mistake.
const MOST_OPINIONS: usize = 2;

impl Stages<'_> {
    /// Makes a finding inconclusive if the accepted submissions cast doubt on it.
    pub(super) fn ask_for_second_opinion(
        &mut self,
        roles: &Roles,
        finding: &mut Finding,
    ) -> Result<()> {
        let failure = &finding.failure;
        // A flaky program may pass the next run whatever the reference is.
        if !roles.problem.is_reference_accepted() || failure.flaky {
            return Ok(());
        }
        let Ok(input) = roles.problem.read(&failure.input.text) else { return Ok(()) };
        let _activity = roles.app.session.activity("asking the other accepted submissions");
        let question = if crashes_accepted_submissions(roles, failure, &input)? {
            format!(
                "whether the failing input is valid. An accepted submission crashes on it, and so does another solution, so the description probably lacks a rule. {}",
                advice::for_missing_rule(roles.problem)
            )
        } else if let Some(dissenter) = find_dissenter(roles, failure, &input)? {
            finding.dissenter = Some(dissenter.clone());
            format!(
                "which accepted submission is right, since {} disagrees with the reference on the failing input. Name the right one with --reference",
                dissenter.name
            )
        } else {
            return self.app.session.check_cancelled();
        };
        finding.is_inconclusive = true;
        self.reporter.add_question(question);
        Ok(())
    }
}

impl<'a> Roles<'a> {
    /// Each other accepted submission that builds here, with the roles in which it is the reference.
    /// A submission is built only when the iterator reaches it.
    fn with_each_other_accepted(&self) -> impl Iterator<Item = (&'a Solution, Self)> {
        self.other_accepted()
            .filter_map(|other| Some((other, self.with_submission_as_reference(other).ok()?)))
    }

    fn outcome_in_fresh_processes(&self, input: &[Case]) -> Result<Outcome> {
        Ok(self.programs().trial(input, TrialOptions::FRESH)?.outcome)
    }
}

/// Whether a new input that no validator has checked crashes the reference, and also the solution or
/// another accepted submission.
fn crashes_accepted_submissions(roles: &Roles, failure: &Failure, input: &[Case]) -> Result<bool> {
    let problem = roles.problem;
    let is_known_to_be_valid = problem.helpers.contains_key(&HelperRole::Validator)
        || problem.is_official_test(&failure.origin);
    if is_known_to_be_valid || failure.kind != Kind::Crash {
        return Ok(false);
    }
    let reference_crashes = |roles: &Roles| {
        let trial = roles.programs().without_subject().trial(input, TrialOptions::FRESH)?;
        let is_crash_of_reference = |failure: &Failure| {
            failure.kind == Kind::Crash && failure.culprit == Culprit::Reference
        };
        anyhow::Ok(trial.failure().is_some_and(is_crash_of_reference))
    };
    if !reference_crashes(roles)? {
        return Ok(false);
    }
    if failure.culprit == Culprit::Subject {
        return Ok(true);
    }
    for (_, other_roles) in roles.with_each_other_accepted().take(MOST_OPINIONS) {
        if reference_crashes(&other_roles)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Returns the first dissenter on the failure's input, if there is one.
fn find_dissenter<'a>(
    roles: &Roles<'a>,
    failure: &Failure,
    input: &[Case],
) -> Result<Option<&'a Solution>> {
    // A checker is blamed if it rejects the reference's answer, or finds the solution's better.
    let blames_jury = matches!(failure.culprit, Culprit::Reference | Culprit::Checker);
    if !blames_jury && !roles.problem.rests_on_accepted_submission(failure) {
        return Ok(None);
    }
    // If the solution agrees with the reference, only the stored answer is against them, and another
    // submission that agrees with both is no dissenter.
    if failure.contradicts_record && roles.outcome_in_fresh_processes(input)? == Outcome::Compared {
        return Ok(None);
    }
    let mut opinions = 0;
    for (submission, other_roles) in roles.with_each_other_accepted() {
        match other_roles.outcome_in_fresh_processes(input)? {
            Outcome::Compared => return Ok(Some(submission)),
            Outcome::Failed(again) if again.culprit == failure.culprit => opinions += 1,
            // With this reference, the solution is blamed in place of the reference or the checker.
            Outcome::Failed(again) if again.culprit == Culprit::Subject => {
                return Ok(Some(submission));
            }
            // This submission gives no answer to the input, and so has no opinion.
            _ => {}
        }
        if opinions == MOST_OPINIONS {
            break;
        }
    }
    Ok(None)
}
