//! A table for other programs. The fields are a promise: they may only be added to.

use dice_core::internals::json::{Exact, Valued};
use serde::{Serialize, Serializer};

use super::{Dimension, Measure, Table};

/// Odds as variables change.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "Table"))]
pub struct TableRecord<'a> {
    #[cfg_attr(feature = "typescript", ts(skip))]
    format: u32,
    title: &'a str,
    measure: Measure,
    /// That of each column, if there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    measures: Option<Vec<Measure>>,
    keys: &'a [Dimension],
    across: &'a Dimension,
    columns: Vec<Valued>,
    rows: Vec<Row>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Row {
    keys: Vec<Valued>,
    cells: Vec<Cell>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Cell {
    /// Null if it is infinite or unknown.
    value: Option<f64>,
    /// Null then too, and if it is approximate or is a standard deviation.
    exact: Option<Exact>,
    /// How likely the condition was, if its roll has a `given`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    condition: Option<f64>,
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = |values: &[_]| values.iter().map(Valued::of).collect();
        let rows = self.rows.iter().map(|row| {
            let cells = row.cells.iter().map(|cell| Cell {
                value: cell.known(),
                exact: cell.exact.as_ref().map(Exact::of),
                condition: cell.condition,
            });
            Row { keys: entries(&row.keys), cells: cells.collect() }
        });
        let record = TableRecord {
            format: 1,
            title: &self.title,
            measure: self.measure,
            measures: (self.measure == Measure::Several)
                .then(|| self.rows[0].cells.iter().map(|cell| cell.measure).collect()),
            keys: &self.keys,
            across: &self.across,
            columns: entries(&self.columns),
            rows: rows.collect(),
        };
        record.serialize(serializer)
    }
}
