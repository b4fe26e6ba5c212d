//! Repairs that change single cells, to meet a count.

use std::ops::RangeInclusive;

use gridcheck_description::{Access, Members, Node, Number, Slot, Stop};
use rand::prelude::*;

use super::RuleRepair;
use crate::Dice;

/// Some items that a table may hold.
pub(super) struct ItemChoices(Vec<RangeInclusive<Number>>);

impl ItemChoices {
    /// Those that are among the `members`, or else those that are not. Pieces are left out if
    /// anything else will do.
    pub fn of(job: &RuleRepair, slot: Slot, members: &Members, inside: bool) -> Self {
        let field = &job.repair.description.fields[slot.field];
        if let Some(alphabet) = field.alphabet() {
            let mut symbols = Vec::from_iter(alphabet.symbols.iter().map(|&it| i64::from(it)));
            symbols.retain(|&symbol| members.has(symbol) == inside);
            if !symbols.iter().all(|&symbol| field.is_piece(symbol)) {
                symbols.retain(|&symbol| !field.is_piece(symbol));
            }
            return Self(symbols.into_iter().map(|it| it.into()..=it.into()).collect());
        }
        let (Ok(range), Members::Numbers(members)) = (job.context().bounds(slot), members) else {
            return Self(vec![]);
        };
        let ((least, greatest), (first, last)) = (range.into_inner(), members.clone().into_inner());
        let parts = match inside {
            true => vec![first.max(least)..=last.min(greatest)],
            false => vec![
                least..=greatest.min(first.saturating_sub(1)),
                least.max(last.saturating_add(1))..=greatest,
            ],
        };
        Self(parts.into_iter().filter(|part| !part.is_empty()).collect())
    }

    pub fn draw(&self, dice: &mut Dice) -> Option<i64> {
        let part = self.0.choose(dice)?.clone();
        Some(dice.random_range(part) as i64)
    }
}

impl RuleRepair<'_, '_> {
    /// What the `border` rules allow on this table's rim.
    pub(super) fn rim_rules(&self, slot: Slot) -> Vec<Members> {
        let sets = self.repair.description.rules.iter().filter_map(|rule| match rule.expr.bare() {
            Node::Border(access, set)
                if access.field == slot.field
                    && access.path.is_here()
                    && rule.last_field == slot.field =>
            {
                Some(set)
            }
            _ => None,
        });
        sets.filter_map(|set| self.context().beside(slot).members(set).ok()).collect()
    }

    /// Writes the item, unless that would break a border or a rule about this very cell.
    pub(super) fn put(&mut self, slot: Slot, cell: usize, item: i64, rim: &[Members]) -> bool {
        let (rows, columns) = self.case.table(slot).shape();
        let is_on_rim =
            || cell < columns || cell / columns + 1 == rows || (cell + 1) % columns <= 1;
        let breaks_border = !rim.iter().all(|members| members.has(item)) && is_on_rim();
        let is_allowed = !breaks_border && !self.repair.pinned.contains(&(slot, cell));
        if is_allowed {
            self.case.table_mut(slot).set(cell, item);
        }
        is_allowed
    }

    /// Turns `count` cells into members, or members into other items.
    pub(super) fn convert(
        &mut self,
        slot: Slot,
        mut count: usize,
        members: &Members,
        inside: bool,
    ) {
        let field = &self.repair.description.fields[slot.field];
        let (items, rim) = (ItemChoices::of(self, slot, members, inside), self.rim_rules(slot));
        let ((_, columns), cells) = (self.case.table(slot).shape(), self.case.table(slot).cells());
        if cells == 0 || count > cells {
            return;
        }
        // Some good cells, then random ones, then all in turn.
        let (draws, offset) = (4 * count + 8, self.dice.random_range(0..cells));
        for step in 0..draws + cells {
            if count == 0 {
                break;
            }
            let last = self.repair.placed.last().filter(|it| it.0 == slot).map(|it| it.1);
            let cell = match self.dice.random_range(0..100) {
                _ if step >= draws => (offset + step) % cells,
                ..25 if step < 4 => {
                    [0, columns - 1, cells - columns, cells - 1][self.dice.random_range(0..4)]
                }
                25..32 if step < 4 => {
                    (last.unwrap_or(0) + [1, columns][self.dice.random_range(0..2)]) % cells
                }
                _ => self.dice.random_range(0..cells),
            };
            let old = self.case.table(slot).get(cell);
            if members.has(old) == inside
                || (inside && field.is_piece(old) && step < draws + cells / 2)
            {
                continue;
            }
            let Some(item) = items.draw(self.dice) else { return };
            if self.put(slot, cell, item, &rim) {
                count -= 1;
                if field.is_piece(item) {
                    self.repair.placed.push((slot, cell));
                }
            }
        }
    }

    /// The same for a number in several rounds.
    pub(super) fn convert_rounds(
        &mut self,
        access: &Access,
        count: usize,
        members: &Members,
        inside: bool,
    ) -> Result<(), Stop> {
        let slots =
            self.context().rounds(&access.path)?.map(|round| Slot { field: access.field, round });
        let mut slots =
            Vec::from_iter(slots.filter(|&it| members.has(self.case.number(it) as i64) != inside));
        for &slot in &*slots.partial_shuffle(self.dice, count).0 {
            if let Some(item) = ItemChoices::of(self, slot, members, inside).draw(self.dice) {
                self.case.set_number(slot, item.into());
            }
        }
        Ok(())
    }
}
