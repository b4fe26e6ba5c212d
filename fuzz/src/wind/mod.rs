//! The desert puzzle, as the harness sees it.

mod families;
mod mutants;
mod plain;

use std::fmt::Write;

use anyhow::Result;
use gridcheck_oracle::wind as oracle;
use gridcheck_solver::wind as solver;

use crate::puzzle::{Author, Family, Habits, Legend, Method, Mutant, Stream};
use crate::subject::Reply;
use crate::{Answer, Case, Grid, Puzzle};

/// TopCoder DesertWind.
#[derive(Debug, Default)]
pub struct Wind;

const LEGEND: Legend = Legend {
    wall: b'X',
    floor: b'-',
    target: b'*',
    markers: b"@",
    moves: &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)],
    statement_min_side: 2,
    statement_side: 50,
    max_side: 4096,
};

/// The most cells that the game tree takes.
const ORACLE_CELLS: usize = 64;

impl Puzzle for Wind {
    fn name(&self) -> &'static str {
        "wind"
    }

    fn legend(&self) -> Legend {
        LEGEND
    }

    fn read<'a>(&self, text: &'a str) -> Stream<'a, Result<Case>> {
        Box::new(solver::read(text).map(|desert| {
            let desert = desert?;
            Ok(Grid::new(desert.symbols().collect(), desert.columns()).into())
        }))
    }

    fn show(&self, Case { grid, .. }: &Case) -> String {
        let (rows, columns) = grid.shape();
        format!("{rows} {columns}\n{grid}")
    }

    /// The answer is the quick path's. The other path's witness must prove the same.
    fn solve(&self, case: &Case) -> Reply {
        let desert = for_solver(case);
        let (quick, witness) = (solver::days_needed(&desert), solver::solve(&desert));
        let days = Vec::from_iter(witness.days());
        let flaw = match for_oracle(case).and_then(|desert| desert.check_days(&days)) {
            Err(error) => Some(error.to_string()),
            Ok(proven) if proven == quick && proven == witness.answer() => None,
            Ok(proven) => Some(format!(
                "the witness proves {}, but days_needed says {} and solve says {}",
                answer(proven),
                answer(quick),
                answer(witness.answer()),
            )),
        };
        Reply { answer: answer(quick), flaw }
    }

    fn answers<'a>(&'a self, text: &'a str) -> Stream<'a, Result<Answer>> {
        Box::new(solver::read(text).map(|desert| Ok(answer(solver::days_needed(&desert?)))))
    }

    fn oracle(&self, case: &Case) -> Result<Option<Answer>> {
        if case.grid.len() > ORACLE_CELLS {
            return Ok(None);
        }
        Ok(Some(answer(for_oracle(case)?.days_needed()?)))
    }

    fn draw(&self, case: &Case, author: Author) -> Result<Option<String>> {
        let days = match author {
            Author::Solver => solver::solve(&for_solver(case)).days().collect(),
            Author::Oracle if case.grid.len() > ORACLE_CELLS => return Ok(None),
            Author::Oracle => for_oracle(case)?.days()?,
        };
        let width = days.iter().flatten().max().map_or(1, |most| most.to_string().len()) + 1;
        let mut picture = String::from("days from each cell:\n");
        for (cell, (&symbol, days)) in case.grid.iter().zip(days).enumerate() {
            let label = match (symbol, days) {
                (b'@', Some(days)) => format!("@{days}"),
                (b'-', Some(days)) => days.to_string(),
                _ => char::from(symbol).into(),
            };
            let end = if case.grid.step(cell, (0, 1)).is_some() { ' ' } else { '\n' };
            write!(picture, "{label:>width$}{end}")?;
        }
        Ok(Some(picture))
    }

    fn habits(&self) -> Habits {
        Habits {
            many_cases: false,
            method: Some(Method { class: "DesertWind", name: "daysNeeded" }),
        }
    }

    fn families(&self) -> &'static [Family] {
        families::ALL
    }

    fn mutants(&self) -> &'static [Mutant] {
        mutants::ALL
    }
}

fn answer(days: Option<u32>) -> Answer {
    days.map_or(-1, Answer::from)
}

fn for_solver(case: &Case) -> solver::Desert {
    solver::Desert::new(&case.grid.rows()).expect("a case is valid")
}

fn for_oracle(case: &Case) -> Result<oracle::Desert, gridcheck_oracle::Error> {
    oracle::Desert::new(&case.grid.rows())
}
