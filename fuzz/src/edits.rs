//! Ways to make a grid simpler while it stays valid. Puzzles build their candidates from these.
//!
//! A wall is the simplest cell, so a shrunk grid leaves open only what the failure needs.

use std::ops::Range;

use crate::puzzle::Legend;
use crate::{Case, Grid};

/// Orders cases from simple to complex. No chain of ever simpler cases is endless.
pub fn complexity(legend: Legend, case: &Case) -> impl Ord + use<> {
    let weight =
        |&symbol: &u8| usize::from(symbol != legend.wall) + usize::from(symbol == legend.target);
    let weight: usize = case.grid.iter().map(weight).sum();
    // Among equals, wide grids and early markers read best.
    let markers = Vec::from_iter(legend.markers.iter().flat_map(|&marker| case.grid.find(marker)));
    (case.grid.len(), weight, case.limit, case.grid.shape().0, markers, case.grid.clone())
}

/// Every edit of `grid`, boldest first. Not all are simpler than it.
pub fn all(legend: Legend, grid: &Grid) -> impl Iterator<Item = Grid> {
    let (rows, columns) = grid.shape();
    let without_rows = spans(rows).filter_map(move |gone| cut(legend, grid, gone, 0..0));
    let without_columns = spans(columns).filter_map(move |gone| cut(legend, grid, 0..0, gone));
    // A diagonal path survives only if a row and a column go together.
    let without_crosses = (0..grid.len())
        .filter(move |&cell| grid[cell] != legend.wall)
        .take(200)
        .filter_map(move |cell| {
            let (row, column) = grid.position(cell);
            cut(legend, grid, row..row + 1, column..column + 1)
        });
    let repainted = blocks(grid).flat_map(move |block| {
        [legend.wall, legend.floor]
            .into_iter()
            .filter_map(move |paint| repaint(legend, grid, &block, paint))
    });
    let turned = (1..8).map(|which| grid.turned(which));
    std::iter::once_with(move || without_islands(legend, grid))
        .chain(without_rows)
        .chain(without_columns)
        .chain(repainted)
        .chain(moved(legend, grid))
        .chain(without_crosses)
        .chain(swapped(legend, grid))
        .chain(turned)
}

/// Parts of `0..length` to remove: halves, quarters and so on, then every pair and single.
pub fn spans(length: usize) -> impl Iterator<Item = Range<usize>> {
    halvings(length / 2).flat_map(move |size| {
        let stride = if size <= 2 { 1 } else { size };
        (0..=length - size).step_by(stride).map(move |start| start..start + size)
    })
}

/// Rounds up, so that it passes through 2 on the way to 1.
fn halvings(from: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((from > 0).then_some(from), |&size| (size > 1).then(|| size.div_ceil(2)))
}

/// The cells of ever smaller squares, from the whole grid down to single cells.
fn blocks(grid: &Grid) -> impl Iterator<Item = Vec<usize>> {
    let (rows, columns) = grid.shape();
    halvings(grid.side()).flat_map(move |size| {
        let square = move |top: usize, left: usize| {
            let row = move |row| grid.cell((row, left))..grid.cell((row, columns.min(left + size)));
            (top..rows.min(top + size)).flat_map(row).collect()
        };
        (0..rows)
            .step_by(size)
            .flat_map(move |top| (0..columns).step_by(size).map(move |left| square(top, left)))
    })
}

/// Turns the block's targets, and for a wall its floor too, into `paint`.
fn repaint(legend: Legend, grid: &Grid, block: &[usize], paint: u8) -> Option<Grid> {
    let changes = |&&cell: &&usize| {
        grid[cell] != paint && [legend.target, legend.floor].contains(&grid[cell])
    };
    let mut changed = block.iter().filter(changes).peekable();
    changed.peek()?;
    let mut grid = grid.clone();
    changed.for_each(|&cell| grid[cell] = paint);
    Some(grid)
}

fn without_islands(legend: Legend, grid: &Grid) -> Grid {
    let start = grid.find(legend.markers[0]).next().expect("a valid grid has its markers");
    let distances = legend.distances(grid, start);
    let islands = Vec::from_iter((0..grid.len()).filter(|&cell| distances[cell].is_none()));
    repaint(legend, grid, &islands, legend.wall).unwrap_or_else(|| grid.clone())
}

/// Each marker and target one step on, leaving a wall or floor behind.
fn moved(legend: Legend, grid: &Grid) -> impl Iterator<Item = Grid> {
    let pieces =
        (0..grid.len()).filter(move |&cell| ![legend.wall, legend.floor].contains(&grid[cell]));
    pieces.flat_map(move |from| {
        let steps = grid.steps(from, legend.moves);
        steps.filter(move |&to| !legend.markers.contains(&grid[to])).flat_map(move |to| {
            [legend.wall, legend.floor].map(|behind| {
                let mut grid = grid.clone();
                (grid[to], grid[from]) = (grid[from], behind);
                grid
            })
        })
    })
}

/// Each marker traded with each other cell. That only tidies, so it waits until the grid is small.
fn swapped(legend: Legend, grid: &Grid) -> impl Iterator<Item = Grid> {
    let markers = legend.markers.iter().filter(|_| grid.len() <= 16);
    markers.flat_map(|&marker| grid.find(marker)).flat_map(move |marker| {
        (0..grid.len()).map(move |other| {
            let mut grid = grid.clone();
            grid.swap(marker, other);
            grid
        })
    })
}

/// Removes rows and columns. A marker that goes with them, or the last target, moves to the nearest
/// cell that is left.
fn cut(legend: Legend, grid: &Grid, rows: Range<usize>, columns: Range<usize>) -> Option<Grid> {
    let shape = (grid.shape().0 - rows.len(), grid.shape().1 - columns.len());
    if shape.0 * shape.1 < legend.markers.len() {
        return None;
    }
    let before =
        |at: usize, gone: &Range<usize>| if at < gone.start { at } else { at + gone.len() };
    let mut rest = Grid::from_fn(shape, |row, column| {
        grid[grid.cell((before(row, &rows), before(column, &columns)))]
    });
    for &symbol in legend.markers.iter().chain([&legend.target]) {
        let Some(lost) = grid.find(symbol).next().filter(|_| !rest.contains(&symbol)) else {
            continue;
        };
        let home = grid.position(lost);
        let awayness = |&cell: &usize| {
            let (row, column) = rest.position(cell);
            let distance =
                before(row, &rows).abs_diff(home.0) + before(column, &columns).abs_diff(home.1);
            (rest[cell] == legend.wall, distance)
        };
        let free = (0..rest.len()).filter(|&cell| !legend.markers.contains(&rest[cell]));
        if let Some(cell) = free.min_by_key(awayness) {
            rest[cell] = symbol;
        }
    }
    Some(rest)
}
