//! Explains a failure with notes and pictures that help a reader to find its cause. Nothing here changes the
//! verdict.
//!
//! Some notes refer to the problem's *description*, the `.puzzle` file that states its input format, and to its *open
//! questions*, the parts of the statement that the description does not yet capture.

mod causes;
mod graph;
mod large;
mod outputs;
mod sensitivity;
mod shared_cause;

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::{Case, Description};
use gridcheck_engine::{Culprit, Deadline, Failure, Problem, Programs, sensitivity};

use crate::picture::{GraphPicture, Picture};

/// Notes and drawings about one failure.
#[derive(Default)]
pub struct Explanation {
    /// Sentences about the cause.
    pub notes: Vec<String>,
    /// Drawings of the input and the outputs.
    pub pictures: Vec<Picture>,
    /// The graph of the last case, if that is small.
    pub graph: Option<GraphPicture>,
}

impl Explanation {
    /// The most time that [`add_experiments`](Self::add_experiments) spends on trying other values.
    pub const MOST_TIME: Duration = Duration::from_secs(3);

    /// Explains a failure from its outputs and the problem's open questions alone. No program is run.
    pub fn new(problem: &Problem, programs: &Programs, failure: &Failure) -> Self {
        let mut notes = doubts(problem, failure);
        let comparison = outputs::compare(failure, programs);
        notes.extend(comparison.notes);
        Self { notes, pictures: comparison.pictures, graph: None }
    }

    /// Adds a first note that names the large sizes, if there are any, of an input on which the solution exceeds a
    /// limit.
    pub fn add_what_is_large(&mut self, description: &Description, input: &[Case]) {
        self.notes.splice(0..0, large::note(description, input));
    }

    /// Draws the graph of a case, if the case has a small one.
    pub fn add_graph(&mut self, description: &Description, case: &Case) {
        self.graph = graph::picture(description, case);
    }

    /// Runs the programs on inputs that are similar to the failing one, and adds what those runs show: a cause that all
    /// the failures share, the values that the failure depends on, and a similar input that passes.
    pub fn add_experiments(
        &mut self,
        programs: &Programs,
        failure: &Failure,
        input: &[Case],
        deadline: Deadline,
    ) -> Result<()> {
        let cause_deadline = deadline.within((deadline.left() / 2).min(Self::MOST_TIME / 2));
        self.notes
            .splice(0..0, shared_cause::confirmed_cause(programs, failure, input, cause_deadline)?);
        if let Some(found) =
            sensitivity(programs, failure, input, deadline.within(Self::MOST_TIME))?
        {
            self.notes.extend(sensitivity::note(&found));
            self.pictures.extend(sensitivity::pictures(programs.space.description, input, found));
        }
        Ok(())
    }
}

/// Returns a note for each reason why a right program could fail in this way.
fn doubts(problem: &Problem, failure: &Failure) -> Vec<String> {
    let mut notes = Vec::new();
    if problem.may_be_another_right_answer(failure) {
        notes.push("both answers may be right, since the description asks for a checker".into());
    }
    if problem.rests_on_accepted_submission(failure) {
        notes.push(
            "the expected output is that of an accepted submission, which may be wrong itself"
                .into(),
        );
    }
    // An input that has a stored answer is valid.
    if failure.contradicts_record || !problem.may_generate_invalid_inputs() {
        return notes;
    }
    if failure.culprit == Culprit::Interactor {
        notes.push("this input may be invalid, and the interactor may rely on a valid one. Compare it with the statement".into());
    } else if problem.is_inconclusive(failure) {
        let mut note = String::from(
            "this input may be invalid. Before you change the solution, compare the input with the whole statement",
        );
        if problem.skipped_validator().is_some() {
            note += ", or make the skipped validator run";
        }
        notes.push(note);
    }
    notes
}
