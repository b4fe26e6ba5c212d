//! Runs the stages of a check, in this order:
//!
//! - The stored inputs: samples, saved failures, regression tests and a package's tests.
//! - *Compare* runs random cases, and compares the answers of the solution under test with the
//!   right ones. The report calls this stage `check`.
//! - *Limits* runs worst-case inputs, which are inputs at the problem's limits.
//! - *Sanitize* runs a C or C++ solution in a build that detects undefined behaviour.
//!
//! In a run with a time budget, Compare pauses early for Limits and Sanitize, and then uses the
//! time that is left. A `Plan` is a set of cases to run, and a *shard* is one machine's part of a
//! run.

use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{Plan, Run};
use gridcheck_generate::{CaseSource, Entry, Generator, WorstCases};
use gridcheck_report::console::PLAIN;

use super::sanitize::{self, SanitizeShare};
use super::stage::OpenStage;
use super::{Roles, Stages};

/// How long Compare runs before it pauses for the later stages. Compare goes first because a wrong
/// answer is quicker to find than a time-out, and more useful to know of. A run with no time budget
/// does all of Compare first.
const FIRST_PART: Duration = Duration::from_secs(3);
/// The largest share of Compare's time that its first part may take. A short run would otherwise be
/// over before the later stages start.
const FIRST_PART_SHARE: f64 = 0.3;

/// A run of fewer cases skips the worst-case inputs, which would take many times as long as the run
/// itself.
const MIN_CASES_FOR_LIMITS: u64 = 40;

/// The stages that run while Compare pauses. Only the first shard has any, since all shards would
/// draw the same inputs.
struct LaterStages<'a> {
    generator: &'a Generator,
    /// The name of the Limits stage, if there is one.
    limits: Option<&'a str>,
    sanitize: Option<SanitizeShare>,
    /// The plans of the stored inputs, each with its stage's name. Sanitize runs them again.
    stored: &'a [(&'static str, Plan)],
}

