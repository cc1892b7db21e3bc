//! `dice explain`.

use std::process::ExitCode;

use dice_report::{Style, Task, task};

use crate::answer::Answer;
use crate::failure::Result;
use crate::flags::Notation;
use crate::output::Destination;

/// Show an expression in this notation and in words, with its range
#[derive(Debug, clap::Args)]
#[command(after_help = "Formats: text, json, markdown.")]
pub struct Args {
    /// What to explain, or - to read expressions from standard input, one a line
    #[arg(required = true, value_name = "EXPR")]
    words: Vec<String>,

    #[command(flatten)]
    notation: Notation,
}

impl Args {
    pub fn run(self, destination: &Destination) -> Result<ExitCode> {
        let request = self.notation.request(Task::Explain(task::Explain::default()));
        Answer::open(request, Style::default(), destination)?.of_texts(vec![self.words.join(" ")])
    }
}
