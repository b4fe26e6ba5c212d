use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Args;
use gridcheck_fuzz::run::Plan;
use gridcheck_generate::{Entry, Supply};

use crate::catalog::Catalog;
use crate::options::{self, GeneratorOptions, RunOptions, SubjectOptions};
use crate::stages::{self, Policy, Roles};
use crate::store::corpus;
use crate::{Exit, locate};

/// Rank the lines of a Python, C or C++ source by how likely they hold the bug
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck locate rooms.puzzle --reference brute.py --source mine.cpp
  gridcheck locate rooms.puzzle failing.txt --reference brute.py --source mine.py

Your source is never changed.")]
pub struct Locate {
    /// The puzzle
    puzzle: String,
    /// An input that fails [default: one that `check` finds]
    file: Option<PathBuf>,
    /// The most time for finding one
    #[arg(long, value_parser = options::parse_time, conflicts_with = "file")]
    time: Option<Duration>,
    /// The most time for locating, once the failure is shrunk
    #[arg(long, value_name = "TIME", default_value = locate::DEFAULT_TIME, value_parser = options::parse_time)]
    locate_time: Duration,
    #[command(flatten)]
    drawing: GeneratorOptions,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Locate {
    pub fn run(self, catalog: Catalog) -> Result<Exit> {
        locate::require_language(&self.subject)?;
        let (puzzle, seed) = (catalog.find(&self.puzzle)?, self.drawing.choose_seed());
        self.subject.narrow(vec![puzzle])?;
        let generator = self.drawing.generator(puzzle, puzzle.legal(), seed)?;
        let given: Option<Entry> =
            self.file.as_ref().map(|path| corpus::load(puzzle, path)).transpose()?;
        stages::report_on(&self.run, given.is_none().then_some(seed), Policy::First, |stages| {
            let roles = Roles::with_solver(puzzle, &self.subject)?;
            let samples = roles.samples()?;
            let plans = match given {
                Some(mut entry) => {
                    roles.require_valid(&entry)?;
                    // The reference may have been mended since the answer was saved.
                    entry.recorded =
                        entry.recorded.filter(|_| roles.programs().reference.is_none());
                    vec![("replay", Plan::new(Supply::Stored(vec![entry])))]
                }
                None => {
                    let time = self.time.or(Some(super::check::DEFAULT_TIME));
                    let mut plans =
                        stages.stored_plans(&roles, &samples, true, self.drawing.max_side)?;
                    plans.push(("check", roles.generated(generator, &samples, None, time)));
                    plans
                }
            };
            stages.run(&roles, plans)?;
            if !stages.is_over() {
                stages.reporter.warn("nothing failed, so there is no line to locate".into());
            }
            locate::locate(stages, &roles, &samples, self.locate_time)
        })
    }
}
