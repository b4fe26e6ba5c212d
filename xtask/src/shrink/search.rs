//! Looks for a failure of fewer cells where no edit leads.

use std::time::{Duration, Instant};

use anyhow::Result;
use gridcheck_fuzz::campaign::Campaign;
use gridcheck_fuzz::enumerate::{self, Enumeration};
use gridcheck_fuzz::failure::Failure;
use gridcheck_fuzz::generate::Generator;
use gridcheck_fuzz::source::Source;

use super::Shrinker;
use crate::rig::Rig;

/// Generated cases to try before giving up on a smaller size.
const GENERATED_CASES: u64 = 3000;

/// Up to this many cells, the exhaustive search is the better tool.
const FEW_CELLS: usize = 9;

/// A proof is attempted if it needs no more cases than this.
const PROOF_CASES: u64 = 7_000_000;

/// Where it needs more, the tiniest grids are still worth this many.
const GLANCE_CASES: u64 = 60_000;

/// The most time for a search that can prove nothing.
const GLANCE_TIME: Duration = Duration::from_secs(1);

enum Search {
    Found(Box<Failure>),
    Clean,
    Unfinished,
}

impl Shrinker<'_> {
    fn cells(&self) -> usize {
        self.best.case().grid.len()
    }

    /// The generators know how to pack a long route into few cells, which edits never find.
    pub(super) fn search_generated(&mut self) -> Result<()> {
        let rig = self.hurried;
        while self.cells() > FEW_CELLS {
            let mut generator = Generator::new(rig.puzzle, self.cells() as u64);
            generator.scope = generator.scope.within(self.best.case().grid.side().max(8));
            generator.scope.max_cells = self.cells() - 1;
            generator.scope.legal = rig.legal_only();
            let source = Source::Generated(generator, GENERATED_CASES);
            let Search::Found(failure) = self.search(rig, source, GLANCE_TIME)? else { break };
            *self.best = *failure;
            self.edit_greedily()?;
        }
        Ok(())
    }

    /// Says whether every grid of fewer cells than the final result was tried.
    pub(super) fn search_exhaustively(&mut self) -> Result<bool> {
        loop {
            match self.search_below()? {
                Search::Clean => return Ok(true),
                Search::Unfinished => return Ok(false),
                // Its limit may be new to the grids below it, so they are searched again.
                Search::Found(failure) => *self.best = *failure,
            }
            self.edit_greedily()?;
        }
    }

    /// One size after another, for as long as the next looks affordable.
    fn search_below(&self) -> Result<Search> {
        let (rig, limit) = (self.exact, self.best.case().limit);
        let sizes = (1..self.cells().min(enumerate::MAX_CELLS)).map(|cells| {
            let mut size = Enumeration::new(rig.puzzle, cells..=cells, Some(limit));
            if rig.legal_only() {
                size.keep_legal_shapes(rig.puzzle.legend());
            }
            size
        });
        let sizes = Vec::from_iter(sizes.filter(|size| size.count() > 0));
        let can_prove =
            self.effort.prove && sizes.iter().map(Enumeration::count).sum::<u64>() <= PROOF_CASES;
        let time = if can_prove { Duration::MAX } else { GLANCE_TIME };
        let mut seconds_a_case = 0.0;
        for size in sizes {
            let (cases, started) = (size.count(), Instant::now());
            let is_too_slow =
                seconds_a_case * cases as f64 > time.min(self.time_left()).as_secs_f64();
            if is_too_slow || (!can_prove && cases > GLANCE_CASES) {
                return Ok(Search::Unfinished);
            }
            match self.search(rig, Source::Exhaustive(size), time)? {
                Search::Clean => {}
                other => return Ok(other),
            }
            // Batches grow with a search, so the next size will be quicker by the case.
            let speed_up = if rig.referee().subject.takes_many() { 50.0 } else { 1.0 };
            seconds_a_case = started.elapsed().as_secs_f64() / cases as f64 / speed_up;
        }
        Ok(Search::Clean)
    }

    fn search(&self, rig: &Rig, source: Source, time: Duration) -> Result<Search> {
        let (all, time) = (source.items(), time.min(self.time_left()));
        if time.is_zero() {
            return Ok(Search::Unfinished);
        }
        let (mut tried, mut found) = (0, None);
        rig.run(
            &Campaign { time: Some(time), keep_going: true, ..rig.campaign(source) },
            |batch| {
                let mut failures = batch.failures.into_iter().map(|(failure, _)| failure);
                // State carried within a batch may have hidden a case's own verdict.
                let mut is_sound = true;
                found = failures.find(|failure| {
                    is_sound &= failure.input.len() == 1;
                    failure.input.len() == 1 && self.accepts(failure)
                });
                tried += if is_sound { batch.tally.cases() + batch.tally.skipped } else { 0 };
                found.is_none()
            },
        )?;
        Ok(match found {
            Some(failure) => Search::Found(failure.into()),
            None if tried == all => Search::Clean,
            None => Search::Unfinished,
        })
    }
}
