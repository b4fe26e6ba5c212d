//! A child process and all that it starts: measured together, and killed together.

use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitStatus};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};

use crate::interrupt;

/// A process can leave its group, but it hands its environment down. So this marks descendants.
const MARK: &str = "GRIDCHECK_RUN";

const SAMPLE_EVERY: Duration = Duration::from_millis(10);

/// Looking for new members means reading every process, so only every so many samples do it.
const SAMPLES_PER_CENSUS: u32 = 8;

/// Dropping it kills the process group.
pub struct Group {
    pub child: Child,
    id: Pid,
    mark: String,
    is_reaped: bool,
    sampled: Instant,
    samples: u32,
    system: Option<System>,
}

impl Group {
    /// `label` lets [`Group::kill_strays`] find what is left of many groups at once.
    pub fn spawn(mut command: Command, label: &str) -> Result<Self> {
        static SPAWNED: AtomicU64 = AtomicU64::new(0);
        interrupt::defer();
        // Shrinking a crash would otherwise write thousands of core files.
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        let mark = format!("{}{}.", mark_prefix(label), SPAWNED.fetch_add(1, Ordering::Relaxed));
        let child = command.env(MARK, &mark).process_group(0).spawn();
        let child = child.with_context(|| format!("cannot run {:?}", command.get_program()))?;
        let (id, sampled) = (Pid::from_child(&child), Instant::now());
        Ok(Self { child, id, mark, is_reaped: false, sampled, samples: 0, system: None })
    }

    /// Leaves the child unreaped, so that no other group can take its id before we kill this one.
    pub fn has_exited(&self) -> Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.id), options)?.is_some())
    }

    /// Samples resident memory if a sample is due. A limit on address space would be simpler, but
    /// the JVM and ASan reserve far more than they use.
    pub fn exceeds_memory(&mut self, limit: u64) -> bool {
        if self.sampled.elapsed() < SAMPLE_EVERY {
            return false;
        }
        self.samples += 1;
        let system = self.system.get_or_insert_with(System::new);
        let bare = ProcessRefreshKind::nothing().without_tasks();
        if self.samples.is_multiple_of(SAMPLES_PER_CENSUS) {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, bare);
        }
        let mut members = vec![sysinfo::Pid::from_u32(self.child.id())];
        while let Some((&next, _)) = system.processes().iter().find(|(pid, process)| {
            !members.contains(pid)
                && process.parent().is_some_and(|parent| members.contains(&parent))
        }) {
            members.push(next);
        }
        system.refresh_processes_specifics(
            ProcessesToUpdate::Some(&members),
            true,
            bare.with_memory(),
        );
        self.sampled = Instant::now();
        members.iter().filter_map(|&pid| system.process(pid)).map(|it| it.memory()).sum::<u64>()
            > limit
    }

    /// Kills what is left of the group, and says how the child ended.
    pub fn finish(&mut self) -> Result<ExitStatus> {
        if !self.is_reaped {
            let was_running = !self.has_exited()?;
            // These fail only if nobody is left.
            let _ = process::kill_process_group(self.id, Signal::KILL);
            let _ = self.child.kill();
            if was_running {
                kill_marked(&self.mark);
            }
            self.is_reaped = true;
        }
        Ok(self.child.wait()?)
    }

    /// Kills the descendants that left any group with this label.
    pub fn kill_strays(label: &str) {
        kill_marked(&mark_prefix(label));
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.finish();
    }
}

/// Random, since a process id may come round again while an old run's daemon still bears it.
fn mark_prefix(label: &str) -> String {
    static RUN: LazyLock<u64> = LazyLock::new(rand::random);
    format!("{:x}.{label}.", *RUN)
}

fn kill_marked(prefix: &str) {
    let entry = format!("{MARK}={prefix}");
    let mut system = System::new();
    let details = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details);
    for process in system.processes().values() {
        if process.environ().iter().any(|it| it.as_encoded_bytes().starts_with(entry.as_bytes())) {
            process.kill();
        }
    }
}
