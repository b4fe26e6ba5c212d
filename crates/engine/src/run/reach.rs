//! Learns which cases are too much for the reference, so that they cost little.
//!
//! A case is *like* one that it gave up on if it goes as far in the numbers and sizes that can be
//! to blame: those in which that one went past every answered case, or else all. Such a case gets a
//! shorter wait, and is put to the reference ever more rarely until one of them is answered.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::Duration;

use gridcheck_description::{Case, CaseSize, Description};
use gridcheck_generate::Supply;

use super::{Plan, Reply, Response};

/// At least one in so many cases like a miss is asked.
const RAREST: u64 = 256;

/// How many misses are remembered.
const MAX_MISSES: usize = 256;

/// Under a time budget, one input may keep the reference for this part of it, or for a second.
const TIME_SHARE: u32 = 5;

/// How the reference is asked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Asking {
    Fully,
    Briefly,
    /// About part of an input that it gave up on, whose single cases will get a full wait.
    OfPiece,
    Never,
}

#[derive(Default)]
pub(super) struct Reach {
    /// The longest wait. There is none for an oracle, which knows its own reach.
    limit: Option<Duration>,
    /// The same once its usual time is known, if waits are to be shortened at all.
    wait: Option<Duration>,
    case_sizes: Vec<CaseSize>,
    /// The time of the first answer, which is mostly start-up.
    usual: Option<Duration>,
    /// The greatest of each size among the answered cases.
    answered: Vec<f64>,
    misses: VecDeque<Vec<f64>>,
    missed_cases: HashSet<u64>,
    /// How many like cases were missed since one was answered, and how many are now to be spared.
    misses_in_a_row: u32,
    to_spare: u64,
}

impl Reach {
    /// `own` is the reference's time limit.
    pub fn new(plan: &Plan, description: &Description, own: Option<Duration>) -> Self {
        let own = own.filter(|&it| it < Duration::MAX);
        let limit = own.into_iter().chain(plan.reference_wait).min();
        let share =
            plan.time.map_or(Duration::MAX, |time| (time / TIME_SHARE).max(Duration::from_secs(1)));
        // Stored cases are few, and each is there for a reason.
        let learns = own.is_some() && !matches!(plan.supply, Supply::Stored(_));
        let mut case_sizes = description.case_sizes();
        case_sizes.retain(|size| size.name != description.case_count_name());
        let (wait, answered) =
            (limit.filter(|_| learns).map(|it| it.min(share)), vec![1.0; case_sizes.len() + 1]);
        Self { limit, wait, case_sizes, answered, ..Self::default() }
    }

    /// How long to wait for it.
    pub fn wait(&self, asking: Asking) -> Option<Duration> {
        let part = match asking {
            Asking::Never => return Some(Duration::ZERO),
            Asking::Fully if self.missed_cases.is_empty() => 1,
            Asking::Fully => 5,
            Asking::Briefly => 20,
            Asking::OfPiece => {
                let usual = self.usual.unwrap_or_default();
                return self
                    .limit
                    .map(|limit| (self.wait.unwrap_or(limit) / 16).max(10 * usual).min(limit));
            }
        };
        let shorter = self.wait.zip(self.usual).map(|(wait, usual)| (wait / part).max(10 * usual));
        self.limit.into_iter().chain(shorter).min()
    }

    /// Whether it has given up on any case.
    pub fn has_missed(&self) -> bool {
        !self.missed_cases.is_empty()
    }

    /// Whether the case is one that it gave up on, or like one.
    pub fn doubts(&self, case: &Case) -> bool {
        self.missed_cases.contains(&hash(case))
            || self.is_like_a_miss(&self.sizes(std::slice::from_ref(case)))
    }

    /// How to ask it about a new case.
    pub fn advice(&mut self, case: &Case) -> Asking {
        if self.missed_cases.contains(&hash(case)) {
            Asking::Never
        } else if !self.doubts(case) {
            Asking::Fully
        } else if self.to_spare == 0 {
            Asking::Briefly
        } else {
            self.to_spare -= u64::from(!canary!(SizeRulesOut));
            Asking::Never
        }
    }

    /// Learns from its reply to these cases.
    pub fn learn(&mut self, cases: &[Case], reply: &Reply) {
        self.usual = self.usual.or(reply.output().map(|_| reply.time));
        if self.wait.is_none() {
            return;
        }
        let sizes = self.sizes(cases);
        let is_like = cases.len() == 1 && self.is_like_a_miss(&sizes);
        match (&reply.response, cases) {
            (Response::Output(_), _) => {
                if is_like {
                    (self.misses_in_a_row, self.to_spare) = (0, 0);
                    self.misses
                        .retain(|miss| miss.iter().zip(&sizes).any(|(miss, size)| miss > size));
                }
                self.answered.iter_mut().zip(sizes).for_each(|(most, size)| *most = most.max(size));
            }
            (Response::OutOfReach, [case]) => {
                // Other threads, and the pieces of one input, miss at about the same time.
                if is_like && self.to_spare == 0 {
                    self.misses_in_a_row += 1;
                    self.to_spare = 4u64.saturating_pow(self.misses_in_a_row).min(RAREST) - 1;
                }
                self.missed_cases.insert(hash(case));
                self.misses.truncate(MAX_MISSES - 1);
                self.misses.push_front(sizes);
            }
            _ => {}
        }
    }

    fn sizes(&self, cases: &[Case]) -> Vec<f64> {
        let cells = cases.iter().map(Case::cells).max().unwrap_or(0) as f64;
        let measured =
            self.case_sizes.iter().map(|it| it.greatest(cases).unwrap_or(0).abs() as f64);
        measured.chain([cells]).collect()
    }

    /// Between what was answered and what was missed the line is drawn half-way, by ratio, so that
    /// few more misses find the true one.
    fn is_like_a_miss(&self, sizes: &[f64]) -> bool {
        self.misses.iter().any(|miss| {
            let all = || sizes.iter().zip(miss).zip(&self.answered);
            let mut beyond = all().filter(|((_, miss), most)| miss > most).peekable();
            match beyond.peek() {
                Some(_) => beyond.all(|((size, miss), most)| size * size >= miss * most),
                None => all().all(|((size, miss), _)| size >= miss),
            }
        })
    }
}

fn hash(case: &Case) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(case)
}
