//! A subject set up for one puzzle. Nothing outside this file knows which kind of subject it is.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::campaign::{Batch, Campaign, Event, InOrder};
use gridcheck_fuzz::referee::Referee;
use gridcheck_fuzz::source::Source;
use gridcheck_fuzz::subject::Subject;

use crate::options::SubjectOptions;
use crate::outside::{self, Dialect, Launch, Limits, Program};
use crate::worker::{self, Loss, Order};

const OUTSIDE_LIMITS: Limits =
    Limits { time: Duration::from_secs(5), memory: 1 << 30, output: 16 << 20 };
const NATIVE_LIMITS: Limits = Limits { time: Duration::from_secs(2), ..OUTSIDE_LIMITS };

/// This process never calls a solver, which may hang. Even the built-in one is a [`Program`] here.
#[derive(Clone)]
pub struct Rig {
    pub puzzle: &'static dyn Puzzle,
    pub options: SubjectOptions,
    pub program: Program,
    certifier: Option<Program>,
}

impl Rig {
    pub fn new(puzzle: &'static dyn Puzzle, options: &SubjectOptions) -> Result<Self> {
        let defaults = if options.is_outside() { OUTSIDE_LIMITS } else { NATIVE_LIMITS };
        let limits = Limits {
            time: options.timeout.unwrap_or(defaults.time),
            memory: options.memory_limit.unwrap_or(defaults.memory),
            output: options.output_limit.unwrap_or(defaults.output),
        };
        let native = |mutant: Option<&str>, limits| {
            let mutant = mutant.into_iter().flat_map(|name| ["--mutant", name]);
            let launch =
                Launch::ourselves(["solve", puzzle.name(), "--replies"].into_iter().chain(mutant))?;
            anyhow::Ok(Program { puzzle, launch: launch.into(), dialect: Dialect::Replies, limits })
        };
        let foreign = |launch: Launch| Program {
            puzzle,
            launch: launch.into(),
            dialect: Dialect::Judge,
            limits,
        };
        let program = match (&options.cmd, &options.source) {
            (Some(cmd), _) => foreign(Launch::new(outside::split_command("--cmd", cmd)?)),
            (_, Some(path)) => {
                foreign(outside::build(path, options, puzzle.habits().method, limits.memory)?)
            }
            _ => native(options.mutant.as_deref(), limits)?,
        };
        let is_built_in = !options.is_outside() && options.mutant.is_none();
        let certifier = if is_built_in { None } else { Some(native(None, NATIVE_LIMITS)?) };
        Ok(Self { puzzle, options: options.clone(), program, certifier })
    }

    /// Whether the subject may be given only cases within the statement's limits.
    pub fn legal_only(&self) -> bool {
        self.options.is_outside()
    }

    /// A campaign by this subject's rules.
    pub fn campaign(&self, source: Source) -> Campaign {
        let strict = self.options.strict || !self.options.is_outside();
        Campaign { legal_only: self.legal_only(), strict, ..Campaign::new(source) }
    }

    pub fn referee(&self) -> Referee<'_> {
        let certifier = self.certifier.as_ref().map(|program| program as &dyn Subject);
        Referee { puzzle: self.puzzle, subject: &self.program, certifier }
    }

    /// The same subject with at most this much time.
    pub fn hurried(&self, time: Duration) -> Self {
        let mut rig = self.clone();
        rig.program.limits.time = time.min(self.program.limits.time);
        rig
    }

    /// Runs a campaign, and gives its batches in order to `listen`, until that returns `false`.
    pub fn run(&self, campaign: &Campaign, listen: impl FnMut(Batch) -> bool + Send) -> Result<()> {
        let mut relay =
            Relay { order: InOrder::new(campaign), listen, is_open: true, has_failure: false };
        let result = self.run_into(campaign, &mut relay);
        // After an interrupt, a later batch may hold a failure.
        let Relay { order, mut listen, is_open, .. } = relay;
        let _ = is_open && order.into_early().all(&mut listen);
        result
    }

    fn run_into(
        &self,
        campaign: &Campaign,
        relay: &mut Relay<impl FnMut(Batch) -> bool + Send>,
    ) -> Result<()> {
        if self.options.is_outside() {
            return self.run_here(campaign, relay);
        }
        let started = Instant::now();
        let (puzzle, mutant) = (self.puzzle.name().into(), self.options.mutant.clone());
        let order = Order {
            puzzle,
            mutant,
            jobs: rayon::current_num_threads(),
            campaign: campaign.clone(),
        };
        let Some(Loss { owed, death }) =
            worker::supervise(&order, self.program.limits, |batch| relay.push(batch))?
        else {
            return Ok(());
        };
        // Go on from the first unfinished batch, with `gridcheck solve` as an outside program.
        // The batches that were cut off must run even if the time is up, or a late hang would pass.
        let time = campaign.time.map(|time| time.saturating_sub(started.elapsed()));
        let rest = Campaign { done: relay.order.done(), owed, time, ..order.campaign };
        relay.order = InOrder::new(&rest);
        self.run_here(&rest, relay)?;
        match death {
            Some(status) if relay.is_open && !relay.has_failure => {
                bail!(
                    "the process that compares the solver died ({status}), but no case repeats that"
                )
            }
            _ => Ok(()),
        }
    }

    fn run_here(
        &self,
        campaign: &Campaign,
        relay: &mut Relay<impl FnMut(Batch) -> bool + Send>,
    ) -> Result<()> {
        let relay = Mutex::new(relay);
        campaign.run(&self.referee(), |event| match event {
            Event::Started(_) => true,
            Event::Finished(batch) => relay.lock().expect("no panic while listening").push(batch),
        })
    }
}

/// Passes batches on in order, for as long as the listener wants them.
struct Relay<L> {
    order: InOrder,
    listen: L,
    is_open: bool,
    has_failure: bool,
}

impl<L: FnMut(Batch) -> bool> Relay<L> {
    fn push(&mut self, batch: Batch) -> bool {
        self.has_failure |= !batch.failures.is_empty();
        self.is_open = self.is_open && self.order.push(batch).all(&mut self.listen);
        self.is_open
    }
}
