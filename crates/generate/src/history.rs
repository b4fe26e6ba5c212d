//! The cases that the programs have had, so that a costly run is not spent on one of them again.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use gridcheck_description::{Case, Description};

use super::{Enumeration, MAX_CELLS, Scope, Values};

/// The most cases to remember, and so the most in a domain that is walked.
const MOST: usize = 1 << 20;

/// How far a walk looks for a case that is new.
const STEPS: u64 = 1024;

/// About how many cases are drawn before any of them is noted.
const SPREAD: u64 = 64;

/// After so many repeats in a row, there is taken to be nothing new.
const PATIENCE: usize = 32;

/// Stands for a case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(u64);

impl From<&Case> for Fingerprint {
    fn from(case: &Case) -> Self {
        let mut hasher = DefaultHasher::new();
        case.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// Its size has a bound.
#[derive(Default)]
pub struct History {
    had: HashSet<Fingerprint>,
    repeats_in_a_row: usize,
    /// Every valid case, if they are few.
    domain: OnceLock<Option<Enumeration>>,
    /// All of those before this place have been drawn.
    walked: AtomicU64,
}

impl History {
    /// Notes a case that was drawn.
    pub fn add(&mut self, case: Fingerprint) {
        self.repeats_in_a_row =
            if self.had.contains(&case) { self.repeats_in_a_row + 1 } else { 0 };
        if self.had.len() < MOST {
            self.had.insert(case);
        }
    }

    /// Whether the case was drawn before.
    pub fn has(&self, case: Fingerprint) -> bool {
        self.had.contains(&case)
    }

    /// Whether a search for a new case has lately been in vain.
    pub fn is_exhausted(&self) -> bool {
        self.repeats_in_a_row >= PATIENCE
    }

    /// A case of a small domain that is new, and `is_wanted`. It is one of the simplest that are
    /// left, and differs from index to index, since those of a round know nothing of each other.
    pub fn walk(
        &self,
        description: &Description,
        scope: Scope,
        index: u64,
        is_wanted: impl Fn(&Case) -> bool,
    ) -> Option<Case> {
        let domain = self.domain.get_or_init(|| small_domain(description)).as_ref()?;
        let new_at = |place| {
            domain
                .case(description, place)
                .filter(|it| !self.has(it.into()) && scope.admits(description, it))
        };
        let rest = self.walked.load(Ordering::Relaxed)..domain.count();
        let first =
            rest.into_iter().find(|&place| new_at(place).is_some()).unwrap_or(domain.count());
        self.walked.store(first, Ordering::Relaxed);
        let places = first..domain.count().min(first + STEPS);
        let own = first + index % SPREAD;
        (own..places.end).chain(places).filter_map(new_at).find(is_wanted)
    }
}

fn small_domain(description: &Description) -> Option<Enumeration> {
    let sizes = description.case_sizes().into_iter().filter(|size| {
        size.is_length || description.fields.iter().any(|it| it.name == size.name && it.is_size())
    });
    sizes.into_iter().all(|it| it.limit.is_some_and(|it| it <= MAX_CELLS as i128)).then_some(())?;
    let all = Enumeration::new(description, 0..=MAX_CELLS, Values::All).ok()?;
    (1..=MOST as u64).contains(&all.count()).then_some(all)
}
