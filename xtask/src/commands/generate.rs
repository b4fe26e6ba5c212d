use std::io::{self, BufWriter, Write};

use anyhow::Result;
use clap::Args;

use crate::options::{self, GeneratorOptions};
use crate::{Puzzles, Verdict, console};

/// Print the cases that `check` would generate
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck gen thief --cases 1000 --seed 7 --legal > cases.txt
  gridcheck gen wind --family maze --cases 3")]
pub struct Gen {
    /// The puzzle
    puzzle: String,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u64).range(1..))]
    cases: u64,
    #[command(flatten)]
    generator: GeneratorOptions,
    /// Keep to the statement's limits, as for an outside program
    #[arg(long)]
    legal: bool,
}

impl Gen {
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        let puzzle = options::find_puzzle(puzzles, &self.puzzle)?;
        let generator =
            self.generator.generator(puzzle, self.generator.choose_seed(), self.legal)?;
        if self.generator.seed.is_none() {
            console::note(&format!("seed {}", generator.seed));
        }
        let mut out = BufWriter::new(io::stdout().lock());
        write!(out, "{}", puzzle.preamble(self.cases))?;
        for index in 0..self.cases {
            write!(out, "{}", puzzle.show(&generator.case(puzzle, index)))?;
        }
        out.flush()?;
        Ok(Verdict::Passed)
    }
}
