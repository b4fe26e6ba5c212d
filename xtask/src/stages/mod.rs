//! The shared core of the commands that compare programs. [`Stages`] runs plans as named stages,
//! saves each failure at once, and then has it shrunk, explained and reported.
//!
//! A *plan* is a set of cases to run, and a *stage* is a plan under its name in the report. The
//! *subject* is the solution under test, and [`Roles`] holds it with the programs that judge it. An
//! *open question* is a doubt about which inputs are valid or which outputs are right, such as a
//! part of the statement that the problem's description does not capture. A failure is
//! *inconclusive* if an open question could make a right program fail in that way.

pub mod build;
mod check;
mod checked_build;
mod explain;
mod finding;
mod follow_up;
pub mod interactive;
mod locating;
mod plans;
mod preflight;
mod roles;
mod sanitize;
mod second_opinion;
mod stage;
mod subject;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
pub use finding::{Finding, Saved};
pub use follow_up::shrink;
use gridcheck_description::QuestionKind;
use gridcheck_engine::{Culprit, FailingInput, Failure, Plan, Problem, Slowest, climb};
use gridcheck_generate::{CaseSource, Generator};
pub use locating::{DEFAULT_LOCATE_TIME, LineSearch, require_locatable};
pub use roles::Roles;

use crate::Exit;
use crate::app::App;
use crate::options::{self, RunOptions};
use crate::reporter::{EARLIER_STAGE_FAILED, Reporter};
use crate::store;

/// Which failures a run reports.
#[derive(Clone, Copy, PartialEq)]
pub enum Policy {
    /// Stop at the first failure, and shrink it.
    First,
    /// Report one failure for each symptom, and shrink it. Failures have the same symptom if they
    /// look like the same bug.
    Distinct,
    /// Report every failure, without shrinking.
    Unshrunk,
    /// Report the failure of every stored input, without shrinking. The inputs are on disk already,
    /// so none is saved.
    Replay {
        /// Whether the files hold libFuzzer's bytes.
        as_bytes: bool,
    },
}

impl Policy {
    /// Whether failures are shrunk, and so reported once for each symptom.
    fn shrinks(self) -> bool {
        matches!(self, Self::First | Self::Distinct)
    }
}

/// A run in progress: its options, its report, and the failures found so far.
pub struct Stages<'a> {
    pub app: &'a App,
    options: &'a RunOptions,
    policy: Policy,
    pub reporter: Reporter<'a>,
    /// Failures that are on disk, but not yet shrunk.
    pending: Vec<Finding>,
    /// Failures that have been through [`Self::follow_up`], and go into the report.
    pub findings: Vec<Finding>,
    /// How many of the `findings` were made before the last call of [`Self::start_search`]. Those
    /// findings do not stop the current search.
    earlier_findings: usize,
    /// The first wrong answer that the problem's online judge is known to accept. Such an answer
    /// only gets a warning.
    excused: Option<Failure>,
    /// The input that has taken the subject longest.
    slowest: Option<Slowest>,
    /// The path, without its extension, at which `shrink --save` adds its result to the corpus.
    pub corpus_stem: Option<PathBuf>,
    /// Whether the faulty source line of each failure is searched for.
    pub line_search: LineSearch,
}

/// Calls `work` to run stages, and then writes the reports, even if `work` returns an error.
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
        pending: Vec::new(),
        findings: Vec::new(),
        earlier_findings: 0,
        excused: None,
        slowest: None,
        corpus_stem: None,
        line_search: LineSearch::None,
    };
    stages.reporter.prints_only_first_failure = matches!(policy, Policy::Replay { .. });
    let result = work(&mut stages);
    for finding in &stages.findings {
        stages.reporter.add_failure(finding.report(), finding.is_shown);
    }
    let report = &mut stages.reporter.report;
    // If `explain_slowness` has put an input into the report, that one is kept.
    report.slowest = report.slowest.take().or(stages.slowest.map(Into::into));
    stages.reporter.finish(result)
}

