//! Turns what a failed fuzz run left behind into a shrunk grid.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use gridcheck_fuzz::bytes;
use gridcheck_fuzz::source::{Entry, Source};

use super::Target;
use crate::options::SubjectOptions;
use crate::report::Finding;
use crate::rig::Rig;
use crate::session::Session;
use crate::{corpus, store};

/// The inputs that libFuzzer blames. One that was merely slow is no failure.
pub(super) fn artifacts(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = corpus::files_below(folder)?;
    files.retain(|file| {
        !file.file_name().unwrap_or_default().to_string_lossy().starts_with("slow-")
    });
    Ok(files)
}

/// The last inputs of the processes that can have been running at the end.
pub(super) fn latest_trails(folder: &Path, jobs: usize) -> Result<Vec<PathBuf>> {
    let mut files = corpus::files_below(folder)?;
    files.sort_by_key(|file| Reverse(file.metadata().and_then(|it| it.modified()).ok()));
    files.truncate(2 * jobs);
    Ok(files)
}

/// Keeps the `suspects`, and shrinks the first that fails here too. If none does, or the target
/// takes no grid, the first is shown as it is.
pub(super) fn follow_up(
    session: &mut Session,
    target: Target,
    subject: &SubjectOptions,
    suspects: &[PathBuf],
    log: &str,
) -> Result<()> {
    let suspects = suspects.iter().map(|path| Suspect::keep(session, target, path));
    let suspects = suspects.collect::<Result<Vec<_>>>()?;
    let first = &suspects[0];
    let (input, shrunk) = match target {
        Target::Readers(_) => (first.bytes.escape_ascii().to_string(), Ok(())),
        Target::Puzzle(puzzle) => {
            let entry = |suspect: &Suspect| {
                let cases = vec![bytes::decode(puzzle, &suspect.bytes)];
                Entry { name: suspect.origin.clone(), cases, recorded: Vec::new() }
            };
            let (rig, source) =
                (Rig::new(puzzle, subject)?, Source::Listed(suspects.iter().map(entry).collect()));
            (
                puzzle.write(&entry(first).cases),
                session.hunt(&rig, [("shrink", rig.campaign(source))]),
            )
        }
    };
    // The fuzz build also checks for overflow, so it can crash where this one does not.
    if !session.is_over() {
        let is_noise = |line: &&str| !line.contains("panicked") && !line.contains("ERROR");
        let detail = Vec::from_iter(log.lines().skip_while(is_noise).take(20)).join("\n");
        let command = first.file.as_ref().map(|file| {
            format!(
                "cargo fuzz run --sanitizer none {} {}",
                target.name(),
                shell_words::quote(file)
            )
        });
        let crash = Finding::raw_crash(target.name(), input, first.origin.clone());
        session.add_finding(Finding { detail, file: first.file.clone(), command, ..crash });
    }
    shrunk
}

struct Suspect {
    bytes: Vec<u8>,
    origin: String,
    file: Option<String>,
}

impl Suspect {
    /// The folder is hidden, so that `replay` does not take its files for cases.
    fn keep(session: &mut Session, target: Target, path: &Path) -> Result<Self> {
        let (bytes, name) = (fs::read(path)?, path.file_name().unwrap_or_default());
        let kept =
            std::path::absolute(session.out())?.join(".artifacts").join(target.name()).join(name);
        let saved = store::write_atomically(&kept, &bytes);
        let saved = saved.map_err(|error| session.warn(format!("{error:#}")));
        let origin = format!("libFuzzer's {}", name.display());
        Ok(Self { bytes, origin, file: saved.ok().map(|()| kept.display().to_string()) })
    }
}
