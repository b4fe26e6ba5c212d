use anyhow::Result;
use clap::Args;
use clap::builder::RangedU64ValueParser;
use gridcheck_fuzz::campaign::Campaign;
use gridcheck_fuzz::enumerate::{Enumeration, MAX_CELLS};
use gridcheck_fuzz::source::{Shard, Source};

use crate::options::{self, RunOptions, SubjectOptions};
use crate::rig::Rig;
use crate::session::{self, Policy};
use crate::{Puzzles, Verdict};

/// Compare on every grid of at most N cells
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck exhaust --cells 10
  gridcheck exhaust thief --cells 8 --source mine.cpp
  gridcheck exhaust thief --cells 12 --shard 3/16")]
pub struct Exhaust {
    /// The puzzle [default: all]
    puzzle: Option<String>,
    /// The most cells, up to 24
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
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        let puzzles =
            self.subject.narrow(options::select_puzzles(puzzles, self.puzzle.as_deref())?)?;
        let shard = self.shard.unwrap_or(Shard::WHOLE);
        session::conduct(&self.run, None, Policy::First, |session| {
            puzzles.into_iter().try_for_each(|puzzle| {
                let rig = Rig::new(puzzle, &self.subject)?;
                let source = Source::Exhaustive(Enumeration::new(puzzle, 1..=self.cells, None));
                session.hunt(&rig, [("exhaust", Campaign { shard, ..rig.campaign(source) })])
            })
        })
    }
}
