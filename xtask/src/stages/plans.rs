//! The plans that several commands have: stored, generated and enumerated cases.

use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{Plan, Problem};
use gridcheck_generate::{Entry, Enumeration, Generator, Supply};
use gridcheck_report::console;

use super::{Roles, Stages};
use crate::store;

/// A sample has its own answer, so a brute force is not waited for any longer than this.
const SAMPLE_WAIT: Duration = Duration::from_secs(1);

impl Roles<'_> {
    /// A plan for each kind of stored test that the problem has loaded, with the name of its stage.
    pub fn stored(&self) -> Vec<(&'static str, Plan)> {
        let tests = &self.problem.tests;
        let plan = |entries: &[Entry]| Plan::new(Supply::Stored(entries.into()));
        let are_answered = tests.samples.iter().all(|sample| sample.recorded.is_some());
        let samples =
            Plan { reference_wait: are_answered.then_some(SAMPLE_WAIT), ..plan(&tests.samples) };
        let plans =
            [("samples", samples), ("saved", plan(&tests.saved)), ("corpus", plan(&tests.corpus))];
        plans.into_iter().filter(|(_, plan)| plan.supply.items() > 0).collect()
    }

    /// So many cases, or as many as the time allows.
    pub fn generated(
        &self,
        mut generator: Generator,
        cases: Option<u64>,
        time: Option<Duration>,
    ) -> Plan {
        generator.literals = self.literals();
        Plan {
            time,
            ..Plan::generated(self.programs().space, generator, &self.problem.tests.samples, cases)
        }
    }

    /// Every case of at most so many cells. Those that a program may not be given count as skipped.
    pub fn enumerated(&self, cells: usize) -> Result<Plan> {
        Ok(Plan::new(Supply::Enumerated(Enumeration::up_to(self.problem.tolerated(), cells)?)))
    }
}

impl Stages<'_> {
    /// Loads the failures of earlier runs and the corpus into the problem, without the inputs that have
    /// a side longer than `max_side`.
    pub fn load_regressions(
        &mut self,
        problem: &mut Problem,
        max_side: Option<usize>,
    ) -> Result<()> {
        for warning in store::load_regressions(&self.app.signals, problem, self.out())? {
            self.reporter.warn(warning);
        }
        let Some(max_side) = max_side else { return Ok(()) };
        let is_too_large = |entry: &mut Entry| {
            entry
                .cases
                .iter()
                .flat_map(|case| problem.description.sides_of(case))
                .any(|side| side > max_side)
        };
        for (stage, entries) in
            [("saved", &mut problem.tests.saved), ("corpus", &mut problem.tests.corpus)]
        {
            let left_out = entries.extract_if(.., is_too_large).count() as u64;
            if left_out > 0 && !self.is_over() {
                let files = console::count(left_out, "file");
                console::note(&format!(
                    "--max-side leaves out {files} of the stage {stage} {}",
                    problem.name
                ));
            }
        }
        Ok(())
    }

    /// Warns of the slips in a description or a helper that would make a pass empty.
    pub fn warn_of_doubts(&mut self, roles: &Roles) -> Result<()> {
        roles.doubts()?.into_iter().for_each(|doubt| self.reporter.warn(doubt));
        Ok(())
    }
}
