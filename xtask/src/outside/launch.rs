//! How to start a program, and what must live for as long as it can be started.

use std::ffi::OsString;
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use super::Group;

/// The label of the process groups that subjects run in.
pub(super) const LABEL: &str = "subject";

#[derive(Default)]
pub struct Launch {
    pub words: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
    /// Memory that its runtime needs, which does not count towards the limit.
    pub overhead: u64,
    _folder: Option<TempDir>,
    _sweeper: Option<Sweeper>,
}

impl Launch {
    /// A user's program.
    pub fn new(words: Vec<OsString>) -> Self {
        Self { words, _sweeper: Some(Sweeper), ..Self::default() }
    }

    /// This very program, with these arguments.
    pub fn ourselves<'a>(arguments: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let mut words = vec![std::env::current_exe()?.into()];
        words.extend(arguments.into_iter().map(Into::into));
        Ok(Self { words, ..Self::default() })
    }

    /// Keeps the folder that it was built in.
    pub(super) fn keeping(self, folder: TempDir) -> Self {
        Self { _folder: Some(folder), ..self }
    }

    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).envs(self.environment.iter().cloned());
        command
    }
}

/// In the end, kills any daemon that a run which exited by itself left behind.
struct Sweeper;

impl Drop for Sweeper {
    fn drop(&mut self) {
        Group::kill_strays(LABEL);
    }
}
