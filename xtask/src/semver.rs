//! `cargo xtask semver`: has a public promise been broken since some commit?

use std::process::Command;

use anyhow::{Context, Result};

use crate::shell;

/// Check that the libraries' public API is compatible with that of an earlier commit.
#[derive(Debug, clap::Args)]
pub struct Task {
    /// The commit, tag or branch to compare with.
    commit: String,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let commit = shell::read(
            Command::new("git")
                .current_dir(shell::root())
                .args(["rev-parse", "--verify", "--quiet", "--end-of-options"])
                .arg(format!("{}^{{commit}}", self.commit)),
        )
        .with_context(|| format!("`{}` is not a commit", self.commit))?;
        shell::read(shell::cargo().args(["semver-checks", "--version"]))
            .context("install it with `cargo install --locked cargo-semver-checks`")?;
        // Judged as a minor release whatever the version numbers say: raising them excuses nothing.
        let mut check = shell::cargo();
        check.args(["semver-checks", "--workspace", "--all-features", "--release-type", "minor"]);
        check.args(["--baseline-rev", commit.trim()]);
        // These are only there for the Python package and for `dice-odds`, and have no API.
        check.args(["--exclude", "dice-cli", "--exclude", "dice-markov"]);
        for name in crates_since(commit.trim())? {
            eprintln!("{name} is new since {}, so it has no promise to keep", self.commit);
            check.args(["--exclude", &name]);
        }
        shell::run(&mut check)
    }
}

/// The crates that `commit` did not have. Each is in a folder of its own name.
fn crates_since(commit: &str) -> Result<Vec<String>> {
    let mut git = Command::new("git");
    git.current_dir(shell::root()).args(["ls-tree", "--name-only", commit, "crates/"]);
    let old = shell::read(&mut git)?;
    let mut new = Vec::new();
    for entry in shell::root().join("crates").read_dir()? {
        let folder = entry?.path();
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let was_there = old.lines().any(|path| path.strip_prefix("crates/") == Some(&name));
        if !was_there && folder.join("Cargo.toml").is_file() {
            new.push(name.into_owned());
        }
    }
    new.sort();
    Ok(new)
}
