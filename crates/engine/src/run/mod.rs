//! A run: what becomes of each case.
//!
//! ```text
//! schedule → cases → programs → judge → ledger → verdict
//!     ↑                                   │
//!     └──────── counts and costs ─────────┘
//! ```
//!
//! [`Programs::trial`] gives one input its [`Outcome`]. [`Programs::run`] does that for all cases of
//! a [`Plan`], on every core: it splits the inputs that are not simply compared, confirms failures,
//! and counts each case once in a [`Ledger`], of which the [`Verdict`] is a function.

mod account;
mod answers;
mod batch;
mod blame;
mod clock;
mod confirm;
mod failure;
mod input;
mod judge;
mod ledger;
mod matching;

mod plan;
mod postponed;
mod probe;
mod program;
mod protocol;
mod reach;
mod schedule;
mod split;
mod start;
mod state;
mod steer;
mod threads;
mod threshold;
mod trial;
mod verdict;

pub use answers::NOTHING;
pub use clock::{Clock, Deadline, WallClock};
pub use failure::{Answer, Culprit, FailingInput, Failure, Fault, Kind, Rerun};
pub use judge::{Outcome, Reason};
pub use ledger::{Extent, Ledger, Reached};
pub use matching::{Matching, UNKNOWN};
pub use plan::{Event, Findings, Kept, Plan, Slowest, Stall, Supervisor};
pub use program::{Input, Output, Program, Question, Reply, Request, Response, Start};
pub use protocol::Protocol;
pub use start::{Launcher, Starter};
pub use trial::{Alone, Programs, Trial, TrialOptions};
pub use verdict::Verdict;
