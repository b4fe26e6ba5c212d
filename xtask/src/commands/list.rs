use std::io::{self, Write};

use anyhow::Result;
use clap::Args;

use crate::catalog::Catalog;
use crate::console::printable;

/// Name the puzzles, their generator families and their planted bugs
#[derive(Args)]
pub struct List {
    /// The puzzle [default: all built-in ones]
    puzzle: Option<String>,
}

impl List {
    pub fn run(self, catalog: Catalog) -> Result<()> {
        let mut out = io::stdout().lock();
        for puzzle in catalog.select(self.puzzle.as_deref())? {
            let name = printable(&puzzle.name);
            for family in puzzle.tolerated().strategies.fitting_names(&puzzle.description) {
                writeln!(out, "{name} --family {family}")?;
            }
            for mutant in puzzle.mutants() {
                writeln!(out, "{name} --mutant {}", mutant.name)?;
            }
        }
        Ok(())
    }
}
