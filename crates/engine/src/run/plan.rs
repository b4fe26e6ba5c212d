//! What a run is to do, and what it reports while it runs.

use std::ops::Range;
use std::time::Duration;

use anyhow::Result;
use gridcheck_description::Case;
use gridcheck_generate::{CaseSource, Entry, Generator, Shard, Space, WorstCases};
use serde::{Deserialize, Serialize};

use super::{Failure, Ledger, Programs, Request};

/// Which cases to run, and how.
#[derive(Clone, Serialize, Deserialize)]
pub struct Plan {
    /// The cases.
    pub source: CaseSource,
    /// The share of the cases that this run takes.
    pub shard: Shard,
    /// The time budget, after which no new case starts.
    pub time: Option<Duration>,
    /// How the subject is run.
    pub request: Request,
    /// The most time for the reference, if that is less than its limit.
    pub reference_wait: Option<Duration>,
    /// Whether the run goes on after a failure.
    pub keep_going: bool,
    /// Which inputs the reference must not crash on, even if it has answered none as large.
    pub assumed_reach: AssumedReach,
    /// Whether every input that passes is returned in [`Findings::kept`].
    pub keeps_inputs: bool,
    /// The numbers of the batches that were unfinished when a worker process hung or died. They run again even if the
    /// deadline has passed. All earlier batches are done.
    pub resumed: Range<u64>,
}

/// The inputs that the reference is assumed to cope with before it has answered anything. A crash on any other input is
/// only a warning, unless the reference has answered an input as large.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AssumedReach {
    /// Every input is within reach, as is assumed of samples.
    Everything,
    /// The first input is within reach, unless it is a large test with a stored answer.
    FirstInput,
    /// No input is assumed to be within reach.
    Nothing,
}

impl Plan {
    /// The longest wait for the reference on a worst-case input. A brute force will hardly finish such an input, so a
    /// longer wait would only take time from the other inputs.
    pub const WORST_CASE_WAIT: Duration = Duration::from_secs(2);

    /// A plan that runs all of a case source, up to the first failure.
    pub fn new(source: CaseSource) -> Self {
        Self {
            source,
            shard: Shard::WHOLE,
            time: None,
            request: Request::default(),
            reference_wait: None,
            keep_going: false,
            assumed_reach: AssumedReach::FirstInput,
            keeps_inputs: false,
            resumed: 0..0,
        }
    }

    /// The plan of the Limits stage, which runs a generator's worst-case inputs for at most `time`.
    pub fn limits(programs: &Programs, generator: Generator, time: Option<Duration>) -> Self {
        Self::of_worst_cases(programs.worst_cases(generator), time)
    }

    /// A plan that runs the given worst-case inputs for at most `time`.
    pub fn of_worst_cases(inputs: WorstCases, time: Option<Duration>) -> Self {
        Self {
            time,
            // The reference may use half of the stage's time on one input, but at least a quarter of `WORST_CASE_WAIT`
            // and at most all of it.
            reference_wait: Some(time.map_or(Self::WORST_CASE_WAIT, |time| {
                Self::WORST_CASE_WAIT.min(time / 2).max(Self::WORST_CASE_WAIT / 4)
            })),
            assumed_reach: AssumedReach::Nothing,
            ..Self::new(CaseSource::Worst(inputs))
        }
    }

    /// A plan that runs `count` cases of a generator, or with no `count` as many as the plan's time allows. Mutation
    /// starts from the samples' cases that are in the space.
    pub fn generated(
        space: Space,
        generator: Generator,
        samples: &[Entry],
        count: Option<u64>,
    ) -> Self {
        let cases = samples.iter().flat_map(|sample| &sample.cases);
        let valid = cases.filter(|case| space.description.check_case(case).is_ok());
        Self::new(CaseSource::generated(generator, count.unwrap_or(u64::MAX)).with_samples(valid))
    }
}

/// Where a case came from.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The stored input at this index in the case source.
    Stored(usize),
    /// A case of an enumeration.
    Enumerated,
    /// The generated case at this index. `is_validated` says whether the validator has accepted it already.
    Generated { index: u64, family: &'static str, is_validated: bool },
    /// The worst-case input at this index in the case source.
    Worst { index: u64, family: &'static str },
}

impl Origin {
    /// The origin in words, for a report.
    pub fn name(self, plan: &Plan) -> String {
        match (self, &plan.source) {
            (Self::Stored(index), CaseSource::Stored(entries)) => entries[index].name.clone(),
            (Self::Generated { index, .. }, CaseSource::Generated { generator, .. }) => {
                format!("random case {} of seed {}", index + 1, generator.seed)
            }
            (Self::Worst { index, .. }, CaseSource::Worst(inputs)) => inputs.name(index),
            _ => "enumeration".into(),
        }
    }
}

/// What came of one batch: the cases that one thread ran in one go.
#[derive(Debug, Default)]
pub struct Findings {
    /// Batches are numbered from 0 as they are handed out.
    pub batch: u64,
    /// How many items the batch had, or 0 if it was cut short. An item is a generated or enumerated case, or a whole
    /// input.
    pub items: u64,
    /// The worst-case input that the batch gave up on, if there is one.
    pub rejected_worst_case: Option<RejectedWorstCase>,
    /// What became of the batch's cases.
    pub ledger: Ledger,
    /// The batch's failures. Of several that look like the same bug, only the first is kept.
    pub failures: Vec<Failure>,
    /// The first wrong answer that did not count as a failure, because the problem's online judge accepts it.
    pub excused: Option<Failure>,
    /// Messages about events that looked like failures and proved to be none.
    pub warnings: Vec<String>,
    /// The input that took the subject longest.
    pub slowest: Option<Slowest>,
    /// Every input that did not fail, if the plan keeps them.
    pub kept: Vec<KeptInput>,
}

/// A worst-case input that could not be made, because the validator rejected every case that was drawn for it.
#[derive(Debug, Serialize, Deserialize)]
pub struct RejectedWorstCase {
    /// The input's index among the plan's worst cases.
    pub index: u64,
    /// What the validator said of the last case.
    pub complaint: String,
}

/// An input, and the reference's output if there is one.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct KeptInput {
    pub cases: Vec<Case>,
    pub answer: Option<String>,
}

/// The input that took the subject longest.
#[derive(Clone, Debug, PartialEq)]
pub struct Slowest {
    /// The subject's time on the input.
    pub seconds: f64,
    /// Which of several subjects took that time, counted from 0.
    pub subject: usize,
    /// The text of the input.
    pub input: String,
}

impl Slowest {
    /// The slower of two inputs, either of which may be missing.
    pub fn of(one: Option<Self>, other: Option<Self>) -> Option<Self> {
        one.into_iter().chain(other).max_by(|one, other| one.seconds.total_cmp(&other.seconds))
    }
}

/// News from the threads. Batches start and finish in any order.
pub enum Event {
    /// The batch of this number has started.
    Started(u64),
    /// A batch is done.
    Finished(Box<Findings>),
}

/// Runs a whole plan in another process, which may hang or die.
pub trait Supervisor: Sync {
    /// Gives each batch's findings to `listen`, until that returns `false`.
    fn supervise(
        &self,
        plan: &Plan,
        listen: &mut dyn FnMut(Findings) -> bool,
    ) -> Result<Option<Stall>>;
}

/// The report that a supervised process died, or that one of its batches broke the limit on time or memory.
pub struct Stall {
    /// The number of batches that had started. Every unfinished batch has a lower number.
    pub started: u64,
    /// How the process ended, unless we killed it.
    pub death: Option<String>,
}
