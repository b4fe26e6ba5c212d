//! Offers an edit as a repair, once the edited source has survived a check of its own.

use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{Culprit, Deadline, Failure, Kind, Plan, Programs};
use gridcheck_exec::Activity;
use gridcheck_generate::{Entry, Generator, Supply};

use super::edits::{Slip, SourceEdit};
use super::examples::Example;
use super::search::EditSearch;
use super::source::ParsedSource;
use crate::subject::Subject;

/// The time for new cases, and the least time and cases that count as a check.
const TIME: Duration = Duration::from_secs(6);
const LEAST_TIME: Duration = Duration::from_secs(1);
const LEAST_CASES: u64 = 100;

/// The time for the worst-case inputs.
const TIME_FOR_WORST_CASES: Duration = Duration::from_secs(2);

/// What a repair must survive.
pub(super) struct RepairCheck<'a> {
    pub subject: Subject<'a>,
    pub source: &'a ParsedSource,
    /// The input of the failure.
    pub first: Entry,
    /// About what a build takes, which cannot be cut short.
    pub build_time: Duration,
    pub activity: &'a Activity<'a>,
}

enum Checked {
    Survived,
    Failed(Box<Failure>),
    Undecided,
}

impl RepairCheck<'_> {
    /// The edit that survives. An input on which one fails is evidence against others too, so the search learns it.
    pub fn find(&self, search: &mut EditSearch, deadline: Deadline) -> Result<Option<usize>> {
        let is_fit = |edit: &SourceEdit| {
            edit.slip != Slip::Probe && !self.source.text[edit.range.clone()].contains('\n')
        };
        let mut tried = Vec::new();
        while deadline.left() > self.build_time + 2 * LEAST_TIME {
            let perfect =
                search.effects().into_iter().filter(|it| it.1.is_perfect()).map(|it| it.0);
            let new = perfect.filter(|at| !tried.contains(at) && is_fit(search.edit(*at)));
            // Of `n` and `n * 1` for `n + 1`, a person would write the first.
            let is_cut =
                |edit: &SourceEdit| edit.slip == Slip::Term && edit.new.len() < edit.range.len();
            let Some(at) = new.min_by_key(|&at| (!is_cut(search.edit(at)), search.edit(at).slip))
            else {
                break;
            };
            tried.push(at);
            self.activity.step("checking a repair");
            match self.check(&search.edit(at).applied(self.source), deadline)? {
                Checked::Survived => return Ok(Some(at)),
                Checked::Failed(failure) => {
                    let learning = deadline.within(deadline.left() / 4);
                    // An input that is too slow to learn from has still ruled this edit out.
                    if let Ok(example) =
                        Example::of_failure(&self.subject.programs, &failure, learning.left() / 2)
                    {
                        search.learn(example, learning)?;
                    }
                }
                Checked::Undecided => break,
            }
        }
        Ok(None)
    }

    /// Builds the text as the subject was built, and runs it on the failure, the stored inputs, the
    /// worst-case inputs and new cases.
    fn check(&self, text: &str, deadline: Deadline) -> Result<Checked> {
        let Subject { session, source, tests, literals, .. } = self.subject;
        let Ok(edited) = source.with_text(text.into()).build(session) else {
            return Ok(Checked::Undecided);
        };
        let programs = Programs { subject: Some(&edited), ..self.subject.programs };
        let mut generator =
            Generator::new(programs.space, xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
        generator.literals = literals.clone();
        let stored = |entries| Plan::new(Supply::Stored(entries));
        let plans = [
            (stored(vec![self.first.clone()]), self.first.cases.len() as u64),
            (stored(tests.all().cloned().collect()), 0),
            (Plan::limits(&programs, generator.clone(), None), 0),
            (Plan::generated(programs.space, generator, &tests.samples, None), LEAST_CASES),
        ];
        for (plan, least_cases) in plans {
            // The last case must end within the budget too.
            let (time, mut compared, mut failures) =
                ((deadline.left() / 2).min(TIME), 0, Vec::new());
            if time < LEAST_TIME {
                return Ok(Checked::Undecided);
            }
            let is_worst = matches!(plan.supply, Supply::Worst(_));
            let time = if is_worst { time.min(TIME_FOR_WORST_CASES) } else { time };
            let mut plan = Plan {
                time: Some(time),
                reference_wait: Some(time / 4),
                keep_going: is_worst,
                ..plan
            };
            plan.request.limit = Some(programs.time_limit().min(time));
            let has_whole_limit = time >= programs.time_limit();
            programs.run(&plan, |findings| {
                compared += findings.ledger.compared_cases;
                failures.extend(findings.failures);
                true
            })?;
            // A large input may rightly need more than the little time that it got.
            failures
                .retain(|failure| has_whole_limit || !is_worst || failure.kind != Kind::Timeout);
            match failures.into_iter().next() {
                Some(failure) if failure.culprit == Culprit::Subject => {
                    return Ok(Checked::Failed(failure.into()));
                }
                None if compared >= least_cases => {}
                _ => return Ok(Checked::Undecided),
            }
        }
        Ok(Checked::Survived)
    }
}
