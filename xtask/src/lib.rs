//! The inside of the `gridcheck` program: everything that touches the outside. **This library has no
//! stable interface**; the command line is the product. It exists so that an example can run the
//! program on a puzzle of its own.

mod catalog;
mod checkout;
mod commands;
mod console;
mod interrupt;
mod libfuzzer;
mod locate;
mod options;
mod program;
mod report;
mod stages;
mod store;
mod test_set;
mod timing;

use std::process::ExitCode;

use clap::Parser;
use gridcheck_fuzz::builtin::Extras;

/// How a command ended, if the harness itself had no trouble.
#[derive(Clone, Copy, PartialEq)]
enum Exit {
    Passed,
    Failed,
}

/// Runs the command line with these puzzles built in.
#[doc(hidden)]
pub fn main(puzzles: &'static [&'static Extras]) -> ExitCode {
    if let Some(error) = libfuzzer::wrap_rustc() {
        console::error(&error);
        return ExitCode::from(2);
    }
    let command = commands::Cli::parse();
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        command.run(catalog::Catalog(puzzles))
    }));
    program::janitor::finish();
    ExitCode::from(match result {
        _ if interrupt::check().is_err() => interrupt::EXIT_STATUS,
        Ok(Ok(Exit::Passed)) => 0,
        Ok(Ok(Exit::Failed)) => 1,
        Ok(Err(error)) if console::is_closed_pipe(&error) => 0,
        Ok(Err(error)) => {
            console::error(&error);
            2
        }
        Err(_already_printed) => 2,
    })
}
