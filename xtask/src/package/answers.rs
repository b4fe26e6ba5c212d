//! Finds out whether the output of one of a package's solutions can serve as the answer file of a
//! new input.
//!
//! A package's own answer files may hold more than any solution prints, such as the optimum, and
//! its checker or interactor may need that.

use anyhow::Result;
use gridcheck_engine::{Problem, Programs, Solution, TrialOptions};

use crate::app::App;
use crate::options::SubjectOptions;
use crate::stages::Roles;

/// How many samples are run without their answer files. A need for the answer file mostly shows on the first sample,
/// and each further one costs fresh runs before the search can start.
const TRIAL_SAMPLES: usize = 5;

/// Says why new inputs cannot be judged, if the `accepted` solution fails on samples whose answer
/// files are withheld. Returns `None` if they can be judged.
pub fn why_unjudgeable(
    app: &App,
    problem: &Problem,
    accepted: &Solution,
) -> Result<Option<String>> {
    if !problem.has_judging_program() {
        return Ok(None);
    }
    let mut trial_problem = problem.clone();
    trial_problem.submissions = vec![accepted.clone()];
    let roles = Roles::new(app, &trial_problem, &SubjectOptions::default())?;
    let programs = roles.programs();
    // With no reference solution, the accepted solution writes its own answer file. With a Kattis
    // interactor it does not, since that dialogue leaves no output to use.
    let answer_writer = programs.subject.filter(|_| !problem.has_kattis_interactor());
    let programs = Programs { reference: programs.reference.or(answer_writer), ..programs };
    for sample in problem.tests.samples.iter().take(TRIAL_SAMPLES) {
        if programs.trial(&sample.cases, TrialOptions::FRESH)?.failure().is_some() {
            return Ok(Some(format!(
                "new inputs cannot be judged, since {} fails on {} when its own output is the answer file. \
                 If answer files have a format of their own, name a program that writes them with --reference. \
                 If you gave a --checker, note that it is called as the package's own is, or else as --kattis says",
                accepted.name, sample.name
            )));
        }
    }
    Ok(None)
}
