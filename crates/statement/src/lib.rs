//! Writes the text of a `.puzzle` description from a problem's statement, or from its sample inputs.
//!
//! [`from_statement`] takes a saved page, Markdown or copied text, and gives a [`Statement`]: the
//! description, and the [`Sample`]s that the page has. A sentence that it cannot turn into a rule
//! stays in the description as a comment, which is an open question for the user. [`from_samples`]
//! sees only inputs, so it finds the layout and has to guess the bounds.
//!
//! Every description that this crate writes has been parsed, and accepts every sample. The crate works
//! offline, and knows nothing of generating inputs or running programs.
//!
//! ````
//! use gridcheck_description::Description;
//!
//! let page = "## Constraints\n- $1 \\le N \\le 100$\n## Input\n$N$\n## Output\nPrint twice $N$.\n\
//!             ```input1\n7\n```\n";
//! let statement = gridcheck_statement::from_statement(page, &[])?;
//! let description = Description::parse(&statement.description)?;
//! assert!(description.read("100").is_ok());
//! assert!(description.read("101").is_err());
//! assert_eq!(statement.samples[0].input, "7\n");
//! # anyhow::Ok(())
//! ````

mod guess;
mod samples;
mod statement;

pub use samples::from_samples;
pub use statement::{MAX_STATEMENT_BYTES, Sample, Statement, from_statement};
