//! `cargo xtask docs`: runs the manual's commands, and draws its pictures.
//!
//! In a `console` block, each line that starts with `$ dice` is run, and what follows it is its output.
//! After `$ cat FILE` comes that file. A command goes on over further lines while a quote is open.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::generated::Mode;
use crate::shell;

/// Each picture, and the command that prints it.
const PICTURES: [(&str, &str); 3] = [
    (
        "docs/pig.svg",
        "dice strategy -f docs/pig.dice --var goal=60 --at you=30 --size 720x480 --format svg",
    ),
    ("docs/odds.svg", "dice odds 4d6dl 3d6 4d6!kh3 --format svg"),
    (
        "docs/skirmish/damage.svg",
        "dice table -f docs/skirmish/rules.dice --var armour=0..6 --chart line --no-notes \
         --title 'Damage of one attack' --format svg",
    ),
];

/// Run the examples in the README and in docs/, and write down what they print.
#[derive(Debug, clap::Args)]
pub struct Task {
    #[command(flatten)]
    mode: Mode,
    /// The `dice` command to run [default: one that is built now].
    #[arg(long)]
    dice: Option<PathBuf>,
}

impl Task {
    pub fn run(self) -> Result<()> {
        let dice = self.dice.map_or_else(build_dice, |dice| Ok(dice.canonicalize()?))?;
        let pages = shell::files(&shell::root().join("docs"), "md")?;
        for page in pages.into_iter().chain([shell::root().join("README.md")]) {
            let executed = execute(&dice, &std::fs::read_to_string(&page)?);
            self.mode.write(&page, executed.with_context(|| format!("in {}", page.display()))?)?;
        }
        PICTURES.iter().try_for_each(|(path, command)| {
            self.mode.write(&shell::root().join(path), output(&dice, command)?)
        })
    }
}

fn build_dice() -> Result<PathBuf> {
    shell::run(shell::cargo().args(["build", "--quiet", "--package", "dice-cli"]))?;
    // This task is built in the same folder.
    Ok(std::env::current_exe()?.with_file_name(format!("dice{}", std::env::consts::EXE_SUFFIX)))
}

fn execute(dice: &Path, page: &str) -> Result<String> {
    let (mut executed, mut in_console) = (String::new(), false);
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        let is_fence = line.starts_with("```");
        let command = line.strip_prefix("$ ").filter(|_| in_console);
        if is_fence || command.is_some() || !in_console {
            executed += line;
            executed.push('\n');
        }
        in_console = if is_fence { line == "```console" } else { in_console };
        if let Some(command) = command {
            let mut command = command.to_owned();
            while shlex::split(&command).is_none() {
                let more = lines.next().context("a quote is never closed")?;
                executed += &format!("{more}\n");
                command += &format!("\n{more}");
            }
            executed += &output(dice, &command).with_context(|| format!("running `{command}`"))?;
        }
    }
    Ok(executed)
}

/// A command may fail only if it ends with `# refused`, and then it must.
fn output(dice: &Path, command: &str) -> Result<String> {
    let words = shlex::split(command).context("its quotes do not close")?;
    if let [cat, file] = &words[..]
        && cat == "cat"
    {
        return Ok(std::fs::read_to_string(shell::root().join(file))?);
    }
    ensure!(
        words.first().is_some_and(|program| program == "dice"),
        "only `dice` and `cat` can be run"
    );
    let output = Command::new(dice)
        .args(&words[1..])
        .current_dir(shell::root())
        .env("NO_COLOR", "1")
        .env_remove("COLUMNS")
        .output()?;
    let (printed, errors) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
    ensure!(
        output.status.success() != command.ends_with("# refused"),
        "it ended with {}: {errors}",
        output.status
    );
    Ok(printed + &errors)
}
