//! Numbers every small grid of a puzzle, fewest cells first.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::puzzle::Legend;
use crate::{Case, Grid, Puzzle};

/// Past this the count would soon overflow, and the run would take centuries.
pub const MAX_CELLS: usize = 24;

/// Every grid within a range of sizes, in every orientation and with each of its limits.
#[derive(Clone, Serialize, Deserialize)]
pub struct Enumeration {
    shapes: Vec<Shape>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Shape {
    cells: usize,
    columns: usize,
    limits: Vec<u64>,
    cases: u64,
}

impl Enumeration {
    /// The grids with so many `cells`, each with the puzzle's limits and the `extra` one.
    pub fn new(puzzle: &dyn Puzzle, cells: RangeInclusive<usize>, extra: Option<u64>) -> Self {
        assert!(*cells.end() <= MAX_CELLS);
        let Legend { markers, max_side, .. } = puzzle.legend();
        let mut shapes = Vec::new();
        for cells in cells.filter(|&cells| cells >= markers.len()) {
            let mut limits = puzzle.limits(cells);
            limits.extend(extra.filter(|extra| !limits.contains(extra)));
            let free = cells - markers.len();
            let grids = (free as u64 + 1..=cells as u64).product::<u64>() * 3u64.pow(free as u32);
            for columns in (1..=cells).rev().filter(|&columns| cells.is_multiple_of(columns)) {
                if columns.max(cells / columns) <= max_side {
                    let cases = grids * limits.len() as u64;
                    shapes.push(Shape { cells, columns, limits: limits.clone(), cases });
                }
            }
        }
        Self { shapes }
    }

    /// Leaves out the shapes that the statement does not allow.
    pub fn keep_legal_shapes(&mut self, legend: Legend) {
        self.shapes
            .retain(|shape| legend.is_legal_shape((shape.cells / shape.columns, shape.columns)));
    }

    /// The number of cases.
    pub fn count(&self) -> u64 {
        self.shapes.iter().map(|shape| shape.cases).sum()
    }

    /// Reads `index` as digits: the limit, then each plain cell, then each marker's place.
    pub fn case(&self, legend: Legend, index: u64) -> Case {
        let mut rest = index;
        let mut shapes = self.shapes.iter();
        let shape = loop {
            match shapes.next().expect("the index is below the count") {
                shape if rest < shape.cases => break shape,
                shape => rest -= shape.cases,
            }
        };
        let mut digit = |base: usize| {
            let digit = rest % base as u64;
            rest /= base as u64;
            digit as usize
        };
        let limit = shape.limits[digit(shape.limits.len())];
        let mut symbols = Vec::with_capacity(shape.cells);
        symbols.extend((legend.markers.len()..shape.cells).map(|_| legend.fillers()[digit(3)]));
        for &marker in legend.markers {
            symbols.insert(digit(symbols.len() + 1), marker);
        }
        Case { grid: Grid::new(symbols, shape.columns), limit }
    }
}
