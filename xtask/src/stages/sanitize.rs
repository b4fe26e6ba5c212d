//! The Sanitize stage, which runs a share of the other stages' inputs through a build with
//! sanitizers. Undefined behaviour can give the right answer here and a wrong one on the judge.
//!
//! The stage applies to each *subject*, or solution under test, in C or C++. It takes its time from
//! *Compare*, the stage that compares the subject with the *reference* solution on random cases. A
//! `Plan` is a set of cases to run.

use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{
    CaseIsolation, MemoryFill, Plan, Programs, Run, Sanitized, SanitizedPrograms,
};
use gridcheck_generate::{CaseSource, Generator, Shard};
pub(super) use gridcheck_report::SANITIZE_STAGE as STAGE;
use gridcheck_report::console;

use super::stage::OpenStage;
use super::{Roles, Stages};
use crate::reporter::EARLIER_STAGE_FAILED;

/// The share of a run's time that the stage gets. Sanitized runs are several times slower than normal ones, so most of
/// the time stays with Compare.
const TIME_SHARE: f64 = 0.2;
/// The cap on the stage's time. The rest of a long run is better spent on comparing answers.
const MAX_TIME: Duration = Duration::from_secs(30);

/// The stage gets the run's number of cases divided by this, within [`MIN_CASES`] and [`MAX_CASES`]. A sanitized case
/// is several times slower, so the same number would take most of the run.
const CASE_DIVISOR: u64 = 10;
/// The fewest cases for the stage, if the run has that many. A share of a short run would be too few to show anything.
const MIN_CASES: u64 = 20;
/// The most cases for the stage. The rest of a long run is better spent on comparing answers.
const MAX_CASES: u64 = 20_000;

/// The part of a run that the Sanitize stage gets.
#[derive(Clone, Copy)]
pub(super) struct SanitizeShare {
    cases: u64,
    pub time: Option<Duration>,
}

impl SanitizeShare {
    /// The share of a run whose Compare stage has this plan.
    pub fn of(compare: &Plan) -> Self {
        let run_cases = compare.source.items();
        Self {
            cases: (run_cases / CASE_DIVISOR).clamp(MIN_CASES, MAX_CASES).min(run_cases),
            time: compare.time.map(|time| time.mul_f64(TIME_SHARE).min(MAX_TIME)),
        }
    }

    /// The plans of the stage. Small inputs come first, since a failure there is quicker to shrink.
    pub fn plans(
        self,
        roles: &Roles,
        stored: &[(&str, Plan)],
        generator: &Generator,
        has_worst_cases: bool,
    ) -> Vec<Plan> {
        let half_time = self.time.map(|time| time / 2);
        // Of a run that is split into shards, only the first has this stage, so that shard takes
        // all stored inputs.
        let unsharded =
            |plan: &Plan| stored_plan(Plan { shard: Shard::WHOLE, ..plan.clone() }, half_time);
        let mut plans = Vec::from_iter(stored.iter().map(|(_, plan)| unsharded(plan)));
        plans.push(roles.generated(generator.clone(), Some(self.cases), half_time));
        if has_worst_cases {
            let inputs = roles.programs().worst_cases(generator.clone());
            plans.push(Plan::of_worst_cases(inputs.for_sanitizers(self.time.is_some()), half_time));
        }
        plans
    }
}

/// Adapts a plan of stored inputs to this stage. If every input has a stored answer, the reference
/// is not run, since an earlier stage has checked it against those answers.
pub(super) fn stored_plan(plan: Plan, time: Option<Duration>) -> Plan {
    let are_answered = matches!(&plan.source, CaseSource::Stored(entries) if entries.iter().all(|entry| {
        entry.recorded.as_ref().is_some_and(|answers| !answers.contains(gridcheck_engine::UNKNOWN_ANSWER))
    }));
    let reference_wait = if are_answered { Some(Duration::ZERO) } else { plan.reference_wait };
    Plan { time, reference_wait, ..plan }
}

impl Roles<'_> {
    /// Whether a subject needs the stage. Under `--sanitize`, every stage uses the sanitized build.
    pub(super) fn has_sanitize_stage(&self) -> bool {
        self.subjects().iter().any(|subject| subject.sanitizer.is_some())
            && !self.options.sanitize
            && !self.options.no_sanitize
    }
}

