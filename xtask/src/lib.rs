//! The command line of gridcheck. It parses flags, wires the other crates together and stores files.
//!
//! Each file in `commands/` is one command. A command gets an `App`, which holds the built-in
//! puzzles, the signal handlers and the session that runs programs. The command loads a `Problem`,
//! builds its programs as `Roles`, and runs *plans*, which are sets of cases, through `Stages`.
//! `Stages` saves, shrinks and explains each failure, and writes the reports.
//!
//! **This library has no stable interface**; the command line is the product. The library exists so
//! that a program can run that command line on puzzles of its own:
//!
//! ```
//! use std::process::ExitCode;
//!
//! use gridcheck_fuzz::{BuiltInPuzzle, WIND};
//!
//! static PUZZLES: [&BuiltInPuzzle; 1] = [&WIND];
//!
//! let arguments = ["gridcheck", "gen", "wind", "--seed", "1", "--cases", "1"];
//! assert_eq!(gridcheck::main(&PUZZLES, arguments.map(Into::into)), ExitCode::SUCCESS);
//! ```

mod advice;
mod app;
mod catalog;
mod checkout;
mod commands;
mod describe;
mod diagram;
mod libfuzzer;
mod options;
mod package;
mod progress;
mod reporter;
mod signals;
mod stages;
mod store;
mod test_set;
mod timing;
mod worker;

use std::ffi::OsString;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitCode;

use clap::Parser;
use gridcheck_fuzz::BuiltInPuzzle;
use gridcheck_report::console;

use crate::catalog::Catalog;
use crate::signals::Signals;

/// How a command ended, if gridcheck itself met no error.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Exit {
    Passed,
    Failed,
    /// The result cannot be trusted, since it is an open question which inputs are valid or which
    /// outputs are right.
    Inconclusive,
}

/// Runs a command line with these puzzles built in. The first argument is the program's name.
pub fn main(
    puzzles: &'static [&'static BuiltInPuzzle],
    arguments: impl IntoIterator<Item = OsString>,
) -> ExitCode {
    // While the fuzz targets are built, cargo starts this program as a wrapper around rustc.
    if let Some(error) = libfuzzer::wrap_rustc() {
        console::error(&error);
        return ExitCode::from(2);
    }
    let command = commands::Cli::try_parse_from(arguments)
        .unwrap_or_else(|error| options::with_tip_on_submissions(error).exit());
    let signals = Signals::new();
    // Status 2 means an error or a panic in gridcheck itself, and status 3 an inconclusive run.
    let result = catch_unwind(AssertUnwindSafe(|| command.run(Catalog(puzzles), &signals)));
    ExitCode::from(match result {
        _ if signals.cancellation.is_requested() => signals::EXIT_STATUS,
        Ok(Ok(Exit::Passed)) => 0,
        Ok(Ok(Exit::Failed)) => 1,
        Ok(Ok(Exit::Inconclusive)) => 3,
        Ok(Err(error)) if is_closed_pipe(&error) => 0,
        Ok(Err(error)) => {
            console::error(&error);
            2
        }
        Err(_already_printed) => 2,
    })
}

/// Whether the error only says that the reader of standard output has closed it, as `head` does.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let has_no_context = error.chain().count() == 1;
    has_no_context
        && error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
