//! Repairs that move one number or item at a time, until a condition on it holds.

use std::cmp::Ordering;

use gridcheck_description::{Bindings, Expr, Fold, Node, Number, Series, Slot, Spot, Stop};
use rand::prelude::*;

use super::RuleRepair;
use crate::solve;

/// A "for all" is given up after so many terms that could not be mended.
const MAX_MISSES: usize = 50;

/// How to look for an item's new value, from the cheapest.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    /// Tries a few.
    Guess,
    /// Tries them again, and moves along the later numbers of the round that it bounds.
    Drag,
    Search,
}

impl RuleRepair<'_, '_> {
    /// Calls `visit` at each place of a series, until it says to stop.
    pub(super) fn each(
        &mut self,
        series: &Series,
        is_reversed: bool,
        mut visit: impl FnMut(&mut Self) -> Result<bool, Stop>,
    ) -> Result<(), Stop> {
        let outer = self.binding;
        let mut bindings = Bindings::new(series, self.context(), is_reversed)?;
        let mut all = || {
            while let Some(binding) = bindings.next(self.context().at(outer))? {
                self.binding = binding;
                if !visit(self)? {
                    break;
                }
            }
            Ok(())
        };
        let result = all();
        self.binding = outer;
        result
    }

    /// Mending a term changes its latest item, so that earlier terms stay true. That can run into
    /// the end of a range, so every other pass goes backwards.
    pub(super) fn make_all(&mut self, series: &Series) -> Result<(), Stop> {
        let (term, mut misses, mut is_first) = (&series.terms[0], 0, self.pass == 0);
        self.each(series, self.is_backwards(), |this| {
            if std::mem::take(&mut is_first) {
                this.sort_for(term)?;
            }
            misses += usize::from(!this.mend(term)?);
            Ok(misses < MAX_MISSES)
        })
    }

    pub(super) fn make_any(&mut self, series: &Series) -> Result<(), Stop> {
        let (is_reversed, mut tries) = (self.dice.random(), 0..MAX_MISSES);
        self.each(series, is_reversed, |this| {
            Ok(this.dice.random() || (!this.mend(&series.terms[0])? && tries.next().is_some()))
        })
    }

    fn is_backwards(&self) -> bool {
        self.pass % 2 == 1
    }

    /// Says whether the term holds in the end.
    fn mend(&mut self, term: &Expr) -> Result<bool, Stop> {
        if self.context().holds(term)? || self.nudge(term, true) {
            return Ok(true);
        }
        self.make(term)?;
        self.context().holds(term)
    }

    /// The numbers and items that an expression names itself, and that may change. The last is best.
    pub(super) fn spots(&mut self, expr: &Expr) -> Vec<Spot> {
        let (mut stack, mut spots) = (vec![expr], Vec::new());
        while let Some(expr) = stack.pop() {
            let context = self.context();
            match &expr.node {
                Node::Item(access, place) => spots.extend(context.spot(access, place)),
                Node::Field(access) => {
                    let (field, Ok(slot)) =
                        (&context.description.fields[access.field], context.slot(access))
                    else {
                        continue;
                    };
                    let cells = field.shape.as_ref().map_or(1, |_| self.case.table(slot).cells());
                    let is_drawn_with_care = field.shape.is_none()
                        && access.path.block == 0
                        && !self.may_change_numbers();
                    if cells > 0 && !field.is_size() && !is_drawn_with_care {
                        spots.push(Spot { slot, cell: self.dice.random_range(0..cells) });
                    }
                }
                Node::Steady(..) | Node::OfTerms(..) | Node::Total { .. } => {}
                _ => stack.extend(expr.parts()),
            }
        }
        spots.sort_by_key(|spot| (spot.slot.round + spot.cell, spot.slot.field));
        spots
    }

    /// Changes one of a condition's own items so that it is as `wanted`, and says whether that worked.
    pub(super) fn nudge(&mut self, term: &Expr, wanted: bool) -> bool {
        let mut spots = self.spots(term);
        if !self.is_backwards() {
            spots.reverse();
        }
        spots.iter().any(|&spot| self.trade(spot, term, wanted))
            || [Way::Guess, Way::Drag, Way::Search]
                .into_iter()
                .any(|effort| spots.iter().any(|&spot| self.replace(spot, term, wanted, effort)))
    }

    /// Among distinct items that use up most of their range, a new value would be another's.
    fn trade(&mut self, spot: Spot, term: &Expr, wanted: bool) -> bool {
        let Some(all) = self.crowded_list(spot.slot) else { return false };
        (0..8).any(|_| {
            let place = self.dice.random_range(all.clone());
            let other = match self.case.tables_of(spot.slot.field) {
                [] => Spot { slot: Slot { round: place, ..spot.slot }, cell: 0 },
                _ => Spot { cell: place, ..spot },
            };
            let items = [spot, other].map(|it| self.case.item(it));
            let mut put = |[one, two]: [Number; 2]| {
                self.case.set_item(spot, one);
                self.case.set_item(other, two);
                self.context().holds(term) == Ok(wanted)
            };
            put([items[1], items[0]]) || put(items)
        })
    }

