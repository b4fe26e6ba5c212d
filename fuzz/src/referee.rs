//! The comparison: finds the true answers, runs the subject, and pins each fault on an input.

use std::ops::Range;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::failure::{Culprit, Failure, Fault, Kind};
use crate::subject::{Reply, Subject};
use crate::tally::Tally;
use crate::{Answer, Case, Puzzle};

/// Holds one subject to one puzzle's truth.
#[derive(Clone, Copy)]
pub struct Referee<'a> {
    /// The puzzle.
    pub puzzle: &'a dyn Puzzle,
    /// What is under test.
    pub subject: &'a dyn Subject,
    /// The built-in solver, whose certified answers are the truth past the oracle's reach.
    /// `None` says that the subject is that solver.
    pub certifier: Option<&'a dyn Subject>,
}

/// What a comparison found.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Findings {
    /// What was compared.
    pub tally: Tally,
    /// The first failure of each symptom.
    pub failures: Vec<Failure>,
}

/// Says, given the failures so far, whether to stop comparing.
pub type Enough<'a> = &'a dyn Fn(&[Failure]) -> bool;

impl<'a> Referee<'a> {
    /// Runs `input` once, exactly as it is, and returns its first failure.
    pub fn trial(&self, input: &[Case]) -> Result<Option<Failure>> {
        let mut round = Round::new(*self, input, &|failures| !failures.is_empty())?;
        if round.certify(self.certifier)? {
            match self.subject.run(input)? {
                Err(fault) => round.note(round.failure(0..input.len(), fault)),
                Ok(replies) => {
                    let failure =
                        (0..).zip(&replies).find_map(|(at, reply)| round.judge(at, reply));
                    return Ok(failure.map(|failure| round.with_earlier_cases(0, failure)));
                }
            }
        }
        Ok(round.findings.failures.pop())
    }

    /// Compares `cases` in order until there is `enough`, many to a run if the subject takes that.
    /// If there are `recorded` answers, the truth is held to those too.
    pub fn compare(
        &self,
        cases: &[Case],
        recorded: &[Option<Answer>],
        enough: Enough,
    ) -> Result<Findings> {
        let mut round = Round::new(*self, cases, enough)?;
        let certifier = self.certifier.or((!recorded.is_empty()).then_some(self.subject));
        if round.certify(certifier)? {
            round.hold_to(recorded);
            let step = if self.subject.takes_many() { cases.len().max(1) } else { 1 };
            round.play_in_steps(0..cases.len(), step)?;
        }
        Ok(round.findings)
    }
}

/// One comparison in progress.
struct Round<'a> {
    referee: Referee<'a>,
    cases: &'a [Case],
    truths: Vec<Option<Answer>>,
    /// The cases that are past the oracle's reach, in order.
    beyond: Vec<usize>,
    enough: Enough<'a>,
    findings: Findings,
    /// Every failure met, including those that repeat a symptom.
    failures_met: usize,
}

impl<'a> Round<'a> {
    fn new(referee: Referee<'a>, cases: &'a [Case], enough: Enough<'a>) -> Result<Self> {
        let truths = cases.iter().map(|case| referee.puzzle.oracle(case));
        let truths = truths.collect::<Result<Vec<_>>>()?;
        let beyond = (0..cases.len()).filter(|&at| truths[at].is_none()).collect();
        Ok(Self {
            referee,
            cases,
            truths,
            beyond,
            enough,
            findings: Findings::default(),
            failures_met: 0,
        })
    }

    /// Fills in the truths that the oracle left open. If the certifier cannot, the failure is its
    /// own, and the subject must not be judged: the result is then `false`.
    fn certify(&mut self, certifier: Option<&dyn Subject>) -> Result<bool> {
        let Some(certifier) = certifier.filter(|_| !self.beyond.is_empty()) else {
            return Ok(true);
        };
        let cases = Vec::from_iter(self.beyond.iter().map(|&at| self.cases[at].clone()));
        let mut replies = certifier.run(&cases)?.unwrap_or_default();
        if replies.is_empty() || replies.iter().any(|reply| reply.flaw.is_some()) {
            // One at a time, since the trouble may be only the size of the batch.
            replies.clear();
            for &at in &self.beyond {
                let fault = match certifier.run(&self.cases[at..=at])?.as_deref() {
                    Ok([Reply { answer, flaw: Some(flaw) }]) => Fault::bad_witness(*answer, flaw),
                    Err(fault) => fault.clone(),
                    Ok(sound) => {
                        replies.extend_from_slice(sound);
                        continue;
                    }
                };
                let culprit = self.referee.certifier.map_or(Culprit::Subject, |_| Culprit::Solver);
                self.findings.failures.push(Failure { culprit, ..self.failure(at..at + 1, fault) });
                return Ok(false);
            }
        }
        for (&at, reply) in self.beyond.iter().zip(replies) {
            self.truths[at] = Some(reply.answer);
        }
        Ok(true)
    }

