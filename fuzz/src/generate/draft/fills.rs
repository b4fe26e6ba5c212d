//! Ways to fill a table, whether with symbols or numbers.

use rand::distr::Uniform;
use rand::prelude::*;

use super::canvas::Canvas;
use super::{composed, numbers, numeric};
use crate::generate::boards::{Legend, Sketch, Terrain};
use crate::generate::strategy::Attempt;
use crate::generate::{Dice, periodic};
use crate::puzzle::{Description, Field, Grid, Table, regions};

pub(super) struct Fill {
    pub name: &'static str,
    /// Its share for symbols, and for numbers.
    weights: [u32; 2],
    /// Whether one changed cell would stand out in it.
    pub is_regular: bool,
    pub paint: fn(&mut Canvas) -> Table,
}

const fn fill(
    name: &'static str,
    weights: [u32; 2],
    is_regular: bool,
    paint: fn(&mut Canvas) -> Table,
) -> Fill {
    Fill { name, weights, is_regular, paint }
}

pub(super) const UNIFORM: &Fill = &ALL[0];

/// The fill that matters even without a table, since lone numbers keep to its window too.
const NARROW: &Fill = &ALL[1];

/// All but the terrains, which make sense only in two dimensions.
const FOR_LISTS: &[Fill] = ALL.split_at(7).0;

pub(super) const ALL: &[Fill] = &[
    fill("uniform", [4, 4], false, |canvas| {
        let values = Uniform::try_from(canvas.values()).expect("a range is not empty");
        canvas.paint(|dice, _, _| dice.sample(values))
    }),
    fill("narrow", [12, 28], false, |canvas| {
        let favoured = canvas.favoured.clone();
        canvas.paint(|dice, _, _| favoured.draw(dice))
    }),
    fill("composed", [22, 12], true, composed::any),
    fill("skewed", [26, 16], false, skewed),
    fill("numeric", [4, 36], true, numeric::any),
    fill("periodic", [9, 5], true, |canvas| {
        let pattern = periodic::pattern(canvas.dice, canvas.shape);
        canvas.colour(&pattern)
    }),
    fill("boxes", [9, 3], true, boxes),
    fill("open", [6, 1], false, |canvas| terrain(canvas, Terrain::Open)),
    fill("rubble", [10, 2], false, |canvas| terrain(canvas, Terrain::Rubble(60))),
    fill("bottleneck", [6, 2], false, |canvas| terrain(canvas, Terrain::Bottleneck)),
    fill("corridor", [6, 4], false, |canvas| terrain(canvas, Terrain::Corridor)),
    fill("maze", [6, 3], false, |canvas| terrain(canvas, Terrain::Maze)),
];

impl Fill {
    fn weight_for(&self, field: Option<&Field>) -> u32 {
        self.weights[usize::from(field.is_none_or(|it| it.alphabet().is_none()))]
    }

    /// Its share of a description's cases, if it makes a difference there.
    pub fn weight_in(&self, description: &Description) -> Option<u32> {
        let table = first_table(description);
        let suits = match table {
            _ if [UNIFORM.name, NARROW.name].contains(&self.name) => true,
            None if description.blocks.len() == 1 => false,
            _ => description.has_grid() || FOR_LISTS.iter().any(|it| it.name == self.name),
        };
        suits.then(|| self.weight_for(table))
    }
}

pub(super) fn first_table(description: &Description) -> Option<&Field> {
    description.fields.iter().find(|field| field.shape.is_some())
}

pub(super) fn choose(attempt: &Attempt, field: Option<&Field>, dice: &mut Dice) -> &'static Fill {
    let takes_any = field.is_some_and(Field::is_grid) || attempt.generator.family.is_some();
    let all = if takes_any { ALL } else { FOR_LISTS };
    attempt.choose(all, |fill| (fill.name, fill.weight_for(field)), dice)
}

/// For a later table, which need not have the strategy's own fill unless the user has asked for that.
pub(super) fn another(attempt: &Attempt, field: &Field, dice: &mut Dice) -> &'static Fill {
    let strategy = if attempt.generator.only_drawn().is_some() { attempt.strategy } else { "" };
    choose(&Attempt { strategy, ..*attempt }, Some(field), dice)
}

