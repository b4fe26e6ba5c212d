//! The cases that the programs have had, so that a costly run is not spent on one of them again.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use gridcheck_description::Case;

/// The most cases to remember.
const MOST: usize = 1 << 20;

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
}
