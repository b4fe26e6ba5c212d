//! The ways to fail, and when two failures count as the same.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Transcript;

/// The kind of a failure, which is a judge's verdict. A kind displays as the name that reports use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// The program gave an answer, but not a right one.
    #[default]
    WrongAnswer,
    /// A built-in solver's *witness* does not support its answer. A witness is the evidence that comes with an answer,
    /// such as the cells to seal in the puzzle thief.
    BadWitness,
    /// A panic, a signal or an exit status other than 0.
    Crash,
    /// The program did not end within the time limit.
    Timeout,
    /// The program used more memory than the limit.
    MemoryLimit,
    /// The program printed more than the limit.
    OutputLimit,
    /// The output does not have the form of an answer, or a generator's output is not a valid input.
    BadOutput,
    /// A package's validators give the wrong verdict on one of its tests, as by rejecting an input that should be
    /// valid.
    InvalidTest,
    /// A submission of a package that does not get the verdict which the package expects.
    UnexpectedVerdict,
}

impl Kind {
    /// The verdict as a judge names it. `Display` gives the name that reports and file names use.
    pub fn verdict(self) -> &'static str {
        match self {
            Self::WrongAnswer => "wrong answer",
            Self::BadWitness => "wrong witness",
            Self::Crash => "runtime error",
            Self::Timeout => "time limit exceeded",
            Self::MemoryLimit => "memory limit exceeded",
            Self::OutputLimit => "output limit exceeded",
            Self::BadOutput => "wrong output format",
            Self::InvalidTest => "invalid test",
            Self::UnexpectedVerdict => "unexpected verdict",
        }
    }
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
            Self::InvalidTest => "invalid-test",
            Self::UnexpectedVerdict => "unexpected-verdict",
        })
    }
}

/// What went wrong in a run. A [`Failure`] adds the input and the culprit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// The verdict.
    pub kind: Kind,
    /// What the subject printed, or what it did instead.
    pub actual: String,
    /// Extra text for the reader, such as the end of standard error.
    pub detail: String,
    /// The text that tells this fault from others of its kind, and does not vary with the input.
    pub symptom: String,
    /// What a sanitized build has found, if the fault shows only there.
    pub undefined_behaviour: Option<Box<UndefinedBehaviour>>,
}

/// Something that C or C++ forbids, so that a program may do anything afterwards.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UndefinedBehaviour {
    /// What sort of thing happened.
    pub kind: UndefinedKind,
    /// The line of the source, if that is known.
    pub line: Option<usize>,
    /// The file and line that the sanitizer names, which may be in a header.
    pub place: String,
    /// The sanitizer's words.
    pub message: String,
}

impl UndefinedBehaviour {
    /// Whether both are on one line of the source or, where that is unknown, on one line of a header.
    pub(crate) fn is_on_same_line(&self, other: &Self) -> bool {
        self.line == other.line && (self.line.is_some() || self.place == other.place)
    }
}

/// The sorts of undefined behaviour that are judged differently.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum UndefinedKind {
    /// An access out of bounds, a failed assertion of the library or the like, which no program survives safely.
    InvalidOperation,
    /// An overflow, or another wrong value with which the program goes on. It may be intended, as in a hash.
    Overflow,
    /// An output that depends on memory which the program has not written.
    UninitializedRead,
}

/// Words that mark the line of standard error which says what went wrong, in the order in which they are looked for.
const HEADLINES: [&str; 7] =
    ["SUMMARY:", "panicked at", "panic:", "runtime error", "Error", "Exception", "Assertion"];

impl Fault {
    /// A fault with no symptom, which therefore counts as the same as any other of its kind.
    pub fn new(kind: Kind, actual: impl Into<String>) -> Self {
        Self {
            kind,
            actual: actual.into(),
            detail: String::new(),
            symptom: String::new(),
            undefined_behaviour: None,
        }
    }

