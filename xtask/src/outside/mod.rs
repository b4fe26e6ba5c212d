//! Outside programs: building them, running them within limits, and reading their answers.
//!
//! This guards against accidents. It is not a security sandbox.

mod build;
mod group;
mod java;
mod launch;
mod process;
mod program;

pub use build::build;
pub use group::Group;
pub use launch::Launch;
pub use process::{Limits, run};
pub use program::{Dialect, Program};

use anyhow::{Context, Result, ensure};

/// Splits an option's value as a shell would. The first word is the program.
pub fn split_command(flag: &str, text: &str) -> Result<Vec<std::ffi::OsString>> {
    let words = shell_words::split(text).with_context(|| format!("cannot split {flag}"))?;
    ensure!(!words.is_empty(), "{flag} is empty");
    Ok(words.into_iter().map(Into::into).collect())
}
