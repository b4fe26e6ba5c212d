//! Repairs that put things in order: `sorted`, chains of comparisons, and words.

use gridcheck_description::{
    Access, Comparison, Description, Expr, Field, Grid, Node, Round, RoundPath, Slot, Stop, Table,
};

use super::RuleRepair;

impl RuleRepair<'_, '_> {
    pub(super) fn sort_items(&mut self, slot: Slot, is_rising: bool) {
        let mut items = Vec::from_iter(self.case.table(slot).items());
        items
            .sort_unstable_by(|one, other| if is_rising { one.cmp(other) } else { other.cmp(one) });
        let mut items = items.into_iter();
        self.case.table_mut(slot).map(|old| items.next().unwrap_or(old));
    }

    /// Sorts a field's values in the rounds of a path. If the fields of a round depend on each other, it moves whole.
    pub(super) fn sort_rounds(
        &mut self,
        field: usize,
        path: &RoundPath,
        is_rising: bool,
    ) -> Result<(), Stop> {
        let (description, context) = (self.repair.description, self.context());
        let rounds = context.rounds(path)?;
        let mut order = Vec::from_iter(rounds.clone());
        order.sort_by_key(|&round| context.atom_at(Slot { field, round }));
        if !is_rising {
            order.reverse();
        }
        let Description { fields, blocks, rules, graphs, .. } = description;
        let (all, is_own) =
            (&blocks[path.block].fields, |it: usize| fields[it].block == path.block);
        let is_tied = fields[all.clone()]
            .iter()
            .any(|it| it.block != path.block || it.dependencies().any(is_own))
            || rules.iter().any(|rule| rule.block == path.block)
            || graphs.iter().any(|graph| is_own(graph.fields()[0].field));
        let first = Round { block: path.block, number: rounds.start };
        if !is_tied {
            self.case.reorder(field, rounds.start, &order);
        } else if !self.sort_beside_sorted(field, first, &order) {
            self.case.reorder_rounds(description, first, &order);
        }
        Ok(())
    }

    /// Moving whole rounds would undo the order of another column. If there is one in order, this
    /// sorts the field alone, provided that every round stays valid. So it does under a tie such as
    /// `s <= t`, which holds for the sorted columns if it held before. Says whether it sorted the field.
    fn sort_beside_sorted(&mut self, field: usize, first: Round, order: &[usize]) -> bool {
        let description = self.repair.description;
        let columns = description.blocks[first.block].fields.clone();
        let rounds = first.number..first.number + order.len();
        let is_plain = |field: &Field| field.block == first.block && field.shape.is_none();
        let is_in_order = |other: usize| {
            let values = rounds.clone().map(|round| self.case.number(Slot { field: other, round }));
            values.clone().is_sorted() || values.rev().is_sorted()
        };
        if !description.fields[columns.clone()].iter().all(is_plain)
            || description
                .graphs
                .iter()
                .any(|graph| columns.contains(&graph.fields()[0].field) && !graph.rules.is_empty())
            || !columns.clone().any(|other| other != field && is_in_order(other))
        {
            return false;
        }
        let unsorted =
            Vec::from_iter(rounds.clone().map(|round| self.case.number(Slot { field, round })));
        self.case.reorder(field, first.number, order);
        self.repair.memo.forget(first.block);
        let is_valid = |number: usize| {
            let context = self.context().at(Round { number, ..first });
            let is_within_bounds = |field| {
                let slot = Slot { field, round: number };
                context.bounds(slot).is_ok_and(|range| range.contains(&self.case.number(slot)))
            };
            let mut rules = description.rules.iter().filter(|rule| rule.block == first.block);
            columns.clone().all(is_within_bounds)
                && rules.all(|rule| context.holds(&rule.expr) == Ok(true))
        };
        if rounds.clone().all(is_valid) {
            return true;
        }
        for (round, value) in rounds.zip(unsorted) {
            self.case.set_number(Slot { field, round }, value);
        }
        false
    }

    /// A term such as `a[i] + 2 <= a[i+1]` needs far less mending once the list is in order.
    pub(super) fn sort_for(&mut self, term: &Expr) -> Result<(), Stop> {
        let (Node::Compare(how, sides) | Node::CompareWords(how, sides)) = &term.node else {
            return Ok(());
        };
        let (Some(left), Some(right)) = (self.spots(&sides[0]).pop(), self.spots(&sides[1]).pop())
        else {
            return Ok(());
        };
        let fields = &self.repair.description.fields;
        let (block, is_table) =
            (fields[left.slot.field].block, fields[left.slot.field].shape.is_some());
        if how.less == how.greater || block != fields[right.slot.field].block {
            return Ok(());
        }
        if left.slot == right.slot && left.cell != right.cell {
            self.sort_items(left.slot, how.less == (left.cell < right.cell));
        } else if left.slot.round != right.slot.round
            && (!is_table || matches!(term.node, Node::CompareWords(..)))
        {
            let (later, within) = (
                std::cmp::max_by_key(left.slot, right.slot, |it| it.round),
                self.repair.description.blocks[block].parent,
            );
            let (outer, path) = (self.binding, RoundPath { within, ..RoundPath::at(block) });
            self.binding = self.repair.description.round_at(later).into();
            let sorted = self.sort_rounds(
                later.field,
                &path,
                how.less == (left.slot.round < right.slot.round),
            );
            self.binding = outer;
            sorted?;
        }
        Ok(())
    }

    /// Copies one word over the other, or trades the two. Says whether it did either.
    pub(super) fn compare_words(
        &mut self,
        how: Comparison,
        sides: &[Expr; 2],
    ) -> Result<bool, Stop> {
        let word = |side: &Expr| {
            let is_table = |it: &&Access| self.repair.description.fields[it.field].shape.is_some();
            side.accesses().first().filter(is_table).map(|it| self.context().slot(it)).transpose()
        };
        let slots = [word(&sides[0])?, word(&sides[1])?];
        let later = usize::from(slots[1].map(|it| it.field) >= slots[0].map(|it| it.field));
        match (slots[later], slots[1 - later]) {
            (Some(slot), _) if how == Comparison::EQUAL => {
                let symbols = self.context().atom(&sides[1 - later])?.symbols().to_vec();
                self.case.set_table(slot, Table::Symbols(Grid::new((1, symbols.len()), symbols)));
            }
            (Some(one), Some(other))
                if how.less != how.greater && self.case.table(one) != self.case.table(other) =>
            {
                let tables = [one, other].map(|it| self.case.table(it).clone());
                [other, one]
                    .into_iter()
                    .zip(tables)
                    .for_each(|(slot, table)| self.case.set_table(slot, table));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
