//! Runs one input, by fetching from the programs each reply that the [`Judge`] needs. Every command runs its inputs
//! through this module.

use std::time::Duration;

use anyhow::Result;
use gridcheck_description::{Case, Cases};
use gridcheck_generate::{Generator, Space, WorstCases};
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::judge::{Judge, Need, Replies, Source};
use super::{
    Clock, Culprit, Failure, Fault, Input, Kind, Matching, Outcome, Output, Program, Protocol,
    Question, Reason, Reply, Request, Response, SharedProgram, Supervisor, WallClock,
};

/// The programs that take part in a run, by role, and the rules by which they are judged.
#[derive(Clone, Copy)]
pub struct Programs<'a> {
    /// The inputs that the programs may be given.
    pub space: Space<'a>,
    /// How outputs are compared if there is no checker.
    pub matching: Matching,
    /// Whether a wrong answer is a failure even if the problem's online judge is known to accept it.
    pub strict: bool,
    /// The program under test. There is none when inputs are only generated, or when another program's failure is being
    /// examined.
    pub subject: Option<&'a dyn Program>,
    /// More subjects, which get every input that the first one gets.
    pub other_subjects: &'a [SharedProgram],
    /// Which cases the subject gets in a process of their own.
    pub alone: CaseIsolation,
    /// Whether the subject's limits are for each case and not for a whole input, since no statement bounds the
    /// number of cases.
    pub limit_is_per_case: bool,
    /// The most bytes that the subject may print.
    pub output_limit: u64,
    /// The solution that is taken to be right.
    pub reference: Option<&'a dyn Program>,
    /// Whether the reference is known to meet the problem's limits, as an accepted submission of a package is.
    pub is_reference_fast: bool,
    /// Who is blamed if the reference fails.
    pub reference_culprit: Culprit,
    /// The validator, which sees every input first.
    pub validator: Option<&'a dyn Program>,
    /// How the subject's output is judged.
    pub protocol: Protocol<'a>,
    /// The user's generator, which adds inputs of its own to a run.
    pub generator: Option<&'a dyn Program>,
    /// Runs whole plans in another process, which is quicker than sending it one input at a time.
    pub supervisor: Option<&'a dyn Supervisor>,
    /// The clock on which budgets are measured.
    pub clock: &'a dyn Clock,
}

/// Which cases get a process of their own, where an input may have many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CaseIsolation {
    /// No case runs alone.
    Never,
    /// Some cases run alone, as well as in an input with others.
    Sometimes,
    /// Every case runs alone.
    Always,
}

/// The options for one trial.
#[derive(Clone, Copy, Debug, Default)]
pub struct TrialOptions {
    /// How the subject is run. The other programs are started in the same way, but keep their own limits.
    pub request: Request,
    /// Replaces the reference's time limit. With a wait of zero, the reference is not asked.
    pub reference_wait: Option<Duration>,
    /// Whether the validator has accepted this very input already.
    pub is_validated: bool,
    /// Whether a crash of the reference only means that the input is out of its reach.
    pub excuses_crash: bool,
    /// Whether a hash of the input picks the subject whose failure is reported, where several fail. Otherwise the first
    /// subject is picked, which would hide the others for ever if it fails on every input.
    pub rotates_reported_subject: bool,
}

impl TrialOptions {
    /// Fresh processes with their own time limits, as on a contest's judge.
    pub const FRESH: Self = Self {
        request: Request::FRESH,
        reference_wait: None,
        is_validated: false,
        excuses_crash: false,
        rotates_reported_subject: false,
    };
}

/// The outcome of one input, and the replies that it rests on.
#[derive(Debug)]
pub struct Trial {
    /// What became of the input.
    pub outcome: Outcome,
    /// A wrong answer that did not count as a failure, since the problem's online judge is known to accept it.
    pub excused: Option<Box<Failure>>,
    /// The reference's crash, if the options excused one.
    pub(super) excused_crash: Option<Fault>,
    pub(super) options: TrialOptions,
    is_vote: bool,
    replies: Replies,
}

