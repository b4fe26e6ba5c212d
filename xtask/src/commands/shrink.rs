use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use gridcheck_fuzz::run::Plan;
use gridcheck_generate::{Entry, Supply};

use crate::catalog::Catalog;
use crate::options::{RunOptions, SubjectOptions};
use crate::stages::{self, Policy, Roles};
use crate::store::{self, File};
use crate::{Exit, checkout};

/// Shrink a failing input
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck shrink rooms.puzzle failing.txt --reference brute.py --source mine.cpp
  gridcheck shrink thief failing.txt --source mine.cpp
  gridcheck shrink wind crash-3f7a --bytes --save narrow-pass")]
pub struct Shrink {
    /// The puzzle
    puzzle: String,
    /// One or more cases; the first that fails is shrunk [default: standard input]
    file: Option<PathBuf>,
    /// FILE is a libFuzzer artifact
    #[arg(long)]
    bytes: bool,
    /// Add the result to the checkout's corpus/, or else to the one in this folder
    #[arg(long, value_name = "NAME", value_parser = store::parse_name)]
    save: Option<String>,
    #[command(flatten)]
    subject: SubjectOptions,
    #[command(flatten)]
    run: RunOptions,
}

impl Shrink {
    pub fn run(self, catalog: Catalog) -> Result<Exit> {
        let puzzle = catalog.find(&self.puzzle)?;
        self.subject.narrow(vec![puzzle])?;
        let input = File::input(puzzle, self.file.as_deref())?;
        let cases =
            if self.bytes { vec![puzzle.decode(&input.bytes)?] } else { input.cases(puzzle)? };
        ensure!(
            !self.subject.has_programs() || cases.iter().any(|case| puzzle.legal().admits(case)),
            "{} has no case within the statement's limits, and outside programs get no others",
            input.name
        );
        stages::report_on(&self.run, None, Policy::First, |stages| {
            let folder = checkout::root().unwrap_or_default().join("corpus").join(&puzzle.name);
            stages.corpus_stem = self.save.map(|name| folder.join(name));
            let roles = Roles::with_solver(puzzle, &self.subject)?;
            let entry = Entry { name: input.name, cases, recorded: None };
            roles.require_valid(&entry)?;
            stages.run(&roles, [("shrink", Plan::new(Supply::Stored(vec![entry])))])?;
            if !stages.is_over() {
                stages
                    .reporter
                    .warn("the input does not fail, so nothing was shrunk or saved".into());
            }
            Ok(())
        })
    }
}
