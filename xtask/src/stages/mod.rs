//! What a command that compares does: it runs plans as stages, saves each failure at once, and has
//! it shrunk, explained and reported.

pub mod build;
mod checked;
mod doubts;
mod explain;
mod finding;
mod follow;
mod locating;
mod plans;
mod roles;
mod sanitized;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
pub use finding::{Finding, Saved};
pub use follow::shrink;
use gridcheck_engine::{Failure, Findings, Kind, Plan, Slowest, climb};
use gridcheck_generate::{Generator, Supply};
use gridcheck_report::{Stage, Status, warnings};
pub use locating::{DEFAULT_LOCATE_TIME, require_locatable};
pub use roles::Roles;
pub use sanitized::SanitizedShare;

use crate::Exit;
use crate::app::App;
use crate::options::RunOptions;
use crate::progress::StageProgress;
use crate::reporter::Reporter;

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
    pub app: &'a App,
    options: &'a RunOptions,
    policy: Policy,
    pub reporter: Reporter<'a>,
    /// Failures that are on disk, but not yet shrunk.
    found: Vec<Finding>,
    /// Failures that have been followed up, and go into the report.
    pub findings: Vec<Finding>,
    /// The first wrong answer that the judge excuses.
    excused: Option<Failure>,
    /// The input that has taken the subject longest.
    slowest: Option<Slowest>,
    /// The stem under which `shrink --save` adds its result to the corpus.
    pub corpus_stem: Option<PathBuf>,
}

/// Lets `work` run stages. The reports are written however it ends.
pub fn report_on(
    app: &App,
    options: &RunOptions,
    seed: Option<u64>,
    policy: Policy,
    work: impl FnOnce(&mut Stages) -> Result<()>,
) -> Result<Exit> {
    app.signals.defer();
    let mut stages = Stages {
        app,
        options,
        policy,
        reporter: Reporter::new(app, &options.report, seed),
        found: Vec::new(),
        findings: Vec::new(),
        excused: None,
        slowest: None,
        corpus_stem: None,
    };
    let result = work(&mut stages);
    let report = &mut stages.reporter.report;
    report.failures.extend(stages.findings.into_iter().map(Into::into));
    // An input that has been explained is in the report already, and stays there.
    report.slowest = report.slowest.take().or(stages.slowest.map(Into::into));
    stages.reporter.finish(result)
}

impl Stages<'_> {
    /// Whether a failure has ended the run.
    pub fn is_over(&self) -> bool {
        self.policy == Policy::First && self.has_failed()
    }

    /// The failures of another build come as reports, and not as findings.
    fn has_failed(&self) -> bool {
        !(self.found.is_empty()
            && self.findings.is_empty()
            && self.reporter.report.failures.is_empty())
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
        let samples = Vec::from_iter(
            roles.problem.tests.samples.iter().flat_map(|sample| sample.cases.clone()),
        );
        let plan = Plan { time: Some(time), ..Plan::new(Supply::Stored(Vec::new())) };
        let ran = self.run_stage(roles, "climb", &plan, |listen| {
            climb(&roles.programs(), generator, &samples, time, listen)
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
        if !self.admits(name, &roles.problem.name) {
            return Ok(());
        }
        let _why = tracing::debug_span!("stage", name).entered();
        let mut stage = Stage::new(name, &roles.problem.name, Status::Passed);
        let mut progress = StageProgress::new(stage.label(), plan);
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
                self.add(roles, Finding::new(&roles.problem.name, name, failure));
            }
            timeouts < MAX_TIMEOUTS
        });
        drop(progress);
        let result = result.and(self.app.session.check_cancelled());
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
        self.slowest = Slowest::of(self.slowest.take(), slowest);
        warnings.into_iter().for_each(|warning| self.reporter.warn(warning));
        result
    }

    /// Saves a new failure at once, so that nothing that happens later can lose it.
    fn add(&mut self, roles: &Roles, mut finding: Finding) {
        let is_known =
            self.found.iter().any(|known| known.failure.is_same_symptom(&finding.failure));
        if !self.is_over() && (self.policy == Policy::Every || !is_known) {
            self.save(roles, &mut finding, "found");
            self.found.push(finding);
        }
    }
}