impl Trial {
    /// The trial of cases that make no valid input together, in which no program runs.
    pub(super) fn invalid() -> Self {
        Self {
            outcome: Outcome::Uncompared(Reason::Invalid),
            excused: None,
            excused_crash: None,
            options: TrialOptions::default(),
            is_vote: false,
            replies: Replies::default(),
        }
    }

    /// The failure, if the trial failed.
    pub fn failure(&self) -> Option<&Failure> {
        if let Outcome::Failed(failure) = &self.outcome { Some(failure) } else { None }
    }

    /// Consumes the trial and returns its failure, if it failed.
    pub fn into_failure(self) -> Option<Failure> {
        if let Outcome::Failed(failure) = self.outcome { Some(*failure) } else { None }
    }

    /// Why the validator turned the input down, if it did.
    pub fn refusal(&self) -> Option<&str> {
        let response = &self.replies.get(Need::Validator)?.response;
        if let Response::Refusal(why) = response { Some(why) } else { None }
    }

    /// The reference's reply.
    pub fn reference(&self) -> Option<&Reply> {
        self.replies.get(Need::Reference)
    }

    /// The subject's reply, or the slowest reply if there are several subjects.
    pub fn subject(&self) -> Option<&Reply> {
        self.subjects().max_by_key(|reply| reply.time)
    }

    /// The reply of each subject.
    pub(super) fn subjects(&self) -> impl Iterator<Item = &Reply> {
        self.replies.of_subjects()
    }

    /// The reference's output, if it has one.
    pub fn expected(&self) -> Option<&Output> {
        self.reference()?.output()
    }

    /// The true answer: the reference's, the stored one, or in a vote the one on which all subjects agree.
    pub fn truth(&self) -> Option<&str> {
        let is_unanimous = self.is_vote && self.outcome == Outcome::Compared;
        let agreed = self.output(Source::Subject(0)).filter(|_| is_unanimous);
        self.output(Source::Reference).or(self.output(Source::Record)).or(agreed)
    }

    pub(super) fn output(&self, source: Source) -> Option<&str> {
        self.replies.text(source)
    }

    /// Whether there is a reference, and the input was too much for it or it was not asked.
    pub(super) fn reference_gave_up(&self) -> bool {
        self.reference().is_some_and(|reply| matches!(reply.response, Response::OutOfReach))
    }

    /// Whether the subject ran out of time.
    pub(super) fn has_timed_out(&self) -> bool {
        self.failure().is_some_and(|failure| {
            (failure.kind, failure.culprit) == (Kind::Timeout, Culprit::Subject)
        })
    }
}

/// A checker is itself tested by giving it the reference's output, which it must accept. If it has accepted the
/// subject's output and the trial is not fresh, that test is made for only one input in this many. Testing every input
/// would double the checker's runs.
const CHECKER_AUDIT_PERIOD: u64 = 8;

impl<'a> Programs<'a> {
    /// A setup with no program in any role, on the clock of real time.
    pub fn new(space: Space<'a>, matching: Matching) -> Self {
        Self {
            space,
            matching,
            strict: true,
            subject: None,
            other_subjects: &[],
            alone: CaseIsolation::Never,
            limit_is_per_case: matches!(matching, Matching::Numbers(_))
                || matches!(space.description.cases, Cases::Until(..) | Cases::UntilEnd),
            output_limit: u64::MAX,
            reference: None,
            is_reference_fast: false,
            reference_culprit: Culprit::Reference,
            validator: None,
            protocol: Protocol::Reference,
            generator: None,
            supervisor: None,
            clock: &WallClock,
        }
    }

    /// A copy with no subject, and so with no checker.
    pub fn without_subject(self) -> Self {
        Self { subject: None, supervisor: None, ..self.without_checker() }
    }

