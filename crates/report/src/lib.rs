//! Shows what a run found: on a terminal, and as JSON, HTML, Markdown and JUnit.
//!
//! A [`Report`] is plain data, and serializing it gives the public JSON. It has a [`Stage`] for each
//! part of the run, such as the samples or the random tests, and a [`FailureReport`] for each failure.
//! The modules [`text`], [`html`],
//! [`markdown`] and [`junit`] each render a report in one format, and [`merge()`] combines several reports.
//! An [`Explanation`] holds the notes and [`Picture`]s that help a reader to understand a failure.
//!
//! A program's output may hold anything, so every output format escapes it. [`console`] does that for the
//! terminal, and is the only module that prints. This crate writes no file. To explain a failure it
//! may have the engine run the programs on changed inputs.
//!
//! ```
//! use gridcheck_engine::{Culprit, Failure, Fault};
//! use gridcheck_report::{FailureReport, Report, html, text};
//!
//! let failure = Failure::new(Culprit::Subject, Fault::wrong_answer("3", "<b>"));
//! let report = Report { failures: vec![FailureReport::new("rooms", failure)], ..Report::default() };
//! assert_eq!(text::last_line(&report).as_deref(), Some("1 failure"));
//! assert!(html::render(&report).contains("&lt;b&gt;"));
//! ```

pub mod console;
mod counts;
mod explain;
mod failure;
mod failure_words;
pub mod html;
pub mod junit;
pub mod markdown;
mod merge;
mod picture;
mod picture_text;
mod report;
mod slowest;
mod submissions;
pub mod summary;
pub mod text;
mod transcript;
pub mod warnings;

pub use explain::Explanation;
pub use failure::{FailureReport, RepairReport, SuspectReport};
pub use merge::{ReportFile, merge};
pub use picture::{Mark, Picture, Tile};
pub use picture_text::picture_as_text;
pub use report::{
    OTHER_TESTS_STAGE, Report, SANITIZE_STAGE, SMALL_TESTS_STAGE, SUBMISSIONS_STAGE, Stage, Status,
    TESTS_STAGE,
};
pub use slowest::{HotLineReport, SlowestReport};
pub use submissions::{GroupResult, SubmissionRow, SubmissionTable};
pub use text::FailurePrinter;
pub use transcript::TranscriptLine;
