//! Reading a file, or standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use gridcheck_fuzz::{Case, Puzzle};

use crate::console;

const MAX_BYTES: u64 = 1 << 30;

pub struct Input {
    /// What errors call it.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    /// No path, or `-`, is standard input.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        match path.filter(|&path| path != Path::new("-")) {
            Some(path) => Self::file(path),
            None => {
                if io::stdin().is_terminal() {
                    console::note("reading standard input; end it with Ctrl-D");
                }
                let bytes = read(io::stdin().lock(), 0).context("cannot read standard input")?;
                Ok(Self { name: "standard input".into(), bytes })
            }
        }
    }

    pub fn file(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = File::open(path)
            .map_err(Into::into)
            .and_then(|file| read(&file, file.metadata()?.len()));
        Ok(Self { bytes: bytes.with_context(|| format!("cannot read {name}"))?, name })
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        gridcheck_solver::decode(&self.bytes)
    }

    pub fn cases(&self, puzzle: &dyn Puzzle) -> Result<Vec<Case>> {
        puzzle.read(&self.text()).collect::<Result<_>>().context(self.name.clone())
    }
}

/// A pipe or device does not know its `size`, so the limit is checked before and after.
fn read(source: impl Read, size: u64) -> Result<Vec<u8>> {
    let check = |size| {
        ensure!(size <= MAX_BYTES, "it is larger than the limit of 1 GiB");
        Ok(())
    };
    check(size)?;
    let mut bytes = Vec::with_capacity(size as usize);
    source.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
    check(bytes.len() as u64)?;
    Ok(bytes)
}
