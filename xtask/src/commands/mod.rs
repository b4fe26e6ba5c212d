//! The command line. Each command has a module that parses its flags and wires the other parts
//! together.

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
#[cfg(test)]
mod tests;
mod validate;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use gridcheck_exec::{Launch, serve_as_janitor};

use crate::app::App;
use crate::catalog::Catalog;
use crate::signals::Signals;
use crate::{Exit, worker};

/// Stress-tests a solution to a contest problem, and finds a small input on which it fails
#[derive(Parser)]
#[command(
    name = "gridcheck",
    bin_name = "gridcheck",
    version = concat!(env!("CARGO_PKG_VERSION"), " (", env!("GRIDCHECK_COMMIT"), ")"),
    after_help = "\
A PUZZLE is the problem to work on. It is a saved statement, a .puzzle file that describes the input,
a Kattis or Polygon package, or one of the built-in puzzles thief and wind.

Examples:
  Test a solution against a brute force, starting from the saved problem page:
    gridcheck check problem.html --reference brute.py --source mine.cpp
  Test a solution to an interactive problem. `init` writes an interactor for you to fill in:
    gridcheck init guess --statement problem.html
    gridcheck check guess.puzzle --source mine.cpp
  Judge a package's submissions, and search for what its tests miss:
    gridcheck check path/to/package
  Test the built-in solvers for ten seconds:
    gridcheck check

Exit status:
  0    nothing failed
  1    a failure was found
  2    an error, such as a wrong flag, an unreadable file or a compile error
  3    inconclusive, because of an open question, such as a sentence that was not understood
  130  interrupted"
)]
pub struct Cli {
    /// Print statistics at the end, and log every step to standard error
    #[arg(short, long, global = true, display_order = 100)]
    verbose: bool,
    #[command(subcommand)]
    command: Command,
}

// The user's commands, and two hidden ones with which gridcheck starts processes of its own.
// `worker` runs a built-in solver or a planted bug (a mutant), and `janitor` removes a run's
// processes and files when the run ends.
#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    User(Box<UserCommand>),
    #[command(hide = true)]
    Worker { puzzle: String, mutant: Option<String> },
    #[command(hide = true)]
    Janitor { folder: PathBuf },
}

// The commands that users run. A doc comment here would replace the program's help text.
#[derive(Subcommand)]
enum UserCommand {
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
    /// Print a tab completion script for a shell
    Completions {
        /// The shell that the script is for
        shell: clap_complete::Shell,
    },
}

impl Cli {
    pub fn run(self, catalog: Catalog, signals: &Signals) -> Result<Exit> {
        if self.verbose {
            let log = tracing_subscriber::fmt()
                .with_max_level(tracing::Level::DEBUG)
                .with_writer(std::io::stderr);
            log.with_timer(tracing_subscriber::fmt::time::uptime())
                .with_level(false)
                .with_target(false)
                .init();
        }
        // Only a user's command gets signal handlers. If a solver aborts in a worker, the worker
        // must die like any other program.
        match self.command {
            Command::User(command) => {
                signals.install()?;
                let janitor = Launch::current_executable(["janitor"])?;
                let app = App::new(catalog, signals.clone(), command.jobs(), Some(janitor))?;
                return app.session.run(|| command.run(&app));
            }
            Command::Worker { puzzle, mutant } => worker::child::serve(
                catalog.named(&puzzle).context("no such puzzle")?,
                mutant.as_deref(),
            )?,
            Command::Janitor { folder } => serve_as_janitor(&folder)?,
        }
        Ok(Exit::Passed)
    }
}

impl UserCommand {
    /// The value of `--jobs`, for the commands that have it.
    fn jobs(&self) -> Option<usize> {
        match self {
            Self::Check(command) => command.run.jobs,
            Self::Gen(command) => command.jobs,
            Self::Shrink(command) => command.run.jobs,
            Self::Locate(command) => command.run.jobs,
            Self::Replay(command) => command.run.jobs,
            Self::Exhaust(command) => command.run.jobs,
            Self::Slowest(command) => command.run.jobs,
            Self::Validate(command) => command.run.jobs,
            Self::Fuzz(command) => command.run.jobs,
            Self::Init(_)
            | Self::Lint(_)
            | Self::Solve(_)
            | Self::Report(_)
            | Self::Bench(_)
            | Self::Mutants(_)
            | Self::List(_)
            | Self::Completions { .. } => None,
        }
    }

    fn run(self, app: &App) -> Result<Exit> {
        match self {
            Self::Check(command) => command.run(app),
            Self::Init(command) => command.run(app).map(|()| Exit::Passed),
            Self::Lint(command) => command.run(app),
            Self::Solve(command) => command.run(app),
            Self::Gen(command) => command.run(app),
            Self::Shrink(command) => command.run(app),
            Self::Locate(command) => command.run(app),
            Self::Replay(command) => command.run(app),
            Self::Exhaust(command) => command.run(app),
            Self::Slowest(command) => command.run(app),
            Self::Validate(command) => command.run(app),
            Self::Report(command) => command.run(app),
            Self::Bench(command) => command.run(app),
            Self::Fuzz(command) => command.run(app),
            Self::Mutants(command) => command.run(app),
            Self::List(command) => command.run(app).map(|()| Exit::Passed),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "gridcheck", &mut script);
                std::io::stdout().write_all(&script)?;
                Ok(Exit::Passed)
            }
        }
    }
}
