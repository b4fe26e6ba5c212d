//! Gathers small inputs that fail as one did, and passing ones near them.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::Result;
use gridcheck_fuzz::generate::{self, Entry, Generator, Literals, SizeClass};
use gridcheck_fuzz::puzzle::Case;
use gridcheck_fuzz::run::{
    Culprit, Deadline, Failure, Input, Outcome, Programs, Reason, Request, TrialOptions,
};
use rand::prelude::*;

const FAILING: usize = 32;
const PASSING: usize = 64;

/// No one answer may fill the passing inputs, or an edit that always gives it would break none.
const OF_ONE_ANSWER: usize = 24;

const MOST_TRIES: u64 = 4000;

/// Each edit runs on each input, so none may be slow.
const LIMIT: Duration = Duration::from_millis(200);

/// An input, and what is known of it.
pub(super) struct Example {
    pub cases: Vec<Case>,
    pub text: String,
    /// The true answer, if one is known.
    pub expected: Option<String>,
    pub fails: bool,
}

impl Example {
    pub fn of_failure(programs: &Programs, failure: &Failure) -> Result<Self> {
        Ok(Self {
            cases: programs.space.description.read(&failure.input)?,
            text: failure.input.clone(),
            expected: failure
                .answers
                .clone()
                .or(failure.expected.as_ref().map(|it| it.to_string())),
            fails: true,
        })
    }
}

/// The failure's own input comes first.
pub(super) fn gather(
    programs: &Programs,
    failure: &Failure,
    samples: &[Entry],
    literals: Literals,
    deadline: Deadline,
) -> Result<Vec<Example>> {
    let first = Example::of_failure(programs, failure)?;
    let mut generator = Generator::new(programs.space, 0);
    (generator.scope.max_cells, generator.max_draws) = ((3 * failure.cells).max(60), 20);
    generator.literals = literals;
    let seen = HashSet::from([first.text.clone()]);
    let mut found =
        Gathering { programs, failure, all: vec![first], seen, answers: HashMap::new() };
    for sample in samples.iter().take_while(|_| !deadline.has_passed()) {
        found.offer(sample.cases.clone(), sample.recorded.clone())?;
    }
    for index in (0..MOST_TRIES).take_while(|_| !deadline.has_passed()) {
        if found.count(true) >= FAILING && found.count(false) >= PASSING {
            break;
        }
        if let Some(cases) = found.candidate(&generator, index) {
            found.offer(cases, None)?;
        }
    }
    Ok(found.all)
}

struct Gathering<'a> {
    programs: &'a Programs<'a>,
    failure: &'a Failure,
    all: Vec<Example>,
    seen: HashSet<String>,
    /// How many passing inputs have each answer.
    answers: HashMap<Option<String>, usize>,
}

impl Gathering<'_> {
    fn count(&self, fails: bool) -> usize {
        self.all.iter().filter(|it| it.fails == fails).count()
    }

    /// New cases differ more, but a rare failure is found again only near itself.
    fn candidate(&self, generator: &Generator, index: u64) -> Option<Vec<Case>> {
        let (space, dice) = (self.programs.space, &mut generator.dice(index));
        let mut cases = self.all.iter().filter(|it| it.fails).choose(dice)?.cases.clone();
        let case = cases.choose_mut(dice)?;
        *case = match index % 4 {
            0 => generator.draft(space, SizeClass::Tiny, dice).ok()?.0,
            2 => generator.draft(space, SizeClass::Small, dice).ok()?.0,
            _ => generate::mutate(space.description, generator.scope, case, case, dice)?,
        };
        (space.admits(case) && space.description.fit_together(&cases)).then_some(cases)
    }

    fn offer(&mut self, cases: Vec<Case>, recorded: Option<String>) -> Result<()> {
        let text = Input::new(self.programs.space.description, &cases).text().to_string();
        if !self.seen.insert(text.clone()) {
            return Ok(());
        }
        let request = Request { fresh: false, limit: Some(LIMIT) };
        let options = TrialOptions { request, reference_wait: Some(LIMIT), is_screened: false };
        let trial = match &recorded {
            Some(answer) => {
                super::search::with_answer(self.programs, answer, |it| it.trial(&cases, options))?
            }
            None => self.programs.trial(&cases, options)?,
        };
        let expected = trial.expected().map(|it| it.text.clone());
        let fails = match &trial.outcome {
            Outcome::Compared | Outcome::Uncompared(Reason::NoReference | Reason::CheckerOnly) => {
                false
            }
            Outcome::Failed(it)
                if it.culprit == Culprit::Subject && it.kind == self.failure.kind =>
            {
                true
            }
            _ => return Ok(()),
        };
        let has_room = self.count(fails) < if fails { FAILING } else { PASSING };
        let alike = self.answers.entry(expected.clone()).or_default();
        if has_room && (fails || expected.is_none() || *alike < OF_ONE_ANSWER) {
            *alike += usize::from(!fails);
            self.all.push(Example { cases, text, expected, fails });
        }
        Ok(())
    }
}
