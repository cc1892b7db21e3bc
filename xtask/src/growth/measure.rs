//! The processor time and peak memory of one run of a command.
//!
//! The system gives one peak for all of a process's children together. So each run has a parent of
//! its own, which is this program started again.

use std::ffi::{OsStr, OsString};
use std::io::{Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::Result;
use nix::sys::resource::{Resource, UsageWho, getrusage, setrlimit};
use nix::sys::time::TimeValLike;
use serde::{Deserialize, Serialize};

use crate::shell;

/// A run that no limit stops is not let take the whole machine.
const MOST_BYTES: u64 = 2 << 30;

#[derive(Debug, Deserialize, Serialize)]
pub struct Usage {
    pub seconds: f64,
    pub megabytes: f64,
    /// There is none if a signal ended it.
    pub status: Option<i32>,
}

/// Runs a command on some standard input, and ends it after `most_seconds` of processor time.
pub fn run(program: &Path, arguments: &[String], input: &str, most_seconds: f64) -> Result<Usage> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input.as_bytes())?;
    file.rewind()?;
    let mut parent = Command::new(std::env::current_exe()?);
    parent.args(["growth", "--measure", &most_seconds.ceil().to_string()]);
    Ok(serde_json::from_str(&shell::read(parent.arg(program).args(arguments).stdin(file))?)?)
}

/// Runs a command as this process's only child, and prints its [`Usage`].
pub fn as_parent(most_seconds: u64, program: &OsStr, arguments: &[OsString]) -> Result<()> {
    setrlimit(Resource::RLIMIT_CPU, most_seconds, most_seconds)?;
    setrlimit(Resource::RLIMIT_CORE, 0, 0)?;
    // macOS does not enforce this one.
    if cfg!(target_os = "linux") {
        setrlimit(Resource::RLIMIT_DATA, MOST_BYTES, MOST_BYTES)?;
    }
    let status = Command::new(program)
        .args(arguments)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()?;
    let used = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    let bytes_in_a_unit = if cfg!(target_os = "macos") { 1.0 } else { 1024.0 };
    let usage = Usage {
        seconds: (used.user_time() + used.system_time()).num_microseconds() as f64 / 1e6,
        megabytes: used.max_rss() as f64 * bytes_in_a_unit / 1e6,
        status: status.code(),
    };
    println!("{}", serde_json::to_string(&usage)?);
    Ok(())
}
