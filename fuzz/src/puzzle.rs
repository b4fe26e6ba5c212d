//! All that the harness knows about a puzzle.

use anyhow::Result;

use crate::generate::{Dice, Scope};
use crate::subject::Reply;
use crate::{Answer, Case, Grid, edits};

/// A lazy sequence that a trait object can return.
pub type Stream<'a, T> = Box<dyn Iterator<Item = T> + 'a>;

/// A grid puzzle with one whole number for an answer.
pub trait Puzzle: Sync {
    /// Its name on the command line, and its folder in a corpus.
    fn name(&self) -> &'static str;

    /// What its grids are made of. Enumeration, shrinking and fuzz bytes follow from this.
    fn legend(&self) -> Legend;

    /// Reads its text format. Nothing follows an error.
    fn read<'a>(&self, text: &'a str) -> Stream<'a, Result<Case>>;

    /// What comes before `count` cases in its text format.
    fn preamble(&self, _count: u64) -> String {
        String::new()
    }

    /// One case in its text format.
    fn show(&self, case: &Case) -> String;

    /// The built-in solver's answer, with its witness checked.
    fn solve(&self, case: &Case) -> Reply;

    /// The built-in solver's answers to a text, as fast as it can give them.
    fn answers<'a>(&'a self, text: &'a str) -> Stream<'a, Result<Answer>> {
        Box::new(self.read(text).map(|case| Ok(self.solve(&case?).answer)))
    }

    /// The true answer, or `None` past the oracle's reach. There the witness that
    /// [`solve`](Self::solve) checks must prove the answer.
    fn oracle(&self, case: &Case) -> Result<Option<Answer>>;

    /// Draws the witness on the grid, under a caption. It is `None` if `author` has no witness.
    fn draw(&self, _case: &Case, _author: Author) -> Result<Option<String>> {
        Ok(None)
    }

    /// Whether the case is within the limits of the puzzle's statement.
    fn is_legal(&self, case: &Case) -> bool {
        self.legend().is_legal_shape(case.grid.shape())
    }

    /// How its judge runs a program.
    fn habits(&self) -> Habits;

    /// Why the judge may accept this wrong answer, if it may.
    fn excuse(&self, _expected: Answer, _actual: Answer) -> Option<&'static str> {
        None
    }

    /// Its generators.
    fn families(&self) -> &'static [Family];

    /// Its planted bugs.
    fn mutants(&self) -> &'static [Mutant];

    /// The limits that enumeration gives to each grid of this many cells.
    fn limits(&self, _cells: usize) -> Vec<u64> {
        vec![0]
    }

    /// Valid cases that the shrinker may try in place of `case`, boldest first.
    fn smaller<'a>(&self, case: &'a Case) -> Stream<'a, Case> {
        Box::new(edits::all(self.legend(), &case.grid).map(|grid| Case { grid, ..*case }))
    }

    /// A whole input in its text format.
    fn write(&self, cases: &[Case]) -> String {
        let mut text = self.preamble(cases.len() as u64);
        text.extend(cases.iter().map(|case| self.show(case)));
        text
    }
}

/// Whose witness to draw.
#[derive(Clone, Copy, PartialEq)]
pub enum Author {
    /// The built-in solver, which may hang.
    Solver,
    /// The exhaustive oracle.
    Oracle,
}

/// A puzzle's symbols and sizes. Any grid of them with each marker once is valid.
#[derive(Clone, Copy)]
pub struct Legend {
    /// A cell that cannot be entered.
    pub wall: u8,
    /// An empty cell.
    pub floor: u8,
    /// A cell worth reaching, of which there may be any number.
    pub target: u8,
    /// The symbols that stand exactly once. The first is where the walk starts.
    pub markers: &'static [u8],
    /// The moves, as rows down and columns right.
    pub moves: &'static [(isize, isize)],
    /// The shortest side that the statement allows.
    pub statement_min_side: usize,
    /// The longest side that the statement allows.
    pub statement_side: usize,
    /// The longest side that the reader accepts.
    pub max_side: usize,
}

impl Legend {
    /// The symbols of cells without a marker.
    pub fn fillers(&self) -> [u8; 3] {
        [self.floor, self.wall, self.target]
    }

    /// Whether the statement allows a grid of this shape.
    pub fn is_legal_shape(&self, (rows, columns): (usize, usize)) -> bool {
        rows.min(columns) >= self.statement_min_side && rows.max(columns) <= self.statement_side
    }

    /// The cells one move from `cell`, walls included.
    pub fn around(&self, grid: &Grid, cell: usize) -> impl Iterator<Item = usize> {
        grid.steps(cell, self.moves)
    }

    /// The fewest moves from `from` to each cell.
    pub fn distances(&self, grid: &Grid, from: usize) -> Vec<Option<u32>> {
        let mut distances = vec![None; grid.len()];
        distances[from] = Some(0);
        let mut queue = Vec::with_capacity(grid.len());
        queue.push((from, 0));
        let mut done = 0;
        while let Some(&(cell, distance)) = queue.get(done) {
            done += 1;
            for next in self.around(grid, cell) {
                if grid[next] != self.wall && distances[next].is_none() {
                    distances[next] = Some(distance + 1);
                    queue.push((next, distance + 1));
                }
            }
        }
        distances
    }
}

/// How a judge runs a program.
#[derive(Clone, Copy)]
pub struct Habits {
    /// Whether one process gets many cases. If not, a program may leave its globals dirty.
    pub many_cases: bool,
    /// The method that the judge calls on the rows, if it calls one.
    pub method: Option<Method>,
}

/// A TopCoder-style entry point.
#[derive(Clone, Copy)]
pub struct Method {
    /// The class to instantiate.
    pub class: &'static str,
    /// Its method from rows to the answer.
    pub name: &'static str,
}

/// A named generator. It never calls a solver: a broken one would steer it away from its own bug.
pub struct Family {
    /// Its name for `--family`.
    pub name: &'static str,
    /// Its share of the default mix.
    pub weight: u32,
    /// Makes a case. One that is out of scope is thrown away and drawn again.
    pub build: fn(&mut Dice, Scope) -> Case,
}

/// A solver with a planted bug.
pub struct Mutant {
    /// Its name for `--mutant`, unique among all puzzles.
    pub name: &'static str,
    /// Whether it hangs or kills its process. Those test the harness's guard, and are not scored.
    pub fatal: bool,
    /// The faulty solver.
    pub solve: fn(&Case) -> Reply,
}

impl Mutant {
    /// A bug that gives wrong answers or panics.
    pub const fn new(name: &'static str, solve: fn(&Case) -> Reply) -> Self {
        Self { name, fatal: false, solve }
    }

    /// A bug that no `catch_unwind` can stop.
    pub const fn fatal(name: &'static str, solve: fn(&Case) -> Reply) -> Self {
        Self { name, fatal: true, solve }
    }
}
