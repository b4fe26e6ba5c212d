//! The ways to fail, and when two failures count as the same.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::{GraphPicture, Picture};

/// A judge's verdict. It displays as the name that reports use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// An answer, but not a right one.
    #[default]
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
    /// Output that has not the form of an answer, or a generator's that is no valid input.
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

/// Words on the line of standard error that says what went wrong.
const HEADLINES: [&str; 7] =
    ["SUMMARY:", "panicked at", "panic:", "runtime error", "Error", "Exception", "Assertion"];

impl Fault {
    /// A fault that is like all others of its kind.
    pub fn new(kind: Kind, actual: impl Into<String>) -> Self {
        Self { kind, actual: actual.into(), detail: String::new(), symptom: String::new() }
    }

    /// One bug gives many wrong answers, so the symptom says only how the first wrong token is off.
    pub fn wrong_answer(expected: &str, actual: &str) -> Self {
        let is_word =
            |token: &str| token.len() <= 12 && token.bytes().all(|it| it.is_ascii_alphabetic());
        let symptom = match (expected.parse::<i128>(), actual.parse::<i128>()) {
            _ if actual.is_empty() => "too short".into(),
            _ if expected.is_empty() => "too long".into(),
            (Ok(expected), Ok(actual)) => {
                match (actual.cmp(&expected), actual.abs_diff(expected)) {
                    _ if actual < 0 && expected >= 0 => "negative",
                    _ if expected < 0 && actual >= 0 => "not negative",
                    (Ordering::Less, 1) => "one too low",
                    (Ordering::Less, _) => "too low",
                    (Ordering::Equal, _) => "written otherwise",
                    (_, 1) => "one too high",
                    _ => "too high",
                }
                .into()
            }
            _ if is_word(expected) && is_word(actual) && expected.len() != actual.len() => {
                format!("{actual} for {expected}")
            }
            _ => "another text".into(),
        };
        Self { symptom, ..Self::new(Kind::WrongAnswer, actual) }
    }

    /// `actual` says how the program ended.
    pub fn crash(actual: String, stderr: &str) -> Self {
        let headline =
            HEADLINES.iter().find_map(|word| stderr.lines().rfind(|line| line.contains(word)));
        // Words with digits are indices, addresses and process ids, which differ from run to run.
        let words = headline
            .unwrap_or_default()
            .split_whitespace()
            .filter(|word| !word.contains(char::is_numeric));
        let symptom = Vec::from_iter([actual.as_str()].into_iter().chain(words.take(12))).join(" ");
        Self { symptom, ..Self::new(Kind::Crash, actual) }
    }

    /// The same with more for the reader.
    pub fn with_detail(mut self, detail: &str) -> Self {
        if !detail.is_empty() && !self.detail.is_empty() && !self.detail.ends_with('\n') {
            self.detail.push('\n');
        }
        self.detail += detail;
        self
    }
}

/// Who is to blame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Culprit {
    /// What was under test.
    #[default]
    Subject,
    /// The built-in solver, which was asked to certify an answer past the oracle's reach.
    Solver,
    /// A recorded answer, or else the oracle that contradicts it.
    Record,
    /// The user's reference.
    Reference,
    /// The user's checker.
    Checker,
    /// The user's validator.
    Validator,
    /// The user's generator.
    Generator,
}

impl fmt::Display for Culprit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What should have been printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Answer {
    /// The answer to the failing case of a built-in puzzle.
    Number(i64),
    /// A whole output.
    Text(String),
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// A line of the subject's source that may hold the bug.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SuspectLine {
    /// It counts from 1.
    pub line: usize,
    /// What speaks for it, in a way that a person can test.
    pub reason: String,
    /// Its text.
    pub source: String,
}

/// One line of a source, before and after an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct LineChange {
    pub line: usize,
    pub old: String,
    pub new: String,
}

/// An input that fails. The judge makes it, later steps fill it in, and it is the report's JSON.
/// So these fields are public: add to them, but never change one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Failure {
    /// The puzzle's name.
    pub puzzle: String,
    /// The verdict.
    pub kind: Kind,
    /// Who is to blame.
    pub culprit: Culprit,
    /// What tells this bug from others. It does not vary with the input.
    pub symptom: String,
    /// One case, unless the failure needs more in the same process.
    pub input: String,
    /// The rows and columns of the first grid of its last case.
    pub shape: Option<(usize, usize)>,
    /// The cells of all its cases.
    pub cells: usize,
    /// The true answer, if that is known.
    pub expected: Option<Answer>,
    /// Those of all its cases, where `expected` has only one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answers: Option<String>,
    /// What the culprit printed, or what it did instead.
    pub actual: String,
    /// More for the reader, such as the end of standard error.
    pub detail: String,
    /// Why the puzzle's judge may accept this, if it may.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excuse: Option<String>,
    /// It is a reference or oracle against a stored answer, which no other input has.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub contradicts_record: bool,
    /// No smaller input fails in this way, among all that `tried` names.
    pub smallest: bool,
    /// Which smaller inputs were all tried.
    pub tried: Option<String>,
    /// It does not fail every time.
    pub flaky: bool,
    /// It needs more than one case to fail.
    pub carried_state: bool,
    /// The stage that found it.
    pub stage: String,
    /// Where it was found.
    pub origin: String,
    /// The name of the stored input that shows it, if one does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<String>,
    /// The seed and the index for which the user's generator fails.
    #[serde(skip)]
    pub generated: Option<(u64, u64)>,
    /// Where it is saved.
    pub file: Option<String>,
    /// What runs it again.
    pub command: Option<String>,
    /// What else we found out about its cause.
    pub notes: Vec<String>,
    /// Drawings of why it fails.
    pub pictures: Vec<Picture>,
    /// The graph of its last case, if that is small.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphPicture>,
    /// The lines that likely hold the bug, likeliest first, if they were looked for.
    pub suspects: Vec<SuspectLine>,
    /// An edit with which the program has survived a check.
    pub repair: Option<LineChange>,
    /// What looks for those, if that is yet to be done and can be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locate: Option<String>,
    /// In a merged report, each run that saw it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sightings: Vec<String>,
}

impl Failure {
    /// A failure that is yet to be given its input.
    pub fn new(culprit: Culprit, Fault { kind, actual, detail, symptom }: Fault) -> Self {
        let whose =
            if culprit == Culprit::Subject { String::new() } else { format!(" of the {culprit}") };
        let how = if symptom.is_empty() { symptom } else { format!(": {symptom}") };
        Self {
            kind,
            culprit,
            symptom: format!("{kind}{whose}{how}"),
            actual,
            detail,
            ..Self::default()
        }
    }

    /// The same, as it is reported if an error or a signal ends the run first.
    pub(super) fn unconfirmed(mut self) -> Self {
        self.notes.push("the run ended before this was confirmed in a fresh process".into());
        self
    }

    /// Whether the two have the same verdict.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.kind, it.culprit, it.excuse.is_some());
        key(self) == key(other)
    }

    /// Whether the two look like the same bug.
    pub fn is_same_symptom(&self, other: &Self) -> bool {
        self.is_same_kind(other) && (self.excuse.is_some() || self.symptom == other.symptom)
    }
}
