//! Draws grids, lists and words.

use std::ops::RangeInclusive;

use gridcheck_description::{Breach, Domain, Field, Fold, Node, Number, Shape, Slot, Table};
use rand::prelude::*;

use super::canvas::{Canvas, Favoured};
use super::numbers::within;
use super::{Draft, Obstacle, fills, numeric, special};
use crate::SizeClass;
use crate::mutate::rearrange;

impl Draft<'_> {
    /// Says whether the rules that end at this table hold.
    pub(super) fn table(&mut self, slot: Slot, shape: &Shape) -> Result<bool, Obstacle> {
        let (field, round) =
            (&self.description.fields[slot.field], self.description.round_at(slot));
        let (shape, widths) = self.shape(slot, shape)?;
        self.work += 1 + shape.0 * shape.1;
        if shape.0 * shape.1 > self.style.scope().max_cells || self.is_spent() {
            return Err(Obstacle::Scope);
        }
        let range = self.context().bounds(slot).map_err(|stop| self.obstacle(stop))?;
        let model = self.model(field.block).map(|it| self.case.table(it.slot(slot.field)));
        let planned = model
            .filter(|it| it.shape() == shape)
            .cloned()
            .or_else(|| self.list_of_ends(slot.field, round, shape.1))
            .or_else(|| {
                (shape.0 == 1 && !self.is_stuck()).then(|| self.spelt(slot, shape.1, &widths))?
            });
        let table = match planned.or_else(|| self.relative(slot, field, shape)) {
            Some(table) => within_domain(table, field, &range)?,
            None => self.painted(slot.field, shape, range)?,
        };
        self.case.set_table(slot, table);
        self.repair.scatter_pieces(&mut self.case, slot, self.dice);
        Ok(self.repair.due(|rule| rule.last_field == slot.field, round, &mut self.case, self.dice))
    }

    /// Its rows and columns, and the other numbers of columns that it might have.
    fn shape(
        &mut self,
        slot: Slot,
        shape: &Shape,
    ) -> Result<((usize, usize), RangeInclusive<usize>), Obstacle> {
        let lengths =
            |size| self.context().beside(slot).lengths(size).map_err(|stop| self.obstacle(stop));
        let (heights, mut widths) = (lengths(&shape.sizes[0])?, lengths(&shape.sizes[1])?);
        let mut rounds =
            self.open.iter().fold(1, |rounds: usize, it| rounds.saturating_mul(it.count));
        for (term, share) in self.shares(slot.field) {
            if matches!(term.node, Node::OfItems(Fold::Len, _)) && !shape.is_grid {
                let shared = within(*widths.start() as Number..=*widths.end() as Number, &share);
                (widths, rounds) = (*shared.start() as usize..=*shared.end() as usize, 1);
            }
        }
        let rows = self.extent(heights, shape.is_grid, rounds);
        let model = self.model(self.description.fields[slot.field].block);
        let copied = model
            .map(|it| self.case.table(it.slot(slot.field)).shape().1)
            .filter(|it| widths.contains(it) && !shape.is_grid);
        let rows_in_all = rows.saturating_mul(rounds);
        let columns =
            copied.unwrap_or_else(|| self.extent(widths.clone(), shape.is_grid, rows_in_all));
        Ok(((rows, columns), widths))
    }

    pub(super) fn painted(
        &mut self,
        place: usize,
        shape: (usize, usize),
        mut range: RangeInclusive<Number>,
    ) -> Result<Table, Obstacle> {
        let (field, mut symbols) = (&self.description.fields[place], Vec::new());
        if let Some(alphabet) = field.alphabet() {
            symbols.extend(alphabet.symbols.iter().filter(|it| !alphabet.pieces.contains(it)));
            if symbols.is_empty() {
                symbols.clone_from(&alphabet.symbols);
            }
            range = 0..=symbols.len() as Number - 1;
        }
        if shape.0 * shape.1 == 0 {
            return Ok(Table::from_fn(!symbols.is_empty(), shape, |_, _| 0));
        }
        if range.is_empty() {
            return Err(Breach::unmet(field.span).into());
        }
        let range = self.capped(place, &range);
        let (is_first, is_stuck) = (self.case.tables().next().is_none(), self.is_stuck());
        let fill = match () {
            () if is_stuck => fills::UNIFORM,
            () if is_first || self.style.is_uniform || self.chance(50) => self.style.fill,
            () => fills::another(self.style.attempt, field, self.dice),
        };
        let favoured = self.favoured(place, &range, symbols.len());
        let is_plain = self.style.is_extreme && !is_stuck && self.chance(70);
        let modulus = (self.style.has_special || self.style.has_literals)
            && symbols.is_empty()
            && self.chance(30);
        let modulus = modulus.then(|| self.modulus());
        let mut canvas = Canvas { shape, symbols, range, favoured, dice: self.dice };
        if self.style.size == SizeClass::Utmost && !is_stuck {
            let value = if canvas.symbols.is_empty() { *canvas.range.end() as i64 } else { 0 };
            return Ok(canvas.paint(|_, _, _| value));
        }
        let mut table =
            if is_plain { numeric::plain(&mut canvas) } else { (fill.paint)(&mut canvas) };
        // A regular table with one flaw is the near miss that tells a sloppy test from a strict one.
        if fill.is_regular && canvas.dice.random_ratio(1, 4) {
            canvas.flaw(&mut table);
        }
        if let Some(modulus) = modulus {
            special::land(&mut table, &canvas.range, modulus, canvas.dice);
        }

        Ok(table)
    }

    /// Of so many symbols, or of numbers if there are none.
    fn favoured(
        &mut self,
        place: usize,
        range: &RangeInclusive<Number>,
        symbols: usize,
    ) -> Favoured {
        let is_whole =
            self.is_stuck() || (1..=9).contains(&symbols) || symbols > 0 && self.chance(35);
        let window =
            if is_whole { range.clone() } else { self.style.magnitude.window(range, self.dice) };
        let tries = if is_whole || symbols > 0 { 0 } else { self.dice.random_range(0..=12) };
        let mut notable =
            Vec::from_iter((0..tries).filter_map(|_| Some(self.notable(place, range)? as i64)));
        // One or two would make most items equal.
        if notable.len() < 3 && self.chance(70) {
            notable.clear();
        }
        Favoured { window: *window.start() as i64..=*window.end() as i64, notable }
    }

    /// A copy or part of an earlier table, rearranged a little.
    fn relative(&mut self, slot: Slot, field: &Field, shape: (usize, usize)) -> Option<Table> {
        if !self.style.relates || shape.0 * shape.1 == 0 || slot.round > 64 || self.is_stuck() {
            return None;
        }
        let is_kin = |(other, table): &(Slot, &Table)| {
            *other != slot && table.cells() > 0 && table.has_symbols() == field.alphabet().is_some()
        };
        let (_, source) = self.case.tables().filter(is_kin).take(8).choose(self.dice)?;
        let mut lines = |have: usize, want: usize| match have.checked_sub(want) {
            Some(spare) if self.dice.random() => {
                Vec::from_iter((self.dice.random_range(0..=spare)..).take(want))
            }
            Some(_) => {
                let mut kept = rand::seq::index::sample(self.dice, have, want).into_vec();
                kept.sort_unstable();
                kept
            }
            None => (0..have).cycle().take(want).collect(),
        };
        let (rows, columns) = (lines(source.shape().0, shape.0), lines(source.shape().1, shape.1));
        let mut table = source.rearranged(shape, |row, column| (rows[row], columns[column]));
        for _ in 0..self.dice.random_range(0..4) {
            rearrange(&mut table, self.dice);
        }
        Some(table)
    }
}

/// Moves the items of a table that was made for another place into this one's bounds.
fn within_domain(
    mut table: Table,
    field: &Field,
    range: &RangeInclusive<Number>,
) -> Result<Table, Breach> {
    match &field.domain {
        Domain::Symbols(it) => {
            table.map(
                |item| if it.symbols.contains(&(item as u8)) { item } else { it.symbols[0].into() },
            )
        }
        Domain::Numbers(_) if range.is_empty() => return Err(Breach::unmet(field.span)),
        Domain::Numbers(_) => {
            table.map(|item| Number::from(item).clamp(*range.start(), *range.end()) as i64)
        }
    }
    Ok(table)
}
