//! A table as text, Markdown and CSV.

use std::fmt;

use dice_core::Value;

use super::{Cell, Dimension, Measure, Row, Table};
use crate::export::{datum, label};
use crate::sheet::{Entry, Sheet};
use crate::{escape, figures};

impl Table {
    /// The table in Markdown, without its title.
    pub fn to_markdown(&self) -> String {
        self.sheet(false).to_markdown()
    }

    /// The table as CSV: chances from 0 to 1 and means, unrounded, or else the fractions that were
    /// asked for. Text that a spreadsheet would run as a formula starts with `'`.
    pub fn to_csv(&self) -> String {
        let column = |value| match &self.across {
            Dimension::Variable(name) => Entry::Text(format!("{name}={}", figures::value(value))),
            Dimension::Result | Dimension::Roll => datum(value),
            _ => Entry::Text(self.column_label(value, true)),
        };
        let keys = self.keys.iter().map(|key| Entry::Text(key.name().to_owned()));
        let cell = |cell: &Cell| match &cell.exact {
            Some(exact) if self.fractions => exact.to_string(),
            _ => cell.known().map(figures::field).unwrap_or_default(),
        };
        let row = |row: &Row| {
            let cells = row
                .cells
                .iter()
                .map(|it| self.option(it).map_or_else(|| Entry::Figure(cell(it)), datum));
            row.keys.iter().map(datum).chain(cells).collect()
        };
        let heading = keys.chain(self.columns.iter().map(column)).collect();
        Sheet { heading, rows: self.rows.iter().map(row).collect(), notes: Vec::new() }.to_csv()
    }

    pub(crate) fn to_text(&self, columns: usize, ascii: bool) -> String {
        self.sheet(ascii).to_text(self.keys.len(), columns)
    }

    pub(crate) fn sheet(&self, ascii: bool) -> Sheet {
        let mut heading: Vec<String> = self.keys.iter().map(|key| key.name().to_owned()).collect();
        if let (Some(corner), Dimension::Variable(name)) = (heading.last_mut(), &self.across) {
            *corner = format!("{corner} \\ {name}");
        }
        heading.extend(self.columns.iter().map(|value| self.column_label(value, ascii)));
        let row = |row: &Row| {
            let cells = row.cells.iter().map(|cell| {
                self.option(cell).map_or_else(|| Entry::Figure(self.figure(cell, ascii)), label)
            });
            let key = |(dimension, value)| match dimension {
                &Dimension::Roll => Entry::Text(self.label(dimension, value)),
                _ => label(value),
            };
            self.keys.iter().zip(&row.keys).map(key).chain(cells).collect()
        };
        Sheet {
            heading: heading.into_iter().map(Entry::Text).collect(),
            rows: self.rows.iter().map(row).collect(),
            notes: self.notes(ascii),
        }
    }

    /// What heads a column, not yet escaped.
    pub(crate) fn column_label(&self, value: &Value, ascii: bool) -> String {
        let sign = match (&self.across, ascii) {
            (Dimension::AtLeast, false) => "≥",
            (Dimension::AtLeast, true) => ">=",
            (Dimension::AtMost, false) => "≤",
            (Dimension::AtMost, true) => "<=",
            _ => "",
        };
        format!("{sign}{}", self.label(&self.across, value))
    }

    /// One of the values of a dimension, not yet escaped.
    pub(crate) fn label(&self, dimension: &Dimension, value: &Value) -> String {
        let typed = self.typed.get(value).filter(|_| *dimension == Dimension::Roll);
        typed.cloned().unwrap_or_else(|| figures::value(value))
    }

    /// The same with the name of its variable, as in `armour = 2`.
    #[cfg(any(feature = "plotters", feature = "vega-lite"))]
    pub(crate) fn setting(&self, dimension: &Dimension, value: &Value) -> String {
        match dimension {
            Dimension::Variable(name) => format!("{name} = {}", self.label(dimension, value)),
            _ => self.label(dimension, value),
        }
    }

