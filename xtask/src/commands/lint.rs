//! The `lint` command, which checks a description, and checks inputs against it.
//!
//! The *description* is the `.puzzle` file that defines a problem's valid inputs, and its *rules*
//! are its `require` lines.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use gridcheck_description::InputError;
use gridcheck_engine::{HelperRole, Input, Question, Request, Response};
use gridcheck_generate::Generator;
use gridcheck_report::console::{self, BAD, GOOD};
use rayon::prelude::*;

use crate::Exit;
use crate::app::App;
use crate::options::{HelperOptions, SubjectOptions};
use crate::stages::Roles;
use crate::store::{self, File};

/// How many cases are generated to confirm that the description's rules can be evaluated and met. A
/// rule that can never hold shows on the first case. The further cases try other kinds of input,
/// and are few so that `lint` stays quick.
const TRIAL_CASES: u64 = 16;

/// Check a .puzzle file for mistakes, and check that inputs match it
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck lint rooms.puzzle
  gridcheck lint rooms.puzzle tests/

A description has a line for each line of the input, and rules that start with `require`:
  cases t: 1..10^4                      a count, and then that many test cases
  n: 2..10^5  k: 1..n                   two integers on one line
  a: list(n, 1..10^9)                   n integers on one line
  s: word(n, \"01\")                      a string of n of these characters
  row: text(1..80, \"!\"..\"~\")             a whole line, which may have spaces
  g: grid(n, k, \".#\")                   n rows of k characters
  side: oneof(\"left\", \"right\")          one of these words
  repeat n-1 { u: 1..n  v: 1..n }       n-1 lines of two integers
  require total(n) <= 10^5              a sum over all test cases
  p: list(n, 1..n)                      a permutation, together with the next rule
  require distinct(p)
  require sorted(a)
  require count(s, \"0\") >= k
  require all(a[i] != i for i in 1..n)   indices start at 1
  require any(a[i] == k for i in 1..n)   at least one i meets the condition
  require tree(1..n, u, v)              there are also connected(1..n, u, v), simple(u, v) and acyclic(u, v)
  require reaches(1..n, u, v, 1, n)     a directed path leads from 1 to n
  require distinct(u, v)                no pair is repeated
  require all(u[i] != v[j] for i in 1..n-1 for j in 1..i)   up to 10^8 steps; use a validator for more
  output within 1e-6                    the allowed error of a number in the output
  output any case                       upper and lower case letters count as equal
  checker \"check.py\"                    a program that judges each output
Two things cannot be described: commas between values, and items that may each be a number or a word.
Describe such a line as `text`, and check with --generator FILE --family generator, which uses only
your own inputs.
Expressions have + - * / % ^, comparisons, and, or, not. docs/descriptions.md has the whole language.

Exit status: 1 if an input does not match the description, and 2 if the description has a mistake.")]
pub struct Lint {
    /// The problem: a statement, a .puzzle file, a package, `thief` or `wind`
    puzzle: String,
    /// Input files, or folders of NAME.in files [default: the samples]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    helpers: HelperOptions,
}

impl Lint {
    pub fn run(self, app: &App) -> Result<Exit> {
        let options =
            SubjectOptions { helpers: self.helpers, cold: true, ..SubjectOptions::default() };
        let problem = &app.problems_to_inspect(Some(&self.puzzle), &options)?.remove(0);
        if let Some(warning) = problem.description.warning() {
            console::say(console::WARNING, &format!("warning: {warning}"));
        }
        let mut inputs = Vec::from_iter(store::list(&self.paths)?.inputs);
        ensure!(
            self.paths.is_empty() || !inputs.is_empty(),
            "those paths have no .in file to check"
        );
        if let Some(folder) = problem.samples_folder.as_ref().filter(|_| inputs.is_empty()) {
            inputs = store::inputs_in(folder)?;
        }
        let roles = Roles::with_helpers(app, problem, &options, &[HelperRole::Validator])?;
        let complaints =
            inputs.par_iter().map(|path| complaint(&roles, path)).collect::<Result<Vec<_>>>()?;
        let complaints = Vec::from_iter(complaints.into_iter().flatten());
        complaints.iter().for_each(|complaint| console::say(BAD, complaint));
        // A package's tests were already checked against its description when it was loaded.
        let package_tests = if inputs.is_empty() {
            problem.tests.all().chain(&problem.tests.of_other_groups).count()
        } else {
            0
        };
        let total = (inputs.len() + package_tests) as u64;
        let checked = console::count(total, "input");
        if !complaints.is_empty() {
            console::say(BAD, &format!("{} of {checked} did not pass", complaints.len()));
            return Ok(Exit::Failed);
        }
        let space = problem.statement_space();
        let generator = Generator::new(problem.statement_space(), 1);
        (0..TRIAL_CASES).try_for_each(|index| generator.case(space, index).map(drop))?;
        let inputs_match = match total {
            0 => "there is no input to compare it with".into(),
            1 => format!("{checked} matches it"),
            _ => format!("{checked} match it"),
        };
        let subject = if problem.package.is_some() { "the description of " } else { "" };
        console::say(GOOD, &format!("{subject}{} is valid; {inputs_match}", self.puzzle));
        Ok(Exit::Passed)
    }
}

/// Says how an input breaks the description or why the validator rejects it. A valid input gives
/// `None`.
fn complaint(roles: &Roles, path: &Path) -> Result<Option<String>> {
    let problem = roles.problem;
    let file = File::input(&roles.app.signals, problem, Some(path))?;
    let cases = match problem.read(&file.text()) {
        Err(error)
            if error.downcast_ref::<InputError>().is_some_and(|error| error.blames_description) =>
        {
            return Err(error.context(file.name));
        }
        Err(error) => return Ok(Some(format!("{}: {error}", file.name))),
        Ok(cases) => cases,
    };
    // A built-in puzzle's reader accepts more than the statement allows, so the limits are checked too.
    let violation = cases
        .iter()
        .enumerate()
        .filter(|(_, case)| !problem.statement_space().admits(case))
        .find_map(|(index, case)| Some((index, problem.description.check_case(case).err()?)));
    if let Some((index, violation)) = violation {
        return Ok(Some(format!(
            "{}: case {} violates `{}`",
            file.name,
            index + 1,
            problem.description.quote(violation.span)
        )));
    }
    let Some(validator) = roles.programs().validator else { return Ok(None) };
    // A judge gives the file as it is, so a strict validator must see its line endings and blanks.
    let mut input = Input::new(&problem.description, &cases);
    input.saved = Some(&file.bytes);
    Ok(match validator.ask(Question::Validate(&input), Request::FRESH)?.response {
        Response::Refusal(why) => {
            Some(format!("{}: the validator rejects it\n{}", file.name, console::indent(&why)))
        }
        Response::Fault(fault) => Some(format!(
            "{}: the validator failed: {}\n{}",
            file.name,
            fault.actual,
            console::indent(&fault.detail)
        )),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use gridcheck_description::Description;

    use super::*;

    #[test]
    fn the_summary_of_the_syntax_is_a_valid_description() {
        let command = Lint::augment_args(clap::Command::new("lint"));
        let help = command.get_after_help().unwrap().to_string();
        let lines = help.lines().skip_while(|line| !line.starts_with("A description")).skip(1);
        let lines = lines.take_while(|line| line.starts_with("  "));
        // An explanation follows its line after at least three blanks.
        let text = Vec::from_iter(lines.map(|line| line.split("   ").next().unwrap()));
        assert_eq!(Description::parse(&text.join("\n")).unwrap().fields.len(), 10);
    }
}
