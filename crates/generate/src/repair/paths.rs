//! Repairs that carve paths: `connected` and `reaches`.

use gridcheck_description::{Members, Slot, regions};
use rand::prelude::*;

use super::RuleRepair;
use super::cells::ItemChoices;

impl RuleRepair<'_, '_> {
    pub(super) fn connect(&mut self, slot: Slot, members: &Members, diagonal: bool) {
        let table = self.case.table(slot);
        let Some(hub) = table.items().position(|item| members.has(item)) else { return };
        let ground = ItemChoices::of(self, slot, members, true);
        self.join(slot, &[hub], members, std::slice::from_ref(members), &ground, diagonal);
    }

    /// The sets are the starts, the goals and the ground.
    pub(super) fn lead_to_goals(&mut self, slot: Slot, sets: &[Members; 3], diagonal: bool) {
        if sets[1].count(self.case.table(slot)) == 0 {
            self.convert(slot, 1, &sets[1], true);
        }
        let table = self.case.table(slot);
        let goals = Vec::from_iter((0..table.cells()).filter(|&cell| sets[1].has(table.get(cell))));
        let ground = ItemChoices::of(self, slot, &sets[2], true);
        self.join(slot, &goals, &sets[0], sets, &ground, diagonal);
    }

    /// Carves from each stray that is cut off towards the first hub, until it meets a joined cell.
    fn join(
        &mut self,
        slot: Slot,
        hubs: &[usize],
        strays: &Members,
        open: &[Members],
        ground: &ItemChoices,
        diagonal: bool,
    ) {
        let (Some(&hub), Some(paving)) = (hubs.first(), ground.draw(self.dice)) else { return };
        let (field, rim) = (&self.repair.description.fields[slot.field], self.rim_rules(slot));
        let is_open = |item| open.iter().any(|set| set.has(item));
        let table = self.case.table(slot);
        let (shape, columns) = (table.shape(), table.shape().1);
        let mut joined =
            regions::flood(shape, hubs.iter().copied(), diagonal, |cell| is_open(table.get(cell)));
        for stray in 0..joined.len() {
            if joined[stray] || !strays.has(self.case.table(slot).get(stray)) {
                continue;
            }
            let (mut cell, mut path) = (stray, Vec::new());
            while !joined[cell] {
                let item = self.case.table(slot).get(cell);
                if !is_open(item) && !field.is_piece(item) {
                    self.put(slot, cell, paving, &rim);
                }
                path.push(cell);
                let (down, right) = (
                    (hub / columns).cmp(&(cell / columns)),
                    (hub % columns).cmp(&(cell % columns)),
                );
                let goes_down = right.is_eq() || (down.is_ne() && self.dice.random());
                cell = cell.wrapping_add_signed(if goes_down {
                    down as isize * columns as isize
                } else {
                    right as isize
                });
            }
            let table = self.case.table(slot);
            regions::spread(&mut joined, shape, path, diagonal, |cell| is_open(table.get(cell)));
        }
    }
}
