//! `dice strategy`.

use dice_report::{Task, task};

use crate::answer::Answer;
use crate::failure::{Result, Status};
use crate::flags::{Budget, Look, Notation, Rolls};
use crate::output::Destination;

const AFTER_HELP: &str = "\
Examples:
  dice strategy 'let r = d6; best(keep: r, again: d6)'
  dice strategy -f pig.dice --at me=40,you=75
  dice strategy -f yahtzee.dice --at 'p=[2,3,3,5,6]' --choice 2

Formats: text, json, markdown, csv, vega-lite, svg, png.";

/// Find what best play is worth, and how to play each choice
#[derive(Debug, clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    #[command(flatten)]
    rolls: Rolls,

    /// Fix some of the names that the choices read, such as me=40,you=75 or p=[1,2,2]; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = names)]
    at: Vec<Fixed>,

    /// Show only this choice, counting from 1 in the order of the text; not in JSON
    #[arg(long, value_name = "N")]
    choice: Option<usize>,

    #[command(flatten)]
    notation: Notation,

    #[command(flatten)]
    budget: Budget,

    #[command(flatten)]
    look: Look,
}

#[derive(Clone, Debug)]
struct Fixed(Vec<(String, String)>);

impl Args {
    pub fn run(self, destination: &Destination) -> Result<Status> {
        let (mut strategy, mut style) = (task::Strategy::default(), self.look.style(None));
        strategy.at = self.at.into_iter().flat_map(|fixed| fixed.0).collect();
        style.choice = self.choice;
        let request = self.budget.limit(self.notation.request(Task::Strategy(strategy)));
        Answer::open(request, style, destination)?.of_texts(self.rolls.joined(), &self.rolls.files)
    }
}

fn names(text: &str) -> std::result::Result<Fixed, &'static str> {
    dice_report::internals::settings(text).map(Fixed)
}
