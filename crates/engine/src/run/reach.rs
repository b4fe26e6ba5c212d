//! What a run knows about the limits of the user's reference: how long to wait for it, and whether a crash is its fault
//! or only the end of its reach.
//!
//! The *wait* is the time that the reference gets for one input before we give up on it. A crash is *excused*, and is
//! only a warning, if the reference has not yet answered an input as large.

use std::time::Duration;

use gridcheck_description::{Case, CaseSize, Description, Number};
use gridcheck_generate::CaseSource;

use super::plan::Origin;
use super::{Plan, Programs, Reply, Response};

/// In a run with a time budget, the usual wait for the reference is the run's time divided by this. A case that is out
/// of the reference's reach then wastes only a small part of the run.
const WAIT_DIVISOR: u32 = 25;
/// The usual wait in a run with a time budget is no shorter than this. In a very short run, a brief stall of the
/// machine would otherwise look like the end of the reference's reach.
const SHORTEST_WAIT: Duration = Duration::from_millis(200);

/// The usual wait in a run that has no time budget. Such a run should draw the same cases every time, so the wait is
/// far above the noise in a quick case's time.
const UNTIMED_WAIT: Duration = Duration::from_secs(1);

/// Once this many single cases in a row were too much for the reference, it is asked more rarely. A single such case
/// may be an exception, but each one costs a whole wait.
const UNANSWERED_BEFORE_SKIPPING: u32 = 3;

/// The most cases in a row that run without the reference before it is tried again. Their number grows from 4 to 16 to
/// 64, and then to this. The cap lets the run notice when the reference can answer again.
const MAX_SKIPPED_CASES: u64 = 256;

/// The most answered cases whose sizes are remembered. Every new answer is compared with all of them, so a long list
/// would slow the run.
const MAX_LARGEST: usize = 256;

/// A case is tiny if none of its sizes, and no sum of a field's values, is greater than this. A brute force's time may
/// vary a lot between cases of one size, but not so much that it answers one tiny case and is too slow for a smaller one.
const TINY_SIZE: Number = 12;

/// The reference's *reach*: which inputs it has answered, and how long it is worth waiting for.
#[derive(Clone, Default)]
pub(super) struct Reach {
    /// The longest wait. A built-in oracle needs none, since it declines the cases that are too large for it.
    limit: Option<Duration>,
    /// The wait once the reference has answered, if waits are to be shortened at all.
    short_wait: Option<Duration>,
    /// The time of the reference's first answer, which is mostly start-up.
    first_answer: Option<Duration>,
    is_enumeration: bool,
    /// How many single cases in a row were too much for the reference.
    unanswered_in_a_row: u32,
    /// How many more cases skip the reference before it is asked again.
    cases_to_skip: u64,
    /// The ways in which a case can be large.
    case_sizes: Vec<CaseSize>,
    /// The number of fields in a case.
    fields: usize,
    /// The sizes of the maximal answered cases. A case is maximal if no other answered case is as large in every way.
    largest: Vec<Vec<Number>>,
    /// The most cases in an input that the reference has answered.
    most_cases: usize,
    /// The smallest input on which a crash was excused.
    excused: Option<ExcusedCrash>,
    /// Whether the reference has hung on a tiny case, which gets only one warning.
    has_hung: bool,
}

/// An input on which the reference crashed before it had answered one as large.
#[derive(Clone)]
pub(super) struct ExcusedCrash {
    pub cases: Vec<Case>,
    pub origin: Origin,
}

impl Reach {
    pub fn new(programs: &Programs, plan: &Plan) -> Self {
        let own_limit = programs
            .reference
            .filter(|_| programs.has_users_reference())
            .map(|reference| reference.time_limit());
        let limit = own_limit.into_iter().chain(plan.reference_wait).min();
        let usual = plan.time.map_or(UNTIMED_WAIT, |time| (time / WAIT_DIVISOR).max(SHORTEST_WAIT));
        // Only generated and enumerated cases get the short wait. Stored and worst-case inputs are few, and each is
        // worth the full wait.
        let has_many =
            matches!(plan.source, CaseSource::Generated { .. } | CaseSource::Enumerated(_));
        let short_wait =
            own_limit.and(limit).filter(|_| has_many).map(|limit| usual.min(limit / 2));
        Self {
            limit,
            short_wait,
            is_enumeration: matches!(plan.source, CaseSource::Enumerated(_)),
            fields: programs.space.description.fields.len(),
            case_sizes: sizes_of_one_case(programs.space.description),
            ..Self::default()
        }
    }

    /// The reach for a later stage, which keeps the sizes that the reference has answered so far.
    pub fn for_later_stage(&self, programs: &Programs, plan: &Plan) -> Self {
        Self {
            largest: self.largest.clone(),
            most_cases: self.most_cases,
            ..Self::new(programs, plan)
        }
    }

    /// The wait that most inputs get.
    pub fn usual_reference_wait(&self) -> Duration {
        self.short_wait.unwrap_or(UNTIMED_WAIT)
    }