    /// How many of the first keys are variables beyond the two that a picture has room for.
    #[cfg(any(feature = "plotters", feature = "vega-lite"))]
    pub(crate) fn further_variables(&self) -> usize {
        let all = self.keys.iter().chain([&self.across]);
        all.filter(|it| matches!(it, Dimension::Variable(_))).count().saturating_sub(2)
    }

    /// What changes down some rows, and a label for each, leaving out the first `skipped` keys.
    #[cfg(any(feature = "plotters", feature = "vega-lite"))]
    pub(crate) fn row_labels(&self, rows: &[Row], skipped: usize) -> (String, Vec<String>) {
        let joint = if self.keys.contains(&Dimension::Opponent) { " against " } else { ", " };
        let label = |row: &Row| {
            let keys = self.keys.iter().zip(&row.keys).skip(skipped);
            Vec::from_iter(keys.map(|(dimension, value)| self.label(dimension, value))).join(joint)
        };
        let named = self.keys[skipped..].iter().filter(|key| **key != Dimension::Opponent);
        let title = Vec::from_iter(named.map(Dimension::name)).join(", ");
        (title, rows.iter().map(label).collect())
    }

    /// A cell as a reader sees it.
    pub(crate) fn figure(&self, cell: &Cell, ascii: bool) -> String {
        if cell.measure == Measure::Option {
            return self.option(cell).map(figures::value).unwrap_or_default();
        }
        let places = self.places(cell);
        let rounded = || match cell.measure {
            Measure::Chance => figures::percent(cell.number, self.decimals),
            Measure::Median | Measure::Quantile if cell.number.fract() == 0.0 => {
                cell.exact.as_ref().map_or_else(|| cell.number.to_string(), ToString::to_string)
            }
            _ => figures::fixed(cell.number, places.unwrap_or_default()),
        };
        match &cell.exact {
            _ if places.is_none() => "unknown".to_owned(),
            Some(exact) if self.fractions => exact.to_string(),
            _ if self.is_marked(cell) => format!("{}{}", about(ascii), rounded()),
            _ => rounded(),
        }
    }

    pub(crate) fn notes(&self, ascii: bool) -> Vec<String> {
        let note =
            format!("{} marks a figure that is known only within close bounds.", about(ascii));
        let mut cells = self.rows.iter().flat_map(|row| &row.cells);
        let unknown = cells
            .find(|cell| cell.measure != Measure::Option && self.places(cell).is_none())
            .map(|cell| {
                format!("An unknown {} may be infinite.", cell.measure.name().to_lowercase())
            });
        self.has_marks()
            .then_some(note)
            .into_iter()
            .chain(unknown)
            .chain(self.condition())
            .collect()
    }

    /// The note of how likely the conditions of its rolls were.
    pub(crate) fn condition(&self) -> Option<String> {
        let chances = self.rows.iter().flat_map(|row| &row.cells).filter_map(|cell| cell.condition);
        figures::condition(chances, self.decimals).filter(|_| self.has_notes)
    }

    /// The decimal places of a cell that are worth printing; `None` if it is unknown.
    fn places(&self, cell: &Cell) -> Option<usize> {
        cell.known().and(figures::sure_places(cell.likely_error, self.decimals))
    }

    pub(crate) fn has_marks(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.cells).any(|cell| self.is_marked(cell))
    }

    /// A chance is marked only if its digits are in doubt, or a fraction was asked for. Any other
    /// approximate figure is marked unless notes are off and its digits are sure.
    fn is_marked(&self, &Cell { measure, number, error, .. }: &Cell) -> bool {
        let is_chance = measure == Measure::Chance;
        let is_settled = match is_chance {
            true => figures::is_settled(number * 100.0, (number + error) * 100.0, self.decimals),
            false => figures::is_settled(number - error, number + error, self.decimals),
        };
        error > 0.0 && (!is_settled || (self.has_notes && (self.fractions || !is_chance)))
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", escape::visible(&self.title), self.to_text(usize::MAX, false))
    }
}

fn about(ascii: bool) -> char {
    if ascii { '~' } else { '≈' }
}
