//! Reads stored cases: `NAME.in` in the puzzle's text format, and its answers in `NAME.ans` or
//! `NAME.out`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use gridcheck_description::Case;
use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::run::UNKNOWN;
use gridcheck_generate::Entry;
use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::File;

static BUILT_IN: Dir = include_dir!("$GRIDCHECK_CORPUS");

const ANSWERS: [&str; 2] = ["ans", "out"];

/// The puzzle's corpus as it was when this program was built, smallest first.
pub fn embedded(puzzle: &Puzzle) -> Result<Vec<Entry>> {
    let open = |path: &Path| {
        let name = Path::new("corpus").join(path).display().to_string();
        BUILT_IN.get_file(path).map(|file| File { name, bytes: file.contents().into() })
    };
    let folder = BUILT_IN.get_dir(&puzzle.name);
    let paths = folder
        .into_iter()
        .flat_map(Dir::files)
        .map(|file| file.path())
        .filter(|path| has_extension(path, "in"));
    let entries = paths
        .filter_map(|path| Some(parse(puzzle, &open(path)?, open(&path.with_extension("ans")))));
    entries.collect::<Result<_>>().map(smallest_first)
}

pub fn smallest_first(mut entries: Vec<Entry>) -> Vec<Entry> {
    entries.sort_by_key(|entry| entry.cases.iter().map(Case::cells).sum::<usize>());
    entries
}

/// The inputs that some paths hold.
#[derive(Default)]
pub struct Listing {
    pub inputs: BTreeSet<PathBuf>,
    /// Files that belong to no case.
    pub strays: Vec<PathBuf>,
}

/// These files, and every `.in` file below these folders.
pub fn list(paths: &[PathBuf]) -> Result<Listing> {
    let mut listing = Listing::default();
    for path in paths {
        for file in files_below(path)? {
            let is_companion = ANSWERS.iter().chain(&["desc"]).any(|it| has_extension(&file, it));
            if is_companion && file.with_extension("in").exists() {
                listing.inputs.insert(file.with_extension("in"));
            } else if has_extension(&file, "in") || (&file == path && !is_companion) {
                listing.inputs.insert(file);
            } else {
                listing.strays.push(file);
            }
        }
    }
    Ok(listing)
}

/// The `.in` files in this very folder.
pub fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        std::fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| {
        has_extension(path, "in") && is_visible(path.file_name().unwrap_or_default())
    });
    paths.sort();
    Ok(paths)
}

/// Hidden files are editors' and our own unfinished ones.
fn is_visible(name: &std::ffi::OsStr) -> bool {
    !name.as_encoded_bytes().starts_with(b".")
}

/// The path itself if it is a file.
pub fn files_below(path: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || is_visible(entry.file_name())) {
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

pub fn answers_of(input: &Path) -> Option<PathBuf> {
    ANSWERS.iter().map(|it| input.with_extension(it)).find(|path| path.exists())
}

/// A stored case of this puzzle. There, an answer that is only `?` stands for none.
pub fn load(puzzle: &Puzzle, path: &Path) -> Result<Entry> {
    let entry = load_sample(puzzle, path)?;
    Ok(Entry { recorded: entry.recorded.filter(|text| text.trim() != UNKNOWN), ..entry })
}

/// An input with its answers, whatever those are.
pub fn load_sample(puzzle: &Puzzle, path: &Path) -> Result<Entry> {
    parse(
        puzzle,
        &File::input(puzzle, Some(path))?,
        answers_of(path).map(|it| File::read(&it)).transpose()?,
    )
}

/// The same for the puzzle that the file's folder is named after, or else the one whose format it has.
pub fn load_any(puzzles: &[&'static Puzzle], path: &Path) -> Result<(&'static Puzzle, Entry)> {
    let folder = path.parent().and_then(Path::file_name).unwrap_or_default();
    if let Some(&named) =
        puzzles.iter().find(|puzzle| puzzles.len() == 1 || *folder == *puzzle.name)
    {
        return Ok((named, load(named, path)?));
    }
    let (input, mut complaints) = (File::read(path)?, String::new());
    for &puzzle in puzzles {
        match puzzle.read(&input.text()) {
            Ok(_) => return Ok((puzzle, load(puzzle, path)?)),
            Err(error) => complaints += &format!("\n  as {}: {error}", puzzle.name),
        }
    }
    Err(anyhow!(
        "{} is in no built-in puzzle's format; for a described one, name its .puzzle file first{complaints}",
        input.name
    ))
}

fn parse(puzzle: &Puzzle, input: &File, answers: Option<File>) -> Result<Entry> {
    let cases = input.cases(puzzle)?;
    let text = answers.as_ref().map(File::text);
    let answers = answers.as_ref().map(|it| it.name.as_str()).zip(text.as_deref());
    let recorded = puzzle.read_answers((&input.name, cases.len()), answers)?;
    Ok(Entry { name: input.name.clone(), cases, recorded })
}
