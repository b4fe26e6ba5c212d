//! Renders the report as text for a terminal.

mod audit;
mod failure;
mod last_line;
mod stages;

pub use audit::needs_attention;
pub use failure::{FailurePrinter, failure, failure_without_report};
pub use last_line::last_line;
pub(crate) use stages::stage_details;
pub use stages::{refusals, stage, stage_title, test_line};

use gridcheck_engine::clip;

use crate::console::{Styled, count};
use crate::report::Report;

/// A text with more lines than this is shown only in part.
const SCREEN_LINES: usize = 60;
/// A text with a line of more bytes than this is shown only in part.
pub(crate) const SCREEN_COLUMNS: usize = 200;

/// How many lines of a longer text are shown, and how much of each. This is enough to recognize the text.
const EXCERPT_LINES: usize = 6;
const EXCERPT_COLUMNS: usize = 72;

/// Lists the open questions, which are the parts of the problem's statement that its `.puzzle` description does not yet
/// capture. Each comes with an example of the syntax that may settle it. Returns `None` if there are none.
pub fn open_questions(report: &Report) -> Option<String> {
    let mut text = format!(
        "The description (gridcheck's reading of the statement) has {}, so it is not certain which inputs are valid or which outputs are right:",
        count(report.open_questions.len() as u64, "open question")
    );
    for (question, example) in report.open_questions.iter().zip(&report.example_answers) {
        text += &format!("\n  {question}");
        if !example.is_empty() {
            text +=
                &format!("\n      a line of this kind may help (its names are made up): {example}");
        }
    }
    (!report.open_questions.is_empty()).then_some(text)
}

/// Returns the whole text if it fits a screen, or else its first lines and its size.
pub fn excerpt(text: &str) -> String {
    let lines = text.lines().count();
    let is_wide = text.lines().any(|line| line.len() > SCREEN_COLUMNS);
    if lines <= SCREEN_LINES && !is_wide {
        return text.into();
    }
    let start = text.lines().take(EXCERPT_LINES).map(|line| clip(line, EXCERPT_COLUMNS) + "\n");
    format!(
        "{}… {} and {:.0} in all\n",
        String::from_iter(start),
        count(lines as u64, "line"),
        bytesize::ByteSize(text.len() as u64)
    )
}

/// Strips the styles from a text.
pub(crate) fn plain(text: Styled) -> String {
    text.into_iter().map(|(_, piece)| piece).collect()
}
