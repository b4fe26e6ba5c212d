//! Finds the problem that a command-line argument names: a built-in puzzle, a `.puzzle` file or a
//! statement.
//!
//! A `.puzzle` file holds a problem's *description*, which defines its valid inputs. A built-in
//! puzzle also has a fast solver, an *oracle* (a brute force), and *mutants*, which are versions of
//! the solver with a planted bug.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use gridcheck_description::{Description, MAX_DESCRIPTION_BYTES};
use gridcheck_engine::Problem;
use gridcheck_fuzz::{BuiltInPuzzle, Mutant};
use gridcheck_report::console;

use crate::describe;
use crate::signals::Signals;
use crate::store::File;

/// The puzzles that are compiled into this build.
#[derive(Clone, Copy)]
pub struct Catalog(pub &'static [&'static BuiltInPuzzle]);

impl Catalog {
    pub fn all(self) -> Vec<Problem> {
        self.0.iter().map(|puzzle| puzzle.problem()).collect()
    }

    pub fn named(self, name: &str) -> Option<&'static BuiltInPuzzle> {
        self.0.iter().copied().find(|puzzle| puzzle.name == name)
    }

    /// The solver, the oracle and the planted bugs of a problem, if it is built in.
    pub fn built_in(self, problem: &Problem) -> Option<&'static BuiltInPuzzle> {
        self.named(&problem.name).filter(|_| problem.is_built_in())
    }

    /// The planted bugs of a problem. Only a built-in puzzle has any.
    pub fn mutants(self, problem: &Problem) -> &'static [Mutant] {
        self.built_in(problem).map_or(&[], |puzzle| puzzle.mutants)
    }

    /// Loads the problem that `argument` names. A statement is first turned into a `.puzzle` file.
    pub fn find(self, signals: &Signals, argument: &str) -> Result<Problem> {
        if let Some(puzzle) = self.named(argument) {
            return Ok(puzzle.problem());
        }
        if is_description(Path::new(argument)) {
            return load_description(signals, Path::new(argument));
        }
        if describe::is_statement(Path::new(argument)) {
            return load_description(signals, &description_beside(signals, Path::new(argument))?);
        }
        let file = format!("{argument}.puzzle");
        let hint = if Path::new(&file).exists() {
            format!(". Did you mean {file}?")
        } else if Path::new(argument).is_dir() {
            ". That folder is not a package, since it has neither problem.yaml nor problem.xml"
                .into()
        } else {
            String::new()
        };
        bail!(
            "there is no puzzle {argument:?}. Give the path of a .puzzle file, a statement or a package, or a built-in puzzle ({}){hint}",
            names(&self.all())
        )
    }

    /// Loads the problem that `argument` names, or every built-in puzzle if there is no argument.
    pub fn select(self, signals: &Signals, argument: Option<&str>) -> Result<Vec<Problem>> {
        argument.map_or_else(|| Ok(self.all()), |argument| Ok(vec![self.find(signals, argument)?]))
    }
}

pub fn is_description(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("puzzle"))
}

/// The problems' names, separated by commas, for use in a message.
pub fn names(problems: &[Problem]) -> String {
    Vec::from_iter(problems.iter().map(|problem| problem.name.as_str())).join(", ")
}

/// Returns the path of the `.puzzle` file beside a statement. The file is written only if it is
/// missing, so that the user's edits stay.
fn description_beside(signals: &Signals, statement: &Path) -> Result<PathBuf> {
    let path = statement.with_extension("puzzle");
    if path.exists() {
        console::note(&format!("using the existing description {}", path.display()));
    } else {
        let written = describe::write(signals, statement, &path, &[])?;
        console::note(&format!(
            "wrote {}:\n\n{}",
            path.display(),
            console::indent(&written.description)
        ));
        if let Some(warning) = written.template_warning() {
            console::note(&format!("warning: {warning}"));
        }
    }
    Ok(path)
}

/// Reads a `.puzzle` file as a problem that is named after the file.
fn load_description(signals: &Signals, path: &Path) -> Result<Problem> {
    let file = File::read_up_to(signals, path, MAX_DESCRIPTION_BYTES)?;
    let description = Description::parse(&file.text()).map_err(|error| {
        anyhow!("{}: {error:#}\n`gridcheck lint --help` has a summary of the syntax", file.name)
    })?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // The name also names the problem's folder of failures, which must not be hidden, `.` or `..`.
    if name.starts_with('.') {
        bail!("{}: a puzzle's name cannot start with a dot", file.name);
    }
    Ok(Problem::described(name, Some(path.into()), description))
}
