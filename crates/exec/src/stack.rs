//! How much stack a program gets: as much as its memory limit, as on a judge, if the system lets us.

use std::sync::LazyLock;

use bytesize::ByteSize;
use rustix::process::{Resource, getrlimit};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

/// Every thread reserves as much as the main one may have, and the system refuses more than it has.
fn wish(memory_limit: u64) -> u64 {
    static MACHINE: LazyLock<u64> = LazyLock::new(|| {
        System::new_with_specifics(
            RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()),
        )
        .total_memory()
    });
    memory_limit.min((*MACHINE / 2).max(1 << 30))
}

pub(super) fn size(memory_limit: u64) -> u64 {
    wish(memory_limit).min(getrlimit(Resource::Stack).maximum.unwrap_or(u64::MAX))
}

/// What the reader of a crash must know, if the stack is smaller than we say.
pub(super) fn shortfall(memory_limit: u64) -> Option<String> {
    let (size, wish) = (ByteSize(size(memory_limit)), ByteSize(wish(memory_limit)));
    (size < wish).then(|| {
        format!(
            "its stack was only {size} and not {wish}, because of a hard limit (see `ulimit -Hs`), so a judge may not see this crash. \
             `ulimit -s` sets that limit too; use `ulimit -Ss`, or a new shell\n"
        )
    })
}
