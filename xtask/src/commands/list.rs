use std::io::{self, Write};

use anyhow::Result;

use crate::{Puzzles, Verdict};

pub fn run(puzzles: Puzzles) -> Result<Verdict> {
    let mut out = io::stdout().lock();
    for puzzle in puzzles {
        for family in puzzle.families() {
            writeln!(out, "{} --family {}", puzzle.name(), family.name)?;
        }
        for mutant in puzzle.mutants() {
            writeln!(out, "{} --mutant {}", puzzle.name(), mutant.name)?;
        }
    }
    Ok(Verdict::Passed)
}
