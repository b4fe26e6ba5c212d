//! Tells the user how to correct a problem's *description*, the `.puzzle` text that defines its valid inputs.
//!
//! The advice depends on what the user has already. A package often has no `.puzzle` file, since gridcheck infers its
//! description from the statement on every run.

use gridcheck_description::QuestionKind;
use gridcheck_engine::{HelperRole, Problem};

use crate::checkout;
use crate::options::path_argument;

/// Says how to answer the problem's *open questions*, the comments in its description that mark what is missing.
pub fn for_open_questions(problem: &Problem) -> String {
    let is_asked = |kind: &QuestionKind| problem.has_open_question(*kind);
    let kinds =
        [QuestionKind::NotUnderstood, QuestionKind::NeedsChecker].into_iter().filter(is_asked);
    let prefixes = Vec::from_iter(kinds.map(|kind| format!("`{}`", kind.prefix())));
    let mut lines = vec![
        format!(
            "{}, and find each comment that starts with {}.",
            how_to_open(problem),
            prefixes.join(" or ")
        ),
        "Correct the description if it lacks that fact, and then delete the comment.".into(),
    ];
    if is_asked(&QuestionKind::NotUnderstood) {
        lines.push(match problem.helpers.contains_key(&HelperRole::Validator) {
            true => "You can also delete a comment whose rule the validator checks.".into(),
            false => "For a rule that no line can express, write a program that rejects invalid inputs, and give it as --validator.".into(),
        });
    }
    lines.push("`gridcheck lint --help` has a summary of the syntax.".into());
    lines.join("\n")
}

/// Says what to do about a validator that rejects inputs which the description allows.
pub fn for_rejected_inputs(problem: &Problem) -> String {
    format!(
        "It probably checks a rule that the description lacks. {}, and add that rule as a `require` line.",
        how_to_open(problem)
    )
}

/// The start of a sentence that tells the user to open the description for editing.
fn how_to_open(problem: &Problem) -> String {
    if let Some(file) = &problem.description_file {
        return format!("Open {}", file.display());
    }
    let package = problem.path.as_deref().map_or(problem.name.clone(), path_argument);
    format!(
        "Write the description to a file with `{} init {}`, move that file into the package's top folder",
        checkout::program_name(),
        shell_words::quote(&package)
    )
}
