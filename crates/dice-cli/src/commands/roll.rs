//! `dice roll`.

use dice_report::{Error, Style, Task, task};

use crate::answer::Answer;
use crate::failure::Status;
use crate::flags::{Budget, Notation, Rolls, amount, seed};
use crate::output::Destination;

/// Roll an expression, and show each die
#[derive(Debug, clap::Args)]
#[command(after_help = "Formats: text, json, markdown, steps, compact, csv.")]
pub struct Args {
    #[command(flatten)]
    rolls: Rolls,

    /// Roll the same dice as any other run with this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// Roll this many times
    #[arg(long, value_name = "N", default_value = "1", value_parser = amount::rolls)]
    times: u64,

    /// Script the draws, as positions in each die's list of faces, from 1
    #[arg(long, value_name = "6,6,3", conflicts_with = "seed", value_parser = faces)]
    faces: Option<Faces>,

    /// Script the choices, as places among the options, from 1 [default: best play]
    #[arg(long, value_name = "2,1", value_parser = faces)]
    choices: Option<Faces>,

    #[command(flatten)]
    notation: Notation,

    #[command(flatten)]
    budget: Budget,
}

#[derive(Clone, Debug)]
struct Faces(Vec<u64>);

impl Args {
    pub fn run(self, destination: &Destination) -> Result<Status, Error> {
        let mut roll = task::Roll::default();
        roll.times = Some(self.times);
        match self.faces {
            Some(Faces(faces)) => roll.faces = Some(faces),
            None => roll.seed = Some(seed::or_random(self.seed)?),
        }
        let place = |place| usize::try_from(place).unwrap_or(usize::MAX);
        roll.choices = self.choices.map(|places| places.0.into_iter().map(place).collect());
        let request = self.budget.limit(self.notation.request(Task::Roll(roll)));
        Answer::open(request, Style::default(), destination)?
            .of_texts(self.rolls.joined(), &self.rolls.files)
    }
}

fn faces(text: &str) -> Result<Faces, String> {
    let list = text.trim().trim_start_matches('[').trim_end_matches(']');
    let words = list.split([',', ' ']).filter(|word| !word.is_empty());
    let face = |word: &str| word.parse().map_err(|_| format!("`{word}` is not a position, from 1"));
    words.map(face).collect::<Result<_, _>>().map(Faces)
}
