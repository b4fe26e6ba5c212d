//! The thief's puzzle, as the harness sees it.

mod families;
mod mutants;
mod plain;
mod timing;

use anyhow::Result;
use gridcheck_oracle::thief as oracle;
use gridcheck_solver::thief as solver;

use crate::puzzle::{Author, Family, Habits, Legend, Mutant, Stream};
use crate::subject::Reply;
use crate::{Answer, Case, Grid, Puzzle, edits};

/// HDU 1983. A case's limit is the thief's time.
#[derive(Debug, Default)]
pub struct Thief;

const LEGEND: Legend = Legend {
    wall: b'#',
    floor: b'.',
    target: b'J',
    markers: b"SE",
    moves: &[(-1, 0), (1, 0), (0, -1), (0, 1)],
    statement_min_side: 2,
    statement_side: 8,
    max_side: 8,
};

/// The statement does not bound T, but no solution that reads an `int` should fail for that.
const MAX_LEGAL_TIME: u64 = 1_000_000_000;

impl Puzzle for Thief {
    fn name(&self) -> &'static str {
        "thief"
    }

    fn legend(&self) -> Legend {
        LEGEND
    }

    fn read<'a>(&self, text: &'a str) -> Stream<'a, Result<Case>> {
        Box::new(solver::read(text).map(|museum| {
            let museum = museum?;
            let grid = Grid::new(museum.symbols().collect(), museum.columns());
            Ok(Case { grid, limit: museum.time_limit() })
        }))
    }

    fn preamble(&self, count: u64) -> String {
        format!("{count}\n")
    }

    fn show(&self, Case { grid, limit }: &Case) -> String {
        let (rows, columns) = grid.shape();
        format!("{rows} {columns} {limit}\n{grid}")
    }

    fn solve(&self, case: &Case) -> Reply {
        let seals = solve(case);
        reply(case, seals.count(), &Vec::from_iter(seals.cells()))
    }

    fn answers<'a>(&'a self, text: &'a str) -> Stream<'a, Result<Answer>> {
        Box::new(solver::read(text).map(|museum| Ok(solver::solve(&museum?).count() as Answer)))
    }

    fn oracle(&self, case: &Case) -> Result<Option<Answer>> {
        Ok(Some(for_oracle(case)?.fewest_seals()?.len() as Answer))
    }

    fn draw(&self, case: &Case, author: Author) -> Result<Option<String>> {
        let seals = match author {
            Author::Solver => solve(case).cells().collect(),
            Author::Oracle => for_oracle(case)?.fewest_seals()?,
        };
        let mut grid = case.grid.clone();
        seals.iter().for_each(|&seal| grid[case.grid.cell(seal)] = b'x');
        let caption = if seals.is_empty() { "he fails with no seal" } else { "seal each x" };
        Ok(Some(format!("{caption}:\n{grid}")))
    }

    fn is_legal(&self, Case { grid, limit }: &Case) -> bool {
        LEGEND.is_legal_shape(grid.shape())
            && (1..=MAX_LEGAL_TIME).contains(limit)
            && grid.contains(&b'J')
    }

    fn habits(&self) -> Habits {
        Habits { many_cases: true, method: None }
    }

    fn excuse(&self, expected: Answer, actual: Answer) -> Option<&'static str> {
        (actual == 4 && expected > 4).then_some(
            "four seals are not always enough when S touches E, though the judge accepts 4 there",
        )
    }

    fn families(&self) -> &'static [Family] {
        families::ALL
    }

    fn mutants(&self) -> &'static [Mutant] {
        mutants::ALL
    }

    /// A shortest route enters no cell more than twice, so more time changes nothing.
    fn limits(&self, cells: usize) -> Vec<u64> {
        (0..=2 * (cells as u64 - 1)).collect()
    }

    fn smaller<'a>(&self, case: &'a Case) -> Stream<'a, Case> {
        // A failure often needs the time to be just right, so it also follows the route's length.
        let minutes = timing::shortest_route(&case.grid);
        let edited = edits::all(LEGEND, &case.grid).flat_map(move |grid| {
            let lengths =
                minutes.zip(timing::shortest_route(&grid)).filter(|(old, new)| old != new);
            let same_slack =
                lengths.and_then(|(old, new)| case.limit.checked_add(new)?.checked_sub(old));
            let limits = [case.limit].into_iter().chain(same_slack);
            limits.map(move |limit| Case { grid: grid.clone(), limit })
        });
        let hurried = timing::lower_limits(case.limit, minutes);
        Box::new(hurried.map(|limit| Case { grid: case.grid.clone(), limit }).chain(edited))
    }
}

fn solve(case: &Case) -> solver::Seals {
    solver::solve(&solver::Museum::new(&case.grid.rows(), case.limit).expect("a case is valid"))
}

fn for_oracle(case: &Case) -> Result<oracle::Museum, gridcheck_oracle::Error> {
    oracle::Museum::new(&case.grid.rows(), case.limit)
}

/// The witness must be that many cells, all sealable, and stop him.
fn reply(case: &Case, answer: usize, seals: &[(usize, usize)]) -> Reply {
    let flaw = if seals.len() == answer {
        for_oracle(case).and_then(|museum| museum.check_seals(seals)).err().map(|e| e.to_string())
    } else {
        Some(format!("the witness has {} seals", seals.len()))
    };
    Reply { answer: answer as Answer, flaw }
}
