//! The command line: one module a command, which only wires the rest together.

mod bench;
mod check;
mod exhaust;
mod fuzz;
mod generate;
mod init;
mod lint;
mod list;
mod locate;
mod mutants;
mod replay;
mod report;
mod shrink;
mod slowest;
mod solve;
mod validate;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};

use crate::catalog::Catalog;
use crate::program::{janitor, worker};
use crate::{Exit, interrupt};

/// Finds the bug in a solution to a contest problem, and shrinks the input that shows it
#[derive(Parser)]
#[command(
    name = "gridcheck",
    bin_name = "gridcheck",
    version = concat!(env!("CARGO_PKG_VERSION"), " (", env!("GRIDCHECK_COMMIT"), ")"),
    after_help = "\
PUZZLE is the path of a .puzzle file, or a built-in puzzle; `list` names those.

Examples:
  gridcheck init rooms samples/*.in         describe your problem's input
  gridcheck check rooms.puzzle --reference brute.py --source mine.cpp
  gridcheck check                           the built-in solvers, for ten seconds

Exit status: 0 nothing failed, 1 a failure was found, 2 bad usage, bad input or a fault of the harness,
130 interrupted."
)]
pub struct Cli {
    /// Log each run of a program, with its input and its purpose, to standard error
    #[arg(short, long, global = true)]
    verbose: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Check),
    Init(init::Init),
    Lint(lint::Lint),
    Solve(solve::Solve),
    Gen(generate::Gen),
    Shrink(shrink::Shrink),
    Locate(locate::Locate),
    Replay(replay::Replay),
    Exhaust(exhaust::Exhaust),
    Slowest(slowest::FindSlowest),
    Validate(validate::Validate),
    Report(report::Merge),
    Bench(bench::Bench),
    Fuzz(fuzz::Fuzz),
    Mutants(mutants::Mutants),
    List(list::List),
    /// Print the script that completes commands and flags in a shell
    Completions {
        shell: clap_complete::Shell,
    },
    #[command(hide = true)]
    Worker {
        puzzle: String,
        mutant: Option<String>,
    },
    #[command(hide = true)]
    Janitor {
        folder: PathBuf,
    },
}

impl Cli {
    pub fn run(self, catalog: Catalog) -> Result<Exit> {
        if self.verbose {
            let log = tracing_subscriber::fmt()
                .with_max_level(tracing::Level::DEBUG)
                .with_writer(std::io::stderr);
            log.with_timer(tracing_subscriber::fmt::time::uptime())
                .with_level(false)
                .with_target(false)
                .init();
        }
        self.command.run(catalog)
    }
}

impl Command {
    fn run(self, catalog: Catalog) -> Result<Exit> {
        // A worker must die of a solver's abort as any program would.
        if !matches!(self, Self::Worker { .. } | Self::Janitor { .. }) {
            interrupt::install()?;
        }
        match self {
            Self::Check(command) => return command.run(catalog),
            Self::Init(command) => command.run()?,
            Self::Lint(command) => return command.run(catalog),
            Self::Solve(command) => return command.run(catalog),
            Self::Gen(command) => return command.run(catalog),
            Self::Shrink(command) => return command.run(catalog),
            Self::Locate(command) => return command.run(catalog),
            Self::Replay(command) => return command.run(catalog),
            Self::Exhaust(command) => return command.run(catalog),
            Self::Slowest(command) => return command.run(catalog),
            Self::Validate(command) => return command.run(catalog),
            Self::Report(command) => return command.run(),
            Self::Bench(command) => return command.run(catalog),
            Self::Fuzz(command) => return command.run(catalog),
            Self::Mutants(command) => return command.run(catalog),
            Self::List(command) => command.run(catalog)?,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "gridcheck", &mut script);
                std::io::stdout().write_all(&script)?;
            }
            Self::Worker { puzzle, mutant } => worker::serve(
                catalog.extras(&puzzle).context("no such puzzle")?,
                mutant.as_deref(),
            )?,
            Self::Janitor { folder } => janitor::serve(&folder)?,
        }
        Ok(Exit::Passed)
    }
}