impl Stages<'_> {
    /// Whether a failure has ended the run.
    pub fn should_stop(&self) -> bool {
        self.policy == Policy::First && self.has_failed()
    }

    /// Whether the current search has found a failure that is not inconclusive. The failures of
    /// [`Self::run_checked_build`] count too, and they are found only in the report.
    fn has_failed(&self) -> bool {
        let is_conclusive = |finding: &Finding| !finding.is_inconclusive;
        self.pending.iter().chain(&self.findings[self.earlier_findings..]).any(is_conclusive)
            || !self.reporter.report.failures.is_empty()
    }

    /// Whether a failure has been found on an input that may be invalid, because a sentence of the
    /// statement was not understood or a validator cannot run. [`Policy::First`] reports only one
    /// inconclusive failure, so further generated inputs would add nothing to the report.
    fn has_failed_on_possibly_invalid_input(&self, roles: &Roles) -> bool {
        self.policy == Policy::First
            && roles.problem.may_generate_invalid_inputs()
            && self.pending.iter().any(|finding| finding.is_inconclusive)
    }

    /// Starts a new search, which the failures found so far do not stop. The check of a package
    /// runs several searches.
    pub fn start_search(&mut self) {
        self.earlier_findings = self.findings.len();
    }

    /// The findings of the current search.
    pub fn new_findings(&mut self) -> &mut [Finding] {
        &mut self.findings[self.earlier_findings..]
    }

    /// Whether a stage should still run. If a failure has ended the run, the stage is recorded as
    /// skipped.
    pub fn should_run(&mut self, name: &str, puzzle: &str) -> bool {
        if self.should_stop() {
            self.reporter.skip(name, puzzle, EARLIER_STAGE_FAILED);
        }
        !self.should_stop()
    }

    /// The folder for failures, as `--out` names it.
    pub fn out(&self) -> &Path {
        &self.options.out
    }

    /// The output folder for a problem. If `--out` would put files inside a package, a folder
    /// beside the package is used.
    pub fn out_for(&self, problem: &Problem) -> PathBuf {
        match &problem.path {
            Some(package) if store::is_within(&self.out().join(&problem.name), package) => {
                package.join("..").join(options::DEFAULT_OUT)
            }
            _ => self.out().into(),
        }
    }

    /// Runs each plan as a stage with the given name, and then shrinks and explains the failures.
    pub fn run(
        &mut self,
        roles: &Roles,
        plans: impl IntoIterator<Item = (&'static str, Plan)>,
    ) -> Result<()> {
        let result = self.run_plans(roles, plans);
        self.conclude(roles, result)
    }

    fn run_plans(
        &mut self,
        roles: &Roles,
        plans: impl IntoIterator<Item = (&'static str, Plan)>,
    ) -> Result<()> {
        plans.into_iter().try_for_each(|(name, plan)| {
            let plan = self.apply_policy(roles, plan);
            self.run_stage(roles, name, &plan, |listen| roles.programs().run(&plan, listen))
        })
    }

    /// Makes a plan go on after a failure, unless the run should stop at its first one.
    fn apply_policy(&self, roles: &Roles, plan: Plan) -> Plan {
        // While a checker is missing, a different answer may be right, and must not hide a later crash.
        let lacks_checker = roles.problem.has_open_question(QuestionKind::NeedsChecker);
        Plan {
            keep_going: plan.keep_going || self.policy != Policy::First || lacks_checker,
            ..plan
        }
    }

    /// Searches for the slowest input by hill climbing for `time`, and saves that input.
    pub fn climb(&mut self, roles: &Roles, generator: &Generator, time: Duration) -> Result<()> {
        let samples = Vec::from_iter(
            roles.problem.tests.samples.iter().flat_map(|sample| sample.cases.clone()),
        );
        let plan = Plan { time: Some(time), ..Plan::new(CaseSource::Stored(Vec::new())) };
        let result = self.run_stage(roles, "climb", &plan, |listen| {
            climb(&roles.programs(), generator, &samples, time, listen)
        });
        let result = result.and_then(|()| self.save_slowest(roles));
        self.conclude(roles, result)
    }

    /// Shrinks and explains the failures of stages that ended with `result`. Also warns of each
    /// program that had to fall back to a slower way of starting.
    fn conclude(&mut self, roles: &Roles, result: Result<()>) -> Result<()> {
        let follow_up_result = self.follow_up(roles);
        roles.take_notices().for_each(|notice| self.reporter.warn(notice));
        result.and(follow_up_result)
    }

    /// Saves a failure at once, so that nothing that happens later can lose it. If the policy
    /// shrinks failures, a failure that repeats a pending one is dropped.
    fn add(&mut self, roles: &Roles, mut finding: Finding) {
        if finding.is_of_unfinished_interactor() {
            return self.add_unfinished_interactor(finding);
        }
        finding.is_inconclusive = roles.problem.is_inconclusive(&finding.failure);
        // A skipped validator casts no doubt on a pass, so it becomes a question only with a failure.
        if let Some(validator) =
            roles.problem.skipped_validator().filter(|_| finding.is_inconclusive)
        {
            let has_passed_validation = roles.programs().validator.is_some()
                && !matches!(finding.failure.culprit, Culprit::Validator | Culprit::Generator);
            self.reporter.add_question(format!(
                "whether the failing input is valid, since the validator {validator} could not check it. \
                 {}To settle this, make the skipped validator run, or give a --validator in its place",
                if has_passed_validation { "The other validators accept it. " } else { "" }
            ));
        }
        let is_known = self.pending.iter().any(|known| {
            let are_both_inconclusive = known.is_inconclusive && finding.is_inconclusive;
            (known.is_inconclusive == finding.is_inconclusive
                && known.failure.is_same_symptom(&finding.failure))
                || (are_both_inconclusive && self.policy == Policy::First)
        });
        if !self.should_stop() && (!self.policy.shrinks() || !is_known) {
            self.save(roles, &mut finding, "found");
            self.pending.push(finding);
        }
    }

    /// Reports once that the interactor is still a template. It fails on every input, so the input
    /// is not shown, shrunk or saved.
    fn add_unfinished_interactor(&mut self, mut finding: Finding) {
        if !self.findings.iter().any(Finding::is_of_unfinished_interactor) {
            finding.failure.input = FailingInput::default();
            finding.failure.origin.clear();
            finding.failure.transcript = None;
            finding.failure.actual = "the interactor is not filled in yet".into();
            self.findings.push(finding);
        }
    }
}