    /// The fault for the first wrong token of an output. One bug gives many wrong answers, so the symptom says only in
    /// what way the token is off.
    pub fn wrong_answer(expected: &str, actual: &str) -> Self {
        // A short word is likely to be a fixed answer such as `YES`, which does not vary with the input.
        let is_word =
            |token: &str| token.len() <= 12 && token.bytes().all(|byte| byte.is_ascii_alphabetic());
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

    /// The fault for a crash. `actual` says how the program ended, and the symptom also quotes the headline of
    /// `stderr`.
    pub fn crash(actual: String, stderr: &str) -> Self {
        let headline =
            HEADLINES.iter().find_map(|word| stderr.lines().rfind(|line| line.contains(word)));
        let symptom = symptom_of_crash(&actual, headline.unwrap_or_default());
        Self { symptom, ..Self::new(Kind::Crash, actual) }
    }

    /// The crash that stands for undefined behaviour in the source file named `source`.
    pub fn undefined(source: &str, behaviour: UndefinedBehaviour) -> Self {
        let place = behaviour.line.map_or(String::new(), |line| format!(" at {source}:{line}"));
        let what = format!("undefined behaviour{place}:");
        // A message such as `signed integer overflow: 5 * 7` varies with the input after its colon, so the symptom has
        // only the part before it.
        let symptom =
            symptom_of_crash(&what, behaviour.message.split(':').next().unwrap_or_default());
        let fault = Self::new(Kind::Crash, format!("{what} {}", behaviour.message));
        Self { symptom, undefined_behaviour: Some(behaviour.into()), ..fault }
    }

    /// Appends text for the reader to the fault's detail.
    pub fn with_detail(mut self, detail: &str) -> Self {
        append_on_new_line(&mut self.detail, detail);
        self
    }
}

/// Appends `addition` to `text`. If both have content, the addition starts on a line of its own.
pub(super) fn append_on_new_line(text: &mut String, addition: &str) {
    if !addition.is_empty() && !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text.push_str(addition);
}

/// The most words of an error message that a symptom quotes. The start of a message names the error, and the rest is
/// likelier to vary with the input, which would make one bug look like several.
const SYMPTOM_WORDS: usize = 12;

/// The symptom of a crash: how the program ended, and the start of its error message.
fn symptom_of_crash(ending: &str, message: &str) -> String {
    // Words with digits are indices, addresses and process ids, which differ from run to run.
    let words = message.split_whitespace().filter(|word| !word.contains(char::is_numeric));
    Vec::from_iter([ending].into_iter().chain(words.take(SYMPTOM_WORDS))).join(" ")
}

/// Who is to blame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Culprit {
    /// The program under test.
    #[default]
    Subject,
    /// The built-in solver, which was asked for an answer with a checkable proof, on a case too large for the oracle.
    Solver,
    /// A stored answer that the oracle contradicts. Either of the two may be wrong.
    Record,
    /// The user's reference.
    Reference,
    /// The user's checker.
    Checker,
    /// The user's validator.
    Validator,
    /// The user's generator.
    Generator,
    /// The user's interactor.
    Interactor,
    /// The tests or the expectations of a package.
    Package,
    /// One of several subjects that disagree, where no majority tells which.
    Undecided,
}

impl Culprit {
    /// The culprit as a sentence names it. `Display` gives the name that the JSON report uses.
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Subject => "the solution",
            Self::Solver => "the built-in solver",
            Self::Record => "the stored answer",
            Self::Reference => "the reference",
            Self::Checker => "the checker",
            Self::Validator => "the validator",
            Self::Generator => "the generator",
            Self::Interactor => "the interactor",
            Self::Package => "the package",
            Self::Undecided => "one of the solutions",
        }
    }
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

/// The input of a failure: one case, unless the failure needs more in the same process.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FailingInput {
    /// What the programs read.
    pub text: String,
    /// The number of cells in all cases of the input.
    pub cells: usize,
    /// The rows and columns of the first grid of the failing case.
    pub shape: Option<(usize, usize)>,
}

