use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;
use gridcheck_fuzz::puzzle::Author;
use gridcheck_fuzz::subject::{Native, Reply, Subject};
use gridcheck_fuzz::{Answer, Case, Puzzle};

use crate::input::Input;
use crate::{Puzzles, Verdict, console, options};

/// Print one answer a line
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck solve thief cases.txt
  gridcheck solve thief cases.txt --cap 4
  echo '{\"--*\",\"@-*\",\"X--\"}' | gridcheck solve wind --explain")]
pub struct Solve {
    /// The puzzle
    puzzle: String,
    /// The cases [default: standard input]
    file: Option<PathBuf>,
    /// Ask the oracle; past its reach, certify the solver's answer
    #[arg(long)]
    oracle: bool,
    /// Draw each answer's witness under it
    #[arg(long)]
    explain: bool,
    /// Print N for any larger answer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(Answer).range(0..))]
    cap: Option<Answer>,
    /// Internal: print the whole outcome as JSON, with witnesses checked and panics caught
    #[arg(long, hide = true)]
    replies: bool,
    /// Internal: let a planted bug give the replies
    #[arg(long, hide = true, requires = "replies")]
    mutant: Option<String>,
}

impl Solve {
    /// Input that is refused prints no answers, so that no part is taken for the whole.
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        let puzzle = options::find_puzzle(puzzles, &self.puzzle)?;
        let input = Input::open(self.file.as_deref())?;
        let mut out = BufWriter::new(io::stdout());
        if self.replies {
            let outcome =
                Native::new(puzzle, self.mutant.as_deref())?.run(&input.cases(puzzle)?)?;
            writeln!(out, "\n{}", serde_json::to_string(&outcome)?)?;
        } else if self.oracle || self.explain {
            self.solve_in_full(puzzle, &input, &mut out)?;
        } else {
            let answers =
                puzzle.answers(&input.text()).collect::<Result<Vec<_>>>().context(input.name)?;
            answers.into_iter().try_for_each(|answer| writeln!(out, "{}", self.capped(answer)))?;
        }
        out.flush()?;
        Ok(Verdict::Passed)
    }

    fn solve_in_full(
        &self,
        puzzle: &dyn Puzzle,
        input: &Input,
        out: &mut impl Write,
    ) -> Result<()> {
        let text = input.text();
        puzzle.read(&text).try_for_each(|case| case.map(drop)).context(input.name.clone())?;
        let mut certified = 0;
        for case in puzzle.read(&text) {
            let case = case?;
            let (answer, author) = self.answer(puzzle, &case)?;
            certified += u64::from(self.oracle && author == Author::Solver);
            writeln!(out, "{}", self.capped(answer))?;
            if self.explain {
                write!(
                    out,
                    "{}",
                    console::indent(&puzzle.draw(&case, author)?.unwrap_or_default())
                )?;
            }
        }
        if certified > 0 {
            let cases = console::count(certified, "case");
            console::note(&format!(
                "{cases} past the oracle's reach got the solver's answer, proven by its certificate"
            ));
        }
        Ok(())
    }

    fn answer(&self, puzzle: &dyn Puzzle, case: &Case) -> Result<(Answer, Author)> {
        if self.oracle
            && let Some(answer) = puzzle.oracle(case)?
        {
            return Ok((answer, Author::Oracle));
        }
        match puzzle.solve(case) {
            Reply { answer, flaw: None } => Ok((answer, Author::Solver)),
            Reply { flaw: Some(flaw), .. } => {
                bail!("the built-in solver's witness is wrong: {flaw}")
            }
        }
    }

    fn capped(&self, answer: Answer) -> Answer {
        self.cap.map_or(answer, |cap| answer.min(cap))
    }
}