    fn hold_to(&mut self, recorded: &[Option<Answer>]) {
        for (at, &record) in recorded.iter().enumerate() {
            if let Some((record, truth)) = record.zip(self.truths[at]).filter(|(a, b)| a != b) {
                let failure = self.failure(at..at + 1, Fault::wrong_answer(record, truth));
                self.note(Failure {
                    culprit: Culprit::Record,
                    expected: vec![Some(record)],
                    ..failure
                });
            }
        }
    }

    fn is_over(&self) -> bool {
        (self.enough)(&self.findings.failures)
    }

    fn play_in_steps(&mut self, range: Range<usize>, step: usize) -> Result<()> {
        for start in range.clone().step_by(step) {
            if self.is_over() {
                break;
            }
            self.play(start..range.end.min(start + step))?;
        }
        Ok(())
    }

    /// Gives the cases in `range` to the subject as one input.
    fn play(&mut self, range: Range<usize>) -> Result<()> {
        let started = Instant::now();
        match self.referee.subject.run(&self.cases[range.clone()])? {
            Ok(replies) => self.mark(range, &replies),
            Err(fault) if range.len() > 1 => self.split(range, fault, started),
            Err(fault) => {
                self.count(range.start, self.truths[range.start]);
                self.note(self.failure(range, fault));
                Ok(())
            }
        }
    }

    fn mark(&mut self, range: Range<usize>, replies: &[Reply]) -> Result<()> {
        ensure!(replies.len() == range.len(), "a subject lost count of its cases");
        for (at, reply) in range.clone().zip(replies) {
            let proven = reply.flaw.is_none().then_some(reply.answer);
            self.count(at, self.truths[at].or(proven));
            let Some(mut failure) = self.judge(at, reply) else { continue };
            if at > range.start && self.is_new(&failure) {
                failure = match self.referee.trial(&failure.input)? {
                    Some(alone) if alone.is_same_kind(&failure) => Failure { offset: at, ..alone },
                    _ => self.with_earlier_cases(range.start, failure),
                };
            }
            self.note(failure);
            if self.is_over() {
                break;
            }
        }
        Ok(())
    }

    /// A fault does not say which case caused it, so this runs the cases again in pieces.
    fn split(&mut self, range: Range<usize>, fault: Fault, started: Instant) -> Result<()> {
        let (whole, met) = (started.elapsed(), self.failures_met);
        // Each time-out costs the whole limit, so reach single cases in few rounds.
        let step = match (fault.kind, range.len()) {
            (Kind::Timeout, ..=SHORT_INPUT) => 1,
            (Kind::Timeout, len) => len.isqrt(),
            (_, len) => len.div_ceil(2),
        };
        self.play_in_steps(range.clone(), step)?;
        let pieces = started.elapsed() - whole;
        // No piece fails, so the cases fail only together. Unless that is just what so many cases
        // cost, which is our doing, the subject carries state from one case to the next.
        let explained_by_size = match fault.kind {
            Kind::Timeout => range.len() > SHORT_INPUT || pieces > whole / 4,
            Kind::MemoryLimit | Kind::OutputLimit => true,
            _ => false,
        };
        if self.failures_met == met && !explained_by_size && !self.is_over() {
            self.note(self.failure(range, fault));
        }
        Ok(())
    }

    fn judge(&self, at: usize, reply: &Reply) -> Option<Failure> {
        let (fault, excuse) = match (self.truths[at], &reply.flaw) {
            (Some(truth), _) if truth != reply.answer => (
                Fault::wrong_answer(truth, reply.answer),
                self.referee.puzzle.excuse(truth, reply.answer),
            ),
            (_, Some(flaw)) => (Fault::bad_witness(reply.answer, flaw), None),
            (_, None) => return None,
        };
        Some(Failure { excuse: excuse.map(String::from), ..self.failure(at..at + 1, fault) })
    }

    fn with_earlier_cases(&self, first: usize, failure: Failure) -> Failure {
        Failure { excuse: failure.excuse, ..self.failure(first..failure.offset + 1, failure.fault) }
    }

    fn failure(&self, range: Range<usize>, fault: Fault) -> Failure {
        let (input, expected) =
            (self.cases[range.clone()].into(), self.truths[range.clone()].into());
        Failure {
            input,
            expected,
            fault,
            culprit: Culprit::Subject,
            excuse: None,
            offset: range.end - 1,
        }
    }

    fn is_new(&self, failure: &Failure) -> bool {
        !self.findings.failures.iter().any(|known| known.is_same_symptom(failure))
    }

    fn note(&mut self, failure: Failure) {
        // An excused answer cannot be what made a longer input crash.
        self.failures_met += usize::from(failure.excuse.is_none());
        if self.is_new(&failure) {
            self.findings.failures.push(failure);
        }
    }

    fn count(&mut self, at: usize, truth: Option<Answer>) {
        let tally = &mut self.findings.tally;
        match self.beyond.binary_search(&at) {
            Ok(_) => tally.by_certificate += 1,
            Err(_) => tally.by_oracle += 1,
        }
        if let Some(truth) = truth {
            *tally.answers.entry(truth).or_default() += 1;
        }
    }
}

/// So few cases that their number cannot explain a time-out which none of them comes near alone.
const SHORT_INPUT: usize = 16;