    /// A copy with no checker and no vote. The interactor stays, since an interactive solution cannot run without it.
    fn without_checker(self) -> Self {
        let protocol = match self.protocol {
            Protocol::Interactor { .. } => Protocol::Interactor { checker: None },
            _ => Protocol::Reference,
        };
        Self { protocol, ..self }
    }

    /// A copy with nothing that judges an answer. The reference stays only where a subject cannot run without it.
    pub fn without_answer_check(self) -> Self {
        let is_needed = self.subject.is_some() && self.protocol.needs_answer_first();
        Self {
            reference: self.reference.filter(|_| is_needed),
            supervisor: None,
            ..self.without_checker()
        }
    }

    /// Every subject, in the order in which the user named them.
    pub(super) fn subjects(&self) -> impl Iterator<Item = &'a dyn Program> {
        let others = self.other_subjects.iter().map(|other| &**other as &dyn Program);
        let first = self.subject;
        first.into_iter().chain(others.filter(move |_| first.is_some()))
    }

    /// Whether a process may be given more than one case.
    pub fn allows_many_cases(&self) -> bool {
        *self.space.description.case_counts().end() > 1
    }

    /// Whether the problem is compiled in.
    pub(super) fn is_built_in(&self) -> bool {
        matches!(self.matching, Matching::Numbers(_))
    }

    /// Whether the reference is a user's program with a time limit, and not a built-in oracle. Some inputs may then be
    /// out of its reach.
    pub(super) fn has_users_reference(&self) -> bool {
        let has_limit =
            self.reference.is_some_and(|reference| reference.time_limit() < Duration::MAX);
        has_limit && self.reference_culprit == Culprit::Reference
    }

    /// The worst-case inputs that these programs may be given.
    pub fn worst_cases(&self, generator: Generator) -> WorstCases {
        WorstCases::new(
            self.space,
            generator,
            !self.limit_is_per_case && self.alone != CaseIsolation::Always,
        )
    }

    /// The subject's time limit.
    pub fn time_limit(&self) -> Duration {
        self.subject.map_or(Duration::MAX, Program::time_limit)
    }

    /// Runs only the validator on the cases.
    pub fn validate(&self, cases: &[Case]) -> Result<Trial> {
        self.without_subject().without_answer_check().trial(cases, TrialOptions::default())
    }

    /// Whether the validator does not refuse an input. A validator that crashes has not refused.
    pub fn is_not_refused(&self, cases: &[Case]) -> Result<bool> {
        Ok(self.validate(cases)?.refusal().is_none())
    }

    /// Runs the cases once, as one input.
    pub fn trial(&self, cases: &[Case], options: TrialOptions) -> Result<Trial> {
        self.trial_against(cases, None, options)
    }

    /// Runs the cases once, as one input that may have been stored with a `recorded` output.
    pub(crate) fn trial_against(
        &self,
        cases: &[Case],
        recorded: Option<String>,
        options: TrialOptions,
    ) -> Result<Trial> {
        self.trial_of(&Input::new(self.space.description, cases), recorded, options)
    }

    /// Runs an input once. It may have been stored with a `recorded` output.
    pub fn trial_of(
        &self,
        input: &Input,
        recorded: Option<String>,
        options: TrialOptions,
    ) -> Result<Trial> {
        let names = SmallVec::<[_; 4]>::from_iter(self.subjects().map(Program::name));
        let pick = &|failed: usize| match options.rotates_reported_subject && failed > 1 {
            true => (xxh3_64(input.text().as_bytes()) >> 8) as usize % failed,
            false => 0,
        };
        let skips_reference = options.reference_wait == Some(Duration::ZERO);
        let audits_checker = &|| {
            options.request.fresh
                || xxh3_64(input.text().as_bytes()).is_multiple_of(CHECKER_AUDIT_PERIOD)
        };
        let Self { matching, reference_culprit, .. } = *self;
        let unchecked_answers = self.space.description.setup.unchecked_answers;
        let mut replies = Replies { recorded, given: Vec::with_capacity(4) };
        let mut excused_crash = None;
        // Ask the judge for the outcome, and fetch the reply that it lacks, until it has enough to decide.
        let outcome = loop {
            let judge = Judge {
                protocol: self.protocol,
                matching,
                reference_culprit,
                unchecked_answers,
                audits_checker,
                subjects: if names.is_empty() { &[None] } else { &names },
                pick,
                input,
                replies: &replies,
            };
            let need = match judge.outcome() {
                Ok(outcome) => break outcome,
                Err(need) => need,
            };
            let mut reply = match self.call(need, input, &replies, options) {
                Some(_) if need == Need::Reference && skips_reference => {
                    Some(Reply::new(Response::OutOfReach, Duration::ZERO))
                }
                Some((program, question, request)) => Some(program.ask(question, request)?),
                None => None,
            };
            if need == Need::Reference
                && options.excuses_crash
                && let Some(reply) = &mut reply
                && let Some(crash) = reply.crash().cloned()
            {
                reply.response = Response::OutOfReach;
                excused_crash = Some(crash);
            }
            replies.given.push((need, reply));
        };
        let (outcome, excused) = match outcome {
            Outcome::Uncompared(Reason::OutOfReach) if skips_reference => {
                (Outcome::Uncompared(Reason::NotAsked), None)
            }
            Outcome::Failed(failure) if failure.excuse.is_some() && !self.strict => {
                (Outcome::Compared, Some(failure))
            }
            outcome => (outcome, None),
        };
        if outcome.is_accepted() {
            for (index, subject) in self.subjects().enumerate() {
                if let Some(output) = replies.get(Need::Subject(index)).and_then(Reply::output) {
                    subject.note_correct_output(output);
                }
            }
        }
        let is_vote = matches!(self.protocol, Protocol::Vote { .. });
        Ok(Trial { outcome, excused, excused_crash, options, is_vote, replies })
    }

    /// The program to ask for a reply that the judge needs, with the question and the request for it. Returns `None` if
    /// no program is to be asked.
    fn call<'q>(
        &self,
        need: Need,
        input: &'q Input<'q>,
        replies: &'q Replies,
        options: TrialOptions,
    ) -> Option<(&'a dyn Program, Question<'q>, Request)> {
        let own_limit = Request { limit: None, ..options.request };
        Some(match need {
            Need::Validator => (
                self.validator.filter(|_| !options.is_validated)?,
                Question::Validate(input),
                own_limit,
            ),
            Need::Reference => (
                self.reference?,
                Question::Solve(input),
                Request { limit: options.reference_wait, ..own_limit },
            ),
            Need::Subject(index) => {
                let answer = replies.text(Source::Record).or(replies.text(Source::Reference));
                let question = match self.protocol {
                    Protocol::Interactor { .. } => {
                        Question::Interact { input, answer: answer.unwrap_or_default() }
                    }
                    _ => Question::Solve(input),
                };
                (self.subjects().nth(index)?, question, options.request)
            }
            Need::Checker { output, answer } => {
                let output = replies.text(output)?;
                let answer = replies.text(answer)?;
                (self.protocol.checker()?, Question::Check { input, output, answer }, own_limit)
            }
        })
    }

    /// Whether some program withdraws its reply in the trial `seen`, because a warm start caused that reply. This is
    /// asked after the trial's failure has not recurred in fresh processes.
    pub(super) fn retracts(&self, cases: &[Case], seen: &Trial) -> Result<bool> {
        let input = Input::new(self.space.description, cases);
        // The reference has no part in the subject's crash or broken limit.
        let is_subjects_own = seen.failure().is_some_and(|failure| {
            failure.culprit == Culprit::Subject && failure.kind != Kind::WrongAnswer
        });
        for (need, reply) in seen
            .replies
            .given
            .iter()
            .filter(|(need, _)| !(is_subjects_own && *need == Need::Reference))
        {
            if let Some((program, question, request)) =
                self.call(*need, &input, &seen.replies, seen.options)
                && let Some(reply) = reply
                && program.retracts(question, request, reply)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
