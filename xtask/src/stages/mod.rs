//! What a command that compares does: it runs plans as stages, saves each failure at once, and has
//! it shrunk, explained and reported.

mod checked;
mod doubts;
mod explain;
mod follow;
mod plans;
mod progress;
mod roles;
mod sanitized;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
pub use follow::shrink;
use gridcheck_fuzz::run::{Failure, Findings, Kind, Plan, Slowest};
use gridcheck_fuzz::slowest;
use gridcheck_generate::{Generator, Supply};
use progress::Progress;
pub use progress::Spinner;
pub use roles::{Roles, samples_folder, subject};
pub use sanitized::SanitizedShare;

use crate::options::{self, RunOptions};
use crate::report::{Reporter, Stage, Status, warnings};
use crate::{Exit, interrupt};

/// Which failures a run reports.
#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// The first, shrunk.
    First,
    /// One of each symptom, shrunk.
    Distinct,
    /// Those of every stored input, as they are.
    Every,
}

/// Each time-out costs the whole limit, so even [`Policy::Every`] gives up after this many.
const MAX_TIMEOUTS: usize = 3;

pub struct Stages<'a> {
    options: &'a RunOptions,
    policy: Policy,
    pub reporter: Reporter<'a>,
    /// Failures that are on disk, but not yet shrunk.
    found: Vec<Failure>,
    /// The first wrong answer that the judge excuses.
    excused: Option<Failure>,
    /// The stem under which `shrink --save` adds its result to the corpus.
    pub corpus_stem: Option<PathBuf>,
}

/// Lets `work` run stages. The reports are written however it ends.
pub fn report_on(
    options: &RunOptions,
    seed: Option<u64>,
    policy: Policy,
    work: impl FnOnce(&mut Stages) -> Result<()>,
) -> Result<Exit> {
    options::use_threads(options.jobs)?;
    interrupt::defer();
    let reporter = Reporter::new(&options.report, seed);
    let mut stages =
        Stages { options, policy, reporter, found: Vec::new(), excused: None, corpus_stem: None };
    let result = work(&mut stages);
    stages.reporter.finish(result)
}

impl Stages<'_> {
    /// Whether a failure has ended the run.
    pub fn is_over(&self) -> bool {
        self.policy == Policy::First
            && !(self.found.is_empty() && self.reporter.report.failures.is_empty())
    }

    /// Whether a stage is still worth running. If not, it is named as skipped.
    pub fn admits(&mut self, name: &str, puzzle: &str) -> bool {
        if self.is_over() {
            self.reporter.skip(name, puzzle, "an earlier stage failed");
        }
        !self.is_over()
    }

    pub fn out(&self) -> &Path {
        &self.options.out
    }

    /// Runs the plans as stages of these names, and then follows up what they found.
    pub fn run(
        &mut self,
        roles: &Roles,
        plans: impl IntoIterator<Item = (&'static str, Plan)>,
    ) -> Result<()> {
        let ran = plans.into_iter().try_for_each(|(name, plan)| {
            let plan = Plan { keep_going: self.policy != Policy::First, ..plan };
            self.run_stage(roles, name, &plan, |listen| roles.programs().run(&plan, listen))
        });
        self.conclude(roles, ran)
    }

    /// Climbs towards the slowest input for so long, and saves that.
    pub fn climb(&mut self, roles: &Roles, generator: &Generator, time: Duration) -> Result<()> {
        let samples = Vec::from_iter(roles.samples()?.into_iter().flat_map(|sample| sample.cases));
        let plan = Plan { time: Some(time), ..Plan::new(Supply::Stored(Vec::new())) };
        let ran = self.run_stage(roles, "climb", &plan, |listen| {
            slowest::climb(&roles.programs(), generator, &samples, time, listen)
        });
        let ran = ran.and_then(|()| self.save_slowest(roles));
        self.conclude(roles, ran)
    }

    fn conclude(&mut self, roles: &Roles, ran: Result<()>) -> Result<()> {
        let followed = self.follow_up(roles);
        roles.take_notices().for_each(|notice| self.reporter.warn(notice));
        ran.and(followed)
    }

    fn run_stage(
        &mut self,
        roles: &Roles,
        name: &str,
        plan: &Plan,
        run: impl FnOnce(&mut (dyn FnMut(Findings) -> bool + Send)) -> Result<()>,
    ) -> Result<()> {
        if !self.admits(name, &roles.puzzle.name) {
            return Ok(());
        }
        let _why = tracing::debug_span!("stage", name).entered();
        let mut stage = Stage::new(name, &roles.puzzle.name, Status::Passed);
        let mut progress = Progress::new(stage.label(), plan);
        let (started, mut timeouts, mut warnings, mut slowest) =
            (Instant::now(), 0, Vec::new(), None);
        let result = run(&mut |findings| {
            progress.advance(&findings);
            stage.ledger.absorb(&findings.ledger);
            slowest = Slowest::of(slowest.take(), findings.slowest);
            warnings
                .extend(findings.warnings.into_iter().take(5usize.saturating_sub(warnings.len())));
            self.excused = self.excused.take().or(findings.excused);
            for failure in findings.failures {
                timeouts +=
                    usize::from(self.policy == Policy::Every && failure.kind == Kind::Timeout);
                self.add(
                    roles,
                    Failure { puzzle: roles.puzzle.name.clone(), stage: name.into(), ..failure },
                );
            }
            timeouts < MAX_TIMEOUTS
        });
        drop(progress);
        let result = result.and(interrupt::check());
        stage.seconds = started.elapsed().as_secs_f64();
        if timeouts >= MAX_TIMEOUTS {
            warnings.push(format!(
                "{name} gave up after {timeouts} time-outs, and any later cases did not run"
            ));
        }
        if stage.ledger.failed_cases > 0 || result.is_err() {
            stage.status =
                if stage.ledger.failed_cases > 0 { Status::Failed } else { Status::Stopped };
        } else {
            stage.coverage = warnings::coverage(&roles.programs(), plan, &stage.ledger);
            warnings.extend(warnings::of_pass(
                &roles.programs(),
                plan,
                &stage.ledger,
                slowest.as_ref(),
            ));
        }
        self.reporter.add_stage(stage);
        self.reporter.add_slowest(slowest);
        warnings.into_iter().for_each(|warning| self.reporter.warn(warning));
        result
    }

    /// Saves a new failure at once, so that nothing that happens later can lose it.
    fn add(&mut self, roles: &Roles, mut failure: Failure) {
        let is_known = self.found.iter().any(|known| known.is_same_symptom(&failure));
        if !self.is_over() && (self.policy == Policy::Every || !is_known) {
            self.save(roles, &mut failure, "found");
            self.found.push(failure);
        }
    }
}
