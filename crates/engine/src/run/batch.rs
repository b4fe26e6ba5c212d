//! Runs one batch: turns its items into cases, and packs those into inputs.
//!
//! An *item* is what one index of the plan's case source stands for: a generated or enumerated case, or a whole input.
//! A case *runs alone* if it gets a process of its own, which exposes bugs that show only in an input's first case.

use std::cell::Cell;
use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::{Entry, Enumeration, Generator, WorstCases};

use super::input::{CaseGroup, InputRun};
use super::plan::{Origin, RejectedWorstCase};
use super::schedule::{Drawing, Ladder, Source, Work};
use super::state::BatchRun;
use super::{CaseIsolation, draw, users_generator};

/// The most cells in an input that we put together from several cases. Drawn cases wait in memory until their input
/// runs, so a batch of large cases runs in several parts.
const MAX_INPUT_CELLS: usize = 1 << 20;

/// For inputs of at least [`LARGE_INPUT_CASES`] cases, the last case also runs alone only once in this many batches.
/// Starting a process costs as much as a hundred quick cases.
const ALONE_BATCH_PERIOD: u64 = 8;

/// An input of fewer cases than this always has its last case run alone too. Only quick cases come in larger batches,
/// and only there would the extra process take much of the time.
const LARGE_INPUT_CASES: usize = 256;

