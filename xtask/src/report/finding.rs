//! A failure, ready to be shown.

use std::path::PathBuf;

use gridcheck_fuzz::Answer;
use gridcheck_fuzz::failure::{Culprit, Kind};
use gridcheck_fuzz::puzzle::Author;

use crate::rig::Rig;
use crate::shrink::Shrunk;
use crate::{checkout, options};

pub struct Finding {
    pub puzzle: &'static str,
    pub kind: Kind,
    pub culprit: Culprit,
    /// In the puzzle's text format.
    pub input: String,
    /// The rows and columns of the input's last case, if it is a grid.
    pub shape: Option<(usize, usize)>,
    /// The input needs more than one case to fail.
    pub carried_state: bool,
    /// The true answer of the input's last case.
    pub expected: Option<Answer>,
    pub actual: String,
    pub detail: String,
    /// The oracle's witness, drawn on the grid.
    pub picture: Option<String>,
    pub smallest: bool,
    pub flaky: bool,
    pub origin: String,
    pub file: Option<String>,
    pub command: Option<String>,
}

impl Finding {
    pub fn new(
        rig: &Rig,
        Shrunk { failure, smallest, flaky }: Shrunk,
        origin: String,
        file: Option<PathBuf>,
    ) -> Self {
        let command = file.as_deref().map(|file| {
            let words =
                ["replay".into(), options::path_word(file)].into_iter().chain(rig.options.words());
            format!("{} {}", checkout::our_name(), shell_words::join(words))
        });
        Self {
            puzzle: rig.puzzle.name(),
            kind: failure.fault.kind,
            culprit: failure.culprit,
            input: rig.puzzle.write(&failure.input),
            shape: Some(failure.case().grid.shape()),
            carried_state: failure.input.len() > 1 && !flaky,
            expected: failure.answer(),
            picture: rig.puzzle.draw(failure.case(), Author::Oracle).ok().flatten(),
            actual: failure.fault.actual,
            detail: failure.fault.detail,
            smallest,
            flaky,
            origin,
            file: file.map(|file| file.display().to_string()),
            command,
        }
    }

    /// A crash on input that is no grid.
    pub fn raw_crash(puzzle: &'static str, input: String, origin: String) -> Self {
        Self {
            puzzle,
            kind: Kind::Crash,
            culprit: Culprit::Subject,
            input,
            shape: None,
            carried_state: false,
            expected: None,
            actual: "the fuzz target crashed".into(),
            detail: String::new(),
            picture: None,
            smallest: false,
            flaky: false,
            origin,
            file: None,
            command: None,
        }
    }
}