impl Stages<'_> {
    /// Runs the `stored` plans, and then the generated cases of `compare` as the stage `check`. If
    /// `limits_name` is given and the run is long enough, Limits runs under that name. A subject in
    /// C or C++ also gets Sanitize. Finally, any failures are shrunk and explained.
    pub fn check(
        &mut self,
        roles: &Roles,
        mut stored: Vec<(&'static str, Plan)>,
        compare: Plan,
        limits_name: Option<&str>,
    ) -> Result<()> {
        self.check_once(roles, &stored, compare.clone(), limits_name)?;
        // If the reference is an accepted submission that another one contradicts, the failure that
        // ended the run may be the reference's own. So the solution is checked again, in case it
        // has a bug that the first run did not reach.
        if self.has_failed() {
            return Ok(());
        }
        let Some((dissenter, failure)) = self
            .new_findings()
            .iter()
            .find_map(|finding| Some((finding.dissenter.clone()?, &finding.failure)))
        else {
            return Ok(());
        };
        // The disputed input runs first, since the solution may be wrong on it as well.
        let disputed = Entry {
            name: "the input on which the accepted submissions disagree".into(),
            cases: roles.problem.read(&failure.input.text)?,
            recorded: None,
        };
        stored.insert(0, ("disputed", Plan::new(CaseSource::Stored(vec![disputed]))));
        self.reporter
            .say(PLAIN, &format!("\nTesting again with {} as the reference", dissenter.name));
        self.check_once(
            &roles.with_submission_as_reference(&dissenter)?,
            &stored,
            compare,
            limits_name,
        )
    }

    /// Does what [`Self::check`] does, with one reference.
    fn check_once(
        &mut self,
        roles: &Roles,
        stored: &[(&'static str, Plan)],
        compare: Plan,
        limits_name: Option<&str>,
    ) -> Result<()> {
        let compare = self.apply_policy(roles, compare);
        let CaseSource::Generated { generator, .. } = &compare.source else {
            unreachable!("Compare runs generated cases")
        };
        let is_first_shard = compare.shard.number == 1;
        // Worst-case inputs need a generator that can choose sizes. It cannot if `--family` allows
        // only mutated inputs, or only those of the user's own generator.
        let has_limits = is_first_shard
            && generator.draws_from_scratch()
            && compare.source.items() >= MIN_CASES_FOR_LIMITS;
        let later = LaterStages {
            generator,
            limits: limits_name.filter(|_| has_limits),
            sanitize: (is_first_shard && roles.has_sanitize_stage())
                .then(|| SanitizeShare::of(&compare)),
            stored,
        };
        let result = self.run_plans(roles, stored.iter().cloned()).and_then(|()| {
            if later.limits.is_none() && later.sanitize.is_none() {
                return self.run_plans(roles, [("check", compare.clone())]);
            }
            self.compare_and_later_stages(roles, &compare, &later)
        });
        if let Some(name) = limits_name
            && is_first_shard
            && !generator.draws_from_scratch()
        {
            self.reporter.skip(name, &roles.problem.name, "--family leaves them out");
        }
        self.conclude(roles, result)
    }

    /// Runs stored inputs as a stage of this name, and then through Sanitize. Finally, any failures
    /// are followed up.
    pub fn replay(&mut self, roles: &Roles, name: &'static str, entries: Vec<Entry>) -> Result<()> {
        let plan = Plan::new(CaseSource::Stored(entries));
        let sanitize_plan =
            roles.has_sanitize_stage().then(|| sanitize::stored_plan(plan.clone(), None));
        let mut result = self.run_plans(roles, [(name, plan)]);
        if let Some(plan) = sanitize_plan.filter(|_| result.is_ok() && !self.has_failed()) {
            result = self.sanitize(roles, vec![plan], None);
        }
        self.conclude(roles, result)
    }

    /// Runs the first part of Compare, then the later stages, and then the rest of Compare.
    fn compare_and_later_stages(
        &mut self,
        roles: &Roles,
        plan: &Plan,
        later: &LaterStages,
    ) -> Result<()> {
        let programs = roles.programs();
        let compare = Run::new(&programs, plan);
        // If a stored input has ended the run, the later stages only record that they are skipped.
        if !self.should_run("check", &roles.problem.name) {
            return self.run_later_stages(roles, &compare, later);
        }

        let mut stage = OpenStage::new(roles, "check");
        let pause_after = plan.time.map(|time| time.mul_f64(FIRST_PART_SHARE).min(FIRST_PART));
        let mut result = self.run_part(roles, &mut stage, plan, pause_after, |listen| {
            compare.resume(pause_after, listen)
        });
        if result.is_ok() && !self.should_stop() && later.limits.is_some() {
            result = self.compare_on_colliding_words(roles, &mut stage, &compare, later.generator);
        }
        // Compare has no second part if it had no time budget, or if the run has ended.
        if pause_after.is_none() || result.is_err() || self.should_stop() {
            self.close(roles, stage, plan, result)?;
            return self.run_later_stages(roles, &compare, later);
        }

        result = self.run_later_stages(roles, &compare, later);
        if result.is_ok() && !self.should_stop() {
            result = self.run_part(roles, &mut stage, plan, compare.time_left(), |listen| {
                compare.resume(None, listen)
            });
        }
        self.close(roles, stage, plan, result)
    }

    /// Compares the programs on words that collide under a polynomial hash modulo 2^64. Such words
    /// are too long for Compare to reach by growing its cases step by step.
    fn compare_on_colliding_words(
        &mut self,
        roles: &Roles,
        stage: &mut OpenStage,
        compare: &Run,
        generator: &Generator,
    ) -> Result<()> {
        let programs = roles.programs();
        let words = WorstCases::against_hashes(programs.space, generator.clone());
        if words.count() == 0 {
            return Ok(());
        }
        let plan = self.apply_policy(
            roles,
            Plan::of_worst_cases(words, compare.time_left().map(|time| time / 2)),
        );
        self.run_part(roles, stage, &plan, plan.time, |listen| {
            compare.followed_by(&programs, &plan).resume(None, listen)
        })
    }

    /// Runs Limits and then Sanitize, in the time that Compare has left.
    fn run_later_stages(
        &mut self,
        roles: &Roles,
        compare: &Run,
        later: &LaterStages,
    ) -> Result<()> {
        let programs = roles.programs();
        if let Some(name) = later.limits {
            let time_for_sanitize = later.sanitize.and_then(|share| share.time).unwrap_or_default();
            let time = compare.time_left().map(|time| time.saturating_sub(time_for_sanitize));
            let limits =
                self.apply_policy(roles, Plan::limits(&programs, later.generator.clone(), time));
            self.run_stage(roles, name, &limits, |listen| {
                compare.followed_by(&programs, &limits).resume(None, listen)
            })?;
        }
        let Some(share) = later.sanitize else { return Ok(()) };
        let plans = share.plans(roles, later.stored, later.generator, later.limits.is_some());
        self.sanitize(roles, plans, Some(compare))
    }
}
