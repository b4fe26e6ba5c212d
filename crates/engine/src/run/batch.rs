//! Runs one batch: turns its items into cases, and packs those into inputs.

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::{Entry, Enumeration, Generator, Lane, Supply};

use super::Alone;
use super::input::{Apart, InputRun, Together};
use super::plan::Origin;
use super::postponed::SlowCase;
use super::reach::Asking;
use super::state::BatchRun;
use super::steer::Steering;

/// The most cells in an input that we put together from several cases.
const MAX_INPUT_CELLS: usize = 1 << 20;

/// So many of an enumeration's first cases all run alone too, since they are the smallest.
const ALL_ALONE: u64 = 4000;

impl BatchRun<'_> {
    /// Runs its items, or else the case that it has in their place.
    pub fn run(&mut self, postponed: Option<SlowCase>) -> Result<()> {
        let (batch, plan) = (self.batch, self.shared.plan);
        if let Some(SlowCase { case, origin, seen, .. }) = postponed {
            return InputRun::new(self, Together::new(&[case], &[origin])).decide(seen);
        }
        match &plan.supply {
            Supply::Stored(entries) => batch.indices.iter().try_for_each(|&at| {
                self.stored(&entries[at as usize], Origin::Stored(at as usize))
            }),
            Supply::Enumerated(enumeration) => self.enumerated(enumeration),
            Supply::Generated { generator, .. } => self.generated(generator),
        }?;
        self.findings.items = if self.is_cut_short {
            0
        } else {
            (batch.indices.len() - self.feedback.held_up.len()) as u64
        };
        Ok(())
    }

    /// A stored input is run whole, but for the cases that the subject may not be given.
    fn stored(&mut self, Entry { cases, recorded, .. }: &Entry, origin: Origin) -> Result<()> {
        let legal =
            Vec::from_iter((0..cases.len()).filter(|&at| self.programs.space.admits(&cases[at])));
        self.findings.ledger.skipped += (cases.len() - legal.len()) as u64;
        let (mut cases, mut recorded) = (std::borrow::Cow::Borrowed(&cases[..]), recorded.clone());
        if legal.len() < cases.len() {
            cases = legal.iter().map(|&at| cases[at].clone()).collect();
            let answers = Vec::from_iter(recorded.iter().flat_map(|all| all.split_inclusive('\n')));
            recorded = recorded.as_ref().map(|_| legal.iter().map(|&at| answers[at]).collect());
        }
        if cases.is_empty() || !self.may_start() {
            return Ok(());
        }
        let origins = vec![origin; cases.len()];
        let alone = if self.programs.alone == Alone::Always { cases.len() } else { 0 };
        let group =
            Together { recorded: recorded.as_deref(), alone, ..Together::new(&cases, &origins) };
        InputRun::new(self, group).run(Apart::Unrelated)
    }

    fn enumerated(&mut self, enumeration: &Enumeration) -> Result<()> {
        let (space, indices) = (self.programs.space, &self.batch.indices);
        let mut cases = Vec::with_capacity(indices.len());
        cases
            .extend(indices.iter().filter_map(|&index| enumeration.case(space.description, index)));
        if space.is_narrowed {
            cases.retain(|case| space.admits(case));
            self.findings.ledger.skipped += (indices.len() - cases.len()) as u64;
        }
        let origins = vec![Origin::Enumerated; cases.len()];
        self.pack(&cases, &origins, self.batch.after < ALL_ALONE)
    }

    fn generated(&mut self, generator: &Generator) -> Result<()> {
        let (batch, has_generator) = (self.batch, self.programs.generator.is_some());
        let mut steering = Steering::new(generator, &batch.pool);
        let (mut cases, mut origins, mut cells) = (Vec::new(), Vec::new(), 0);
        for &index in &batch.indices {
            // Reading the clock would cost as much as drawing a small case.
            if (cases.is_empty() || self.programs.validator.is_some()) && !self.may_start() {
                break;
            }
            if !self.feedback.postponed.is_empty() {
                self.feedback.held_up.push(index);
            } else if generator.lane(index, has_generator) == Lane::Outside {
                let (cases, origin) = steering.write_outside(self, index)?;
                self.stored(&Entry { cases, ..Entry::default() }, origin)?;
            } else if let Some((case, origin)) = steering.draw(self, index)? {
                cells += case.cells();
                if cells > MAX_INPUT_CELLS && !cases.is_empty() {
                    cells = case.cells();
                    self.pack(&std::mem::take(&mut cases), &std::mem::take(&mut origins), false)?;
                }
                cases.push(case);
                origins.push(origin);
            }
            if cases.len() >= batch.most_together || cells > MAX_INPUT_CELLS {
                cells = 0;
                self.pack(&std::mem::take(&mut cases), &std::mem::take(&mut origins), false)?;
            }
        }
        self.pack(&cases, &origins, false)
    }

    /// Gives the cases to as few processes as may be. Those that are likely out of the reference's
    /// reach are kept from spoiling an input for the rest.
    fn pack(&mut self, cases: &[Case], origins: &[Origin], all_alone: bool) -> Result<()> {
        let step = if self.programs.alone == Alone::Always { 1 } else { self.batch.most_together };
        for (cases, origins) in cases.chunks(step).zip(origins.chunks(step)) {
            if !self.shared.reach().has_missed() {
                self.run_input(cases, origins, Asking::Fully, all_alone)?;
                continue;
            }
            let (mut asked, mut unasked) = <[(Vec<_>, Vec<_>); 2]>::default().into();
            for (case, &origin) in cases.iter().zip(origins) {
                let advice = self.shared.reach().advice(case);
                match advice {
                    Asking::Fully => asked.extend([(case.clone(), origin)]),
                    Asking::Never => unasked.extend([(case.clone(), origin)]),
                    _ => self.run_input(std::slice::from_ref(case), &[origin], advice, false)?,
                }
            }
            self.run_input(&asked.0, &asked.1, Asking::Fully, all_alone)?;
            self.run_input(&unasked.0, &unasked.1, Asking::Never, all_alone)?;
        }
        Ok(())
    }

    fn run_input(
        &mut self,
        cases: &[Case],
        origins: &[Origin],
        asking: Asking,
        all_alone: bool,
    ) -> Result<()> {
        if cases.is_empty() || !self.may_start() {
            return Ok(());
        }
        let alone = match self.programs.alone {
            Alone::Never => 0,
            _ if all_alone => cases.len(),
            // A process costs as much as a hundred quick cases, so the share falls as inputs grow.
            _ => usize::from(cases.len() < 256 || self.batch.number.is_multiple_of(8)),
        };
        InputRun::new(self, Together { asking, alone, ..Together::new(cases, origins) })
            .run(Apart::Unrelated)
    }
}
