//! The stages of a check, in their order: the stored inputs, Compare, and Limits.

use std::time::Duration;

use anyhow::Result;
use gridcheck_engine::{Plan, Run};
use gridcheck_generate::Supply;

use super::stage::OpenStage;
use super::{Roles, Stages};

/// Compare has this long before Limits runs, or this part of its time if that is less. A wrong answer
/// is quicker to find than a time-out, and more use to know of. Without a time, Limits runs after all of Compare.
const FIRST_PART: Duration = Duration::from_secs(3);
const FIRST_PART_SHARE: f64 = 0.3;

/// A run of fewer cases has no Limits stage, which would take many times as long as the run itself.
const FEWEST_CASES_FOR_LIMITS: u64 = 40;

impl Stages<'_> {
    /// Runs the `stored` plans, and then the generated cases of `compare` as the stage `check`. Given a
    /// `limits_name`, the first shard of a run that is long enough also has Limits, under that name. Then
    /// it follows up what was found.
    pub fn check(
        &mut self,
        roles: &Roles,
        stored: Vec<(&'static str, Plan)>,
        compare: Plan,
        limits_name: Option<&str>,
    ) -> Result<()> {
        let is_drawn =
            matches!(&compare.supply, Supply::Generated { generator, .. } if generator.is_drawn());
        // The shards of a run would all draw the same worst cases.
        let is_wanted = is_drawn
            && compare.shard.number == 1
            && compare.supply.items() >= FEWEST_CASES_FOR_LIMITS;
        let ran =
            self.run_plans(roles, stored).and_then(|()| match limits_name.filter(|_| is_wanted) {
                Some(name) => self.compare_and_limits(roles, &self.under_policy(compare), name),
                None => self.run_plans(roles, [("check", compare)]),
            });
        self.conclude(roles, ran)
    }

    fn compare_and_limits(&mut self, roles: &Roles, plan: &Plan, limits_name: &str) -> Result<()> {
        let name = &roles.problem.name;
        let Supply::Generated { generator, .. } = &plan.supply else {
            unreachable!("Compare runs generated cases")
        };
        if !self.admits("check", name) {
            self.admits(limits_name, name);
            return Ok(());
        }
        let programs = roles.programs();
        let compare = Run::new(&programs, plan);
        let run_limits = |stages: &mut Self| {
            let limits = stages.under_policy(Plan::limits(
                &programs,
                generator.clone(),
                compare.time_left(),
            ));
            stages.run_stage(roles, limits_name, &limits, |listen| {
                compare.followed_by(&limits).go_on(None, listen)
            })
        };

        let mut stage = OpenStage::new(roles, "check", plan);
        let pause = plan.time.map(|time| time.mul_f64(FIRST_PART_SHARE).min(FIRST_PART));
        let first_part =
            self.run_part(roles, &mut stage, pause, |listen| compare.go_on(pause, listen));
        if pause.is_none() || first_part.is_err() || self.is_over() {
            return self.close(roles, stage, first_part).and_then(|()| run_limits(self));
        }
        let mut result = run_limits(self);
        if result.is_ok() && !self.is_over() {
            result = self.run_part(roles, &mut stage, compare.time_left(), |listen| {
                compare.go_on(None, listen)
            });
        }
        self.close(roles, stage, result)
    }
}
