//! Exact odds from icepool, which is installed in a virtual environment under `target/`.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::exact::Weights;
use crate::timing::{Job, Seconds};

const VERSION: &str = "2.2.2";
const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A workload runs this often, unless it has already had its allowance of seconds.
const RUNS: usize = 9;
const ALLOWANCE: f64 = 3.0;
const SAMPLES_IN_A_TURN: usize = 3;

pub struct Icepool {
    python: PathBuf,
}

impl Icepool {
    /// Installs it, unless that has been done.
    pub fn install(base: Option<&Path>) -> Result<Self> {
        let venv = Path::new(ROOT).join("../../target/bench/venv");
        let python = venv.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
        let installed = format!("import icepool; assert icepool.__version__ == '{VERSION}'");
        if !succeeds(Command::new(&python).args(["-c", &installed])) {
            eprintln!("installing icepool {VERSION}");
            output(recent_python(base)?.args(["-m", "venv", "--clear"]).arg(&venv))?;
            let pip = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
            output(Command::new(&python).args(pip).arg(format!("icepool=={VERSION}")))?;
        }
        Ok(Self { python })
    }

    /// Our best time and icepool's, taken in turns, with its answer. Each of its runs is a new process,
    /// since it remembers its answers.
    pub fn race(&self, mut ours: Job, code: &str) -> Result<(Seconds, Seconds, Weights)> {
        let rounds = ours.calibrate();
        let (mut best, weights) = self.run(code)?;
        let mut spent = best;
        for _ in 1..RUNS {
            (0..SAMPLES_IN_A_TURN).for_each(|_| ours.sample(rounds));
            if spent < ALLOWANCE {
                let (time, _) = self.run(code)?;
                (best, spent) = (best.min(time), spent + time);
            }
        }
        Ok((ours.best(), Seconds(best), weights))
    }

    /// The value of an expression that gives a whole number or a fraction, such as `7/2`.
    pub fn number(&self, code: &str) -> Result<String> {
        let text = self.print(&format!("Die([{code}])"))?;
        let row = text.lines().nth(1).and_then(|line| line.rsplit_once(' '));
        Ok(row.context("icepool printed no number")?.0.into())
    }

    fn run(&self, code: &str) -> Result<(f64, Weights)> {
        let text = self.print(code)?;
        let mut lines = text.lines();
        let time = lines.next().context("icepool printed nothing")?.parse()?;
        Ok((time, Weights::read(lines.filter_map(|line| line.rsplit_once(' ')))?))
    }

    fn print(&self, code: &str) -> Result<String> {
        let script = Path::new(ROOT).join("time_icepool.py");
        output(Command::new(&self.python).arg(script).arg(code))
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
    found
        .map(start)
        .context("icepool needs Python 3.12 or later: name one with --python, or pass --peers rust")
}

fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
