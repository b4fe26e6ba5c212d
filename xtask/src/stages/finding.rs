//! A failure, with all that the later steps add to it.

use gridcheck_engine::{Failure, Proof};
use gridcheck_locate::{LineChange, Location, SuspectLine};
use gridcheck_report::{Explanation, FailureReport, RepairReport, SuspectReport};

pub struct Finding {
    pub failure: Failure,
    /// The name of the problem, or of the fuzz target.
    pub puzzle: String,
    /// The name of the stage that found the failure.
    pub stage: String,
    /// What shrinking has shown about smaller inputs.
    pub proof: Option<Proof>,
    pub saved: Option<Saved>,
    pub explanation: Explanation,
    /// The line at which a sanitized build stops on this input.
    pub sanitizer_line: Option<usize>,
    /// The suspect lines. There are none unless they were looked for.
    pub location: Location,
    /// A command that looks for those lines, if that is possible and has not been done.
    pub locate_command: Option<String>,
}

/// Where a failure is on disk.
pub struct Saved {
    pub file: String,
    /// A command that fails again.
    pub command: String,
}

impl Finding {
    pub fn new(puzzle: &str, stage: &str, failure: Failure) -> Self {
        Self {
            failure,
            puzzle: puzzle.into(),
            stage: stage.into(),
            proof: None,
            saved: None,
            explanation: Explanation::default(),
            sanitizer_line: None,
            location: Location::default(),
            locate_command: None,
        }
    }
}

impl From<Finding> for FailureReport {
    fn from(finding: Finding) -> Self {
        let Finding { explanation, location, proof, .. } = finding;
        let bare = Self::new(&finding.puzzle, finding.failure);
        let (file, command) = finding.saved.map(|saved| (saved.file, saved.command)).unzip();
        let suspect = |SuspectLine { line, reason, source }| SuspectReport { line, reason, source };
        Self {
            stage: finding.stage,
            smallest: proof.as_ref().is_some_and(|proof| proof.is_complete),
            tried: proof.map(|proof| proof.tried),
            file,
            command,
            notes: [bare.notes, explanation.notes, location.notes].concat(),
            pictures: explanation.pictures,
            graph: explanation.graph,
            suspects: location.suspects.into_iter().map(suspect).collect(),
            repair: location.repair.map(|LineChange { line, old, new }| RepairReport {
                line,
                old,
                new,
            }),
            locate: finding.locate_command,
            ..bare
        }
    }
}
