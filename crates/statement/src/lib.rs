//! Writes the text of a description, from a statement or from samples alone. It knows nothing of runs.

mod guess;
mod samples;
mod statement;

pub use samples::from_samples;
pub use statement::{MAX_STATEMENT_BYTES, Sample, Statement, from_statement};

/// Starts a comment with what a statement promises and its description does not.
pub const NOT_UNDERSTOOD: &str = "# not understood:";

/// Starts a comment with the sentence that allows several answers.
pub const NEEDS_CHECKER: &str = "# needs a checker:";

/// The comments of a description that start so, each with its line's number.
pub fn comments<'a>(
    description: &'a str,
    start: &'a str,
) -> impl Iterator<Item = (usize, &'a str)> {
    (1..)
        .zip(description.lines())
        .filter_map(move |(number, line)| Some((number, line.trim().strip_prefix(start)?.trim())))
}
