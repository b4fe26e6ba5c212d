use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use clap::Args;
use gridcheck_fuzz::generate::Generator;
use gridcheck_fuzz::subject::Subject;
use gridcheck_fuzz::{Answer, Case};

use crate::console::{self, BAD, PLAIN};
use crate::input::Input;
use crate::options::{self, SubjectOptions};
use crate::outside::{Dialect, Launch, Limits, Program};
use crate::rig::Rig;
use crate::{Puzzles, Verdict};

const LONG_ENOUGH: Duration = Duration::from_secs(1);

/// Time `solve`, and an outside program beside it, on the same file
#[derive(Args)]
#[command(after_help = "\
Example:
  gridcheck bench thief cases.txt --source theirs.cpp

Each side gets the file's cases again and again until it has run for a second. Reading counts, and
start-up does not.")]
pub struct Bench {
    /// The puzzle
    puzzle: String,
    /// The cases
    file: PathBuf,
    #[command(flatten)]
    subject: SubjectOptions,
}

impl Bench {
    pub fn run(self, puzzles: Puzzles) -> Result<Verdict> {
        let puzzle = options::find_puzzle(puzzles, &self.puzzle)?;
        ensure!(self.subject.mutant.is_none(), "planted bugs are not timed; use --cmd or --source");
        let cases = Input::file(&self.file)?.cases(puzzle)?;
        ensure!(!cases.is_empty(), "{} holds no case", self.file.display());
        let is_fair = !self.subject.is_outside() || cases.iter().all(|case| puzzle.is_legal(case));
        ensure!(is_fair, "{} has cases outside the statement's limits", self.file.display());

        let launch = Launch::ourselves(["solve", puzzle.name()])?.into();
        let (ours, truths) = measure(
            &Program { puzzle, launch, dialect: Dialect::Solve, limits: Limits::GENEROUS },
            &cases,
        )?;
        console::say(PLAIN, &format!("solve    {:>14.3} µs a case", 1e6 * ours));
        if !self.subject.is_outside() {
            return Ok(Verdict::Passed);
        }
        let mut program = Rig::new(puzzle, &self.subject)?.program;
        program.limits = Limits {
            time: self.subject.timeout.unwrap_or(Limits::GENEROUS.time),
            ..Limits::GENEROUS
        };
        let (theirs, answers) = measure(&program, &cases)?;
        console::say(
            PLAIN,
            &format!("program  {:>14.3} µs a case\nratio    {:>14.1}", 1e6 * theirs, theirs / ours),
        );

        let is_wrong = |&(truth, answer): &(Answer, Answer)| {
            truth != answer && (self.subject.strict || puzzle.excuse(truth, answer).is_none())
        };
        match truths.into_iter().zip(answers).filter(is_wrong).count() {
            0 => Ok(Verdict::Passed),
            wrong => {
                console::say(
                    BAD,
                    &format!(
                        "the program disagrees with `solve` on {}",
                        console::count(wrong as u64, "case")
                    ),
                );
                Ok(Verdict::Failed)
            }
        }
    }
}

/// The seconds a case, and the answers.
fn measure(program: &Program, cases: &[Case]) -> Result<(f64, Vec<Answer>)> {
    let run = |input: &[Case]| {
        let (outcome, time) = program.timed_run(input)?;
        let replies = outcome.map_err(|fault| {
            anyhow!("cannot time a {}: {}\n{}", fault.kind, fault.actual, fault.detail)
        })?;
        anyhow::Ok((time, replies))
    };
    // Start-up is the best time on a trivial case.
    let mut generator = Generator::new(program.puzzle, 0);
    generator.scope = generator.scope.within(2);
    generator.scope.legal = true;
    let trivial = [generator.case(program.puzzle, 0)];
    let start_up =
        (0..5).try_fold(Duration::MAX, |best, _| run(&trivial).map(|(time, _)| best.min(time)))?;

    let mut input = cases.to_vec();
    loop {
        let (mut wall, mut work, mut answers) = (Duration::ZERO, Duration::ZERO, Vec::new());
        for part in input.chunks(if program.takes_many() { input.len() } else { 1 }) {
            let (time, replies) = run(part)?;
            wall += time;
            work += time.saturating_sub(start_up);
            answers.extend(replies.into_iter().map(|reply| reply.answer));
        }
        // More would be over the limit on an input's size.
        let is_full = input.iter().map(|case| case.grid.len() + 32).sum::<usize>() > 256 << 20;
        if wall >= LONG_ENOUGH || is_full {
            answers.truncate(cases.len());
            return Ok((work.as_secs_f64() / input.len() as f64, answers));
        }
        input.extend_from_within(..);
    }
}
