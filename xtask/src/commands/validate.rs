use std::time::Duration;

use anyhow::Result;
use clap::Args;
use gridcheck_engine::Plan;
use gridcheck_generate::{Generator, MAX_CELLS, Supply};

use crate::Exit;
use crate::app::App;
use crate::libfuzzer::{Fuzzer, Target};
use crate::options::{self, RunOptions, SubjectOptions};
use crate::stages::{self, Policy, Roles, Stages};
use crate::store::{self};

/// For the built-in solvers: the cases of the short check, the cells, and the cases of the long one.
const OWN: (u64, usize, u64) = (10_000, 9, 200_000);
const FUZZ_TIME: Duration = Duration::from_secs(32);

/// For a program: the time of the short check, and of each later stage.
const THEIRS: (Duration, Duration) = (Duration::from_secs(2), Duration::from_secs(10));

type PlanFor<'a> = &'a dyn Fn(&Roles) -> Result<Plan>;

/// The gate for a change to a built-in solver, or for your program, in about a minute
#[derive(Args)]
#[command(after_help = "\
Examples:
  cargo xtask validate
  cargo xtask validate --seed \"$GITHUB_SHA\" --junit report.xml
  gridcheck validate rooms.puzzle --reference brute.py --source mine.cpp")]
pub struct Validate {
    /// The puzzle [default: all built-in ones]
    puzzle: Option<String>,
    /// A number, or a commit hash
    #[arg(long, value_name = "N", default_value = "1", value_parser = options::parse_seed)]
    seed: u64,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    pub(super) run: RunOptions,
}

impl Validate {
    pub fn run(self, app: &App) -> Result<Exit> {
        let mut problems = app.problems(self.puzzle.as_deref(), &self.subject)?;
        stages::report_on(app, &self.run, Some(self.seed), Policy::First, |stages| {
            match &mut problems[..] {
                [problem]
                    if !problem.is_built_in()
                        || self.subject.is_outside()
                        || !problem.helpers.is_empty() =>
                {
                    store::load_samples(&app.signals, problem)?;
                    stages.load_regressions(problem)?;
                    self.gate_program(stages, &Roles::with_solver(app, problem, &self.subject)?)
                }
                problems => {
                    let all = problems
                        .iter()
                        .map(|problem| Roles::with_solver(app, problem, &self.subject));
                    self.gate_solvers(stages, &all.collect::<Result<Vec<_>>>()?)
                }
            }
        })
    }

    /// The quickest stages come first, for all puzzles.
    fn gate_solvers(&self, stages: &mut Stages, all: &[Roles]) -> Result<()> {
        let generated = |roles: &Roles, seed, cases| {
            Ok(roles.generated(Generator::new(roles.programs().space, seed), Some(cases), None))
        };
        let plans: [(_, PlanFor); 4] = [
            ("replay", &|roles| {
                Ok(Plan::new(Supply::Stored(store::built_in_corpus(roles.problem)?)))
            }),
            ("check", &|roles| generated(roles, self.seed.wrapping_add(1), OWN.0)),
            ("exhaust", &|roles| roles.enumerated(OWN.1)),
            ("check", &|roles| generated(roles, self.seed, OWN.2)),
        ];
        for (name, plan) in plans {
            all.iter().try_for_each(|roles| stages.run(roles, [(name, plan(roles)?)]))?;
        }
        stages.run_checked_build(self.puzzle.as_deref(), &self.subject, self.seed)?;
        let mut targets = Target::all(stages.app.catalog, &self.subject)?;
        targets.retain(|target| self.puzzle.as_deref().is_none_or(|name| name == target.name()));
        match stages.admits("fuzz", "").then(|| Fuzzer::find(&stages.app.session)) {
            Some(Ok(fuzzer)) => Fuzzer { subject: self.subject.clone(), ..fuzzer }
                .run(stages, &targets, FUZZ_TIME)?,
            Some(Err(why)) => stages.reporter.skip("fuzz", "", &why.to_string()),
            None => {}
        }
        Ok(())
    }

    fn gate_program(&self, stages: &mut Stages, roles: &Roles) -> Result<()> {
        let space = roles.programs().space;
        let mut short = Generator::new(space, self.seed.wrapping_add(1));

        // Large inputs have a stage of their own, and would use up this one.
        short.scope.max_cells = (0..4).try_fold(100, |most, index| {
            anyhow::Ok(most.max(short.case(space, index)?.0.cells()))
        })? * 4;
        stages.warn_of_doubts(roles)?;
        let mut plans = roles.stored(None);
        plans.push(("check", roles.generated(short, Some(20_000), Some(THEIRS.0))));
        stages.run(roles, plans)?;

        let speed = stages
            .reporter
            .report
            .stages
            .last()
            .map_or(0.0, |stage| stage.ledger.cases as f64 / stage.seconds.max(0.01));
        let is_affordable =
            |plan: &Plan| plan.supply.items() as f64 <= (speed * THEIRS.1.as_secs_f64()).max(100.0);
        let sizes = (1..=MAX_CELLS)
            .map_while(|cells| Some((cells, roles.enumerated(cells).ok().filter(is_affordable)?)));
        match sizes.last().filter(|it| it.1.supply.items() > 0) {
            _ if !stages.admits("exhaust", &roles.problem.name) => {}
            Some((cells, plan)) => {
                gridcheck_report::console::note(&format!(
                    "trying every input of up to {cells} cells"
                ));
                stages.run(roles, [("exhaust", plan)])?;
            }
            None => stages.reporter.skip(
                "exhaust",
                &roles.problem.name,
                "even its smallest inputs are too many",
            ),
        }
        let long = roles.generated(Generator::new(space, self.seed), None, Some(THEIRS.1));
        stages.check(roles, Vec::new(), long, Some("largest"))
    }
}
