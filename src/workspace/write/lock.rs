//! Keeping other runs and signals away from a change in progress.

use std::fs::File;
use std::io;
use std::path::Path;

/// The right to write to a workspace, which one process has at a time. The system drops it with the process.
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
            // Some network file systems cannot lock a folder. The writer's own checks still hold there.
            _ => Ok(Self(folder)),
        }
    }
}

/// A child that was forked meanwhile shares the open folder, so closing it would not be enough.
#[cfg(unix)]
impl Drop for Lock {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

#[cfg(windows)]
impl Lock {
    /// Windows cannot lock a folder, so this holds a file that nobody else can open and that goes with its handle.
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

/// While this lives, Ctrl-C and its kin wait. They take effect when it is dropped.
///
/// It holds them off this thread only, so a program with several threads must handle them itself.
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
