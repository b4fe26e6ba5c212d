//! A process's standard output. It is a file, as on a judge: into a pipe some runtimes write later,
//! and drop the rest when they exit.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

pub(super) struct OutputFile(File);

impl OutputFile {
    pub fn new() -> io::Result<Self> {
        #[cfg(target_os = "linux")]
        let file = rustix::fs::memfd_create("output", rustix::fs::MemfdFlags::CLOEXEC)?.into();
        #[cfg(not(target_os = "linux"))]
        let file = tempfile::tempfile()?;
        Ok(Self(file))
    }

    /// The process's end, which shares its position with ours.
    pub fn for_child(&self) -> io::Result<File> {
        self.0.try_clone()
    }

    pub fn size(&self) -> io::Result<u64> {
        Ok(self.0.metadata()?.len())
    }

    /// Empties it, and gives what it held unless that is more than `most`.
    pub fn take(&mut self, most: u64) -> io::Result<Option<Vec<u8>>> {
        let size = self.size()?;
        let mut bytes = (size <= most).then(|| vec![0; size as usize]);
        if size > 0 {
            bytes.iter_mut().try_for_each(|bytes| self.0.read_exact_at(bytes, 0))?;
            self.0.set_len(0)?;
            self.0.rewind()?;
        }
        Ok(bytes)
    }
}
