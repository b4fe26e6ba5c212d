//! Compares a source's cases on every core, and puts the results back in order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
use crate::referee::Referee;
use crate::source::{Entry, Shard, Source};
use crate::tally::Tally;

/// What to compare. It is plain data, so that another process can run it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Campaign {
    /// The cases.
    pub source: Source,
    /// The part of them that is ours.
    pub shard: Shard,
    /// How many of the shard's items are already done.
    pub done: u64,
    /// No batch starts after this long. Those that have started are finished.
    pub time: Option<Duration>,
    /// Batches that begin below this item start however late it is.
    pub owed: u64,
    /// Whether to skip cases outside the statement's limits.
    pub legal_only: bool,
    /// Whether a failure that the judge would excuse counts.
    pub strict: bool,
    /// Whether a batch goes on after a failure that counts.
    pub keep_going: bool,
}

/// News from a running campaign. Batches start and finish in any order.
#[derive(Serialize, Deserialize)]
pub enum Event {
    /// The batch that begins with this item of the shard has started.
    Started(u64),
    /// A batch is done.
    Finished(Batch),
}

/// The result of comparing some items.
#[derive(Serialize, Deserialize)]
pub struct Batch {
    /// Which of the shard's items.
    pub items: Range<u64>,
    /// What was compared.
    pub tally: Tally,
    /// The first failure of each symptom, and where it came from.
    pub failures: Vec<(Failure, String)>,
}

/// As much as a main thread has, so that a solver overflows its stack everywhere or nowhere.
pub const STACK_SIZE: usize = 8 << 20;

impl Campaign {
    /// All of a source, up to its first failure.
    pub fn new(source: Source) -> Self {
        let shard = Shard::WHOLE;
        Self {
            source,
            shard,
            done: 0,
            time: None,
            owed: 0,
            legal_only: false,
            strict: true,
            keep_going: false,
        }
    }

    /// Whether this failure fails the run.
    pub fn counts(&self, failure: &Failure) -> bool {
        self.strict || failure.excuse.is_none()
    }

    /// Runs on rayon's pool until the cases or the time run out, or `listen` returns `false`.
    pub fn run(&self, referee: &Referee, listen: impl Fn(Event) -> bool + Sync) -> Result<()> {
        let started = Instant::now();
        let is_late = || self.time.is_some_and(|time| started.elapsed() >= time);
        let cancelled = AtomicBool::new(false);
        let is_cancelled = || cancelled.load(Ordering::Relaxed);
        let tell = |event| cancelled.fetch_or(!listen(event), Ordering::Relaxed);
        let enough = |failures: &[Failure]| {
            let has_failed = failures.iter().any(|failure| self.counts(failure));
            is_cancelled() || (has_failed && (!self.keep_going || is_late()))
        };
        let batches = self
            .batches()
            .take_while(|items| !is_cancelled() && (items.start < self.owed || !is_late()));
        batches.par_bridge().try_for_each(|items| {
            tell(Event::Started(items.start));
            let indices = items.clone().map(|position| self.shard.index(position));
            let (entry, skipped) = self.gather(referee, indices.clone());
            let found = referee.compare(&entry.cases, &entry.recorded, &enough)?;
            let place = |failure: Failure| {
                let origin = self.source.origin(indices.clone(), failure.offset);
                (failure, origin)
            };
            let failures = found.failures.into_iter().map(place).collect();
            tell(Event::Finished(Batch {
                items,
                tally: Tally { skipped, ..found.tally },
                failures,
            }));
            Ok(())
        })
    }

    /// The cuts depend on nothing but the source, so the number of threads changes no verdict.
    fn batches(&self) -> impl Iterator<Item = Range<u64>> + Send {
        let end = self.shard.share(self.source.items());
        let batch_from = move |start: u64| {
            (start < end)
                .then(|| start..end.min(start.saturating_add(self.source.batch_size(start))))
        };
        std::iter::successors(batch_from(self.done), move |last| batch_from(last.end))
    }

    /// The cases of these items, and how many more were skipped.
    fn gather(&self, referee: &Referee, indices: impl Iterator<Item = u64>) -> (Entry, u64) {
        let mut entry = Entry::default();
        indices.for_each(|index| self.source.add(referee.puzzle, index, &mut entry));
        let all = entry.cases.len();
        if self.legal_only {
            entry.retain(|case| referee.puzzle.is_legal(case));
        }
        let skipped = (all - entry.cases.len()) as u64;
        (entry, skipped)
    }
}

/// Hands out finished batches in the source's order, whatever order they arrive in.
pub struct InOrder {
    done: u64,
    early: BTreeMap<u64, Batch>,
}

impl InOrder {
    /// Starts where the campaign does.
    pub fn new(campaign: &Campaign) -> Self {
        Self { done: campaign.done, early: BTreeMap::new() }
    }

    /// Takes a batch, and gives all that are now due.
    pub fn push(&mut self, batch: Batch) -> impl Iterator<Item = Batch> {
        self.early.insert(batch.items.start, batch);
        std::iter::from_fn(|| {
            self.early.remove(&self.done).inspect(|due| self.done = due.items.end)
        })
    }

    /// The items up to the first batch that has not arrived.
    pub fn done(&self) -> u64 {
        self.done
    }

    /// The batches that still wait for an earlier one.
    pub fn into_early(self) -> impl Iterator<Item = Batch> {
        self.early.into_values()
    }
}
