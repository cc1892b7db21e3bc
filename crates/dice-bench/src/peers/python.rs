//! Packages for Python, each of which is installed in a virtual environment under `target/`.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The interpreter of one environment.
pub struct Python(PathBuf);

impl Python {
    /// Installs a package with the `base` interpreter, unless that has been done.
    pub fn with(base: Option<&Path>, package: &str, version: &str) -> Result<Self> {
        let python = Self::of(package);
        let installed = format!(
            "from importlib.metadata import version; assert version('{package}') == '{version}'"
        );
        if !succeeds(Command::new(&python.0).args(["-c", &installed])) {
            eprintln!("installing {package} {version}");
            python.install_afresh(base, format!("{package}=={version}"))?;
        }
        Ok(python)
    }

    /// Builds and installs our own package, as it now stands.
    pub fn with_our_package(base: Option<&Path>) -> Result<Self> {
        eprintln!("building dice-toolkit");
        let python = Self::of("dice-toolkit");
        python.install_afresh(base, Path::new(ROOT).join("../dice-python"))?;
        Ok(python)
    }

    /// What one of this crate's scripts prints, in a new process.
    pub fn run(&self, script: &str, argument: &str) -> Result<String> {
        output(Command::new(&self.0).arg(Path::new(ROOT).join(script)).arg(argument))
    }

    fn of(package: &str) -> Self {
        let venv = Path::new(ROOT).join("../../target/bench/venv").join(package);
        Self(venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }))
    }

    fn install_afresh(&self, base: Option<&Path>, requirement: impl AsRef<OsStr>) -> Result<()> {
        let venv = self.0.ancestors().nth(2).context("the interpreter is in no environment")?;
        output(recent_python(base)?.args(["-m", "venv", "--clear"]).arg(venv))?;
        self.install(requirement)
    }

    /// Adds a package to the environment.
    pub fn install(&self, requirement: impl AsRef<OsStr>) -> Result<()> {
        let mut pip = Command::new(&self.0);
        pip.args(["-m", "pip", "install", "--quiet", "--disable-pip-version-check"]);
        pip.env("CARGO_TARGET_DIR", Path::new(ROOT).join("../../target/python"));
        output(pip.arg(requirement)).map(drop)
    }
}

fn recent_python(chosen: Option<&Path>) -> Result<Command> {
    let start = |program: &Path| {
        let mut command = Command::new(program);
        // pyenv hides the versions that are not selected.
        command.env("PYENV_VERSION", "3.12");
        command
    };
    let usual = ["python3.12", "python3.13", "python3.14", "python3", "python"].map(Path::new);
    let recent = "import sys; assert sys.version_info >= (3, 12)";
    let candidates = chosen.map_or(usual.to_vec(), |chosen| vec![chosen]);
    let found = candidates.into_iter().find(|python| succeeds(start(python).args(["-c", recent])));
    found.map(start).context(
        "the peers need Python 3.12 or later: name one with --python, or pass --peers rust",
    )
}

fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
