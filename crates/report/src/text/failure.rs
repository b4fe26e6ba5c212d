//! Lays out a failure for a terminal: the verdict, the input, the outputs, the source lines that likely hold the bug
//! (the *suspects*), and the command to run next.

use gridcheck_engine::{Culprit, Failure, clip};
use unicode_width::UnicodeWidthStr;

use super::{SCREEN_COLUMNS, excerpt, plain};
use crate::console::{BAD, PLAIN, Styled, indent, printable};
use crate::failure::{FailureReport, RepairReport, SuspectReport};
use crate::failure_words::{REPAIR_HEADING, Section};
use crate::picture::{Picture, Topic};
use crate::{picture_text, transcript};

/// The number of lines that are shown from each end of the dialogue of an interactive problem.
const DIALOGUE_LINES: usize = 12;

/// Renders all that is known of a failure.
pub fn failure(failure: &FailureReport) -> Styled {
    [FailurePrinter::default().unshown_part(failure), FailurePrinter::last_part(failure)].concat()
}

/// Renders a failure that is not part of any report, as plain text.
pub fn failure_without_report(puzzle: &str, found: Failure) -> String {
    plain(failure(&FailureReport::new(puzzle, found))).trim().into()
}

/// Renders one failure piece by piece, while more is being found out about it.
#[derive(Default)]
pub struct FailurePrinter {
    has_started: bool,
    shown_notes: Vec<String>,
    shown_pictures: usize,
}

impl FailurePrinter {
    /// Renders what has not been shown yet. The first call includes the verdict, the input and the outputs, and
    /// later calls only new notes and pictures.
    pub fn unshown_part(&mut self, failure: &FailureReport) -> Styled {
        let (outputs, other_pictures): (Vec<_>, Vec<_>) = failure.pictures[self.shown_pictures..]
            .iter()
            .partition(|picture| picture.topic == Topic::Output);
        let mut text = if self.has_started { Styled::new() } else { first_part(failure, &outputs) };

        let new_notes = failure.notes.iter().filter(|note| !self.shown_notes.contains(note));
        let note_lines =
            new_notes.map(|note| format!("note: {}\n", note.replace('\n', "\n      ")));
        text.extend(paragraph(note_lines.collect()));
        text.extend(picture_text::render(&other_pictures));

        self.has_started = true;
        self.shown_notes = failure.notes.clone();
        self.shown_pictures = failure.pictures.len();
        text
    }

    /// Renders the end of a failure: the suspect lines, the saved files, and the command to run next.
    pub fn last_part(failure: &FailureReport) -> Styled {
        let mut text = Styled::new();
        if !failure.suspects.is_empty() {
            let lines = failure.suspects.iter().map(|suspect| suspect.line);
            let number_width = lines.max().unwrap_or(0).to_string().len();
            let suspects =
                failure.suspects.iter().map(|suspect| suspect_lines(suspect, number_width));
            text.extend(titled(failure.suspects_heading(), &String::from_iter(suspects)));
        }
        if let Some(RepairReport { line, old, new }) = &failure.repair {
            text.extend(titled(REPAIR_HEADING, &format!("{line} - {old}\n{line} + {new}")));
        }
        let mut ending =
            String::from_iter(failure.whereabouts().into_iter().map(|line| line + "\n"));
        if let Some(Section { heading, text: command }) = failure.next_commands().next() {
            ending += &format!("{heading}:\n{}", indent(&command));
        }
        text.extend(paragraph(ending));
        text
    }
}

/// Renders what is known as soon as the failing input has been minimized. `output_pictures` replace the text of outputs
/// that are too long to compare by eye.
fn first_part(failure: &FailureReport, output_pictures: &[&Picture]) -> Styled {
    let mut text = vec![(PLAIN, "\n".into()), (BAD, failure.headline()), (PLAIN, "\n".into())];
    text.extend(failure.remarks().into_iter().map(|remark| (PLAIN, format!("{remark}\n"))));
    let mut detail = paragraph(failure.detail.lines().map(|line| format!("{line}\n")).collect());
    // A failing interactor's own message tells more than the input does, so it comes first.
    if failure.culprit == Culprit::Interactor {
        text.append(&mut detail);
    }
    if !failure.input.is_empty() {
        text.extend(titled(&failure.input_heading(), &excerpt(&failure.input)));
    }
    if let Some(dialogue) = transcript::text(failure, DIALOGUE_LINES) {
        text.extend(titled("Dialogue", &dialogue));
    }
    for output in failure.outputs() {
        text.extend(titled(&output.heading, &excerpt(&output.text)));
    }
    text.extend(picture_text::render(output_pictures));
    text.extend(detail);
    text
}

/// Renders a suspect as a compiler would: the line, `^` under the suspicious part, and the reason. `number_width` is
/// the width of the column of line numbers.
fn suspect_lines(suspect: &SuspectReport, number_width: usize) -> String {
    let margin = " ".repeat(number_width);
    let source = clip(&suspect.source, SCREEN_COLUMNS).replace('\t', " ");
    let mut lines = format!("{:>number_width$} | {source}\n", suspect.line);
    if let Some([before, marked, _]) = suspect.split_at_mark()
        && before.len() + marked.len() <= SCREEN_COLUMNS
    {
        let width = |text: &str| printable(&text.replace('\t', " ")).width();
        lines +=
            &format!("{margin} | {}{}\n", " ".repeat(width(before)), "^".repeat(width(marked)));
    }
    lines + &format!("{margin} = {}\n", suspect.reason)
}

/// Renders an indented text under its heading, after an empty line.
fn titled(heading: &str, body: &str) -> Styled {
    paragraph(format!("{heading}:\n{}", indent(body)))
}

/// Puts an empty line before a block of lines. An empty block gives nothing.
fn paragraph(block: String) -> Styled {
    if block.is_empty() { Styled::new() } else { vec![(PLAIN, format!("\n{block}"))] }
}