    /// How long to wait for the answer to an input of so many cases. A wait of zero means that the reference is not
    /// asked, and `None` that only its own time limit applies.
    pub fn next_wait(&mut self, cases: usize) -> Option<Duration> {
        if self.cases_to_skip > 0 {
            self.cases_to_skip = self
                .cases_to_skip
                .saturating_sub(if canary!(ReferenceSkippedForEver) { 0 } else { cases as u64 });
            return Some(Duration::ZERO);
        }
        // Until the reference has answered once, it gets its whole limit, since it may only be slow to start.
        let shortened =
            self.short_wait.zip(self.first_answer).map(|(wait, start_up)| wait + 2 * start_up);
        self.limit.into_iter().chain(shortened).min()
    }

    /// Learns from the reference's reply to these cases.
    pub fn learn(&mut self, cases: &[Case], reply: &Reply) {
        match reply.response {
            Response::Output(_) => {
                self.first_answer.get_or_insert(reply.time);
                self.unanswered_in_a_row = 0;
                self.most_cases = self.most_cases.max(cases.len());
                cases.iter().for_each(|case| self.add_answered(case));
            }
            Response::OutOfReach if cases.len() == 1 && self.may_skip() => {
                self.unanswered_in_a_row += 1;
                if let Some(extra) =
                    self.unanswered_in_a_row.checked_sub(UNANSWERED_BEFORE_SKIPPING)
                {
                    self.cases_to_skip = 4u64.saturating_pow(extra + 1).min(MAX_SKIPPED_CASES);
                }
            }
            _ => {}
        }
    }

    /// Whether an input is within the reference's known reach. The reference must have answered an input with at least
    /// as many cases. For each of the `cases`, it must also have answered one that is at least as large in every way.
    pub fn covers(&self, cases: &[Case]) -> bool {
        cases.len() <= self.most_cases
            && cases.iter().all(|case| self.has_answered(&self.sizes(case)))
    }

    /// Whether the reference has given up on one case whose size cannot be the reason, and has not done so before. It
    /// then probably loops forever, because of a bug or because the input breaks a guarantee that it relies on.
    pub fn is_first_hang(&mut self, cases: &[Case], reply: &Reply) -> bool {
        let is_first = !self.has_hung
            && matches!(reply.response, Response::OutOfReach)
            && matches!(cases, [only] if self.sizes(only).iter().all(|&size| size <= TINY_SIZE))
            && self.covers(cases);
        self.has_hung |= is_first;
        is_first
    }

    /// Keeps an input whose crash was excused, in case the reference later answers larger ones.
    pub fn note_excused(&mut self, cases: &[Case], origin: Origin) {
        let size = |cases: &[Case]| (cases.len(), cases.iter().map(Case::cells).sum::<usize>());
        if self.excused.as_ref().is_none_or(|known| size(cases) < size(&known.cases)) {
            self.excused = Some(ExcusedCrash { cases: cases.into(), origin });
        }
    }

    /// The input of an excused crash, if it has turned out to be within the reference's reach.
    pub fn take_crash_within_reach(&mut self) -> Option<ExcusedCrash> {
        let is_covered = self.covers(&self.excused.as_ref()?.cases);
        self.excused.take_if(|_| is_covered)
    }

    /// Whether the reference may be skipped after several cases in a row were out of its reach. Enumerated cases need
    /// that. Generated cases need it only if the reference has answered nothing, since otherwise the schedule draws
    /// smaller ones.
    fn may_skip(&self) -> bool {
        self.short_wait.is_some() && (self.is_enumeration || self.first_answer.is_none())
    }

    fn add_answered(&mut self, case: &Case) {
        let sizes = self.sizes(case);
        if !self.has_answered(&sizes) {
            self.largest.retain(|known| !is_at_most(known, &sizes));
            self.largest.truncate(MAX_LARGEST - 1);
            self.largest.insert(0, sizes);
        }
    }

    /// Whether the reference has answered a case that is at least as large in every way.
    fn has_answered(&self, sizes: &[Number]) -> bool {
        self.largest.iter().any(|known| is_at_most(sizes, known))
    }

    /// Every measure of how large a case is: its sizes, its cells, and the sum of each field's absolute values.
    fn sizes(&self, case: &Case) -> Vec<Number> {
        let measure =
            |size: &CaseSize| size.greatest(std::slice::from_ref(case)).unwrap_or(0).abs();
        // A brute force's cost may also depend on the sum of a field's values, or on how far below zero they go.
        let sum = |field| {
            let tables = case.tables_of(field).iter().filter(|table| !table.has_symbols());
            let items = tables.flat_map(|table| table.items()).map(Number::from);
            items.chain(case.numbers_of(field)).map(Number::abs).sum()
        };
        let sizes = self.case_sizes.iter().map(measure).chain([case.cells() as Number]);
        sizes.chain((0..self.fields).map(sum)).collect()
    }
}

/// The description's sizes, without the number of cases.
fn sizes_of_one_case(description: &Description) -> Vec<CaseSize> {
    let mut sizes = description.case_sizes();
    sizes.retain(|size| !size.counts_cases());
    sizes
}

fn is_at_most(sizes: &[Number], other: &[Number]) -> bool {
    sizes.iter().zip(other).all(|(size, other)| size <= other)
}
