//! Chooses what runs next, and how many cases share an input, from the counts and costs so far.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, RwLock};
use std::time::Duration;

use gridcheck_description::Case;
use gridcheck_generate::{Fingerprint, Generator, History, Pool, STEERING, Space, Supply};

use super::account::Account;
use super::postponed::{Postponed, SlowCase};
use super::{Findings, Ledger, Plan};

/// The most cases of a generator that make one batch.
const MAX_BATCH: u64 = 512;

/// The reference's answers steer only between rounds of so many batches, so threads change nothing.
const ROUND: usize = 16;

/// The first part of a timed run, in which small cases come first and large ones may not hold them up.
const OPENING: Duration = Duration::from_secs(10);

/// An easy bug falls within so many small cases.
const FEW_CASES: u64 = 64;

/// Items that one thread runs in one go.
#[derive(Default)]
pub(super) struct Batch {
    /// Batches are numbered from 0 as they are handed out.
    pub number: u64,
    /// The items' indices in the supply.
    pub indices: Vec<u64>,
    /// How many items came before it.
    pub after: u64,
    /// The most cases in one input.
    pub most_together: usize,
    /// The cases that mutation may start from.
    pub pool: Pool,
    /// The cases that earlier batches have drawn.
    pub history: Arc<RwLock<History>>,
    /// If a lone case needs longer than this, it is postponed.
    pub first_limit: Option<Duration>,
    /// Whether it has a postponed case in place of any items.
    pub is_postponed: bool,
    /// The place of its lane's account, and what was booked there in advance.
    booking: Option<(usize, Duration)>,
}

/// What a batch has taught, apart from its counts.
#[derive(Default)]
pub(super) struct Feedback {
    /// Small cases with the reference's answers, to steer by.
    pub answered: Vec<(Case, String)>,
    /// The cases that it has drawn, if the programs are spared those that they have had.
    pub drawn: Vec<Fingerprint>,
    /// The fewest cases that were too slow together, though fine apart.
    pub too_many: Option<usize>,
    /// Inputs that needed more than the first limit.
    pub postponed: Vec<SlowCase>,
    /// The items that came after one of those, and were not run.
    pub held_up: Vec<u64>,
}

pub(super) struct Schedule<'a> {
    plan: &'a Plan,
    /// The generator, if the reference's answers steer it.
    steered: Option<&'a Generator>,
    has_generator: bool,
    /// The shard's items, by their place in the shard.
    positions: Range<u64>,
    batches: u64,
    most_together: usize,
    /// Empty unless time is shared out between lanes.
    accounts: Vec<Account>,
    /// Whether a batch of a case or two has been costly.
    is_costly: bool,
    postponed: Postponed,
    /// The indices that wait, since their cases may be as slow as a postponed one.
    held_up: Vec<u64>,
    pool: Pool,
    history: Arc<RwLock<History>>,
    /// What those two have yet to learn, by batch.
    lessons: BTreeMap<u64, Feedback>,
}

impl<'a> Schedule<'a> {
    /// `limit` is the subject's.
    pub fn new(plan: &'a Plan, space: Space, has_generator: bool, limit: Duration) -> Self {
        let (steered, pool) = match &plan.supply {
            Supply::Generated { generator, samples, .. } if space.strategies.are_steered => {
                (Some(generator), Pool::new(samples))
            }
            _ => (None, Pool::default()),
        };

        let lanes = steered.filter(|_| plan.time.is_some()).map(|it| it.lanes(has_generator));
        Self {
            plan,
            steered,
            has_generator,
            positions: 0..plan.shard.share(plan.supply.items()),
            batches: 0,
            most_together: *space.description.case_counts().end(),
            accounts: lanes.into_iter().flatten().map(Account::new).collect(),
            is_costly: false,
            postponed: Postponed::new(limit, plan.time),
            held_up: Vec::new(),
            pool,
            history: Arc::default(),
            lessons: BTreeMap::new(),
        }
    }

    /// How many batches may run before [`Self::learn`]. Under a time budget nothing is repeatable
    /// anyway, so no core waits for a round's end.
    pub fn round(&self) -> usize {
        if self.steered.is_some() && self.accounts.is_empty() { ROUND } else { usize::MAX }
    }

    /// A batch, and the postponed case that it has if its time has come.
    pub fn next(&mut self, elapsed: Duration) -> Option<(Batch, Option<SlowCase>)> {
        let opened = elapsed.div_duration_f64(self.plan.time.unwrap_or(OPENING).min(OPENING));
        loop {
            let is_due = self.batches < self.plan.resumed.end.max(1);
            let is_late = self.plan.time.is_some_and(|time| elapsed >= time) && !is_due;
            let is_postponed_due = self.postponed.is_due(elapsed, opened < 1.0);
            let batch = match self.steered {
                _ if is_late || is_postponed_due => None,
                Some(generator) => self.next_steered(generator, opened),
                None => self.next_in_order(),
            };
            let postponed = if batch.is_none() { Some(self.postponed.take()?) } else { None };
            let may_postpone = self.steered.is_some() && self.plan.confirms && opened < 1.0;
            let batch = Batch {
                number: self.batches,
                most_together: self.most_together,
                pool: self.pool.clone(),
                history: self.history.clone(),
                first_limit: (may_postpone && batch.is_some())
                    .then_some(self.postponed.first_limit),
                is_postponed: postponed.is_some(),
                ..batch.unwrap_or_default()
            };
            self.batches += 1;
            if batch.number >= self.plan.resumed.start {
                return Some((batch, postponed));
            }
        }
    }

