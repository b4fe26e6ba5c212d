//! Runs one stage: gathers the engine's findings, and then adds the stage to the report.
//!
//! A *plan* is a set of cases to run, and a *stage* is a plan under its name in the report. The
//! engine runs the plan in batches, and returns the [`Findings`] of each batch. A stage's *ledger*
//! counts what became of its cases, and its *coverage* says in words what a pass has proved.

use std::time::{Duration, Instant};

use anyhow::Result;
use gridcheck_engine::{Findings, Kind, Ledger, Plan, Problem, Slowest};
use gridcheck_generate::CaseSource;
use gridcheck_report::warnings::{self, PlanProgress};
use gridcheck_report::{Stage, Status, console, text};

use super::{Finding, Policy, Roles, Stages, sanitize};
use crate::advice;
use crate::progress::StageProgress;

/// Each time-out costs the whole limit, so a run that reports every failure gives up after this many.
const MAX_TIMEOUTS: usize = 3;

/// The most distinct warnings of the engine that one stage keeps. One cause can give a slightly
/// different warning in every batch, which would bury the result.
const MAX_WARNINGS: usize = 5;

/// A callback that takes the findings of each batch, and returns whether the run should go on.
pub(super) type Listener<'a> = &'a mut (dyn FnMut(Findings) -> bool + Send);

/// A stage that has started. It may run in several parts.
pub(super) struct OpenStage {
    pub stage: Stage,
    progress: PlanProgress,
    /// The time-outs that count towards [`MAX_TIMEOUTS`].
    timeouts: usize,
    warnings: Vec<String>,
    slowest: Option<Slowest>,
}

impl OpenStage {
    pub fn new(roles: &Roles, name: &str) -> Self {
        let stage = Stage {
            interactive: roles.problem.is_interactive(),
            ..Stage::new(name, &roles.problem.name, Status::Passed)
        };
        Self {
            stage,
            progress: PlanProgress::default(),
            timeouts: 0,
            warnings: Vec::new(),
            slowest: None,
        }
    }
}

