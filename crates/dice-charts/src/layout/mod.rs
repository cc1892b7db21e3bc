//! Fitting any number of values into the rows or bars that a reader can take in.
//!
//! Text, Vega-Lite and pictures all draw from a [`Layout`], so they fold, bin and explain alike.

mod heights;
mod joined;
mod lattice;
mod numbers;

pub use heights::{Heights, bounds};
pub use joined::Joined;

use crate::{Cumulative, Series, escape, figures};

/// How much room there is, and of what sort.
#[derive(Clone, Copy, Debug)]
pub enum Room {
    /// Lines of text, for at most this many values.
    Rows(usize),
    /// Lines of text for every value, tails included.
    EveryRow,
    /// An axis with this many places.
    #[cfg_attr(not(any(feature = "svg", feature = "vega-lite")), allow(dead_code))]
    Axis(usize),
}

#[derive(Debug)]
pub struct Layout {
    pub slots: Vec<Slot>,
    pub spacing: Spacing,
    /// Whatever a reader must be told about what is not shown one by one.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spacing {
    /// The slots stand at their numbers.
    ToScale,
    /// The slots are numbers in order, evenly spaced whatever their size.
    Ranked,
    /// The slots are not all numbers.
    Categories,
}

/// One row or bar.
#[derive(Debug)]
#[cfg_attr(not(any(feature = "svg", feature = "vega-lite")), allow(dead_code))]
pub struct Slot {
    /// Not yet escaped. Empty for a run of impossible values.
    pub label: String,
    /// One for each series.
    pub chances: Vec<f64>,
    /// Its middle and its breadth on a number line.
    pub at: f64,
    pub breadth: f64,
    /// Whether it stands for all that the other slots leave out.
    pub rest: bool,
}

impl Layout {
    /// Lays out series that are not empty, and are numeric if `cumulative` is given.
    pub fn new(series: &[Series], cumulative: Option<Cumulative>, room: Room) -> Self {
        let joined = Joined::new(series);
        let endless = series.iter().any(|series| series.unresolved > 0.0);
        let mut layout = match joined.numbers() {
            Some(numbers) => numbers::lay_out(&joined, &numbers, endless, cumulative, room),
            None => categories(&joined, room),
        };
        layout.notes.extend(unresolved(series));
        layout
    }
}

impl Slot {
    fn unplaced(label: String, chances: Vec<f64>) -> Self {
        Self { label, chances, at: 0.0, breadth: 1.0, rest: false }
    }
}

/// What must be said of the weight that no value holds.
fn unresolved(series: &[Series]) -> Option<String> {
    let endless: Vec<&Series> = series.iter().filter(|one| one.unresolved > 0.0).collect();
    let most = endless.iter().map(|one| one.unresolved).reduce(f64::max)?;
    let amount = match endless.as_slice() {
        _ if series.len() == 1 => format!("A chance of {most:.1e}"),
        [one] => format!("In {}, a chance of {most:.1e}", escape::shortened(&one.name, 30, "...")),
        _ => format!("In each roll without end, a chance of up to {most:.1e}"),
    };
    Some(format!("{amount} is unresolved, and belongs to no value shown."))
}

/// The likeliest values in their own order, then the others as one.
fn categories(joined: &Joined, room: Room) -> Layout {
    let most = match room {
        Room::Rows(most) | Room::Axis(most) => most,
        Room::EveryRow => usize::MAX,
    };
    let mut shown: Vec<usize> = (0..joined.values.len()).collect();
    let mut others = Vec::new();
    if shown.len() > most {
        let mut peaks = vec![0.0_f64; shown.len()];
        for (at, chance) in joined.columns.iter().flat_map(|column| column.points()) {
            peaks[at] = peaks[at].max(chance);
        }
        shown.sort_by(|&a, &b| peaks[b].total_cmp(&peaks[a]));
        others = shown.split_off(most - 1);
        shown.sort_unstable();
    }
    let slot = |&i: &usize| {
        Slot::unplaced(figures::value(joined.values[i]), joined.chances(i..i + 1, None))
    };
    let mut slots: Vec<Slot> = shown.iter().map(slot).collect();
    let mut notes = Vec::new();
    if !others.is_empty() {
        let chances = joined.columns.iter().map(|column| {
            let is_shown = |(at, _): &(usize, f64)| shown.binary_search(at).is_ok();
            if !column.points().any(|point| is_shown(&point)) {
                return column.chance(0..joined.values.len(), None);
            }
            let others = column.points().filter(|point| !is_shown(point));
            others.fold(0.0, |sum, (_, chance)| sum + chance).min(figures::MOST)
        });
        let count = figures::grouped(others.len() as u128);
        slots.push(Slot {
            rest: true,
            ..Slot::unplaced(format!("{count} others"), chances.collect())
        });
        notes.push(format!("The {count} least likely results are counted together."));
    }
    Layout { slots, spacing: Spacing::Categories, notes }
}
