//! Numbers every small case of a puzzle, fewest cells first.
//!
//! A *frame* settles all sizes. Within it a case is a number in mixed radix, with a digit for each
//! free number, each cell and each marker's place, so any case can be had without those before it.

mod digits;
mod frames;

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use digits::Digits;
pub use digits::Values;
use gridcheck_description::{Case, Cases, Description, Node, Notation, Number, Rule, Set};
use serde::{Deserialize, Serialize};

use super::{Space, order};

/// Past this the count would soon overflow, and the run would take centuries.
pub const MAX_CELLS: usize = 24;

/// An exhaustive run gives its numbers more values for as long as it has no more cases than this.
const FEW_CASES: u64 = 4096;

/// Every case within a range of sizes.
#[derive(Clone, Serialize, Deserialize)]
pub struct Enumeration {
    sections: Vec<Section>,
    /// Whether each case is valid as it is made.
    is_exact: bool,
    lighter_than: Option<u128>,
    /// The fields that do not get all their values.
    pub limited: BTreeSet<String>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Section {
    template: Case,
    digits: Vec<Digits>,
    /// The index after its last case.
    end: u64,
}

impl Enumeration {
    /// The cases with so many `cells`, whose numbers take these `values`.
    pub fn new(
        description: &Description,
        cells: RangeInclusive<usize>,
        values: Values,
    ) -> Result<Self> {
        let (mut frames, mut limited) = frames::all(description, *cells.end())?;
        frames.retain(|frame| cells.contains(&frame.template.cells()));
        frames.sort_by_key(|frame| frame.template.cells());
        // Each case is made as the whole of an input.
        if !description.rules.iter().all(Rule::holds_for_parts) {
            limited.insert(description.case_count_name().into());
        }
        let (mut sections, mut end) = (Vec::new(), 0u64);
        for frame in frames {
            let digits = digits::of_frame(description, &frame, values, &mut limited);
            let count = digits
                .iter()
                .try_fold(1u64, |count, it| count.checked_mul(it.count(&frame.template)?));
            end = count
                .and_then(|count| end.checked_add(count))
                .context("there are too many cases of that size to number")?;
            sections.push(Section { template: frame.template, digits, end });
        }
        let lighter_than =
            if let Values::LighterThan(weight) = values { Some(weight) } else { None };
        Ok(Self { sections, is_exact: is_exact(description), lighter_than, limited })
    }

    /// What `exhaust` runs: the cases of up to so many cells.
    pub fn up_to(space: Space, cells: usize) -> Result<Self> {
        let with = |width| Self::new(space.description, 0..=cells, Values::Nearest(width));
        let mut widest = with(0)?;
        if space.numbers_count_steps {
            return Ok(Self { limited: BTreeSet::new(), ..widest });
        }
        let (mut width, mut step) = (0, Number::from(FEW_CASES));
        while step > 0 && widest.count() < FEW_CASES && !widest.limited.is_empty() {
            if let Some(wider) = with(width + step).ok().filter(|it| it.count() <= FEW_CASES) {
                (width, widest) = (width + step, wider);
            }
            step /= 2;
        }
        Ok(widest)
    }

    /// The number of indices, of which some may have no case.
    pub fn count(&self) -> u64 {
        self.sections.last().map_or(0, |section| section.end)
    }

    /// The case at an index below the count, if that is one of those asked for. Unless the
    /// enumeration can tell that it is valid, it is held to this description.
    pub fn case(&self, description: &Description, index: u64) -> Option<Case> {
        let place = self.sections.partition_point(|section| section.end <= index);
        let mut rest = index - place.checked_sub(1).map_or(0, |before| self.sections[before].end);
        let mut case = self.sections[place].template.clone();
        self.sections[place].digits.iter().for_each(|digits| digits.fill(&mut case, &mut rest));
        let is_wanted =
            self.lighter_than.is_none_or(|most| order::weight(description, &case) < most);
        (is_wanted && (self.is_exact || description.check_case(&case).is_ok())).then_some(case)
    }
}

/// Whether all bounds are constant, all sizes plain, and all rules only say that a marker stands once.
fn is_exact(description: &Description) -> bool {
    let Description { fields, blocks, rules, cases, .. } = description;
    let is_marker = |field: usize, bits: u128| {
        fields[field]
            .alphabet()
            .is_some_and(|it| it.markers.iter().any(|marker| bits == 1 << marker))
    };
    let places_marker = |rule: &Rule| {
        rule.expr.readings().any(|(left, how, right)| {
            matches!(left.bare(), Node::Count(access, Set::Symbols(bits)) if access.path.is_here() && is_marker(access.field, *bits))
                && (how.equal && right.constant() == Some(1))
        })
    };
    let rounds = blocks.iter().flat_map(|block| block.counts());
    let mut exprs = fields.iter().flat_map(|field| field.exprs()).chain(rounds);
    let is_natural = |field: usize| fields[field].extremes.is_some_and(|ends| ends.0 > 0);
    exprs.all(|it| {
        it.constant().is_some()
            || it.field().is_some_and(|it| fields[it].is_size() && is_natural(it))
    }) && fields.iter().flat_map(|field| field.bounds()).all(|end| end.constant().is_some())
        && fields
            .iter()
            .filter(|it| it.is_grid())
            .flat_map(|it| it.sizes())
            .all(|it| it.constant() != Some(0))
        && fields.iter().all(|it| !matches!(it.notation, Notation::Decimal(_)))
        && !matches!(cases, Cases::Until(..))
        && rules.iter().all(places_marker)
}
