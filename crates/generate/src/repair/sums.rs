//! Repairs that change many numbers at once: sums, and the least or greatest.

use std::ops::RangeInclusive;

use gridcheck_description::{Fold, Node, Number, Series, Slot, Stop};
use rand::prelude::*;

use super::RuleRepair;
use crate::Dice;

impl RuleRepair<'_, '_> {
    /// A negative `excess` raises it.
    pub(super) fn lower_sum(&mut self, slot: Slot, excess: Number) -> Result<(), Stop> {
        let (range, table) = (self.context().bounds(slot)?, self.case.table_mut(slot));
        let mut terms = Vec::from_iter(table.items().map(|item| (item.into(), range.clone())));
        spread(&mut terms, excess, self.dice);
        terms.iter().enumerate().for_each(|(cell, term)| table.set(cell, term.0 as i64));
        Ok(())
    }

    /// Says whether the terms are of a kind that can be steered.
    pub(super) fn lower_sum_of_terms(
        &mut self,
        all: &[Series],
        mut excess: Number,
    ) -> Result<bool, Stop> {
        let (before, mut spots, mut terms) = (excess, Vec::new(), Vec::new());
        for series in all {
            let (term, is_reversed) = (&series.terms[0], self.dice.random());
            self.each(series, is_reversed, |this| {
                let old = this.context().value(term)?;
                match term.bare() {
                    Node::Field(_) | Node::Item(..) => {
                        for spot in this
                            .spots(term)
                            .pop()
                            .into_iter()
                            .filter(|&it| this.case.item(it) == old)
                        {
                            terms.push((old, this.context().bounds(spot.slot)?));
                            spots.push(spot);
                        }
                    }
                    Node::Compare(..)
                    | Node::CompareWords(..)
                    | Node::And(_)
                    | Node::Or(_)
                    | Node::Not(_)
                    | Node::Prime(_) => {
                        _ = (old == 0) == (excess < 0) && this.nudge(term, excess < 0);
                    }
                    _ => _ = this.steer(term, old.saturating_sub(excess).max(old.min(0)))?,
                }
                excess = excess.saturating_sub(old.saturating_sub(this.context().value(term)?));
                Ok(excess.signum() == before.signum())
            })?;
        }
        spread(&mut terms, excess, self.dice);
        spots.iter().zip(terms).for_each(|(&spot, term)| self.case.set_item(spot, term.0));
        Ok(!spots.is_empty() || excess != before)
    }

    /// Makes this the table's least or greatest item, if it can be one.
    pub(super) fn set_extreme(
        &mut self,
        slot: Slot,
        fold: Fold,
        goal: Number,
    ) -> Result<bool, Stop> {
        if !self.context().bounds(slot)?.contains(&goal) {
            return Ok(false);
        }
        let (table, goal) = (self.case.table_mut(slot), goal as i64);
        table.map(|item| if fold == Fold::Max { item.min(goal) } else { item.max(goal) });
        if table.items().all(|item| item != goal) {
            table.set(self.dice.random_range(0..table.cells()), goal);
        }
        Ok(true)
    }
}

/// Each term gives its even share, and then the first that can give what is left.
fn spread(terms: &mut [(Number, RangeInclusive<Number>)], mut excess: Number, dice: &mut Dice) {
    let (count, offset) = (terms.len(), dice.random_range(0..terms.len().max(1)));
    for step in 0..2 * count {
        let (term, range) = &mut terms[(offset + step) % count];
        let share = excess / count.saturating_sub(step).max(1) as Number;
        let new = term.saturating_sub(share).min(*range.end()).max(*range.start());
        excess -= *term - new;
        *term = new;
    }
}