impl BatchRun<'_> {
    /// Runs the batch's items.
    pub fn run(&mut self) -> Result<()> {
        let batch = self.batch;
        let mut indices = batch.indices.iter().copied();
        match &batch.work {
            Work::Stored(entries) => indices.try_for_each(|index| {
                self.stored(&entries[index as usize], Origin::Stored(index as usize))
            }),
            Work::Enumerated { enumeration, are_first } => self.enumerated(enumeration, *are_first),
            Work::Indexed(generator) => self.indexed(generator),
            Work::Drawn(drawing) if drawing.source == Source::UsersGenerator => {
                indices.try_for_each(|index| self.users_input(drawing.generator, index))
            }
            Work::Drawn(drawing) => self.drawn(drawing),
            Work::Worst { inputs, ladder } => {
                indices.try_for_each(|index| self.worst(inputs, index, ladder.as_ref()))
            }
            Work::Recheck(crash) => InputRun::new(
                self,
                CaseGroup::new(&crash.cases, &vec![crash.origin; crash.cases.len()]),
            )
            .run(),
        }?;
        self.findings.items = if self.is_cut_short { 0 } else { batch.indices.len() as u64 };
        Ok(())
    }

    /// Runs a stored input whole, except for the cases that the subject may not be given.
    fn stored(&mut self, Entry { cases, recorded, .. }: &Entry, origin: Origin) -> Result<()> {
        let legal = Vec::from_iter(
            (0..cases.len()).filter(|&index| self.programs.space.admits(&cases[index])),
        );
        self.findings.ledger.skipped += (cases.len() - legal.len()) as u64;
        let mut cases = std::borrow::Cow::Borrowed(&cases[..]);
        let mut recorded = recorded.clone();
        // Remove the illegal cases, and their lines of the stored output.
        if legal.len() < cases.len() {
            cases = legal.iter().map(|&index| cases[index].clone()).collect();
            let answers = Vec::from_iter(recorded.iter().flat_map(|all| all.split_inclusive('\n')));
            recorded =
                recorded.as_ref().map(|_| legal.iter().map(|&index| answers[index]).collect());
        }
        if cases.is_empty() || !self.may_start() {
            return Ok(());
        }
        let origins = vec![origin; cases.len()];
        let alone = if self.programs.alone == CaseIsolation::Always { cases.len() } else { 0 };
        let group =
            CaseGroup { recorded: recorded.as_deref(), alone, ..CaseGroup::new(&cases, &origins) };
        InputRun::new(self, group).run()
    }

    /// Runs the batch's cases of an enumeration. With `all_alone`, each also gets a process of its own.
    fn enumerated(&mut self, enumeration: &Enumeration, all_alone: bool) -> Result<()> {
        let space = self.programs.space;
        let indices = &self.batch.indices;
        let mut cases = Vec::with_capacity(indices.len());
        cases
            .extend(indices.iter().filter_map(|&index| enumeration.case(space.description, index)));
        if space.is_narrowed {
            cases.retain(|case| space.admits(case));
            self.findings.ledger.skipped += (indices.len() - cases.len()) as u64;
        }
        let origins = vec![Origin::Enumerated; cases.len()];
        self.pack(&cases, &origins, all_alone)
    }

    /// Generates the case for each of the batch's indices, and runs those cases.
    fn indexed(&mut self, generator: &Generator) -> Result<()> {
        self.generated(|run, index| {
            let (case, family) = generator.case(run.programs.space, index)?;
            Ok(Some((case, Origin::Generated { index, family, is_validated: false })))
        })
    }

    /// Draws and runs a batch of the Compare stage.
    fn drawn(&mut self, drawing: &Drawing) -> Result<()> {
        self.generated(|run, index| run.charging_time(|run| draw::valid_case(run, drawing, index)))
    }

    /// Runs the case that `draw` gives for each index, if it gives one.
    fn generated(
        &mut self,
        draw: impl Fn(&mut Self, u64) -> Result<Option<(Case, Origin)>>,
    ) -> Result<()> {
        let batch = self.batch;
        let mut cases = Vec::new();
        let mut origins = Vec::new();
        let mut cells = 0;
        for &index in &batch.indices {
            // Reading the clock costs as much as drawing a small case. So check the deadline only at the start of an
            // input, unless a validator runs on every case anyway.
            if (cases.is_empty() || self.programs.validator.is_some()) && !self.may_start() {
                break;
            }
            let Some((case, origin)) = draw(self, index)? else { continue };
            cells += case.cells();
            cases.push(case);
            origins.push(origin);
            if cases.len() >= self.shared.max_cases_per_input() || cells > MAX_INPUT_CELLS {
                cells = 0;
                self.pack(&std::mem::take(&mut cases), &std::mem::take(&mut origins), false)?;
            }
        }
        self.pack(&cases, &origins, false)
    }

    /// Runs the input that the user's generator writes for an index.
    fn users_input(&mut self, generator: &Generator, index: u64) -> Result<()> {
        if !self.may_start() {
            return Ok(());
        }
        let (cases, origin) =
            self.charging_time(|run| users_generator::write(run, generator, index))?;
        self.stored(&Entry { cases, ..Entry::default() }, origin)
    }

    /// Runs a worst-case input. A reference that may be slow gets it only if `ladder`, which has the times measured in
    /// the Compare stage, forecasts an answer in time.
    fn worst(&mut self, inputs: &WorstCases, index: u64, ladder: Option<&Ladder>) -> Result<()> {
        let programs = self.programs;
        let wait = self.shared.plan.reference_wait.unwrap_or(Duration::MAX);
        let last_complaint = Cell::new(None);
        // A crash of the validator is ignored here. It will crash again when the whole input runs, and is reported
        // then.
        let screen = |cases: &[Case]| {
            let complaint = programs.validate(cases)?.refusal().map(String::from);
            let is_valid = complaint.is_none();
            last_complaint.set(complaint);
            Ok(is_valid)
        };
        let draw = || inputs.input(programs.space, index, &screen);
        let drawn = match inputs.has_costly_rule() {
            true => self.until_firm_deadline(draw),
            false => self.until_deadline(draw),
        };
        let drawn = drawn.transpose()?;
        // The outer `None` means that the time ran out, and the inner one that no valid input was found.
        if let Some(None) = drawn {
            self.findings.rejected_worst_case =
                last_complaint.take().map(|complaint| RejectedWorstCase { index, complaint });
        }
        let Some((cases, family)) = drawn.flatten().filter(|_| self.may_start()) else {
            self.is_cut_short = true;
            return Ok(());
        };
        let may_cope = |ladder: &Ladder| {
            ladder.reference_time(programs.space.description, &cases) <= wait.as_secs_f64()
        };
        let origins = vec![Origin::Worst { index, family }; cases.len()];
        let asks_reference = !programs.has_users_reference()
            || programs.is_reference_fast
            || ladder.is_some_and(may_cope);
        let group = CaseGroup { asks_reference, ..CaseGroup::new(&cases, &origins) };
        InputRun::new(self, group).run()
    }

    /// Runs the cases in as few inputs as possible. With `all_alone`, each also gets a process of its own.
    fn pack(&mut self, cases: &[Case], origins: &[Origin], all_alone: bool) -> Result<()> {
        let step = if self.programs.alone == CaseIsolation::Always {
            1
        } else {
            self.shared.max_cases_per_input()
        };
        for (cases, origins) in cases.chunks(step).zip(origins.chunks(step)) {
            if !self.may_start() {
                break;
            }
            let alone = match self.programs.alone {
                CaseIsolation::Never => 0,
                _ if all_alone => cases.len(),
                // Only the last case also runs alone.
                _ => usize::from(
                    cases.len() < LARGE_INPUT_CASES
                        || self.batch.number.is_multiple_of(ALONE_BATCH_PERIOD),
                ),
            };
            InputRun::new(self, CaseGroup { alone, ..CaseGroup::new(cases, origins) }).run()?;
        }
        Ok(())
    }

    /// Adds the time that `work` takes to the batch's cost.
    fn charging_time<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let started = self.programs.clock.now();
        let result = work(self);
        self.feedback.cost.total += self.programs.clock.now() - started;
        result
    }
}
