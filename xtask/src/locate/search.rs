//! Runs the edits on the examples, and keeps count of what each does to them.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use anyhow::{Result, ensure};
use gridcheck_fuzz::run::{
    Deadline, Program, Programs, Question, Reply, Request, Response, TrialOptions,
};

use super::edits::Edit;
use super::examples::Example;
use super::harness::Harness;

/// Every edit runs on so many failing and passing inputs, and so many of the best on all.
const FIRST_FAILING: usize = 5;
const FIRST_PASSING: usize = 3;
const FINALISTS: usize = 160;

/// Many edits hang, so each run gets only this, or a few times what the source needs.
const LEAST_LIMIT: Duration = Duration::from_millis(12);

/// An example, and what the source as it is does with it.
pub(super) struct Witness {
    pub example: Example,
    pub lines: BTreeSet<usize>,
    /// It has none if it crashes or hangs.
    output: Option<String>,
    time: Duration,
}

/// What one edit does to the inputs that it was given.
#[derive(Clone, Copy, Default)]
pub(super) struct Effect {
    pub failing: usize,
    pub passing: usize,
    /// Failing inputs that now pass.
    pub mended: usize,
    /// Failing inputs that now have another output, right or wrong.
    pub changed: usize,
    /// Passing inputs that now fail.
    pub broken: usize,
}

impl Effect {
    /// From 0 to 1. An edit that changes the outputs of failing inputs alone is near the fault, even
    /// if it is not the repair.
    pub fn strength(self) -> f64 {
        let part = |count: usize| (count as f64 / self.failing.max(1) as f64).sqrt();
        let harmless = 1.0 - self.broken as f64 / self.passing.max(1) as f64;
        (0.65 * part(self.mended) + 0.35 * part(self.changed)) * harmless.powi(4)
    }

    pub fn is_perfect(self) -> bool {
        self.mended > 0 && self.mended == self.failing && self.broken == 0
    }
}

pub(super) struct Search<'a> {
    programs: Programs<'a>,
    harness: &'a Harness<'a>,
    pub witnesses: Vec<Witness>,
    /// By edit, for those that have run on all witnesses.
    pub effects: HashMap<usize, Effect>,
    /// How many edits had no time to run.
    pub untried: usize,
    /// Whether an output is right for a witness. A checker makes that costly to learn.
    verdicts: HashMap<(usize, String), bool>,
}

impl<'a> Search<'a> {
    pub fn start(
        programs: Programs<'a>,
        harness: &'a Harness,
        examples: Vec<Example>,
        deadline: Deadline,
    ) -> Result<Self> {
        let (witnesses, effects, verdicts) = Default::default();
        let mut search = Self { programs, harness, witnesses, effects, untried: 0, verdicts };
        search.admit(examples, deadline)?;
        ensure!(
            search.witnesses.iter().any(|it| it.example.fails),
            "the failure does not show within the time when the program is traced"
        );
        Ok(search)
    }

    pub fn edit(&self, edit: usize) -> &Edit {
        &self.harness.edits[edit]
    }

    /// Keeps the examples that pass or fail under our driver as they did without it.
    fn admit(&mut self, examples: Vec<Example>, deadline: Deadline) -> Result<()> {
        let limit = (deadline.left() / 8).min(self.programs.time_limit()).max(LEAST_LIMIT);
        let runs = self.harness.run_plain(&Vec::from_iter(&examples), limit, deadline)?;
        let mut runs = HashMap::<_, _>::from_iter(runs.into_iter().map(|run| (run.example, run)));
        for (place, example) in examples.into_iter().enumerate() {
            let Some(run) = runs.remove(&place) else { continue };
            let output = output(&run.response);
            if example.fails != output.map_or(Ok(false), |it| self.is_right(&example, it))? {
                let time = if output.is_some() { run.time } else { Duration::ZERO };
                self.witnesses.push(Witness {
                    example,
                    lines: run.lines,
                    output: output.map(Into::into),
                    time,
                });
            }
        }
        Ok(())
    }

    pub fn try_edits(&mut self, deadline: Deadline) -> Result<()> {
        let some = |fails, count| {
            let all = Vec::from_iter(
                (0..self.witnesses.len()).filter(|&at| self.witnesses[at].example.fails == fails),
            );
            Vec::from_iter(all.iter().copied().step_by(all.len().div_ceil(count).max(1)))
        };
        let first = [some(true, FIRST_FAILING), some(false, FIRST_PASSING)].concat();
        let reached = BTreeSet::from_iter(
            self.witnesses.iter().filter(|it| it.example.fails).flat_map(|it| &it.lines),
        );
        let mut edits = Vec::from_iter(0..self.harness.edits.len());
        edits.sort_by_key(|&edit| !reached.contains(&self.edit(edit).line));
        let glance = self.run(&edits, &first, deadline.within(deadline.left().mul_f64(0.7)))?;
        self.untried = if glance.is_whole { 0 } else { edits.len() - glance.effects.len() };
        let strength = |edit: &usize| glance.effects.get(edit).map_or(0.0, |it| it.strength());
        edits.retain(|edit| strength(edit) > 0.0);
        edits.sort_by(|one, other| strength(other).total_cmp(&strength(one)));
        // One line must not take every place.
        let mut on_line = HashMap::<usize, usize>::new();
        edits.retain(|&edit| {
            *on_line.entry(self.edit(edit).line).and_modify(|it| *it += 1).or_default()
                < FINALISTS / 8
        });
        edits.truncate(FINALISTS);
        self.effects =
            self.run(&edits, &Vec::from_iter(0..self.witnesses.len()), deadline)?.effects;
        Ok(())
    }

