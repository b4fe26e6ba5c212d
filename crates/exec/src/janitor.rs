//! Sees to it that no process and no temporary file outlives a run, even after `kill -9`.
//!
//! The janitor is a process that waits for our end of a pipe to close, and then sweeps. A run that
//! ends in order does the sweeping itself, so that all is gone by the time it exits.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, Result};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use super::{Launch, spawn};

/// A process can leave its group, but it hands its environment down. So this marks descendants.
/// Its value starts with the name of the run's temporary folder, which is random.
pub(super) const MARK: &str = "GRIDCHECK_RUN";

const PREFIX: &str = "gridcheck-";

static JANITOR: Mutex<Option<(PathBuf, Child)>> = Mutex::new(None);

/// The run's temporary folder. The first call hires the janitor.
fn root() -> Result<PathBuf> {
    let mut janitor = JANITOR.lock().expect("no panic while it is held");
    if let Some((root, _)) = &*janitor {
        return Ok(root.clone());
    }
    spawn::prepare()?;
    let folder = tempfile::Builder::new()
        .prefix(PREFIX)
        .rand_bytes(12)
        .tempdir()
        .context("cannot make a temporary folder")?;
    let root = std::path::absolute(folder.path())?;
    let mut command = Launch::ourselves(["janitor"])?.command();
    command
        .arg(&root)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .process_group(0);
    *janitor = Some((
        root.clone(),
        spawn::spawn_in_turn(&mut command, None).context("cannot start a process")?,
    ));
    let _ = folder.keep();
    Ok(root)
}

/// A path in the run's temporary folder that has not been given out before.
fn new_path() -> Result<PathBuf> {
    static GIVEN: AtomicU64 = AtomicU64::new(0);
    Ok(root()?.join(GIVEN.fetch_add(1, Ordering::Relaxed).to_string()))
}

/// An empty folder that goes when the run ends.
pub fn new_folder() -> Result<PathBuf> {
    let folder = new_path()?;
    std::fs::create_dir(&folder).with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}

/// A value for [`MARK`] that no other process has, nor starts with.
pub(super) fn new_mark() -> Result<String> {
    Ok(format!("{}/", new_path()?.display()))
}

/// Kills every process whose mark starts with this.
pub(super) fn kill_marked(prefix: &str) {
    let entry = format!("{MARK}={prefix}");
    let details = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    // One that was forking as we looked has left a child.
    for _ in 0..3 {
        let mut system = System::new();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
        let is_marked = |process: &&sysinfo::Process| {
            process.environ().iter().any(|it| it.as_encoded_bytes().starts_with(entry.as_bytes()))
        };
        if system.processes().values().filter(is_marked).filter(|process| process.kill()).count()
            == 0
        {
            break;
        }
    }
}

fn sweep(root: &Path) {
    kill_marked(&format!("{}/", root.display()));
    let _ = std::fs::remove_dir_all(root);
}

/// Sweeps, and lets the janitor go.
pub fn finish() {
    if let Some((root, mut janitor)) = JANITOR.lock().ok().and_then(|mut janitor| janitor.take()) {
        sweep(&root);
        let _ = (janitor.kill(), janitor.wait());
    }
}

/// The janitor's side.
pub fn serve(root: &Path) -> Result<()> {
    let is_ours =
        root.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()));
    let is_temporary = root.parent() == Some(&std::path::absolute(std::env::temp_dir())?);
    anyhow::ensure!(is_ours && is_temporary, "`janitor` is only for gridcheck's own use");
    let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
    sweep(root);
    Ok(())
}
