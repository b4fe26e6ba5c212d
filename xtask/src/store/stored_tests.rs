//! Loads a problem's stored tests: its samples, the failures that earlier runs saved, and its
//! *corpus* of regression tests.
//!
//! Each test is parsed by the problem's *description*, the `.puzzle` file that defines its valid
//! inputs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use gridcheck_description::Case;
use gridcheck_engine::Problem;
use gridcheck_generate::Entry;
use gridcheck_report::console::count;
use include_dir::{Dir, include_dir};

use super::File;
use super::listing::{has_extension, inputs_in};
use super::load::{StoredInput, Trust, load};
use crate::signals::Signals;

/// The repository's `corpus` folder, compiled into the program. `build.rs` sets the variable.
static BUILT_IN_CORPUS: Dir = include_dir!("$GRIDCHECK_CORPUS");

/// Loads the samples into the problem. A sample that breaks the description is an error, since that is
/// how a wrong description shows.
pub fn load_samples(signals: &Signals, problem: &mut Problem) -> Result<()> {
    let Some(folder) = &problem.samples_folder else { return Ok(()) };
    let paths = inputs_in(folder)?;
    ensure!(!paths.is_empty(), "{} has no sample: no file there ends in .in", folder.display());
    let samples = paths.iter().map(|path| load(signals, problem, path, Trust::Always));
    problem.tests.samples =
        samples.collect::<Result<_>>().context("a sample does not match the description")?;
    Ok(())
}

/// Loads the corpus, and the failures that earlier runs saved below `out`, into the problem.
///
/// A description may have changed since its cases were stored, which must not block a run. So a
/// file that cannot be loaded is left out, and a warning names it.
pub fn load_regressions(
    signals: &Signals,
    problem: &mut Problem,
    out: &Path,
) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut load_folder = |folder: PathBuf, trust, source_and_advice: &str| {
        let mut entries = Vec::new();
        let mut errors = Vec::new();
        for path in if folder.is_dir() { inputs_in(&folder)? } else { Vec::new() } {
            match load(signals, problem, &path, trust).map_err(|error| format!("{error:#}")) {
                Ok(entry) => entries.push(entry),
                Err(why) => errors.push(why.lines().next().unwrap_or_default().to_owned()),
            }
        }
        if !errors.is_empty() {
            let files = count(errors.len() as u64, "file");
            warnings
                .push(format!("skipped {files} {source_and_advice}:\n  {}", errors.join("\n  ")));
        }
        anyhow::Ok(smallest_first(entries))
    };
    let saved = load_folder(
        out.join(&problem.name),
        Trust::WithoutReference,
        "that an earlier run saved. If you have changed the description since, you can delete them",
    )?;
    let corpus = if problem.is_built_in() {
        built_in_corpus(problem)?
    } else {
        load_folder(
            corpus_folder(problem),
            Trust::Required,
            "of the regression tests. Correct or delete them",
        )?
    };
    problem.tests.saved = saved;
    problem.tests.corpus = corpus;
    Ok(warnings)
}

/// The folder of a problem's corpus, relative to gridcheck's repository or to the working folder.
pub fn corpus_folder(problem: &Problem) -> PathBuf {
    Path::new("corpus").join(&problem.name)
}

/// A built-in puzzle's corpus as it was when this program was built, smallest first.
pub fn built_in_corpus(problem: &Problem) -> Result<Vec<Entry>> {
    let open = |path: &Path| {
        let name = Path::new("corpus").join(path).display().to_string();
        BUILT_IN_CORPUS.get_file(path).map(|file| File { name, bytes: file.contents().into() })
    };
    let files = BUILT_IN_CORPUS.get_dir(&problem.name).into_iter().flat_map(Dir::files);
    let inputs = files.map(|file| file.path()).filter(|path| has_extension(path, "in"));
    let stored = inputs.filter_map(|path| {
        Some(StoredInput { input: open(path)?, answers: open(&path.with_extension("ans")) })
    });
    stored
        .map(|stored| stored.parse(problem, Trust::Required))
        .collect::<Result<_>>()
        .map(smallest_first)
}

/// Sorts inputs by their number of cells, which counts grid cells, list items, letters and repeated
/// values.
pub fn smallest_first(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by_key(|entry| entry.cases.iter().map(Case::cells).sum::<usize>());
    entries
}