/// One of the different answers in a *vote*, which compares several subjects with each other where there is no true
/// answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ballot {
    /// The names of the subjects that gave the answer, in alphabetical order.
    pub programs: Vec<String>,
    /// What one of those subjects printed.
    pub output: String,
}

/// What must be run to see a failure again.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Rerun {
    /// The failure's input.
    #[default]
    Input,
    /// The stored input that the failure's origin names, with its stored answer.
    StoredInput,
    /// The user's generator, which failed before there was an input.
    Generator {
        /// The seed of the run.
        seed: u64,
        /// The index of the case in the run.
        index: u64,
    },
}

/// An input on which some program fails, as the judge saw it. Explanations, suspect lines and files
/// are added around it by the engine's callers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Failure {
    /// The input.
    pub input: FailingInput,
    /// The verdict.
    pub kind: Kind,
    /// Who is to blame.
    pub culprit: Culprit,
    /// The name of the subject that failed, if one of the user's did.
    pub program: Option<String>,
    /// The different answers, with the commonest first, if the failure rests on a vote.
    pub votes: Vec<Ballot>,
    /// The dialogue, if the problem is interactive.
    pub transcript: Option<Arc<Transcript>>,
    /// The text that tells this bug from others, and does not vary with the input.
    pub symptom: String,
    /// The true answer, if that is known.
    pub expected: Option<Answer>,
    /// The true answers to all cases of the input, where `expected` has only the failing case's.
    pub answers: Option<String>,
    /// What the culprit printed, or what it did instead.
    pub actual: String,
    /// Extra text for the reader, such as the end of standard error.
    pub detail: String,
    /// What a sanitized build has found, if the failure shows only there.
    pub undefined_behaviour: Option<Box<UndefinedBehaviour>>,
    /// Why the problem's online judge might accept this answer although it is wrong, if there is such a reason.
    pub excuse: Option<String>,
    /// Whether a reference disagrees with a stored answer. Such a failure cannot be shrunk, since a changed input has
    /// no stored answer.
    pub contradicts_record: bool,
    /// Whether the failure needs more than one case in the input.
    pub carried_state: bool,
    /// Whether some fresh run of the input did not fail.
    pub flaky: bool,
    /// Whether an error or a signal ended the run before a fresh process could confirm the failure.
    pub unconfirmed: bool,
    /// Where the failure was found, in words.
    pub origin: String,
    /// What must be run to see the failure again.
    pub rerun: Rerun,
}

impl Failure {
    /// A failure that is yet to be given its input.
    pub fn new(culprit: Culprit, fault: Fault) -> Self {
        let Fault { kind, actual, detail, symptom, undefined_behaviour } = fault;
        let whose = match culprit {
            Culprit::Subject | Culprit::Undecided => String::new(),
            _ => format!(" of the {culprit}"),
        };
        let how = if symptom.is_empty() { symptom } else { format!(": {symptom}") };
        Self {
            kind,
            culprit,
            symptom: format!("{kind}{whose}{how}"),
            actual,
            detail,
            undefined_behaviour,
            ..Self::default()
        }
    }

    /// Whether two failures have the same kind and blame the same program, and both or neither have an excuse.
    fn is_same_verdict(&self, other: &Self) -> bool {
        let key = |failure: &Self| (failure.kind, failure.culprit, failure.excuse.is_some());
        key(self) == key(other) && self.program == other.program
    }

    /// Whether two failures have the same verdict. If both come from a vote, the subjects must also fall into the same
    /// groups.
    pub(crate) fn is_same_kind(&self, other: &Self) -> bool {
        let [own_split, other_split] =
            [self, other].map(|failure| failure.votes.iter().map(|ballot| &ballot.programs));
        let are_both_votes = !self.votes.is_empty() && !other.votes.is_empty();
        self.is_same_verdict(other) && (!are_both_votes || own_split.eq(other_split))
    }

    /// Whether two failures look like the same bug.
    pub fn is_same_symptom(&self, other: &Self) -> bool {
        self.is_same_verdict(other) && (self.excuse.is_some() || self.symptom == other.symptom)
    }
}
