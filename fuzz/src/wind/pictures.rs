//! Draws the days from each cell, and the walk in the worst wind.

use std::collections::HashMap;

use anyhow::Result;
use gridcheck_description::{Case, Grid};
use gridcheck_solver::wind as solver;

use super::{LEGEND, ORACLE_CELLS, for_oracle, for_solver, grid};
use crate::diagram::{Diagram, DiagramCell};
use crate::{Witness, Wrong};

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

/// For each cell of a walk, the arrow that leaves it.
type Arrows = HashMap<usize, char>;

pub(super) fn witness(case: &Case, whose: Witness) -> Result<Option<Diagram>> {
    let days = match whose {
        Witness::Solver => solver::solve(&for_solver(case)).days().collect(),
        Witness::Oracle if grid(case).len() > ORACLE_CELLS => return Ok(None),
        Witness::Oracle => for_oracle(case)?.days()?,
    };
    Ok(Some(days_from_each_cell(grid(case).clone(), days, Arrows::new())))
}

pub(super) fn explain(case: &Case, _: Wrong) -> Result<Vec<Diagram>> {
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
    let arrows = Arrows::from_iter(walk.iter().map(|step| (step.from, COMPASS[step.direction].1)));
    let focus = Some(grid.position(start));
    let mut diagrams =
        vec![Diagram { focus, ..days_from_each_cell(grid.clone(), days, arrows.clone()) }];
    if !walk.is_empty() {
        diagrams.push(Diagram { focus, ..walk_as_arrows(grid.clone(), arrows) });
        diagrams.push(steps(&walk));
    }
    Ok(diagrams)
}

fn days_from_each_cell(grid: Grid, days: Vec<Option<u32>>, walk: Arrows) -> Diagram {
    let shape = grid.shape();
    let cell = move |row, column| {
        let cell = grid.cell((row, column));
        DiagramCell { label: label(&grid, &days, cell), is_key: walk.contains_key(&cell) }
    };
    Diagram {
        caption: "days from each cell".into(),
        shape,
        focus: None,
        spaced: true,
        cell: Box::new(cell),
    }
}

fn walk_as_arrows(grid: Grid, walk: Arrows) -> Diagram {
    let shape = grid.shape();
    let cell = move |row, column| {
        let cell = grid.cell((row, column));
        let symbol = match (grid[cell], walk.get(&cell)) {
            (symbol @ b'@', _) | (symbol, None) => char::from(symbol),
            (_, Some(&arrow)) => arrow,
        };
        DiagramCell { label: symbol.into(), is_key: walk.contains_key(&cell) }
    };
    Diagram {
        caption: "his walk in the worst wind".into(),
        shape,
        focus: None,
        spaced: false,
        cell: Box::new(cell),
    }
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
fn steps(walk: &[WalkStep]) -> Diagram {
    let runs = walk.chunk_by(|a, b| (a.wind, a.direction) == (b.wind, b.direction));
    let line = |run: &[WalkStep]| {
        let WalkStep { wind, direction, .. } = run[0];
        let cost = if wind == direction { "3 days" } else { "1 day" };
        let times = if run.len() > 1 { format!(", {} times", run.len()) } else { String::new() };
        format!("wind from {}, he goes {}: {cost}{times}", COMPASS[wind].0, COMPASS[direction].0)
    };
    let more = (runs.clone().count() > LISTED).then(|| "and so on".to_string());
    let lines = Vec::from_iter(runs.take(LISTED).map(line).chain(more));
    Diagram {
        caption: "step by step".into(),
        shape: (lines.len(), 1),
        focus: None,
        spaced: false,
        cell: Box::new(move |row, _| DiagramCell { label: lines[row].clone(), is_key: false }),
    }
}
