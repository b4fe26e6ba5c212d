//! A rectangle of ASCII symbols. Cells are numbered in reading order.

use std::fmt;
use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

/// It dereferences to its symbols, and displays as one line a row.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Grid {
    columns: usize,
    symbols: Vec<u8>,
}

impl Grid {
    /// Cuts `symbols` into rows of `columns`.
    pub fn new(symbols: Vec<u8>, columns: usize) -> Self {
        assert!(!symbols.is_empty() && symbols.len().is_multiple_of(columns), "not a rectangle");
        Self { columns, symbols }
    }

    /// Asks `symbol` for each `(row, column)` in reading order.
    pub fn from_fn(
        (rows, columns): (usize, usize),
        mut symbol: impl FnMut(usize, usize) -> u8,
    ) -> Self {
        let mut symbols = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            symbols.extend((0..columns).map(|column| symbol(row, column)));
        }
        Self::new(symbols, columns)
    }

    /// The number of rows, and of columns.
    pub fn shape(&self) -> (usize, usize) {
        (self.symbols.len() / self.columns, self.columns)
    }

    /// The longer of the two sides.
    pub fn side(&self) -> usize {
        self.shape().0.max(self.columns)
    }

    /// The rows, as solvers and oracles take them.
    pub fn rows(&self) -> Vec<&[u8]> {
        self.symbols.chunks(self.columns).collect()
    }

    /// A cell's `(row, column)`.
    pub fn position(&self, cell: usize) -> (usize, usize) {
        (cell / self.columns, cell % self.columns)
    }

    /// The cell at `(row, column)`.
    pub fn cell(&self, (row, column): (usize, usize)) -> usize {
        row * self.columns + column
    }

    /// The cell so many rows down and columns right, if it is on the grid.
    pub fn step(&self, cell: usize, step: (isize, isize)) -> Option<usize> {
        self.steps(cell, &[step]).next()
    }

    /// Where those of the `steps` lead that stay on the grid.
    #[inline]
    pub fn steps(&self, cell: usize, steps: &[(isize, isize)]) -> impl Iterator<Item = usize> {
        let column = cell % self.columns;
        let stays = move |step: &&(isize, isize)| column.wrapping_add_signed(step.1) < self.columns;
        steps.iter().filter(stays).filter_map(move |&step| self.step_without_edges(cell, step))
    }

    /// A step that, going off the side, comes back in on the next row.
    #[inline]
    pub(crate) fn step_without_edges(
        &self,
        cell: usize,
        (down, right): (isize, isize),
    ) -> Option<usize> {
        cell.checked_add_signed(down * self.columns as isize + right)
            .filter(|&next| next < self.len())
    }

    /// The cells that hold `symbol`.
    pub fn find(&self, symbol: u8) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(move |&cell| self[cell] == symbol)
    }

    /// One of the eight symmetries. The bits of `which` flip rows, flip columns and transpose.
    pub fn turned(&self, which: u8) -> Self {
        let (rows, columns) = self.shape();
        let flipped = |row, column| {
            let row = if which & 1 == 0 { row } else { rows - 1 - row };
            let column = if which & 2 == 0 { column } else { columns - 1 - column };
            self[self.cell((row, column))]
        };
        if which & 4 == 0 {
            Self::from_fn((rows, columns), flipped)
        } else {
            Self::from_fn((columns, rows), |column, row| flipped(row, column))
        }
    }
}

impl Deref for Grid {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.symbols
    }
}

impl DerefMut for Grid {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.symbols
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut rows = self.symbols.chunks(self.columns);
        rows.try_for_each(|row| writeln!(f, "{}", String::from_utf8_lossy(row)))
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_string().trim_end().replace('\n', "/"))
    }
}
