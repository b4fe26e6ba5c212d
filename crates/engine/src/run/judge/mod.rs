//! The outcome of one input, as a pure function of the programs' replies.
//!
//! The judge runs nothing. While it lacks a reply, it says which one it needs.
//!
//! In this module, the *record* is the output that was stored with an input, and the *truth* is the source of the true
//! answers, which is the reference or the record. A wrong answer has an *excuse* if the problem's online judge is known
//! to accept it anyway.

mod checker;
mod interactor;
mod vote;

use gridcheck_description::Case;
use serde::{Deserialize, Serialize};

use super::failure::append_on_new_line;
use super::matching::Mismatch;
use super::{
    Culprit, FailingInput, Failure, Fault, Input, Kind, Matching, Output, Protocol, Reply, Response,
};

/// What became of some cases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome<F = Box<Failure>> {
    /// The answers were compared with the true ones, and are right.
    Compared,
    /// No program failed, but the answers were not compared with true ones.
    Uncompared(Reason),
    /// Some program failed.
    Failed(F),
}

impl Outcome {
    /// Whether the subject's answers are right, as far as the true ones or a checker can tell.
    pub(super) fn is_accepted(&self) -> bool {
        matches!(self, Self::Compared | Self::Uncompared(Reason::CheckerOnly))
    }
}

/// Why cases were not compared. The JSON report has these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    /// There is no reference, and no stored answer.
    NoReference,
    /// There is no true answer, but a checker found the output valid.
    CheckerOnly,
    /// Only the reference ran.
    NoSubject,
    /// The reference ran out of time or memory.
    OutOfReach,
    /// The reference was not asked, since the cases are larger than what it answers in time.
    NotAsked,
    /// The cases shared an input that failed, and were not run again on their own.
    Unsplit,
    /// The cases make no valid input, so no solution got them. The ledger does not count them.
    Invalid,
    /// The reason was read from a report that another version of gridcheck wrote, and this version does not know it.
    #[serde(other)]
    Unknown,
}

/// Where an output comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// The output that was stored with the input.
    Record,
    Reference,
    /// The subject with this index.
    Subject(usize),
}

/// A reply that the judge may need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Need {
    Validator,
    Reference,
    /// The reply of the subject with this index.
    Subject(usize),
    /// The checker's ruling on an output, given an answer.
    Checker {
        output: Source,
        answer: Source,
    },
}

/// The replies that have been fetched so far.
#[derive(Debug, Default)]
pub(super) struct Replies {
    /// The output that was stored with the input.
    pub recorded: Option<String>,
    /// The reply for each need so far, with `None` if no program has that role.
    pub given: Vec<(Need, Option<Reply>)>,
}

impl Replies {
    pub fn get(&self, need: Need) -> Option<&Reply> {
        let (_, reply) = self.given.iter().find(|(given, _)| *given == need)?;
        reply.as_ref()
    }

    /// The text of an output, if its program has ended normally.
    pub fn text(&self, source: Source) -> Option<&str> {
        let need = match source {
            Source::Record => return self.recorded.as_deref(),
            Source::Reference => Need::Reference,
            Source::Subject(subject_index) => Need::Subject(subject_index),
        };
        let reply = self.get(need)?;
        // The output of a dialogue is what its interactor writes.
        let ending = reply
            .dialogue
            .as_ref()
            .map_or(Some(&reply.response), |dialogue| dialogue.ruling.as_ref());
        match ending.zip(reply.output())? {
            (Response::Output(output), _) => Some(&output.text),
            _ => None,
        }
    }

    /// The reply of each subject that has run.
    pub fn of_subjects(&self) -> impl Iterator<Item = &Reply> {
        let of_subjects = self.given.iter().filter(|(need, _)| matches!(need, Need::Subject(_)));
        of_subjects.filter_map(|(_, reply)| reply.as_ref())
    }
}

