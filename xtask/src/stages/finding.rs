//! `Finding`, which is a failure together with its file, its explanation and its suspect lines.
//!
//! The engine's [`Failure`] holds only the input and what went wrong on it. *Suspect lines* are the
//! lines of the failing program's source that most likely hold the bug.

use gridcheck_engine::{Culprit, Failure, Proof, Solution, UndefinedBehaviour};
use gridcheck_locate::{LineChange, Location, SuspectLine};
use gridcheck_report::{Explanation, FailureReport, RepairReport, SuspectReport};
use gridcheck_statement::Template;

/// A failure, and all that saving, shrinking, explaining and locating add to it.
pub struct Finding {
    pub failure: Failure,
    /// The name of the problem, or of the fuzz target.
    pub puzzle: String,
    /// The name of the stage that found the failure.
    pub stage: String,
    /// Whether a right program could also fail in this way, because of an open question.
    pub is_inconclusive: bool,
    /// An accepted submission of the package that disagrees with the reference on this input.
    pub dissenter: Option<Solution>,
    /// Which smaller inputs the shrinker has tried without seeing this failure.
    pub proof: Option<Proof>,
    /// Where the failure is saved, if it is on disk.
    pub saved: Option<Saved>,
    pub explanation: Explanation,
    /// The undefined behaviour that a build with sanitizers finds on this input.
    pub undefined_behaviour: Option<UndefinedBehaviour>,
    /// The suspect lines. There are none unless they were looked for.
    pub location: Location,
    /// The `locate` command that would look for suspect lines, if that is possible and has not been
    /// done.
    pub locate_command: Option<String>,
    /// Whether the failure has been printed already.
    pub is_shown: bool,
}

/// The files of a saved failure, and how to reproduce it.
pub struct Saved {
    /// The input file, or `None` for a failure that no single input shows.
    pub file: Option<String>,
    /// The file with the whole dialogue, if the problem is interactive.
    pub transcript: Option<String>,
    /// The command that reproduces the failure.
    pub command: String,
}

impl Finding {
    pub fn new(puzzle: &str, stage: &str, failure: Failure) -> Self {
        Self {
            failure,
            puzzle: puzzle.into(),
            stage: stage.into(),
            is_inconclusive: false,
            dissenter: None,
            proof: None,
            saved: None,
            explanation: Explanation::default(),
            undefined_behaviour: None,
            location: Location::default(),
            locate_command: None,
            is_shown: false,
        }
    }

    /// Whether the failure is that of the interactor which `init` writes, before the user has
    /// completed it.
    pub fn is_of_unfinished_interactor(&self) -> bool {
        self.failure.culprit == Culprit::Interactor
            && self.failure.detail.contains(Template::UNFINISHED_INTERACTOR)
    }

    /// Converts all that is known of the failure so far into its entry in the report.
    pub fn report(&self) -> FailureReport {
        let Self { explanation, location, proof, saved, .. } = self;
        let base_report = FailureReport::new(&self.puzzle, self.failure.clone());
        let suspect = |SuspectLine { line, reason, source, mark }| SuspectReport {
            line,
            reason,
            source,
            mark,
        };
        let repair = |LineChange { line, old, new }| RepairReport { line, old, new };
        FailureReport {
            stage: self.stage.clone(),
            inconclusive: self.is_inconclusive,
            smallest: proof.as_ref().is_some_and(|proof| proof.is_complete),
            tried: proof.as_ref().map(|proof| proof.tried.clone()),
            file: saved.as_ref().and_then(|saved| saved.file.clone()),
            transcript_file: saved.as_ref().and_then(|saved| saved.transcript.clone()),
            command: saved.as_ref().map(|saved| saved.command.clone()),
            notes: [&base_report.notes[..], &explanation.notes, &location.notes].concat(),
            pictures: explanation.pictures.clone(),
            graph: explanation.graph.clone(),
            suspects: location.suspects.iter().cloned().map(suspect).collect(),
            source: location.source.clone().filter(|_| !location.suspects.is_empty()),
            repair: location.repair.clone().map(repair),
            locate: self.locate_command.clone(),
            ..base_report
        }
    }
}
