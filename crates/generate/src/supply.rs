//! Where a run's cases come from.

use std::str::FromStr;

use anyhow::{Context, Result};
use gridcheck_description::Case;
use serde::{Deserialize, Serialize};

use super::{Enumeration, Generator, Pool, WorstCases};

/// A numbered sequence of items. An item is a case, or a whole input.
#[derive(Clone, Serialize, Deserialize)]
pub enum Supply {
    /// The first cases of a generator.
    Generated {
        /// Draws them.
        generator: Generator,
        /// How many.
        count: u64,
        /// Valid cases for mutation to start from.
        samples: Vec<Case>,
    },
    /// Every small case.
    Enumerated(Enumeration),
    /// Whole inputs at the limits.
    Worst(WorstCases),
    /// Stored inputs, each run whole.
    Stored(Vec<Entry>),
}

/// Cases that go to the subject together.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    /// Where they were read.
    pub name: String,
    /// The cases.
    pub cases: Vec<Case>,
    /// The output that was stored with them, if any.
    pub recorded: Option<String>,
}

impl Supply {
    /// So many cases of a generator, with no samples.
    pub fn generated(generator: Generator, count: u64) -> Self {
        Self::Generated { generator, count, samples: Vec::new() }
    }

    /// The same with the first of these cases for mutation to start from, unless they are too large.
    pub fn with_samples<'a>(mut self, cases: impl IntoIterator<Item = &'a Case>) -> Self {
        if let Self::Generated { samples, .. } = &mut self {
            samples.extend(
                cases
                    .into_iter()
                    .filter(|it| it.cells() <= 10 * Pool::MAX_CELLS)
                    .take(200)
                    .cloned(),
            );
        }
        self
    }

    /// The number of items.
    pub fn items(&self) -> u64 {
        match self {
            Self::Generated { count, .. } => *count,
            Self::Enumerated(enumeration) => enumeration.count(),
            Self::Worst(worst) => worst.count(),
            Self::Stored(entries) => entries.len() as u64,
        }
    }
}

/// Every `count`th item of a supply, from item `number` on. Both count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// Which one it is.
    pub number: u64,
    /// How many there are.
    pub count: u64,
}

impl Shard {
    /// The only shard of one.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// How many of so many items are this shard's.
    pub fn share(self, items: u64) -> u64 {
        items.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    /// The supply's index of this shard's item at `position`.
    pub fn index(self, position: u64) -> u64 {
        position.saturating_mul(self.count).saturating_add(self.number - 1)
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |(number, count): (&str, &str)| {
            Some(Self { number: number.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse);
        let valid = shard.filter(|shard| (1..=shard.count).contains(&shard.number));
        valid.context("expected K/N with K from 1 to N, such as 2/8")
    }
}
