//! Where a campaign's cases come from.

use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::enumerate::Enumeration;
use crate::generate::Generator;
use crate::{Answer, Case, Puzzle};

/// A numbered sequence of cases. Any item can be had without the ones before it.
#[derive(Clone, Serialize, Deserialize)]
pub enum Source {
    /// The first so many cases of a generator.
    Generated(Generator, u64),
    /// Every small grid.
    Exhaustive(Enumeration),
    /// Stored inputs. Here an item is a whole entry.
    Listed(Vec<Entry>),
}

/// Cases that go to the subject together.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    /// Where they were read.
    pub name: String,
    /// The cases.
    pub cases: Vec<Case>,
    /// Their recorded answers, or nothing at all.
    pub recorded: Vec<Option<Answer>>,
}

impl Entry {
    /// Keeps only some cases, and their answers.
    pub fn retain(&mut self, keep: impl Fn(&Case) -> bool) {
        let mut cases = self.cases.iter();
        self.recorded.retain(|_| cases.next().is_some_and(&keep));
        self.cases.retain(keep);
    }
}

/// The most cases of a generator or a file that make one batch.
pub const BATCH: usize = 512;

impl Source {
    /// The number of items.
    pub fn items(&self) -> u64 {
        match self {
            Self::Generated(_, count) => *count,
            Self::Exhaustive(enumeration) => enumeration.count(),
            Self::Listed(entries) => entries.len() as u64,
        }
    }

    /// How many items to batch once `done` are behind us. Batches grow with the run, so a slow
    /// subject fails early and overruns its time by little, while a fast one starts few processes.
    pub(crate) fn batch_size(&self, done: u64) -> u64 {
        match self {
            Self::Generated(..) => (done / 8).clamp(2, BATCH as u64),
            Self::Exhaustive(_) => (done / 4).clamp(8, 8 * BATCH as u64),
            Self::Listed(_) => 1,
        }
    }

    /// Appends item `index` to the `batch`.
    pub(crate) fn add(&self, puzzle: &dyn Puzzle, index: u64, batch: &mut Entry) {
        match self {
            Self::Generated(generator, _) => batch.cases.push(generator.case(puzzle, index)),
            Self::Exhaustive(enumeration) => {
                batch.cases.push(enumeration.case(puzzle.legend(), index))
            }
            Self::Listed(entries) => batch.clone_from(&entries[index as usize]),
        }
    }

    /// Where a failure came from: case `offset` of the batch of these `indices`.
    pub(crate) fn origin(&self, mut indices: impl Iterator<Item = u64>, offset: usize) -> String {
        let mut nth = |n| indices.nth(n).expect("the batch has that item");
        match self {
            Self::Generated(generator, _) => {
                format!("case {} of seed {}", nth(offset) + 1, generator.seed)
            }
            Self::Exhaustive(_) => "enumeration".into(),
            Self::Listed(entries) => entries[nth(0) as usize].name.clone(),
        }
    }
}

/// Every `count`th item of a source, from item `number` on. Both count from 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Shard {
    number: u64,
    count: u64,
}

impl Shard {
    /// The only shard of one.
    pub const WHOLE: Self = Self { number: 1, count: 1 };

    /// How many of so many items are this shard's.
    pub fn share(self, items: u64) -> u64 {
        items.saturating_sub(self.number - 1).div_ceil(self.count)
    }

    /// The source's index of this shard's item at `position`.
    pub(crate) fn index(self, position: u64) -> u64 {
        position * self.count + self.number - 1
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
