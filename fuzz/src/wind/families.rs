//! The kinds of desert that we generate.

use rand::prelude::*;

use crate::boards::{Family, Recipe, Sketch, Terrain};

pub(super) const ALL: &[Family] = &[
    Family::new("uniform", 1, Recipe::Uniform),
    Family::new("tiny", 8, Recipe::Furnished(Terrain::Rubble(50), 4)),
    Family::of(Terrain::Open, 12),
    Family::of(Terrain::Rubble(65), 20),
    Family::of(Terrain::Bottleneck, 10),
    Family::of(Terrain::Corridor, 12),
    Family::of(Terrain::Maze, 14),
    Family::new("periodic", 2, Recipe::Periodic),
    Family::new("vast", 0, Recipe::Vast),
    Family::new("longest", 15, Recipe::Own(longest)),
    Family::new("decisive", 8, Recipe::Own(decisive)),
    Family::new("crowded", 1, Recipe::OwnLarge(crowded)),
];

/// Puts the start and oases between the rocks.
pub(super) fn furnish(sketch: &mut Sketch) {
    let start = if sketch.chance(40) { sketch.ends().0 } else { sketch.spot() };
    sketch.mark(b'@', start);
    sketch.place_targets(start);
}

/// One path at three days a step: the largest answers, and the most sweeps to converge.
fn longest(sketch: &mut Sketch) {
    let mut ends = <[usize; 2]>::from(sketch.longest_corridor());
    ends.shuffle(sketch.dice);
    sketch.mark(b'@', ends[0]);
    sketch.put(b'*', ends[1]);
    if sketch.chance(25) {
        sketch.breach(3);
    }
}

/// One cell, anywhere, is the only oasis or the only way through a ridge. Or the ridge is whole,
/// and a search has to flood all that lies before it.
fn decisive(sketch: &mut Sketch) {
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
}

/// Thousands of oases, to fill any list or queue of them.
fn crowded(sketch: &mut Sketch) {
    let percent = sketch.dice.random_range(40..=120).min(100);
    sketch.scatter(b'*', percent);
    let start = sketch.spot();
    sketch.mark(b'@', start);
}
