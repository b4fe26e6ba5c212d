//! Comments that mark what a description does not yet say about its problem.

/// What is unknown.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum QuestionKind {
    /// The statement makes a promise that no rule states, so a generated input may be invalid.
    NotUnderstood,
    /// The statement allows several answers, so an output that differs may still be right.
    NeedsChecker,
}

impl QuestionKind {
    /// The words that start a comment of this kind.
    pub const fn prefix(self) -> &'static str {
        match self {
            Self::NotUnderstood => "# not understood:",
            Self::NeedsChecker => "# needs a checker:",
        }
    }
}

/// A comment that asks the user to complete the description.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenQuestion {
    /// What is unknown.
    pub kind: QuestionKind,
    /// The comment's line in the description, counted from 1.
    pub line: usize,
    /// The sentence of the statement that raises the question.
    pub text: String,
}

impl OpenQuestion {
    /// The questions in the text of a description, in their order there.
    pub fn all_in(description: &str) -> Vec<Self> {
        let parse = |(line, comment): (usize, &str)| {
            [QuestionKind::NotUnderstood, QuestionKind::NeedsChecker].into_iter().find_map(|kind| {
                let text = comment.trim().strip_prefix(kind.prefix())?;
                Some(Self { kind, line, text: text.trim().into() })
            })
        };
        (1..).zip(description.lines()).filter_map(parse).collect()
    }
}
