//! Counts what became of each case. The verdict, the summary, the warnings and the JSON report are
//! functions of it.

use std::collections::BTreeMap;

use gridcheck_description::{Case, CaseSize, Description, Number};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Outcome, Reason};

/// Past this many different answers, new ones are counted together, unless they are small numbers.
const MAX_ANSWERS: usize = 300;

/// What became of some cases. A ledger's size has a bound, however many cases there were.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    /// All cases that were run. Each is one of the next three.
    pub cases: u64,
    /// Those whose answer was held against the true one, and is right.
    pub compared_cases: u64,
    /// Those that had no true answer, and were run only for crashes and limits.
    pub uncompared_cases: u64,
    /// Those that a failure was pinned on.
    pub failed_cases: u64,
    /// Why cases were not compared.
    pub uncompared: BTreeMap<Reason, u64>,
    /// The cases that the reference answered.
    pub reference_cases: u64,
    /// Those whose true answer came from the oracle.
    pub oracle_cases: u64,
    /// Those whose true answer came from a certificate.
    pub certificate_cases: u64,
    /// Those that had a process of their own.
    pub alone_cases: u64,
    /// Cases left out for being outside the statement's limits.
    pub skipped: u64,
    /// Cases that gave way to new ones, since the programs had had them.
    pub spared: u64,
    /// Inputs that the validator saw.
    pub screened: u64,
    /// Those that it turned down.
    pub refused: u64,
    /// How often each true answer came up.
    pub answers: BTreeMap<String, u64>,
    /// How many generated cases each family made.
    pub families: BTreeMap<String, u64>,
    /// How many cases had a number of cells of one digit, of two, and so on.
    pub sizes: [u64; 9],
    /// The largest case that was run.
    pub largest: Extent,
    /// The largest whose answer was compared.
    pub largest_compared: Extent,
    /// How far each number and size of the description went, in its order.
    pub reached: IndexMap<String, Reached>,
}

/// The size of a case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Extent {
    /// All its cells.
    pub cells: usize,
    /// The rows and columns of its first grid.
    pub shape: Option<(usize, usize)>,
}

/// The greatest values of one number or size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reached {
    /// In any case that was run.
    #[serde(deserialize_with = "number")]
    pub run: Option<Number>,
    /// In any that was compared.
    #[serde(deserialize_with = "number")]
    pub compared: Option<Number>,
    /// That its bounds allow.
    #[serde(deserialize_with = "number")]
    pub limit: Option<Number>,
    /// Whether it is the length of a word or list.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_length: bool,
    /// Whether the number counts items or cases, so that a run which stays far below its limit has seen little.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_size: bool,
}

/// A flattened struct cannot read 128 bits, and no field has more than 64.
fn number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Number>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Whole {
        Signed(i64),
        Unsigned(u64),
    }
    Ok(Option::<Whole>::deserialize(from)?.map(|whole| match whole {
        Whole::Signed(number) => number.into(),
        Whole::Unsigned(number) => number.into(),
    }))
}

impl Ledger {
    /// What stands for all answers that are not counted on their own.
    pub const OTHERS: &str = "(others)";

    /// Counts so many cases that had this outcome.
    pub fn count(&mut self, outcome: Outcome<()>, cases: u64) {
        match outcome {
            Outcome::Uncompared(Reason::Invalid) => return,
            Outcome::Compared => self.compared_cases += cases,
            Outcome::Uncompared(_) if canary!(UncomparedCountsAsCompared) => {
                self.compared_cases += cases
            }
            Outcome::Uncompared(reason) => {
                self.uncompared_cases += cases;
                *self.uncompared.entry(reason).or_default() += cases;
            }
            Outcome::Failed(()) => self.failed_cases += cases,
        }
        self.cases += cases;
    }

    /// Notes how far the cases of one input went.
    pub fn measure(
        &mut self,
        description: &Description,
        case_sizes: &[CaseSize],
        cases: &[Case],
        is_compared: bool,
    ) {
        if self.reached.is_empty() {
            let blank = |size: &CaseSize| {
                let is_size = size.counts_items(description) || size.counts_cases();
                (
                    size.name.clone(),
                    Reached {
                        limit: size.limit,
                        is_length: size.is_length,
                        is_size,
                        ..Reached::default()
                    },
                )
            };
            self.reached = case_sizes.iter().map(blank).collect();
        }
        for (size, reached) in case_sizes.iter().zip(self.reached.values_mut()) {
            let run = size.greatest(cases);
            reached.add(Reached {
                run,
                compared: run.filter(|_| is_compared),
                ..Reached::default()
            });
        }
        let largest = cases.iter().rev().map(|case| (case.cells(), case)).max_by_key(|it| it.0);
        let extent =
            largest.map(|(cells, case)| Extent { cells, shape: description.shape_of(case) });
        self.largest = self.largest.max(extent.unwrap_or_default());
        self.largest_compared =
            self.largest_compared.max(extent.filter(|_| is_compared).unwrap_or_default());
    }

    /// Adds the other's counts to these.
    pub fn absorb(&mut self, other: &Self) {
        self.cases += other.cases;
        self.compared_cases += other.compared_cases;
        self.uncompared_cases += other.uncompared_cases;
        self.failed_cases += if canary!(MergingLosesFailures) { 0 } else { other.failed_cases };
        self.reference_cases += other.reference_cases;
        self.oracle_cases += other.oracle_cases;
        self.certificate_cases += other.certificate_cases;
        self.alone_cases += other.alone_cases;
        self.skipped += other.skipped;
        self.spared += other.spared;
        self.screened += other.screened;
        self.refused += other.refused;
        other
            .uncompared
            .iter()
            .for_each(|(&reason, count)| *self.uncompared.entry(reason).or_default() += count);
        other.answers.iter().for_each(|(answer, &count)| self.add_answer(answer, count));
        other.families.iter().for_each(|(family, &count)| add(&mut self.families, family, count));
        self.sizes.iter_mut().zip(other.sizes).for_each(|(ours, theirs)| *ours += theirs);
        self.largest = self.largest.max(other.largest);
        self.largest_compared = self.largest_compared.max(other.largest_compared);
        for (name, &theirs) in &other.reached {
            self.reached.entry(name.clone()).or_default().add(theirs);
        }
    }

    /// Whether some case went uncompared for being too much for the reference.
    pub(crate) fn has_missed_reference(&self) -> bool {
        [Reason::OutOfReach, Reason::NotAsked].iter().any(|it| self.uncompared.contains_key(it))
    }

    pub(super) fn add_answer(&mut self, answer: &str, count: u64) {
        let has_room = self.answers.len() < MAX_ANSWERS
            || self.answers.contains_key(answer)
            || answer.parse::<u16>().is_ok();
        add(
            &mut self.answers,
            if has_room && answer.len() <= 40 { answer } else { Self::OTHERS },
            count,
        );
    }

    pub(super) fn add_family(&mut self, family: &str) {
        add(&mut self.families, family, 1);
    }
}

impl Reached {
    fn add(&mut self, other: Self) {
        self.run = self.run.max(other.run);
        self.compared = self.compared.max(other.compared);
        self.limit = self.limit.max(other.limit);
        self.is_length |= other.is_length;
        self.is_size |= other.is_size;
    }
}

fn add(counts: &mut BTreeMap<String, u64>, key: &str, count: u64) {
    match counts.get_mut(key) {
        Some(known) => *known += count,
        None => drop(counts.insert(key.into(), count)),
    }
}
