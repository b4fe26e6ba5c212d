//! Tells the user how to correct a problem's *description*, the `.puzzle` text that defines its valid inputs.
//!
//! The advice depends on what the user has already. A package often has no `.puzzle` file, since gridcheck infers its
//! description from the statement on every run.

use gridcheck_description::QuestionKind;
use gridcheck_engine::{HelperRole, Problem};
use gridcheck_report::{console, warnings};
use gridcheck_statement::GUESSED_BOUNDS;

use crate::options::path_argument;
use crate::{checkout, describe};

/// Says how to answer the problem's *open questions*, the comments in its description that mark what is missing.
pub fn for_open_questions(problem: &Problem) -> String {
    let mut lines = Vec::new();
    if problem.has_open_question(QuestionKind::NotUnderstood) {
        // With no file to open, the user could not tell whether the description already covers a question.
        if problem.description_file.is_none() {
            let source = problem.description.source().lines();
            let rules = source.filter(|line| !line.is_empty() && !line.starts_with('#'));
            let rules = console::indent(&Vec::from_iter(rules).join("\n"));
            lines.push(format!("So far, the description is:\n{}", rules.trim_end()));
        }
        lines.extend([
            format!("{}, and find each comment that starts with `{}`.", how_to_open(problem), QuestionKind::NotUnderstood.prefix()),
            "If it restricts nothing, or the description already says the same, just delete the comment. Otherwise add what is missing, and then delete it.".into(),
            "`gridcheck lint --help` has a summary of the syntax.".into(),
            match problem.helpers.contains_key(&HelperRole::Validator) {
                true => "You can also delete a comment whose rule the validator checks.".into(),
                false => "For a rule that no line can express, write a program that rejects invalid inputs, and give it as --validator. If few random inputs meet the rule, also write one that prints valid inputs, and give it as --generator.".into(),
            },
        ]);
    }
    if problem.has_open_question(QuestionKind::NeedsChecker) {
        let replace = format!(
            "{}, and replace the line that starts with `{}`",
            how_to_open(problem),
            QuestionKind::NeedsChecker.prefix()
        );
        lines.push(match unused_checker(problem) {
            Some(name) => format!(
                "A checker must judge the outputs, since there may be several right ones. Two steps set it up:\n  \
                 1. Fill in the function check_case in {name}, if you have not yet.\n  \
                 2. {replace} with: checker \"{name}\""
            ),
            None => format!(
                "{replace} with a line that says how outputs are judged. If only one output is right, delete it."
            ),
        });
    }
    lines.join("\n")
}

/// Reminds the user of [`for_open_questions`] in one line, for when a failure has pushed that advice off the screen.
pub fn next_step_for_open_questions(problem: &Problem) -> String {
    format!(
        "There is no verdict until the open questions are answered. {}, and answer them there.",
        how_to_open(problem)
    )
}

/// Warns of the limits that were guessed from a package's tests, if the user has not seen its description. No input
/// beyond those limits is generated or accepted, even if the problem allows it.
pub fn for_guessed_limits(problem: &Problem) -> Option<String> {
    let lines = problem.description.source().lines();
    let guessed =
        Vec::from_iter(lines.filter_map(|line| line.strip_suffix(GUESSED_BOUNDS)).map(str::trim));
    (problem.description_file.is_none() && !guessed.is_empty()).then(|| {
        format!(
            "some limits or characters in {} are guessed from the tests, and no input goes beyond them. {}, and correct the guesses",
            Vec::from_iter(guessed.iter().map(|line| format!("`{line}`"))).join(", "),
            how_to_open(problem)
        )
    })
}

/// Warns of a checker that was written for the description and is not in use, unless an open question asks for it
/// anyway. Without the checker, a right output that differs from the reference's fails.
pub fn for_unused_checker(problem: &Problem) -> Option<String> {
    let name = unused_checker(problem)
        .filter(|_| !problem.has_open_question(QuestionKind::NeedsChecker))?;
    Some(format!(
        "{name} is not used, so every output must equal the reference's. If several outputs can be right, add this line to the description: checker \"{name}\""
    ))
}

/// The name of the checker's template beside the description, if there is one and the problem has no checker.
fn unused_checker(problem: &Problem) -> Option<String> {
    let description = problem.description_file.as_deref()?;
    let name = describe::template_name(description, HelperRole::Checker);
    (!problem.has_judging_program() && description.with_file_name(&name).exists()).then_some(name)
}

/// Says what to do about a validator that rejects inputs which the description allows.
pub fn for_rejected_inputs(problem: &Problem) -> String {
    let fallback =
        warnings::advice_on_generator(problem.helpers.contains_key(&HelperRole::Generator));
    format!(
        "The validator probably checks a rule that the description lacks. {} If no line can express it, {fallback}.",
        for_missing_rule(problem)
    )
}

/// Says how to add a rule that the description lacks.
pub fn for_missing_rule(problem: &Problem) -> String {
    format!("{}, and add that rule as a `require` line.", how_to_open(problem))
}

/// Returns the start of a sentence that tells the user to open the description for editing.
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
