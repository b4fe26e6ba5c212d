//! Reads stored cases: `NAME.in` in the puzzle's text format, and its answers in `NAME.ans`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use gridcheck_fuzz::source::{BATCH, Entry};
use gridcheck_fuzz::{Answer, Puzzle};
use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use crate::Puzzles;
use crate::input::Input;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/corpus");

/// Stands in an `.ans` file for an answer that nothing could certify.
pub const UNKNOWN: &str = "?";

/// The puzzle's corpus as it was when this program was built, smallest first.
pub fn built_in(puzzle: &dyn Puzzle) -> Result<Vec<Entry>> {
    let open = |path: &Path| {
        let name = Path::new("corpus").join(path).display().to_string();
        let file = BUILT_IN.get_file(path).with_context(|| format!("{name} is missing"))?;
        Ok(Input { name, bytes: file.contents().into() })
    };
    let files = BUILT_IN.get_dir(puzzle.name()).into_iter().flat_map(Dir::files);
    let mut entries = Vec::new();
    for path in files.map(|file| file.path()).filter(|path| has_extension(path, "in")) {
        entries.extend(parse(puzzle, &open(path)?, open(&path.with_extension("ans")))?);
    }
    entries.sort_by_key(|entry| entry.cases.iter().map(|case| case.grid.len()).sum::<usize>());
    Ok(entries)
}

/// What some paths hold.
#[derive(Default)]
pub struct Stored {
    pub entries: Vec<(&'static dyn Puzzle, Entry)>,
    /// Files that belong to no case.
    pub strays: Vec<PathBuf>,
}

/// Reads these files, and every `.in` file below these folders.
pub fn load(puzzles: Puzzles, paths: &[PathBuf]) -> Result<Stored> {
    let mut stored = Stored::default();
    let mut inputs = BTreeSet::new();
    for path in paths {
        for file in files_below(path)? {
            let is_companion = has_extension(&file, "ans") || has_extension(&file, "desc");
            if is_companion && file.with_extension("in").exists() {
                inputs.insert(file.with_extension("in"));
            } else if has_extension(&file, "in") || (&file == path && !is_companion) {
                inputs.insert(file);
            } else {
                stored.strays.push(file);
            }
        }
    }
    for path in inputs {
        let input = Input::file(&path)?;
        let puzzle = identify(puzzles, &path, &input)?;
        let entries = parse(puzzle, &input, Input::file(&path.with_extension("ans")))?;
        stored.entries.extend(entries.into_iter().map(|entry| (puzzle, entry)));
    }
    Ok(stored)
}

/// The path itself if it is a file. Hidden files are editors' and our own unfinished ones.
pub fn files_below(path: &Path) -> Result<Vec<PathBuf>> {
    let is_visible = |entry: &walkdir::DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_visible)
    {
        let entry = entry.map_err(|error| anyhow!("{error}"))?;
        if !entry.file_type().is_dir() {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it == extension)
}

/// The puzzle that the file's folder is named after, or else the one whose format it has.
fn identify(puzzles: Puzzles, path: &Path, input: &Input) -> Result<&'static dyn Puzzle> {
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    if let Some(&named) = puzzles.iter().find(|puzzle| folder == puzzle.name()) {
        return Ok(named);
    }
    let mut complaints = String::new();
    for &puzzle in puzzles {
        match puzzle.read(&input.text()).find_map(Result::err) {
            None => return Ok(puzzle),
            Some(error) => complaints += &format!("\n  as {}: {error}", puzzle.name()),
        }
    }
    Err(anyhow!("{} is in no puzzle's format{complaints}", input.name))
}

/// A long file becomes several entries, so that it too is spread over the cores.
fn parse(puzzle: &dyn Puzzle, input: &Input, answers: Result<Input>) -> Result<Vec<Entry>> {
    let cases = input.cases(puzzle)?;
    ensure!(!cases.is_empty(), "{} holds no case", input.name);
    let answers = answers.with_context(|| format!("{} lacks its answers", input.name))?;
    let recorded = parse_answers(&answers)?;
    let (found, wanted) = (recorded.len(), cases.len());
    ensure!(
        found == wanted,
        "{} has {found} answers, but {} has {wanted} cases",
        answers.name,
        input.name
    );
    let entry = |(cases, recorded): (&[_], &[_])| Entry {
        name: input.name.clone(),
        cases: cases.into(),
        recorded: recorded.into(),
    };
    Ok(cases.chunks(BATCH).zip(recorded.chunks(BATCH)).map(entry).collect())
}

fn parse_answers(answers: &Input) -> Result<Vec<Option<Answer>>> {
    let mut recorded = Vec::new();
    for (number, line) in (1..).zip(answers.text().lines()) {
        for word in line.split_whitespace() {
            let answer = (word != UNKNOWN).then(|| word.parse()).transpose().ok();
            recorded.push(answer.with_context(|| {
                format!("{}: line {number}: {word:.30?} is not an answer", answers.name)
            })?);
        }
    }
    Ok(recorded)
}
