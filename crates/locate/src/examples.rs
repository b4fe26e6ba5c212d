//! Gathers small inputs that fail in the same way as a given failure, and similar inputs that pass.
//!
//! These inputs are the *examples* on which edits of the source are later tried. The *subject* is the solution under
//! test, and the *reference* is the solution that is taken to be right. A *trial* is one judged run of an input, and an
//! input holds one or more test *cases*.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_description::Case;
use gridcheck_engine::{
    Culprit, Deadline, Failure, Input, Kind, Outcome, Program, Programs, Question, Reason, Reply,
    Request, Response, Trial, TrialOptions,
};
use gridcheck_generate::{self as generate, Entry, Generator, Literals, SizeClass};
use rand::prelude::*;

/// How many failing inputs to gather. An edit may fix a few inputs by luck but hardly this many, and more would slow
/// the best edits, which run on all of them.
const FAILING_WANTED: usize = 32;
/// How many passing inputs to gather. Passing inputs are usually easier to find than failing ones, and many are needed
/// because a wrong edit may break only a few.
const PASSING_WANTED: usize = 64;

/// The most passing inputs that may share one answer. If all passing inputs had the same answer, an edit that always
/// prints that answer would break none of them.
const MOST_PER_ANSWER: usize = 24;

/// The most candidate inputs to draw. Where failures are rare the wanted number is never reached, and the time is
/// better spent on the edits.
const MOST_TRIES: u64 = 4000;

/// The search ends after this many candidates in a row that add no example. A problem with small limits may have fewer
/// distinct inputs than we want.
const MOST_FRUITLESS_TRIES: u64 = 400;

/// The time limit for an example, which is short because each edit runs on many examples. It is raised to three times
/// the subject's time on the original failing input, if that is longer.
pub(super) const QUICK_RUN: Duration = Duration::from_millis(200);

/// An input, with its true answer and the subject's result on it.
#[derive(Clone)]
pub(super) struct Example {
    pub cases: Vec<Case>,
    pub text: String,
    /// The true answer, if one is known.
    pub expected: Option<String>,
    /// Whether the subject fails on the input.
    pub fails: bool,
    /// The subject's time on the input, or zero if it hangs.
    pub time: Duration,
    /// The length in bytes of the subject's output or of the true answer, whichever is longer.
    pub longest_output: usize,
}

impl Example {
    /// Makes an example by running the subject on a failure's input. The failure may come from an edited copy of the
    /// subject, so the subject itself may pass.
    pub fn of_failure(programs: &Programs, failure: &Failure, limit: Duration) -> Result<Self> {
        let cases = programs.space.description.read(&failure.input.text)?;
        let expected =
            failure.answers.clone().or(failure.expected.as_ref().map(|answer| answer.to_string()));
        let mut options = options_with_limit(limit.min(programs.time_limit()));
        // A crash needs no true answer, and its input may be far too large for the reference. A long wait would leave
        // no time to gather passing inputs, without which an edit that skips all the work looks like a fix.
        if failure.kind == Kind::Crash {
            options.reference_wait = Some(limit.min(QUICK_RUN));
        }
        let trial = trial_with_answer(*programs, expected.as_deref(), &cases, options)?;
        let is_cut_short = failure.kind != Kind::Timeout
            && trial.failure().is_some_and(|failure| failure.kind == Kind::Timeout);
        ensure!(!is_cut_short, "the failing input is too slow for --locate-time");
        Ok(Self::new(cases, failure.input.text.clone(), &trial))
    }

    fn new(cases: Vec<Case>, text: String, trial: &Trial) -> Self {
        let has_hung = trial.failure().is_some_and(|failure| failure.kind == Kind::Timeout);
        let time = trial.subject().filter(|_| !has_hung).map_or(Duration::ZERO, |reply| reply.time);
        let outputs = trial.subject().and_then(Reply::output).into_iter().chain(trial.expected());
        Self {
            cases,
            text,
            expected: trial.expected().map(|output| output.text.clone()),
            fails: trial.failure().is_some(),
            time,
            longest_output: outputs.map(|output| output.text.len()).max().unwrap_or(0),
        }
    }

    /// Converts the example into an [`Entry`], the form in which the engine runs stored inputs.
    pub fn entry(&self) -> Entry {
        Entry { cases: self.cases.clone(), recorded: self.expected.clone(), ..Entry::default() }
    }

    /// Whether `output` is right for this input. It is judged as in a normal run, by the checker if there is one.
    pub fn accepts(&self, programs: &Programs, output: &str) -> Result<bool> {
        let programs = Programs {
            subject: Some(&FixedOutput(output)),
            validator: None,
            reference: None,
            ..*programs
        };
        Ok(trial_with_answer(
            programs,
            self.expected.as_deref(),
            &self.cases,
            TrialOptions::default(),
        )?
        .failure()
        .is_none())
    }
}

/// A stand-in program that replies with the given text, so that the engine can judge a known output.
struct FixedOutput<'a>(&'a str);

impl Program for FixedOutput<'_> {
    fn ask(&self, _: Question, _: Request) -> Result<Reply> {
        Ok(Reply::new(Response::Output(self.0.to_string().into()), Duration::ZERO))
    }
}

