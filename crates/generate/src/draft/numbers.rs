//! Draws the numbers that are fields of their own.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use gridcheck_description::{Breach, Expr, Notation, Number, Role, Rule, Slot};
use rand::prelude::*;
use smallvec::SmallVec;

use super::{Draft, Obstacle};
use crate::levels::has_capped_values;
use crate::{Dice, EXTREME, SizeClass, solve};

/// A number that its rules move further than this has met a bound, and not just a parity or a prime.
const NEAR: Number = 20;

/// Which part of their range the numbers of a case come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Magnitude {
    /// The so many that are nearest to zero.
    Least(Number),
    /// The so many greatest.
    Greatest(Number),
    /// Every number of digits is as likely as the next.
    Scaled,
    Any,
}

impl Magnitude {
    /// Values grow with sizes, so that the cases of one size cost about the same.
    pub fn draw(size: SizeClass, dice: &mut Dice) -> Self {
        match dice.random_range(match size {
            SizeClass::Tiny => 0..70,
            SizeClass::Small => 0..100,
            _ => 15..115,
        }) {
            ..25 => Self::Least(dice.random_range(2..=4)),
            25..50 => Self::Least(dice.random_range(5..=20)),
            50..60 => Self::Least(100),
            60..70 => Self::Least(1000),
            70..85 => Self::Scaled,
            85..93 => Self::Greatest(dice.random_range(2..=20)),
            _ => Self::Any,
        }
    }

    /// Its part of a range that is not empty.
    pub fn window(self, range: &RangeInclusive<Number>, dice: &mut Dice) -> RangeInclusive<Number> {
        let (least, greatest) = (*range.start(), *range.end());
        let width = match self {
            Self::Least(width) => width,
            Self::Greatest(width) => return least.max(greatest - width + 1)..=greatest,
            Self::Scaled => 2 << dice.random_range(0..=(greatest - least).max(1).ilog2()),
            Self::Any => return range.clone(),
        };
        let start = (-width / 2).min(greatest - width + 1).max(least);
        start..=greatest.min(start + width - 1)
    }
}

/// A bound, a value beside one, or one where a narrow integer ends.
pub(super) fn edge(range: &RangeInclusive<Number>, dice: &mut Dice) -> Number {
    let (least, greatest) = (*range.start(), *range.end());
    let edge = match dice.random_range(0..10) {
        ..3 => least,
        3..7 => greatest,
        7 => least + 1,
        8 => greatest - 1,
        _ => {
            (1 << [7, 8, 15, 16, 30, 31, 32, 53].choose(dice).expect("not empty"))
                - dice.random_range(0..2)
        }
    };
    edge.clamp(least, greatest)
}

