//! The commands. Each is a module whose `Args` are its flags, and make its request.

mod anydice;
mod book;
mod completions;
mod explain;
mod fair;
mod find;
mod merge;
mod odds;
mod roll;
mod sim;
mod strategy;
mod table;

use dice_report::{Request, Style, Task, task};

use crate::answer::{Answer, Fed};
use crate::failure::{Result, Status};
use crate::output::Destination;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Roll(roll::Args),
    Odds(odds::Args),
    Sim(sim::Args),
    Table(table::Args),
    Find(find::Args),
    Strategy(strategy::Args),
    Book(book::Args),
    Merge(merge::Args),
    Fair(fair::Args),
    Explain(explain::Args),
    Anydice(anydice::Args),
    /// List the ready-made dice
    #[command(after_help = "Formats: text, json, markdown, csv.")]
    List,
    Completions(completions::Args),
}

impl Command {
    pub fn run(self, destination: &Destination, cli: fn() -> clap::Command) -> Result<Status> {
        match self {
            Self::Roll(args) => args.run(destination),
            Self::Odds(args) => args.run(destination),
            Self::Sim(args) => args.run(destination),
            Self::Table(args) => args.run(destination),
            Self::Find(args) => args.run(destination),
            Self::Strategy(args) => args.run(destination),
            Self::Book(args) => args.run(destination),
            Self::Merge(args) => args.run(destination),
            Self::Fair(args) => args.run(destination),
            Self::Explain(args) => args.run(destination),
            Self::Anydice(args) => args.run(destination),
            Self::List => {
                let request = Request::new(Task::List(task::List::default()));
                Answer::open(request, Style::default(), destination)?.of(|_| Ok(Fed::Well(None)))
            }
            Self::Completions(args) => args.run(destination, cli()),
        }
    }
}
