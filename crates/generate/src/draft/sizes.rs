//! Draws sides and lengths.

use std::ops::RangeInclusive;

use gridcheck_description::{Expr, Number, Slot};
use rand::prelude::*;

use super::Draft;
use crate::SizeClass;

impl<'a> Draft<'a> {
    /// The part of a range that the scope allows, or all of it if that is none.
    pub(super) fn in_scope(
        &self,
        range: RangeInclusive<Number>,
        is_side: bool,
    ) -> RangeInclusive<Number> {
        let scope = self.style.scope();
        let (least, most) = match is_side {
            true => (scope.min_side, scope.max_side),
            false => (0, scope.max_side.saturating_pow(2)),
        };
        let part = (*range.start()).max(least as Number)
            ..=(*range.end()).min(most.min(scope.max_cells) as Number);
        if part.is_empty() { *range.start()..=*range.start() } else { part }
    }

    /// A size in a range. `field` is the number that states it, if one does.
    pub(super) fn size(
        &mut self,
        field: Option<usize>,
        range: &RangeInclusive<Number>,
        is_side: bool,
    ) -> Number {
        let caps = self.style.caps.of_field(field);
        let cap = if is_side { caps.side } else { caps.length };
        let least = *range.start();
        let greatest = (*range.end()).min(least + cap as Number - 1);
        let notable_length = if is_side { 0 } else { caps.notable_length };
        let most_notable = (*range.end()).min(notable_length as Number).max(greatest);
        let side = self.style.side as Number;
        let is_first = !std::mem::replace(&mut self.has_size, true);
        let wish = if self.style.size == SizeClass::Lopsided && is_first {
            least
        } else if self.style.size >= SizeClass::Lopsided {
            greatest
        } else if self.style.size == SizeClass::Largest
            || self.style.is_extreme && greatest <= side * side
        {
            self.bold_size(least, greatest)
        } else if let Some(notable) = self.notable_size(&(least..=most_notable)) {
            return notable;
        } else if self.style.size == SizeClass::Capped && is_side {
            self.side(least, greatest)
        } else if self.style.size == SizeClass::Capped {
            // The lower half mostly belongs to the levels below.
            let from = if self.chance(67) { least.midpoint(greatest + 1) } else { least };
            self.dice.random_range(from..=greatest)
        } else if is_side {
            self.side(least, side.max(least + side / 4))
        } else {
            let most = if side <= 10 { side } else { side * side / 8 };
            self.dice.random_range(least..=least + most - 1)
        };
        wish.clamp(least, greatest)
    }

    /// Under a product bound, one side at its least lets the other be at its greatest.
    fn bold_size(&mut self, least: Number, greatest: Number) -> Number {
        let follows_short_side = self.last_side.is_some_and(|side| (side as Number) < greatest / 2);
        match self.dice.random_range(0..100) {
            ..90 if follows_short_side || self.style.is_uniform => greatest,
            ..55 => greatest,
            55..75 => least,
            75..88 if greatest > 10_000 => greatest.isqrt() * self.dice.random_range(2..=6) / 4,
            _ => self.dice.random_range(least..=greatest),
        }
    }

    fn side(&mut self, least: Number, aim: Number) -> Number {
        match (self.dice.random_range(0..100), self.last_side) {
            _ if self.style.is_uniform => self.dice.random_range(least..=aim),
            (..20, Some(last)) => last as Number,
            (20..45, _) => aim,
            (45..53, _) => least,
            (53..60, _) => least + 1,
            _ => self.dice.random_range(least.max(aim / 3)..=aim),
        }
    }

    /// A length that the input does not state, for each of so many rows.
    pub(super) fn extent(
        &mut self,
        lengths: RangeInclusive<usize>,
        is_side: bool,
        rows: usize,
    ) -> usize {
        let (least, most) = lengths.into_inner();
        if least == most {
            return least;
        }
        let range = self.in_scope(
            least as Number
                ..=most.min((self.style.scope().max_cells / 4 / rows.max(1)).max(least + 16))
                    as Number,
            is_side,
        );
        let mut length = self.size(None, &range, is_side);
        // Distinct words soon use up the shortest lengths, and long ones a bound on their sum.
        if self.is_stuck() {
            let short =
                self.dice.random_range(*range.start()..=(*range.end()).min(range.start() + 8));
            length = if self.style.size >= SizeClass::Largest && !is_side {
                short
            } else {
                length.max(short)
            };
        }
        self.last_side = Some(length as usize).filter(|_| is_side).or(self.last_side);
        length as usize
    }

    /// Sets the sizes that directly follow this one to their least, and gives the last field so set.
    pub(super) fn least_ahead(&mut self, slot: Slot) -> usize {
        let (fields, mut last) = (&self.description.fields, slot.field);
        while fields
            .get(last + 1)
            .is_some_and(|next| next.is_size() && next.block == fields[last].block)
        {
            let next = Slot { field: last + 1, ..slot };
            let Ok(range) = self.context().bounds(next) else { break };
            self.case.set_number(next, *range.start());
            last += 1;
        }
        last
    }

    /// The rules on this size and the next that hold when all are least, as a bound on a product does.
    /// A size that breaks one of them even then leaves the next no value.
    pub(super) fn rules_ahead(&mut self, slot: Slot, least: Number) -> Vec<&'a Expr> {
        self.case.set_number(slot, least);
        let (ahead, context) =
            (slot.field + 1..=self.least_ahead(slot), self.context().beside(slot));
        let is_bound = |rule: &&Expr| {
            rule.readings()
                .any(|(_, how, most)| how.less && !how.greater && most.constant().is_some())
                && context.holds(rule) == Ok(true)
        };
        let block = self.description.fields[slot.field].block;
        let rules =
            self.description.rules.iter().filter(|it| {
                ahead.contains(&it.last_field) && it.block == block && !it.looks_ahead
            });
        rules.map(|rule| &rule.expr).filter(is_bound).collect()
    }
}
