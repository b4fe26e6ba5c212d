//! The ways to fail, and when two failures count as the same.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Answer, Case};

/// A judge's verdict. It displays as the name that reports use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A number, but not the true one.
    WrongAnswer,
    /// An answer that its own witness does not support.
    BadWitness,
    /// A panic, a signal or an exit status other than 0.
    Crash,
    /// No end within the time limit.
    Timeout,
    /// More memory than the limit.
    MemoryLimit,
    /// More output than the limit.
    OutputLimit,
    /// Output that is not one number for each case.
    BadOutput,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::WrongAnswer => "wrong-answer",
            Self::BadWitness => "bad-witness",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::BadOutput => "bad-output",
        })
    }
}

/// What went wrong, apart from the input that it went wrong on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// The verdict.
    pub kind: Kind,
    /// What the subject printed, or what it did instead.
    pub actual: String,
    /// More for the reader, such as the end of standard error.
    pub detail: String,
    /// What tells this fault from others of its kind. It does not vary with the input.
    pub symptom: String,
}

impl Fault {
    /// A fault whose `actual` is also its symptom.
    pub fn new(kind: Kind, actual: impl Into<String>) -> Self {
        let actual = actual.into();
        Self { kind, symptom: actual.clone(), actual, detail: String::new() }
    }

    /// One bug gives many wrong numbers, so the symptom says only how the number is off.
    pub fn wrong_answer(expected: Answer, actual: Answer) -> Self {
        let symptom = match (actual.cmp(&expected), actual.abs_diff(expected)) {
            _ if actual < 0 => "negative",
            _ if expected < 0 => "not negative",
            (Ordering::Less, 1) => "one too low",
            (Ordering::Less, _) => "too low",
            (_, 1) => "one too high",
            _ => "too high",
        };
        Self { symptom: symptom.into(), ..Self::new(Kind::WrongAnswer, actual.to_string()) }
    }

    /// An answer whose witness has this `flaw`.
    pub fn bad_witness(actual: Answer, flaw: &str) -> Self {
        let (actual, detail) = (actual.to_string(), flaw.into());
        Self { kind: Kind::BadWitness, actual, detail, symptom: String::new() }
    }
}

/// Who is to blame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Culprit {
    /// What was under test.
    Subject,
    /// The built-in solver, which was asked to certify an answer past the oracle's reach.
    Solver,
    /// A recorded answer, or else the oracle that contradicts it.
    Record,
}

/// An input that fails.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// One case, unless the failure needs earlier cases in the same process.
    pub input: Vec<Case>,
    /// The true answer of each case, where it is known.
    pub expected: Vec<Option<Answer>>,
    /// What went wrong.
    pub fault: Fault,
    /// Who is to blame.
    pub culprit: Culprit,
    /// Why the puzzle's judge may accept this, if it may.
    pub excuse: Option<String>,
    /// The place of the input's last case among those compared with it.
    pub offset: usize,
}

impl Failure {
    /// The case that shows the failure.
    pub fn case(&self) -> &Case {
        self.input.last().expect("an input has a case")
    }

    /// Its true answer, if that is known.
    pub fn answer(&self) -> Option<Answer> {
        self.expected.last().copied().flatten()
    }

    /// Whether the two have the same verdict.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.fault.kind, it.culprit, it.excuse.is_some());
        key(self) == key(other)
    }

    /// Whether the two look like the same bug.
    pub fn is_same_symptom(&self, other: &Self) -> bool {
        self.is_same_kind(other)
            && (self.excuse.is_some() || self.fault.symptom == other.fault.symptom)
    }
}