/// Runs a trial in which the known answer, if there is one, replaces the reference.
fn trial_with_answer(
    programs: Programs,
    answer: Option<&str>,
    cases: &[Case],
    options: TrialOptions,
) -> Result<Trial> {
    let known = answer.map(FixedOutput);
    Programs {
        reference: known.as_ref().map(|program| program as _).or(programs.reference),
        ..programs
    }
    .trial(cases, options)
}

fn options_with_limit(limit: Duration) -> TrialOptions {
    TrialOptions {
        request: Request { fresh: false, limit: Some(limit) },
        reference_wait: Some(limit),
        ..TrialOptions::default()
    }
}

/// Gathers failing and passing examples until there are enough or the deadline passes. The failure's own input
/// comes first.
pub(super) fn gather(
    programs: &Programs,
    failure: &Failure,
    samples: &[Entry],
    literals: Literals,
    deadline: Deadline,
) -> Result<Vec<Example>> {
    let first_limit = if failure.kind == Kind::Timeout { QUICK_RUN } else { deadline.left() };
    let original = Example::of_failure(programs, failure, first_limit)?;
    let limit = QUICK_RUN.max(3 * original.time);
    let mut generator = Generator::new(programs.space, 0);
    // The examples stay small, so that edits run quickly, and a case that is hard to draw is soon given up.
    generator.scope.max_cells = (3 * failure.input.cells).max(60);
    generator.max_draws = 20;
    generator.literals = literals;
    let seen = HashSet::from([original.text.clone()]);
    let mut gathering = Gathering {
        programs,
        failure,
        limit,
        examples: vec![original],
        seen,
        answers: HashMap::new(),
    };
    for sample in samples.iter().take_while(|_| !deadline.has_passed()) {
        gathering.offer(sample.cases.clone(), sample.recorded.as_deref())?;
    }
    let mut last_useful_try = 0;
    for index in (0..MOST_TRIES).take_while(|_| !deadline.has_passed()) {
        let is_full =
            gathering.count(true) >= FAILING_WANTED && gathering.count(false) >= PASSING_WANTED;
        if is_full || index > last_useful_try + MOST_FRUITLESS_TRIES {
            break;
        }
        let count_before = gathering.examples.len();
        if let Some(cases) = gathering.candidate(&generator, index) {
            gathering.offer(cases, None)?;
        }
        if gathering.examples.len() > count_before {
            last_useful_try = index;
        }
    }
    Ok(gathering.examples)
}

/// The examples that have been gathered so far, and what is needed to test more.
struct Gathering<'a> {
    programs: &'a Programs<'a>,
    failure: &'a Failure,
    /// The time limit for one run of a candidate input.
    limit: Duration,
    examples: Vec<Example>,
    /// The text of every input that has been tried, whether or not it was kept.
    seen: HashSet<String>,
    /// How many passing inputs have each answer.
    answers: HashMap<Option<String>, usize>,
}

impl Gathering<'_> {
    fn count(&self, fails: bool) -> usize {
        self.examples.iter().filter(|example| example.fails == fails).count()
    }

    /// Draws an input by replacing one case of a failing example. Half of the draws are new cases, which vary more.
    /// The other half are mutations, since a rare failure is found again only near a known one.
    fn candidate(&self, generator: &Generator, index: u64) -> Option<Vec<Case>> {
        let space = self.programs.space;
        let rng = &mut generator.rng(index);
        let mut cases =
            self.examples.iter().filter(|example| example.fails).choose(rng)?.cases.clone();
        let case = cases.choose_mut(rng)?;
        *case = match index % 4 {
            0 => generator.draw_of_size(space, SizeClass::Tiny, rng).ok()?.0,
            2 => generator.draw_of_size(space, SizeClass::Small, rng).ok()?.0,
            _ => generate::mutate(space.description, generator.scope, case, case, rng)?,
        };
        (space.admits(case) && space.description.are_valid_together(&cases)).then_some(cases)
    }

    /// Runs an input and keeps it as an example if it is new, if it passes or fails with the same verdict as the
    /// original failure, and if more such examples are wanted. `recorded` is the input's stored answer, if it has one.
    fn offer(&mut self, cases: Vec<Case>, recorded: Option<&str>) -> Result<()> {
        let text = Input::new(self.programs.space.description, &cases).text().to_string();
        if !self.seen.insert(text.clone()) {
            return Ok(());
        }
        let trial =
            trial_with_answer(*self.programs, recorded, &cases, options_with_limit(self.limit))?;
        match &trial.outcome {
            Outcome::Compared | Outcome::Uncompared(Reason::NoReference | Reason::CheckerOnly) => {}
            Outcome::Failed(failure)
                if failure.culprit == Culprit::Subject && failure.kind == self.failure.kind => {}
            _ => return Ok(()),
        }
        let example = Example::new(cases, text, &trial);
        let Example { fails, ref expected, .. } = example;
        let has_room = self.count(fails) < if fails { FAILING_WANTED } else { PASSING_WANTED };
        let with_same_answer = self.answers.entry(expected.clone()).or_default();
        // With no true answer, any edit that merely terminates would seem to fix the input.
        let is_judged = expected.is_some() || self.programs.reference.is_none();
        let answer_has_room = fails || expected.is_none() || *with_same_answer < MOST_PER_ANSWER;
        if has_room && is_judged && answer_has_room {
            *with_same_answer += usize::from(!fails);
            self.examples.push(example);
        }
        Ok(())
    }
}
