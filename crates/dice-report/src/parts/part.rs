//! One answer, and where answers go.

use dice_charts::Table;
use serde::Serialize;

use super::anydice::EmptyDie;
use super::chance::OneChance;
use super::explanation::Explanation;
use super::finding::Finding;
use super::found::Found;
use super::listing::ListedDie;
use super::odds::Solved;
use super::played::Played;
use super::roll::Rolled;
use super::strategy::Advised;
use super::tally::Simulated;
use super::why::Why;
use crate::error::Result;
use crate::format::Format;
use crate::request::task;
use crate::warning::Warning;

/// One answer, which serialises as one record of the documented JSON.
#[derive(Debug, Serialize)]
#[serde(untagged)]
pub enum Part {
    Roll(Rolled),
    Odds(Box<Solved>),
    EmptyDie(Box<EmptyDie>),
    Chance(Box<OneChance>),
    Why(Box<Why>),
    Table(Box<Tabulated>),
    Found(Box<Found>),
    Strategy(Box<Advised>),
    Played(Box<Played>),
    Tally(Box<Simulated>),
    Finding(Box<Finding>),
    Explanation(Explanation),
    Die(Box<ListedDie>),
    #[cfg(feature = "pages")]
    File(crate::pages::File),
}

#[derive(Clone, Debug, Serialize)]
pub struct Tabulated {
    #[serde(flatten)]
    pub table: Table,
    #[serde(skip)]
    pub chart: Option<task::Chart>,
    pub warnings: Vec<Warning>,
}

/// Takes each part as it is made, to write it or to keep it.
pub trait Sink {
    /// The one format that will be written, if that is known. Work that it cannot use is spared.
    fn format(&self) -> Option<Format>;

    /// Comes before a part that is slow to make, so that one with nowhere to go is refused at once.
    fn make_room(&mut self) -> Result<()>;

    fn take(&mut self, part: Part) -> Result<()>;
}

impl Part {
    /// Roughly the memory that it takes to keep and to write.
    pub fn bytes(&self) -> u64 {
        /// A die of a trace that has been read, a result with its count, or a cell.
        const ITEM: u64 = 128;
        let items = |count: usize| (count as u64 + 4) * ITEM;
        match self {
            Self::Roll(rolled) => items(rolled.trace.faces().count()),
            Self::Odds(solved) => items(solved.odds.len()).saturating_add(solved.bytes_of_ways()),
            Self::Why(why) => items(why.rows()),
            Self::Table(it) => items(it.table.rows().len() * it.table.columns().len()),
            Self::Tally(run) => {
                items(run.tally.counts().len() + run.tally.rolls().map_or(0, <[_]>::len))
            }
            Self::Found(found) => {
                items(found.best.iter().flat_map(|it| &it.roll).map(|(_, odds)| odds.len()).sum())
            }
            Self::Strategy(advised) => items(
                advised
                    .choices
                    .iter()
                    .flat_map(|it| it.situations())
                    .map(|it| it.options().len())
                    .sum(),
            ),
            Self::Played(played) => {
                items(played.turns.iter().map(|it| it.situation.options().len()).sum())
            }
            Self::Finding(finding) => items(finding.odds.len()),
            Self::EmptyDie(_) | Self::Chance(_) | Self::Explanation(_) | Self::Die(_) => items(0),
            #[cfg(feature = "pages")]
            Self::File(file) => file.text.len() as u64,
        }
    }
}
