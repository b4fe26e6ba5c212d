//! The inside of the `gridcheck` program. **This library has no stable interface**; the command
//! line is the product. It exists so that an example can run the program on a puzzle of its own.

mod checkout;
mod commands;
mod console;
mod corpus;
mod input;
mod interrupt;
mod libfuzzer;
mod options;
mod outside;
mod progress;
mod report;
mod rig;
mod session;
mod shrink;
mod store;
mod worker;

use std::process::ExitCode;

use clap::Parser;
use gridcheck_fuzz::Puzzle;

/// The puzzles that this build knows.
type Puzzles = &'static [&'static dyn Puzzle];

/// How a command ended, if the harness itself had no trouble.
#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
}

/// Runs the command line on these puzzles.
#[doc(hidden)]
pub fn main(puzzles: Puzzles) -> ExitCode {
    let command = commands::Command::parse();
    let run = std::panic::AssertUnwindSafe(|| {
        interrupt::install()?;
        command.run(puzzles)
    });
    ExitCode::from(match std::panic::catch_unwind(run) {
        _ if interrupt::check().is_err() => interrupt::EXIT_STATUS,
        Ok(Ok(Verdict::Passed)) => 0,
        Ok(Ok(Verdict::Failed)) => 1,
        Ok(Err(error)) if console::is_closed_pipe(&error) => 0,
        Ok(Err(error)) => {
            console::error(&error);
            2
        }
        Err(_already_printed) => 2,
    })
}
