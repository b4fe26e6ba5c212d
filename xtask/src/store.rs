//! Writes cases in the corpus's layout. A reader never sees half a file, or half a case.

use std::fs::{self, Permissions};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{ErrorKind, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gridcheck_fuzz::Answer;
use gridcheck_fuzz::failure::{Culprit, Failure};
use tempfile::NamedTempFile;

use crate::console::printable;
use crate::corpus::UNKNOWN;
use crate::rig::Rig;

/// The three files of a stored case.
pub struct Record {
    input: String,
    answers: String,
    description: String,
}

impl Record {
    pub fn new(rig: &Rig, failure: &Failure, origin: &str) -> Self {
        let Failure { input, expected, fault, culprit, .. } = failure;
        let subject = match rig.options.words() {
            words if words.is_empty() || *culprit == Culprit::Solver => {
                "the built-in solver".into()
            }
            words => shell_words::join(words),
        };
        let description =
            format!("{} from {subject}: {}\nFound in {origin}.\n", fault.kind, fault.actual);
        let line =
            |answer: &Option<Answer>| answer.map_or(UNKNOWN.into(), |it| it.to_string()) + "\n";
        Self {
            input: rig.puzzle.write(input),
            answers: expected.iter().map(line).collect(),
            description: printable(&description),
        }
    }

    /// Saves it under a name made from its input, so that runs can share the folder.
    pub fn save_in(&self, folder: &Path, label: &str) -> Result<PathBuf> {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.input);
        let stem = folder.join(format!("{label}-{:012x}", hash >> 16));
        self.files(&stem).try_for_each(|(path, text)| write_atomically(&path, text.as_bytes()))?;
        Ok(with_suffix(&stem, "in"))
    }

    /// Saves it under this `stem`, unless another case has that.
    pub fn save_as(&self, stem: &Path) -> Result<PathBuf> {
        let is_other = |(path, text): (PathBuf, &str)| {
            fs::read(path).is_ok_and(|found| found != text.as_bytes())
        };
        let taken = || {
            format!("{} is another case; choose another name", with_suffix(stem, "in").display())
        };
        ensure!(!self.files(stem).skip(1).any(is_other), taken());
        for (index, (path, text)) in self.files(stem).enumerate() {
            match draft(&path, text.as_bytes())?.persist_noclobber(&path) {
                // A description may have been edited by hand.
                Err(error) if error.error.kind() == ErrorKind::AlreadyExists => {
                    ensure!(index == 0 || !is_other((path, text)), taken())
                }
                Err(error) => bail!("cannot write {}: {}", path.display(), error.error),
                Ok(_) => {}
            }
        }
        Ok(with_suffix(stem, "in"))
    }

    /// The input comes last: a case exists only once that does.
    fn files(&self, stem: &Path) -> impl Iterator<Item = (PathBuf, &str)> {
        let files = [("desc", &self.description), ("ans", &self.answers), ("in", &self.input)];
        files.map(|(suffix, text)| (with_suffix(stem, suffix), text.as_str())).into_iter()
    }
}

/// Unlike `with_extension`, this keeps a dot in the name.
fn with_suffix(stem: &Path, suffix: &str) -> PathBuf {
    let mut path = stem.as_os_str().to_owned();
    path.push(format!(".{suffix}"));
    path.into()
}

/// Refuses a name that could leave its folder, hide, or be taken for a flag.
pub fn parse_name(name: &str) -> Result<String> {
    let is_plain = name.starts_with(char::is_alphanumeric)
        && name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    ensure!(
        is_plain && name.len() <= 100,
        "a name is up to 100 letters, digits, '-', '_' and '.', and starts with a letter or digit"
    );
    Ok(name.into())
}

/// A device or pipe, such as `/dev/stdout`, is written in place: renaming would replace it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if fs::symlink_metadata(path).is_ok_and(|it| !it.is_file()) {
        fs::write(path, bytes)
    } else {
        draft(path, bytes)?.persist(path).map(drop).map_err(|error| error.error)
    };
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// A hidden file beside `path`, complete and on disk.
fn draft(path: &Path, bytes: &[u8]) -> Result<NamedTempFile> {
    let write = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        fs::create_dir_all(&folder)?;
        let mut file = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        std::io::Result::Ok(file)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

#[cfg(test)]
mod tests {
    use gridcheck_fuzz::failure::Fault;
    use gridcheck_fuzz::{Grid, wind::Wind};

    use super::*;
    use crate::options::SubjectOptions;

    #[test]
    fn the_description_blames_the_culprit() {
        let rig = Rig::new(&Wind, &SubjectOptions::mutant(Some("no-ties"))).unwrap();
        let description = |culprit| {
            let failure = Failure {
                input: vec![Grid::new(b"@*".into(), 2).into()],
                expected: vec![None],
                fault: Fault::bad_witness(2, "a flaw"),
                culprit,
                excuse: None,
                offset: 0,
            };
            Record::new(&rig, &failure, "a test").description
        };
        assert!(description(Culprit::Subject).starts_with("bad-witness from --mutant no-ties: 2"));
        assert!(description(Culprit::Solver).starts_with("bad-witness from the built-in solver"));
    }
}
