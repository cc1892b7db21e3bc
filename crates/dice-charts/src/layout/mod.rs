//! Fitting any number of values into the rows or bars that a reader can take in.
//!
//! Text, Vega-Lite and pictures all draw from a [`Layout`], so they fold, bin and explain alike.

mod amounts;
mod categories;
mod heights;
mod joined;
mod lattice;
mod numbers;

pub use heights::{Heights, bounds};
pub use joined::Joined;

use crate::look::Look;
use crate::series::Unit;
use crate::{Series, escape, figures};

/// The amount of a series that has none at some value. A chance is never missing: it is 0.
pub const MISSING: f64 = f64::NAN;

const NOT_TO_SCALE: &str = "Values are in order, but not to scale.";

/// How much room there is, and of what sort.
#[derive(Clone, Copy, Debug)]
pub enum Room {
    /// Lines of text, for at most this many values.
    Rows(usize),
    /// Lines of text for every value, tails included.
    EveryRow,
    /// An axis with this many places.
    #[cfg_attr(not(any(feature = "plotters", feature = "vega-lite")), allow(dead_code))]
    Axis(usize),
}

#[derive(Debug)]
pub struct Layout {
    pub slots: Vec<Slot>,
    pub spacing: Spacing,
    /// Whatever a reader must be told about what is not shown one by one.
    pub notes: Vec<String>,
    /// How wide the bins are, if the chances of several values have been added.
    #[cfg_attr(not(any(feature = "plotters", feature = "vega-lite")), allow(dead_code))]
    pub bin: Option<String>,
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
#[cfg_attr(not(any(feature = "plotters", feature = "vega-lite")), allow(dead_code))]
pub struct Slot {
    /// Not yet escaped. Empty for a run of impossible values.
    pub label: String,
    /// One for each series.
    pub amounts: Vec<f64>,
    /// Its middle and its breadth on a number line.
    pub at: f64,
    pub breadth: f64,
    /// Whether it stands for all that the other slots leave out.
    pub rest: bool,
}

impl Layout {
    /// Lays out series of one unit that are not empty, and are numeric odds if the look is cumulative.
    pub fn new(series: &[Series], look: &Look, room: Room) -> Self {
        let mut layout = match series[0].unit {
            Unit::Odds => Self::of_odds(series, look, room),
            Unit::Chance | Unit::Plain => amounts::lay_out(series, look, room),
        };
        layout.notes.extend(conditions(series, look.decimals));
        if !look.has_notes {
            layout.notes.clear();
        }
        if look.has_notes || !layout.is_settled(series, look.decimals) {
            layout.notes.extend(unresolved(series));
        }
        layout
    }

    fn of_odds(series: &[Series], look: &Look, room: Room) -> Self {
        let joined = Joined::new(series);
        if is_yes_or_no(series, look) {
            let yes = joined.values.partition_point(|value| **value == 0);
            let slots = [("no", 0..yes), ("yes", yes..joined.values.len())];
            let slots =
                slots.map(|(word, run)| Slot::unplaced(word.into(), joined.chances(run, None)));
            return Self::of(slots.into(), Spacing::Categories);
        }
        let endless = series.iter().any(|series| series.unresolved > 0.0);
        match joined.numbers() {
            Some(numbers) => numbers::lay_out(&joined, &numbers, endless, look, room),
            None => categories::lay_out(&joined, &look.order, room),
        }
    }

    fn of(slots: Vec<Slot>, spacing: Spacing) -> Self {
        Self { slots, spacing, notes: Vec::new(), bin: None }
    }

    /// Whether every percentage would have the same digits, wherever the unresolved weight belongs.
    fn is_settled(&self, series: &[Series], decimals: usize) -> bool {
        self.slots.iter().flat_map(|slot| slot.amounts.iter().zip(series)).all(|(low, one)| {
            figures::is_settled(low * 100.0, (low + one.unresolved) * 100.0, decimals)
        })
    }
}

impl Slot {
    fn unplaced(label: String, amounts: Vec<f64>) -> Self {
        Self { label, amounts, at: 0.0, breadth: 1.0, rest: false }
    }
}

/// Whether the results are shown as words, and not along a line of numbers.
#[cfg(any(feature = "plotters", feature = "vega-lite"))]
pub fn is_of_words(series: &[Series], look: &Look) -> bool {
    is_yes_or_no(series, look) || !series.iter().all(Series::is_numeric)
}

fn is_yes_or_no(series: &[Series], look: &Look) -> bool {
    look.cumulative.is_none() && look.range.is_none() && series.iter().all(|one| one.is_yes_or_no)
}

/// How likely the condition of each roll was, or that of them all if they are many.
fn conditions(series: &[Series], decimals: usize) -> Vec<String> {
    const MOST_NAMED: usize = 4;
    let given = series.iter().filter_map(|one| Some((&one.name, one.condition?)));
    if series.len() == 1 || given.clone().count() > MOST_NAMED {
        return Vec::from_iter(figures::condition(given.map(|(_, chance)| chance), decimals));
    }
    let named = |(name, chance): (&String, f64)| {
        let note = figures::condition(std::iter::once(chance), decimals)?;
        Some(format!("{}: {note}", escape::shortened(name, 40, "...")))
    };
    given.filter_map(named).collect()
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
