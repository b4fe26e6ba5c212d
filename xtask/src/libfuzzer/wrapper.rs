//! Stands between cargo and rustc, so that only the code under test counts its coverage.
//!
//! Counting in the oracle would slow it, and would steer the fuzzer towards what is hard
//! for the oracle.

use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::Result;

const VARIABLE: &str = "GRIDCHECK_WRAPS_RUSTC";

/// The crates whose coverage guides the fuzzer: the solvers, the planted bugs, and the code that reads
/// descriptions and statements or generates inputs.
const UNDER_TEST: [&str; 5] = [
    "gridcheck_solver",
    "gridcheck_fuzz",
    "gridcheck_description",
    "gridcheck_generate",
    "gridcheck_statement",
];

/// Has a cargo command start this program in place of rustc.
pub(super) fn interpose(cargo: &mut Command) -> Result<()> {
    cargo.env("RUSTC_WRAPPER", std::env::current_exe()?).env(VARIABLE, "1");
    Ok(())
}

/// Becomes rustc if this process was started for that, and says why if it cannot.
pub fn wrap_rustc() -> Option<anyhow::Error> {
    std::env::var_os(VARIABLE)?;
    let mut words = Vec::from_iter(std::env::args_os().skip(1));
    if !words
        .windows(2)
        .any(|pair| pair[0] == "--crate-name" && UNDER_TEST.iter().any(|name| pair[1] == *name))
    {
        let is_binary = words.windows(2).any(|pair| pair[0] == "--crate-type" && pair[1] == "bin");
        let slows = |word: &str| {
            word.contains("sancov")
                || word.contains("sanitizer-coverage")
                || word == "-Cdebug-assertions"
        };
        words.retain(|word| is_binary || !slows(&word.to_string_lossy()));
    }
    let (rustc, arguments) = words.split_first()?;
    Some(Command::new(rustc).args(arguments).exec().into())
}
