//! The messages between a worker and its parent, each sent as one line of JSON. Both processes are
//! the same build, so the format may change freely.
//!
//! A *worker* is the child process in which a built-in puzzle's solver runs. A *plan* is a set of
//! cases, which the worker runs in numbered batches. The *findings* of a batch are its counts,
//! failures and warnings.

use std::time::Duration;

use gridcheck_engine::{
    Answer, Ballot, Culprit, Event, FailingInput, Failure, Findings, Kind, Ledger, Plan,
    RejectedWorstCase, Request, Rerun, Response, Slowest, Transcript, UndefinedBehaviour,
};
use gridcheck_fuzz::WhatIsWrong;
use gridcheck_report::Picture;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A request from the parent to the worker.
#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    /// Solve the input with this text. The [`Request`] may set a time limit.
    Answer(String, Request),
    /// Draw the last case of the input with this text, to illustrate what is wrong.
    Explain(String, WhatIsWrong),
    /// Run a whole plan on this many threads, so that a case costs no round trip.
    Run(Box<Plan>, usize),
}

/// A message from the worker to the parent.
#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    /// The response to [`Order::Answer`], and the time that it took.
    Reply(Box<Response>, Duration),
    /// The drawings for [`Order::Explain`].
    Pictures(Vec<Picture>),
    /// The batch of this number has started.
    Started(u64),
    /// A batch has finished, with these findings.
    Finished(Box<FindingsMessage>),
    /// The plan has ended.
    Done,
    /// The order could not be carried out, for this reason.
    Error(String),
}

impl From<Event> for Message {
    fn from(event: Event) -> Self {
        match event {
            Event::Started(batch) => Self::Started(batch),
            Event::Finished(findings) => Self::Finished(Box::new((*findings).into())),
        }
    }
}

/// The engine's [`Findings`] in a form that serde can send. The field `kept` is left out, since no
/// plan that a worker runs asks for its passing inputs.
#[derive(Serialize, Deserialize)]
pub(super) struct FindingsMessage {
    pub batch: u64,
    pub ledger: Ledger,
    items: u64,
    rejected_worst_case: Option<RejectedWorstCase>,
    failures: Vec<FailureMessage>,
    excused: Option<FailureMessage>,
    warnings: Vec<String>,
    /// The seconds and the text of the slowest input. A worker has only one subject.
    slowest: Option<(f64, String)>,
}

impl From<Findings> for FindingsMessage {
    fn from(findings: Findings) -> Self {
        Self {
            batch: findings.batch,
            ledger: findings.ledger,
            items: findings.items,
            rejected_worst_case: findings.rejected_worst_case,
            failures: findings.failures.into_iter().map(FailureMessage).collect(),
            excused: findings.excused.map(FailureMessage),
            warnings: findings.warnings,
            slowest: findings.slowest.map(|slowest| (slowest.seconds, slowest.input)),
        }
    }
}

impl From<FindingsMessage> for Findings {
    fn from(message: FindingsMessage) -> Self {
        Self {
            batch: message.batch,
            ledger: message.ledger,
            items: message.items,
            rejected_worst_case: message.rejected_worst_case,
            failures: message.failures.into_iter().map(|failure| failure.0).collect(),
            excused: message.excused.map(|failure| failure.0),
            warnings: message.warnings,
            slowest: message.slowest.map(|(seconds, input)| Slowest { seconds, subject: 0, input }),
            kept: Vec::new(),
        }
    }
}

/// A failure in a form that serde can send.
#[derive(Serialize, Deserialize)]
struct FailureMessage(#[serde(with = "FailureFields")] Failure);

// The engine's `Failure` has no serialized form of its own, so the types below mirror it for serde's
// `remote` derive. A field that is added in the engine and not here is a compile error.

#[derive(Serialize, Deserialize)]
#[serde(remote = "Failure")]
struct FailureFields {
    #[serde(with = "FailingInputFields")]
    input: FailingInput,
    kind: Kind,
    culprit: Culprit,
    // The next three fields hold the name of a user's program, the answers of several solutions,
    // and an interactive dialogue. A worker runs only a built-in solver, which has none of these.
    #[serde(skip)]
    program: Option<String>,
    #[serde(skip)]
    votes: Vec<Ballot>,
    #[serde(skip)]
    transcript: Option<Arc<Transcript>>,
    symptom: String,
    expected: Option<Answer>,
    answers: Option<String>,
    actual: String,
    detail: String,
    undefined_behaviour: Option<Box<UndefinedBehaviour>>,
    excuse: Option<String>,
    contradicts_record: bool,
    carried_state: bool,
    flaky: bool,
    unconfirmed: bool,
    origin: String,
    #[serde(with = "RerunVariants")]
    rerun: Rerun,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "FailingInput")]
struct FailingInputFields {
    text: String,
    cells: usize,
    shape: Option<(usize, usize)>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Rerun")]
enum RerunVariants {
    Input,
    StoredInput,
    Generator { seed: u64, index: u64 },
}
