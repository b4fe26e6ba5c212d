//! The kinds of desert that we generate.

use rand::prelude::*;

use super::LEGEND;
use crate::Case;
use crate::generate::{Dice, Scope, Sketch};
use crate::puzzle::Family;

pub(super) const ALL: &[Family] = &[
    Family {
        name: "uniform",
        weight: 1,
        build: |dice, scope| Sketch::uniform(LEGEND, dice, scope).grid.into(),
    },
    Family {
        name: "tiny",
        weight: 8,
        build: |dice, scope| furnished(dice, scope.within(4), |it| it.rubble(50)),
    },
    Family {
        name: "open",
        weight: 12,
        build: |dice, scope| furnished(dice, scope, |it| it.rubble(12)),
    },
    Family {
        name: "rubble",
        weight: 20,
        build: |dice, scope| furnished(dice, scope, |it| it.rubble(65)),
    },
    Family {
        name: "bottleneck",
        weight: 10,
        build: |dice, scope| furnished(dice, scope, |it| it.partitions()),
    },
    Family {
        name: "corridor",
        weight: 12,
        build: |dice, scope| {
            furnished(dice, scope, |it| {
                it.corridor();
                it.breach(2)
            })
        },
    },
    Family {
        name: "maze",
        weight: 14,
        build: |dice, scope| {
            furnished(dice, scope, |it| {
                it.maze();
                it.breach(8)
            })
        },
    },
    Family { name: "longest", weight: 15, build: longest },
    Family { name: "decisive", weight: 8, build: decisive },
    Family { name: "crowded", weight: 1, build: crowded },
];

/// The start and oases on the rocks that `build` makes.
fn furnished(dice: &mut Dice, scope: Scope, build: fn(&mut Sketch)) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    build(&mut sketch);
    let start = if sketch.chance(40) { sketch.ends().0 } else { sketch.spot() };
    sketch.mark(b'@', start);
    sketch.place_targets(start);
    sketch.grid.into()
}

/// One path at three days a step: the largest answers, and the most sweeps to converge.
fn longest(dice: &mut Dice, scope: Scope) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    let mut ends = <[usize; 2]>::from(sketch.longest_corridor());
    ends.shuffle(sketch.dice);
    sketch.mark(b'@', ends[0]);
    sketch.put(b'*', ends[1]);
    if sketch.chance(25) {
        sketch.breach(3);
    }
    sketch.grid.into()
}

/// One cell, anywhere, is the only oasis or the only way through a ridge. Or the ridge is whole,
/// and a search has to flood all that lies before it.
fn decisive(dice: &mut Dice, scope: Scope) -> Case {
    let mut sketch = Sketch::new(LEGEND, dice, scope);
    let (key, start, oasis) = (sketch.any_cell(), sketch.spot(), sketch.spot());
    if sketch.chance(40) {
        sketch.put(b'*', key);
    } else {
        sketch.wall_through(key);
        if sketch.chance(25) {
            sketch.put(b'X', key);
        }
        sketch.put(b'*', oasis);
    }
    sketch.mark(b'@', start);
    sketch.grid.into()
}

/// Thousands of oases, to fill any list or queue of them.
fn crowded(dice: &mut Dice, scope: Scope) -> Case {
    let mut sketch = Sketch::large(LEGEND, dice, scope);
    let percent = sketch.dice.random_range(40..=120).min(100);
    sketch.scatter(b'*', percent);
    let start = sketch.spot();
    sketch.mark(b'@', start);
    sketch.grid.into()
}