/// One value nearly everywhere, or only two or three, and a few marks where indices go wrong.
fn skewed(canvas: &mut Canvas) -> Table {
    let (palette, others) = (canvas.palette(), canvas.favoured.clone());
    let percent = *[0, 0, 3, 10, 20, 30, 50, 65].choose(canvas.dice).expect("not empty");
    let (kinds, threshold) = (canvas.dice.random_range(1..=3), u32::MAX / 100 * percent);
    let mut table = canvas.paint(|dice, _, _| match kinds {
        _ if threshold == 0 || dice.next_u32() >= threshold => palette[0],
        1 => palette[1],
        2 => palette[dice.random_range(1..3)],
        _ => others.draw(dice),
    });
    let (rows, columns) = canvas.shape;
    for _ in 0..canvas.dice.random_range(0..=if percent == 0 { 4 } else { 2 }) {
        let mut place = |length: usize| match canvas.dice.random_range(0..4) {
            0 => 0,
            1 => length - 1,
            _ => canvas.dice.random_range(0..length),
        };
        let (row, column) = (place(rows), place(columns));
        let mark = match canvas.dice.random_range(0..4) {
            0 => numbers::edge(&canvas.range, canvas.dice) as i64,
            1 => palette[2],
            _ => palette[1],
        };
        table.set(row * columns + column, canvas.item(mark));
        match canvas.dice.random_range(0..6) {
            0 => table.set((rows - 1 - row) * columns + column, canvas.item(mark)),
            1 => table.set(row * columns + columns - 1 - column, canvas.item(mark)),
            _ => {}
        }
    }
    table
}

/// A few rectangles, filled or hollow.
fn boxes(canvas: &mut Canvas) -> Table {
    let mut classes = Grid::from_fn(canvas.shape, |_, _| 0);
    let count = canvas.dice.random_range(0..4).max(1);
    for class in [1, 2, 0].into_iter().take(count) {
        let mut span = |length| {
            let (a, b) = (canvas.dice.random_range(0..length), canvas.dice.random_range(0..length));
            a.min(b)..=a.max(b)
        };
        let (rows, columns) = (span(canvas.shape.0), span(canvas.shape.1));
        let is_hollow = canvas.dice.random_ratio(1, 4);
        for (row, column) in
            rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)))
        {
            let is_rim = [rows.start(), rows.end()].contains(&&row)
                || [columns.start(), columns.end()].contains(&&column);
            if is_rim || !is_hollow {
                classes[row * canvas.shape.1 + column] = class;
            }
        }
    }
    canvas.colour(&classes)
}

/// The most cells in which it is worth a search to find the two ends of a terrain.
const SEARCHED: usize = 100_000;

fn terrain(canvas: &mut Canvas, terrain: Terrain) -> Table {
    let moves = regions::moves(canvas.dice.random_ratio(1, 6));
    let legend = Legend { floor: 0, wall: 1, target: 2, markers: &[], moves, statement_side: 0 };
    let turn = canvas.dice.random_range(0..8);
    let (rows, columns) = canvas.shape;
    let mut sketch = Sketch::new(
        legend,
        canvas.dice,
        if turn & 4 == 0 { (rows, columns) } else { (columns, rows) },
    );
    sketch.lay(terrain);
    sketch.grid = sketch.grid.turned(turn);
    if sketch.chance(60) {
        canvas.spots = match sketch.grid.len() {
            ..=SEARCHED => <[usize; 2]>::from(sketch.ends()).into(),
            _ => [
                sketch.grid.iter().position(|&it| it == 0),
                sketch.grid.iter().rposition(|&it| it == 0),
            ]
            .into_iter()
            .flatten()
            .collect(),
        };
    }
    if canvas.symbols.len() != 2 && sketch.chance(60) {
        let percent = sketch.dice.random_range(1..=25);
        sketch.scatter(legend.target, percent);
    }
    let classes = sketch.grid;
    canvas.colour(&classes)
}
