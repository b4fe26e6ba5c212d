//! The ways in which an output can be judged.

use super::Program;

/// How the subject's output for an input is judged.
#[derive(Clone, Copy)]
pub enum Protocol<'a> {
    /// The output must match the true answer, which is the reference's or a stored one.
    Reference,
    /// This checker accepts or refuses the output. It is given the true answer, if there is one.
    Checker(&'a dyn Program),
}

impl<'a> Protocol<'a> {
    /// The checker, if the protocol has one.
    pub fn checker(self) -> Option<&'a dyn Program> {
        match self {
            Self::Reference => None,
            Self::Checker(checker) => Some(checker),
        }
    }

    /// Whether an input has only one right output, so that any difference from it shows a bug.
    pub fn has_unique_answers(self) -> bool {
        matches!(self, Self::Reference)
    }
}
