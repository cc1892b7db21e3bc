//! A map of a strategy: the option to take, as one name or two change.

use std::collections::BTreeSet;

use dice_core::Value;

use super::{Cell, Dimension, Measure, Row, Table};

/// One place on a map.
#[derive(Debug)]
pub struct Spot {
    /// What the name that changes down the map stands for.
    pub row: Value,
    /// The same for the one that changes across it.
    pub column: Value,
    /// The place of the option to take there.
    pub option: usize,
}

/// A table whose cells are some `options`, and are blank where there is no spot.
pub fn map_of(
    title: String,
    [down, across]: [Dimension; 2],
    spots: &[Spot],
    options: Vec<Value>,
) -> Table {
    let sorted = |of: fn(&Spot) -> &Value| {
        Vec::from_iter(BTreeSet::from_iter(spots.iter().map(of)).into_iter().cloned())
    };
    let (keys, columns) = (sorted(|spot| &spot.row), sorted(|spot| &spot.column));
    let blank = |key: &Value| Row {
        keys: vec![key.clone()],
        cells: vec![Cell::unknown(Measure::Option); columns.len()],
    };
    let mut rows = Vec::from_iter(keys.iter().map(blank));
    for Spot { row, column, option } in spots {
        let (row, column) =
            (keys.partition_point(|it| it < row), columns.partition_point(|it| it < column));
        rows[row].cells[column].number = *option as f64;
    }
    Table {
        title,
        measure: Measure::Option,
        keys: vec![down],
        across,
        columns,
        rows,
        typed: Default::default(),
        options,
        decimals: 2,
        fractions: false,
        has_notes: true,
    }
}

impl Table {
    /// What a cell of a map says to take, unless it is blank.
    pub(crate) fn option(&self, cell: &Cell) -> Option<&Value> {
        self.options.get(cell.known()? as usize)
    }
}
