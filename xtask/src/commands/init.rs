use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use gridcheck_description::{MAX_INPUT_BYTES, OpenQuestion, QuestionKind};
use gridcheck_report::console::{self, PLAIN, WARY, count};
use gridcheck_statement::{self as statement, MAX_STATEMENT_BYTES, Sample};

use crate::app::App;
use crate::checkout;
use crate::options::path_word;
use crate::store::{self, File};

/// Write NAME.puzzle from a problem's statement, or from its sample inputs
#[derive(Args)]
#[command(after_help = "\
Examples:
  gridcheck init rooms --statement task.html
  gridcheck init rooms --statement -           paste it, and end with Ctrl-D
  gridcheck init rooms samples/*.in            the layout alone, with guessed limits")]
pub struct Init {
    /// The puzzle's name
    name: String,
    /// The saved page, Markdown or copied text, in English; `-` is standard input
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Valid inputs, beside those that the statement has
    #[arg(value_name = "SAMPLE.in", required_unless_present = "statement")]
    samples: Vec<PathBuf>,
}

impl Init {
    pub fn run(self, app: &App) -> Result<()> {
        let stem = self.name.strip_suffix(".puzzle").unwrap_or(&self.name);
        let path = PathBuf::from(format!("{stem}.puzzle"));
        let name = store::parse_name(&path.file_stem().unwrap_or_default().to_string_lossy())?;
        ensure!(!path.exists(), "cannot write {}: it is there already", path.display());
        let given = self
            .samples
            .iter()
            .map(|path| self.read_sample(app, path))
            .collect::<Result<Vec<_>>>()?;
        let texts = Vec::from_iter(given.iter().map(|sample| sample.input.as_str()));
        let (mut description, folder) = match &self.statement {
            Some(statement) => {
                let file =
                    File::or_standard_input(&app.signals, Some(statement), MAX_STATEMENT_BYTES)?;
                let statement =
                    statement::from_statement(&file.text(), &texts).context(file.name)?;
                let folder = format!("{name}-samples");
                let samples = Vec::from_iter(statement.samples.iter().chain(&given));
                save_samples(app, &samples, &path.with_file_name(&folder))?;
                (statement.description, (!samples.is_empty()).then_some(folder))
            }
            None => {
                let description = statement::from_samples(&texts)
                    .context("no layout fits all these samples. Are they inputs of one problem? If so, describe it by hand")?;
                (description, self.samples_folder(&path))
            }
        };
        description.extend(folder.map(|it| format!("\nsamples \"{it}\"\n")));
        store::write_new(&path, description.as_bytes())?;
        self.advise(&path, &description);
        Ok(())
    }

    /// Answers are read only to be saved beside a statement's own samples.
    fn read_sample(&self, app: &App, path: &Path) -> Result<Sample> {
        let input = File::or_standard_input(&app.signals, Some(path), MAX_INPUT_BYTES)?;
        let answers = store::answers_of(path).filter(|_| self.statement.is_some());
        let answers = answers.map(|path| File::read(&app.signals, &path)).transpose()?;
        Ok(Sample { input: input.text().into(), answer: answers.map(|file| file.text().into()) })
    }

    fn advise(&self, path: &Path, description: &str) {
        console::say(
            PLAIN,
            &format!("wrote {}:\n\n{}", path.display(), console::indent(description)),
        );
        let warn = |text: &str| console::say(WARY, &format!("warning: {text}"));
        let questions = OpenQuestion::all_in(description);
        let number_of =
            |kind| questions.iter().filter(|question| question.kind == kind).count() as u64;
        let unknown = number_of(QuestionKind::NotUnderstood);
        if self.statement.is_none() {
            warn("samples show no limits, so these are guesses. Correct them, or give --statement");
        } else if unknown > 0 {
            warn(&format!(
                "{} not understood. Until you state that, an input may break the statement",
                count(unknown, "line")
            ));
        }
        if number_of(QuestionKind::NeedsChecker) > 0 {
            warn(
                "the statement allows several answers, so it needs a checker: add `checker \"check.py\"`, or give --checker",
            );
        }
        let word = shell_words::quote(&path_word(path)).into_owned();
        let next =
            format!("{} check {word} --reference brute.py --source mine.cpp", checkout::our_name());
        console::say(PLAIN, &format!("Hold it against the statement, and then run: {next}"));
    }

    /// The folder that holds these samples and no others, as the description would name it.
    fn samples_folder(&self, description: &Path) -> Option<String> {
        let real = |path: &Path| std::path::absolute(path).ok()?.canonicalize().ok();
        let folder = real(&self.samples[0])?.with_file_name("");
        let is_given = |found: &PathBuf| self.samples.iter().any(|it| real(it) == real(found));
        let found = store::inputs_in(&folder).ok()?;
        (!found.is_empty() && found.iter().all(is_given)).then_some(())?;
        let home = real(&std::path::absolute(description).ok()?.with_file_name(""))?;
        let shared = folder.components().zip(home.components()).take_while(|(a, b)| a == b).count();
        let up = home.components().skip(shared).map(|_| Path::new(".."));
        let relative = PathBuf::from_iter(up.chain(folder.iter().skip(shared).map(Path::new)));
        let text = relative.to_str().filter(|it| !it.contains(['"', '\n', '\r']))?;
        Some(if text.is_empty() { "." } else { text }.into())
    }
}

/// Writes the samples to a new folder.
fn save_samples(app: &App, samples: &[&Sample], folder: &Path) -> Result<()> {
    let files = (1..).zip(samples).flat_map(|(nth, it)| {
        [("in", Some(&it.input)), ("ans", it.answer.as_ref())]
            .map(|(kind, text)| Some((folder.join(format!("{nth}.{kind}")), text?)))
    });
    // Those of an earlier `init` may stay.
    let new = Vec::from_iter(files.flatten().filter(|(path, text)| {
        !File::read(&app.signals, path).is_ok_and(|it| it.bytes == text.as_bytes())
    }));
    ensure!(
        new.is_empty() || !folder.exists(),
        "cannot write {}: it is there already, with other samples",
        folder.display()
    );
    new.iter().try_for_each(|(path, text)| store::write_new(path, text.as_bytes()))
}
