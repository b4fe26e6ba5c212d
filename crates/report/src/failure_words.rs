//! The headings and sentences with which a failure is shown. The terminal and the HTML page share this wording, and lay
//! it out differently.
//!
//! The *culprit* is whoever is blamed for the failure. That is usually the *subject*, the solution under test, but may
//! be a helper such as the checker or the *reference*, the solution that is taken to be right.

use gridcheck_engine::{Ballot, Culprit, Kind};

use crate::console::{self, capitalized, count};
use crate::failure::FailureReport;
use crate::picture::Topic;

/// A text under its heading, such as an output.
pub(crate) struct Section {
    pub heading: String,
    pub text: String,
}

impl Section {
    fn new(heading: impl Into<String>, text: &str) -> Self {
        let text = text.trim_ascii_end();
        let text = if text.is_empty() { "(nothing)" } else { text };
        Self { heading: heading.into(), text: text.into() }
    }
}

/// The heading of a suggested fix. The fix has passed only a short check, so the heading must not promise more.
pub(crate) const REPAIR_HEADING: &str =
    "Suggested fix (it passed a short check, but may still be wrong)";

impl FailureReport {
    /// The first line: the verdict, and the program that gets it.
    pub(crate) fn headline(&self) -> String {
        let culprit = match (self.culprit, &self.program) {
            (Culprit::Subject | Culprit::Package, Some(program)) => program,
            // A built-in solver has no file name, and one run may test several, so its puzzle is named.
            (Culprit::Subject | Culprit::Solver, _) => {
                &format!("{} of {}", self.culprit.phrase(), self.puzzle)
            }
            (culprit, _) => culprit.phrase(),
        };
        let verdict = match (self.kind, self.culprit) {
            (Kind::BadOutput, Culprit::Generator) => "invalid input",
            // An interactor may also report a failure of its own, without crashing.
            (Kind::Crash, Culprit::Interactor) => "error",
            (kind, _) => kind.verdict(),
        };
        let verdict = if self.inconclusive { &format!("possible {verdict}") } else { verdict };
        format!("{} in {culprit}", capitalized(verdict))
    }

