//! Measures how fast a solver is, alone or in alternation with another.

mod commit;
mod pairs;

use std::time::Duration;

use anyhow::{Context, Result, bail};
pub use commit::against_commit;
use gridcheck_description::{Case, Description};
use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::run::{Input, Program, Question, Reply, Request, Response, Starter};
pub use pairs::SpeedRatio;

use crate::options::SubjectOptions;
use crate::program::{Convention, Executable, Launch, Limits};
use crate::stages;

const LONG_ENOUGH: Duration = Duration::from_secs(1);

pub struct Timing {
    /// For one case.
    pub seconds: f64,
    pub output: String,
}

/// A program, and the form of its inputs.
struct Timed<'a> {
    program: &'a dyn Program,
    description: &'a Description,
}

impl Timed<'_> {
    /// Runs the cases in as few fresh processes as may be. Gives the time of each, and all output.
    fn run(&self, cases: &[Case]) -> Result<(Vec<Duration>, String)> {
        let input = Input::new(self.description, cases);
        if cases.len() > 1 && !self.description.fit_together(&input.cases) {
            let (first, second) = cases.split_at(cases.len() / 2);
            let (first, second) = (self.run(first)?, self.run(second)?);
            return Ok(([first.0, second.0].concat(), first.1 + "\n" + &second.1));
        }
        let Reply { response, time, .. } =
            self.program.ask(Question::Solve(&input), Request::FRESH)?;
        match response {
            Response::Output(output) => Ok((vec![time], output.text)),
            Response::Fault(fault) => {
                bail!("cannot time a {}: {}\n{}", fault.kind, fault.actual, fault.detail)
            }
            _ => bail!("cannot time a program that gives up"),
        }
    }

    /// Repeats the cases until they take long enough, and leaves start-up out.
    fn measure(&self, trivial: &Case, cases: &[Case]) -> Result<Timing> {
        // Start-up is the best time on a trivial case.
        let start_up = (0..5).try_fold(Duration::MAX, |best, _| {
            self.run(std::slice::from_ref(trivial)).map(|(times, _)| best.min(times[0]))
        })?;
        let mut input = cases.to_vec();
        loop {
            let (times, output) = self.run(&input)?;
            // More would be over the limit on an input's size.
            let is_full = input.iter().map(|case| case.cells() + 128).sum::<usize>() > 256 << 20;
            if times.iter().sum::<Duration>() >= LONG_ENOUGH || is_full {
                let work: Duration = times.iter().map(|time| time.saturating_sub(start_up)).sum();
                return Ok(Timing { seconds: work.as_secs_f64() / input.len() as f64, output });
            }
            input.extend_from_within(..);
        }
    }
}

pub fn of_solve(puzzle: &Puzzle, trivial: &Case, cases: &[Case]) -> Result<Timing> {
    let launch = Launch::ourselves(["solve", &puzzle.name])?;
    let limits = Limits { memory: 1 << 36, ..Limits::GENEROUS };
    let program = Executable::program("solve".into(), launch, limits, Convention::default());
    Timed { program: &program, description: puzzle.tolerated().description }.measure(trivial, cases)
}

pub fn of_program(
    puzzle: &'static Puzzle,
    trivial: &Case,
    cases: &[Case],
    options: &SubjectOptions,
) -> Result<Timing> {
    Timed { program: &build(puzzle, options)?, description: &puzzle.description }
        .measure(trivial, cases)
}

fn build(puzzle: &'static Puzzle, options: &SubjectOptions) -> Result<Starter<Executable>> {
    let timeout = options.timeout.or(Some(Limits::GENEROUS.time));
    let options = SubjectOptions {
        timeout,
        output_limit: Some(Limits::GENEROUS.output),
        cold: true,
        ..options.clone()
    };
    stages::subject(puzzle, &options)?.context("there is no program to time")
}

/// The new program and the baseline, as a judge would time them: with their start-up.
pub fn two_programs(
    puzzle: &'static Puzzle,
    cases: &[Case],
    sides: [&SubjectOptions; 2],
) -> Result<SpeedRatio> {
    let programs = [build(puzzle, sides[0])?, build(puzzle, sides[1])?];
    let run = |side: usize| {
        Timed { program: &programs[side], description: &puzzle.description }.run(cases)
    };
    let has_many_answers = puzzle.description.setup.checker.is_some()
        || sides[0].helpers.checker.is_some()
        || sides[0].helpers.checker_cmd.is_some();
    if has_many_answers {
        crate::console::note(
            "the puzzle has a checker, so the two programs' answers are not compared here",
        );
    } else if let Some(disagreement) =
        SpeedRatio::of_outputs(puzzle.matching(), &run(0)?.1, &run(1)?.1)
    {
        return Ok(disagreement);
    }
    pairs::alternate(|side| {
        Ok(run(side)?.0.iter().sum::<Duration>().as_secs_f64() / cases.len() as f64)
    })
}