    /// Batches grow with the run, so a slow subject fails early and overruns its time by little,
    /// while a fast one starts few processes. They depend on nothing but the supply.
    fn next_in_order(&mut self) -> Option<Batch> {
        let (Range { start, end }, takes_many) = (self.positions.clone(), self.most_together > 1);
        let size = match &self.plan.supply {
            Supply::Stored(_) => 1,
            Supply::Generated { .. } if !takes_many => 4,
            Supply::Generated { .. } => (start / 8).clamp(2, MAX_BATCH),
            Supply::Enumerated(_) => {
                (start / 4).clamp(8, if takes_many { 8 * MAX_BATCH } else { MAX_BATCH })
            }
        };
        self.positions.start = end.min(start.saturating_add(size));
        let indices =
            Vec::from_iter((start..self.positions.start).map(|it| self.plan.shard.index(it)));
        (start < end).then(|| Batch { indices, after: start, ..Batch::default() })
    }

    /// Cases wait while one like them is postponed.
    fn next_steered(&mut self, generator: &Generator, opened: f64) -> Option<Batch> {
        let waits =
            |this: &Self, index| this.postponed.holds_up(generator.lane(index, this.has_generator));
        if let Some(&index) = self.held_up.last().filter(|&&index| !waits(self, index)) {
            self.held_up.pop();
            return Some(Batch {
                indices: vec![index],
                after: self.positions.start,
                ..Batch::default()
            });
        } else if !self.accounts.is_empty() {
            return self.next_by_time(generator, opened);
        }
        let mut batch = self.next_in_order()?;
        let held_up = Vec::from_iter(batch.indices.extract_if(.., |&mut index| waits(self, index)));
        self.held_up.extend(held_up);
        Some(batch)
    }

    /// The lane that is furthest behind its share goes next.
    fn next_by_time(&mut self, generator: &Generator, opened: f64) -> Option<Batch> {
        let (is_dull, end) = (self.pool.is_dull(), self.positions.end);
        let is_slow_going = self.is_costly || self.positions.start < FEW_CASES;
        loop {
            let is_open = |account: &Account| {
                account.next < end
                    && !account.is_being_costed()
                    && !self.postponed.holds_up(account.lane)
            };
            let open = self.accounts.iter_mut().enumerate().filter(|it| is_open(it.1));
            let (place, account) =
                open.min_by_key(|it| it.1.urgency(is_dull, is_slow_going, opened))?;
            let size = account.batch_size(self.most_together > 1).min(MAX_BATCH);
            let mut indices = Vec::new();
            while (indices.len() as u64) < size && account.next < end {
                let index = self.plan.shard.index(account.next);
                indices.extend(
                    (generator.lane(index, self.has_generator) == account.lane).then_some(index),
                );
                account.next += 1;
            }
            if !indices.is_empty() {
                let (after, booking) =
                    (self.positions.start, Some((place, account.book(indices.len()))));
                self.positions.start += indices.len() as u64;

                return Some(Batch { indices, after, booking, ..Batch::default() });
            }
        }
    }

    /// Books what a batch really took, and what came of it.
    pub fn settle(
        &mut self,
        batch: &Batch,
        ledger: &Ledger,
        time: Duration,
        mut feedback: Feedback,
    ) {
        if let Some((place, booked)) = batch.booking {
            // The first batch pays for starting the programs, which is no fault of its lane.
            let time = if batch.number == 0 { booked } else { time };
            self.accounts[place].settle(booked, time, ledger);
            if batch.indices.len() <= 2 && self.accounts.iter().any(|it| it.finds_costly(time)) {
                self.is_costly = true;
                // Its mutants would be as slow.
                feedback.answered.clear();
            }
        }
        // Two cases still show state that is carried from one to the next.
        self.most_together =
            self.most_together.min(feedback.too_many.map_or(usize::MAX, |it| (it / 2).max(2)));
        self.postponed.add(&mut feedback.postponed);
        self.held_up.append(&mut feedback.held_up);
        if self.steered.is_some() {
            self.lessons.insert(batch.number, feedback);
        }
        if !self.accounts.is_empty() {
            self.learn();
        }
    }

    /// Accounts for the postponed cases in the findings with which the run ends.
    pub fn abandon(&mut self, findings: &mut Findings) {
        self.postponed.abandon(self.plan, findings);
    }

    /// Lets later batches steer by the cases and answers so far.
    pub fn learn(&mut self) {
        let heeds_answers = self.steered.is_some_and(|generator| generator.uses(STEERING));
        let mut history = self.history.write().expect("no panic while it is held");
        for Feedback { answered, drawn, .. } in std::mem::take(&mut self.lessons).into_values() {
            drawn.into_iter().for_each(|case| history.add(case));
            for (case, answer) in answered {
                self.pool.learn(case, &answer, heeds_answers);
            }
        }
    }
}
