//! Runs cases through the programs, and decides and counts the outcome of each case.
//!
//! ```text
//! schedule → cases → programs → judge → ledger → verdict
//!     ↑                                   │
//!     └──────── counts and costs ─────────┘
//! ```
//!
//! [`Programs::trial`] gives one input its [`Outcome`]. [`Programs::run`] does that for all cases of a [`Plan`], on
//! every core: `schedule/` says which cases come next, `batch.rs` makes inputs of them, and `decide.rs` gives each case
//! its outcome. Every case is counted once in a [`Ledger`], and the [`Verdict`] follows from the ledger alone.

mod all_of;
mod answers;
mod batch;
mod blame;
mod clock;
mod combined_failure;
mod confirm;
mod decide;
mod dialogue;
mod draw;
mod failure;
mod input;
mod judge;
mod ledger;
mod matching;
mod plan;
mod probe;
mod program;
mod protocol;
mod reach;
mod schedule;
mod start;
mod state;
mod threads;
mod trial;
mod users_generator;
mod verdict;

pub use all_of::AllOf;
pub use answers::EMPTY_ANSWER;
pub use clock::{Clock, Deadline, WallClock};
pub(crate) use confirm::Confirmation;
pub use dialogue::{Activity, Dialogue, Referee, Side, Step, Transcript};
pub use failure::{
    Answer, Ballot, Culprit, FailingInput, Failure, Fault, Kind, Rerun, UndefinedBehaviour,
    UndefinedKind,
};
pub use judge::{Outcome, Reason};
pub use ledger::{Extent, Ledger, Reached};
pub use matching::{Matching, UNKNOWN_ANSWER};
pub use plan::{
    AssumedReach, Event, Findings, KeptInput, Plan, RejectedWorstCase, Slowest, Stall, Supervisor,
};
pub use program::{
    Input, Output, Program, Question, Reply, Request, Response, SharedProgram, Start,
};
pub use protocol::Protocol;
pub use start::{Launcher, Starter};
pub use threads::Run;
pub use trial::{CaseIsolation, Programs, Trial, TrialOptions};
pub use verdict::Verdict;
