//! The suites, one to a file.

mod anydice;
mod bots;
mod cards;
mod cliffs;
mod games;
mod growth;
mod large;
mod mechanics;
mod odds;
mod play;
mod printing;
mod processes;
mod python;
mod rolls;
mod sim;
mod table;
mod turns;
mod web;

use anyhow::Result;

use crate::session::Session;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Suite {
    /// Whole exact distributions, beside xdy and icepool.
    Odds,
    /// The exact odds of hard questions from real games.
    Games,
    /// The exact odds of questions that a plain method would take too long on.
    Cliffs,
    /// Whole games, and then single throws of decks, pools against pools and folds, beside icepool.
    Processes,
    /// Cards, bags and conditions, beside icepool.
    Cards,
    /// Games of up to a million states, beside Storm.
    Large,
    /// Best play, beside Storm and a loop written by hand.
    Play,
    /// AnyDice programs, beside dyceum.
    Anydice,
    /// Printing large odds, beside working them out.
    Printing,
    /// Single rolls, beside xdy, tyche and caith.
    Rolls,
    /// Simulations, beside loops over those three.
    Sim,
    /// Simulations of many mechanics, beside that of `4d6dl`.
    Mechanics,
    /// Simulations of whole games, beside a loop over the roller.
    Turns,
    /// Whole tables of odds.
    Table,
    /// Time and memory at ten times the size.
    Growth,
    /// The odds suite in WebAssembly, and the web page's size and speed. It needs `cargo xtask web`.
    Web,
    /// Rolling from Python and in Node, beside d20 and rpg-dice-roller. It needs `cargo xtask web`.
    Bots,
    /// The odds suite called from Python, beside icepool.
    Python,
}

impl Suite {
    /// Prints the suite's tables, and gives the number of workloads that it ran.
    pub fn run(self, session: &Session) -> Result<usize> {
        match self {
            Self::Odds => odds::run(session),
            Self::Games => games::run(session),
            Self::Cliffs => cliffs::run(session),
            Self::Processes => processes::run(session),
            Self::Cards => cards::run(session),
            Self::Large => large::run(session),
            Self::Play => play::run(session),
            Self::Anydice => anydice::run(session),
            Self::Printing => printing::run(session),
            Self::Rolls => rolls::run(session),
            Self::Sim => sim::run(session),
            Self::Mechanics => mechanics::run(session),
            Self::Turns => turns::run(session),
            Self::Table => table::run(session),
            Self::Growth => growth::run(session),
            Self::Web => web::run(session),
            Self::Bots => bots::run(session),
            Self::Python => python::run(session),
        }
    }
}