/// Decides the outcome of one input from the replies so far.
pub(super) struct Judge<'a> {
    pub protocol: Protocol<'a>,
    pub matching: Matching,
    /// Whose fault it is if the reference fails.
    pub reference_culprit: Culprit,
    /// Whether the true answers are only for the checker, and need not be valid outputs.
    pub unchecked_answers: bool,
    /// Whether the checker is tested on the reference's own output even if it accepts the subject's.
    pub audits_checker: &'a dyn Fn() -> bool,
    /// The name of each subject, if it has one. Where there is no subject, the slice has one entry all the same.
    pub subjects: &'a [Option<&'a str>],
    /// Takes the number of subjects that have failed, and returns the index of the failure to report.
    pub pick: &'a dyn Fn(usize) -> usize,
    pub input: &'a Input<'a>,
    pub replies: &'a Replies,
}

/// Why judging ends early.
enum Halt {
    /// A reply has yet to be fetched.
    Needs(Need),
    /// A program has failed.
    Fails(Box<Failure>),
}

impl Judge<'_> {
    /// The outcome, or else the next reply that the judge needs.
    pub fn outcome(&self) -> Result<Outcome, Need> {
        match self.decide() {
            Ok(outcome) => Ok(outcome),
            Err(Halt::Fails(failure)) => Ok(Outcome::Failed(failure)),
            Err(Halt::Needs(need)) => Err(need),
        }
    }

    /// A program's response, or `None` if it does not take part. Halts if the reply has yet to be fetched.
    fn response(&self, need: Need) -> Result<Option<&Response>, Halt> {
        let (_, reply) =
            self.replies.given.iter().find(|(given, _)| *given == need).ok_or(Halt::Needs(need))?;
        Ok(reply.as_ref().map(|reply| &reply.response))
    }

    fn decide(&self) -> Result<Outcome, Halt> {
        match self.response(Need::Validator)? {
            Some(Response::Fault(fault)) => {
                return Err(self.fail(Culprit::Validator, fault.clone().into(), None));
            }
            Some(Response::Refusal(_)) => return Ok(Outcome::Uncompared(Reason::Invalid)),
            _ => {}
        }
        let truth = self.truth()?;
        match self.protocol {
            Protocol::Vote { .. } if truth.is_err() => self.vote(),
            Protocol::Interactor { .. } => {
                self.each_subject(|subject_index| self.dialogue(subject_index, truth))
            }
            _ => self.each_subject(|subject_index| self.compare(subject_index, truth)),
        }
    }

    /// Judges every subject on its own. If several fail, one failure is reported, and its detail lists the other
    /// subjects.
    fn each_subject(
        &self,
        judge: impl Fn(usize) -> Result<Outcome, Halt>,
    ) -> Result<Outcome, Halt> {
        let mut failures = Vec::new();
        let mut outcome = Outcome::Compared;
        for subject_index in 0..self.subjects.len() {
            match judge(subject_index) {
                Ok(subjects_outcome) => outcome = subjects_outcome,
                Err(Halt::Fails(failure)) if failure.culprit == Culprit::Subject => {
                    failures.push(failure)
                }
                Err(halt) => return Err(halt),
            }
        }
        // A failure with an excuse must not hide one without.
        if failures.iter().any(|failure| failure.excuse.is_none()) {
            failures.retain(|failure| failure.excuse.is_none());
        }
        if failures.is_empty() {
            return Ok(outcome);
        }
        let mut picked = failures.remove((self.pick)(failures.len()));
        // A vote shows every output anyway.
        for other in failures.into_iter().filter(|other| other.votes.is_empty()) {
            let remark = format!(
                "{} fails on this input too: {}\n",
                other.program.unwrap_or_default(),
                other.kind.verdict()
            );
            append_on_new_line(&mut picked.detail, &remark);
        }
        Err(Halt::Fails(picked))
    }

    /// Compares one subject's output with the true answer, as far as there is one.
    fn compare(
        &self,
        subject_index: usize,
        truth: Result<Source, Reason>,
    ) -> Result<Outcome, Halt> {
        let output = match self.response(Need::Subject(subject_index))? {
            Some(Response::Output(output)) => output,
            Some(Response::Fault(fault)) => {
                return Err(self.blame(subject_index, fault.clone().into(), truth.ok()));
            }
            _ if self.unchecked_answers => {
                return Ok(Outcome::Uncompared(truth.err().unwrap_or(Reason::NoSubject)));
            }
            // Without a subject, the reference has still been compared with the stored output.
            _ if self.replies.recorded.is_some()
                && self.replies.text(Source::Reference).is_some() =>
            {
                return Ok(Outcome::Compared);
            }
            _ => {
                // There is no subject's output. Still test that the checker, if any, accepts the reference's.
                if truth == Ok(Source::Reference) {
                    self.mismatch(Source::Reference, Source::Reference)?;
                }
                return Ok(Outcome::Uncompared(truth.err().unwrap_or(Reason::NoSubject)));
            }
        };
        let (outcome, wrong) = match truth {
            Ok(truth) => (Outcome::Compared, self.mismatch(Source::Subject(subject_index), truth)?),
            Err(Reason::NoReference)
                if self.protocol.checker().is_some() && !self.unchecked_answers =>
            {
                self.check_alone(subject_index)?
            }
            Err(reason) => (Outcome::Uncompared(reason), None),
        };
        self.conclude(subject_index, output, outcome, wrong, truth.ok())
    }

    /// The final outcome of a subject that has exited normally. `outcome` and `wrong` are the result of judging its
    /// output. A crashed thread, an overflow or a bad witness can still make the subject fail.
    fn conclude(
        &self,
        subject_index: usize,
        output: &Output,
        outcome: Outcome,
        wrong: Option<Mismatch>,
        truth: Option<Source>,
    ) -> Result<Outcome, Halt> {
        // The crash of one of the subject's threads is ignored only if the answer is known to be right.
        let is_unproven = outcome != Outcome::Compared
            || wrong.as_ref().is_some_and(|mismatch| mismatch.excuse.is_none());
        let crash = output.runtime_error.clone().filter(|_| is_unproven);
        // An overflow is also ignored if a checker accepted the output without a true answer, since many problems have
        // only a checker.
        let is_accepted = wrong.is_none() && outcome.is_accepted();
        let overflow = output.overflows.first().filter(|_| is_unproven && !is_accepted);
        let crash = crash.or(overflow.cloned()).map(Mismatch::from);
        match crash.or(wrong).or_else(|| bad_witness(output).map(Mismatch::from)) {
            Some(wrong) => Err(self.blame(subject_index, wrong.with_detail(&output.detail), truth)),
            None => Ok(outcome),
        }
    }

    /// The source of the true answers, or why there are none. Halts if the reference fails or contradicts the stored
    /// output.
    fn truth(&self) -> Result<Result<Source, Reason>, Halt> {
        let is_users_reference = self.reference_culprit == Culprit::Reference;
        let record = self.replies.recorded.as_deref();
        let blame = |fault: Fault| {
            self.fail(self.reference_culprit, fault.into(), record.map(|_| Source::Record))
        };
        let response = self.response(Need::Reference)?;
        if let Some(fault) = self.rejection_of_reference()? {
            return Err(self.in_dialogue(Need::Reference, blame(fault)));
        }
        let output = match response {
            Some(Response::Output(output)) => output,
            Some(Response::Fault(fault)) => return Err(blame(fault.clone())),
            _ if record.is_some_and(|text| self.matching.is_whole(text)) => {
                return Ok(Ok(Source::Record));
            }
            Some(_) => return Ok(Err(Reason::OutOfReach)),
            None => return Ok(Err(Reason::NoReference)),
        };
        // Nothing can show that the reference's answer is right in spite of a crashed thread, so such a crash always
        // counts.
        let malformed = || self.matching.malformed(&output.text, self.input.cases.len());
        let fault = output.runtime_error.clone().or_else(|| bad_witness(output));
        if let Some(fault) = fault.or_else(|| is_users_reference.then(malformed).flatten()) {
            return Err(blame(fault.with_detail(&output.detail)));
        }
        if (self.unchecked_answers || self.protocol.needs_answer_first()) && record.is_some() {
            return Ok(Ok(Source::Record));
        }
        match record
            .map(|_| self.mismatch(Source::Reference, Source::Record))
            .transpose()?
            .flatten()
        {
            None => Ok(Ok(Source::Reference)),
            // A user's reference may give a wrong answer that has an excuse. The record is then the truth.
            Some(wrong) if is_users_reference && wrong.excuse.is_some() => Ok(Ok(Source::Record)),
            Some(wrong) => {
                let culprit = if is_users_reference { Culprit::Reference } else { Culprit::Record };
                let wrong = Mismatch { excuse: None, ..wrong.with_detail(&output.detail) };
                let failure = self.failure(culprit, wrong, Some(Source::Record));
                Err(Halt::Fails(Failure { contradicts_record: true, ..failure }.into()))
            }
        }
    }

    /// How an output differs from the answer, by the run's protocol.
    fn mismatch(&self, output: Source, answer: Source) -> Result<Option<Mismatch>, Halt> {
        match self.protocol.checker() {
            None if output == answer => Ok(None),
            None => Ok(self.matching.compare(
                self.input.cases.len(),
                self.text(answer),
                self.text(output),
            )),
            Some(_) => self.check(output, answer),
        }
    }

    fn text(&self, source: Source) -> &str {
        self.replies.text(source).unwrap_or_default()
    }

    /// Halts with a failure of the subject with this index.
    fn blame(&self, subject_index: usize, wrong: Mismatch, truth: Option<Source>) -> Halt {
        let program = self.subjects[subject_index].map(String::from);
        Halt::Fails(Failure { program, ..self.failure(Culprit::Subject, wrong, truth) }.into())
    }

    /// Halts with a failure of the given culprit.
    fn fail(&self, culprit: Culprit, wrong: Mismatch, truth: Option<Source>) -> Halt {
        Halt::Fails(self.failure(culprit, wrong, truth).into())
    }

    /// Builds a failure, with the input and the true answer that its report shows.
    fn failure(
        &self,
        culprit: Culprit,
        Mismatch { fault, case, excuse }: Mismatch,
        truth: Option<Source>,
    ) -> Failure {
        let description = self.input.description;
        let all = &self.input.cases[..];
        let shown = case.unwrap_or(all.len().saturating_sub(1));
        // A wrong answer with an excuse is shown only as an example, so the input is cut down to that one case.
        let cases = if excuse.is_some() && case.is_some() { &all[shown..=shown] } else { all };
        let truth = truth.and_then(|source| self.replies.text(source));
        let input = FailingInput {
            text: if cases.len() == all.len() {
                self.input.text().into()
            } else {
                description.write(cases)
            },
            cells: cases.iter().map(Case::cells).sum(),
            shape: all.get(shown).and_then(|case| description.shape_of(case)),
        };
        Failure {
            input,
            expected: truth.and_then(|text| self.matching.answer(text, shown)),
            answers: truth
                .filter(|_| cases.len() > 1)
                .and_then(|text| self.matching.part(text, 0..cases.len())),
            excuse: excuse.map(Into::into),
            ..Failure::new(culprit, fault)
        }
    }
}

/// The fault of an output whose *witness* failed its check. A witness is the evidence that a built-in solver gives with
/// an answer.
fn bad_witness(output: &Output) -> Option<Fault> {
    let witness_error = output.witness_error.as_ref()?;
    Some(Fault::new(Kind::BadWitness, output.text.trim()).with_detail(witness_error))
}
