//! Protecting a change in progress from other processes and from signals.

use std::fs::File;
use std::io;
use std::path::Path;

/// An exclusive lock on a workspace. The system releases it when the process ends.
pub(super) struct Lock(#[cfg_attr(not(unix), expect(dead_code, reason = "closing it unlocks"))] File);

fn busy() -> io::Error {
    io::Error::new(io::ErrorKind::ResourceBusy, "another apply or undo is at work in it")
}

#[cfg(unix)]
impl Lock {
    pub(super) fn take(root: &Path) -> io::Result<Self> {
        let folder = File::open(root)?;
        match folder.try_lock() {
            Err(std::fs::TryLockError::WouldBlock) => Err(busy()),
            // Some network file systems cannot lock a folder, so go on without the lock. The writer still checks that
            // no file has changed.
            _ => Ok(Self(folder)),
        }
    }
}

/// Unlocks explicitly. A forked child process shares the open folder, so closing the folder would not release the lock.
#[cfg(unix)]
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

#[cfg(windows)]
impl Lock {
    /// Windows cannot lock a folder. Instead, this opens a lock file that no other process can open, and that is
    /// deleted when it is closed.
    pub(super) fn take(root: &Path) -> io::Result<Self> {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;
        const ERROR_SHARING_VIOLATION: i32 = 32;
        let mut options = File::options();
        options
            .write(true)
            .create(true)
            .truncate(false)
            .share_mode(0)
            .custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        match options.open(root.join(format!("{}.lock", crate::paths::WORK_FOLDER))) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Err(busy()),
            opened => opened.map(Self),
        }
    }
}

/// Blocks SIGINT (Ctrl-C), SIGTERM, SIGHUP and SIGQUIT. A blocked signal is delivered when this guard is dropped.
///
/// The signals are blocked on this thread only, so a program with several threads must handle them itself.
#[must_use]
pub(crate) struct HeldSignals(#[cfg(unix)] Option<nix::sys::signal::SigSet>);

impl HeldSignals {
    #[cfg(unix)]
    pub(crate) fn new() -> Self {
        use nix::sys::signal::{SigSet, SigmaskHow, Signal};
        let signals = SigSet::from_iter([Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT]);
        Self(signals.thread_swap_mask(SigmaskHow::SIG_BLOCK).ok())
    }

    #[cfg(not(unix))]
    pub(crate) fn new() -> Self {
        Self()
    }
}

#[cfg(unix)]
impl Drop for HeldSignals {
    fn drop(&mut self) {
        if let Some(before) = self.0 {
            let _ = before.thread_set_mask();
        }
    }
}