impl Draft<'_> {
    /// Says whether the rules that end at this number hold.
    pub(super) fn number(&mut self, slot: Slot) -> Result<bool, Obstacle> {
        let (description, field) = (self.description, &self.description.fields[slot.field]);
        let mut range = self.context().bounds(slot).map_err(|stop| self.obstacle(stop))?;
        if range.is_empty() {
            return Err(Breach::unmet(field.span).into());
        }
        if field.is_size() {
            range = self.in_scope(range, field.role == Role::Side);
        }
        let shares = SmallVec::<[_; 1]>::from_iter(self.shares(slot.field));
        for (_, share) in shares.iter().filter(|it| it.0.field().is_some()) {
            range = within(range, share);
        }
        let wish = self.wish_for(slot, &range).clamp(*range.start(), *range.end());
        let is_due = |rule: &&Rule| {
            (rule.last_field, rule.block) == (slot.field, field.block) && !rule.looks_ahead
        };
        let due = description.rules.iter().chain(&description.implied).filter(is_due);
        let mut rules = SmallVec::<[&Expr; 4]>::from_iter(due.map(|rule| &rule.expr));
        let own_rules = rules.len();
        if field.is_size() {
            rules.extend(self.rules_ahead(slot, *range.start()));
        }
        let hints = solve::Hints::of(self.context().beside(slot), &rules);
        let leaves_bound = self.repair.leaves_bounds && !field.is_size();
        let fraction = leaves_bound.then(|| self.dice.random::<f64>());
        let mut object = |number| {
            self.work += 4;
            self.case.set_number(slot, field.notation.fit(number, &range));
            if rules.len() > own_rules {
                self.least_ahead(slot);
            }
            if field.is_size() && !self.leaves_room(slot) {
                return Some((usize::MAX, Ordering::Greater));
            }
            let context = self.context().beside(slot);
            solve::objection(context, &rules).or_else(|| {
                let (term, share) = shares.iter().find_map(|(term, share)| {
                    Some((context.value(term).ok().filter(|it| !share.contains(it))?, share))
                })?;
                Some((rules.len(), term.cmp(share.start())))
            })
        };
        let mut found = solve::nearest(wish, &range, &hints, &mut object);
        // Every wish that goes too far would end on the rule's bound.
        if let Some((bound, fraction)) = found.zip(fraction).filter(|it| (it.0 - wish).abs() > NEAR)
        {
            let end = if bound < wish { *range.start() } else { *range.end() };
            let wish = bound + ((end - bound) as f64 * fraction * fraction) as Number;
            found =
                solve::nearest(wish.clamp(*range.start(), *range.end()), &range, &hints, object)
                    .or(found);
        }
        self.case.set_number(slot, field.notation.fit(found.unwrap_or(wish), &range));
        if field.role == Role::Side {
            self.last_side = usize::try_from(found.unwrap_or(wish)).ok();
        }
        if found.is_some() {
            return Ok(true);
        }
        // No later repair changes a size.
        let context = self.context().beside(slot);
        let mut of_sizes = rules[..own_rules]
            .iter()
            .filter(|rule| rule.fields().all(|it| description.fields[it].is_size()));
        match of_sizes.find(|rule| context.holds(rule) == Ok(false)) {
            Some(rule) => Err(Breach::unmet(rule.span).into()),
            None if field.is_size() && !self.leaves_room(slot) => Err(Obstacle::Scope),
            None => Ok(false),
        }
    }

    fn wish_for(&mut self, slot: Slot, range: &RangeInclusive<Number>) -> Number {
        let field = &self.description.fields[slot.field];
        let copied = self.model(field.block).map(|it| self.case.number(it.slot(slot.field)));
        if let Some(planned) = self.wish(slot.field).or(copied) {
            return planned;
        }
        match field.role {
            Role::Side | Role::Length => {
                self.size(Some(slot.field), range, field.role == Role::Side)
            }
            _ if self.is_stuck() || matches!(field.notation, Notation::Words(_)) => {
                let range = self.capped(slot.field, range);
                self.dice.random_range(range)
            }
            Role::Free if self.style.size == SizeClass::Utmost => {
                *self.capped(slot.field, range).end()
            }
            Role::Coordinate { dimension, .. } => self.coordinate(slot, dimension, range),
            Role::Free => self.free_number(slot, range),
        }
    }

    fn free_number(&mut self, slot: Slot, range: &RangeInclusive<Number>) -> Number {
        let cells = self.last_side.unwrap_or(self.style.side).clamp(2, 1 << 31).pow(2) as Number;
        let range = &self.capped(slot.field, range);
        if let Some(notable) = self.notable(slot.field, range) {
            return notable;
        }
        let magnitude = match self.dice.random_range(0..100) {
            _ if self.style.is_extreme => return edge(range, self.dice),
            _ if self.style.is_uniform => Magnitude::Any,
            ..6 if self.style.generator().uses(EXTREME) => return edge(range, self.dice),
            // Budgets and lengths matter when they are about as large as the sizes.
            6..20 => Magnitude::Least(cells),
            20..30 => Magnitude::Least(cells.isqrt() + 1),
            _ => self.style.magnitude,
        };
        let window = magnitude.window(range, self.dice);
        self.dice.random_range(window)
    }

    /// The part of a field's range that the cap on values leaves. It doubles each time that a round is
    /// drawn again, since so few values may be what keeps the rules from holding.
    pub(super) fn capped(
        &mut self,
        field: usize,
        range: &RangeInclusive<Number>,
    ) -> RangeInclusive<Number> {
        let redraws = self.open.iter().map(|open| open.draw).max().unwrap_or(0);
        let width =
            self.style.caps.of_field(Some(field)).values.saturating_mul(1 << redraws.min(64));
        if width > range.end() - range.start()
            || !has_capped_values(&self.description.fields[field])
        {
            return range.clone();
        }
        Magnitude::Least(width).window(range, self.dice)
    }

    fn earlier_round(&mut self, slot: Slot, range: &RangeInclusive<Number>) -> Number {
        let round = self.dice.random_range(slot.round.saturating_sub(2)..slot.round);
        self.case.number(Slot { round, ..slot }).clamp(*range.start(), *range.end())
    }

    /// On an edge, on a marker or as in an earlier round, far more often than by chance.
    fn coordinate(
        &mut self,
        slot: Slot,
        dimension: usize,
        range: &RangeInclusive<Number>,
    ) -> Number {
        let aim = self.aim.take().filter(|_| dimension == 1);
        let index = match self.dice.random_range(0..100) {
            _ if self.open.last().is_some_and(|it| it.spans_all) => {
                let before = &self.description.fields[slot.field - 1];
                let is_second = matches!(before.role, Role::Coordinate { .. })
                    && before.block == self.description.fields[slot.field].block;
                return if is_second { *range.end() } else { *range.start() };
            }
            _ if aim.is_some() => aim.map(|(_, column)| column),
            _ if !self.style.relates && !self.style.is_extreme => None,
            ..30 => return if self.dice.random() { *range.start() } else { *range.end() },
            30..40 if slot.round > 0 => return self.earlier_round(slot, range),
            40..65 if dimension == 0 && slot.round < 64 => {
                self.aim = self.landmark();
                self.aim.map(|(row, _)| row)
            }
            _ => None,
        };
        let aimed = index.map(|index| (*range.start()).min(1) + index as Number);
        aimed
            .filter(|it| range.contains(it))
            .unwrap_or_else(|| self.dice.random_range(range.clone()))
    }

    /// Where a piece was put.
    fn landmark(&mut self) -> Option<(usize, usize)> {
        let &(slot, cell) = self.repair.placed.choose(self.dice)?;
        let columns = self.case.table(slot).shape().1;
        (columns > 0).then(|| (cell / columns, cell % columns))
    }
}

/// The part of a range that is in another, or else its end that is nearest to that.
pub(super) fn within(
    range: RangeInclusive<Number>,
    other: &RangeInclusive<Number>,
) -> RangeInclusive<Number> {
    let end = (*other.end()).clamp(*range.start(), *range.end());
    (*other.start()).clamp(*range.start(), end)..=end
}
