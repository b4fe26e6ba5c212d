//! The kinds of museum that we generate.

use rand::prelude::*;

use crate::boards::{Family, Recipe, Sketch, Terrain};

pub(super) const ALL: &[Family] = &[
    Family::new("uniform", 4, Recipe::Uniform),
    Family::new("tiny", 6, Recipe::Furnished(Terrain::Rubble(30), 4)),
    Family::of(Terrain::Open, 20),
    Family::of(Terrain::Rubble(40), 12),
    Family::of(Terrain::Bottleneck, 12),
    Family::of(Terrain::Corridor, 6),
    Family::of(Terrain::Maze, 10),
    Family::new("periodic", 4, Recipe::Periodic),
    Family::new("vast", 1, Recipe::Vast),
    Family::new("longest", 8, Recipe::Own(longest)),
    Family::new("decisive", 8, Recipe::Own(decisive)),
    Family::new("doors", 11, Recipe::Own(doors)),
    Family::new("hall", 1, Recipe::Own(hall)),
];

/// Puts doors and jewels between the walls.
pub(super) fn furnish(sketch: &mut Sketch) {
    let spot = sketch.spot();
    let (entrance, exit) = match sketch.dice.random_range(0..100) {
        ..15 => sketch.ends(),
        15..20 => (spot, sketch.beside(spot)),
        _ => (spot, sketch.spot()),
    };
    sketch.mark(b'S', entrance);
    sketch.mark(b'E', exit);
    sketch.place_targets(entrance);
}

/// Routes of up to 80 steps, mostly there and back. A breach can hide one behind a first seal.
fn longest(sketch: &mut Sketch) {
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
}

/// One cell, anywhere, is the only jewel or the only way through a wall.
fn decisive(sketch: &mut Sketch) {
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
}

/// Touching doors with room all round, which is what answers of 5 and 6 need. At most 25 cells are
/// open, since the oracle must try every five of them.
fn doors(sketch: &mut Sketch) {
    let entrance = touching_doors(sketch);
    let mut cells = sketch.by_distance(entrance);
    let open = sketch.dice.random_range(12..=25);
    cells.truncate(cells.len().saturating_sub(open));
    cells.into_iter().for_each(|cell| sketch.put(b'#', cell));
    sketch.rubble(10);
    let percent = sketch.dice.random_range(30..=100);
    sketch.scatter(b'J', percent);
}

/// Touching doors far from many jewels: the deepest searches, and the oracle's dearest cases.
fn hall(sketch: &mut Sketch) {
    sketch.rubble(15);
    let entrance = touching_doors(sketch);
    let jewels = sketch.dice.random_range(5..=14);
    sketch.by_distance(entrance).into_iter().take(jewels).for_each(|cell| sketch.put(b'J', cell));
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
