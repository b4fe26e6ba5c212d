//! Draws the days from each cell, and the walk in the worst wind.

use std::collections::HashMap;

use anyhow::Result;
use gridcheck_description::{Case, Grid};
use gridcheck_solver::wind as solver;

use super::{LEGEND, ORACLE_CELLS, for_oracle, for_solver, grid};
use crate::builtin::{Witness, Wrong};
use crate::run::{Mark, Picture, Row, Tile};

/// The names of `LEGEND.moves`, and their arrows.
const COMPASS: [(&str, char); 8] = [
    ("NW", '↖'),
    ("N", '↑'),
    ("NE", '↗'),
    ("W", '←'),
    ("E", '→'),
    ("SW", '↙'),
    ("S", '↓'),
    ("SE", '↘'),
];

/// The most steps of a walk that are listed.
const LISTED: usize = 200;

type Days = [Option<u32>];

pub(super) fn witness(case: &Case, whose: Witness) -> Result<Option<Picture>> {
    let days = match whose {
        Witness::Solver => solver::solve(&for_solver(case)).days().collect(),
        Witness::Oracle if grid(case).len() > ORACLE_CELLS => return Ok(None),
        Witness::Oracle => for_oracle(case)?.days()?,
    };
    let grid = grid(case);
    let row = |row| Row {
        spaced: true,
        tiles: (0..grid.shape().1)
            .map(|column| Tile(label(grid, &days, grid.cell((row, column))), Mark::Plain))
            .collect(),
    };
    Ok(Some(Picture {
        caption: "days from each cell".into(),
        rows: (0..grid.shape().0).map(row).collect(),
        ..Picture::default()
    }))
}

pub(super) fn explain(case: &Case, _: Wrong) -> Result<Vec<Picture>> {
    let (grid, desert) = (grid(case), for_oracle(case)?);
    let days = match grid.len() {
        ..=ORACLE_CELLS => desert.days()?,
        _ => solver::solve(&for_solver(case)).days().collect(),
    };
    if desert.check_days(&days).is_err() {
        return Ok(Vec::new());
    }
    let start = grid.find(b'@').next().unwrap_or(0);
    let walk = worst_walk(grid, &days, start);
    let arrows =
        HashMap::<_, _>::from_iter(walk.iter().map(|step| (step.from, COMPASS[step.direction].1)));
    let draw = |caption, spaced, label: &dyn Fn(usize) -> String| {
        Picture::of_grid(caption, grid.shape(), grid.position(start), spaced, |row, column| {
            let cell = grid.cell((row, column));
            Tile(label(cell), if arrows.contains_key(&cell) { Mark::Key } else { Mark::Plain })
        })
    };
    let mut pictures = vec![draw("days from each cell", true, &|cell| label(grid, &days, cell))];
    if !walk.is_empty() {
        let arrow = |cell: usize| {
            arrows
                .get(&cell)
                .filter(|_| cell != start)
                .map_or(grid[cell].into(), |&arrow| arrow)
                .to_string()
        };
        pictures.extend([draw("his walk in the worst wind", false, &arrow), steps(&walk)]);
    }
    Ok(pictures)
}

fn label(grid: &Grid, days: &Days, cell: usize) -> String {
    match (grid[cell], days[cell]) {
        (b'@', Some(days)) => format!("@{days}"),
        (b'-', Some(days)) => days.to_string(),
        (symbol, _) => char::from(symbol).into(),
    }
}

struct WalkStep {
    from: usize,
    /// Where the wind comes from, and where he goes, as places in `COMPASS`.
    wind: usize,
    direction: usize,
}

/// The wind opposes his best move. He pays for that, or takes his second best.
fn worst_walk(grid: &Grid, days: &Days, start: usize) -> Vec<WalkStep> {
    let mut from = start;
    let step = || {
        days[from].filter(|&days| days > 0)?;
        let moves = (0..8).filter_map(|direction| {
            let to = grid.step(from, LEGEND.moves[direction])?;
            Some((days[to]?, direction, to))
        });
        let (_, wind, _) = moves.clone().min()?;
        let (_, direction, to) = moves
            .min_by_key(|&(days, direction, _)| days + if direction == wind { 3 } else { 1 })?;
        Some(WalkStep { from: std::mem::replace(&mut from, to), wind, direction })
    };
    std::iter::from_fn(step).collect()
}

/// Equal steps in a row share a line.
fn steps(walk: &[WalkStep]) -> Picture {
    let runs = walk.chunk_by(|a, b| (a.wind, a.direction) == (b.wind, b.direction));
    let line = |run: &[WalkStep]| {
        let WalkStep { wind, direction, .. } = run[0];
        let cost = if wind == direction { "3 days" } else { "1 day" };
        let times = if run.len() > 1 { format!(", {} times", run.len()) } else { String::new() };
        format!("wind from {}, he goes {}: {cost}{times}", COMPASS[wind].0, COMPASS[direction].0)
    };
    let more = (runs.clone().count() > LISTED).then(|| "and so on".to_string());
    let rows = runs
        .take(LISTED)
        .map(line)
        .chain(more)
        .map(|line| Row { spaced: false, tiles: vec![Tile(line, Mark::Plain)] });
    Picture { caption: "step by step".into(), rows: rows.collect(), ..Picture::default() }
}
