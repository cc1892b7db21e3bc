//! Probability tables: what one holds. [`Sweep`] fills it.

#[cfg(feature = "serde")]
pub mod json;
pub mod map;
mod numbers;
mod print;
mod question;
mod sweep;
#[cfg(feature = "rayon")]
mod threads;
mod versus;

use std::collections::BTreeMap;

use dice_core::Value;
use dice_odds::Fraction;

pub use numbers::{MOST_CELLS, Numbers, too_many};
pub use question::Question;
pub use sweep::{Sweep, combinations, takes};

use crate::figures::MOST_DECIMALS;

/// Chances, means or other measures in rows and columns.
///
/// It displays as aligned text. [`Chart::heat_map`](crate::Chart::heat_map),
/// [`trend`](crate::Chart::trend) and [`stacked`](crate::Chart::stacked) draw it.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    title: String,
    pub(crate) measure: Measure,
    pub(crate) keys: Vec<Dimension>,
    pub(crate) across: Dimension,
    columns: Vec<Value>,
    rows: Vec<Row>,
    /// Each roll as it was typed, by the name that CSV and JSON know it by.
    typed: BTreeMap<Value, String>,
    /// If it is a map, those that its cells are the places of.
    pub(crate) options: Vec<Value>,
    pub(crate) decimals: usize,
    fractions: bool,
    pub(crate) has_notes: bool,
}

/// One row of a [`Table`].
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    keys: Vec<Value>,
    cells: Vec<Cell>,
}

/// One chance, mean or other measure.
#[derive(Clone, Debug)]
pub struct Cell {
    measure: Measure,
    /// Not a number, if it is infinite or unknown.
    number: f64,
    exact: Option<Fraction>,
    /// The most that unresolved weight could change it by.
    error: f64,
    /// What it has been seen to change a mean or a deviation by. No digit that this could move is printed.
    likely_error: f64,
    /// How likely the condition of its roll was.
    condition: Option<f64>,
}

/// What the cells of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Measure {
    /// Chances, from 0 to 1.
    Chance,
    /// Means.
    Mean,
    /// Medians.
    Median,
    /// One quantile of each roll.
    Quantile,
    /// Standard deviations.
    StdDev,
    /// Each column has [its own](Cell::measure).
    Several,
    /// The options of a strategy, each by its place in a list.
    Option,
}

/// What changes from one row, or one column, to the next.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "kebab-case"))]
#[cfg_attr(feature = "serde", serde(tag = "kind", content = "name"))]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub enum Dimension {
    /// The value of the variable with this name.
    Variable(String),
    /// The roll, given by its name.
    Roll,
    /// The target, which the result is to reach.
    AtLeast,
    /// The target, which the result is not to pass.
    AtMost,
    /// The result itself.
    Result,
    /// What is measured. Each column is named after that, and most tables have only one.
    Measure,
    /// The roll that another is [set against](Table::versus), given by its name.
    Opponent,
}

impl Table {
    /// Sets the title, in place of one that names the roll and the question.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the decimal places of percentages and means: by default 2, and never more than 10.
    #[must_use]
    pub fn with_decimals(self, decimals: usize) -> Self {
        Self { decimals: decimals.min(MOST_DECIMALS), ..self }
    }

    /// Shows each cell as an exact fraction, where there is one.
    #[must_use]
    pub fn with_fractions(self, fractions: bool) -> Self {
        Self { fractions, ..self }
    }

    /// With `false`, leaves out `≈` and its note wherever the error cannot change a printed digit.
    ///
    /// An unresolved result could be as large as 2⁶³, so to be sure of a mean takes a
    /// [tolerance](dice_odds::Options::with_tolerance) of about 10⁻³⁰, and of a standard deviation 10⁻⁵⁰.
    #[must_use]
    pub fn with_notes(self, notes: bool) -> Self {
        Self { has_notes: notes, ..self }
    }

    /// The title.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// What the cells are.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// What changes down the table: one for each of [`Row::keys`].
    pub fn keys(&self) -> &[Dimension] {
        &self.keys
    }

    /// What changes across the table, of which [`columns`](Self::columns) are the values.
    pub fn across(&self) -> &Dimension {
        &self.across
    }

    /// What each column stands for: a variable's value, a target, a result, or a roll's name.
    pub fn columns(&self) -> &[Value] {
        &self.columns
    }

    /// The rows, from the top.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }
}

impl Row {
    /// What the row stands for, such as the value of each variable that changes down the table.
    pub fn keys(&self) -> &[Value] {
        &self.keys
    }

    /// A cell for each of [`Table::columns`].
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

impl Cell {
    /// The figure. A chance is from 0 to 1, and is 0 or 1 only if it is exactly that. A mean or a
    /// standard deviation that is infinite or unknown is NaN.
    pub fn to_f64(&self) -> f64 {
        self.number
    }

    /// What kind of figure it is.
    pub fn measure(&self) -> Measure {
        self.measure
    }

    pub(crate) fn known(&self) -> Option<f64> {
        Some(self.number).filter(|number| !number.is_nan())
    }

    /// The exact figure. A standard deviation has none, nor have some questions about dice that
    /// explode without end.
    pub fn exact(&self) -> Option<&Fraction> {
        self.exact.as_ref()
    }
}

/// Two unknown cells are equal, although NaNs are not.
impl PartialEq for Cell {
    fn eq(&self, other: &Self) -> bool {
        (self.known(), &self.exact, self.error) == (other.known(), &other.exact, other.error)
    }
}

impl Measure {
    /// What a heading calls it. [`Measure::Several`] has an empty name.
    pub fn name(self) -> &'static str {
        match self {
            Self::Chance => "Chance",
            Self::Mean => "Mean",
            Self::Median => "Median",
            Self::Quantile => "Quantile",
            Self::StdDev => "Standard deviation",
            Self::Several => "",
            Self::Option => "Option",
        }
    }
}

impl Dimension {
    /// What a heading calls it. [`Dimension::Measure`] has an empty name.
    pub fn name(&self) -> &str {
        match self {
            Self::Variable(name) => name,
            Self::Roll => "Roll",
            Self::AtLeast => "At least",
            Self::AtMost => "At most",
            Self::Result => "Result",
            Self::Measure => "",
            Self::Opponent => "Against",
        }
    }
}
