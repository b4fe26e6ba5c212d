//! Runs cases through programs, judges the outputs, counts the outcomes and shrinks failures.
//!
//! A [`Problem`] says what the inputs are and which programs help to judge. Anything that answers an
//! [`Input`] is a [`Program`]. [`Programs`] gives each program its role in a run, and holds the
//! [`Protocol`] by which an output is judged.
//!
//! - [`Programs::trial`] runs one input and gives its [`Outcome`].
//! - [`Programs::run`] does that for every case of a [`Plan`]. It counts each case once in a
//!   [`Ledger`], from which the [`Verdict`] follows, and confirms each [`Failure`] in a fresh run.
//! - A [`Run`] is a plan in progress, which can pause for the stage that tries the worst-case inputs.
//! - A [`Referee`] says when the dialogue of a subject and an interactor is over.
//! - [`Sanitized`] is a subject that also fails on undefined behaviour.
//! - [`shrink_failure`] shrinks a failure, and [`sensitivity`] finds the values that the failure needs.
//! - [`climb`] hunts for the slowest input.
//!
//! The engine starts no process, reads no file and prints nothing. It knows no particular problem.
//! The engine runs on its caller's rayon pool, and takes time and cancellation from a [`Clock`].
//!
//! ```
//! use std::time::Duration;
//!
//! use gridcheck_description::Description;
//! use gridcheck_engine::{Plan, Problem, Program, Programs, Question, Reply, Request, Response};
//! use gridcheck_generate::{Generator, CaseSource};
//!
//! struct Solution(fn(u32) -> u32);
//!
//! impl Program for Solution {
//!     fn ask(&self, question: Question, _: Request) -> anyhow::Result<Reply> {
//!         let answer = self.0(question.to_solve()?.text().trim().parse()?);
//!         Ok(Reply::new(Response::Output(answer.to_string().into()), Duration::ZERO))
//!     }
//! }
//!
//! let problem = Problem::described("half".into(), None, Description::parse("n: 1..100")?);
//! let programs = Programs {
//!     subject: Some(&Solution(|n| n / 2)),
//!     reference: Some(&Solution(|n| n.div_ceil(2))),
//!     ..Programs::new(problem.statement_space(), problem.matching())
//! };
//! let plan = Plan::new(CaseSource::generated(Generator::new(problem.statement_space(), 1), 50));
//! let mut failures = Vec::new();
//! programs.run(&plan, |findings| {
//!     failures.extend(findings.failures);
//!     true
//! })?;
//! assert_eq!(failures[0].symptom, "wrong-answer: one too low");
//! # anyhow::Ok(())
//! ```

/// Evaluates to whether a test has switched on the named deliberate bug. Such a bug is called a *canary*, and serves to
/// check that the simulation notices it. Outside tests, the result is always `false`.
macro_rules! canary {
    ($name:ident) => {{
        #[cfg(test)]
        let is_broken = crate::simulation::Canary::$name.is_on();
        #[cfg(not(test))]
        let is_broken = false;
        is_broken
    }};
}

mod neighbours;
mod problem;
mod run;
mod sanitize;
mod shrink;
#[cfg(test)]
mod simulation;
mod slowest;
mod spec;
mod text;

pub use neighbours::{InputItemLocation, Sensitivity, sensitivity, visit_similar_failures};
pub use problem::{BuiltInFormat, Method, PackageFacts, Problem, ProblemLimits, StoredTests};
pub use run::{
    Activity, AllOf, Answer, AssumedReach, Ballot, CaseIsolation, Clock, Culprit, Deadline,
    Dialogue, EMPTY_ANSWER, Event, Extent, FailingInput, Failure, Fault, Findings, Input,
    KeptInput, Kind, Launcher, Ledger, Matching, Outcome, Output, Plan, Program, Programs,
    Protocol, Question, Reached, Reason, Referee, RejectedWorstCase, Reply, Request, Rerun,
    Response, Run, SharedProgram, Side, Slowest, Stall, Start, Starter, Step, Supervisor,
    Transcript, Trial, TrialOptions, UNKNOWN_ANSWER, UndefinedBehaviour, UndefinedKind, Verdict,
    WallClock,
};
pub use sanitize::{MemoryFill, Sanitized, SanitizedPrograms};
pub use shrink::{Proof, ShrinkOptions, shrink_failure};
pub use slowest::climb;
pub use spec::{HelperRole, ProgramKind, ProgramSpec, Solution};
pub use text::clip;