    /// The cells or filled rounds of the slot's list, if that is distinct and has few values to spare.
    pub(super) fn crowded_list(&self, slot: Slot) -> Option<std::ops::Range<usize>> {
        let description = self.repair.description;
        let (field, round) = (&description.fields[slot.field], description.round_at(slot));
        description.is_distinct(slot.field).then_some(())?;
        let all = match field.shape {
            Some(_) => 0..self.case.table(slot).cells(),
            None => {
                let outer = self.case.outer(description, round).number;
                let all = self.case.rounds_in(round.block, outer..outer + 1);
                all.start..all.end.min(self.case.column(slot.field).len())
            }
        };
        let range = description.range_at(self.case, slot)?;
        let values =
            field.alphabet().map_or(range.end() - range.start(), |it| it.symbols.len() as Number);
        (values < 2 * all.len() as Number).then_some(all)
    }

    fn replace(&mut self, spot: Spot, term: &Expr, wanted: bool, way: Way) -> bool {
        self.repair.work += 8;
        let (field, old) = (&self.repair.description.fields[spot.slot.field], self.case.item(spot));
        let Some(range) = self.context().bounds(spot.slot).ok().filter(|it| !it.is_empty()) else {
            return false;
        };
        let mut guesses = Vec::from_iter(
            field.alphabet().iter().flat_map(|it| &it.symbols).map(|&it| Number::from(it)),
        );
        guesses.shuffle(self.dice);
        // Most terms are linear in the item, and then the gap between the sides says how far to go.
        if let (Node::Compare(_, sides), None) = (&term.node, field.alphabet())
            && let (Ok(left), Ok(right)) =
                (self.context().value(&sides[0]), self.context().value(&sides[1]))
        {
            let gap = left.saturating_sub(right).clamp(-1 << 64, 1 << 64).abs();
            // In a chain of items, such as a sorted one, a leap would leave the next no room.
            let is_chain = sides.iter().all(|it| it.fields().any(|it| it == spot.slot.field));
            if self.repair.leaves_bounds && !is_chain {
                let sides = [*range.start()..=old - gap, old + gap..=*range.end()];
                let sides = sides.into_iter().filter(|it| !it.is_empty());
                guesses.extend(sides.map(|side| self.dice.random_range(side)));
            }
            guesses.extend(
                [gap, -gap, gap + 1, -gap - 1]
                    .map(|step| old + step)
                    .into_iter()
                    .filter(|it| range.contains(it)),
            );
        }
        // Only a round that the rule does not stand in is sure to be filled.
        let is_closed = !self.repair.description.is_within(self.binding.round.block, field.block);
        let fields = self.repair.description.fields.iter().enumerate().skip(spot.slot.field + 1);
        let bounded = fields.filter(|(_, it)| {
            it.block == field.block
                && is_closed
                && it.shape.is_none()
                && it.dependencies().any(|it| it == spot.slot.field)
        });
        let bounded = Vec::from_iter(
            bounded
                .map(|(field, _)| Slot { field, ..spot.slot })
                .map(|it| (it, self.case.number(it))),
        );
        let hints = (way == Way::Search).then(|| solve::Hints::of(self.context(), &[term]));
        let mut object = |item| {
            self.case.set_item(spot, field.notation.fit(item, &range));
            for &(slot, old) in &bounded {
                let Some(range) = self
                    .context()
                    .bounds(slot)
                    .ok()
                    .filter(|it| it.contains(&old) || (way == Way::Drag && !it.is_empty()))
                else {
                    return Some((1, Ordering::Equal));
                };
                self.case.set_number(slot, old.clamp(*range.start(), *range.end()));
            }
            match wanted {
                true => solve::objection(self.context(), &[term]),
                false => (self.context().holds(term) != Ok(false)).then_some((0, Ordering::Equal)),
            }
        };
        let is_found = match way {
            Way::Search if field.alphabet().is_some() => false,
            Way::Search => hints.and_then(|it| solve::nearest(old, &range, &it, object)).is_some(),
            Way::Drag if bounded.is_empty() => false,
            Way::Guess | Way::Drag => guesses.into_iter().any(|item| object(item).is_none()),
        };
        if !is_found {
            self.case.set_item(spot, old);
            bounded.into_iter().for_each(|(slot, old)| self.case.set_number(slot, old));
        }
        is_found
    }

    /// Whether an item keeps each "for all" that is about one item of its list at a time.
    pub(super) fn keeps_item_rules(&mut self, spot: Spot, item: i64) -> bool {
        let (description, old) = (self.repair.description, self.case.item(spot));
        self.case.set_item(spot, item.into());
        let keeps = description
            .rules
            .iter()
            .filter(|it| it.last_field == spot.slot.field && !it.looks_ahead)
            .all(|rule| {
                let Node::OfTerms(Fold::All, series) = rule.expr.bare() else { return true };
                let (term, mut context) = (&series[0].terms[0], self.context().beside(spot.slot));
                let is_other_item = |it: &Expr| match &it.node {
                    Node::Item(access, place) => {
                        !access.path.is_here() || !matches!(place[1].node, Node::Variable(0))
                    }
                    Node::Variable(variable) => *variable > 0,
                    _ => it
                        .accesses()
                        .iter()
                        .any(|it| it.field == spot.slot.field && !it.path.is_here()),
                };
                context.binding.variables[0] = spot.cell as i64 + 1;
                !description.is_within(context.binding.round.block, rule.block)
                    || term.descendants().any(is_other_item)
                    || context.holds(term) != Ok(false)
            });
        self.case.set_item(spot, old);
        keeps
    }
}
