//! Counts of what was compared.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Answer;

/// Its size depends on how many answers differ, not on how many cases there were.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    /// Cases whose true answer came from the oracle.
    pub by_oracle: u64,
    /// Cases whose true answer came from a certificate.
    pub by_certificate: u64,
    /// Cases left out for being outside the statement's limits.
    pub skipped: u64,
    /// How often each true answer came up.
    pub answers: BTreeMap<Answer, u64>,
}

impl Tally {
    /// All cases that were compared.
    pub fn cases(&self) -> u64 {
        self.by_oracle + self.by_certificate
    }

    /// Adds the other's counts to these.
    pub fn absorb(&mut self, other: &Self) {
        self.by_oracle += other.by_oracle;
        self.by_certificate += other.by_certificate;
        self.skipped += other.skipped;
        for (&answer, count) in &other.answers {
            *self.answers.entry(answer).or_default() += count;
        }
    }
}
