//! Turns a statement into files: its description, its samples, and any checker or interactor to fill in.
//!
//! The *description* is the `.puzzle` file that defines the problem's valid inputs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridcheck_description::QuestionKind;
use gridcheck_engine::HelperRole;
use gridcheck_statement::{MAX_STATEMENT_BYTES, Sample, Template, from_statement};

use crate::signals::Signals;
use crate::store::{self, File};

/// The extensions of files that are read as statements where a puzzle is expected.
const STATEMENT_EXTENSIONS: [&str; 7] = ["html", "htm", "xhtml", "md", "markdown", "txt", "tex"];

/// The description that was written for a statement, and the checker or interactor that it still
/// needs.
pub struct Described {
    /// The text of the description.
    pub description: String,
    /// The role and the path of the script that the user has to fill in, if the problem needs one.
    pub template: Option<(HelperRole, PathBuf)>,
}

impl Described {
    /// Tells the user to fill in the checker or the interactor, if one was written beside the description.
    pub fn template_warning(&self) -> Option<String> {
        let (role, script) = self.template.as_ref()?;
        let script = script.display();
        Some(match role {
            HelperRole::Interactor => {
                format!(
                    "the problem is interactive, so it needs an interactor. Fill in the template {script}"
                )
            }
            _ => format!(
                "the statement may allow several answers, so it needs a checker. Fill in the template {script}, and name it in the description as the comment there says"
            ),
        })
    }
}

pub fn is_statement(path: &Path) -> bool {
    let is_known = |extension: &std::ffi::OsStr| {
        STATEMENT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    path.extension().is_some_and(is_known) && path.is_file()
}

/// Writes the description of the statement in `source` to `path`. The samples, and any template for
/// a checker or an interactor, go beside it. `extra_samples` are added to the statement's own.
pub fn write(
    signals: &Signals,
    source: &Path,
    path: &Path,
    extra_samples: &[Sample],
) -> Result<Described> {
    let file = File::or_standard_input(signals, Some(source), MAX_STATEMENT_BYTES)?;
    let inputs = Vec::from_iter(extra_samples.iter().map(|sample| sample.input.as_str()));
    let statement = from_statement(&file.text(), &inputs).context(file.name)?;
    // A sentence's fate says whether it was used, was harmless or was not understood.
    for sentence in &statement.sentences {
        tracing::debug!("{}: {}", sentence.fate, sentence.text);
    }

    let mut description = statement.description;
    let mut template = None;
    if let Some(unfinished) = statement.template {
        let (role, script) = match unfinished {
            Template::Checker(script) => (HelperRole::Checker, script),
            Template::Interactor(script) => (HelperRole::Interactor, script),
        };
        let name = template_name(path, role);
        if role == HelperRole::Interactor {
            description.insert_str(
                0,
                &format!("interactor \"{name}\"  # only this program reads the input below\n"),
            );
        } else {
            // The description has a comment that says that a checker is needed. The advice goes
            // just above that comment.
            let prefix = QuestionKind::NeedsChecker.prefix();
            let advice = format!(
                "# Fill in {name}, and then replace the next line with: checker \"{name}\""
            );
            description = description.replacen(prefix, &format!("{advice}\n{prefix}"), 1);
        }
        let script_path = path.with_file_name(name);
        // An existing script is kept, since the user may have completed it.
        if !script_path.exists() {
            store::write_new(&script_path, script.as_bytes())?;
        }
        template = Some((role, script_path));
    }
    let samples = Vec::from_iter(statement.samples.iter().chain(extra_samples));
    if !samples.is_empty() {
        let folder = format!("{}-samples", quotable_stem(path));
        save_samples(signals, &samples, &path.with_file_name(&folder))?;
        description += &format!("\nsamples \"{folder}\"\n");
    }
    store::write_new(path, description.as_bytes())?;
    Ok(Described { description, template })
}

/// The file name of the checker or the interactor that is written beside the description at `path`.
pub fn template_name(path: &Path, role: HelperRole) -> String {
    format!("{}-{role}.py", quotable_stem(path))
}

/// The description's file name without its extension, for naming the files beside it. Those names go
/// into the description, which has no way to escape a quote or a line break.
fn quotable_stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.replace(|symbol: char| symbol == '"' || symbol.is_control(), "_")
}

/// Writes the samples to a new folder. An existing folder is accepted only if it has these samples
/// already.
fn save_samples(signals: &Signals, samples: &[&Sample], folder: &Path) -> Result<()> {
    let mut files = Vec::new();
    for (number, sample) in (1..).zip(samples) {
        files.push((folder.join(format!("{number}.in")), &sample.input));
        files.extend(
            sample.answer.iter().map(|answer| (folder.join(format!("{number}.ans")), answer)),
        );
    }
    // Only the files that are missing or differ are left to write.
    files.retain(|(path, text)| {
        !File::read(signals, path).is_ok_and(|file| file.bytes == text.as_bytes())
    });
    ensure!(
        files.is_empty() || !folder.exists(),
        "cannot write {}: the folder already exists, and has other samples",
        folder.display()
    );
    files.iter().try_for_each(|(path, text)| store::write_new(path, text.as_bytes()))
}
