//! Runs a plan's batches on every core, and puts their findings back in order.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, RwLock};
use std::time::Duration;

use anyhow::{Result, bail};
use rayon::prelude::*;

use super::reach::Reach;
use super::schedule::{Batch, Schedule};
use super::state::{BatchRun, RunState};
use super::{Alone, Deadline, Event, Findings, Plan, Program, Programs, Stall};

impl Programs<'_> {
    /// Gives each batch's findings to `listen`, in the supply's order, until that returns `false`.
    pub fn run(&self, plan: &Plan, listen: impl FnMut(Findings) -> bool + Send) -> Result<()> {
        let mut order = InOrder {
            listen,
            keep_going: plan.keep_going,
            next: 0,
            early: BTreeMap::new(),
            is_open: true,
            has_failure: false,
        };
        let result = self.run_in_order(plan, &mut order);
        // After an error or an interrupt, a later batch may hold a failure.
        std::mem::take(&mut order.early).into_values().for_each(|findings| order.tell(findings));
        result
    }

    fn run_in_order(
        &self,
        plan: &Plan,
        order: &mut InOrder<impl FnMut(Findings) -> bool + Send>,
    ) -> Result<()> {
        let (mut plan, mut death) = (std::borrow::Cow::Borrowed(plan), None);
        if let Some(supervisor) = self.supervisor.filter(|_| self.alone != Alone::Always) {
            let deadline = plan.time.map(|time| Deadline::after(self.clock, time));
            let Some(Stall { started, death: how }) =
                supervisor.supervise(&plan, &mut |it| order.push(it))?
            else {
                return Ok(());
            };
            // Go on from the first unfinished batch, one input at a time.
            (plan.to_mut().resumed, plan.to_mut().time) =
                (order.next..started, deadline.map(Deadline::left));
            death = how;
        }
        let shared = Mutex::new(&mut *order);
        self.run_unordered(&plan, |event| match event {
            Event::Started(_) => true,
            Event::Finished(findings) => {
                shared.lock().expect("no panic while listening").push(*findings)
            }
        })?;
        match death {
            Some(how) if order.is_open && !order.has_failure => {
                bail!("the process that compares the solver died, but no case repeats that: {how}")
            }
            _ => Ok(()),
        }
    }

    /// Runs on rayon's pool until the cases or the time run out, or `listen` returns `false`.
    pub fn run_unordered(&self, plan: &Plan, listen: impl Fn(Event) -> bool + Sync) -> Result<()> {
        let (started, case_sizes) = (self.clock.now(), self.space.description.case_sizes());
        let shared = RunState {
            programs: self,
            plan,
            reach: Mutex::new(Reach::new(
                plan,
                self.space.description,
                self.reference.map(Program::time_limit),
            )),
            case_sizes,
            deadline: Deadline::after(self.clock, plan.time.unwrap_or(Duration::MAX)),
            wanted: AtomicU64::new(u64::MAX),
            machine: RwLock::default(),
        };
        let schedule = Mutex::new(Schedule::new(
            plan,
            self.space,
            self.generator.is_some(),
            self.time_limit(),
        ));
        let schedule = || schedule.lock().expect("no panic while it is held");
        let tell = |event| {
            if !listen(event) {
                shared.wanted.store(0, Ordering::Relaxed);
            }
        };
        let next = || {
            let (batch, postponed) = schedule().next(self.clock.now() - started)?;
            (batch.number < shared.wanted.load(Ordering::Relaxed) && !self.clock.is_interrupted())
                .then_some((batch, postponed))
        };
        let run = |(batch, postponed): (Batch, _)| {
            tell(Event::Started(batch.number));
            let (began, mut run) = (self.clock.now(), BatchRun::new(&shared, &batch));
            let result = run.run(postponed);
            let BatchRun { mut findings, feedback, .. } = run;
            schedule().settle(&batch, &findings.ledger, self.clock.now() - began, feedback);
            let has_failed = !findings.failures.is_empty() && !plan.keep_going;
            if has_failed || result.is_err() || self.clock.is_interrupted() {
                schedule().abandon(&mut findings);
            }
            tell(Event::Finished(findings.into()));
            result
        };
        while let Some(first) = next() {
            let round = schedule().round();
            let batches = [first].into_iter().chain(std::iter::from_fn(next).fuse());
            batches.take(round).par_bridge().try_for_each(run)?;
            schedule().learn();
        }
        Ok(())
    }
}

/// Hands findings on in the supply's order, whatever order they arrive in.
struct InOrder<L> {
    listen: L,
    keep_going: bool,
    /// The first batch that has not arrived.
    next: u64,
    early: BTreeMap<u64, Findings>,
    is_open: bool,
    has_failure: bool,
}

impl<L: FnMut(Findings) -> bool> InOrder<L> {
    /// Of two results for one batch it keeps the first, so that no failure is lost when a batch is
    /// run again. Says whether more are wanted.
    fn push(&mut self, findings: Findings) -> bool {
        if findings.batch >= self.next {
            self.early.entry(findings.batch).or_insert(findings);
        }
        while let Some(due) = self.early.remove(&self.next) {
            self.next += 1;
            self.tell(due);
        }
        self.is_open
    }

    fn tell(&mut self, findings: Findings) {
        self.has_failure |= !findings.failures.is_empty();
        self.is_open =
            self.is_open && (self.listen)(findings) && (self.keep_going || !self.has_failure);
    }
}