    /// Holds the edits that seemed perfect to one more input, on which one of them has failed.
    pub fn learn(&mut self, mut example: Example, deadline: Deadline) -> Result<()> {
        let (place, plain) = (
            self.witnesses.len(),
            self.programs.trial(
                &example.cases,
                TrialOptions {
                    request: Request { fresh: false, limit: Some(deadline.left()) },
                    reference_wait: Some(deadline.left()),
                    is_screened: false,
                },
            )?,
        );
        example.fails = plain.failure().is_some();
        self.admit(vec![example], deadline)?;
        let perfect =
            Vec::from_iter(self.effects.iter().filter(|it| it.1.is_perfect()).map(|it| *it.0));
        for (edit, more) in
            self.run(&perfect, &Vec::from_iter(place..self.witnesses.len()), deadline)?.effects
        {
            let effect = self.effects.entry(edit).or_default();
            effect.failing += more.failing;
            effect.passing += more.passing;
            effect.mended += more.mended;
            effect.changed += more.changed;
            effect.broken += more.broken;
        }
        Ok(())
    }

    /// The effects of the edits that got through these witnesses, or hung on one.
    fn run(&mut self, edits: &[usize], places: &[usize], deadline: Deadline) -> Result<Round> {
        let witnesses = Vec::from_iter(places.iter().map(|&at| &self.witnesses[at]));
        let limit = witnesses.iter().map(|it| 3 * it.time).fold(LEAST_LIMIT, Duration::max);
        let failing = witnesses.iter().filter(|it| it.example.fails).count();
        // Until an input has run, it counts against the edit.
        let unrun = Effect {
            failing,
            passing: places.len() - failing,
            broken: places.len() - failing,
            ..Effect::default()
        };
        let runs = self.harness.run(
            edits,
            &Vec::from_iter(witnesses.iter().map(|it| &it.example)),
            limit,
            deadline,
        )?;
        let (is_whole, mut effects) = (!deadline.has_passed(), HashMap::new());
        for run in runs {
            let (Some(edit), Some(&place)) = (run.edit, places.get(run.example)) else { continue };
            let effect = effects.entry(edit).or_insert(unrun);
            let Some(output) = output(&run.response) else { continue };
            let (is_right, witness) =
                (self.verdict(place, output, deadline)?, &self.witnesses[place]);
            if witness.example.fails {
                effect.mended += usize::from(is_right);
                effect.changed += usize::from(
                    witness.output.as_deref() != Some(output) && !output.trim().is_empty(),
                );
            } else {
                effect.broken -= usize::from(is_right);
            }
        }
        Ok(Round { effects, is_whole })
    }

    fn verdict(&mut self, place: usize, output: &str, deadline: Deadline) -> Result<bool> {
        let (Witness { example, output: plain, .. }, key) =
            (&self.witnesses[place], (place, output.to_string()));
        match self.verdicts.get(&key) {
            _ if plain.as_deref() == Some(output) => Ok(!example.fails),
            Some(&known) => Ok(known),
            None if self.programs.checker.is_some() && deadline.has_passed() => Ok(false),
            None => {
                let is_right = self.is_right(example, output)?;
                Ok(*self.verdicts.entry(key).or_insert(is_right))
            }
        }
    }

    /// By the same judge as any run.
    fn is_right(&self, example: &Example, output: &str) -> Result<bool> {
        let subject = Says(output);
        let programs =
            Programs { subject: Some(&subject), validator: None, reference: None, ..self.programs };
        let judge = |it: &Programs| it.trial(&example.cases, TrialOptions::default());
        let trial = example
            .expected
            .as_ref()
            .map_or_else(|| judge(&programs), |it| with_answer(&programs, it, judge))?;
        Ok(trial.failure().is_none())
    }
}

struct Round {
    effects: HashMap<usize, Effect>,
    /// Whether it ended before its deadline.
    is_whole: bool,
}

fn output(response: &Response) -> Option<&str> {
    if let Response::Output(output) = response { Some(&output.text) } else { None }
}

/// Works with the programs as they are if the reference gives this answer.
pub(super) fn with_answer<T>(
    programs: &Programs,
    answer: &str,
    work: impl FnOnce(&Programs) -> T,
) -> T {
    work(&Programs { reference: Some(&Says(answer)), ..*programs })
}

/// A program whose output is known already.
struct Says<'a>(&'a str);

impl Program for Says<'_> {
    fn ask(&self, _: Question, _: Request) -> Result<Reply> {
        Ok(Reply::new(Response::Output(self.0.to_string().into()), Duration::ZERO))
    }
}
