//! The kinds of museum that we generate.

use rand::prelude::*;

use super::{LEGEND, timing};
use crate::Case;
use crate::generate::{Dice, Scope, Sketch};
use crate::puzzle::Family;

pub(super) const ALL: &[Family] = &[
    Family { name: "uniform", weight: 4, build: uniform },
    Family {
        name: "tiny",
        weight: 6,
        build: |dice, scope| furnished(dice, scope.within(4), |it| it.rubble(30)),
    },
    Family {
        name: "open",
        weight: 22,
        build: |dice, scope| furnished(dice, scope, |it| it.rubble(12)),
    },
    Family {
        name: "rubble",
        weight: 12,
        build: |dice, scope| furnished(dice, scope, |it| it.rubble(40)),
    },
    Family {
        name: "bottleneck",
        weight: 12,
        build: |dice, scope| furnished(dice, scope, |it| it.partitions()),
    },
    Family {
        name: "corridor",
        weight: 6,
        build: |dice, scope| {
            furnished(dice, scope, |it| {
                it.corridor();
                it.breach(3)
            })
        },
    },
    Family {
        name: "maze",
        weight: 10,
        build: |dice, scope| {
            furnished(dice, scope, |it| {
                it.maze();
                it.breach(8)
            })
        },
    },
    Family { name: "longest", weight: 8, build: longest },
    Family { name: "decisive", weight: 8, build: decisive },
    Family { name: "doors", weight: 11, build: doors },
    Family { name: "hall", weight: 1, build: hall },
];

fn uniform(dice: &mut Dice, scope: Scope) -> Case {
    let grid = Sketch::uniform(LEGEND, dice, scope).grid;
    Case { limit: dice.random_range(1..=2 * grid.len() as u64), grid }
}

fn timed(sketch: Sketch) -> Case {
    Case { limit: timing::draw_limit(sketch.dice, &sketch.grid), grid: sketch.grid }
}

/// Doors and jewels on the walls that `build` makes.
fn furnished(dice: &mut Dice, scope: Scope, build: fn(&mut Sketch)) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    build(&mut sketch);
    let spot = sketch.spot();
    let (entrance, exit) = match sketch.dice.random_range(0..100) {
        ..15 => sketch.ends(),
        15..20 => (spot, sketch.beside(spot)),
        _ => (spot, sketch.spot()),
    };
    sketch.mark(b'S', entrance);
    sketch.mark(b'E', exit);
    sketch.place_targets(entrance);
    timed(sketch)
}

/// Routes of up to 80 steps, mostly there and back. A breach can hide one behind a first seal.
fn longest(dice: &mut Dice, scope: Scope) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    let (near, far) = sketch.longest_corridor();
    let mut cells = [near, sketch.beside(near), far];
    match sketch.dice.random_range(0..10) {
        ..6 => cells[..2].shuffle(sketch.dice),
        6..8 => cells.shuffle(sketch.dice),
        _ => cells[1] = sketch.spot(),
    }
    sketch.mark(b'S', cells[0]);
    sketch.mark(b'E', cells[1]);
    sketch.put(b'J', cells[2]);
    if sketch.chance(40) {
        sketch.breach(2);
        sketch.scatter(b'J', 1);
    }
    timed(sketch)
}

/// One cell, anywhere, is the only jewel or the only way through a wall.
fn decisive(dice: &mut Dice, scope: Scope) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    let key = sketch.any_cell();
    let is_gap = sketch.chance(50);
    if is_gap {
        sketch.wall_through(key);
    }
    for door in *b"SE" {
        let cell = sketch.spot();
        sketch.mark(door, cell);
    }
    if is_gap {
        sketch.place_targets(key);
    } else {
        sketch.put(b'J', key);
    }
    timed(sketch)
}

/// Touching doors with room all round, which is what answers of 5 and 6 need. At most 25 cells are
/// open, since the oracle must try every five of them.
fn doors(dice: &mut Dice, scope: Scope) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    let entrance = touching_doors(&mut sketch);
    let mut cells = sketch.by_distance(entrance);
    let open = sketch.dice.random_range(12..=25);
    cells.truncate(cells.len().saturating_sub(open));
    cells.into_iter().for_each(|cell| sketch.put(b'#', cell));
    sketch.rubble(10);
    let percent = sketch.dice.random_range(30..=100);
    sketch.scatter(b'J', percent);
    timed(sketch)
}

/// Touching doors far from many jewels: the deepest searches, and the oracle's dearest cases.
fn hall(dice: &mut Dice, scope: Scope) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    sketch.rubble(15);
    let entrance = touching_doors(&mut sketch);
    let jewels = sketch.dice.random_range(5..=14);
    sketch.by_distance(entrance).into_iter().take(jewels).for_each(|cell| sketch.put(b'J', cell));
    timed(sketch)
}

/// Keeps the entrance off the edge if the grid has room, and returns it.
fn touching_doors(sketch: &mut Sketch) -> usize {
    let (rows, columns) = sketch.grid.shape();
    let mut inner = |side: usize| if side > 2 { sketch.dice.random_range(1..side - 1) } else { 0 };
    let place = (inner(rows), inner(columns));
    let entrance = sketch.mark(b'S', sketch.grid.cell(place));
    let exit = sketch.beside(entrance);
    sketch.mark(b'E', exit);
    entrance
}
