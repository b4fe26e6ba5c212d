//! Builds the plans that several commands share: stored, generated and enumerated cases.
//!
//! A *plan* is a set of cases to run. The *reference* is the solution that is taken to be right,
//! and is often a slow brute force. A problem's stored tests are its samples, the failures that
//! earlier runs saved, its *corpus* of regression tests and, for a package, the package's tests.

use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{AssumedReach, Plan, Problem};
use gridcheck_generate::{CaseSource, Entry, Enumeration, Generator};
use gridcheck_report::{OTHER_TESTS_STAGE, SMALL_TESTS_STAGE, console};

use super::{Roles, Stages};
use crate::{advice, store};

/// The longest wait for the reference on a sample. A sample has its own answer, so a slow brute
/// force is not needed.
const SAMPLE_WAIT: Duration = Duration::from_secs(1);

impl Roles<'_> {
    /// A plan for each kind of stored test that the problem has loaded, with the name of its stage.
    /// Tests with a side longer than `max_side` are left out, unless they are samples.
    pub fn stored(&self, max_side: Option<usize>) -> Vec<(&'static str, Plan)> {
        let tests = &self.problem.tests;
        let are_answered = tests.samples.iter().all(|sample| sample.recorded.is_some());
        let samples = Plan {
            reference_wait: are_answered.then_some(SAMPLE_WAIT),
            assumed_reach: AssumedReach::Everything,
            // While a part of the statement is not understood or a checker is missing, a failure on
            // one sample may prove nothing. The run goes on, so that such a failure cannot hide a
            // crash on a later sample.
            keep_going: self.problem.unanswered_questions().next().is_some(),
            ..Plan::new(CaseSource::Stored(tests.samples.clone()))
        };
        let samples_stage =
            if self.problem.package.is_some() { SMALL_TESTS_STAGE } else { "samples" };
        let mut plans = vec![(samples_stage, samples)];
        for (stage, entries) in
            [("saved", &tests.saved), ("corpus", &tests.corpus), (OTHER_TESTS_STAGE, &tests.larger)]
        {
            let fits = |entry: &&Entry| {
                let mut sides =
                    entry.cases.iter().flat_map(|case| self.problem.description.sides_of(case));
                sides.all(|side| max_side.is_none_or(|max_side| side <= max_side))
            };
            let kept = Vec::from_iter(entries.iter().filter(fits).cloned());
            if kept.len() < entries.len() {
                let files = console::count((entries.len() - kept.len()) as u64, "file");
                console::note(&format!(
                    "--max-side skips {files} among the stored tests of {}",
                    self.problem.name
                ));
            }
            // These inputs may be too large for a brute force. With `AssumedReach::Nothing`, its
            // crash on such an input is only a warning, so one saved file cannot block every later
            // run.
            plans.push((
                stage,
                Plan {
                    assumed_reach: AssumedReach::Nothing,
                    // A large saved input usually comes from the Limits stage, which runs inputs at
                    // the problem's limits. That stage waited no longer than this for the reference
                    // either.
                    reference_wait: (stage == "saved").then_some(Plan::WORST_CASE_WAIT),
                    ..Plan::new(CaseSource::Stored(kept))
                },
            ));
        }
        plans.retain(|(_, plan)| plan.source.items() > 0);
        plans
    }

    /// The name of the stage of `check` that runs worst-case inputs, which are inputs at the
    /// problem's limits. A built-in puzzle needs no such stage, since its largest grids are among
    /// its usual cases.
    pub fn limits_stage(&self) -> Option<&'static str> {
        (!self.problem.is_built_in()).then_some("limits")
    }

    /// A plan of generated cases, which ends after `cases` cases or after `time`, whichever comes
    /// first.
    pub fn generated(
        &self,
        mut generator: Generator,
        cases: Option<u64>,
        time: Option<Duration>,
    ) -> Plan {
        generator.literals = self.literals();
        generator.weaknesses = self.weaknesses();
        Plan {
            time,
            ..Plan::generated(self.programs().space, generator, &self.problem.tests.samples, cases)
        }
    }

    /// A plan of every case with at most `cells` cells, which are grid cells, list items, letters
    /// and repeated values. Cases outside the limits that a program accepts count as skipped.
    pub fn enumerated(&self, cells: usize) -> Result<Plan> {
        Ok(Plan::new(CaseSource::Enumerated(Enumeration::up_to(
            self.problem.readable_space(),
            cells,
        )?)))
    }
}

impl Stages<'_> {
    /// Loads the failures of earlier runs and the corpus into the problem.
    pub fn load_regressions(&mut self, problem: &mut Problem) -> Result<()> {
        let out = self.out_for(problem);
        for warning in store::load_regressions(&self.app.signals, problem, &out)? {
            self.reporter.warn(warning);
        }
        Ok(())
    }

    /// Reports the parts of the statement that the description does not capture. Also warns of
    /// mistakes in the description, the generator or the checker that would make a pass
    /// meaningless.
    pub fn run_preflight_checks(&mut self, roles: &Roles) -> Result<()> {
        self.reporter.add_questions(roles.problem);
        let warnings = roles
            .preflight_warnings()?
            .into_iter()
            .chain(advice::for_unused_checker(roles.problem));
        warnings.for_each(|warning| self.reporter.warn(warning));
        Ok(())
    }
}
