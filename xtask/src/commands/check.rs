//! The `check` command, which tests a solution on stored and generated cases.
//!
//! The solution under test is the *subject*, and is compared with the *reference*, a solution that
//! is taken to be right. A *shard* is one machine's part of a run. This file loads the problem and
//! builds the programs, and [`Stages`] does the testing.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use gridcheck_engine::{Plan, Problem};
use gridcheck_generate::Shard;

use crate::app::App;
use crate::options::{self, GeneratorOptions, RunOptions, SubjectOptions};
use crate::package::{OpenPackage, PackageCheck};
use crate::stages::{self, LineSearch, Policy, Roles, Stages};
use crate::{Exit, store};

/// How long `check` generates cases when neither `--time` nor `--cases` is given. The user waits for a check after
/// every edit, and most bugs show in its first seconds.
pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// The default time for a package. It is longer, since each of its many submissions gets every input.
const DEFAULT_PACKAGE_TIME: Duration = Duration::from_secs(30);

/// Test a solution on samples, random tests and maximum tests, and show a small input that fails
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck check problem.html --reference brute.py --source mine.cpp
  gridcheck check rooms.puzzle --reference brute.py --source mine.cpp --locate
  gridcheck check rooms.puzzle --source greedy.cpp --source dp.cpp --source flow.py
  gridcheck check path/to/package
  gridcheck check
  gridcheck check thief --source mine.cpp
  gridcheck check wind --cmd 'node wind.js' --time 1m
  gridcheck check --seed \"$GITHUB_SHA\" --cases 1000000 --shard 2/8 --junit report.xml")]
pub struct Check {
    /// The problem: a statement, a .puzzle file, a package, `thief` or `wind` [default: thief and wind]
    puzzle: Option<String>,
    /// Run this many random test cases for each puzzle, counted over all shards
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Run random tests for this long, such as 30s or 2m. Compiling, stored tests and shrinking take extra time [default without --cases: 10s, or 30s for a package's own submissions]
    #[arg(long, value_parser = options::parse_time)]
    time: Option<Duration>,
    #[command(flatten)]
    generator_options: GeneratorOptions,
    /// Split the run into N parts for several machines, and run only part K
    #[arg(long, value_name = "K/N", requires = "seed")]
    shard: Option<Shard>,
    /// Skip the regression tests in corpus/, and the failures that earlier runs saved
    #[arg(long)]
    no_corpus: bool,
    /// Continue after a failure, and report each different failure once
    #[arg(long)]
    keep_going: bool,
    /// After a failure, also search for the faulty line (Python, C and C++; not for an interactive problem)
    #[arg(long)]
    locate: bool,
    /// The time limit of the search for the faulty line
    #[arg(long, value_name = "TIME", default_value = stages::DEFAULT_LOCATE_TIME, value_parser = options::parse_time, requires = "locate")]
    locate_time: Duration,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    pub(super) run: RunOptions,
}

impl Check {
    pub fn run(self, app: &App) -> Result<Exit> {
        let package = self.puzzle.as_deref().and_then(|word| app.package_path(word));
        if let Some(path) = package.filter(|_| !self.subject.has_subjects()) {
            return self.audit_package(app, path);
        }
        let problems =
            self.generator_options.narrow(app.problems(self.puzzle.as_deref(), &self.subject)?);
        let seed = self.generator_options.choose_seed();
        for problem in &problems {
            self.generator_options.require_applicable(problem)?;
        }
        let time = self.time.or(self.cases.is_none().then_some(DEFAULT_TIME));
        let time = time.map(|time| time / problems.len() as u32);
        stages::report_on(app, &self.run, Some(seed), self.policy(), |stages| {
            // Shards belong to the same run only if they agree on these choices.
            let choices = format!(
                "check {:?} {:?} {}",
                self.cases,
                self.generator_options,
                self.subject.identity()
            );
            stages.line_search = self.line_search();
            stages.reporter.set_shard(self.shard, &problems, &choices);
            problems.into_iter().try_for_each(|problem| self.check(stages, problem, seed, time))
        })
    }

    fn line_search(&self) -> LineSearch {
        if self.locate { LineSearch::Run(self.locate_time) } else { LineSearch::Offer }
    }

    /// Checks a package's own submissions and tests.
    fn audit_package(&self, app: &App, path: &Path) -> Result<Exit> {
        ensure!(
            self.shard.is_none(),
            "--shard does not work for a package; give each machine its own --seed instead"
        );
        let package = OpenPackage::open_for_judging(app, path, &self.subject.helpers)?;
        let package_check = PackageCheck {
            options: &self.subject,
            generator_options: &self.generator_options,
            seed: self.generator_options.choose_seed(),
            cases: self.cases,
            time: self.time.or(self.cases.is_none().then_some(DEFAULT_PACKAGE_TIME)),
            uses_saved: !self.no_corpus,
        };
        stages::report_on(app, &self.run, Some(package_check.seed), self.policy(), |stages| {
            stages.line_search = self.line_search();
            package_check.run(stages, &package)
        })
    }

    fn policy(&self) -> Policy {
        if self.keep_going { Policy::Distinct } else { Policy::First }
    }

    /// Loads one problem's stored tests, builds its programs, and runs all stages of the check.
    fn check(
        &self,
        stages: &mut Stages,
        mut problem: Problem,
        seed: u64,
        time: Option<Duration>,
    ) -> Result<()> {
        store::load_samples(&stages.app.signals, &mut problem)?;
        if !self.no_corpus {
            stages.load_regressions(&mut problem)?;
        }
        self.generator_options.lower_maximums(&mut problem)?;
        let roles = Roles::with_solver(stages.app, &problem, &self.subject)?;
        stages.run_preflight_checks(&roles)?;

        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let generator = self.generator_options.generator(&problem, roles.programs().space, seed)?;
        let mut stored = roles.stored(self.generator_options.max_side);
        stored.iter_mut().for_each(|(_, plan)| plan.shard = shard);
        let compare = Plan { shard, ..roles.generated(generator, self.cases, time) };
        stages.check(&roles, stored, compare, roles.limits_stage())
    }
}