    /// Sentences that qualify the verdict, for example to say that the failure is flaky or is not the subject's fault.
    pub(crate) fn remarks(&self) -> Vec<&'static str> {
        let blame = match self.culprit {
            Culprit::Subject if !self.votes.is_empty() => Some(
                "The other solutions outvote this one. A vote is no proof, since the majority may share a bug.",
            ),
            Culprit::Subject | Culprit::Package => None,
            Culprit::Undecided => {
                Some("The solutions disagree, and no majority says which is wrong.")
            }
            Culprit::Record => Some("The oracle contradicts the stored answer."),
            Culprit::Reference if self.contradicts_record => {
                Some("The reference contradicts the stored answer, so one of the two is wrong.")
            }
            Culprit::Checker if self.kind == Kind::WrongAnswer => Some(
                "Either the checker or the reference is wrong. The solution under test is not blamed.",
            ),
            _ => Some("This is not a fault of the solution under test."),
        };
        let caveats = [
            (self.inconclusive, "The solution may be right, because of an open question."),
            (self.flaky, "The failure is flaky: this input does not fail on every run."),
            (
                self.carried_state,
                "These cases fail only together. A common cause is a variable that is not reset between cases.",
            ),
        ];
        let caveats = caveats.into_iter().filter_map(|(applies, remark)| applies.then_some(remark));
        blame.into_iter().chain(caveats).collect()
    }

    /// The heading of the input, as in `Input (a 2x2 grid, the smallest that fails this way)`.
    pub(crate) fn input_heading(&self) -> String {
        let name = if self.transcript.is_some() { "Hidden input" } else { "Input" };
        let smallest = self.smallest.then(|| "the smallest that fails this way".into());
        let facts = Vec::from_iter(self.shape.map(console::grid).into_iter().chain(smallest));
        if facts.is_empty() { name.into() } else { format!("{name} ({})", facts.join(", ")) }
    }

    /// The expected and the actual output or, if several solutions voted, each different output. The list is empty if
    /// pictures show the outputs instead.
    pub(crate) fn outputs(&self) -> Vec<Section> {
        if !self.votes.is_empty() {
            return self.votes.iter().map(ballot_section).collect();
        }
        if self.pictures.iter().any(|picture| picture.topic == Topic::Output) {
            return Vec::new();
        }
        let heading = match self.culprit {
            _ if self.disputes_stored_answer() => "Stored answer",
            Culprit::Checker => "Answer file that the checker got",
            _ => "Expected output",
        };
        let expected =
            self.expected.as_ref().map(|answer| Section::new(heading, &answer.to_string()));
        expected.into_iter().chain([self.actual_section()]).collect()
    }

    /// Whether the failure is a disagreement between a stored answer and the reference or the oracle (a built-in
    /// exhaustive solver). Either side may be wrong.
    fn disputes_stored_answer(&self) -> bool {
        self.contradicts_record || self.culprit == Culprit::Record
    }

    /// What the culprit printed, or else what it did instead.
    fn actual_section(&self) -> Section {
        let culprit_prints_answers = matches!(
            self.culprit,
            Culprit::Subject | Culprit::Solver | Culprit::Record | Culprit::Reference
        );
        match self.kind {
            _ if !culprit_prints_answers || self.transcript.is_some() => {
                Section::new("What happened", &self.actual)
            }
            Kind::WrongAnswer if self.disputes_stored_answer() => {
                let program = if self.culprit == Culprit::Record { "oracle" } else { "reference" };
                Section::new(format!("Output of the {program}"), &self.actual)
            }
            Kind::WrongAnswer => Section::new("Actual output", &self.actual),
            // Quotes show the blanks and line breaks, which may be what is wrong with the format.
            Kind::BadOutput => Section::new("Actual output", &format!("{:?}", self.actual)),
            _ => Section::new("What happened", &self.actual),
        }
    }

    /// The heading of the suspect lines.
    pub(crate) fn suspects_heading(&self) -> &'static str {
        match self.suspects.len() {
            1 => "The line most likely to hold the bug",
            _ => "The lines most likely to hold the bug",
        }
    }

    /// Sentences that say where the failure was found and where its files are.
    pub(crate) fn whereabouts(&self) -> Vec<String> {
        // A saved file is named after the earlier run's verdict, which may differ from this one.
        let history = if self.stage == "saved" { ", which an earlier run saved" } else { "" };
        let origin =
            (!self.origin.is_empty()).then(|| format!("Found in {}{history}", self.origin));
        let mut sentences = Vec::from_iter(origin);
        if !self.sightings.is_empty() {
            let times = count(self.sightings.len() as u64, "time");
            sentences.push(format!("Seen {times}: {}", self.sightings.join("; ")));
        }
        let file =
            self.file.as_ref().filter(|file| **file != self.origin && !self.input.is_empty());
        sentences.extend(file.map(|file| format!("The input is saved as {file}")));
        let dialogue = self.transcript_file.as_ref();
        sentences.extend(dialogue.map(|file| format!("The dialogue is saved as {file}")));
        sentences
    }

    /// The commands that a user may run next, the most useful one first.
    pub(crate) fn next_commands(&self) -> impl Iterator<Item = Section> {
        let locating = match self.kind {
            Kind::Timeout => "To find the line that takes the time, run",
            _ => "To find the faulty line, run",
        };
        let commands =
            [(locating, &self.locate), ("To try this again after a fix, run", &self.command)];
        commands
            .into_iter()
            .filter_map(|(heading, command)| Some(Section::new(heading, command.as_ref()?)))
    }
}

/// One of the outputs in a vote, under the names of the programs that printed it.
fn ballot_section(Ballot { programs, output }: &Ballot) -> Section {
    let votes = count(programs.len() as u64, "vote");
    Section::new(format!("Output of {} ({votes})", programs.join(", ")), output)
}
