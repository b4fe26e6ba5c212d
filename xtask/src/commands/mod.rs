//! The command line: one module a command.

mod bench;
mod check;
mod exhaust;
mod fuzz;
mod generate;
mod list;
mod mutants;
mod replay;
mod shrink;
mod solve;
mod validate;

use anyhow::Result;
use clap::Parser;

use crate::{Puzzles, Verdict, worker};

/// Checks solvers of grid puzzles against exhaustive oracles, and shrinks whatever disagrees
#[derive(Parser)]
#[command(
    name = "gridcheck",
    bin_name = "gridcheck",
    version,
    after_help = "\
Examples:
  gridcheck check                           both built-in solvers, for ten seconds
  gridcheck check thief --source mine.cpp   find the bug in your solution
  gridcheck solve wind map.txt --explain    an answer, and why

Exit status: 0 all agree, 1 a failure was found, 2 bad usage, bad input or a fault of the harness,
130 interrupted."
)]
pub enum Command {
    Check(check::Check),
    Solve(solve::Solve),
    Gen(generate::Gen),
    Shrink(shrink::Shrink),
    Replay(replay::Replay),
    Fuzz(fuzz::Fuzz),
    Exhaust(exhaust::Exhaust),
    Mutants(mutants::Mutants),
    Validate(validate::Validate),
    Bench(bench::Bench),
    /// Name the puzzles, their generator families and their planted bugs
    List,
    #[command(hide = true)]
    Worker,
}

impl Command {
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        match self {
            Self::Check(command) => command.run(puzzles),
            Self::Solve(command) => command.run(puzzles),
            Self::Gen(command) => command.run(puzzles),
            Self::Shrink(command) => command.run(puzzles),
            Self::Replay(command) => command.run(puzzles),
            Self::Fuzz(command) => command.run(puzzles),
            Self::Exhaust(command) => command.run(puzzles),
            Self::Mutants(command) => command.run(puzzles),
            Self::Validate(command) => command.run(puzzles),
            Self::Bench(command) => command.run(puzzles),
            Self::List => list::run(puzzles),
            Self::Worker => worker::serve(puzzles).map(|()| Verdict::Passed),
        }
    }
}
