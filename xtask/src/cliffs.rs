//! `cargo xtask cliffs`: finds questions whose odds cost far more in one spelling than in another.

use anyhow::Result;

use crate::shell;

/// Generate questions of the size that games ask, and report the spellings whose odds are dear.
#[derive(Debug, clap::Args)]
pub struct Task {
    /// The seed of the first question.
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many questions to try.
    #[arg(long, default_value_t = 500)]
    questions: u64,
    /// The most dice in one question.
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u64).range(4..))]
    dice: u64,
}

impl Task {
    pub fn run(self) -> Result<()> {
        shell::run(
            shell::cargo()
                .args([
                    "run",
                    "--release",
                    "--package",
                    "dice-conformance",
                    "--example",
                    "cliffs",
                    "--",
                ])
                .args([self.seed, self.questions, self.dice].map(|number| number.to_string())),
        )
    }
}
