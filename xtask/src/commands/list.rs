//! The `list` command, which prints each puzzle's *families* (its kinds of random test) and
//! *mutants* (the bugs that can be planted in a built-in solver).

use std::io::{self, Write};

use anyhow::Result;
use clap::Args;
use gridcheck_report::console::printable;

use crate::app::App;
use crate::options::SubjectOptions;

/// List the kinds of random test (for --family) and the planted bugs (for --mutant)
#[derive(Args)]
pub struct List {
    /// The problem: a statement, a .puzzle file, a package, `thief` or `wind` [default: thief and wind]
    puzzle: Option<String>,
}

impl List {
    pub fn run(self, app: &App) -> Result<()> {
        let mut out = io::stdout().lock();
        for problem in
            &app.problems_to_inspect(self.puzzle.as_deref(), &SubjectOptions::default())?
        {
            let name = printable(&problem.name);
            for family in problem.readable_space().strategies.applicable_names(&problem.description)
            {
                writeln!(out, "{name} --family {family}")?;
            }
            for mutant in app.catalog.mutants(problem) {
                writeln!(out, "{name} --mutant {}", mutant.name)?;
            }
        }
        Ok(())
    }
}