impl Stages<'_> {
    /// Runs a whole stage, unless an earlier one has ended the run.
    pub(super) fn run_stage(
        &mut self,
        roles: &Roles,
        name: &str,
        plan: &Plan,
        run: impl FnOnce(Listener) -> Result<()>,
    ) -> Result<()> {
        if !self.should_run(name, &roles.problem.name) {
            return Ok(());
        }
        let mut open = OpenStage::new(roles, name);
        let result = self.run_part(roles, &mut open, plan, plan.time, run);
        self.close(roles, open, plan, result)
    }

    /// Runs a plan, or a part of one, within an open stage. `time` is the expected duration, for
    /// the progress bar.
    pub(super) fn run_part(
        &mut self,
        roles: &Roles,
        open: &mut OpenStage,
        plan: &Plan,
        time: Option<Duration>,
        run: impl FnOnce(Listener) -> Result<()>,
    ) -> Result<()> {
        let _span = tracing::debug_span!("stage", name = open.stage.name).entered();
        self.reporter.add_questions(roles.problem);
        let items = plan.shard.share(plan.source.items());
        let mut progress = StageProgress::new(
            text::stage_title(&open.stage),
            items.saturating_sub(open.progress.items_run),
            time,
        );
        let started = Instant::now();
        let result = run(&mut |findings| {
            progress.advance(&findings);
            // A replay of several files prints a line for each file, and each file is one batch.
            // Only the run's first failure is shown in full, so after a failure even a single file gets a line.
            // The Sanitize stage runs the same files again, so it prints only those that fail.
            if let (Policy::Replay { .. }, CaseSource::Stored(entries)) =
                (self.policy, &plan.source)
                && (entries.len() > 1 || !self.findings.is_empty())
                && (open.stage.name != sanitize::STAGE || !findings.failures.is_empty())
            {
                let line = text::test_line(&entries[findings.batch as usize].name, &findings);
                progress.suspend(|| self.reporter.say(console::PLAIN, &line));
            }
            self.record_batch(roles, open, findings);
            open.timeouts < MAX_TIMEOUTS && !self.should_stop()
        });
        open.stage.seconds += started.elapsed().as_secs_f64();
        result.and(self.app.session.check_cancelled())
    }

    /// Adds one batch's counts and warnings to the open stage, and saves its failures.
    fn record_batch(&mut self, roles: &Roles, open: &mut OpenStage, findings: Findings) {
        open.stage.ledger.merge(&findings.ledger);
        open.progress.items_run += findings.items;
        open.progress.rejections.extend(findings.rejected_worst_case);
        open.slowest = Slowest::of(open.slowest.take(), findings.slowest);
        for warning in findings.warnings {
            if open.warnings.len() < MAX_WARNINGS && !open.warnings.contains(&warning) {
                open.warnings.push(warning);
            }
        }
        self.excused = self.excused.take().or(findings.excused);
        for failure in findings.failures {
            open.timeouts += usize::from(!self.policy.shrinks() && failure.kind == Kind::Timeout);
            self.add(roles, Finding::new(&roles.problem.name, &open.stage.name, failure));
        }
    }

    /// Works out the coverage and warnings of a stage that ran this plan, and adds the stage to the
    /// report.
    pub(super) fn close(
        &mut self,
        roles: &Roles,
        mut open: OpenStage,
        plan: &Plan,
        result: Result<()>,
    ) -> Result<()> {
        use_statement_limits(roles.problem, &mut open.stage.ledger);
        let ledger = &open.stage.ledger;
        if ledger.failed_cases == 0 && result.is_ok() {
            let programs = roles.programs();
            // A run that has failed was cut short, so warnings about its weak coverage would be noise.
            if !self.should_stop() {
                open.warnings.extend(warnings::for_worst_cases(
                    plan,
                    ledger,
                    &open.progress,
                    &advice::for_rejected_inputs(roles.problem),
                ));
                open.warnings.extend(warnings::for_passed_stage(
                    &programs,
                    plan,
                    ledger,
                    open.slowest.as_ref(),
                    &Vec::from_iter(roles.subjects().iter().map(|subject| subject.name.as_str())),
                ));
            }
            open.stage.coverage = warnings::coverage(&programs, plan, ledger, &open.progress);
            // A stage whose inputs were all rejected, or never started, has passed nothing.
            if ledger.cases == 0 && (ledger.refused > 0 || open.stage.coverage.is_some()) {
                open.stage.status = Status::Skipped;
                let reason = (ledger.refused > 0).then(|| text::refusals(ledger));
                open.stage.reason = reason.or(open.stage.coverage.take());
            }
        }
        self.add_to_report(open, result)
    }

    /// Adds a stage to the report, and returns `result`, which is how the stage's parts ended.
    pub(super) fn add_to_report(&mut self, open: OpenStage, result: Result<()>) -> Result<()> {
        let OpenStage { mut stage, timeouts, mut warnings, slowest, .. } = open;
        if timeouts >= MAX_TIMEOUTS {
            warnings.push(format!(
                "{timeouts} runs exceeded the time limit, so any later tests were skipped"
            ));
        }
        if stage.ledger.failed_cases > 0 {
            stage.status = Status::Failed;
        } else if result.is_err() {
            stage.status = Status::Stopped;
        }
        self.reporter.add_stage(stage);
        self.slowest = Slowest::of(self.slowest.take(), slowest);
        warnings.into_iter().for_each(|warning| self.reporter.warn(warning));
        result
    }
}

/// Makes the ledger of a built-in puzzle compare the sizes that were run with the limits in the
/// statement. The built-in solver also accepts far larger grids, but no judge would try those, so a
/// run need not reach them.
fn use_statement_limits(problem: &Problem, ledger: &mut Ledger) {
    if !problem.is_built_in() {
        return;
    }
    for size in problem.description.case_sizes() {
        if let Some(reached) = ledger.reached.get_mut(&size.name).filter(|reached| reached.is_size)
        {
            reached.limit = size.limit;
        }
    }
}
