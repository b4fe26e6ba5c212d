use std::time::Duration;

use anyhow::Result;
use clap::Args;
use gridcheck_fuzz::run::Plan;
use gridcheck_generate::Shard;

use crate::catalog::Catalog;
use crate::options::{self, GeneratorOptions, RunOptions, SubjectOptions};
use crate::stages::{self, Policy, Roles, SanitizedShare};
use crate::{Exit, locate};

pub(super) const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Compare on samples, stored cases and generated ones, then shrink, save and explain what fails
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck check rooms.puzzle --reference brute.py --source mine.cpp
  gridcheck check
  gridcheck check thief --source mine.cpp --sanitize
  gridcheck check wind --cmd 'node wind.js' --time 1m
  gridcheck check --seed \"$GITHUB_SHA\" --cases 1000000 --shard 2/8 --junit report.xml")]
pub struct Check {
    /// The puzzle [default: all built-in ones]
    puzzle: Option<String>,
    /// Generate this many cases of each puzzle, counted over all shards
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Generate for this long, split between the puzzles [default without --cases: 10s]
    #[arg(long, value_parser = options::parse_time)]
    time: Option<Duration>,
    #[command(flatten)]
    drawing: GeneratorOptions,
    /// Run only part K of N
    #[arg(long, value_name = "K/N", requires = "seed")]
    shard: Option<Shard>,
    /// Leave out the corpus, and the failures that earlier runs saved
    #[arg(long)]
    no_corpus: bool,
    /// Go on after a failure, and report each distinct one once
    #[arg(long)]
    keep_going: bool,
    /// Go on from a failure to the lines that likely hold the bug, in Python, C or C++
    #[arg(long)]
    locate: bool,
    /// The most time for that
    #[arg(long, value_name = "TIME", default_value = locate::DEFAULT_TIME, value_parser = options::parse_time, requires = "locate")]
    locate_time: Duration,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Check {
    pub fn run(self, catalog: Catalog) -> Result<Exit> {
        let puzzles =
            self.drawing.narrow(self.subject.narrow(catalog.select(self.puzzle.as_deref())?)?);
        let seed = self.drawing.choose_seed();
        for puzzle in &puzzles {
            self.drawing.generator(puzzle, puzzle.legal(), seed)?;
        }
        let mut time = self
            .time
            .or(self.cases.is_none().then_some(DEFAULT_TIME))
            .map(|time| time / puzzles.len() as u32);
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        let sanitized = (shard.number == 1)
            .then(|| SanitizedShare::take(&self.subject, self.cases, &mut time))
            .flatten();

        let policy = if self.keep_going { Policy::Distinct } else { Policy::First };
        stages::report_on(&self.run, Some(seed), policy, |stages| {
            let choices =
                format!("check {:?} {:?} {}", self.cases, self.drawing, self.subject.identity());
            stages.reporter.report.set_shard(self.shard, &puzzles, &choices);
            for puzzle in puzzles {
                let roles = Roles::with_solver(puzzle, &self.subject)?;
                let (samples, generator) = (
                    roles.samples()?,
                    self.drawing.generator(puzzle, roles.programs().space, seed)?,
                );
                let mut plans = stages.stored_plans(
                    &roles,
                    &samples,
                    !self.no_corpus,
                    self.drawing.max_side,
                )?;
                plans.push((
                    "check",
                    roles.generated(generator.clone(), &samples, self.cases, time),
                ));
                stages.run(
                    &roles,
                    plans.into_iter().map(|(name, plan)| (name, Plan { shard, ..plan })),
                )?;
                locate::offer(&roles, &mut stages.reporter.report.failures);
                if self.locate {
                    locate::locate(stages, &roles, &samples, self.locate_time)?;
                }
                if let Some(share) = sanitized {
                    stages.sanitize(&roles, share, generator, &samples)?;
                }
            }
            Ok(())
        })
    }
}
