//! Ctrl-C, which neither loses a simulation nor leaves the draft of a file behind.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, process};

use dice_core::ErrorKind;

use crate::failure::{self, Result};

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
static HAS_HAPPENED: AtomicBool = AtomicBool::new(false);
static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);

/// From now on the first Ctrl-C only asks the command to stop. A second ends the process.
pub fn defer() {
    IS_DEFERRED.store(true, Relaxed);
    listen();
}

pub fn is_deferred() -> bool {
    IS_DEFERRED.load(Relaxed)
}

/// Fails once Ctrl-C has asked the command to stop.
pub fn check() -> Result<()> {
    match HAS_HAPPENED.load(Relaxed) {
        true => Err(dice_core::Error::new(ErrorKind::Cancelled, "stopped by Ctrl-C").into()),
        false => Ok(()),
    }
}

/// The file to remove if Ctrl-C ends the process, which it cannot do while this is held.
pub fn draft() -> MutexGuard<'static, Option<PathBuf>> {
    listen();
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen() {
    static HANDLER: Once = Once::new();
    // Without a handler the run is as good; Ctrl-C just ends it abruptly.
    HANDLER.call_once(|| _ = ctrlc::set_handler(handle));
}

fn handle() {
    if !is_deferred() || HAS_HAPPENED.swap(true, Relaxed) {
        // Held to the end, so that no other draft is begun.
        let draft = draft();
        _ = draft.as_ref().map(fs::remove_file);
        process::exit(failure::INTERRUPTED.into());
    }
}
