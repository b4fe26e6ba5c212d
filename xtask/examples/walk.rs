//! A third puzzle in one file: the fewest steps from `A` to any `o`, or -1.
//!
//! `cargo run --example walk -- check --mutant walls-ignored` shows that campaigns, the shrinker and
//! the reports need nothing more. A real puzzle keeps its solver and oracle in their own crates.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use gridcheck_fuzz::generate::Sketch;
use gridcheck_fuzz::puzzle::{Family, Habits, Legend, Mutant, Stream};
use gridcheck_fuzz::subject::Reply;
use gridcheck_fuzz::{Answer, Case, Grid, Puzzle};

fn main() -> ExitCode {
    gridcheck::main(&[&Walk])
}

struct Walk;

const LEGEND: Legend = Legend {
    wall: b'#',
    floor: b'.',
    target: b'o',
    markers: b"A",
    moves: &[(-1, 0), (1, 0), (0, -1), (0, 1)],
    statement_min_side: 1,
    statement_side: 8,
    max_side: 8,
};

const FAMILIES: &[Family] = &[Family {
    name: "uniform",
    weight: 1,
    build: |dice, scope| Sketch::uniform(LEGEND, dice, scope).grid.into(),
}];

const MUTANTS: &[Mutant] =
    &[Mutant::new("walls-ignored", |case| search(Legend { wall: 0, ..LEGEND }, &case.grid))];

impl Puzzle for Walk {
    fn name(&self) -> &'static str {
        "walk"
    }

    fn legend(&self) -> Legend {
        LEGEND
    }

    /// A case is one word, with `/` between its rows.
    fn read<'a>(&self, text: &'a str) -> Stream<'a, Result<Case>> {
        Box::new(text.split_whitespace().map(|word| {
            let rows = Vec::from_iter(word.split('/'));
            let is_rectangle = rows.iter().all(|row| row.len() == rows[0].len());
            let is_known = word.bytes().all(|symbol| b"A.#o/".contains(&symbol));
            ensure!(is_rectangle && is_known && word.matches('A').count() == 1, "bad map {word:?}");
            Ok(Grid::new(rows.concat().into(), rows[0].len()).into())
        }))
    }

    fn show(&self, case: &Case) -> String {
        format!("{:?}\n", case.grid)
    }

    fn solve(&self, case: &Case) -> Reply {
        search(LEGEND, &case.grid)
    }

    /// Spreads `A` by one step at a time, until it covers an `o`.
    fn oracle(&self, Case { grid, .. }: &Case) -> Result<Option<Answer>> {
        let mut reached = Vec::from_iter(grid.find(b'A'));
        for steps in 0..grid.len() {
            if reached.iter().any(|&cell| grid[cell] == b'o') {
                return Ok(Some(steps as Answer));
            }
            let is_next =
                |&cell: &usize| LEGEND.around(grid, cell).any(|near| reached.contains(&near));
            reached = (0..grid.len()).filter(|&cell| grid[cell] != b'#').filter(is_next).collect();
        }
        Ok(Some(-1))
    }

    fn habits(&self) -> Habits {
        Habits { many_cases: true, method: None }
    }

    fn families(&self) -> &'static [Family] {
        FAMILIES
    }

    fn mutants(&self) -> &'static [Mutant] {
        MUTANTS
    }
}

fn search(legend: Legend, grid: &Grid) -> Reply {
    let distances = legend.distances(grid, grid.find(b'A').next().expect("a case has its marker"));
    grid.find(b'o').filter_map(|cell| distances[cell]).min().map_or(-1, Answer::from).into()
}
