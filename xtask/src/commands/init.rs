//! The `init` command, which writes a `.puzzle` file from a statement, sample inputs or a package.
//!
//! That file is the problem's *description*, which defines its valid inputs. A part of the
//! statement that the description does not capture becomes a comment in it, called an *open
//! question*.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use gridcheck_description::{MAX_INPUT_BYTES, OpenQuestion, QuestionKind};
use gridcheck_engine::HelperRole;
use gridcheck_package::Package;
use gridcheck_report::console::{self, PLAIN, WARNING, count};
use gridcheck_statement::{Sample, from_samples};

use crate::app::App;
use crate::checkout;
use crate::describe::{self, Described};
use crate::options::path_argument;
use crate::package::OpenPackage;
use crate::store::{self, File};

/// Write NAME.puzzle, which describes a problem's input, from its statement or its samples
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck init rooms --statement task.html
  gridcheck init rooms --statement -           paste it, and end with Ctrl-D
  gridcheck init rooms samples/*.in            guess the format and the limits from samples
  gridcheck init rooms --statement task.md -v  also show how each sentence was read")]
pub struct Init {
    /// A name for the problem, or the path of a package to describe
    name: String,
    /// The statement in English: a saved web page, Markdown, TeX or copied text. `-` reads standard input
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Sample inputs, in addition to those in the statement
    #[arg(value_name = "SAMPLE.in")]
    samples: Vec<PathBuf>,
}

impl Init {
    pub fn run(self, app: &App) -> Result<()> {
        // A package may be given as the statement, as the only sample, or in place of the name.
        match (&self.statement, &self.samples[..]) {
            (Some(path), []) | (None, [path]) if Package::is_package(path) => {
                return describe_package(app, path, Some(&self.name));
            }
            (None, []) if Package::is_package(self.name.as_ref()) => {
                return describe_package(app, self.name.as_ref(), None);
            }
            (None, []) => {
                bail!(
                    "there is nothing to describe: give a statement with --statement, sample inputs, or a package"
                )
            }
            _ => {}
        }
        let stem = self.name.strip_suffix(".puzzle").unwrap_or(&self.name);
        let path = PathBuf::from(format!("{stem}.puzzle"));
        store::parse_name(&path.file_stem().unwrap_or_default().to_string_lossy())?;
        require_unused(&path)?;
        let samples = self
            .samples
            .iter()
            .map(|path| self.read_sample(app, path))
            .collect::<Result<Vec<_>>>()?;
        let described = match &self.statement {
            Some(statement) => describe::write(&app.signals, statement, &path, &samples)?,
            None => self.write_from_samples(&path, &samples)?,
        };
        self.print_next_steps(&path, &described);
        Ok(())
    }

    fn write_from_samples(&self, path: &Path, samples: &[Sample]) -> Result<Described> {
        let inputs = Vec::from_iter(samples.iter().map(|sample| sample.input.as_str()));
        let mut description = from_samples(&inputs)
            .context("no input format fits all these samples. Are they inputs of one problem? If so, write the .puzzle file by hand")?;
        description
            .extend(self.samples_folder(path).map(|folder| format!("\nsamples \"{folder}\"\n")));
        store::write_new(path, description.as_bytes())?;
        Ok(Described { description, template: None })
    }

    /// Reads a sample input. Its answers are read only with `--statement`, to be saved beside the
    /// statement's own samples.
    fn read_sample(&self, app: &App, path: &Path) -> Result<Sample> {
        let input = File::or_standard_input(&app.signals, Some(path), MAX_INPUT_BYTES)?;
        let answers = store::answers_of(path).filter(|_| self.statement.is_some());
        let answers = answers.map(|path| File::read(&app.signals, &path)).transpose()?;
        Ok(Sample {
            input: input.text().into(),
            answer: answers.map(|file| file.text().into()),
            is_answer_unclear: false,
        })
    }

    /// Prints the new description, what it still lacks, and the command to run next.
    fn print_next_steps(&self, path: &Path, described: &Described) {
        console::say(
            PLAIN,
            &format!("wrote {}:\n\n{}", path.display(), console::indent(&described.description)),
        );
        let warn = |text: &str| console::say(WARNING, &format!("warning: {text}"));
        let questions = OpenQuestion::all_in(&described.description).len() as u64;
        if self.statement.is_none() {
            warn(
                "the limits are guesses, since samples do not show them. Correct them, or give --statement",
            );
        } else if questions > 0 {
            warn(&format!(
                "the description has {}, and a run is inconclusive while one is left. Each is a comment above. Add what the description lacks, if anything, and then delete the comment",
                count(questions, "open question")
            ));
        }
        if let Some(warning) = described.template_warning() {
            warn(&warning);
        }
        let is_interactive = matches!(described.template, Some((HelperRole::Interactor, _)));
        let puzzle_argument = shell_words::quote(&path_argument(path)).into_owned();
        let reference = if is_interactive { "" } else { " --reference brute.py" };
        let next = format!(
            "{} check {puzzle_argument}{reference} --source mine.cpp",
            checkout::program_name()
        );
        console::say(
            PLAIN,
            &format!(
                "Compare the description with the statement. Then run this with your own files:\n    {next}"
            ),
        );
    }

    /// The folder that holds exactly the given samples, as a path relative to the description.
    /// Returns `None` if there is no such folder, or if its name cannot be written in a
    /// description.
    fn samples_folder(&self, description: &Path) -> Option<String> {
        let canonical = |path: &Path| std::path::absolute(path).ok()?.canonicalize().ok();
        let folder = canonical(&self.samples[0])?.with_file_name("");
        let is_given = |found: &PathBuf| {
            self.samples.iter().any(|sample| canonical(sample) == canonical(found))
        };
        let found = store::inputs_in(&folder).ok()?;
        if found.is_empty() || !found.iter().all(is_given) {
            return None;
        }
        let description_folder =
            canonical(&std::path::absolute(description).ok()?.with_file_name(""))?;
        let common_depth = folder
            .components()
            .zip(description_folder.components())
            .take_while(|(left, right)| left == right)
            .count();
        let steps_up = description_folder.components().skip(common_depth).map(|_| Path::new(".."));
        let relative =
            PathBuf::from_iter(steps_up.chain(folder.iter().skip(common_depth).map(Path::new)));
        let text = relative.to_str().filter(|text| !text.contains(['"', '\n', '\r']))?;
        Some(if text.is_empty() { "." } else { text }.into())
    }
}

/// Writes the description derived from a package's statement to `NAME.puzzle`, where the name
/// defaults to the package's. The file is never put inside the package.
fn describe_package(app: &App, source: &Path, name: Option<&str>) -> Result<()> {
    let package = OpenPackage::open(app, source)?.package;
    let mut path = PathBuf::from(format!(
        "{}.puzzle",
        name.unwrap_or(&package.name).trim_end_matches(".puzzle")
    ));
    if store::is_within(&path, source) {
        path = source.join("..").join(path.file_name().unwrap_or_default());
    }
    require_unused(&path)?;
    let description = package.description_from_statement()?;
    store::write_new(&path, description.as_bytes())?;
    console::say(PLAIN, &format!("wrote {}:\n\n{}", path.display(), console::indent(&description)));
    console::say(PLAIN, "Compare the description with the statement, and correct it.");
    let prefix = QuestionKind::NotUnderstood.prefix();
    if description.contains(prefix) {
        console::say(PLAIN, &format!("Delete each `{prefix}` comment that you have dealt with."));
    }
    console::say(
        PLAIN,
        "Then move the file into the package's top folder, where gridcheck reads it instead of the statement.",
    );
    Ok(())
}

/// Fails if a file exists at `path`. `init` checks this first, so that it does no work for a
/// description that it could not save.
fn require_unused(path: &Path) -> Result<()> {
    ensure!(
        !path.exists(),
        "cannot write {}: the file already exists. Delete it, or choose another name",
        path.display()
    );
    Ok(())
}
