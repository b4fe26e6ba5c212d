use anyhow::Result;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use gridcheck_fuzz::run::Plan;
use gridcheck_generate::{MAX_CELLS, Shard};

use crate::Exit;
use crate::catalog::Catalog;
use crate::options::{RunOptions, SubjectOptions};
use crate::stages::{self, Policy, Roles};

/// Compare on every input of at most N cells
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck exhaust --cells 10
  gridcheck exhaust thief --cells 8 --source mine.cpp
  gridcheck exhaust thief --cells 12 --shard 3/16")]
pub struct Exhaust {
    /// The puzzle [default: all built-in ones]
    puzzle: Option<String>,
    /// The most cells (items of grids, lists and words, numbers in a repeat, and words of branches), up to 24
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_CELLS as u64))]
    cells: usize,
    /// Run only part K of N
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Exhaust {
    pub fn run(self, catalog: Catalog) -> Result<Exit> {
        let puzzles = self.subject.narrow(catalog.select(self.puzzle.as_deref())?)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        stages::report_on(&self.run, None, Policy::First, |stages| {
            stages.reporter.report.set_shard(
                self.shard,
                &puzzles,
                &format!("exhaust {} {}", self.cells, self.subject.identity()),
            );
            puzzles.into_iter().try_for_each(|puzzle| {
                let roles = Roles::with_solver(puzzle, &self.subject)?;
                stages.run(&roles, [("exhaust", Plan { shard, ..roles.enumerated(self.cells)? })])
            })
        })
    }
}
