//! The repair of `distinct` on a table.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use gridcheck_description::{Field, Number, Slot, Spot, Stop, Table};
use rand::prelude::*;

use super::RuleRepair;
use crate::Dice;

/// How many values one item may turn down.
const MAX_REFUSALS: usize = 2000;

impl RuleRepair<'_, '_> {
    /// Where values are plentiful, each item gets one that the "for all" rules take too.
    pub(super) fn make_distinct(&mut self, slot: Slot) -> Result<(), Stop> {
        let (range, field) =
            (self.context().bounds(slot)?, &self.repair.description.fields[slot.field]);
        let (is_crowded, mut dice) = (self.crowded_list(slot).is_some(), Dice::from_rng(self.dice));
        let table = with_distinct_items(
            self.case.table(slot).clone(),
            field,
            &range,
            &mut dice,
            |cell, item| is_crowded || self.keeps_item_rules(Spot { slot, cell }, item),
        );
        self.case.set_table(slot, table);
        Ok(())
    }
}

/// Gives each item that comes again, or is not `allowed` in its cell, the next value that is free.
pub fn with_distinct_items(
    mut table: Table,
    field: &Field,
    range: &RangeInclusive<Number>,
    dice: &mut Dice,
    mut allowed: impl FnMut(usize, i64) -> bool,
) -> Table {
    let mut used = HashSet::with_capacity(table.cells());
    let mut open = Vec::from_iter(
        (0..table.cells())
            .filter(|&it| !(allowed(it, table.get(it)) && used.insert(table.get(it)))),
    );
    open.shuffle(dice);
    let start = table.items().min().unwrap_or(0);
    let values = (start..=*range.end() as i64).chain((*range.start() as i64..start).rev());
    let is_known =
        |item: &i64| field.alphabet().is_none_or(|it| it.symbols.contains(&(*item as u8)));
    let mut free = values.filter(is_known).filter(|item| !used.contains(item));
    for cell in open {
        let Some(item) = free.by_ref().take(MAX_REFUSALS).find(|&item| allowed(cell, item)) else {
            break;
        };
        table.set(cell, item);
    }
    table
}
