//! Finds the puzzle that a word names: a built-in one, or a `.puzzle` file.

use std::path::Path;

use anyhow::{Context, Result, bail};
use gridcheck_description::{Description, MAX_DESCRIPTION_BYTES};
use gridcheck_fuzz::Puzzle;
use gridcheck_fuzz::builtin::Extras;

use crate::store::File;

/// The puzzles that are compiled into this build. A run has few, and keeps them to its end.
#[derive(Clone, Copy)]
pub struct Catalog(pub &'static [&'static Extras]);

impl Catalog {
    pub fn all(self) -> Vec<&'static Puzzle> {
        self.0.iter().map(|extras| &*Box::leak(Puzzle::built_in(extras).into())).collect()
    }

    pub fn extras(self, name: &str) -> Option<&'static Extras> {
        self.0.iter().copied().find(|extras| extras.name == name)
    }

    pub fn find(self, word: &str) -> Result<&'static Puzzle> {
        let puzzle = match self.extras(word) {
            Some(extras) => Puzzle::built_in(extras),
            None if is_description(Path::new(word)) => described(Path::new(word))?,
            None => {
                let file = format!("{word}.puzzle");
                let hint = if Path::new(&file).exists() {
                    format!(". Did you mean {file}?")
                } else {
                    String::new()
                };
                bail!(
                    "there is no puzzle {word:?}; the puzzles are {}, or the path of a .puzzle file{hint}",
                    names(&self.all())
                )
            }
        };
        Ok(Box::leak(puzzle.into()))
    }

    /// The puzzle of that name, or all that are built in.
    pub fn select(self, word: Option<&str>) -> Result<Vec<&'static Puzzle>> {
        word.map_or_else(|| Ok(self.all()), |word| Ok(vec![self.find(word)?]))
    }
}

pub fn is_description(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("puzzle"))
}

pub fn names(puzzles: &[&Puzzle]) -> String {
    Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.name.as_str())).join(", ")
}

fn described(path: &Path) -> Result<Puzzle> {
    let file = File::read_up_to(path, MAX_DESCRIPTION_BYTES)?;
    let description = Description::parse(&file.text()).context(file.name.clone())?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    // It names a folder, which must be neither hidden nor another one.
    if name.starts_with('.') {
        bail!("{}: a puzzle's name cannot start with a dot", file.name);
    }
    Ok(Puzzle::described(name, Some(path.into()), description))
}