impl Stages<'_> {
    /// Runs the plans as the Sanitize stage. An `earlier` run tells which input sizes the reference
    /// can answer. The subjects in C and C++ take turns, and share the time.
    pub(super) fn sanitize(
        &mut self,
        roles: &Roles,
        plans: Vec<Plan>,
        earlier: Option<&Run>,
    ) -> Result<()> {
        let puzzle = &roles.problem.name;
        // The stage is skipped once the only subject has failed. With several subjects it runs
        // unless the whole run has stopped, since a failure of one subject says nothing about the
        // others.
        let should_skip =
            if roles.subjects().len() > 1 { self.should_stop() } else { self.has_failed() };
        if should_skip {
            self.reporter.skip(STAGE, puzzle, EARLIER_STAGE_FAILED);
            return Ok(());
        }
        let sanitized = Vec::from_iter(
            roles
                .subjects()
                .iter()
                .filter_map(|subject| Some((&subject.name, subject.sanitizer.as_ref()?))),
        );
        let for_one_subject = |plan: &Plan| Plan {
            time: plan.time.map(|time| time / sanitized.len() as u32),
            ..plan.clone()
        };
        let mut open = OpenStage::new(roles, STAGE);
        // Each entry names a subject that was not checked, and says why.
        let mut omissions = Vec::new();
        let mut result = Ok(());
        for (name, sanitizer) in &sanitized {
            if result.is_err() || self.should_stop() {
                break;
            }
            if let Err(error) = sanitizer.builds.program(MemoryFill::Pattern) {
                self.app.session.check_cancelled()?;
                tracing::debug!("no sanitized build of {name}: {error:#}");
                omissions.push((
                    name,
                    "the build with sanitizers failed; run with --sanitize to see why",
                ));
                continue;
            }
            result = self.sanitize_subject(
                &roles.with_first_subject(name),
                &sanitizer.program,
                plans.iter().map(for_one_subject),
                earlier,
                &mut open,
            );
            if result.is_ok() && !self.has_failed() && sanitizer.program.checked_runs() == 0 {
                let why = if sanitizer.program.unchecked_runs() > 0 {
                    "the build with sanitizers was too slow or too large for every input"
                } else if !self.pending.is_empty() {
                    EARLIER_STAGE_FAILED
                } else {
                    "--time ran out before any input ran with sanitizers"
                };
                omissions.push((name, why));
            }
        }
        if let Some((_, why)) = omissions.first().filter(|_| omissions.len() == sanitized.len()) {
            self.reporter.skip(STAGE, puzzle, why);
            return Ok(());
        }

        // The failure that kept a subject from being checked is shown anyway.
        omissions.retain(|(_, why)| *why != EARLIER_STAGE_FAILED);
        let mut omissions =
            Vec::from_iter(omissions.iter().map(|(name, why)| format!("for {name} {why}")));
        let unchecked =
            sanitized.iter().map(|(_, sanitizer)| sanitizer.program.unchecked_runs()).sum();
        if unchecked > 0 {
            omissions.push(format!(
                "the sanitizers could not finish {}",
                console::count(unchecked, "input")
            ));
        }
        // The stage also compares answers, and its title alone would suggest undefined behaviour.
        let mut failures = self.pending.iter().filter(|finding| finding.stage == STAGE).peekable();
        if failures.peek().is_some()
            && failures.all(|finding| finding.failure.undefined_behaviour.is_none())
        {
            omissions.push("the failure is not one that the sanitizers report".into());
        }
        open.stage.coverage = (!omissions.is_empty()).then(|| omissions.join(", and "));
        let result = self.add_to_report(open, result);
        for overflow in
            sanitized.iter().flat_map(|(_, sanitizer)| sanitizer.program.harmless_overflows())
        {
            self.reporter.warn(format!(
                "{}\nThe answers were right on the inputs where this happened, so it may be intended, as in a hash. --sanitize makes it a failure.",
                overflow.actual
            ));
        }
        result
    }

    /// Runs the plans with the `sanitized` program in place of the first subject.
    fn sanitize_subject(
        &mut self,
        roles: &Roles,
        sanitized: &Sanitized,
        mut plans: impl Iterator<Item = Plan>,
        earlier: Option<&Run>,
        open: &mut OpenStage,
    ) -> Result<()> {
        // Repeating cases in a process of their own would only show the same undefined behaviour again.
        let alone = if roles.options.alone { CaseIsolation::Always } else { CaseIsolation::Never };
        let programs = Programs { subject: Some(sanitized), alone, ..roles.programs() };
        // During this stage, an integer overflow is only a warning as long as the answers are
        // right.
        sanitized.excuse_overflows();
        let result = plans.try_for_each(|plan| {
            let is_generated = !matches!(plan.source, CaseSource::Stored(_));
            if self.should_stop()
                || (is_generated && self.has_failed_on_possibly_invalid_input(roles))
            {
                return Ok(());
            }
            let plan = self.apply_policy(roles, plan);
            self.run_part(roles, open, &plan, plan.time, |listen| {
                sanitized.run(&programs, &plan, earlier, &roles.problem.tests.samples, listen)
            })
        });
        sanitized.stop_excusing_overflows();
        result
    }
}
