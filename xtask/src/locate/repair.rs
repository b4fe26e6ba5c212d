//! Offers an edit as a repair, once the edited source has survived a check of its own.

use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::generate::{Entry, Generator, Supply};
use gridcheck_fuzz::run::{Culprit, Deadline, Failure, Plan, Programs};

use super::edits::{Edit, Slip};
use super::examples::Example;
use super::search::Search;
use super::source::Source;
use crate::options::SubjectOptions;
use crate::program::janitor;
use crate::stages::{self, Roles};

/// The time of a check, and the least time and cases that count as one.
const TIME: Duration = Duration::from_secs(6);
const LEAST_TIME: Duration = Duration::from_secs(1);
const LEAST_CASES: u64 = 100;

enum Checked {
    Survived,
    Failed(Box<Failure>),
    Undecided,
}

/// The edit that survives. An input on which one fails is evidence against others too, so the search learns it.
pub(super) fn find(
    roles: &Roles,
    samples: &[Entry],
    source: &Source,
    search: &mut Search,
    deadline: Deadline,
) -> Result<Option<usize>> {
    let mut tried = Vec::new();
    loop {
        let is_fit = |edit: &Edit| {
            edit.slip != Slip::Probe && !source.text[edit.range.clone()].contains('\n')
        };
        let perfect = search.effects().into_iter().filter(|it| it.1.is_perfect()).map(|it| it.0);
        let likeliest = perfect
            .filter(|at| !tried.contains(at) && is_fit(search.edit(*at)))
            .min_by_key(|&at| search.edit(at).slip);
        let Some(at) = likeliest.filter(|_| deadline.left() > 2 * LEAST_TIME) else {
            return Ok(None);
        };
        tried.push(at);
        match check(roles, samples, source, &search.edit(at).applied(source), search, deadline)? {
            Checked::Survived => return Ok(Some(at)),
            Checked::Failed(failure) => {
                let learning = deadline.within(deadline.left() / 4);
                search.learn(
                    Example::of_failure(&roles.programs(), &failure, learning.left() / 2)?,
                    learning,
                )?
            }
            Checked::Undecided => return Ok(None),
        }
    }
}

/// Builds the text as the subject was built, and runs it on the known failing inputs, the samples and new cases.
fn check(
    roles: &Roles,
    samples: &[Entry],
    source: &Source,
    text: &str,
    search: &Search,
    deadline: Deadline,
) -> Result<Checked> {
    let path = janitor::new_folder()?.join(source.path.file_name().unwrap_or_default());
    std::fs::write(&path, text)?;
    let options = SubjectOptions { source: Some(path), ..roles.options.clone() };
    let Ok(Some(subject)) = stages::subject(roles.puzzle, &options) else {
        return Ok(Checked::Undecided);
    };
    let programs = Programs { subject: Some(&subject), ..roles.programs() };
    let failing = search.witnesses.iter().map(|it| &it.example).filter(|it| it.fails);
    let failing = failing.map(|it| Entry { cases: it.cases.clone(), ..Entry::default() });
    let stored = Plan::new(Supply::Stored(failing.chain(samples.iter().cloned()).collect()));
    let generator = Generator::new(programs.space, xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
    let mut compared = 0;
    for plan in [stored, roles.generated(generator, samples, None, None)] {
        // The last case of a check must end within the budget too.
        let time = (deadline.left() / 2).min(TIME);
        if time < LEAST_TIME {
            return Ok(Checked::Undecided);
        }
        let mut plan =
            Plan { time: Some(time), reference_wait: Some(time / 2), confirms: false, ..plan };
        plan.request.limit = Some(programs.time_limit().min(time));
        let mut failures = Vec::new();
        programs.run(&plan, |findings| {
            compared += findings.ledger.compared_cases;
            failures.extend(findings.failures);
            true
        })?;
        match failures.into_iter().next() {
            Some(failure) if failure.culprit == Culprit::Subject => {
                return Ok(Checked::Failed(failure.into()));
            }
            Some(_) => return Ok(Checked::Undecided),
            None => {}
        }
    }
    Ok(if compared >= LEAST_CASES { Checked::Survived } else { Checked::Undecided })
}
